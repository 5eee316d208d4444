//! `grader limits`.

use std::path::PathBuf;

use anyhow::Result;

use super::flags::{LimitOverrides, Running};
use super::{Exit, console};
use crate::export;
use crate::workflow::limits::{self, Finished, Options};

/// Time each problem's solutions, check its time limit, and suggest a better one if needed
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grader limits problems/fire\n  grader limits problems submissions --write"
)]
pub struct Args {
    /// A problem, or a folder of problems
    #[arg(default_value = "problems")]
    problems: PathBuf,
    /// Students' submissions, to count how many would pass at each limit. They do not affect the suggested limit
    submissions: Option<PathBuf>,
    /// The folder to write limits.json and limits.html to
    #[arg(long, value_name = "DIR", default_value = "report/limits")]
    out: PathBuf,
    /// Print the result as JSON instead of charts
    #[arg(long)]
    json: bool,
    /// Measure only the problems whose id matches
    #[arg(long, value_name = "GLOB")]
    problem: Vec<String>,
    /// Put the suggested limit into the manifest
    #[arg(long)]
    write: bool,
    /// How many times to run each solution's slowest tests
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,
    /// The limit must be at least X times the slowest run of an accepted solution [default: 2, unless a package sets it]
    #[arg(long, value_name = "X", value_parser = parse_margin)]
    accepted_margin: Option<f64>,
    /// A solution that is meant to be too slow must take at least X times the limit [default: 1.5, unless a package sets it]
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
    let Args { submissions, out, write, runs, accepted_margin, too_slow_margin, .. } = args;
    let problems = args.limits.on(vec![args.problems], args.problem);
    let running = args.running.into();
    let options =
        Options { problems, submissions, out, write, runs, accepted_margin, too_slow_margin, running };
    let Finished { survey, changes, holds } = limits::run(&options, &console::progress())?;
    match args.json {
        true => console::print_json(&survey)?,
        false => console::print(|out| export::limits::terminal(&survey, console::width(), out))?,
    }
    console::warn_briefly(&survey.warnings, "limits.json has every warning in full");
    changes.iter().for_each(|change| console::note(change));
    Ok(if holds { Exit::Done } else { Exit::CheckFailed })
}
