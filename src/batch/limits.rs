//! [`Measured`]: how long a problem's solutions really take, from runs that have the machine alone.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Context, Result};
use itertools::Itertools;
use rayon::prelude::*;

use crate::engine::{Engine, Event};
use crate::fault::Fault;
use crate::judge::{Judgement, Limits, Timing};
use crate::language::Executable;
use crate::problem::parts::{GradingOptions, Part, Task};
use crate::problem::{Bound, Expectation, Prepared, Program, Subject, recipes};
use crate::verdict::Verdict;

/// Only a solution's slowest tests can set a bound, so only they are repeated.
const REPEATED_TESTS: usize = 3;
/// A too-slow solution is stopped at this many times the least time that it should take.
const REACH: f64 = 2.5;

pub struct Measured<'a> {
    pub program: &'a Program,
    pub bound: Bound,
    /// The fault says why it sets no bound.
    pub times: Result<Times, Fault>,
}

pub struct Times {
    /// The test that it is slowest on.
    pub test: String,
    /// Its runs on that test, fastest first.
    pub runs: Vec<Duration>,
    /// It had not finished by then, so its real time is longer.
    pub was_stopped: bool,
}

impl Engine {
    /// The references and accepted solutions, then the too-slow ones, which should be `gap` times as slow.
    pub fn measure<'a>(&self, prepared: &Prepared<'a>, runs: usize, gap: f64) -> Result<Vec<Measured<'a>>> {
        let problem = prepared.problem;
        let mut programs: Vec<_> =
            problem.references.iter().map(|program| (program, Bound::MustPass)).collect();
        let solutions =
            problem.solutions.iter().filter(|solution| !problem.is_reference(&solution.program.code));
        programs.extend(solutions.filter_map(|solution| Some((&solution.program, solution.expected.bound?))));
        programs.sort_by_key(|(_, bound)| *bound == Bound::MustTimeOut);
        self.tell(Event::Stage(
            &format!("{}: measuring", problem.id),
            programs.len() * prepared.timed_items().len(),
        ));
        let build = |(program, _): &(&'a Program, Bound)| build_parts(self, prepared, program);
        let built: Vec<_> = self.pool.install(|| programs.par_iter().map(build).collect());

        let (mut all, mut reach) = (Vec::new(), prepared.limits.time.mul_f64(gap * REACH));
        for ((program, bound), built) in programs.into_iter().zip(built) {
            let factor = problem.time_factor_of(&program.code);
            let limits = match bound {
                Bound::MustPass => Limits { time: prepared.generous_limits().time, ..prepared.limits },
                Bound::MustTimeOut => {
                    Limits { time: reach.mul_f64(factor), ..prepared.limits }.stopping_there()
                }
            };
            let filed = problem.solutions.iter().find(|solution| solution.program == *program);
            let expected = filed.map_or_else(Expectation::accepted, |solution| solution.expected.clone());
            let times = built.and_then(|built| time(self, prepared, built, limits, bound, &expected, runs));
            let times = match times {
                Ok(times) => Ok(times),
                Err(fault) => Err(fault.unless_machines()?),
            };
            if let (Ok(times), Bound::MustPass) = (&times, bound) {
                reach = reach.max(times.runs[0].mul_f64(gap * REACH / factor));
            }
            all.push(Measured { program, bound, times });
        }
        Ok(all)
    }
}

/// A program that is built for one part, whose first item has the index `first`.
struct Built<'a> {
    part: &'a Part,
    first: usize,
    task: Task<'a>,
    program: Executable,
}

/// Builds it for each part that is timed and can mark anyone.
fn build_parts<'a>(
    engine: &'a Engine,
    prepared: &'a Prepared,
    program: &'a Program,
) -> Result<Vec<Built<'a>>, Fault> {
    let options = GradingOptions { runs_alone: true, ..GradingOptions::default() };
    let subject = Subject::new(prepared, &program.code);
    let mut all = Vec::new();
    for (part, range) in &prepared.parts {
        let items = &prepared.items[range.clone()];
        if part.follows_runs() || items.iter().all(|item| item.fault.is_some()) {
            continue;
        }
        let build = || {
            let recipe = part.stages().plan(engine, prepared.problem, &program.code)?.recipe;
            let task =
                Task { engine, subject, items, recipe, runs: Vec::new(), options, timing: Timing::default() };
            let (program, _) = part.stages().build(&task)?;
            Ok(Built { part, first: range.start, task, program })
        };
        all.push(recipes::blame_problem(engine, program, build())?);
    }
    Ok(all)
}

/// Runs the batch that holds this item, and returns all its results by their indices.
fn run_batch(built: &[Built], item: usize) -> Result<Vec<(usize, Judgement)>> {
    let Built { part, first, task, program } =
        built.iter().rfind(|own| own.first <= item).context("it is not built")?;
    let due = task.items.iter().positions(|item| item.fault.is_none()).collect();
    let batches = part.stages().batches(task, due);
    let batch = batches.iter().find(|batch| batch.contains(&(item - first))).context("it is not run")?;
    Ok(batch.iter().map(|own| first + own).zip(part.stages().judge(task, program, batch)?).collect())
}

fn time(
    engine: &Engine,
    prepared: &Prepared,
    mut built: Vec<Built>,
    limits: Limits,
    bound: Bound,
    expected: &Expectation,
    repeats: usize,
) -> Result<Times, Fault> {
    built.iter_mut().for_each(|own| own.task.subject.limits = limits);
    let tests = &prepared.items;
    let timed = prepared.timed_items();
    // A batch is run whole, and each of its results is used once.
    let mut unused = HashMap::new();
    let mut run = |index: usize| {
        if let Some(fault) = &tests[index].fault {
            return Ok(Judgement::of_fault(fault));
        }
        if !unused.contains_key(&index) {
            unused.extend(run_batch(&built, index)?);
        }
        unused.remove(&index).context("it has no result")
    };
    let mut times: Vec<(usize, Vec<Duration>)> = Vec::new();
    for &index in timed.iter().filter(|index| expected.is_timed_on(**index)) {
        let test = &tests[index];
        let judgement = run(index)?;
        engine.tell(Event::Advanced(1));
        let (verdict, message) = (judgement.verdict, judgement.message_about(&test.name));
        let failure = || Fault::problem(format!("it gets {verdict} on {message}"));
        match (verdict, bound) {
            (Verdict::Tle, Bound::MustTimeOut) => {
                engine.tell(Event::Advanced(timed.iter().filter(|later| **later > index).count()));
                // One that sleeps runs out of wall time under any limit up to this one.
                let runs = vec![judgement.cpu.max(limits.time)];
                return Ok(Times { test: test.name.clone(), runs, was_stopped: true });
            }
            (Verdict::Ac, _) => {}
            (Verdict::Je | Verdict::Tle, _) => return Err(failure()),
            (verdict, Bound::MustPass) if !expected.permits(index, verdict) => return Err(failure()),
            _ => {}
        }
        times.push((index, vec![judgement.cpu]));
    }
    times.sort_by_key(|(_, runs)| Reverse(runs[0]));
    let slowest = times.first().map_or(Duration::ZERO, |(_, runs)| runs[0]);
    times.truncate(REPEATED_TESTS);
    times.retain(|(_, runs)| runs[0] >= slowest.mul_f64(0.8));
    for (index, runs) in &mut times {
        for _ in 1..repeats {
            runs.push(run(*index)?.cpu);
        }
        runs.sort();
    }
    // An accepted solution must pass on its worst day, and a too-slow one fail on its best.
    let deciding = |runs: &[Duration]| if bound == Bound::MustPass { runs[runs.len() - 1] } else { runs[0] };
    let decisive = times.into_iter().max_by_key(|(_, runs)| deciding(runs));
    let (index, runs) = decisive.ok_or(Fault::problem("there are no tests"))?;
    Ok(Times { test: tests[index].name.clone(), runs, was_stopped: false })
}
