//! `grader gradebook`.

use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;

use super::flags::Text;
use super::length::Length;
use super::{Exit, console};
use crate::export::terminal;
use crate::workflow::gradebook;

/// Join the graded assignments of grader.toml into one table, with each student's weighted percentage
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grader grade -a hw1 && grader grade -a hw2 && grader gradebook")]
pub struct Args {
    /// The folder to write gradebook.csv and gradebook.xlsx to
    #[arg(long, value_name = "DIR", default_value = "report")]
    out: PathBuf,
    #[command(flatten)]
    length: Length,
    #[command(flatten)]
    text: Text,
}

pub fn run(args: Args) -> Result<Exit> {
    let (term, written) = gradebook::run(&args.out, args.text.encoding, &console::progress())?;
    let students = term.lines.len();
    let width = console::width();
    args.length.print(
        students,
        |out| terminal::term(&term, width, out),
        |out| terminal::term_overview(&term, width, out),
    )?;
    args.length.warn(&term.notices, students, "--table prints every warning in full");
    console::note(&format!("Wrote {}", written.iter().map(|path| path.display()).join(" and ")));
    Ok(Exit::Done)
}
