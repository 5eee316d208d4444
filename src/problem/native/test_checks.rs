//! Mistakes and warnings that show only once all of a problem's tests are known.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};

use super::Reader;
use super::shell_tests::shell_words;
use super::written_tests::objection_to_pattern;
use crate::check::Blob;
use crate::language::sources::SourceFile;
use crate::notice::Name;
use crate::problem::test_files::Found;
use crate::problem::{MANIFEST, Origin, Test};
use crate::settings::Diagnostic;

impl Reader<'_> {
    pub(super) fn require_answers(&mut self, tests: &[Test], strays: &[String], root: &Path) {
        let in_files = || tests.iter().filter(|test| !self.test_settings.contains_key(&test.name));
        let unanswered: Vec<_> = in_files().filter(|test| test.lacks_answer()).collect();
        let judging = &self.problem.judging;
        // A file named like a test is most likely its answer, under an extension that is not known.
        let namesakes: BTreeSet<_> =
            strays.iter().filter_map(|name| Some(name.rsplit_once('.')?.0)).collect();
        let has_no_answers =
            in_files().all(|test| test.lacks_answer() && !namesakes.contains(test.name.as_str()));
        let needs_none = judging.interactor.is_some() || judging.checker.is_some() && has_no_answers;
        if needs_none || self.has_reference() {
            return;
        }
        for test in unanswered.iter().take(20) {
            let stem = test.name.rsplit('/').next().unwrap_or_default();
            let message = format!("test `{}` has no answer", test.name);
            let is_line = test.command.as_ref().is_some_and(|command| command.shell.is_some());
            let extension = if is_line { "out" } else { "ans" };
            let help = format!("add {stem}.{extension} beside the input, or a `reference` to {MANIFEST}");
            match &test.input {
                Origin::File(input) => self.mistakes.0.push(Diagnostic::new(input, message, help)),
                Origin::Written(_) => self.mistakes.0.push(Diagnostic::new(root, message, help)),
                Origin::Generated(_) => self.mistake(&["generate", &test.name], message, help),
            }
        }
    }

    /// Refuses a folder in `files` that holds an answer, since the teacher may have overlooked it. An answer that
    /// is listed by its own name is taken to be meant.
    pub(super) fn keep_answers_out_of(&mut self, keys: &[&str], in_folders: &[SourceFile]) {
        if in_folders.is_empty() {
            return;
        }
        let given = by_real_path(in_folders);
        let found = self.problem.tests.iter().find_map(|test| {
            let name = test.answer_files().find_map(|path| given.get(&real(path)?))?;
            Some((name, &test.name))
        });
        if let Some((name, owner)) = found {
            let message = format!("a program could read `{name}`, which is an answer of `{owner}`");
            self.mistake(keys, message, "move it, or name the files one by one");
        }
    }

    /// Refuses a folder in a visible test's `files` that holds a hidden test's input, since feedback quotes those files.
    pub(super) fn keep_hidden_inputs_out_of(&mut self, keys: &[&str], in_folders: &[SourceFile]) {
        if in_folders.is_empty() {
            return;
        }
        let mut given = by_real_path(in_folders);
        let (visible, hidden): (Vec<_>, Vec<_>) = self.problem.tests.iter().partition(|test| test.visible);
        for input in visible.iter().filter_map(|test| real(test.input_file()?)) {
            given.remove(&input);
        }
        let found = hidden.iter().find_map(|test| Some((given.get(&real(test.input_file()?)?)?, &test.name)));
        if let Some((name, owner)) = found {
            let message =
                format!("a visible test would show `{name}`, which is the input of the hidden `{owner}`");
            self.mistake(keys, message, "move it, or name the files one by one");
        }
    }

    pub(super) fn check_patterns(&mut self, tests: &[Test]) {
        for (test, path) in tests.iter().filter_map(|test| Some((test, test.answer.as_ref()?))) {
            let answer = test.matcher.search.and_then(|_| Blob::of_file(File::open(path).ok()?).ok());
            if let Some(why) = answer.and_then(|answer| objection_to_pattern(&test.matcher, &answer)) {
                let help = "put \\ before each special character that is meant literally";
                self.mistakes.0.push(Diagnostic::new(path, format!("this answer {why}"), help));
            }
        }
    }

    /// An empty file among full ones is more often a failed copy than a test.
    pub(super) fn warn_of_empty_inputs(&mut self, tests: &[Test]) {
        let files: Vec<_> =
            tests.iter().filter(|test| test.command.is_none()).filter_map(Test::input_file).collect();
        let empty = files.iter().filter(|path| path.metadata().is_ok_and(|meta| meta.len() == 0));
        let empty: Vec<_> = empty.map(|path| path.display().to_string()).collect();
        if empty.len() < files.len() {
            let text = "these inputs are empty; check that they are meant to be";
            self.problem.warn_of(Name::EmptyInputs, text, &empty);
        }
    }

    /// With a reference, such a test would silently expect the message about a missing file.
    pub(super) fn warn_of_files_not_given(&mut self, tests: &[Test], root: &Path) {
        let mut remarks = Vec::new();
        for (test, command) in tests.iter().filter_map(|test| Some((test, test.command.as_ref()?))) {
            let mut words = shell_words(command.shell.as_ref().map_or("", |shell| &shell.line));
            words.extend(test.args.iter().cloned());
            let given = test.files.iter().chain(command.shared_files.iter()).map(|file| &file.name);
            let given: BTreeSet<_> =
                given.chain(command.expected_files.iter().map(|(name, _)| name)).collect();
            // Arguments in a file may mean the files beside it.
            let beside = if command.shell.is_some() {
                self.folder.into()
            } else {
                root.join(&test.name).with_file_name("")
            };
            let is_forgotten = |word: &&str| {
                let is_problems = [self.folder, &beside].iter().any(|folder| folder.join(word).is_file());
                !word.starts_with('/')
                    && *word != self.problem.program
                    && !given.contains(&word.to_string())
                    && is_problems
            };
            let mut paths = words.iter().map(|word| word.trim_start_matches("./"));
            // A submission's own tree may well hold such a file.
            let is_supplied = |word: &str| self.problem.all_supplied().any(|file| file.name == word);
            remarks.extend(
                paths
                    .find(|word| is_forgotten(word) && !is_supplied(word))
                    .map(|word| format!("{} ({word})", test.name)),
            );
        }
        let text = "these tests name a file of the problem, but the program cannot see it until it is in their `files`";
        self.problem.warn_of(Name::FileNotGiven, text, &remarks);
    }

    pub(super) fn warn_of_unused(&mut self, mut found: Found, has_own_folder: bool) {
        let lines: Vec<_> = found.strays.extract_if(.., |name| name.ends_with(".run")).collect();
        let text = "these .run files are not used as tests, since each needs a .rc file with its exit status beside it";
        self.problem.warn_of(Name::UnusedFiles, text, &lines);
        // A bare folder holds sources and statements too, so only what looks like data is remarked on.
        found.strays.retain(|name| has_own_folder && !name.ends_with(".md") || name.ends_with(".txt"));
        found
            .strays
            .retain(|name| has_own_folder || !name.ends_with("CMakeLists.txt") && name != "requirements.txt");
        let spare: Vec<_> = found.spare_answers.values().map(|path| path.display().to_string()).collect();
        self.problem.warn_of(Name::UnusedFiles, "answers without an input are not used", &spare);
        let text = "files that are neither input nor answer are not used";
        self.problem.warn_of(Name::UnusedFiles, text, &found.strays);
        let text = "these answers are not used, since their tests have another answer";
        self.problem.warn_of(Name::UnusedFiles, text, &found.outranked);
    }
}

/// The name of each file.
fn by_real_path(files: &[SourceFile]) -> BTreeMap<PathBuf, &String> {
    files.iter().filter_map(|file| Some((real(&file.path)?, &file.name))).collect()
}

fn real(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok()
}
