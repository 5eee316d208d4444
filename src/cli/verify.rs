//! `grader verify`.

use std::path::PathBuf;

use anyhow::Result;

use super::flags::{LimitOverrides, Running};
use super::{Exit, console};
use crate::export::staging::PAGE_FILE;
use crate::export::{json, terminal};
use crate::gradebook::Gradebook;
use crate::workflow::verify;

/// Check that the tests' inputs are valid, and that each of a problem's solutions gets its expected verdict
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader verify\n  grader verify problems/fire")]
pub struct Args {
    /// A problem, or a folder of problems
    #[arg(default_value = "problems")]
    problems: PathBuf,
    /// The folder to write the report to
    #[arg(long, value_name = "DIR", default_value = "report/verify")]
    out: PathBuf,
    /// Print the report as JSON instead of tables
    #[arg(long)]
    json: bool,
    /// Verify only the problems whose id matches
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
    console::note(&format!("Wrote the report; open {}", args.out.join(PAGE_FILE).display()));
    Ok(if !report.faults.is_empty() {
        Exit::CheckFailed
    } else if report.has_judge_error() {
        Exit::JudgeError
    } else {
        Exit::Done
    })
}
