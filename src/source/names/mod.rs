//! [`Names`]: every keyword, name and import of one file, read from its syntax tree.

mod binding;
mod imports;

use std::collections::HashMap;
use std::ops::Range;

use tree_sitter::Node;

use self::binding::{Binding, CLASSES, FUNCTIONS, Step};
pub use self::imports::{ImportPath, segments};
use super::syntax::{Dialect, LITERALS, Parser};
use super::text::is_name;
use crate::text::is_among;

/// Code within a literal.
const INTERPOLATIONS: &str = "interpolation template_substitution string_interpolation";
/// These take code or a name as text.
const EVALUATORS: &str = "eval exec getattr getMethod getDeclaredMethod";
/// A macro's body is one token to the grammar, so it is parsed again as the body of this function.
const MACRO_START: &str = "void _(){";

#[derive(Default)]
pub struct Names {
    /// In the order of the text. A name is not here where it is defined.
    pub words: Vec<Word>,
    pub definitions: HashMap<String, Vec<Definition>>,
    pub imports: Vec<ImportPath>,
    /// The literals that it hands to `eval`, `getattr` and their like.
    pub evaluated: Vec<String>,
}

pub struct Word {
    pub text: String,
    pub offset: usize,
    pub is_keyword: bool,
    pub is_in_macro: bool,
    pub surroundings: Surroundings,
    pub access: Option<Access>,
    /// In a C++ call, how many arguments it is given. Otherwise 0.
    pub arguments: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Surroundings {
    /// Outside every function and class.
    Top,
    Function,
    /// A class, or a method wherever that is written.
    Class,
}

/// How a word follows `.`, `->` or `::`.
#[derive(Clone, Copy)]
pub struct Access {
    /// Whether the previous word stands right before that sign, and not some other expression.
    pub follows_word: bool,
    /// The sign is `::`.
    pub is_path: bool,
}

pub struct Definition {
    pub scope: Scope,
    pub offset: usize,
    /// Where the name still has its old meaning, as on the right of Python's `sorted = sorted(a)`.
    pub not_yet: Range<usize>,
    /// All of the definition, with a function's body.
    pub whole: Range<usize>,
    /// `None` if it cannot be called.
    pub most_arguments: Option<usize>,
}

#[derive(Clone, PartialEq)]
pub enum Scope {
    Global,
    /// A method or a field.
    Member,
    /// The bytes of its function.
    Local(Range<usize>),
}

struct Walk<'a, 't> {
    names: &'a mut Names,
    parser: &'a Parser,
    dialect: Dialect,
    text: &'a str,
    /// Where in the file the macro's body lies that is being read.
    macro_at: Option<usize>,
    path: Vec<Step<'t>>,
    /// The functions and classes on the path, each with its depth.
    scopes: Vec<(usize, Scope, Surroundings)>,
    /// The literals and interpolations on the path: each one's depth, and whether it is a literal.
    quoting: Vec<(usize, bool)>,
    /// The last two tokens, the later one second.
    previous: [Token<'a>; 2],
    /// Whether an attribute has marked the next Rust item as a test.
    is_before_test: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Word,
    Other(&'a str),
}

impl Names {
    /// `None` if the parser ran out of time.
    pub fn of(text: &str, dialect: Dialect, parser: &Parser) -> Option<Self> {
        let mut names = Self::default();
        names.read(text, dialect, parser, None)?;
        Some(names)
    }

    fn read(&mut self, text: &str, dialect: Dialect, parser: &Parser, macro_at: Option<usize>) -> Option<()> {
        let tree = parser.parse(text.as_bytes(), &dialect.grammar())?;
        let mut walk = Walk {
            names: self,
            parser,
            dialect,
            text,
            macro_at,
            path: Vec::new(),
            scopes: Vec::new(),
            quoting: Vec::new(),
            previous: [Token::Other(""); 2],
            is_before_test: false,
        };
        // A loop, since a tree can be deeper than the stack.
        let mut cursor = tree.walk();
        loop {
            walk.path.push((cursor.node(), binding::field_of(cursor.field_name())));
            if walk.enter()? && cursor.goto_first_child() {
                continue;
            }
            walk.leave();
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return Some(());
                }
                walk.leave();
            }
        }
    }
}

impl<'a> Walk<'a, '_> {
    /// Reads the last node of the path, and says whether its children are still to be read.
    fn enter(&mut self) -> Option<bool> {
        let node = self.path.last()?.0;
        let depth = self.path.len() - 1;
        let kind = if node.is_named() { node.kind() } else { "" };
        if kind.ends_with("comment") || self.is_switched_off() || self.is_rust_test(node) {
            return Some(false);
        }
        if let Some(found) = imports::of(node, self.text, self.dialect) {
            let offset = self.in_file(node.start_byte());
            self.names.imports.extend(found.paths.into_iter().map(|path| ImportPath { offset, ..path }));
            self.add_import_words(node, found.keyword, &found.value);
            return Some(false);
        }
        if is_among(kind, FUNCTIONS) {
            let header =
                node.child_by_field_name("declarator").map_or("", |header| &self.text[header.byte_range()]);
            let is_method = header.split('(').next().is_some_and(|name| name.contains("::"));
            let is_in_class = is_method || self.surroundings() == Surroundings::Class;
            let scope = Scope::Local(self.in_file(node.start_byte())..self.in_file(node.end_byte()));
            self.scopes.push((
                depth,
                scope,
                if is_in_class { Surroundings::Class } else { Surroundings::Function },
            ));
        } else if is_among(kind, CLASSES) {
            self.scopes.push((depth, Scope::Member, Surroundings::Class));
        } else if is_among(kind, LITERALS) || is_among(kind, INTERPOLATIONS) {
            self.quoting.push((depth, is_among(kind, LITERALS)));
            if let [.., (call, _), _, _] = self.path[..]
                && is_among(imports::callee(call, self.text), EVALUATORS)
            {
                self.names.evaluated.push(self.text[node.byte_range()].into());
            }
        }
        if kind == "preproc_arg" && self.path[depth].1 == "value" && self.macro_at.is_none() {
            let body = format!("{MACRO_START}{}\n;}}", &self.text[node.byte_range()]);
            self.names.read(&body, self.dialect, self.parser, Some(node.start_byte()))?;
        } else if node.child_count() == 0 {
            self.read_token(node);
        }
        Some(true)
    }

    fn leave(&mut self) {
        self.path.pop();
        self.scopes.pop_if(|(depth, ..)| *depth == self.path.len());
        self.quoting.pop_if(|(depth, _)| *depth == self.path.len());
    }

    fn surroundings(&self) -> Surroundings {
        self.scopes.last().map_or(Surroundings::Top, |(.., surroundings)| *surroundings)
    }

    fn in_file(&self, offset: usize) -> usize {
        self.macro_at.map_or(offset, |start| start + offset.saturating_sub(MACRO_START.len()))
    }

    /// `#if 0` is how people comment a block out.
    fn is_switched_off(&self) -> bool {
        let [.., (parent, _), (_, field)] = self.path[..] else { return false };
        let is_zero = |condition: Node| &self.text[condition.byte_range()] == "0";
        parent.kind() == "preproc_if"
            && field != "alternative"
            && parent.child_by_field_name("condition").is_some_and(is_zero)
    }

    /// A test is no part of the program, and often compares its work with the library's.
    fn is_rust_test(&mut self, node: Node) -> bool {
        if node.kind() != "attribute_item" {
            return std::mem::take(&mut self.is_before_test);
        }
        self.is_before_test |= matches!(&self.text[node.byte_range()], "#[cfg(test)]" | "#[test]");
        self.is_before_test
    }

    /// The module that `require("fs")` stands for can be followed by one of its members.
    fn add_import_words(&mut self, node: Node, keyword: &str, value: &[String]) {
        self.previous = [Token::Other(""); 2];
        self.add_word(node, keyword, true);
        for (index, segment) in value.iter().enumerate() {
            self.previous = [Token::Word, Token::Other(if index == 0 { "" } else { "." })];
            self.add_word(node, segment, false);
            self.previous[1] = Token::Word;
        }
    }

    fn read_token(&mut self, node: Node) {
        let text = &self.text[node.byte_range()];
        let is_quoted = self.quoting.last().is_some_and(|(_, is_literal)| *is_literal);
        let is_ours = self.macro_at.is_some() && node.start_byte() < MACRO_START.len();
        let is_word =
            is_name(text) && !is_quoted && !is_ours && !is_among(node.kind(), "jsx_text preproc_arg");
        let is_keyword = !node.kind().contains("identifier");
        let mut token = Token::Other(if is_quoted { "" } else { text });
        match (is_word && !is_keyword).then(|| binding::of(&self.path, self.text, self.dialect)).flatten() {
            Some(Binding::Defines { depth, is_member, not_yet, whole, most_arguments }) => {
                let around =
                    self.scopes.iter().rfind(|(own, ..)| *own < depth).map(|(_, scope, _)| scope.clone());
                let scope = if is_member { Scope::Member } else { around.unwrap_or(Scope::Global) };
                self.names.definitions.entry(text.into()).or_default().push(Definition {
                    scope,
                    offset: node.start_byte(),
                    not_yet,
                    whole,
                    most_arguments,
                });
            }
            Some(Binding::Mentions) => {}
            None if is_word => {
                self.add_word(node, text, is_keyword);
                token = Token::Word;
            }
            None => {}
        }
        self.previous = [self.previous[1], token];
    }

    fn add_word(&mut self, node: Node, text: &str, is_keyword: bool) {
        let access = match self.previous {
            [before, Token::Other("." | "?." | "->")] => {
                Some(Access { follows_word: before == Token::Word, is_path: false })
            }
            [before @ (Token::Word | Token::Other(">")), Token::Other("::")] => {
                Some(Access { follows_word: before == Token::Word, is_path: true })
            }
            _ => None,
        };
        // Outside C and C++, an arrow leads to a lambda's body or to a type.
        let is_other_arrow =
            self.previous[1] == Token::Other("->") && !matches!(self.dialect, Dialect::C | Dialect::Cpp);
        let offset = self.in_file(node.start_byte());
        let is_in_macro = self.macro_at.is_some();
        let access = if is_other_arrow { None } else { access };
        let surroundings = self.surroundings();
        self.names.words.push(Word {
            text: text.into(),
            offset,
            is_keyword,
            is_in_macro,
            surroundings,
            access,
            arguments: if self.dialect == Dialect::Cpp { binding::arguments_to(&self.path) } else { 0 },
        });
    }
}
