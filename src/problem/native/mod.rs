//! The grader's own format: a folder of tests, with or without a `problem.toml`.

mod grouping;
mod judging;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;

use super::expectation::FOLDERS;
use super::manifest::{FORMAT, Manifest};
use super::program::{by_language, children, files_below};
use super::{
    Call, Code, Expectation, MANIFEST, Origin, Problem, Program, Solution, Test, is_sample, test_files,
};
use crate::builtin::{KITS, SOLVERS};
use crate::files;
use crate::language::Author;
use crate::language::sources::SourceFile;
use crate::settings::{Diagnostic, Diagnostics, SettingsFile, Texts};
use crate::text::{self, natural_order};

const SOLUTIONS: &str = "solutions";

struct Reader<'a> {
    problem: Problem,
    folder: &'a Path,
    file: Option<SettingsFile>,
    mistakes: Diagnostics,
}

/// Fills in `problem` from `folder`. `has_time_limit` says that one comes from elsewhere.
pub fn read(problem: Problem, folder: &Path, has_time_limit: bool) -> Result<Problem> {
    let path = folder.join(MANIFEST);
    let file =
        path.symlink_metadata().is_ok().then(|| SettingsFile::read(&path, problem.encoding)).transpose()?;
    let mut problem = Problem { manifest: Some(path), ..problem };
    let guess = file.as_ref().and_then(|file| file.guess);
    problem.warnings.extend(guess.map(|guess| guess.guess_about(MANIFEST)));
    let mut reader = Reader { problem, folder, file, mistakes: Diagnostics::default() };
    let manifest = match &reader.file {
        Some(file) => file.parse::<Manifest>(&mut reader.mistakes),
        None => Some(Manifest::default()),
    };
    if let Some(manifest) = manifest {
        if !has_time_limit && manifest.time_limit.is_none() && !reader.attempts("time_limit") {
            let help = format!("add `time_limit = \"1s\"` to {MANIFEST}, or pass --time-limit 1s");
            reader.mistake(&[], "there is no time limit", help);
        }
        reader.apply(manifest)?;
    }
    reader.mistakes.into_result().map(|()| reader.problem)
}

impl Reader<'_> {
    fn mistake(&mut self, keys: &[&str], message: impl Into<String>, help: impl Into<String>) {
        self.mistakes.0.push(match &self.file {
            Some(file) => file.mistake(keys, message, help),
            None => Diagnostic::new(self.folder, message, help),
        });
    }

    /// A key that was written wrongly has been reported, and its absence need not be as well.
    fn attempts(&self, key: &str) -> bool {
        self.file.as_ref().is_some_and(|file| file.attempts(key))
    }

    fn noting<T>(&mut self, keys: &[&str], result: Result<T, (String, String)>) -> Option<T> {
        result.map_err(|(message, help)| self.mistake(keys, message, help)).ok()
    }

    fn program(&mut self, keys: &[&str], written: &str, built_in: Vec<(&str, Code)>) -> Option<Program> {
        self.noting(keys, Program::named(written, self.folder, &self.problem.languages, built_in))
    }

    fn apply(&mut self, mut manifest: Manifest) -> Result<()> {
        if let Some(format) = manifest.format.filter(|format| *format != FORMAT) {
            let message = format!("this grader reads format {FORMAT}, not {format}");
            self.mistake(&["format"], message, "install a newer grader");
        }
        if let Some(file) = &self.file {
            let definitions = std::mem::take(&mut manifest.language);
            self.problem.languages.extend(definitions, Author::Problem, file, &mut self.mistakes);
        }
        let problem = &mut self.problem;
        problem.name = manifest.name.take().unwrap_or(problem.id.clone());
        problem.aliases = list(manifest.aliases.take());
        problem.time_limit = manifest.time_limit.take().map(|time| time.0);
        problem.memory_limit = manifest.memory_limit.take().map_or(problem.memory_limit, |amount| amount.0);
        problem.output_limit = manifest.output_limit.take().map(|amount| amount.0);
        problem.cleans_inputs = manifest.clean_inputs.unwrap_or(true);
        self.read_time_factors(&manifest);
        let generator = self.read_programs(&mut manifest);
        self.read_supplied(list(manifest.supplied.take()));
        let comparison = self.read_judging(&mut manifest);
        self.read_tests(&manifest, generator)?;
        self.problem.tests.iter_mut().for_each(|test| test.comparison = comparison);
        self.read_groups(manifest.group, manifest.points.map(|points| points.0));
        self.read_solutions();
        Ok(())
    }

    fn read_time_factors(&mut self, manifest: &Manifest) {
        for (id, &factor) in &manifest.time_factor {
            if self.problem.languages.get(id).is_none() {
                let ids: Vec<_> = self.problem.languages.all().map(|language| language.id.as_str()).collect();
                let help = suggestion(id, &ids);
                self.mistake(&["time_factor", id], format!("unknown language `{id}`"), help);
            } else if !(0.01..=1000.0).contains(&factor) {
                let message = format!("a factor of {factor} is out of range");
                self.mistake(&["time_factor", id], message, "write one from 0.01 to 1000");
            }
        }
        self.problem.time_factor = manifest.time_factor.clone();
    }

    /// Returns the generator.
    fn read_programs(&mut self, manifest: &mut Manifest) -> Option<Program> {
        let solvers = || SOLVERS.iter().map(|solver| (solver.name, Code::Solver(solver.name))).collect();
        let kits = || KITS.iter().map(|kit| (kit.name, Code::Kit(kit.name))).collect();
        for written in list(manifest.reference.take()) {
            let program = self.program(&["reference"], &written, solvers());
            self.problem.references.extend(program);
        }
        for written in list(manifest.validator.take()) {
            let program = self.program(&["validator"], &written, kits());
            self.problem.validators.extend(program);
        }
        let users = [("generate", !manifest.generate.is_empty()), ("stress", manifest.stress.is_some())];
        let Some(written) = &manifest.generator else {
            for (key, _) in users.into_iter().filter(|(_, is_set)| *is_set) {
                let help = "add `generator = \"gen.py\"` above the first table";
                self.mistake(&[key], format!("`{key}` needs a generator"), help);
            }
            return None;
        };
        let generator = self.program(&["generator"], written, kits())?;
        self.problem.stress =
            manifest.stress.take().map(|args| Call { program: generator.clone(), args: args.0 });
        Some(generator)
    }

    fn read_supplied(&mut self, written: Vec<String>) {
        let mut files = Vec::new();
        let help = "give its path from the problem's folder";
        for name in written {
            match self.folder.join(&name) {
                path if path.is_dir() => files.extend(files_below(&path)),
                path if path.is_file() => files.push(SourceFile::at(path)),
                _ => self.mistake(&["supplied"], format!("there is no file `{name}`"), help),
            }
        }
        self.problem.supplied = by_language(&files, &self.problem.languages);
    }

    fn read_tests(&mut self, manifest: &Manifest, generator: Option<Program>) -> Result<()> {
        let own_folder = Some(self.folder.join("tests")).filter(|folder| folder.is_dir());
        let mut found = match &own_folder {
            Some(folder) => test_files::find(folder, &[])?,
            None => test_files::find(self.folder, &[SOLUTIONS, "submissions", "report"])?,
        };
        let from_files = |(name, input, answer)| Test::new(name, Origin::File(input), answer);
        let mut tests: Vec<_> = found.tests.into_iter().map(from_files).collect();
        for (name, args) in &manifest.generate {
            let call = generator.clone().map(|program| Call { program, args: args.0.clone() });
            tests.extend(call.map(|call| {
                Test::new(name.clone(), Origin::Generated(call), found.spare_answers.remove(name))
            }));
        }
        tests.sort_by(|a, b| {
            is_sample(&b.name).cmp(&is_sample(&a.name)).then_with(|| natural_order(&a.name, &b.name))
        });
        let doubled: BTreeSet<_> =
            tests.windows(2).filter(|pair| pair[0].name == pair[1].name).map(|pair| &pair[0].name).collect();
        for name in doubled {
            self.mistake(&["generate", name], format!("two tests are called `{name}`"), "rename one of them");
        }
        if tests.is_empty() && manifest.generate.is_empty() {
            let place = own_folder.as_deref().unwrap_or(self.folder).display();
            let help = "add pairs such as tests/1.in and tests/1.ans";
            self.mistake(&[], format!("there are no tests in {place}"), help);
        }
        self.require_answers(&tests, &found.strays);
        self.warn_of_empty_inputs(&tests);

        // A bare folder holds sources and statements too, so only what looks like data is remarked on.
        found.strays.retain(|name| own_folder.is_some() && !name.ends_with(".md") || name.ends_with(".txt"));
        let spare: Vec<_> = found.spare_answers.values().map(|path| path.display().to_string()).collect();
        self.problem.warn_of("answers without an input are not used", &spare);
        self.problem.warn_of("files that are neither input nor answer are not used", &found.strays);
        self.problem.warn_of("second answers are not used", &found.outranked);
        self.problem.tests = tests;
        Ok(())
    }

    /// An empty file among full ones is more often a failed copy than a test.
    fn warn_of_empty_inputs(&mut self, tests: &[Test]) {
        let input =
            |test: &Test| if let Origin::File(path) = &test.input { Some(path.clone()) } else { None };
        let files: Vec<_> = tests.iter().filter_map(input).collect();
        let empty = files.iter().filter(|path| path.metadata().is_ok_and(|meta| meta.len() == 0));
        let empty: Vec<_> = empty.map(|path| path.display().to_string()).collect();
        if empty.len() < files.len() {
            self.problem.warn_of("check that these are meant to be empty", &empty);
        }
    }

    fn require_answers(&mut self, tests: &[Test], strays: &[String]) {
        let unanswered: Vec<_> = tests.iter().filter(|test| test.answer.is_none()).collect();
        let judging = &self.problem.judging;
        // A file named like a test is most likely its answer, under an extension that is not known.
        let namesakes: BTreeSet<_> =
            strays.iter().filter_map(|name| Some(name.rsplit_once('.')?.0)).collect();
        let has_no_answers = unanswered.len() == tests.len()
            && tests.iter().all(|test| !namesakes.contains(test.name.as_str()));
        let needs_none = judging.interactor.is_some() || judging.checker.is_some() && has_no_answers;
        if needs_none || self.attempts("reference") {
            return;
        }
        for test in unanswered.iter().take(20) {
            let stem = test.name.rsplit('/').next().unwrap_or_default();
            let help = format!("add {stem}.ans beside the input, or a `reference` to {MANIFEST}");
            let message = format!("test `{}` has no answer", test.name);
            match &test.input {
                Origin::File(input) => self.mistakes.0.push(Diagnostic::new(input, message, help)),
                Origin::Generated(_) => self.mistake(&["generate", &test.name], message, help),
            }
        }
    }

    fn read_solutions(&mut self) {
        let names_in = |folder: &Path| children(folder).into_iter().map(|path| files::name_of(&path));
        let (root, problem) = (self.folder.join(SOLUTIONS), &mut self.problem);
        for folder in names_in(&root).filter(|name| root.join(name).is_dir()) {
            let Some(expected) = Expectation::of_folder(&folder) else {
                let warning = format!("{SOLUTIONS}/{folder} is not run; the known folders are {FOLDERS}");
                problem.warnings.push(warning);
                continue;
            };
            for name in names_in(&root.join(&folder)).map(|name| format!("{folder}/{name}")) {
                let is_header = problem.languages.all().any(|language| language.has_header(&name));
                match Program::at(&root.join(&name), name, &problem.languages) {
                    Ok(program) => problem.solutions.push(Solution { program, expected: expected.clone() }),
                    Err(_) if is_header => {}
                    Err(cause) => problem.warnings.push(format!("a solution is not run: {cause}")),
                }
            }
        }
    }
}

fn list(texts: Option<Texts>) -> Vec<String> {
    texts.map(Texts::into_list).unwrap_or_default()
}

fn suggestion(word: &str, known: &[&str]) -> String {
    text::nearest(word, known.iter().copied())
        .map_or(format!("use one of: {}", known.join(", ")), |near| format!("did you mean `{near}`?"))
}
