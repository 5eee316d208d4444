//! [`Reader`]: a problem while its manifest is read, and the mistakes that have been found in it.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Code, Problem, Program};
use crate::check::Matcher;
use crate::judge::Exit;
use crate::scratch::Scratch;
use crate::settings::{Diagnostic, Diagnostics, SettingsFile, Texts};

pub struct Reader<'a> {
    pub problem: Problem,
    pub folder: &'a Path,
    /// Where a notebook's source is kept.
    pub scratch: &'a Scratch,
    pub file: Option<SettingsFile>,
    pub mistakes: Diagnostics,
    /// These two hold for each test that states none of its own.
    pub matcher: Option<Matcher>,
    pub exit: Exit,
    /// The names of the tests' folders, the groups and the parts, which must all differ.
    pub names: Vec<String>,
    /// The names of the suites that share the points which the manifest leaves.
    pub parts_without_points: Vec<String>,
    /// The settings of each `[[test]]`, by its name.
    pub test_settings: BTreeMap<String, TestSettings>,
}

/// What a `[[test]]` says that matters only once the groups are known.
pub struct TestSettings {
    /// Its place in the manifest, as a key.
    pub position: String,
    pub points: Option<f64>,
    pub visible: Option<bool>,
}

impl<'a> Reader<'a> {
    pub fn new(problem: Problem, folder: &'a Path, scratch: &'a Scratch, file: Option<SettingsFile>) -> Self {
        Self {
            problem,
            folder,
            scratch,
            file,
            mistakes: Diagnostics::default(),
            matcher: None,
            exit: Exit::default(),
            names: Vec::new(),
            parts_without_points: Vec::new(),
            test_settings: BTreeMap::new(),
        }
    }

    pub fn mistake(&mut self, keys: &[&str], message: impl Into<String>, help: impl Into<String>) {
        self.mistakes.0.push(match &self.file {
            Some(file) => file.mistake(keys, message, help),
            None => Diagnostic::new(self.folder, message, help),
        });
    }

    /// Whether the manifest has this key, even misspelt or with a bad value. That mistake has been reported, so
    /// the key need not be reported as missing too.
    pub fn mentions(&self, key: &str) -> bool {
        self.file.as_ref().is_some_and(|file| file.attempts(key))
    }

    /// Whether a reference can supply answers. One that could not be read counts too, so that its mistake is not
    /// followed by another for every test.
    pub fn has_reference(&self) -> bool {
        let may_be_mistaken = self.mentions("reference") && !self.mistakes.0.is_empty();
        !self.problem.references.is_empty() || may_be_mistaken
    }

    pub fn points_of(&self, test: &str) -> Option<f64> {
        self.test_settings.get(test)?.points
    }

    /// Records an error, which is a message and advice, as a mistake at `keys`.
    pub fn ok_or_report<T>(&mut self, keys: &[&str], result: Result<T, (String, String)>) -> Option<T> {
        result.map_err(|(message, help)| self.mistake(keys, message, help)).ok()
    }

    pub fn program(&mut self, keys: &[&str], written: &str, built_in: Vec<(&str, Code)>) -> Option<Program> {
        self.ok_or_report(
            keys,
            Program::named(written, self.folder, &self.problem.languages, self.scratch, built_in),
        )
    }

    /// A part's name is that of its group, and the folder of its items.
    pub fn claim_name(&mut self, keys: &[&str], name: &str) {
        if self.names.iter().any(|taken| taken == name) {
            let message = format!("another suite, group, folder or test is called `{name}` too");
            self.mistake(keys, message, "rename one of them");
        }
        self.names.push(name.into());
    }
}

pub fn list(texts: Option<Texts>) -> Vec<String> {
    texts.map(Texts::into_list).unwrap_or_default()
}
