//! Choosing and naming a Java program's sources by the types that the tests use.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Context, Result};
use itertools::Itertools;

use super::harness::Harness;
use crate::encoding::Encoding;
use crate::language::Language;
use crate::language::sources::{SourceFile, Sources, extension_of, stem_of};
use crate::source::graph::Link;
use crate::source::{self, Parser, Source};
use crate::text::pattern;

/// A student's class in one of these would stand in for the framework's.
const FRAMEWORKS: [&str; 5] = ["org.junit", "junit.", "org.opentest4j", "org.hamcrest", "grader.suite"];

pub(super) struct JavaFile<'p> {
    name: String,
    source: Source<'p>,
    /// Empty for none.
    package: String,
    /// Those at the top level.
    types: Vec<String>,
}

impl<'p> JavaFile<'p> {
    pub fn read_all(
        files: &[SourceFile],
        parser: &'p Parser,
        encoding: Option<Encoding>,
    ) -> Result<Vec<Self>> {
        let read = |file: &SourceFile| {
            let bytes = std::fs::read(&file.path).with_context(|| format!("cannot read {}", file.name))?;
            let source =
                Source::new(parser, ".java", source::plain_text(&bytes, encoding).text.into(), false);
            let package = source.package();
            let types = source.top_level_types();
            Ok(Self { name: file.name.clone(), source, package, types })
        };
        files.iter().filter(|file| extension_of(&file.name) == "java").map(read).collect()
    }

    pub fn text(&self) -> &str {
        self.source.text()
    }

    pub fn qualified_types(&self) -> impl Iterator<Item = String> {
        self.types.iter().map(|name| {
            if self.package.is_empty() { name.clone() } else { format!("{}.{name}", self.package) }
        })
    }

    /// Where javac expects it. It wants a file to be named after its public type.
    pub fn path(&self) -> String {
        let stem = self.source.public_type().unwrap_or_else(|| stem_of(&self.name).into());
        let stem = crate::text::shorten(stem.trim_start_matches(['-', '@']), 200).replace(':', "_");
        self.package.split('.').filter(|part| !part.is_empty()).chain([&*format!("{stem}.java")]).join("/")
    }

    /// A file with a syntax error may seem to declare nothing.
    fn declares(&self, name: &str) -> bool {
        self.types.iter().any(|own| own == name) || stem_of(&self.name) == name
    }

    /// Has it look in `package` for the types that it imports from `former`.
    fn import_from(&mut self, package: &str, former: &str, parser: &'p Parser) {
        let import = pattern!(r"(\bimport\s+(?:static\s+)?)([\w.]+?)(\.[A-Z*])");
        let moved = |found: &regex_lite::Captures| match &found[2] {
            own if own == former => format!("{}{package}{}", &found[1], &found[3]),
            _ => found[0].to_owned(),
        };
        self.source = Source::new(parser, ".java", import.replace_all(self.text(), moved).into(), false);
    }

    /// Every line keeps its number.
    fn move_to(&mut self, package: &str, parser: &'p Parser) {
        let mut text = self.text().to_owned();
        let declaration = if package.is_empty() { String::new() } else { format!("package {package};") };
        text.replace_range(self.source.package_declaration().unwrap_or(0..0), &declaration);
        self.source = Source::new(parser, ".java", text, false);
        self.package = package.into();
    }
}

impl Harness {
    pub(super) fn list_types(&mut self, supplied: &[SourceFile], encoding: Option<Encoding>) -> Result<()> {
        let parser = Parser::default();
        let teachers = JavaFile::read_all(&[&self.files, supplied].concat(), &parser, encoding)?;
        self.types = teachers.iter().flat_map(JavaFile::qualified_types).collect();
        Ok(())
    }

    /// The reference's types that the tests name.
    pub(super) fn types_asked_for(&self, reference: &Sources) -> Result<Vec<String>> {
        let parser = Parser::default();
        let tests = JavaFile::read_all(&self.files, &parser, None)?;
        let named: HashSet<_> = tests.iter().flat_map(|file| file.source.words()).collect();
        let teachers: HashSet<_> = tests.iter().flat_map(JavaFile::qualified_types).collect();
        let reference = JavaFile::read_all(&reference.files, &parser, None)?;
        let own =
            reference.iter().flat_map(JavaFile::qualified_types).filter(|name| !teachers.contains(name));
        Ok(own.filter(|name| named.contains(split(name).1)).collect())
    }

    /// The sources that declare those types, and all that these use in turn, with notes on what was changed.
    /// The others are left out, since a student's own tests may not compile, and a `Test` would hide JUnit's.
    pub(super) fn sources_used<'p>(
        &self,
        sources: &Sources,
        language: &Language,
        mut spare: Vec<JavaFile<'p>>,
        teachers: &[JavaFile],
        parser: &'p Parser,
    ) -> (Vec<JavaFile<'p>>, Vec<String>) {
        let is_replaced = |file: &JavaFile| {
            let is_teachers = |name: &String| teachers.iter().any(|own| own.types.contains(name));
            !file.types.is_empty() && file.types.iter().all(is_teachers)
        };
        spare
            .retain(|file| !is_replaced(file) && !FRAMEWORKS.iter().any(|own| file.package.starts_with(own)));
        let mut used = Vec::<JavaFile>::new();
        let mut moves = BTreeMap::new();
        let mut notes = Vec::new();
        for (package, name) in self.asked_for.iter().map(|name| split(name)) {
            let rank =
                |&index: &usize| (spare[index].package != package, stem_of(&spare[index].name) != name);
            let best = spare.iter().positions(|file| file.declares(name)).min_by_key(rank);
            if let Some(index) = best
                && !used.iter().any(|file| file.declares(name))
            {
                moves.entry(spare[index].package.clone()).or_insert(package);
                used.push(spare.remove(index));
            }
        }
        let is_start = |file: &SourceFile| used.iter().any(|own| own.name == file.name);
        let reached: HashSet<_> = sources
            .reach(&language.file_kind(), is_start, Link::Use)
            .into_iter()
            .map(|file| &file.name)
            .collect();
        spare.retain(|file| reached.contains(&file.name));
        used = used.into_iter().chain(spare).unique_by(JavaFile::path).collect();
        for file in &mut used {
            for (from, to) in moves.iter().filter(|(from, to)| !to.is_empty() && from != *to) {
                file.import_from(to, from, parser);
            }
            if let Some(package) = moves.get(&file.package).filter(|package| **package != file.package) {
                let place =
                    if package.is_empty() { "no package".into() } else { format!("the package `{package}`") };
                notes.push(format!("`{}` was graded as in {place}, where the tests look for it.", file.name));
                file.move_to(package, parser);
            } else if stem_of(&file.path()) != stem_of(&file.name) {
                notes.push(format!("`{}` was graded as `{}`, after its class.", file.name, file.path()));
            }
        }
        (used, notes)
    }
}

/// A type's package and its own name.
fn split(qualified: &str) -> (&str, &str) {
    qualified.rsplit_once('.').unwrap_or(("", qualified))
}
