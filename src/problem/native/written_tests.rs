//! A manifest's `[[test]]` tables. Each is a test, or adds to the test in files that has its name.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{Reader, list};
use crate::check::{Blob, Matcher, Search};
use crate::judge::Exit;
use crate::language::sources::SourceFile;
use crate::notice::Name;
use crate::problem::arguments::{check_command, split_args};
use crate::problem::manifest::{self, ExpectedFiles};
use crate::problem::{Origin, Test, Text};
use crate::settings::Texts;

/// A `[[test]]` whose paths have been checked.
pub struct WrittenTest {
    /// Its place in the manifest, as a key.
    pub position: String,
    pub name: String,
    pub files: Vec<SourceFile>,
    /// Those of `files` that came with a folder, and were not named themselves.
    pub in_folders: Vec<SourceFile>,
    /// The files that hold its standard input, output and error.
    stream_files: [Option<PathBuf>; 3],
    expected_files: Vec<(String, Option<PathBuf>)>,
    pub table: manifest::Test,
}

impl WrittenTest {
    /// The files of the problem that it uses.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        let expected = self.expected_files.iter().filter_map(|(_, path)| path.as_ref());
        self.files.iter().map(|file| &file.path).chain(expected).chain(self.stream_files.iter().flatten())
    }
}

impl Reader<'_> {
    pub(super) fn written_tests(&mut self, tables: Vec<manifest::Test>) -> Vec<WrittenTest> {
        let mut all = Vec::new();
        let mut names = BTreeSet::new();
        for (position, table) in tables.into_iter().enumerate() {
            let Some(written) = self.with_paths(position.to_string(), table) else { continue };
            if names.insert(written.name.clone()) {
                all.push(written);
            } else {
                let message = format!("two tests are called `{}`", written.name);
                self.mistake(&["test", &written.position, "name"], message, "rename one of them");
            }
        }
        all
    }

    fn with_paths(&mut self, position: String, mut table: manifest::Test) -> Option<WrittenTest> {
        let Some(name) = &table.name else {
            self.mistake(
                &["test", &position],
                "this test has no name",
                "add one such as `name = \"sample/usage\"`",
            );
            return None;
        };
        let name = self.inner_path(&["test", &position, "name"], name, "the problem's tests")?;
        let (files, in_folders) = self.given_files(&["test", &position, "files"], list(table.files.take()));
        let streams = [
            ("stdin", &table.stdin, &table.stdin_file),
            ("stdout", &table.stdout, &table.stdout_file),
            ("stderr", &table.stderr, &table.stderr_file),
        ];
        let stream_files = streams.map(|(stream, text, path)| {
            let key = format!("{stream}_file");
            if text.is_some() && path.is_some() {
                let message = format!("a test has either `{stream}` or `{key}`");
                self.mistake(&["test", &position, &key], message, "remove one of them");
            }
            self.own_file(&["test", &position, &key], path.as_ref()?)
        });
        let pairs: Vec<_> = match table.expect_files.take() {
            Some(ExpectedFiles::Paired(pairs)) => {
                pairs.into_iter().map(|(name, path)| (name, Some(path))).collect()
            }
            Some(ExpectedFiles::Named(names)) => {
                names.into_list().into_iter().map(|name| (name, None)).collect()
            }
            None => Vec::new(),
        };
        let mut expected_files = Vec::new();
        for (name, path) in pairs {
            let keys = ["test", &position, "expect_files", &name];
            if path.is_none() && !self.has_reference() {
                let help = format!("write {{ \"{name}\" = \"expected/{name}\" }}, or add a `reference`");
                self.mistake(&keys, format!("there is nothing to compare `{name}` with"), help);
            }
            let path = path.and_then(|path| self.own_file(&keys, &path));
            expected_files
                .extend(self.inner_path(&keys, &name, "the working folder").map(|name| (name, path)));
        }
        Some(WrittenTest { position, name, files, in_folders, stream_files, expected_files, table })
    }

    /// Applies a `[[test]]` to the test. Its keys replace the problem's settings and what the test's files say.
    pub(super) fn add_to_test(&mut self, test: &mut Test, written: &WrittenTest) {
        let table = &written.table;
        let position = written.position.as_str();
        let [stdin_file, stdout_file, stderr_file] = written.stream_files.clone();
        if let Some(path) = stdin_file {
            test.input = Origin::File(path);
        }
        let had_input = !matches!(test.input, Origin::Written(_));
        let mut command = self.command_of(test);
        if let Some(args) = &table.args {
            let args = match args {
                Texts::One(line) => split_args(line).inspect(|args| self.warn_of_operators(&test.name, args)),
                Texts::Many(words) => Ok(words.clone()),
            };
            let args = args.and_then(|args| check_command(&args).map(|()| args));
            test.args = self.ok_or_report(&["test", position, "args"], args).unwrap_or_default();
        }
        if let Some(line) = &table.shell {
            self.ok_or_report(&["test", position, "shell"], check_command(std::slice::from_ref(line)));
            command.shell.get_or_insert_default().line = line.trim().into();
        }
        if let Some(checker) = &table.checker {
            test.matcher = self.own_matcher(position, checker);
            command.matcher = test.matcher.clone();
            command.has_own_checker = true;
        }
        if let Some(stdin) = &table.stdin {
            test.input = Origin::Written(stdin.clone());
        }
        if table.stdout.is_some() {
            command.stdout = table.stdout.clone();
            test.answer = None;
        }
        test.answer = stdout_file.or(test.answer.take());
        test.wall_limit = table.wall_limit.as_ref().map(|time| time.0);
        test.prompts = table.prompts;
        if test.prompts.is_some() {
            self.check_prompts(&["test", position, "prompts"]);
        }
        command.description = table.description.clone().unwrap_or(command.description);
        command.stderr =
            table.stderr.clone().map(Text::Written).or(stderr_file.map(Text::File)).or(command.stderr);
        let expected =
            written.expected_files.iter().map(|(name, path)| (name.clone(), path.clone().map(Text::File)));
        command.expected_files.extend(expected);
        test.exit = table.exit.as_ref().map_or(test.exit.clone(), |status| status.0.clone());
        test.files = test.files.iter().chain(&written.files).unique_by(|file| &file.name).cloned().collect();

        let judging = &self.problem.judging;
        let has_jury = judging.interactor.is_some() || judging.checker.is_some() && !command.has_own_checker;
        // A checker decides without an answer, unless the test is plainly about something else.
        let judges_more = command.stderr.is_some() || !command.expected_files.is_empty();
        let asks_jury = has_jury && (had_input || table.stdin.is_some() || !judges_more);
        let has_answer = test.answer.is_some() || command.stdout.is_some() || self.has_reference();
        command.ignores_stdout = !has_answer && !asks_jury;
        let judges_status = table.exit.as_ref().is_some_and(|status| status.0 != Exit::Any);
        if command.ignores_stdout && !judges_more && !judges_status {
            let help =
                "give it `stdout`, `stderr`, `exit` or `expect_files`, or give the problem a `reference`";
            self.mistake(&["test", position, "name"], format!("test `{}` judges nothing", test.name), help);
        }
        if command.ignores_stdout && had_input && !judges_more {
            let text = format!("{} has an input but no answer, so its output is not judged", test.name);
            self.problem.warn(Name::OutputNotJudged, text);
        }
        test.command = Some(command);
        self.check_test(test, written);
    }

    fn check_test(&mut self, test: &Test, written: &WrittenTest) {
        let Some(command) = &test.command else { return };
        let table = &written.table;
        let position = written.position.as_str();
        if command.shell.is_some() && !test.args.is_empty() {
            let key = if table.shell.is_some() { "shell" } else { "args" };
            let help = format!("put the arguments into the line, after ./{}", self.problem.program);
            self.mistake(&["test", position, key], "a test has either `args` or `shell`", help);
        }
        if command.shell.as_ref().is_some_and(|shell| shell.line.is_empty()) {
            let help = format!("write one such as \"./{} < in.txt\"", self.problem.program);
            self.mistake(&["test", position, "shell"], "this line is empty", help);
        }
        let is_program = |file: &&SourceFile| Path::new(&file.name).starts_with(&self.problem.program);
        if command.shell.is_some()
            && let Some(file) = test.files.iter().find(is_program)
        {
            let message = format!("`{}` has the name of the program, and would replace it", file.name);
            self.mistake(&["test", position, "files"], message, "rename it");
        }
        if self.problem.judging.interactor.is_some() {
            let stated = [
                ("stderr", table.stderr.is_some()),
                ("stderr_file", table.stderr_file.is_some()),
                ("expect_files", !written.expected_files.is_empty()),
                ("checker", table.checker.is_some()),
            ];
            for (key, _) in stated.into_iter().filter(|(_, is_stated)| *is_stated) {
                let message = format!("`{key}` has no effect in an interactive problem");
                self.mistake(&["test", position, key], message, "remove it");
            }
        }
        let texts = [("stdout", &table.stdout, &test.matcher), ("stderr", &table.stderr, &command.matcher)];
        for (key, text, matcher) in texts {
            let answer = text.as_ref().map(|text| Blob::Memory(text.as_bytes().into()));
            if let Some(why) = answer.and_then(|answer| objection_to_pattern(matcher, &answer)) {
                let help = "write it between 'single quotes', with \\ before each special character that is meant literally";
                self.mistake(&["test", position, key], format!("this {why}"), help);
            }
        }
    }

    pub(super) fn warn_of_operators(&mut self, test: &str, args: &[String]) {
        if let Some(operator) =
            args.iter().find(|word| matches!(word.as_str(), "<" | ">" | ">>" | "2>" | "|"))
        {
            let text = format!(
                "{test} passes `{operator}` to the program, since `args` is not run by a shell; use `shell` instead, \
                 or write `args` as a list if the program should get it"
            );
            self.problem.warn(Name::OperatorInArgs, text);
        }
    }
}

/// Why the answer is no regular expression, where it must be one.
pub fn objection_to_pattern(matcher: &Matcher, answer: &Blob) -> Option<String> {
    let is_pattern = matcher.search == Some(Search::Regex) && matcher.extract.is_none();
    if is_pattern { matcher.objection_to(answer).ok()? } else { None }
}
