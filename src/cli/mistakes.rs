//! `grader mistakes`.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::flags::{Text, WhichAssignment};
use super::{Exit, console};
use crate::course::Assignment;
use crate::export::terminal;
use crate::gradebook::Gradebook;
use crate::mistakes::{self, Group};
use crate::notice::Name;
use crate::workflow::current::Current;
use crate::workflow::interrupt;

/// List the failing programs in groups that go wrong in the same way, the largest first
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  grader mistakes -a hw1

It reads the last report, runs no program and writes nothing. It quotes hidden tests, so keep it from students.")]
pub struct Args {
    #[command(flatten)]
    which: WhichAssignment,
    /// The report's folder, or its report.json [default: report]
    #[arg(long, visible_alias = "out", value_name = "DIR")]
    report: Option<PathBuf>,
    /// Print the groups as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    text: Text,
}

#[derive(Serialize)]
struct Printed<'a> {
    mistakes: Vec<Mistake<'a>>,
}

#[derive(Serialize)]
struct Mistake<'a> {
    problem: &'a str,
    summary: &'a str,
    tests: &'a [String],
    students: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    cell: Option<usize>,
}

pub fn run(args: Args) -> Result<Exit> {
    let assignment = args.which.read(args.text.encoding)?;
    let path = args.report.clone().or(assignment.as_ref().map(Assignment::report_folder));
    interrupt::watch(&console::progress())?;
    let current = Current::read(&path.unwrap_or("report".into()), assignment.as_ref(), args.text.encoding)?;
    current.ensure_whole()?;
    let Current { report, notices, .. } = current;
    console::warn(&notices.into_iter().filter(|notice| notice.name == Name::StandsAsStored).collect());
    let groups = mistakes::all(&report);
    if args.json {
        let mistakes = groups.iter().map(|Group { problem, summary, tests, students, cell, .. }| Mistake {
            problem,
            summary,
            tests,
            students,
            cell: *cell,
        });
        console::print_json(&Printed { mistakes: mistakes.collect() })?;
    } else {
        let book = Gradebook::of(&report);
        console::print(|out| {
            terminal::mistakes(&book, &groups, args.report.as_deref(), console::width(), out)
        })?;
    }
    Ok(Exit::Done)
}
