//! `grader check`.

use std::path::PathBuf;

use anyhow::Result;

use super::flags::SandboxChoice;
use super::{Exit, console};
use crate::workflow::check;
use crate::workflow::options::Running;

/// Test your own work on the tests that your teacher handed out
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  grader check
  grader check ~/Downloads/hw1.zip

Run it in the handout's folder. It changes none of your files. It exits with 0 if every test passes, and with 1 if not.")]
pub struct Args {
    /// Your work: a file, a folder or a zip [default: the handout's folder]
    path: Option<PathBuf>,
    /// Check only the problems whose name matches
    #[arg(long, value_name = "GLOB")]
    problem: Vec<String>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Which sandbox to run your program in; if `auto` finds none, it runs without one
    #[arg(long, value_name = "LEVEL", value_enum, default_value_t, hide_possible_values = true)]
    sandbox: SandboxChoice,
}

pub fn run(args: Args) -> Result<Exit> {
    let running = Running { sandbox: args.sandbox.level(), ..Running::without_cache(None) };
    let checked = check::run(args.path, args.problem, running, &console::progress())?;
    match args.json {
        true => console::print_json(&checked.as_json()),
        false => console::print(|out| checked.write(console::width(), out)),
    }?;
    Ok(if checked.passes() { Exit::Done } else { Exit::CheckFailed })
}
