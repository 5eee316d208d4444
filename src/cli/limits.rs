//! `grader limits`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::session::{LimitOverrides, Running, Session};
use super::{Exit, console};
use crate::batch::{Engine, Entry, Suite};
use crate::judge::Limits;
use crate::problem::{self, Code, Problem};
use crate::report::limits::{self, Advice, Assessment, Survey};
use crate::report::model::FORMAT;
use crate::report::publish::Outbox;

use crate::units::{millis, show_millis};
use crate::verdict::Verdict;

/// Time the problems' solutions, judge the time limit and suggest one
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grader limits problems/fire\n  grader limits problems submissions --write"
)]
pub struct Args {
    /// One problem, or a folder of them
    #[arg(default_value = "problems")]
    problems: PathBuf,
    /// A class, to count how many would pass at each limit; it never sets a bound
    submissions: Option<PathBuf>,
    /// Where limits.json and limits.html go
    #[arg(long, value_name = "DIR", default_value = "report/limits")]
    out: PathBuf,
    /// Print the result as JSON, in place of the charts
    #[arg(long)]
    json: bool,
    /// Measure only these problems
    #[arg(long, value_name = "GLOB")]
    problem: Vec<String>,
    /// Put the suggested limit into the manifest
    #[arg(long)]
    write: bool,
    /// How often a solution's slowest tests are run
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,
    /// The limit is at least this many times the slowest accepted run [default: 2, or a package's own]
    #[arg(long, value_name = "X", value_parser = parse_margin)]
    accepted_margin: Option<f64>,
    /// Too-slow solutions take at least this many times the limit [default: 1.5, or a package's own]
    #[arg(long, value_name = "X", value_parser = parse_margin)]
    too_slow_margin: Option<f64>,
    #[command(flatten)]
    limits: LimitOverrides,
    #[command(flatten)]
    running: Running,
}

fn parse_margin(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|margin| (1.0..=100.0).contains(margin)).ok_or("write a number from 1 to 100")
}

pub fn run(args: Args) -> Result<Exit> {
    let mut session = Session::with_problems(&args.problems, &args.limits)?;
    session.hide([&args.out]);
    let mut handed_in: Vec<(String, Code)> = Vec::new();
    if let Some(path) = &args.submissions {
        for submission in session.find_class(path, None)?.submissions {
            if let Ok(sources) = submission.program {
                handed_in.push((session.problems[submission.problem].id.clone(), Code::Sources(sources)));
            }
        }
    }
    session.keep_only(&args.problem)?;
    for problem in session.problems.iter().filter(|_| args.write) {
        ensure!(
            problem.manifest.is_some(),
            "{} is a package, whose limit --write cannot change; set it there by hand",
            problem.path.display()
        );
    }
    let mut outbox = Outbox::open(&args.out)?;
    let class_of = |problem: &Problem| {
        handed_in.iter().filter(|(id, _)| *id == problem.id).map(|(_, code)| code).collect::<Vec<_>>()
    };
    let class_languages = session
        .problems
        .iter()
        .flat_map(|problem| class_of(problem).into_iter().filter_map(|code| problem.language_of(code).ok()));
    let engine = session.start(
        &args.running,
        session.problems.iter().flat_map(Problem::all_languages).chain(class_languages),
    )?;

    let mut problems = Vec::new();
    for problem in &session.problems {
        let (suite, rule) = (engine.suite(problem)?, problem.time_rule);
        let margins = (
            args.accepted_margin.unwrap_or(rule.above_accepted),
            args.too_slow_margin.unwrap_or(rule.below_too_slow),
        );
        let mut advice = Advice::new(
            &suite,
            engine.measure(&suite, args.runs.into(), margins.0 * margins.1)?,
            margins.0,
            margins.1,
        );
        if args.submissions.is_some() {
            let longest =
                Duration::from_millis(advice.candidates().last().copied().unwrap_or(advice.time_limit_ms));
            advice.count_class(&needed_by(&engine, &suite, &class_of(problem), longest)?);
        }
        problems.push(advice);
    }
    let survey = Survey {
        format: FORMAT,
        sandbox: engine.level().to_string(),
        problems,
        warnings: session.finish(&engine),
    };
    outbox.add("limits.json", |out| serde_json::to_writer_pretty(out, &survey))?;
    outbox.add("limits.html", |out| limits::html(&survey, out))?;
    outbox.deliver()?;
    match args.json {
        true => console::print_json(&survey)?,
        false => console::print(|out| limits::terminal(&survey, console::width(), out))?,
    }
    console::warn(&survey.warnings);
    let mut holds = true;
    for (problem, advice) in session.problems.iter().zip(&survey.problems) {
        holds &= advice.unusable.is_empty()
            && if args.write {
                write(problem, advice, &args)?
            } else {
                advice.assessment == Assessment::Right
            };
    }
    Ok(if holds { Exit::Done } else { Exit::DoesNotHold })
}

/// The limit that each program needs, or `None` if it fails even at `longest`.
fn needed_by(engine: &Engine, suite: &Suite, class: &[&Code], longest: Duration) -> Result<Vec<Option<f64>>> {
    let problem = suite.problem;
    let limits = |code| Limits { time: longest.mul_f64(problem.time_factor_of(code)), ..suite.limits };
    let entries: Vec<_> = class.iter().map(|code| Entry { suite, code, limits: limits(code) }).collect();
    let mut needed = Vec::new();
    engine.grade(&format!("{}: the class", problem.id), &entries, true, |index, graded| {
        let mut runs = graded.runs().iter().zip(&problem.tests);
        let passes = runs.all(|(run, test)| run.clone().weighed(test.credit).0.verdict == Verdict::Ac);
        let slowest = graded.runs().iter().map(|run| run.cpu).max().filter(|_| passes);
        needed.push(slowest.map(|cpu| millis(cpu) / problem.time_factor_of(class[index])));
    })?;
    Ok(needed)
}

/// Says whether the manifest now has a limit that fits.
fn write(problem: &Problem, advice: &Advice, args: &Args) -> Result<bool> {
    let with_factors =
        advice.with_factors.as_ref().map(|fitted| (fitted.time_limit_ms, Some(&fitted.time_factor)));
    let (Some(manifest), Some((limit, factors))) =
        (&problem.manifest, advice.suggested_ms.map(|limit| (limit, None)).or(with_factors))
    else {
        return Ok(false);
    };
    if advice.assessment != Assessment::Right || args.limits.time_limit.is_some() {
        problem::set_time_limit(manifest, problem.encoding, limit, factors)?;
        let and_factors = if factors.is_some() { ", and the factors," } else { "" };
        console::note(&format!(
            "Wrote a limit of {}{and_factors} to {}",
            show_millis(limit as f64),
            manifest.display()
        ));
    }
    Ok(true)
}
