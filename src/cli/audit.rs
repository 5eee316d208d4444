//! `grader audit`.

use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use super::flags::{ClassFlags, ClassPaths, LimitOverrides, Running};
use super::{Exit, console};
use crate::audit::Options;
use crate::export::terminal;
use crate::results::FORMAT;
use crate::units::parse_duration;
use crate::workflow::audit::{self, Finished};

/// Find the programs that have full marks and are wrong, and the tests that would expose them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  grader audit -a hw1
  grader audit -a hw1 --write

It exits with 1 if it finds such a program. It changes nothing without --write.")]
pub struct Args {
    #[command(flatten)]
    paths: ClassPaths,
    /// How long to try new inputs on each problem
    #[arg(long, value_name = "TIME", default_value = "20s", value_parser = parse_duration)]
    budget: Duration,
    /// The random seed; the same seed tries the same inputs in the same order
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Add the tests that were last shown to their problems, as hidden tests named audit/N; if the tests or the programs have changed since, search again first
    #[arg(long)]
    write: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    class: ClassFlags,
    #[command(flatten)]
    limits: LimitOverrides,
    #[command(flatten)]
    running: Running,
}

pub fn run(args: Args) -> Result<Exit> {
    let class = args.paths.read("audit", args.class, args.limits, args.running)?;
    let options = Options { seed: args.seed, budget: args.budget };
    let Finished { audits, has_judge_error, errors, warnings } =
        audit::run(&class, options, args.write, &console::progress())?;
    console::warn(&warnings);
    match args.json {
        true => console::print_json(
            &json!({ "format": FORMAT, "problems": audits, "warnings": warnings.sentences(), "notices": warnings[..] }),
        ),
        false => console::print(|out| terminal::audits(&audits, args.write, console::width(), out)),
    }?;
    errors.iter().for_each(console::error);
    Ok(if !errors.is_empty() {
        Exit::BadInput
    } else if audits.iter().any(|audit| !audit.tests.is_empty()) {
        Exit::CheckFailed
    } else if has_judge_error {
        Exit::JudgeError
    } else {
        Exit::Done
    })
}
