//! `grader status`.

use anyhow::Result;
use serde_json::json;

use super::flags::{Text, WhichAssignment};
use super::{Exit, console};
use crate::export::terminal;
use crate::workflow::status;

/// Say of each assignment what is graded, stale, unmarked or unmatched, and which command comes next
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  grader status -a hw1

It runs no program and writes nothing. It exits with status 1 if a graded assignment has a mark that is unknown.")]
pub struct Args {
    #[command(flatten)]
    which: WhichAssignment,
    /// Print it as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    text: Text,
}

pub fn run(args: Args) -> Result<Exit> {
    let assignment = args.which.read(args.text.encoding)?;
    let all = status::run(assignment.as_ref(), args.text.encoding, &console::progress())?;
    if args.json {
        console::print_json(&json!({ "assignments": all }))?;
    } else {
        console::print(|out| terminal::status(&all, console::width(), out))?;
    }
    Ok(if all.iter().any(|own| own.error.is_some()) {
        Exit::BadInput
    } else if all.iter().any(|own| !own.unknown.is_empty()) {
        Exit::CheckFailed
    } else {
        Exit::Done
    })
}
