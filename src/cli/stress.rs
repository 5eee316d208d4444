//! `grader stress`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use serde_json::json;

use super::session::{LimitOverrides, Running, Session};
use super::{Exit, console};
use crate::batch::{Search, SearchEnd};
use crate::problem::Program;
use crate::report::model::FORMAT;
use crate::report::publish::Outbox;
use crate::report::terminal;
use crate::units::parse_duration;

const FILES: [&str; 3] = ["counterexample.in", "counterexample.ans", "counterexample.out"];

/// Find a smallest input on which a program fails
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grader stress problems/fire submissions/cleo-marsh/fire.c")]
pub struct Args {
    /// A problem with a generator and a reference
    problem: PathBuf,
    /// The program: a file, or a folder of them
    source: PathBuf,
    /// Where counterexample.in, .ans and .out go
    #[arg(long, value_name = "DIR", default_value = "report/stress")]
    out: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// The same seed tries the same inputs
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How long to search; shrinking may take three times as long again
    #[arg(long, value_name = "T", default_value = "10s", value_parser = parse_duration)]
    budget: Duration,
    /// The largest {size} that the generator is given
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    max_size: u64,
    #[command(flatten)]
    limits: LimitOverrides,
    #[command(flatten)]
    running: Running,
}

pub fn run(args: Args) -> Result<Exit> {
    let by_id = PathBuf::from("problems").join(&args.problem);
    let mut session = Session::with_problems(
        if !args.problem.exists() && by_id.exists() { &by_id } else { &args.problem },
        &args.limits,
    )?;
    session.hide([&args.out]);
    let [problem] = &session.problems[..] else {
        bail!("{} holds several problems; name one of them", args.problem.display())
    };
    if let Some(lack) = problem.lacks_for_stress() {
        bail!("{} cannot be searched: {lack}", problem.path.display());
    }
    let subject = Program::at(&args.source, args.source.display().to_string(), &problem.languages)
        .map_err(|cause| anyhow!(cause))?;
    let programs = problem.jury_programs().chain(problem.stress_programs()).chain([&subject]);
    let mut outbox = Outbox::open(&args.out)?;
    let engine = session
        .start(&args.running, programs.filter_map(|program| problem.language_of(&program.code).ok()))?;
    let suite = engine.bare_suite(problem)?;
    let search =
        Search { seed: args.seed, budget: args.budget, max_size: args.max_size, is_for_feedback: false };
    let end = engine.hunt(&suite).and_then(|hunt| hunt.search(&subject, search));
    let warnings = session.finish(&engine);
    console::warn(&warnings);

    let (found, tried) = match end {
        Ok(SearchEnd::Found(example)) => (Some(example), None),
        Ok(SearchEnd::NoneFound(tried)) => (None, Some(tried)),
        Ok(SearchEnd::Unbuilt(reason)) => bail!(reason),
        Err(fault) => {
            let fault = fault.unless_machines()?;
            console::error(&anyhow!("this is the problem's fault, not the program's: {fault}"));
            return Ok(Exit::JudgeError);
        }
    };
    FILES.iter().for_each(|name| outbox.withdraw(name));
    if let Some(example) = &found {
        FILES
            .iter()
            .zip([&example.input, &example.expected, &example.output])
            .try_for_each(|(name, text)| outbox.add_bytes(name, text.as_bytes()))?;
    }
    let written = outbox.deliver()?;
    match &found {
        _ if args.json => {
            let sandbox = engine.level().to_string();
            console::print_json(
                &json!({ "format": FORMAT, "sandbox": sandbox, "problem": problem.id, "counterexample": found, "inputs_passed": tried, "warnings": warnings }),
            )?;
        }
        Some(example) => console::print(|out| terminal::counterexample(example, console::width(), out))?,
        None => console::print(|out| {
            writeln!(out, "No counterexample: none found in {} inputs.", tried.unwrap_or_default())
        })?,
    }
    written
        .first()
        .into_iter()
        .for_each(|input| console::note(&format!("Wrote {}, with .ans and .out beside it", input.display())));
    Ok(if found.is_some() { Exit::DoesNotHold } else { Exit::Done })
}
