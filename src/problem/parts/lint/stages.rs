//! Linting a program, once it is known to build.

use std::io;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::output::is_syntax_error;
use super::own_file::OwnFile;
use super::run::{self, LIMITS};
use super::settings::{Lint, NAME};
use crate::data::Data;
use crate::digest::Digest;
use crate::engine::Engine;
use crate::fault::Fault;
use crate::files::{collide, name_of};
use crate::hint::LintFinding;
use crate::judge::Judgement;
use crate::language::sources::SourceFile;
use crate::language::{BuildInput, Executable, Placeholders, Recipe, SourceBuild, Toolchain};
use crate::problem::parts::{Part, Plan, Stages, Task};
use crate::problem::{Code, Graded, Item, Prepared, Problem, recipes};
use crate::score::CreditRule;
use crate::source::graph::Link;
use crate::source::{notebook, plain_text};
use crate::verdict::Verdict;

const NOT_BUILT: &str = "the program does not build";
const NONSENSE: &str = "\n) } ] \" (\n";

impl Stages for Lint {
    fn list(&self, _: &Engine, _: &mut Prepared) -> Result<Vec<Item>> {
        Ok(vec![Item {
            name: NAME.into(),
            public_name: None,
            id: NAME.into(),
            group: NAME.into(),
            visible: true,
            credit: CreditRule::UpTo(self.points),
            test: None,
            fault: None,
        }])
    }

    /// Of the student's files only the code is taken, so their settings never reach the linter.
    fn plan(&self, engine: &Engine, problem: &Problem, code: &Code) -> Result<Plan, Fault> {
        let language = problem.language_of(code).map_err(Fault::machine)?;
        let mut input = BuildInput::new(engine.toolchain(language)?, problem.build_limits);
        let Some(sources) = code.sources() else { return Ok(Recipe::Files(input).into()) };
        // A script that the program does not import is not graded, so it costs nothing here either.
        let is_entry = |file: &SourceFile| sources.entry.as_ref() == Some(&file.name);
        let starts_in_entry = language.is_python()
            && sources.entry.is_some()
            && problem.hand_in.is_empty()
            && !problem.parts.iter().any(Part::is_suite);
        let used = starts_in_entry.then(|| sources.reach(&language.file_kind(), is_entry, Link::Import));
        for (name, text) in problem.own_code(sources, language)? {
            if used.as_ref().is_some_and(|used| used.iter().all(|file| file.name != name)) {
                continue;
            }
            if notebook::is_notebook(text.as_bytes()) {
                return Err(Fault::problem("[lint] cannot read notebooks"));
            }
            if name.starts_with(['-', '@']) {
                return Err(Fault::problem(format!("the linter would take the file `{name}` for an option")));
            }
            if !self.files.iter().any(|file| collide(&file.name, name)) {
                // Python's linters pass over a file with any other ending.
                let ending = if language.is_python() && !name.ends_with(".py") { ".py" } else { "" };
                input
                    .files
                    .insert(format!("{name}{ending}"), Data::stored(text.as_bytes(), &engine.scratch)?);
            }
        }
        let setting = &recipes::setting(engine, problem, &[]);
        for file in self.files.iter().chain(problem.built_with(&language.id)) {
            if !input.files.keys().any(|name| collide(name, &file.name)) {
                input.add(file, &[], setting)?;
                input.supplied.push(file.name.clone());
            }
        }
        Ok(Recipe::Files(input).into())
    }

    fn key(&self, task: &Task, _: &[usize]) -> Result<Digest, Fault> {
        let problem = task.subject.prepared.problem;
        let tools = self.toolchains(task.engine)?;
        Ok(Digest::of(&(
            NAME,
            &self.command,
            tools,
            &problem.starter,
            problem.encoding,
            self.points,
            is_in_other_language(task),
        )))
    }

    fn judge(&self, task: &Task, _: &Executable, _: &[usize]) -> Result<Vec<Judgement>> {
        Ok(vec![self.check(task).or_else(|error| task.judge_error(error))?])
    }

    /// The findings are weighed only now, so that a change of penalties runs nothing.
    fn finish(&self, task: &Task, mut graded: Graded) -> Result<Graded> {
        for run in graded.outcome.iter_mut().flatten().filter(|run| run.verdict != Verdict::Skip) {
            if task.runs.iter().any(|case| case.verdict == Verdict::Ce) {
                *run = self.no_points(NOT_BUILT);
            } else if let Some(remarks) = run.remarks.take_if(|remarks| !remarks.findings.is_empty()) {
                *run = self.score(remarks.findings);
            }
        }
        Ok(graded)
    }
}

impl Lint {
    fn toolchains(&self, engine: &Engine) -> Result<Vec<Arc<Toolchain>>, Fault> {
        self.tools.iter().map(|tool| engine.toolchain(tool)).collect()
    }

    fn check(&self, task: &Task) -> Result<Judgement> {
        // A built-in reference has no source.
        let Some(sources) = task.subject.code.sources() else {
            return Ok(Judgement::without_run(Verdict::Ac, ""));
        };
        let input = task.recipe.input();
        let own = self.own_files(task)?;
        if !own.iter().any(|file| file.has_own_code) {
            return Ok(self.no_points("the hand-in has no code of its own"));
        }
        // The tools come first, so that PATH finds the very ones that the teacher's shell would.
        let mut toolchains = self.toolchains(task.engine)?;
        toolchains.push(input.toolchain.clone());
        let mut env = toolchains[0].environment_with(&toolchains[1..], &Placeholders::new(LIMITS.memory));
        // Otherwise `python3 -m pylint` would start a student's pylint.py.
        env.push("PYTHONSAFEPATH=1".into());
        let workers = &task.engine.workers;
        let lint = |own: &[OwnFile]| {
            workers.together(|worker| run::run(&self.command, &env, input, own, &mut worker.sandbox))
        };
        let reported = match lint(&own)? {
            Ok(reported) => reported,
            Err(why) => return Ok(Judgement::without_run(Verdict::Je, format!("the linter {why}"))),
        };
        // A linter that objects to nothing even in nonsense has not read these files.
        if reported.is_empty() && self.points > 0.0 && is_in_other_language(task) {
            let spoil = |file: &OwnFile| OwnFile::new(&file.name, format!("{}{NONSENSE}", file.text), "", "");
            if lint(&own.iter().map(spoil).collect_vec())?.is_ok_and(|found| found.is_empty()) {
                let language = &input.toolchain.language.name;
                let words = format!(
                    "the linter does not read {language}; add one that does to its command, or mark this by hand"
                );
                return Ok(Judgement::without_run(Verdict::Je, words));
            }
        }
        let file_of = |finding: &LintFinding| own.iter().find(|file| file.name == finding.file);
        if let Some(error) = reported.iter().find(|own| is_syntax_error(&own.rule) && file_of(own).is_some())
        {
            return self.after_syntax_error(task, &own, error);
        }
        let claimed = reported.into_iter().filter_map(|finding| file_of(&finding)?.claim(finding));
        let silenced = own.iter().flat_map(|file| file.silenced.clone());
        let mut judgement = Judgement::without_run(Verdict::Ac, "");
        let as_handed_in = |finding: LintFinding| {
            let renamed =
                sources.files.iter().find(|file| finding.file.strip_suffix(".py") == Some(&file.name));
            LintFinding { file: renamed.map_or(finding.file, |file| file.name.clone()), ..finding }
        };
        judgement.remarks().findings = claimed.chain(silenced).map(as_handed_in).sorted().dedup().collect();
        Ok(judgement)
    }

    /// A script's build reads only the file in which it starts. Only the language itself can say whether another is
    /// broken, since the linter may be set to an older version of it.
    fn after_syntax_error(&self, task: &Task, own: &[OwnFile], error: &LintFinding) -> Result<Judgement> {
        let toolchain = &task.recipe.input().toolchain;
        for file in own.iter().filter(|_| toolchain.language.is_script()) {
            match task.engine.build(&Recipe::Sources(SourceBuild::of_text(toolchain, &file.text))) {
                Ok(_) => {}
                Err(fault) if fault.is_submissions() => {
                    return Ok(self.no_points(&format!("{NOT_BUILT}: {error}")));
                }
                Err(fault) => return Err(fault.into()),
            }
        }
        Ok(Judgement::without_run(
            Verdict::Je,
            format!("the linter cannot read a program that builds: {error}"),
        ))
    }

    fn own_files(&self, task: &Task) -> Result<Vec<OwnFile>> {
        let problem = task.subject.prepared.problem;
        let input = task.recipe.input();
        let own = input.files.iter().filter(|(name, _)| !input.supplied.contains(name)).collect_vec();
        let read = |(name, data): &(&String, &Data)| {
            let given = starter_of(name, own.len() == 1, &problem.starter, input);
            let given = given.map(|file| std::fs::read(&file.path)).transpose()?.unwrap_or_default();
            let text = io::read_to_string(data.reader()?)?;
            Ok(OwnFile::new(name, text, &plain_text(&given, problem.encoding).text, &self.command))
        };
        own.iter().map(read).collect()
    }
}

/// Whether the problem has references, and the program is in the language of none.
fn is_in_other_language(task: &Task) -> bool {
    let references = task.subject.prepared.problem.references.iter().filter_map(|own| own.code.sources());
    let languages = references.map(|sources| &sources.language).collect_vec();
    !languages.is_empty() && !languages.contains(&&task.recipe.input().toolchain.language.id)
}

/// A student may have moved a file, and a course site renames one that is handed in alone.
fn starter_of<'a>(
    name: &str,
    is_alone: bool,
    starter: &'a [SourceFile],
    input: &BuildInput,
) -> Option<&'a SourceFile> {
    let base = name_of(name.as_ref());
    let moved = || starter.iter().filter(|file| name_of(file.name.as_ref()) == base).exactly_one().ok();
    let is_to_write = |file: &&SourceFile| {
        input.toolchain.language.has_source(&file.name) && !input.supplied.contains(&file.name)
    };
    let renamed = || starter.iter().filter(is_to_write).exactly_one().ok().filter(|_| is_alone);
    starter.iter().find(|file| file.name == name).or_else(moved).or_else(renamed)
}
