//! Finding where a program uses a keyword, name or import that is [`Forbidden`].
//!
//! Types are not known here. So where a program defines a method or overloads a function, every call that
//! could be of it is taken for its own, and that is reported as a doubt.

mod forbidden;

use std::collections::{BTreeSet, HashMap, HashSet};

use itertools::Itertools;

pub use self::forbidden::Forbidden;
use self::forbidden::MOST_SEGMENTS;
use super::names::{ImportPath, Names, Scope, Surroundings, Word, segments};
use super::syntax::{Dialect, PARSED_BYTES, Parser};
use super::words;
use crate::text::is_among;

const SELVES: &str = "this self Self cls super crate";

#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub dialect: Dialect,
}

#[derive(Default)]
pub struct Findings<'a> {
    /// The first in each file that has one.
    pub uses: Vec<Use<'a>>,
    /// The forbidden names that may have been used.
    pub doubts: BTreeSet<&'a str>,
    /// The files that are too large or too tangled to parse.
    pub unreadable: Vec<&'a str>,
}

pub struct Use<'a> {
    pub forbidden: &'a str,
    pub file: &'a str,
    pub line: usize,
}

pub fn find<'a>(forbidden: &'a [Forbidden], code: &[Code<'a>]) -> Findings<'a> {
    let mut found = Findings::default();
    let is_mentioned = |own: &Forbidden| code.iter().any(|file| own.may_be_in(file.text));
    if !forbidden.iter().any(is_mentioned) {
        return found;
    }
    let parser = Parser::default();
    let mut files = Vec::new();
    for file in code {
        let is_small = file.text.len() <= PARSED_BYTES;
        let names = if is_small { Names::of(file.text, file.dialect, &parser) } else { None };
        match names {
            Some(names) => files.push(File { code: file, names }),
            None => found.unreadable.push(file.name),
        }
    }
    let definitions = || files.iter().flat_map(|file| &file.names.definitions);
    let defined_in = |scope: Scope| {
        definitions()
            .filter(|(_, all)| all.iter().any(|own| own.scope == scope))
            .map(|(name, _)| name.as_str())
            .collect()
    };
    let most_arguments = definitions()
        .flat_map(|(name, all)| all.iter().filter_map(|own| Some((name.as_str(), own.most_arguments?))))
        .into_grouping_map()
        .max();
    let program = Program {
        code,
        globals: defined_in(Scope::Global),
        members: defined_in(Scope::Member),
        most_arguments,
    };
    for file in &files {
        let uses =
            forbidden.iter().filter_map(|own| Some((program.first_use(file, own, &mut found.doubts)?, own)));
        if let Some((offset, own)) = uses.min_by_key(|(offset, _)| *offset) {
            let line = file.code.text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1;
            found.uses.push(Use { forbidden: &own.written, file: file.code.name, line });
        }
    }
    found
}

struct File<'c, 'a> {
    code: &'c Code<'a>,
    names: Names,
}

impl File<'_, '_> {
    fn is_called(&self, word: &Word) -> bool {
        self.code
            .text
            .get(word.offset + word.text.len()..)
            .is_some_and(|rest| rest.trim_start().starts_with('('))
    }

    /// Whether the name stands anywhere without a member after it.
    fn uses_as_type(&self, name: &str) -> bool {
        let is_alone = |next: &Word| next.access.is_none_or(|access| !access.follows_word);
        self.names.words.iter().tuple_windows().any(|(word, next)| word.text == name && is_alone(next))
    }

    /// The meaning of a Python call, where the name is only that of a variable outside every function.
    /// Until that variable is set, the name is still the built-in's.
    fn call_of_variable(&self, word: &Word) -> Option<Meaning> {
        let all = self.names.definitions.get(&word.text)?.iter();
        let mut in_sight = all
            .filter(|own| !matches!(&own.scope, Scope::Local(function) if !function.contains(&word.offset)));
        let set_at = in_sight.clone().map(|own| own.not_yet.end).min()?;
        let is_variable = in_sight.all(|own| own.scope == Scope::Global && !own.not_yet.is_empty());
        if self.code.dialect != Dialect::Python || !is_variable || !self.is_called(word) {
            return None;
        }
        let leads_to_it = |call: &Word| {
            let functions = self.names.definitions.get(&call.text).into_iter().flatten();
            self.is_called(call) && functions.clone().any(|own| own.whole.contains(&word.offset))
        };
        let mut before = self.names.words.iter().take_while(|call| call.offset < set_at);
        let is_called_before = before.any(|call| call.surroundings == Surroundings::Top && leads_to_it(call));
        Some(if is_called_before {
            Meaning::Foreign(vec![vec![word.text.clone()]])
        } else {
            Meaning::LikelyOwn
        })
    }

    /// A Python decorator can name a member of its class, as `@max.setter` does.
    fn is_decorator(&self, word: &Word) -> bool {
        self.code.dialect == Dialect::Python
            && self.code.text.get(..word.offset).is_some_and(|before| before.ends_with('@'))
    }

    /// Whether a member needs no object before it where this word stands. An enumerator never does.
    fn can_name_members(&self, word: &Word) -> bool {
        let is_in_class = word.surroundings == Surroundings::Class || word.is_in_macro;
        self.code.dialect.has_implied_this() && (is_in_class || !self.is_called(word))
    }
}

struct Program<'p> {
    code: &'p [Code<'p>],
    globals: HashSet<&'p str>,
    members: HashSet<&'p str>,
    /// The most arguments that each of the program's own functions takes.
    most_arguments: HashMap<&'p str, usize>,
}

enum Meaning {
    Own,
    /// The program has it, but the types decide whether that is the one which is called.
    LikelyOwn,
    /// Each full name that it may stand for.
    Foreign(Vec<Vec<String>>),
}

impl Program<'_> {
    fn first_use<'a>(
        &self,
        file: &File,
        forbidden: &'a Forbidden,
        doubts: &mut BTreeSet<&'a str>,
    ) -> Option<usize> {
        let brings_it = |import: &&ImportPath| {
            let holds_it = match import.is_header {
                true => forbidden.headers.contains(&import.path),
                false => import.path.windows(forbidden.path.len()).any(|part| part == forbidden.path),
            };
            holds_it && !self.is_own_import(file, import)
        };
        let import = file.names.imports.iter().find(brings_it).map(|import| import.offset);
        if file.names.evaluated.iter().any(|text| words(text).any(|word| word == forbidden.name())) {
            doubts.insert(&forbidden.written);
        }
        let owner = forbidden.path.iter().rev().nth(1);
        let has_such_values = owner.is_some_and(|owner| file.uses_as_type(owner));
        let words = file.names.words.iter().enumerate().filter(|(_, word)| word.text == forbidden.name());
        for (index, word) in words {
            match self.meaning(file, index) {
                Meaning::Foreign(paths) if paths.iter().any(|path| path.ends_with(&forbidden.path)) => {
                    return Some(import.map_or(word.offset, |import| import.min(word.offset)));
                }
                Meaning::LikelyOwn
                    if forbidden.path.len() == 1 || forbidden.path == ["std", forbidden.name()] =>
                {
                    doubts.insert(&forbidden.written);
                }
                // `items.sort()` is `ArrayList.sort` only if that is the type of `items`.
                Meaning::Foreign(_) if has_such_values && word.access.is_some() => {
                    doubts.insert(&forbidden.written);
                }
                _ => {}
            }
        }
        import
    }

    fn meaning(&self, file: &File, index: usize) -> Meaning {
        let words = &file.names.words[..=index];
        let is_qualified = |word: &&Word| word.access.is_some_and(|access| access.follows_word);
        let length = 1 + words.iter().rev().take(MOST_SEGMENTS.min(index)).take_while(is_qualified).count();
        let chain = &words[words.len() - length..];
        let word = &words[index];
        let root = &chain[0];
        let written = Vec::from_iter(chain.iter().map(|word| word.text.clone()));
        if word.is_keyword && word.access.is_none() {
            return Meaning::Foreign(vec![written]);
        }
        let import = file
            .names
            .imports
            .iter()
            .rfind(|import| !import.is_wildcard && import.name.as_ref() == Some(&root.text));
        let is_self = is_among(&root.text, SELVES);
        let is_defined =
            self.is_defined_in(file, root) || import.is_none() && self.is_defined_elsewhere(file, root);
        let is_own_root = is_self || is_defined && self.can_be_own(file, root);
        if root.access.is_none() && !is_own_root {
            return match import {
                Some(import) if self.is_own_import(file, import) => Meaning::Own,
                Some(import) => Meaning::Foreign(vec![[&import.path, &written[1..]].concat()]),
                None => {
                    let opened = file
                        .names
                        .imports
                        .iter()
                        .filter(|import| import.is_wildcard)
                        .map(|import| import.path.clone());
                    let implied = file.code.dialect.open_modules().split_whitespace().map(segments);
                    let starts = opened.chain(implied).chain([Vec::new()]);
                    Meaning::Foreign(starts.map(|start| [start, written.clone()].concat()).collect())
                }
            };
        }
        let name = word.text.as_str();
        let Some(access) = word.access else {
            if let Some(meaning) = file.call_of_variable(word) {
                return meaning;
            }
            let opens_std =
                file.names.imports.iter().any(|import| import.is_wildcard && import.path == ["std"]);
            let may_overload = opens_std && self.globals.contains(name) && file.is_called(word);
            return if may_overload { Meaning::LikelyOwn } else { Meaning::Own };
        };
        let is_certain = access.is_path || is_self && length == 2;
        let fits = self.can_be_own(file, word);
        match (fits && self.members.contains(name), fits && self.globals.contains(name)) {
            (true, _) | (_, true) if is_certain => Meaning::Own,
            (true, _) if file.code.dialect == Dialect::C || !file.is_called(word) => Meaning::Own,
            (true, _) => Meaning::LikelyOwn,
            // Such an attribute may come from anywhere, as `args.sort` does from a flag.
            _ if file.code.dialect == Dialect::Python && !file.is_called(word) => Meaning::LikelyOwn,
            _ => Meaning::Foreign(vec![vec![word.text.clone()]]),
        }
    }

    /// A call cannot be the program's own if no definition of that name takes its arguments.
    fn can_be_own(&self, file: &File, word: &Word) -> bool {
        let most = self.most_arguments.get(word.text.as_str());
        !file.is_called(word) || most.is_some_and(|most| word.arguments <= *most)
    }

    fn is_defined_in(&self, file: &File, word: &Word) -> bool {
        let definitions = file.names.definitions.get(&word.text).into_iter().flatten();
        definitions.filter(|own| !own.not_yet.contains(&word.offset)).any(|own| match &own.scope {
            // A Python file runs from top to bottom, and until then the name is the built-in's.
            Scope::Global
                if file.code.dialect == Dialect::Python && word.surroundings == Surroundings::Top =>
            {
                own.offset < word.offset || !file.is_called(word)
            }
            Scope::Global => true,
            Scope::Member => file.can_name_members(word) || file.is_decorator(word),
            // A macro may be used in any function.
            Scope::Local(function) => function.contains(&word.offset) || word.is_in_macro,
        })
    }

    fn is_defined_elsewhere(&self, file: &File, word: &Word) -> bool {
        let dialect = file.code.dialect;
        let name = word.text.as_str();
        let opens_own_module =
            || file.names.imports.iter().any(|import| import.is_wildcard && self.is_own_import(file, import));
        let is_global =
            self.globals.contains(name) && (dialect.shares_names_among_files() || opens_own_module());
        is_global || self.members.contains(name) && file.can_name_members(word)
    }

    fn is_own_import(&self, file: &File, import: &ImportPath) -> bool {
        let others = || {
            self.code.iter().filter(|other| other.name != file.code.name).map(|other| segments(other.name))
        };
        let is_defined =
            |name: &String| self.globals.contains(name.as_str()) || self.members.contains(name.as_str());
        let Some(first) = import.path.first() else { return true };
        let last = &import.path[import.path.len() - 1];
        import.is_relative
            || match file.code.dialect {
                _ if import.is_header => others().any(|path| path.ends_with(&import.path)),
                Dialect::Python => others().any(|path| path[..path.len() - 1].contains(first)),
                Dialect::Cpp | Dialect::Rust => self.globals.contains(first.as_str()),
                Dialect::Java => import.path.iter().all(is_defined),
                Dialect::Go => {
                    import.path.len() > 1
                        && self.globals.contains(last.as_str())
                        && others().any(|path| path[..path.len().saturating_sub(2)].contains(last))
                }
                Dialect::C | Dialect::JavaScript => false,
            }
    }
}

#[cfg(test)]
mod tests;
