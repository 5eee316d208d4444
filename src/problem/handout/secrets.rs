//! [`Secrets`]: the files of a problem that no student may get, unless the teacher reveals them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::digest::Digest;
use crate::language::sources::SourceFile;
use crate::problem::{Problem, Program, Test};

pub struct Secrets {
    folder: PathBuf,
    /// The data of hidden tests.
    paths: HashSet<PathBuf>,
    /// The sources of the problem's own programs, so that a copy of one is known too.
    sources: HashSet<Digest>,
    /// Files and folders.
    revealed: Vec<PathBuf>,
}

impl Secrets {
    /// `hidden` are the files that its parts hide. `revealed` are paths from the problem's folder, or from here.
    pub fn of(problem: &Problem, hidden: &[&SourceFile], revealed: &[PathBuf]) -> Self {
        let data_of = |test: &Test| {
            let given = test.files.iter().map(|file| file.path.as_path());
            (
                Vec::from_iter(test.input_file().into_iter().chain(test.answer_files()).map(real)),
                given.map(real).collect::<Vec<_>>(),
            )
        };
        let (mut own, mut given) = (HashSet::new(), HashSet::new());
        for (data, files) in problem.tests.iter().filter(|test| !test.visible).map(data_of) {
            own.extend(data);
            given.extend(files);
        }
        // A visible test's feedback shows these anyway. Being among its files does not make a hidden input public.
        for (data, files) in problem.tests.iter().filter(|test| test.visible).map(data_of) {
            data.iter().for_each(|path| _ = own.remove(path));
            data.iter().chain(&files).for_each(|path| _ = given.remove(path));
        }
        let built = problem.build.iter().flat_map(|build| &build.supplied);
        let public = problem.supplied.values().flatten().chain(built).chain(&problem.starter);
        for file in public.clone().chain(&problem.files) {
            given.remove(&real(&file.path));
        }
        let paths = own.into_iter().chain(given).chain(hidden.iter().map(|file| real(&file.path))).collect();

        let solutions = problem.solutions.iter().map(|solution| &solution.program);
        let programs = problem.jury_programs().chain(problem.stress_programs()).chain(solutions);
        let mut sources: HashSet<_> = programs.flat_map(|program| code_of(problem, program)).collect();
        // A solution's folder may hold a copy of what every student gets.
        for digest in
            public.filter_map(|file| Digest::of_file(&file.path).ok()).chain([Digest::of_bytes(b"")])
        {
            sources.remove(&digest);
        }
        let places = revealed.iter().flat_map(|path| [problem.folder.join(path), path.clone()]);
        let revealed = places.filter_map(|path| path.canonicalize().ok()).collect();
        Self { folder: real(&problem.folder), paths, sources, revealed }
    }

    pub fn has(&self, file: &SourceFile) -> bool {
        let is_source = || Digest::of_file(&file.path).is_ok_and(|digest| self.sources.contains(&digest));
        !self.is_revealed(&file.path) && (self.paths.contains(&real(&file.path)) || is_source())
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
