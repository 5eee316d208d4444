//! [`Measured`]: how long a problem's solutions really take, from runs that have the machine alone.

use std::cmp::Reverse;
use std::time::Duration;

use anyhow::Result;

use super::grading;
use crate::engine::Engine;
use crate::fault::Fault;
use crate::judge::Limits;
use crate::problem::parts::GradingOptions;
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

/// The references and accepted solutions, then the too-slow ones, which should be `gap` times as slow.
pub fn measure<'a>(
    engine: &Engine,
    prepared: &Prepared<'a>,
    runs: usize,
    gap: f64,
) -> Result<Vec<Measured<'a>>> {
    let problem = prepared.problem;
    let mut programs: Vec<_> = problem.references.iter().map(|program| (program, Bound::MustPass)).collect();
    let solutions = problem.solutions.iter().filter(|solution| !problem.is_reference(&solution.program.code));
    programs.extend(solutions.filter_map(|solution| Some((&solution.program, solution.expected.bound?))));
    programs.sort_by_key(|(_, bound)| *bound == Bound::MustTimeOut);
    let mut all = Vec::new();
    let mut reach = prepared.limits.time.mul_f64(gap * REACH);
    for (program, bound) in programs {
        let factor = problem.time_factor_of(&program.code);
        let limits = match bound {
            Bound::MustPass => Limits { time: prepared.generous_limits().time, ..prepared.limits },
            Bound::MustTimeOut => Limits { time: reach.mul_f64(factor), ..prepared.limits }.stopping_there(),
        };
        let filed = problem.solutions.iter().find(|solution| solution.program == *program);
        let expected = filed.map_or_else(Expectation::accepted, |solution| solution.expected.clone());
        let subject = Subject { limits, ..Subject::new(prepared, &program.code) };
        let times = match time(engine, subject, program, bound, &expected, runs) {
            Ok(times) => Ok(times),
            Err(fault) => Err(fault.unless_machines()?),
        };
        if bound == Bound::MustPass
            && let Ok(times) = &times
        {
            reach = reach.max(times.runs[0].mul_f64(gap * REACH / factor));
        }
        all.push(Measured { program, bound, times });
    }
    Ok(all)
}

fn time(
    engine: &Engine,
    subject: Subject,
    program: &Program,
    bound: Bound,
    expected: &Expectation,
    repeats: usize,
) -> Result<Times, Fault> {
    let Subject { prepared, limits, .. } = subject;
    let tests = &prepared.items;
    let run = |items: &[usize]| {
        let stage = format!("{}: measuring {}", prepared.problem.id, program.name);
        let options = GradingOptions { runs_alone: true, ..GradingOptions::default() };
        let graded =
            grading::grade_with(engine, &stage, &[Subject { only: Some(items), ..subject }], options)?
                .remove(0);
        recipes::blame_problem(engine, program, graded.outcome)
    };
    let mut timed = prepared.timed_items();
    timed.retain(|item| expected.is_timed_on(*item));
    let first = run(&timed)?;
    let mut times: Vec<(usize, Vec<Duration>)> = Vec::new();
    for &index in &timed {
        let test = &tests[index];
        let judgement = &first[index];
        let verdict = judgement.verdict;
        let message = judgement.message_about(&test.name);
        let failure = || Fault::problem(format!("it gets {verdict} on {message}"));
        match (verdict, bound) {
            (Verdict::Tle, Bound::MustTimeOut) => {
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
    // A case's time depends on the cases before it, so all of those run again.
    let repeats_cases = times.iter().any(|(index, _)| tests[*index].test.is_none());
    timed.retain(|item| {
        times.iter().any(|(own, _)| own == item) || repeats_cases && tests[*item].test.is_none()
    });
    for _ in 1..repeats {
        let again = run(&timed)?;
        for (index, runs) in times.iter_mut().filter(|(index, _)| again[*index].verdict != Verdict::Skip) {
            runs.push(again[*index].cpu);
            runs.sort();
        }
    }
    // An accepted solution must pass on its worst day, and a too-slow one fail on its best.
    let deciding = |runs: &[Duration]| if bound == Bound::MustPass { runs[runs.len() - 1] } else { runs[0] };
    let decisive = times.into_iter().max_by_key(|(_, runs)| deciding(runs));
    let (index, runs) = decisive.ok_or(Fault::problem("there are no tests"))?;
    Ok(Times { test: tests[index].name.clone(), runs, was_stopped: false })
}
