//! [`Scanner`]: a shallow look at a student's sources, for entry points and for each other's names.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use super::gather::{Item, Role};
use super::limits;
use super::names::{self, Catalog};
use crate::language::source_text::{self, without_switched_off_code};
use crate::text;

pub struct Scanner<'a> {
    pub catalog: &'a Catalog<'a>,
    pub items: &'a [Item],
    by_stem: HashMap<&'a str, Vec<usize>>,
    scans: Vec<OnceCell<Scan<'a>>>,
}

/// What one file holds. Each set has only stems of files in the same hand-in.
#[derive(Default)]
pub struct Scan<'a> {
    /// Whether it matches its language's entry pattern, or the language has none.
    pub starts: bool,
    /// Whether it is a script that only defines things, so that running it does nothing.
    pub is_idle: bool,
    /// Whether it looks like the program with which an IDE starts a project.
    pub only_greets: bool,
    pub reads_input: bool,
    /// Anywhere in its code, which is how Java classes refer to each other.
    pub mentions: HashSet<&'a str>,
    /// In an import, `mod`, `require` or quoted `#include`; or a class that it calls.
    pub imports: HashSet<&'a str>,
    /// Whole file names, in quotes.
    pub quoted: HashSet<String>,
}

impl<'a> Scanner<'a> {
    pub fn new(catalog: &'a Catalog<'a>, items: &'a [Item]) -> Self {
        let mut by_stem = HashMap::<_, Vec<_>>::new();
        for (index, item) in items.iter().enumerate() {
            by_stem.entry(item.stem()).or_default().push(index);
        }
        Self { catalog, items, by_stem, scans: items.iter().map(|_| OnceCell::new()).collect() }
    }

    pub fn of(&self, index: usize) -> &Scan<'a> {
        self.scans[index].get_or_init(|| self.scan(&self.items[index]).unwrap_or_default())
    }

    pub fn with_stem(&self, stem: &str) -> &[usize] {
        self.by_stem.get(stem).map_or(&[], Vec::as_slice)
    }

    /// Whether any file of this language can be started, so that files are joined only by imports.
    pub fn is_scripted(&self, language: usize) -> bool {
        self.catalog.kinds[language].entry.is_none()
    }

    pub fn is_script(&self, item: &Item) -> bool {
        item.language().is_some_and(|language| self.is_scripted(language))
    }

    /// The stems that these files mention, directly or through headers and files with no entry point.
    pub fn reach(&self, mut pending: Vec<usize>) -> HashSet<&'a str> {
        let mut reached = HashSet::new();
        while let Some(index) = pending.pop() {
            for &stem in &self.of(index).mentions {
                if reached.insert(stem) {
                    pending.extend(self.with_stem(stem).iter().filter(|&&next| !self.of(next).starts));
                }
            }
        }
        reached
    }

    fn scan(&self, item: &Item) -> Option<Scan<'a>> {
        let kind = match item.role {
            Role::Source(language) => Some(&self.catalog.kinds[language]),
            Role::Header => None,
            _ => return None,
        };
        let entry = kind.and_then(|kind| kind.entry.as_ref());
        let bytes = item.blob.as_ref()?.head(limits::SCANNED).ok()?;
        let text = text::decode(&bytes);
        let code = if entry.is_some() { without_comments(&text).into() } else { text };
        let starts =
            kind.is_some() && entry.is_none_or(|entry| entry.is_match(&without_switched_off_code(&code)));
        let mut scan = Scan { starts, reads_input: reads_input(&code), ..Scan::default() };
        let known = |word: &str| self.by_stem.get_key_value(word).map(|(&stem, _)| stem);
        for line in code.lines().filter(|_| self.items.len() > 1) {
            let words = || source_text::words(line);
            let quotes =
                line.split(['"', '\'']).skip(1).step_by(2).filter_map(|path| path.rsplit(['/', '\\']).next());
            let quotes: Vec<_> = quotes.filter_map(|name| Some((name, known(names::stem(name))?))).collect();
            let keyword = words().find(|&word| word != "pub").unwrap_or_default();
            let commented = line.trim_start().starts_with(['#', '/']);
            if matches!(keyword, "import" | "from" | "mod") && !commented {
                scan.imports.extend(words().filter_map(known));
            }
            if keyword == "include" || words().any(|word| matches!(word, "import" | "from" | "require")) {
                scan.imports.extend(quotes.iter().map(|&(_, stem)| stem));
            }
            if kind.is_some_and(|kind| kind.has_classes) {
                let unquoted: String = line.split('"').step_by(2).collect();
                let is_called = |class: &&str| {
                    [format!("{class}."), format!("new {class}(")].iter().any(|call| unquoted.contains(call))
                };
                scan.imports.extend(
                    source_text::words(&unquoted)
                        .filter_map(known)
                        .collect::<HashSet<_>>()
                        .into_iter()
                        .filter(is_called),
                );
            }
            scan.mentions.extend(words().filter_map(known).chain(quotes.iter().map(|&(_, stem)| stem)));
            scan.quoted.extend(quotes.iter().map(|&(name, _)| name.to_owned()));
        }
        if starts && scan.imports.iter().all(|&stem| stem == item.stem()) {
            scan.is_idle = entry.is_none() && only_defines(&code);
            scan.only_greets =
                !scan.reads_input && ["Hello", "print_hi"].iter().any(|greeting| code.contains(greeting));
        }
        Some(scan)
    }
}

/// Whether every line at the top level is an import, a definition, a constant or a remark.
fn only_defines(script: &str) -> bool {
    const STARTS: [&str; 8] =
        ["def ", "class ", "import ", "from ", "function ", "export ", "exports.", "module."];
    let is_name = |text: &str| text.chars().all(|c| c.is_alphanumeric() || c == '_');
    let is_inert = |line: &str| {
        line.chars().next().is_none_or(|c| c.is_whitespace() || "#/*@)]}".contains(c))
            || STARTS.iter().any(|start| line.starts_with(start)) && !line.contains(';')
            || line.split_once(" = ").is_some_and(|(name, value)| is_name(name) && !value.contains('('))
    };
    script.replace("'''", "\"\"\"").split("\"\"\"").step_by(2).flat_map(str::lines).all(is_inert)
}

fn reads_input(code: &str) -> bool {
    const SIGNS: [&str; 9] =
        ["input(", "stdin", "Stdin", "scanf", "cin", "getchar", "System.in", "Scan", "open("];
    SIGNS.iter().any(|sign| code.contains(sign))
}

/// A helper often keeps a `main` for trying it out, commented away.
fn without_comments(text: &str) -> String {
    let mut code = String::with_capacity(text.len());
    for line in text.split_inclusive('\n').scan(false, |in_block, line| Some(code_of_line(line, in_block))) {
        code.push_str(&line);
    }
    code
}

fn code_of_line(line: &str, in_block: &mut bool) -> String {
    let (mut code, mut in_string) = (String::new(), false);
    let mut chars = line.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '*' if *in_block && chars.next_if_eq(&'/').is_some() => *in_block = false,
            _ if *in_block => code.push(if c == '\n' { c } else { ' ' }),
            '\\' if in_string => code.extend([c].into_iter().chain(chars.next())),
            '/' if !in_string && chars.next_if_eq(&'/').is_some() => return code + "\n",
            '/' if !in_string && chars.next_if_eq(&'*').is_some() => *in_block = true,
            _ => {
                in_string ^= c == '"';
                code.push(c);
            }
        }
    }
    code
}
