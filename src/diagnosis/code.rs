//! [`Code`]: a program's own sources, in which hints look for what confirms them.

use itertools::Itertools;
use regex_lite::Regex;

use crate::hint::Place;
use crate::language::Recipe;
use crate::source::{Parser, Source};

/// The student's own code.
pub struct Code<'a> {
    pub language: &'a str,
    pub files: Vec<(&'a str, Source<'a>)>,
}

impl<'a> Code<'a> {
    pub fn new(recipe: &'a Recipe, parser: &'a Parser) -> Self {
        Self { language: &recipe.input().toolchain.language.id, files: recipe.input().own_code(parser) }
    }

    pub fn is_c_or_cpp(&self) -> bool {
        matches!(self.language, "c" | "cpp")
    }

    pub fn file(&self, name: &str) -> Option<&Source<'a>> {
        self.files.iter().find(|(own, _)| *own == name.trim_start_matches("./")).map(|(_, source)| source)
    }

    /// Each place at which live code matches.
    pub fn places(&self, pattern: &Regex) -> Vec<Place> {
        let in_file = |(file, source): &(&str, Source)| {
            let places = source.live_matches(pattern).into_iter();
            places.map(|at| Place { file: file.to_string(), line: source.line_at(at) }).collect_vec()
        };
        self.files.iter().flat_map(in_file).collect()
    }

    pub fn mentions(&self, text: &str) -> bool {
        self.files.iter().any(|(_, source)| source.text().contains(text))
    }
}
