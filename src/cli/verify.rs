//! `grader verify`.

use std::path::PathBuf;

use anyhow::Result;

use super::flags::{LimitOverrides, Running};
use super::{Exit, console};
use crate::export::{json, terminal};
use crate::gradebook::Gradebook;
use crate::workflow::verify;

/// Check that inputs are valid, and that each solution gets the verdict it is filed under
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader verify\n  grader verify problems/fire")]
pub struct Args {
    /// One problem, or a folder of them
    #[arg(default_value = "problems")]
    problems: PathBuf,
    /// Where the report goes
    #[arg(long, value_name = "DIR", default_value = "report/verify")]
    out: PathBuf,
    /// Print the report as JSON, in place of the tables
    #[arg(long)]
    json: bool,
    /// Verify only these problems
    #[arg(long, value_name = "GLOB")]
    problem: Vec<String>,
    #[command(flatten)]
    limits: LimitOverrides,
    #[command(flatten)]
    running: Running,
}

pub fn run(args: Args) -> Result<Exit> {
    let problems = args.limits.on(vec![args.problems], args.problem);
    let report = verify::run(&problems, &args.out, &args.running.into(), &console::progress())?;
    let book = &Gradebook::of(&report);
    match args.json {
        true => console::print_raw(|out| json::write(book, out))?,
        false => console::print(|out| terminal::solutions(book, console::width(), out))?,
    }
    console::warn(&report.warnings);
    report.faults.iter().for_each(|fault| console::error(&anyhow::anyhow!("{fault}")));
    Ok(match () {
        _ if !report.faults.is_empty() => Exit::DoesNotHold,
        _ if report.has_judge_error() => Exit::JudgeError,
        _ => Exit::Done,
    })
}
