//! [`Notebook`]: a suite under nbgrader or otter, as the manifest and the teacher's notebook state it.

use std::sync::OnceLock;

use serde::Serialize;
use serde_json::{Value, json};

use super::case::Case;
use super::outline::Slot;
use crate::language::Language;
use crate::language::sources::SourceFile;

#[derive(Clone, Debug, Serialize)]
pub struct Notebook {
    pub name: String,
    /// Without those of the cells that are marked by hand, once the manifest has been read.
    pub points: f64,
    /// The name of the teacher's notebook, without its extension.
    pub stem: String,
    /// The data, and otter's test files.
    pub files: Vec<SourceFile>,
    pub python: Language,
    pub(super) outline: Vec<Slot>,
    pub(super) tests: Tests,
    /// Each cell that is marked by hand, with its points in the teacher's notebook.
    pub(super) by_hand: Vec<(String, f64)>,
    /// The manifest may hide what the notebook shows, but not the other way round.
    pub(super) hides_all: bool,
    /// All of the teacher's code that is not hidden. A data file that it does not name may be a hidden test's.
    #[serde(skip)]
    pub(super) open_code: String,
    /// Known once the problem is prepared, or from the start in a handout.
    #[serde(skip)]
    pub(super) cases: OnceLock<Vec<Case>>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) enum Tests {
    Nbgrader(Vec<Case>),
    /// Those of the notebook's metadata, each as JSON. Only Python can read them, and those among the files.
    Otter(Vec<String>),
}

impl Notebook {
    pub fn facts(&self) -> Value {
        json!({ "notebook": self.outline, "tests": self.tests, "hides_all": self.hides_all })
    }

    /// The names of otter's test files.
    pub fn test_files(&self) -> impl Iterator<Item = String> {
        self.files.iter().filter(|file| self.is_test_file(file)).map(|file| file.name.clone())
    }

    pub(super) fn is_otter(&self) -> bool {
        matches!(self.tests, Tests::Otter(_))
    }

    pub(super) fn is_test_file(&self, file: &SourceFile) -> bool {
        let is_in_tests = file.name.rsplit('/').nth(1) == Some("tests");
        self.is_otter() && is_in_tests && file.name.ends_with(".py") && !file.name.ends_with("/__init__.py")
    }

    pub(super) fn cases(&self) -> &[Case] {
        self.cases.get().map_or(&[], Vec::as_slice)
    }

    /// The data that every run gets.
    pub(super) fn public_data(&self) -> Vec<&SourceFile> {
        self.split_data().0
    }

    /// The data that only hidden cases name.
    pub(super) fn hidden_data(&self) -> Vec<&SourceFile> {
        self.split_data().1
    }

    fn split_data(&self) -> (Vec<&SourceFile>, Vec<&SourceFile>) {
        let names = |is_hidden: bool, name: &str| {
            let cases = self.cases().iter().filter(|case| case.is_hidden == is_hidden);
            cases.flat_map(|case| &case.checks).any(|check| check.text().contains(name))
        };
        self.files.iter().filter(|file| !self.is_test_file(file)).partition(|file| {
            let name = file.name.rsplit('/').next().unwrap_or_default();
            let name = name.strip_suffix(".py").unwrap_or(name);
            !names(true, name) || names(false, name) || self.open_code.contains(name)
        })
    }
}
