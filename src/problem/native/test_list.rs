//! A problem's tests: those in files, those that its generator makes, and those that its manifest holds.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::shell_tests::{ShellFolder, shell_words};
use super::written_tests::{Written, objection_to_pattern, objection_to_words, split_args};
use super::{Reader, SOLUTIONS};
use crate::check::{Blob, Matcher};
use crate::problem::manifest::Manifest;
use crate::problem::test_files::{self, Found};
use crate::problem::{Call, Command, MANIFEST, Origin, Program, Test, is_sample};
use crate::settings::Diagnostic;
use crate::text::natural_order;
use crate::{encoding, files};

/// Far more than a line or its description takes.
const LONGEST_TEXT: u64 = 1 << 20;

impl Reader<'_> {
    pub(super) fn read_tests(
        &mut self,
        manifest: &Manifest,
        written: &[Written],
        generator: Option<Program>,
    ) -> Result<()> {
        let own_folder = Some(self.folder.join("tests")).filter(|folder| folder.is_dir());
        let root = own_folder.as_deref().unwrap_or(self.folder);
        let passed_over = if own_folder.is_some() { &[][..] } else { &[SOLUTIONS, "submissions", "report"] };
        let mut files = test_files::list(root, passed_over)?;
        let shell_folder = ShellFolder::new(root, &files);
        let mut tests = self.shell_tests(&shell_folder)?;
        files.retain(|file| !shell_folder.owns(file));
        let args_files: Vec<_> = files.extract_if(.., |file| test_of_args(file).is_some()).collect();
        let mut found = test_files::pair(root, files);
        let with_args = args_files.iter().filter_map(|file| test_of_args(file));
        let names = with_args
            .chain(written.iter().map(|own| own.name.as_str()))
            .chain(manifest.generate.keys().map(String::as_str));
        let staged = tests.iter().flat_map(|test| &test.files).map(|file| &file.path);
        leave_out(
            &mut found,
            root,
            &staged.chain(written.iter().flat_map(Written::paths)).collect(),
            &names.collect(),
        );
        if !tests.is_empty() && own_folder.is_some() {
            self.share_the_rest(
                &mut tests,
                &mut found,
                &shell_folder,
                args_files.is_empty() && written.is_empty(),
            );
        }

        let from_files = std::mem::take(&mut found.tests).into_iter();
        tests
            .extend(from_files.map(|(name, input, answer)| self.new_test(name, Origin::File(input), answer)));
        for (name, args) in &manifest.generate {
            let call = generator.clone().map(|program| Call { program, args: args.0.clone() });
            let answer = found.spare_answers.remove(name);
            tests.extend(call.map(|call| self.new_test(name.clone(), Origin::Generated(call), answer)));
        }
        for name in tests.iter().map(|test| &test.name).duplicates() {
            self.mistake(&["generate", name], format!("two tests are called `{name}`"), "rename one of them");
        }
        let mut by_name: BTreeMap<_, _> = tests.into_iter().map(|test| (test.name.clone(), test)).collect();
        let mut take = |reader: &Self, by_name: &mut BTreeMap<String, Test>, name: &str| {
            let without_input = || {
                reader.new_test(name.into(), Origin::Written(String::new()), found.spare_answers.remove(name))
            };
            by_name.remove(name).unwrap_or_else(without_input)
        };
        for (name, file) in args_files.iter().filter_map(|file| Some((test_of_args(file)?, file))) {
            let mut test = take(self, &mut by_name, name);
            self.add_args(&mut test, &root.join(file))?;
            by_name.insert(name.into(), test);
        }
        for own in written {
            let mut test = take(self, &mut by_name, &own.name);
            self.add_to_test(&mut test, own);
            by_name.insert(own.name.clone(), test);
        }
        let mut tests: Vec<_> = by_name.into_values().collect();
        tests.sort_by(|a, b| {
            is_sample(&b.name).cmp(&is_sample(&a.name)).then_with(|| natural_order(&a.name, &b.name))
        });

        if tests.is_empty() && manifest.generate.is_empty() && !self.attempts("test") {
            let help = "add pairs such as tests/1.in and tests/1.ans, or a [[test]] to the manifest";
            self.mistake(&[], format!("there are no tests in {}", root.display()), help);
        }
        self.require_answers(&tests, &found.strays, root);
        self.check_patterns(&tests);
        self.keep_answers_out_of_folders(&tests, written);
        self.warn_of_empty_inputs(&tests);
        self.warn_of_files_not_given(&tests, root);
        self.warn_of_unused(found, own_folder.is_some());
        self.problem.tests = tests;
        Ok(())
    }

    /// With the problem's settings.
    pub(super) fn new_test(&self, name: String, input: Origin, answer: Option<PathBuf>) -> Test {
        Test {
            matcher: self.matcher.clone().unwrap_or_default(),
            exit: self.exit.clone(),
            ..Test::new(name, input, answer)
        }
    }

    /// Takes the test's command out of it, or starts one. The problem's `extract` is about standard output alone.
    pub(super) fn command_of(&self, test: &mut Test) -> Box<Command> {
        let matcher = Matcher { extract: None, ..test.matcher.clone() };
        test.command.take().unwrap_or_else(|| Box::new(Command { matcher, ..Command::default() }))
    }

    /// A short file that people write, without the blank space around its text.
    pub(super) fn text_in(&mut self, path: &Path) -> Result<String> {
        let bytes =
            files::start_of(path, LONGEST_TEXT).with_context(|| format!("cannot read {}", path.display()))?;
        let decoded = encoding::decode(&bytes, self.problem.encoding);
        self.problem.warnings.extend(decoded.guess.map(|guess| guess.guess_about(path.display())));
        Ok(decoded.text.replace("\r\n", "\n").replace('\r', "\n").trim().into())
    }

    fn add_args(&mut self, test: &mut Test, path: &Path) -> Result<()> {
        match split_args(&self.text_in(path)?)
            .and_then(|args| objection_to_words(&args).map_or(Ok(args), Err))
        {
            Ok(args) => test.args = args,
            Err((message, help)) => self.mistakes.0.push(Diagnostic::new(path, message, help)),
        }
        self.warn_of_operators(&test.name, &test.args);
        test.command = Some(self.command_of(test));
        Ok(())
    }

    /// Gives every shell line the files that belong to no test. Where there are only such lines, an input
    /// without an answer is one of those files too.
    fn share_the_rest(
        &self,
        tests: &mut [Test],
        found: &mut Found,
        folder: &ShellFolder,
        has_no_others: bool,
    ) {
        let mut shared: Vec<_> = std::mem::take(&mut found.strays);
        // A line without its `.rc` is still to be warned of.
        found.strays = shared.extract_if(.., |file| file.ends_with(".run")).collect();
        if has_no_others && found.tests.iter().all(|(.., answer)| answer.is_none()) {
            shared.extend(found.tests.drain(..).filter_map(|(_, input, _)| folder.name_of(&input)));
        }
        let programs = self.problem.references.iter().chain(&self.problem.judging.checker);
        let sources: BTreeSet<_> = programs
            .filter_map(|program| program.code.sources())
            .flat_map(|own| &own.files)
            .map(|file| &file.path)
            .collect();
        let shared =
            shared.iter().filter(|file| !folder.holds_answer(file)).map(|file| folder.source_file(file));
        let shared: Arc<[_]> =
            shared.filter(|file| file.path.is_file() && !sources.contains(&file.path)).collect();
        for command in tests.iter_mut().filter_map(|test| test.command.as_mut()) {
            command.shared_files = shared.clone();
        }
    }

    fn require_answers(&mut self, tests: &[Test], strays: &[String], root: &Path) {
        let in_files = || tests.iter().filter(|test| !self.settings.contains_key(&test.name));
        let unanswered: Vec<_> = in_files().filter(|test| test.lacks_answer()).collect();
        let judging = &self.problem.judging;
        // A file named like a test is most likely its answer, under an extension that is not known.
        let namesakes: BTreeSet<_> =
            strays.iter().filter_map(|name| Some(name.rsplit_once('.')?.0)).collect();
        let has_no_answers =
            in_files().all(|test| test.lacks_answer() && !namesakes.contains(test.name.as_str()));
        let needs_none = judging.interactor.is_some() || judging.checker.is_some() && has_no_answers;
        if needs_none || self.attempts("reference") {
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

    fn check_patterns(&mut self, tests: &[Test]) {
        for (test, path) in tests.iter().filter_map(|test| Some((test, test.answer.as_ref()?))) {
            let answer = test.matcher.search.and_then(|_| Blob::of_file(File::open(path).ok()?).ok());
            if let Some(why) = answer.and_then(|answer| objection_to_pattern(&test.matcher, &answer)) {
                let help = "put \\ before a sign that stands for itself";
                self.mistakes.0.push(Diagnostic::new(path, format!("this answer {why}"), help));
            }
        }
    }

    /// An empty file among full ones is more often a failed copy than a test.
    fn warn_of_empty_inputs(&mut self, tests: &[Test]) {
        let files: Vec<_> =
            tests.iter().filter(|test| test.command.is_none()).filter_map(Test::input_file).collect();
        let empty = files.iter().filter(|path| path.metadata().is_ok_and(|meta| meta.len() == 0));
        let empty: Vec<_> = empty.map(|path| path.display().to_string()).collect();
        if empty.len() < files.len() {
            self.problem.warn_of("check that these are meant to be empty", &empty);
        }
    }

    /// With a reference, such a test would silently expect the message about a missing file.
    fn warn_of_files_not_given(&mut self, tests: &[Test], root: &Path) {
        let mut remarks = Vec::new();
        for (test, command) in tests.iter().filter_map(|test| Some((test, test.command.as_ref()?))) {
            let mut words = shell_words(command.shell.as_ref().map_or("", |shell| &shell.line));
            words.extend(test.args.iter().cloned());
            let given = test.files.iter().chain(command.shared_files.iter()).map(|file| &file.name);
            let given: BTreeSet<_> =
                given.chain(command.expected_files.iter().map(|(name, _)| name)).collect();
            // Arguments in a file may mean the files beside it.
            let beside = if command.shell.is_some() { self.folder.into() } else { root.join(&test.name).with_file_name("") };
            let is_forgotten = |word: &&str| {
                let is_problems = [self.folder, &beside].iter().any(|folder| folder.join(word).is_file());
                !word.starts_with('/')
                    && *word != self.problem.id
                    && !given.contains(&word.to_string())
                    && is_problems
            };
            let mut paths = words.iter().map(|word| word.trim_start_matches("./"));
            // A submission's own tree may well hold such a file.
            let is_supplied = |word: &str| self.problem.supplies(word);
            remarks.extend(
                paths
                    .find(|word| is_forgotten(word) && !is_supplied(word))
                    .map(|word| format!("{} ({word})", test.name)),
            );
        }
        self.problem.warn_of(
            "these tests name a file of the problem that their `files` do not give the program",
            &remarks,
        );
    }

    fn warn_of_unused(&mut self, mut found: Found, has_own_folder: bool) {
        let lines: Vec<_> = found.strays.extract_if(.., |name| name.ends_with(".run")).collect();
        self.problem
            .warn_of("a shell line is a test only with its exit status in a .rc file beside it", &lines);
        // A bare folder holds sources and statements too, so only what looks like data is remarked on.
        found.strays.retain(|name| has_own_folder && !name.ends_with(".md") || name.ends_with(".txt"));
        found.strays.retain(|name| has_own_folder || !name.ends_with("CMakeLists.txt"));
        let spare: Vec<_> = found.spare_answers.values().map(|path| path.display().to_string()).collect();
        self.problem.warn_of("answers without an input are not used", &spare);
        self.problem.warn_of("files that are neither input nor answer are not used", &found.strays);
        self.problem.warn_of("second answers are not used", &found.outranked);
    }
}

/// Windows hides extensions, so `1.args` is often `1.args.txt`.
fn test_of_args(file: &str) -> Option<&str> {
    file.strip_suffix(".txt").unwrap_or(file).strip_suffix(".args")
}

/// A file that a command uses as data is no test, though it be called `in.txt`, unless a test has its name.
fn leave_out(found: &mut Found, root: &Path, used: &BTreeSet<&PathBuf>, names: &BTreeSet<&str>) {
    found.tests.retain(|(name, input, answer)| {
        let is_data = used.contains(input) && answer.as_ref().is_none_or(|answer| used.contains(answer));
        !is_data || names.contains(name.as_str())
    });
    found.spare_answers.retain(|name, path| !used.contains(&&*path) || names.contains(name.as_str()));
    found.strays.retain(|name| !used.contains(&root.join(name)));
}
