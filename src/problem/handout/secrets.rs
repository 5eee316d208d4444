//! [`Secrets`]: the files of a problem that no student may get, unless the teacher reveals them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::digest::Digest;
use crate::files;
use crate::language::sources::SourceFile;
use crate::problem::parts::suite::HiddenFiles;
use crate::problem::{Origin, Problem, Program, Test};

const MOST_READ: u64 = 1 << 16;

pub struct Secrets {
    folder: PathBuf,
    /// The data of hidden tests, and the files of hidden suites.
    paths: HashSet<PathBuf>,
    /// The contents of hidden inputs and hidden suites' files, so that a copy in the starter is known too.
    contents: HashSet<Digest>,
    /// The files that visible tests have too, but that only hidden ones use.
    for_hidden_tests: HashSet<PathBuf>,
    /// The sources of the problem's own programs, so that a copy of one is known too.
    sources: HashSet<Digest>,
    /// Those of its solutions, generators and validators, which a checker or an interactor may import.
    sources_outside_jury: HashSet<Digest>,
    /// Files and folders.
    revealed: Vec<PathBuf>,
}

impl Secrets {
    /// `revealed` are paths from the problem's folder, or from here.
    pub fn of(problem: &Problem, revealed: &[PathBuf]) -> Self {
        let of_suites = HiddenFiles::of(problem);
        let mut paths = data_of_hidden_tests(problem);
        paths.extend(of_suites.files().iter().map(|file| real(&file.path)));
        let for_hidden_tests =
            named_only_by_hidden_tests(problem).into_iter().chain(of_suites.read_only_by_hidden_cases());
        let places = revealed.iter().flat_map(|path| [problem.folder.join(path), path.clone()]);
        let solutions = problem.solutions.iter().map(|solution| &solution.program);
        let programs =
            problem.jury_programs().chain(problem.stress_programs()).chain(solutions).collect_vec();
        let jury = problem.judging.checker.iter().chain(&problem.judging.interactor).collect_vec();
        let outside_jury = programs.iter().copied().filter(|program| !jury.contains(program)).collect_vec();
        Self {
            folder: real(&problem.folder),
            paths,
            contents: hidden_contents(problem, of_suites.files()),
            for_hidden_tests: for_hidden_tests.map(|file| real(&file.path)).collect(),
            sources: secret_sources(problem, &programs),
            sources_outside_jury: secret_sources(problem, &outside_jury),
            revealed: places.filter_map(|path| path.canonicalize().ok()).collect(),
        }
    }

    /// Whether it belongs to a hidden test, or is the source of one of the problem's programs.
    pub fn has(&self, file: &SourceFile) -> bool {
        self.is_secret(file, &self.sources)
    }

    /// Whether a file of a checker or an interactor stays secret even if that program is revealed.
    pub fn is_secret_outside_jury(&self, file: &SourceFile) -> bool {
        self.is_secret(file, &self.sources_outside_jury)
    }

    /// Whether a visible test does as well without it, as far as its own words show.
    pub fn is_for_hidden_tests(&self, file: &SourceFile) -> bool {
        !self.is_revealed(&file.path) && self.for_hidden_tests.contains(&real(&file.path))
    }

    pub fn keeps_back(&self, file: &SourceFile) -> bool {
        self.has(file) || self.is_for_hidden_tests(file)
    }

    /// For a file that the teacher means to hand out, such as one of the starter.
    pub fn is_hidden_test(&self, file: &SourceFile) -> bool {
        self.is_secret(file, &self.contents)
    }

    /// Whether it belongs to a hidden test or has one of these contents, and is not revealed.
    fn is_secret(&self, file: &SourceFile, contents: &HashSet<Digest>) -> bool {
        let is_copy = || Digest::of_file(&file.path).is_ok_and(|digest| contents.contains(&digest));
        !self.is_revealed(&file.path) && (self.paths.contains(&real(&file.path)) || is_copy())
    }

    pub fn is_revealed(&self, path: &Path) -> bool {
        let path = real(path);
        self.revealed.iter().any(|revealed| path.starts_with(revealed))
    }

    /// Its path from the problem's folder.
    pub fn name_of(&self, path: &Path) -> String {
        let path = real(path);
        path.strip_prefix(&self.folder).unwrap_or(&path).display().to_string()
    }
}

/// The inputs and answers of the hidden tests, and the files that only they are given.
fn data_of_hidden_tests(problem: &Problem) -> HashSet<PathBuf> {
    let mut data = HashSet::new();
    let mut given = HashSet::new();
    for test in problem.tests.iter().filter(|test| !test.visible) {
        data.extend(input_and_answers(test));
        given.extend(test.files.iter().map(|file| real(&file.path)));
    }
    // A visible test's feedback shows these anyway. Being among its files does not make a hidden input public.
    for test in problem.tests.iter().filter(|test| test.visible) {
        for path in input_and_answers(test) {
            data.remove(&path);
            given.remove(&path);
        }
        for file in &test.files {
            given.remove(&real(&file.path));
        }
    }
    for file in problem.all_supplied().chain(&problem.starter).chain(&problem.files) {
        given.remove(&real(&file.path));
    }
    data.extend(given);
    data
}

fn input_and_answers(test: &Test) -> impl Iterator<Item = PathBuf> {
    test.input_file().into_iter().chain(test.answer_files()).map(real)
}

fn hidden_contents(problem: &Problem, of_suites: &[&SourceFile]) -> HashSet<Digest> {
    let inputs = |visible: bool| {
        problem.tests.iter().filter(move |test| test.visible == visible).filter_map(Test::input_file)
    };
    let digest = |path: &Path| Digest::of_file(path).ok();
    let hidden = inputs(false).chain(of_suites.iter().map(|file| &*file.path));
    let mut contents: HashSet<_> = hidden.filter_map(digest).collect();
    for public in inputs(true).filter_map(digest) {
        contents.remove(&public);
    }
    contents.remove(&Digest::of_bytes(b""));
    contents
}

fn secret_sources(problem: &Problem, programs: &[&Program]) -> HashSet<Digest> {
    let mut sources: HashSet<_> = programs.iter().flat_map(|program| code_of(problem, program)).collect();
    // A solution's folder may hold a copy of what every student gets.
    let public = problem.all_supplied().chain(&problem.starter);
    for digest in public.filter_map(|file| Digest::of_file(&file.path).ok()) {
        sources.remove(&digest);
    }
    sources.remove(&Digest::of_bytes(b""));
    sources
}

/// All that a test tells the program, or its shell.
pub fn words_of(test: &Test) -> String {
    let input = match &test.input {
        Origin::Written(text) => text.clone(),
        Origin::File(path) => {
            String::from_utf8_lossy(&files::start_of(path, MOST_READ).unwrap_or_default()).into()
        }
        Origin::Generated(_) => String::new(),
    };
    let shell = test.command.iter().flat_map(|command| &command.shell);
    let lines = shell.flat_map(|own| [&own.line, &own.before, &own.after, &own.setup]);
    test.args.iter().chain(lines).chain([&input]).join("\n")
}

/// A folder in `files` may hold a file for each test.
fn named_only_by_hidden_tests(problem: &Problem) -> Vec<&SourceFile> {
    let (visible, hidden): (Vec<_>, Vec<_>) = problem.tests.iter().partition(|test| test.visible);
    let given =
        visible.iter().flat_map(|test| &test.files).chain(&problem.files).unique_by(|file| &file.path);
    let mut given = given.collect_vec();
    if !given.is_empty() {
        let [shown, secret] = [visible, hidden].map(|tests| tests.into_iter().map(words_of).join("\n"));
        given.retain(|file| {
            let name = files::name_of(&file.path);
            secret.contains(&name) && !shown.contains(&name)
        });
    }
    given
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or(path.into())
}

fn code_of(problem: &Problem, program: &Program) -> Vec<Digest> {
    let Some(sources) = program.code.sources() else { return Vec::new() };
    let is_code = |file: &&SourceFile| {
        problem.languages.of_file(&file.name).is_some() || sources.entry.as_ref() == Some(&file.name)
    };
    sources.files.iter().filter(is_code).filter_map(|file| Digest::of_file(&file.path).ok()).collect()
}
