//! Tests as shell lines in files: `NAME.run` and `NAME.rc`, with `.out`, `.err`, `.other`, `.desc`, `.pre` and `.post`.
//!
//! Such lines are written for a folder that holds all of `tests/`. A run gets only what its line names, its own
//! inputs and the files that belong to no test, so that it cannot read an answer or a hidden test's input.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use globset::GlobBuilder;

use super::Reader;
use crate::check::{Comparison, Matcher, Spacing};
use crate::files;
use crate::judge::{Exit, Shell};
use crate::language::sources::SourceFile;
use crate::problem::arguments::check_command;
use crate::problem::test_files::is_answer;
use crate::problem::{Command, Origin, Test, Text};
use crate::settings::Diagnostic;
use crate::text::{is_among, pattern};

const SETUP: &str = "pre";
const OUTPUT_FOLDER: &str = "tests-out";
const ANSWER_EXTENSIONS: &str = "out err rc other";
/// This many bytes of an input are searched for the names of further files.
const SEARCHED_BYTES: u64 = 16 * 1024;

/// The files in a folder of tests, by their paths from it.
pub struct ShellFolder<'a> {
    root: &'a Path,
    files: BTreeSet<String>,
    tests: BTreeSet<String>,
}

impl<'a> ShellFolder<'a> {
    pub fn new(root: &'a Path, files: &[String]) -> Self {
        let files: BTreeSet<_> = files.iter().cloned().collect();
        let names = files.iter().filter_map(|file| file.strip_suffix(".run"));
        let tests = names.filter(|name| files.contains(&format!("{name}.rc"))).map(String::from).collect();
        Self { root, files, tests }
    }

    /// The shell test that a file such as `NAME.out` belongs to. The files of a plain test, which has a `NAME.ans`,
    /// belong to none.
    fn owner_of<'f>(&self, file: &'f str) -> Option<&'f str> {
        let mut starts = file.rmatch_indices('.').map(|(at, _)| &file[..at]);
        let name =
            starts.find(|name| self.tests.contains(*name) || self.files.contains(&format!("{name}.ans")))?;
        self.tests.contains(name).then_some(name)
    }

    pub fn owns(&self, file: &str) -> bool {
        file == SETUP && !self.tests.is_empty() || self.owner_of(file).is_some()
    }

    pub fn source_file(&self, file: &str) -> SourceFile {
        SourceFile { name: format!("tests/{file}"), path: self.root.join(file) }
    }

    fn file_of(&self, test: &str, extension: &str) -> Option<PathBuf> {
        self.files.get(&format!("{test}.{extension}")).map(|file| self.root.join(file))
    }

    fn starting_with<'s>(&'s self, start: &'s str) -> impl Iterator<Item = &'s String> {
        self.files.range(start.to_owned()..).take_while(move |file| file.starts_with(start))
    }

    pub fn name_of(&self, path: &Path) -> Option<String> {
        Some(path.strip_prefix(self.root).ok()?.to_string_lossy().into())
    }

    pub fn holds_answer(&self, file: &str) -> bool {
        let extension = file.rsplit('.').next().unwrap_or_default();
        is_answer(file) || self.owns(file) && is_among(extension, ANSWER_EXTENSIONS)
    }

    /// The files below `tests/` that a text names, by their own paths or by that of their folder.
    fn named_in(&self, text: &str) -> Vec<String> {
        let mut named = Vec::new();
        for path in paths_in(text) {
            let folder = format!("{path}/");
            named.extend(
                self.starting_with(&folder)
                    .filter(|file| !self.owns(file) && !self.holds_answer(file))
                    .cloned(),
            );
            named.extend(self.files.get(&path).cloned());
        }
        named
    }

    /// The files that the shell would put in place of a line's globs or variables. Answers are left out.
    fn matched_in(&self, line: &str) -> Vec<String> {
        let mut matched = Vec::new();
        for path in paths_in(line) {
            let path = pattern!(r"(?:\$\w+|\$\{\w+\})+").replace_all(&path, "*");
            let Some(start) = path.find(['*', '?', '[', '{']) else { continue };
            let Ok(glob) = GlobBuilder::new(&path).literal_separator(true).build() else { continue };
            let glob = glob.compile_matcher();
            let candidates = self.starting_with(&path[..start]);
            matched
                .extend(candidates.filter(|file| glob.is_match(file) && !self.holds_answer(file)).cloned());
        }
        matched
    }

    fn files_for(&self, test: &str, shell: &Shell) -> Vec<SourceFile> {
        let mut files = BTreeSet::from_iter(self.starting_with(&format!("{test}.in")).cloned());
        files.extend([&shell.line, &shell.before].into_iter().flat_map(|text| self.matched_in(text)));
        files.extend([&shell.after, &shell.setup].into_iter().flat_map(|text| self.named_in(text)));
        files.retain(|file| !self.holds_answer(file));
        files.extend([&shell.line, &shell.before].into_iter().flat_map(|text| self.named_in(text)));
        // The input of a shell or an interpreter names files in turn.
        let starts: Vec<_> = files
            .iter()
            .filter_map(|file| files::start_of(&self.root.join(file), SEARCHED_BYTES).ok())
            .collect();
        for start in
            starts.iter().map(|start| String::from_utf8_lossy(start)).filter(|start| start.contains("tests/"))
        {
            files.extend(self.named_in(&start).into_iter().filter(|file| !self.holds_answer(file)));
        }
        files.iter().map(|file| self.source_file(file)).collect()
    }
}

/// The paths that a text names, relative to `tests/`. That folder itself is left out, since it holds the hidden
/// tests.
fn paths_in(text: &str) -> Vec<String> {
    let enters_folder = pattern!(r#"\b(?:cd|pushd)\s+["']?(?:\./)?tests/?(?:["'\s;&|)]|$)"#).is_match(text);
    let stores_folder = pattern!(r#"\w=["']?(?:\S*/)?tests/?(?:["'\s;&|)]|$)"#).is_match(text);
    let mut paths = Vec::new();
    for word in text.lines().filter(|line| !line.trim_start().starts_with('#')).flat_map(shell_words) {
        let after_variable = pattern!(r"^\$(?:\w+/|\{\w+\}/?)").find(&word).map(|start| &word[start.end()..]);
        let path = match (word.split_once("tests/"), after_variable) {
            (Some((_, path)), _) => path,
            (None, Some(path)) if stores_folder => path,
            (None, None) if enters_folder && !word.starts_with('$') => word.trim_start_matches("./"),
            _ => "",
        };
        paths.push(path.trim_end_matches('/').to_owned());
    }
    paths.retain(|path| !path.is_empty());
    paths
}

/// What may be a path in a line for the shell: each word as the shell reads it, and each piece between operators.
pub fn shell_words(line: &str) -> BTreeSet<String> {
    let pieces = line.split(|c: char| c.is_whitespace() || "<>|&;()`'\"".contains(c)).map(String::from);
    pieces.chain(shlex::split(line).unwrap_or_default()).filter(|word| !word.is_empty()).collect()
}

/// Feedback shows what a program prints on a visible test. So such a test does not get the shared files that a hidden
/// test names, unless a script that it does get names them too.
pub fn withhold_hidden_data(tests: &mut [Test]) {
    let Some(all) = tests
        .iter()
        .find_map(|test| Some(&test.command.as_ref()?.shared_files).filter(|all| !all.is_empty()))
    else {
        return;
    };
    let named: BTreeSet<_> = tests
        .iter()
        .filter(|test| !test.visible)
        .flat_map(|test| &test.files)
        .map(|file| &file.name)
        .collect();
    let (mut withheld, mut given): (Vec<_>, Vec<_>) =
        all.iter().cloned().partition(|file| named.contains(&file.name));
    let mut next = 0;
    while let Some(file) = given.get(next).filter(|_| !withheld.is_empty()) {
        let start = files::start_of(&file.path, SEARCHED_BYTES).unwrap_or_default();
        for path in paths_in(&String::from_utf8_lossy(&start)) {
            given.extend(
                withheld.extract_if(.., |file| Path::new(&file.name).starts_with(format!("tests/{path}"))),
            );
        }
        next += 1;
    }
    let given: Arc<[_]> = given.into();
    let commands = tests.iter_mut().filter(|test| test.visible).filter_map(|test| test.command.as_mut());
    for command in commands.filter(|command| !command.shared_files.is_empty()) {
        command.shared_files = given.clone();
    }
}

impl Reader<'_> {
    pub(super) fn shell_tests(&mut self, folder: &ShellFolder) -> Result<Vec<Test>> {
        let has_setup = !folder.tests.is_empty() && folder.files.contains(SETUP);
        let setup = if has_setup { self.text_in(&folder.root.join(SETUP))? } else { String::new() };
        folder.tests.iter().map(|name| self.shell_test(folder, name, &setup)).collect()
    }

    fn shell_test(&mut self, folder: &ShellFolder, name: &str, setup: &str) -> Result<Test> {
        let mut text =
            |extension| folder.file_of(name, extension).map_or(Ok(String::new()), |path| self.text_in(&path));
        let line = text("run")?;
        let before = text("pre")?;
        let after = text("post")?;
        let status = text("rc")?;
        let description = text("desc")?;
        let mut mistake = |extension: &str, (message, help): (String, String)| {
            self.mistakes.0.push(Diagnostic::new(
                &folder.root.join(format!("{name}.{extension}")),
                message,
                help,
            ));
        };
        let status = status.parse::<u8>().unwrap_or_else(|_| {
            mistake("rc", ("this is not an exit status".into(), "write a number from 0 to 255".into()));
            0
        });
        if line.is_empty() {
            mistake("run", ("this file is empty".into(), "write the line that runs the program".into()));
        }
        if pattern!(r"(?m)(?:^|[;&|{]|then|else)\s*exit\b").is_match(&before) {
            mistake(
                "pre",
                ("`exit` would end the shell before the test's line".into(), "use `if` instead".into()),
            );
        }
        if let Err(objection) = check_command(&[line.clone(), before.clone(), after.clone(), setup.into()]) {
            mistake("run", objection);
        }
        let output_folder =
            name.rsplit_once('/').map_or(OUTPUT_FOLDER.into(), |(own, _)| format!("{OUTPUT_FOLDER}/{own}"));
        let is_own_answer = |path: &String| folder.owner_of(path) == Some(name) && folder.holds_answer(path);
        let rewrites = paths_in(&format!("{before}\n{setup}")).iter().any(is_own_answer);
        let rewrites = rewrites.then(|| format!("tests/{name}"));
        let shell = Shell { line, before, after, setup: setup.into(), folder: Some(output_folder), rewrites };
        let mut test =
            self.new_test(name.into(), Origin::Written(String::new()), folder.file_of(name, "out"));
        let command = match self.matcher {
            Some(_) => *self.command_of(&mut test),
            None => {
                let bytes = Comparison { spacing: Spacing::Strict, keeps_bom: true, ..Comparison::default() };
                test.matcher = Matcher::from(bytes);
                Command { matcher: bytes.into(), ..Command::default() }
            }
        };
        let other = folder
            .file_of(name, "other")
            .map(|path| (format!("{OUTPUT_FOLDER}/{name}.other"), Some(Text::File(path))));
        test.exit = Exit::one_of(vec![status.into()]);
        test.files = folder.files_for(name, &shell);
        test.command = Some(Box::new(Command {
            description,
            shell: Some(shell),
            stderr: folder.file_of(name, "err").map(Text::File),
            expected_files: Vec::from_iter(other),
            keeps_bytes: true,
            ..command
        }));
        Ok(test)
    }
}
