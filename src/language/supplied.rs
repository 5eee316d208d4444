//! [`Supplied`]: the code that a problem builds with each submission, and how the two fit together.

use super::Language;
use super::recipe::SOLUTION;
use super::source_text::{without_comments_and_literals, words};
use super::sources::SourceFile;
use crate::text;

pub struct Supplied<'a> {
    language: &'a Language,
    /// The name and text of each source and header. Data files play no part here.
    code: Vec<(&'a str, String)>,
}

impl<'a> Supplied<'a> {
    pub fn new(language: &'a Language, files: &'a [SourceFile]) -> Self {
        let code = files.iter().filter(|file| language.has_code(&file.name));
        let read = |file: &'a SourceFile| {
            (file.name.as_str(), text::decode(&std::fs::read(&file.path).unwrap_or_default()).into_owned())
        };
        Self { language, code: code.map(read).collect() }
    }

    pub fn has_code(&self) -> bool {
        !self.code.is_empty()
    }

    pub fn has_file(&self, name: &str) -> bool {
        self.code.iter().any(|(own, _)| *own == name)
    }

    /// Whether any of it refers to a module or class of this name.
    pub fn uses(&self, module: &str) -> bool {
        self.users_of(module).next().is_some()
    }

    /// The names of the files that do.
    pub fn users_of(&self, module: &str) -> impl Iterator<Item = &'a str> {
        let mentions = move |code: &str| words(code).any(|word| word == module);
        let uses = move |text: &str| match self.language.entry {
            Some(_) => mentions(&without_comments_and_literals(text)),
            None => import_lines(text).any(mentions),
        };
        self.code.iter().filter(move |(_, text)| uses(text)).map(|(name, _)| *name)
    }
}

/// The modules that a script language's supplied files import, or only those that stand for a submission.
pub fn imported_by(language: &Language, files: &[SourceFile], problem: &str) -> Vec<String> {
    let mut modules = Vec::new();
    for (_, text) in Supplied::new(language, files).code.iter().filter(|_| language.entry.is_none()) {
        for line in import_lines(text) {
            let quoted = line.split(['"', '\'']).nth(1);
            let after_from = line.trim_start().strip_prefix("from ").and_then(|rest| rest.split(' ').next());
            modules.extend(words(quoted.or(after_from).unwrap_or(line)).map(str::to_owned));
        }
    }
    let is_submission = |module: &String| module == SOLUTION || module == problem;
    if modules.iter().any(is_submission) {
        modules.retain(is_submission);
    }
    modules
}

fn import_lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().filter(|line| !line.trim_start().starts_with(['#', '/']));
    lines.filter(|line| line.contains("import") || line.contains("require"))
}
