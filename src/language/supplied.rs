//! [`Supplied`]: the code that a problem builds with each submission, and how the two fit together.

use super::Language;
use super::source_text::without_comments_and_literals;
use super::sources::SourceFile;
use crate::text;

pub struct Supplied<'a> {
    language: &'a Language,
    /// The name and text of each source and header. Data files play no part here.
    code: Vec<(&'a str, String)>,
}

impl<'a> Supplied<'a> {
    pub fn new(language: &'a Language, files: &'a [SourceFile]) -> Self {
        let code =
            files.iter().filter(|file| language.has_source(&file.name) || language.has_header(&file.name));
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
        let mentions = move |code: &str| {
            code.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == module)
        };
        let is_import = |line: &&str| {
            !line.trim_start().starts_with(['#', '/'])
                && (line.contains("import") || line.contains("require"))
        };
        let uses = move |text: &str| match self.language.entry {
            Some(_) => mentions(&without_comments_and_literals(text)),
            None => text.lines().filter(is_import).any(mentions),
        };
        self.code.iter().filter(move |(_, text)| uses(text)).map(|(name, _)| *name)
    }
}
