//! [`HiddenFiles`]: those files of a problem's suites that no student may read.

use itertools::Itertools;

use super::Suite;
use super::hidden_lines::HiddenLines;
use super::listing::Listed;
use crate::language::sources::{SourceFile, stem_of};
use crate::problem::Problem;
use crate::problem::parts::{Part, Task};

/// A larger file is searched for only by its start.
const MOST_READ: u64 = 4 << 20;

pub struct HiddenFiles<'a> {
    files: Vec<&'a SourceFile>,
    suites: Vec<&'a Suite>,
}

impl<'a> HiddenFiles<'a> {
    /// The problem must have been prepared.
    pub fn of(problem: &'a Problem) -> Self {
        let suites = problem.parts.iter().filter_map(Part::as_suite).collect();
        let mut found = Self { files: Vec::new(), suites };
        if found.suites.iter().all(|suite| is_visible(suite)) {
            return found;
        }
        let mut supplied =
            problem.languages.all().flat_map(|language| problem.built_with(&language.id)).collect_vec();
        supplied.extend(files_of_visible_tests(problem));
        let opened = found.opened_by(true);
        for suite in found.suites.iter().filter(|suite| !is_visible(suite)) {
            for file in &suite.harness.files {
                let is_it = |other: &SourceFile| other.path == file.path;
                let is_run = |suite: &Suite| suite.harness.run.contains(&file.name);
                let has_cases = cases(suite, false).any(|case| is_case_in(case, file));
                let sharer = found
                    .suites
                    .iter()
                    .find(|other| is_visible(other) && other.harness.files.iter().any(is_it));
                // What the teacher gives to visible tests too is no secret, unless the hidden cases are in it.
                let is_hidden = match sharer {
                    Some(other) => has_cases || is_run(suite) && !is_run(other),
                    None if supplied.iter().copied().any(is_it) => {
                        has_cases || is_run(suite) || stem_of(&file.name).to_lowercase().contains("test")
                    }
                    None => !opened.iter().copied().any(is_it),
                };
                found.files.extend(is_hidden.then_some(file));
            }
        }
        found
    }

    /// Those that a program is built or run with on this part.
    pub fn in_reach(task: &Task<'a>) -> Self {
        let problem = task.subject.prepared.problem;
        let mut found = Self::of(problem);
        let mut names = task.recipe.input().supplied.iter().collect_vec();
        if task.items.iter().any(|item| item.test.is_some()) {
            names.extend(files_of_visible_tests(problem).map(|file| &file.name));
        }
        found.files.retain(|file| names.iter().any(|name| is_called(file, name)));
        // A visible suite may have a Java class of the same name, in another folder.
        let own = found.suites.iter().filter(|suite| task.items.iter().any(|item| item.group == suite.name));
        for own in own.flat_map(|suite| &suite.harness.files) {
            found.files.retain(|file| file.path == own.path || !is_called(file, &own.name));
        }
        found
    }

    pub fn files(&self) -> &[&'a SourceFile] {
        &self.files
    }

    /// Those of a folder that a visible suite shares with a hidden one.
    pub fn read_only_by_hidden_cases(&self) -> Vec<&'a SourceFile> {
        let shown = self.opened_by(true);
        self.opened_by(false)
            .into_iter()
            .filter(|file| shown.iter().all(|own| own.path != file.path))
            .collect()
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn has(&self, name: &str) -> bool {
        self.files.iter().any(|file| is_called(file, name))
    }

    pub(super) fn lines(&self) -> HiddenLines {
        let sources =
            self.suites.iter().flat_map(|suite| cases(suite, true)).map(|case| &case.source).join("\n");
        HiddenLines::new(&text_of(&self.files), &(text_of(&self.opened_by(true)) + &sources))
    }

    /// The files that its visible cases open, or its hidden ones.
    fn opened_by(&self, visible: bool) -> Vec<&'a SourceFile> {
        let of_suite = |suite: &'a Suite| {
            let names = cases(suite, visible).flat_map(|case| &case.reads).unique().collect_vec();
            suite.harness.files.iter().filter(move |file| names.contains(&&file.name))
        };
        self.suites.iter().copied().flat_map(of_suite).collect()
    }
}

/// Its visible cases, or its hidden ones.
fn cases(suite: &Suite, visible: bool) -> impl Iterator<Item = &Listed> {
    let all = suite.listing.get().into_iter().flat_map(|listing| &listing.cases);
    all.filter(move |case| suite.shows(case) == visible)
}

fn is_visible(suite: &Suite) -> bool {
    suite.listing.get().map_or(suite.is_visible, |_| cases(suite, false).next().is_none())
}

fn files_of_visible_tests(problem: &Problem) -> impl Iterator<Item = &SourceFile> {
    problem.tests.iter().filter(|test| test.visible).flat_map(|test| &test.files)
}

/// A Python case's id starts with its file, and a Java case's has its class.
pub(super) fn is_case_in(case: &Listed, file: &SourceFile) -> bool {
    let mut words = case.id.split(|c: char| !c.is_alphanumeric() && c != '_');
    case.id.strip_prefix(&file.name).is_some_and(|rest| rest.starts_with("::"))
        || file.name.ends_with(".java") && words.any(|word| word == stem_of(&file.name))
}

/// A Java source is moved to the folder of its package.
fn is_called(file: &SourceFile, name: &str) -> bool {
    file.name == name
        || file.name.ends_with(".java") && name.ends_with(".java") && stem_of(name) == stem_of(&file.name)
}

pub fn text_of(files: &[&SourceFile]) -> String {
    let contents = files.iter().filter_map(|file| crate::files::start_of(&file.path, MOST_READ).ok());
    contents.map(|bytes| crate::source::plain_text(&bytes, None).text.into_owned() + "\n").collect()
}
