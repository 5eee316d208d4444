//! Which of a program's files are code that its author wrote.

use std::collections::HashSet;

use anyhow::{Context, Result};

use super::Problem;
use super::parts::Part;
use crate::language::Language;
use crate::language::sources::{SourceFile, Sources};
use crate::source::graph::Link;
use crate::source::{self, Dialect};

impl Problem {
    /// The name and the text of each file that the student wrote in the program's language.
    pub fn own_code<'a>(&self, sources: &'a Sources, language: &Language) -> Result<Vec<(&'a str, String)>> {
        let supplied = [self.built_with(&language.id)].into_iter().chain(self.parts.iter().map(Part::files));
        let supplied: HashSet<_> = supplied.flatten().map(|file| &file.name).collect();
        // A lone file is renamed rather than replaced.
        let can_be_replaced = sources.files.len() > 1 || self.build.is_some();
        // A Makefile builds C and C++ together.
        let is_of_c_family =
            |name: &str| matches!(Dialect::of_file(name, false), Some(Dialect::C | Dialect::Cpp));
        let is_code = |file: &SourceFile| {
            let is_entry = sources.entry.as_ref() == Some(&file.name);
            is_entry || language.has_code(&file.name) || language.is_c_or_cpp() && is_of_c_family(&file.name)
        };
        // Templates are often kept in files such as `list.tpp`.
        let files = match language.is_c_or_cpp() {
            true => sources.reach(&language.file_kind(), is_code, Link::Import),
            false => sources.files.iter().filter(|file| is_code(file)).collect(),
        };
        let read = |file: &'a SourceFile| {
            let bytes = std::fs::read(&file.path).with_context(|| format!("cannot read {}", file.name))?;
            Ok((file.name.as_str(), source::plain_text(&bytes, self.encoding).text.into_owned()))
        };
        files
            .into_iter()
            .filter(|file| !can_be_replaced || !supplied.contains(&file.name))
            .map(read)
            .collect()
    }
}
