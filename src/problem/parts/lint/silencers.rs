//! The comments and annotations by which a source tells a linter to look away.

use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use crate::source::{self, Colour, Dialect};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Comment,
    Annotation,
    /// It ends what another began. Left alone, it would be a finding of the linter's own.
    End,
    /// It is for a type checker, and silences no other linter.
    ForTypes,
}

/// The group of each pattern is the word without which no linter knows it.
const PATTERNS: &[(Kind, &str)] = &[
    (Kind::Comment, r"(?i)#[^\w#]*(?:(?:ruff|flake8)\W+)?(noqa)"),
    (Kind::Comment, r"\b(ruff)\W*:\W*(?:disable|ignore|file-ignore)"),
    (Kind::Comment, r"\b(pylint)\s*:[^#]*(?:disable|skip-file)"),
    (Kind::Comment, r"\b(isort)\s*:\s*(?:skip|off)"),
    (Kind::Comment, r"#\s*(nosec|nopep8)\b"),
    (Kind::Comment, r"(NOLINT)(?:NEXTLINE|BEGIN)?\b"),
    (Kind::Comment, r"\b(cppcheck)-suppress"),
    (Kind::Comment, r"(CHECKSTYLE)[ .:_]*OFF"),
    (Kind::Comment, r"(SUPPRESS) CHECKSTYLE"),
    (Kind::Comment, r"\b(CSOFF|NOPMD|NOSONAR)\b"),
    (Kind::Comment, r"\b(eslint)(?:-disable|\s+[\w@/-]+\s*:)"),
    (Kind::Comment, r"\b(rubocop)\s*:\s*(?:disable|todo)"),
    (Kind::Comment, r"\b(shellcheck)\s+disable"),
    (Kind::Comment, r"//(nolint)\b"),
    (Kind::Annotation, r"\b(Suppress(?:FB)?Warnings)\b"),
    (Kind::End, r"(NOLINT)END"),
    (Kind::End, r"\b(ruff)\W*:\W*enable"),
    (Kind::ForTypes, r"#\s*(type|pyright)\s*:\s*ignore"),
    (Kind::ForTypes, r"#\s*(mypy)\s*:"),
];

static COMPILED: LazyLock<Vec<(Kind, Regex)>> = LazyLock::new(|| {
    PATTERNS
        .iter()
        .map(|(kind, pattern)| (*kind, Regex::new(pattern).expect("the pattern is valid")))
        .collect()
});

pub struct Silencer {
    /// From 0.
    pub line: usize,
    /// From its word to the end of its line.
    pub text: String,
    /// Some linters obey the word even in a string. It is defused there too, but may well be innocent.
    pub is_meant: bool,
    /// Of its word in the whole text.
    offset: usize,
}

/// `command` is the linter's.
pub fn find(name: &str, text: &str, command: &str) -> Vec<Silencer> {
    let checks_types = ["mypy", "pyright"].iter().any(|tool| command.contains(tool));
    let has_grammar = Dialect::of_file(name, false).is_some();
    let mut all = Vec::new();
    let mut start = 0;
    for (index, (line, spans)) in source::lines(text).zip(source::coloured(name, text)).enumerate() {
        for (kind, pattern) in COMPILED.iter().filter(|(kind, _)| *kind != Kind::ForTypes || checks_types) {
            for word in pattern.captures_iter(line).filter_map(|found| found.get(1)) {
                let mut colours = spans.iter().flat_map(|(colour, span)| span.bytes().map(move |_| *colour));
                let colour = colours.nth(word.start());
                let is_meant = match kind {
                    Kind::Comment | Kind::ForTypes => !has_grammar || colour == Some(Colour::Comment),
                    Kind::Annotation => colour == Some(Colour::Plain) && line[..word.start()].contains('@'),
                    Kind::End => false,
                };
                let text = line[word.start()..].trim_end().into();
                all.push(Silencer { line: index, text, is_meant, offset: start + word.start() });
            }
        }
        start += line.len();
    }
    all.into_iter().sorted_by_key(|silencer| silencer.offset).collect()
}

/// Changes one letter of each, so that every line keeps its length.
pub fn defuse(text: &str, silencers: &[Silencer]) -> String {
    let mut text = text.to_owned();
    for &Silencer { offset, .. } in silencers {
        let letter = if text.as_bytes()[offset].is_ascii_uppercase() { "X" } else { "x" };
        text.replace_range(offset..=offset, letter);
    }
    text
}
