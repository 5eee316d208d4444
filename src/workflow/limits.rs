//! Timing a problem's solutions, to judge its time limit and suggest one.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};

use super::options::{Problems, Running};
use super::session::{ClassLocation, Session};
use crate::batch;
use crate::engine::{Engine, Listener};
use crate::export::{self, staging::Staging};
use crate::judge::Limits;
use crate::problem::parts::GradingOptions;
use crate::problem::{self, Code, Prepared, Problem, Subject};
use crate::results::FORMAT;
use crate::results::limits::{Advice, Assessment, Survey};
use crate::units::{millis, show_millis};
use crate::verdict::Verdict;

pub struct Options {
    pub problems: Problems,
    /// A class, to count how many would pass at each limit.
    pub submissions: Option<PathBuf>,
    pub out: PathBuf,
    /// Whether the suggested limit goes into the manifest.
    pub write: bool,
    pub runs: u8,
    pub accepted_margin: Option<f64>,
    pub too_slow_margin: Option<f64>,
    pub running: Running,
}

pub struct Finished {
    pub survey: Survey,
    /// What was written to manifests, in words.
    pub changes: Vec<String>,
    /// Whether every problem now has a limit that fits.
    pub holds: bool,
}

pub fn run(options: &Options, listener: &Listener) -> Result<Finished> {
    let mut session = Session::with_problems(&options.problems, &options.running, listener)?;
    session.hide([&options.out]);
    let mut handed_in = Vec::new();
    if let Some(path) = &options.submissions {
        for submission in session.find_class(&ClassLocation::at(path))?.submissions {
            let id = &session.problems[submission.problem].id;
            handed_in
                .extend(submission.program().clone().map(|sources| (id.clone(), Code::Sources(sources))));
        }
    }
    session.keep_only(&options.problems.only)?;
    if options.write
        && let Some(package) = session.problems.iter().find(|problem| problem.manifest.is_none())
    {
        bail!(
            "{} is a package, whose limit --write cannot change; set it there by hand",
            package.path.display()
        );
    }
    let mut staging = Staging::open(&options.out)?;
    let class_of = |problem: &Problem| {
        Vec::from_iter(handed_in.iter().filter(|(id, _)| *id == problem.id).map(|(_, code)| code))
    };
    let engine =
        session.start(session.problems.iter().flat_map(|problem| {
            [problem.all_languages(), problem.languages_of(class_of(problem))].concat()
        }))?;

    let advice = session.problems.iter().map(|problem| advise(&engine, problem, &class_of(problem), options));
    let problems = advice.collect::<Result<_>>()?;
    let survey =
        Survey { format: FORMAT, sandbox: engine.level(), problems, warnings: session.finish(&engine) };
    staging.add("limits.json", |out| serde_json::to_writer_pretty(out, &survey))?;
    staging.add("limits.html", |out| export::limits::html(&survey, out))?;
    staging.deliver()?;

    let mut changes = Vec::new();
    let mut holds = true;
    for (problem, advice) in session.problems.iter().zip(&survey.problems) {
        if !advice.unusable.is_empty() {
            holds = false;
        } else if options.write {
            holds &= write(problem, advice, options, &mut changes)?;
        } else {
            holds &= advice.assessment == Assessment::Right;
        }
    }
    Ok(Finished { survey, changes, holds })
}

fn advise(engine: &Engine, problem: &Problem, class: &[&Code], options: &Options) -> Result<Advice> {
    let prepared = batch::prepare(engine, problem)?;
    let accepted = options.accepted_margin.unwrap_or(problem.time_rule.above_accepted);
    let too_slow = options.too_slow_margin.unwrap_or(problem.time_rule.below_too_slow);
    let measured = batch::measure(engine, &prepared, options.runs.into(), accepted * too_slow)?;
    let mut advice = Advice::new(&prepared, measured, [accepted, too_slow]);
    if options.submissions.is_some() {
        let longest =
            Duration::from_millis(advice.candidates().last().copied().unwrap_or(advice.time_limit_ms));
        advice.count_class(&needed_by(engine, &prepared, class, longest)?);
    }
    Ok(advice)
}

/// The limit that each program needs, or `None` if it fails even at `longest`.
fn needed_by(
    engine: &Engine,
    prepared: &Prepared,
    class: &[&Code],
    longest: Duration,
) -> Result<Vec<Option<f64>>> {
    let problem = prepared.problem;
    let limits = |code| Limits { time: longest.mul_f64(problem.time_factor_of(code)), ..prepared.limits };
    let timed = prepared.timed_items();
    let subjects: Vec<_> = class
        .iter()
        .map(|code| Subject { prepared, code, limits: limits(code), only: Some(&timed) })
        .collect();
    let mut needed = Vec::new();
    let grading_options = GradingOptions { fails_fast: true, ..GradingOptions::default() };
    batch::grade(
        engine,
        &format!("{}: the class", problem.id),
        &subjects,
        grading_options,
        |index, graded| {
            let is_passed = |&item: &usize| {
                let run = graded.runs().get(item).cloned();
                run.is_some_and(|run| run.weighed(prepared.items[item].credit).0.verdict == Verdict::Ac)
            };
            let passes = timed.iter().all(is_passed);
            let slowest = if passes { graded.runs().iter().map(|run| run.cpu).max() } else { None };
            needed.push(slowest.map(|cpu| millis(cpu) / problem.time_factor_of(class[index])));
        },
    )?;
    Ok(needed)
}

/// Says whether the manifest now has a limit that fits.
fn write(problem: &Problem, advice: &Advice, options: &Options, changes: &mut Vec<String>) -> Result<bool> {
    let with_factors =
        advice.with_factors.as_ref().map(|fitted| (fitted.time_limit_ms, Some(&fitted.time_factor)));
    let fitting = advice.suggested_ms.map(|limit| (limit, None)).or(with_factors);
    let Some(manifest) = &problem.manifest else { return Ok(false) };
    let Some((limit, factors)) = fitting else { return Ok(false) };
    if advice.assessment != Assessment::Right || options.problems.time_limit.is_some() {
        problem::set_time_limit(manifest, problem.encoding, limit, factors)?;
        let limit = show_millis(limit as f64);
        let and_factors = if factors.is_some() { ", and the factors," } else { "" };
        changes.push(format!("Wrote a limit of {limit}{and_factors} to {}", manifest.display()));
    }
    Ok(true)
}
