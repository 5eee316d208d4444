//! The grader's own format: a folder of tests, with or without a `problem.toml`.

mod building;
mod grouping;
mod hand_in;
mod judging;
mod points;
mod shell_tests;
mod test_checks;
mod test_list;
mod written_tests;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;

use super::expectation::FOLDERS;
use super::folders::children;
use super::manifest::{FORMAT, Manifest};
use super::paths::is_plain_file_name;
use super::reader::{Reader, TestSettings, list};
use super::{Call, Code, Expectation, MANIFEST, Problem, Program, Solution, parts};
use crate::builtin::{SETTER_TOOLS, SOLVERS};
use crate::judge::Exit;
use crate::language::Author;
use crate::notice::Name;
use crate::scratch::Scratch;
use crate::settings::SettingsFile;
use crate::{files, text};

const SOLUTIONS: &str = "solutions";

/// Fills in `problem` from `folder`. `has_time_limit` says that one comes from elsewhere.
pub fn read(
    problem: Problem,
    folder: &Path,
    scratch: &Scratch,
    has_time_limit: bool,
    needs_tests: bool,
) -> Result<Problem> {
    let path = folder.join(MANIFEST);
    let file =
        path.symlink_metadata().is_ok().then(|| SettingsFile::read(&path, problem.encoding)).transpose()?;
    let mut problem = Problem { manifest: Some(path), ..problem };
    let guess = file.as_ref().and_then(|file| file.guess);
    problem.warnings.extend(guess.map(|guess| guess.notice_about(MANIFEST).in_file(MANIFEST)));
    let mut reader = Reader::new(problem, folder, scratch, file);
    let manifest = match &reader.file {
        Some(file) => file.parse::<Manifest>(&mut reader.mistakes),
        None => Some(Manifest::default()),
    };
    if let Some(manifest) = manifest {
        if !has_time_limit && manifest.time_limit.is_none() && !reader.mentions("time_limit") {
            let help = format!("add `time_limit = \"1s\"` to {MANIFEST}, or pass --time-limit 1s");
            reader.mistake(&[], "there is no time limit", help);
        }
        reader.apply(manifest, needs_tests)?;
    }
    reader.mistakes.into_result().map(|()| reader.problem)
}

impl Reader<'_> {
    fn apply(&mut self, mut manifest: Manifest, needs_tests: bool) -> Result<()> {
        if let Some(format) = manifest.format.filter(|format| *format != FORMAT) {
            let message = format!("this grader reads format {FORMAT}, not {format}");
            self.mistake(&["format"], message, "install a newer grader");
        }
        if let Some(file) = &self.file {
            let definitions = std::mem::take(&mut manifest.language);
            self.problem.languages.extend(definitions, Author::Problem, file, &mut self.mistakes);
        }
        parts::sql::add_language(self, &manifest.suite);
        let problem = &mut self.problem;
        problem.name = manifest.name.take().unwrap_or(problem.id.clone());
        problem.aliases = list(manifest.aliases.take());
        problem.time_limit = manifest.time_limit.take().map(|time| time.0);
        problem.wall_limit = manifest.wall_limit.take().map(|time| time.0);
        problem.memory_limit = manifest.memory_limit.take().map_or(problem.memory_limit, |amount| amount.0);
        problem.output_limit = manifest.output_limit.take().map(|amount| amount.0);
        problem.cleans_inputs = manifest.clean_inputs.unwrap_or(true);
        if let Some(name) = manifest.program.take() {
            self.read_program_name(&name);
        }
        let (files, in_folders) = self.given_files(&["files"], list(manifest.files.take()));
        self.problem.files = files;
        self.read_time_factors(&manifest);
        let generator = self.read_programs(&mut manifest);
        self.read_building(&mut manifest);
        self.matcher = self.read_judging(&mut manifest);
        self.exit = manifest.exit.take().map_or(Exit::Zero, |status| status.0);
        let written = self.written_tests(std::mem::take(&mut manifest.test));
        for own in &written {
            let position = own.position.clone();
            let points = own.table.points.map(|points| points.0);
            self.test_settings
                .insert(own.name.clone(), TestSettings { position, points, visible: own.table.visible });
        }
        parts::read(self, &mut manifest)?;
        for (key, message, help) in hand_in::mistakes(&self.problem) {
            self.mistake(&[key], message, help);
        }
        if !needs_tests {
            return Ok(());
        }
        self.read_tests(&manifest, &written, generator)?;
        self.keep_answers_out_of(&["files"], &in_folders);
        for own in &written {
            self.keep_answers_out_of(&["test", &own.position, "files"], &own.in_folders);
        }
        let total = manifest.points.map(|points| points.0);
        let folders = self.problem.tests.iter().filter_map(|test| test.name.split('/').next());
        self.names = folders
            .chain(manifest.group.iter().filter_map(|group| group.name.as_deref()))
            .map(String::from)
            .collect();
        parts::settle(self, total);
        self.read_groups(manifest.group, total);
        parts::notebook::take_out_manual_parts(&mut self.problem);
        shell_tests::withhold_hidden_data(&mut self.problem.tests);
        let visible = self.problem.tests.iter().filter(|test| test.visible);
        let visible: BTreeSet<_> = visible.map(|test| test.name.clone()).collect();
        if !visible.is_empty() {
            self.keep_hidden_inputs_out_of(&["files"], &in_folders);
        }
        for own in written.iter().filter(|own| visible.contains(&own.name)) {
            self.keep_hidden_inputs_out_of(&["test", &own.position, "files"], &own.in_folders);
        }
        self.read_solutions();
        Ok(())
    }

    fn read_program_name(&mut self, written: &str) {
        let name = written.strip_prefix("./").unwrap_or(written);
        if !is_plain_file_name(name) || name.len() > 255 {
            self.mistake(
                &["program"],
                format!("`{written}` is not a plain file name"),
                "write one such as \"wish\"",
            );
        }
        self.problem.program = name.into();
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
        let tools = || {
            SETTER_TOOLS
                .iter()
                .map(|setter_tools| (setter_tools.name, Code::SetterTools(setter_tools.name)))
                .collect()
        };
        for written in list(manifest.reference.take()) {
            let program = self.program(&["reference"], &written, solvers());
            self.problem.references.extend(program);
        }
        for written in list(manifest.validator.take()) {
            let program = self.program(&["validator"], &written, tools());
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
        let generator = self.program(&["generator"], written, tools())?;
        self.problem.stress =
            manifest.stress.take().map(|args| Call { program: generator.clone(), args: args.0 });
        Some(generator)
    }

    fn read_solutions(&mut self) {
        let names_in = |folder: &Path| children(folder).into_iter().map(|path| files::name_of(&path));
        let root = self.folder.join(SOLUTIONS);
        let problem = &mut self.problem;
        for folder in names_in(&root).filter(|name| root.join(name).is_dir()) {
            let Some(expected) = Expectation::of_folder(&folder) else {
                let warning = format!("{SOLUTIONS}/{folder} is not run; the known folders are {FOLDERS}");
                problem.warn(Name::NotRun, warning);
                continue;
            };
            for name in names_in(&root.join(&folder)).map(|name| format!("{folder}/{name}")) {
                let is_header = problem.languages.all().any(|language| language.has_header(&name));
                match Program::at_or_notebook(&root.join(&name), name, &problem.languages, self.scratch) {
                    Ok(program) => problem.solutions.push(Solution { program, expected: expected.clone() }),
                    Err(_) if is_header => {}
                    Err(cause) => problem.warn(Name::NotRun, format!("a solution is not run: {cause}")),
                }
            }
        }
    }
}

fn suggestion(word: &str, known: &[&str]) -> String {
    text::nearest(word, known.iter().copied())
        .map_or(format!("use one of: {}", known.join(", ")), |near| format!("did you mean `{near}`?"))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn an_empty_list_of_references_supplies_no_answers() {
        let folder = tempfile::tempdir().unwrap();
        let is_accepted =
            || read(Problem::default(), folder.path(), &Scratch::new().unwrap(), true, true).is_ok();
        fs::write(folder.path().join(MANIFEST), "reference = []").unwrap();
        fs::write(folder.path().join("1.in"), "1 2\n").unwrap();
        assert!(!is_accepted());
        fs::write(folder.path().join("1.ans"), "3\n").unwrap();
        assert!(is_accepted());
    }
}
