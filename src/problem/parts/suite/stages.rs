//! Grading a program on a suite: the reference lists the cases, and each program is built with the tests and run.

use std::sync::Arc;

use anyhow::Result;

use super::driver::Driver;
use super::javac_errors::name_what_is_missing;
use super::launch::Launch;
use super::listing::Listing;
use super::spec::{SuiteSpec, list_cases};
use super::{Framework, Suite, default_goal, partial};
use crate::diagnosis;
use crate::digest::Digest;
use crate::engine::{BuildLog, Engine, Event};
use crate::fault::Fault;
use crate::judge::Judgement;
use crate::language::{Executable, Recipe, Toolchain};
use crate::notice::Notices;
use crate::problem::parts::{Plan, Stages, Task};
use crate::problem::{Code, Graded, Item, Prepared, Problem, recipes};
use crate::text::{list, pattern, printable};
use crate::verdict::Verdict;

impl Stages for Suite {
    fn list(&self, engine: &Engine, prepared: &mut Prepared) -> Result<Vec<Item>> {
        let id = &prepared.problem.id;
        engine.tell(Event::Busy(&format!("{id}: listing the unit tests")));
        let listing = match listing(engine, prepared, self) {
            Ok(listing) => Ok(self.listing.get_or_init(|| listing).clone()),
            Err(fault) => Err(engine.confine(fault)?.message),
        };
        let mut notices = Notices::default();
        let items = self.items(listing, &mut notices);
        for notice in notices {
            engine.warn(notice.in_problem(id));
        }
        Ok(items)
    }

    fn plan(&self, engine: &Engine, problem: &Problem, code: &Code) -> Result<Plan, Fault> {
        let sources =
            code.sources().ok_or_else(|| Fault::problem("a built-in solver cannot be run on a suite"))?;
        let driver = driver(engine, self)?;
        // JUnit needs the classes where its own compiler puts them.
        if let Some(build) = problem.build.as_ref().filter(|_| self.harness.framework != Framework::Junit) {
            let tree = recipes::of_tree(engine, problem, build, sources)?;
            return self.harness.plan_tree(tree, &recipes::setting(engine, problem, &problem.files));
        }
        let toolchain =
            problem.language_of(code).map_err(Fault::machine).and_then(|own| engine.toolchain(own))?;
        let supplied = [problem.built_with(&sources.language), &problem.files].concat();
        let setting = recipes::setting(engine, problem, &supplied);
        self.harness.plan(toolchain, &driver, sources, &setting)
    }

    /// A batch's cases share a process and a folder, where a visible one could find what a hidden one left.
    fn batches(&self, task: &Task, due: Vec<usize>) -> Vec<Vec<usize>> {
        let (visible, hidden) = due.into_iter().partition(|&case| task.items[case].visible);
        [visible, hidden].into_iter().filter(|batch: &Vec<_>| !batch.is_empty()).collect()
    }

    fn key(&self, task: &Task, batch: &[usize]) -> Result<Digest, Fault> {
        Ok(Digest::of(&spec(task, self, batch)?))
    }

    fn build(&self, task: &Task) -> Result<(Executable, BuildLog), Fault> {
        let problem = task.subject.prepared.problem;
        match &task.recipe {
            Recipe::Tree(tree) => {
                default_goal::build(task.engine, tree, || self.references_programs(task.engine, problem))
            }
            Recipe::Classes(planned) => {
                partial::build(task.engine, planned, &self.harness.asked_for, &*driver(task.engine, self)?)
            }
            recipe => task.engine.build(recipe),
        }
    }

    fn judge(&self, task: &Task, program: &Executable, batch: &[usize]) -> Result<Vec<Judgement>> {
        let spec = spec(task, self, batch)?;
        let judged = match task.options.runs_alone {
            true => spec.judge_alone(program, &task.engine.workers),
            false => spec.judge(program, &task.engine.workers, &task.timing),
        };
        judged.or_else(|error| Ok(vec![task.judge_error(error)?; batch.len()]))
    }

    fn finish(&self, task: &Task, graded: Graded) -> Result<Graded> {
        Ok(explained(task, graded))
    }
}

impl Suite {
    pub(super) fn references_programs(
        &self,
        engine: &Engine,
        problem: &Problem,
    ) -> Result<Vec<String>, Fault> {
        if let Some(programs) = &self.programs {
            return Ok(programs.clone());
        }
        let recipe = self.plan(engine, problem, &problem.references[0].code)?.recipe;
        Ok(default_goal::programs_of(&engine.build(&recipe)?.0))
    }
}

fn explained(task: &Task, mut graded: Graded) -> Graded {
    let cases = match &mut graded.outcome {
        Ok(cases) => cases,
        Err(fault) => {
            name_what_is_missing(task.recipe.input(), fault);
            return graded;
        }
    };
    // What does not compile may show only as the cases run. If it fails them all, the program does not compile.
    let mut judged =
        cases.iter().filter(|run| !matches!(run.verdict, Verdict::Skip | Verdict::Je)).peekable();
    if let Some(remarks) = judged.peek().and_then(|first| first.remarks.clone())
        && judged.all(|run| run.verdict == Verdict::Ce)
    {
        // JUnit's traceback quotes the test, which may be hidden.
        let is_java = matches!(task.recipe, Recipe::Classes(_));
        let compiler_output = if is_java { graded.build.warnings } else { remarks.detail.traceback };
        let fault = Fault { compiler_output, ..Fault::rejected(remarks.words) };
        return Graded::not_built(&task.recipe, fault);
    }
    graded.hints = diagnosis::of_cases(&task.recipe, cases);
    graded
}

fn spec<'a>(task: &Task<'a>, suite: &Suite, batch: &[usize]) -> Result<SuiteSpec<'a>, Fault> {
    let cases = batch.iter().map(|&case| task.items[case].id.as_str()).collect();
    let prepared = task.subject.prepared;
    let wall = batch.iter().filter_map(|&case| prepared.wall_of(&task.items[case])).max();
    let limits = prepared.with_wall(task.subject.limits, wall);
    let mut launch = launch(task.engine, suite, &task.recipe)?;
    let mut listed = suite.listing.get().into_iter().flat_map(|listing| &listing.cases);
    let has_hidden = listed.any(|case| !suite.shows(case));
    launch.hides_loading = has_hidden && batch.iter().any(|&case| task.items[case].visible);
    Ok(SuiteSpec { cases, launch, limits })
}

fn launch(engine: &Engine, suite: &Suite, recipe: &Recipe) -> Result<Launch, Fault> {
    let mut launch = Launch::new(&suite.harness, driver(engine, suite)?, tools(engine, suite)?, recipe);
    if let Some(listing) = suite.listing.get() {
        launch.loads_plugins = listing.needs_plugins;
        launch.reference_names.clone_from(&listing.names);
        let with_wildcard = listing.cases.iter().filter(|case| case.takes_wildcard);
        launch.wildcard_cases = with_wildcard.map(|case| case.id.clone()).collect();
    }
    Ok(launch)
}

/// A `command` itself shows whether it needs a tool that is not installed.
fn tools(engine: &Engine, suite: &Suite) -> Result<Vec<Arc<Toolchain>>, Fault> {
    let found = suite.harness.tools.iter().map(|language| engine.toolchain(language));
    found.filter(|found| found.is_ok() || suite.harness.framework != Framework::Command).collect()
}

fn driver(engine: &Engine, suite: &Suite) -> Result<Arc<Driver>, Fault> {
    let make = || {
        let driver = Driver::make(engine, &suite.harness, tools(engine, suite)?.first())?;
        match list(suite.lacking_libraries.iter().map(|glob| format!("`{glob}`")), 5) {
            lacking if lacking.is_empty() => Ok(Arc::new(driver)),
            lacking => Err(Fault::problem(format!(
                "no file matches {lacking} in its `libraries`; install the library, or correct the path"
            ))),
        }
    };
    suite.driver.get_or_init(make).clone()
}

fn listing(engine: &Engine, prepared: &Prepared, suite: &Suite) -> Result<Listing, Fault> {
    let problem = prepared.problem;
    if problem.handout.is_some()
        && let Some(listing) = suite.listing.get()
    {
        return Ok(listing.clone());
    }
    let reference = problem.references.first().ok_or_else(|| Fault::problem("there is no reference"))?;
    let the_reference = format!("the reference solution {}", reference.name);
    let not_built = |fault: Fault| match fault.is_submissions() {
        true => Fault::problem(format!("{the_reference} does not compile with it: {fault}")),
        false => fault,
    };
    let recipe = suite.plan(engine, problem, &reference.code).map_err(not_built)?.recipe;
    let launch = &launch(engine, suite, &recipe)?;
    let journal = engine.cache.journal(engine.key_of(&recipe));
    let limits = prepared.with_wall(prepared.generous_limits(), problem.wall_limit);
    let key = Digest::of(&("cases", engine.host(), launch, limits));
    if let Some(listing) = journal.get(key) {
        return Ok(listing);
    }
    let (program, _) = engine.build(&recipe).map_err(|mut fault| {
        name_what_is_missing(recipe.input(), &mut fault);
        not_built(fault)
    })?;
    let failed = |failure: Judgement| match failure.verdict {
        Verdict::Je => Fault::problem(failure.message()),
        verdict => {
            let said = failure.remarks.as_ref().map_or("", |remarks| &remarks.detail.stderr);
            let last_words = said.lines().rfind(|line| line.to_lowercase().contains("error"));
            let last_words =
                last_words.map(|line| format!(" ({})", printable(line.trim()))).unwrap_or_default();
            Fault::problem(with_advice(format!(
                "{the_reference} gets {verdict}: {}{last_words}",
                failure.message()
            )))
        }
    };
    let mut listing = list_cases(&program, launch, limits, &engine.workers)?.map_err(failed)?;
    if listing.cases.iter().all(|case| case.failure.is_none()) {
        journal.put(key, &listing);
    }
    for failure in listing.cases.iter_mut().filter_map(|case| case.failure.as_mut()) {
        *failure = with_advice(format!("{the_reference} {failure}"));
    }
    Ok(listing)
}

fn with_advice(message: String) -> String {
    let Some(found) = pattern!(r"No module named '(\w+)").captures(&message) else { return message };
    let module = &found[1];
    let package = found[1].replace('_', "-");
    format!(
        "{message}; `pip install {package}` into the virtual environment that is active. If it is the module that \
         students write, name the reference solution {module}.py"
    )
}
