//! `grader stress`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};
use serde_json::json;

use super::flags::{LimitOverrides, Running};
use super::{Exit, console};
use crate::batch::{SearchEnd, SearchOptions};
use crate::export::terminal;
use crate::results::FORMAT;
use crate::units::parse_duration;
use crate::workflow::stress::{self, Finished, Options};

/// Search for an input on which a program fails, and make it as small as possible
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grader stress problems/fire submissions/cleo-marsh/fire.c")]
pub struct Args {
    /// A problem with a generator and a reference solution
    problem: PathBuf,
    /// The program to test: a source file, or a folder of source files
    source: PathBuf,
    /// The folder to write counterexample.in, .ans and .out to
    #[arg(long, value_name = "DIR", default_value = "report/stress")]
    out: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// The random seed; the same seed gives the same inputs
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// How long to search. Making a failing input smaller may then take up to three times as long
    #[arg(long, value_name = "T", default_value = "10s", value_parser = parse_duration)]
    budget: Duration,
    /// The largest {size} to pass to the generator
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    max_size: u64,
    #[command(flatten)]
    limits: LimitOverrides,
    #[command(flatten)]
    running: Running,
}

pub fn run(args: Args) -> Result<Exit> {
    let Args { seed, budget, max_size, .. } = args;
    let search = SearchOptions { seed, budget, max_size, is_for_feedback: false };
    let problems = args.limits.on(vec![args.problem], Vec::new());
    let running = args.running.into();
    let options = Options { problems, source: args.source, out: args.out, search, running };
    let Finished { problem, sandbox, end, written, warnings } = stress::run(options, &console::progress())?;
    console::warn(&warnings);
    let (found, tried) = match end {
        Ok(SearchEnd::Found(example)) => (Some(example), None),
        Ok(SearchEnd::NoneFound(tried)) => (None, Some(tried)),
        Ok(SearchEnd::Unbuilt(fault)) => return Err(fault.into()),
        Err(fault) => {
            console::error(&anyhow!("this is the problem's fault, not the program's: {fault}"));
            return Ok(Exit::JudgeError);
        }
    };
    match &found {
        _ if args.json => console::print_json(
            &json!({ "format": FORMAT, "sandbox": sandbox, "problem": problem, "counterexample": found, "inputs_passed": tried, "warnings": warnings.sentences(), "notices": warnings[..] }),
        ),
        Some(example) => console::print(|out| terminal::counterexample(example, console::width(), out)),
        None => console::print(|out| {
            writeln!(out, "No counterexample: none found in {} inputs.", tried.unwrap_or_default())
        }),
    }?;
    if let Some(input) = written.first() {
        console::note(&format!("Wrote {}, with .ans and .out beside it", input.display()));
    }
    Ok(if found.is_some() { Exit::CheckFailed } else { Exit::Done })
}
