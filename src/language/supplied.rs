//! [`Supplied`]: the code that a problem builds with each submission, and how the two fit together.

use itertools::Itertools;

use super::Language;
use super::sources::SourceFile;
use crate::source::{self, Parser, Source, words};

/// The module as which supplied code can always import a submission.
pub const SOLUTION: &str = "solution";

pub struct Supplied<'a> {
    language: &'a Language,
    /// Each source and header by its name. Data files play no part here.
    code: Vec<(&'a str, Source<'a>)>,
}

impl<'a> Supplied<'a> {
    pub fn new(language: &'a Language, files: &'a [SourceFile], parser: &'a Parser) -> Self {
        let read = |file: &'a SourceFile| {
            let bytes = std::fs::read(&file.path).unwrap_or_default();
            let text = source::plain_text(&bytes, None).text.into();
            (file.name.as_str(), Source::new(parser, &file.name, text, language.is_script()))
        };
        Self { language, code: files.iter().filter(|file| language.has_code(&file.name)).map(read).collect() }
    }

    pub fn has_code(&self) -> bool {
        !self.code.is_empty()
    }

    /// Whether it reaches a submission by importing it, where otherwise the two are linked.
    pub fn imports_it(&self) -> bool {
        self.has_code() && !self.language.compiles_all_sources() && !self.language.java_classes
    }

    pub fn has_file(&self, name: &str) -> bool {
        self.code.iter().any(|(own, _)| *own == name)
    }

    /// Whether any of it has this word, even in quotes.
    pub fn mentions(&self, word: &str) -> bool {
        self.code
            .iter()
            .any(|(_, source)| source.text().contains(word) && source.words().any(|own| own == word))
    }

    /// Whether any of it refers to a module or class of this name.
    pub fn uses(&self, module: &str) -> bool {
        self.users_of(module).next().is_some()
    }

    /// The names of the files that do.
    pub fn users_of(&self, module: &str) -> impl Iterator<Item = &'a str> {
        let uses = move |source: &Source| match self.language.is_script() {
            true => source.imported_paths().iter().any(|path| words(path).any(|word| word == module)),
            false => source.has_identifier(module),
        };
        let mentioning = self.code.iter().filter(move |(_, source)| source.text().contains(module));
        mentioning.filter(move |(_, source)| uses(source)).map(|(name, _)| *name)
    }
}

/// The names in a compiled language's files, which may be a submission's classes and functions.
pub fn classes_used_by(language: &Language, files: &[SourceFile]) -> Vec<String> {
    let parser = Parser::default();
    let supplied = Supplied::new(language, if language.is_script() { &[] } else { files }, &parser);
    supplied.code.iter().flat_map(|(_, source)| source.identifiers()).unique().map(str::to_owned).collect()
}

/// The modules that a script language's supplied files import, or only those that stand for a submission.
pub fn imported_by(language: &Language, files: &[SourceFile], problem: &str) -> Vec<String> {
    if !language.is_script() {
        return Vec::new();
    }
    let parser = Parser::default();
    let supplied = Supplied::new(language, files, &parser);

    let paths = supplied.code.iter().flat_map(|(_, source)| source.imported_paths()).collect_vec();
    // What is imported from a module is likelier a function than a file.
    let is_member = |path: &&String| {
        path.rsplit_once('/').is_some_and(|(module, _)| paths.iter().any(|own| own == module))
    };
    let mut modules = paths
        .iter()
        .filter(|path| !is_member(path))
        .flat_map(|path| words(path))
        .map(str::to_owned)
        .collect_vec();
    let is_submission = |module: &String| module == SOLUTION || module == problem;
    if modules.iter().any(is_submission) {
        modules.retain(is_submission);
    }
    modules
}
