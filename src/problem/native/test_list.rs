//! A problem's tests: those in files, those that its generator makes, and those that its manifest holds.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::shell_tests::ShellFolder;
use super::written_tests::WrittenTest;
use super::{Reader, SOLUTIONS};
use crate::check::Matcher;
use crate::notice::Name;
use crate::problem::arguments::{check_command, split_args};
use crate::problem::manifest::Manifest;
use crate::problem::parts::Part;
use crate::problem::test_files::{self, Found};
use crate::problem::{Call, Command, Origin, Program, Test, is_sample};
use crate::settings::Diagnostic;
use crate::text::natural_order;
use crate::{encoding, files};

/// Far more than a line or its description takes.
const LONGEST_TEXT: u64 = 1 << 20;

impl Reader<'_> {
    pub(super) fn read_tests(
        &mut self,
        manifest: &Manifest,
        written: &[WrittenTest],
        generator: Option<Program>,
    ) -> Result<()> {
        let own_folder = Some(self.folder.join("tests")).filter(|folder| folder.is_dir());
        let root = own_folder.as_deref().unwrap_or(self.folder);
        let passed_over = if own_folder.is_some() { &[][..] } else { &[SOLUTIONS, "submissions", "report"] };
        let mut files = test_files::list(root, passed_over)?;
        let of_parts = self.problem.parts.iter().flat_map(Part::files);
        let of_parts: BTreeSet<_> = of_parts.map(|file| &file.path).collect();
        files.retain(|file| !of_parts.contains(&root.join(file)));
        let shell_folder = ShellFolder::new(root, &files);
        let mut tests = self.shell_tests(&shell_folder)?;
        files.retain(|file| !shell_folder.owns(file));
        let args_files: Vec<_> = files.extract_if(.., |file| test_of_args(file).is_some()).collect();
        let mut found = test_files::pair(root, files);
        // In a layout such as `in/1.txt`, a test is not called after its input's whole path.
        let by_input: BTreeMap<_, _> =
            found.tests.iter().map(|(name, input, _)| (input.with_extension(""), name.clone())).collect();
        let named = |file: &String| {
            let stem = test_of_args(file)?;
            Some((by_input.get(&root.join(stem)).map_or(stem, String::as_str).to_owned(), root.join(file)))
        };
        let args_files: Vec<_> = args_files.iter().filter_map(named).collect();
        let with_args = args_files.iter().map(|(name, _)| name.as_str());
        let names = with_args
            .chain(written.iter().map(|own| own.name.as_str()))
            .chain(manifest.generate.keys().map(String::as_str));
        // An answer stays one, so that giving every program a folder of tests is refused.
        let given = self
            .problem
            .files
            .iter()
            .filter(|file| !(file.name.starts_with("tests/") && test_files::is_answer(&file.name)));
        let staged = tests.iter().flat_map(|test| &test.files).chain(given).map(|file| &file.path);
        let used = staged.chain(written.iter().flat_map(WrittenTest::paths)).collect();
        let left_out = leave_out(&mut found, root, &used, &names.collect());
        // With a reference, an input by itself would otherwise be a test.
        if own_folder.is_some() && !written.is_empty() && self.has_reference() {
            let text = "these inputs are taken as data for a command, and are not run as tests unless a [[test]] has their name";
            self.problem.warn_of(Name::UnusedFiles, text, &left_out);
        }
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
        let mut tests = self.with_commands(tests, &args_files, written, &mut found)?;
        tests.sort_by(|a, b| {
            is_sample(&b.name).cmp(&is_sample(&a.name)).then_with(|| natural_order(&a.name, &b.name))
        });

        if tests.is_empty()
            && manifest.generate.is_empty()
            && !self.mentions("test")
            && !self.mentions("suite")
        {
            let help = "add pairs such as tests/1.in and tests/1.ans, or a [[test]] or [[suite]] to the manifest. \
                 If these are submissions, give the problems first";
            self.mistake(&[], format!("there are no tests in {}", root.display()), help);
        }
        self.require_answers(&tests, &found.strays, root);
        self.check_patterns(&tests);
        self.warn_of_empty_inputs(&tests);
        self.warn_of_files_not_given(&tests, root);
        self.warn_of_unused(found, own_folder.is_some());
        self.problem.tests = tests;
        Ok(())
    }

    /// Applies the `.args` files, the `[[test]]` tables and the problem's `files`. A name that no test has yet
    /// makes a test without an input.
    fn with_commands(
        &mut self,
        tests: Vec<Test>,
        args_files: &[(String, PathBuf)],
        written: &[WrittenTest],
        found: &mut Found,
    ) -> Result<Vec<Test>> {
        let mut by_name: BTreeMap<_, _> = tests.into_iter().map(|test| (test.name.clone(), test)).collect();
        for (name, path) in args_files {
            let test = by_name.entry(name.clone()).or_insert_with(|| self.test_without_input(name, found));
            self.add_args(test, path)?;
        }
        for own in written {
            let test =
                by_name.entry(own.name.clone()).or_insert_with(|| self.test_without_input(&own.name, found));
            self.add_to_test(test, own);
        }
        if !self.problem.files.is_empty() {
            for test in by_name.values_mut() {
                let files = test.files.iter().chain(&self.problem.files);
                test.files = files.unique_by(|file| &file.name).cloned().collect();
                test.command = Some(self.command_of(test));
            }
        }
        Ok(by_name.into_values().collect())
    }

    fn test_without_input(&self, name: &str, found: &mut Found) -> Test {
        self.new_test(name.into(), Origin::Written(String::new()), found.spare_answers.remove(name))
    }

    /// A test with the problem's checker and exit status.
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
        self.problem
            .warnings
            .extend(decoded.guess.map(|guess| guess.notice_about(path.display()).in_file(path.display())));
        Ok(decoded.text.replace("\r\n", "\n").replace('\r', "\n").trim().into())
    }

    fn add_args(&mut self, test: &mut Test, path: &Path) -> Result<()> {
        match split_args(&self.text_in(path)?).and_then(|args| check_command(&args).map(|()| args)) {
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
        has_only_shell_tests: bool,
    ) {
        let mut shared: Vec<_> = std::mem::take(&mut found.strays);
        // A line without its `.rc` is still to be warned of.
        found.strays = shared.extract_if(.., |file| file.ends_with(".run")).collect();
        if has_only_shell_tests && found.tests.iter().all(|(.., answer)| answer.is_none()) {
            shared.extend(found.tests.drain(..).filter_map(|(_, input, _)| folder.name_of(&input)));
        }
        // A file does not come to belong to a test because a line names it.
        let inputs: BTreeSet<_> = found.tests.iter().map(|(_, input, _)| input).collect();
        let named = tests.iter().flat_map(|test| &test.files).filter(|file| !inputs.contains(&file.path));
        shared.extend(
            named.filter_map(|file| folder.name_of(&file.path)).filter(|file| !folder.owns(file)).unique(),
        );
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
}

/// Windows hides extensions, so `1.args` is often `1.args.txt`.
fn test_of_args(file: &str) -> Option<&str> {
    file.strip_suffix(".txt").unwrap_or(file).strip_suffix(".args")
}

/// A file that a command uses as data is not a test, even if it is called `in.txt`, unless a test has its name.
/// Returns the names of the tests that this leaves out.
fn leave_out(
    found: &mut Found,
    root: &Path,
    used: &BTreeSet<&PathBuf>,
    names: &BTreeSet<&str>,
) -> Vec<String> {
    let is_data = |(name, input, answer): &mut (String, PathBuf, Option<PathBuf>)| {
        used.contains(&&*input)
            && answer.as_ref().is_none_or(|answer| used.contains(answer))
            && !names.contains(name.as_str())
    };
    let left_out = found.tests.extract_if(.., is_data).map(|(name, ..)| name).collect();
    found.spare_answers.retain(|name, path| !used.contains(&&*path) || names.contains(name.as_str()));
    found.strays.retain(|name| !used.contains(&root.join(name)));
    left_out
}
