//! `grader show`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;

use super::flags::{Running, WhichAssignment};
use super::{Exit, console};
use crate::check::{Blob, Content};
use crate::course::Assignment;
use crate::export::{json, terminal};
use crate::gradebook::{Gradebook, TableRow};
use crate::notice::Name;
use crate::results::Grading;
use crate::text::{from_output, printable_lines};
use crate::workflow::current::Current;
use crate::workflow::{interrupt, rerun};

/// Show one student's results from the last report, or the details of one test
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  grader show cleo-marsh
  grader show cleo-marsh fire secret/mixed
  grader show cleo-marsh fire secret/mixed --part input > mixed.in")]
pub struct Args {
    /// A student's id or name, or the name of one of the problem's own solutions
    student: String,
    /// The id of a problem, or of a part that is marked by hand
    problem: Option<String>,
    /// A test's name; the end of the name is enough
    test: Option<String>,
    #[command(flatten)]
    which: WhichAssignment,
    /// The report's folder, or its report.json [default: report]
    #[arg(long, visible_alias = "out", value_name = "DIR")]
    report: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long, conflicts_with = "part")]
    json: bool,
    /// Print the test's whole input, its expected answer, or the program's output (which runs the program again)
    #[arg(long, value_enum, requires = "test")]
    part: Option<Part>,
    #[command(flatten)]
    running: Running,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Part {
    Input,
    Answer,
    Output,
}

pub fn run(args: Args) -> Result<Exit> {
    let encoding = args.running.text.encoding;
    let assignment = args.which.read(encoding)?;
    let path =
        args.report.clone().or(assignment.as_ref().map(Assignment::report_folder)).unwrap_or("report".into());
    interrupt::watch(&console::progress())?;
    let Current { report, notices, .. } = Current::read(&path, assignment.as_ref(), encoding)?;
    console::warn(&notices.into_iter().filter(|notice| notice.name == Name::StandsAsStored).collect());
    let book = Gradebook::of(&report);
    let problem = args.problem.as_deref();
    let test = args.test.as_deref();
    let manual_part = problem.and_then(|id| report.manual_parts().find(|part| part.is_called(id)));
    if args.json
        && let Some(part) = manual_part
    {
        let mut rows = json::manual_rows(book.find_student(&args.student)?);
        rows.retain(|row| row.part == part.id);
        return console::print_json(&rows).map(|()| Exit::Done);
    }
    let found =
        if args.json || args.part.is_some() { book.find(&args.student, problem)? } else { Vec::new() };
    let with_mark = |table_row: &TableRow| Grading { score: table_row.score, ..table_row.grading.clone() };
    match (&found[..], test, args.part) {
        ([TableRow { grading, .. }], Some(test), Some(part)) => {
            let stream = match part {
                Part::Input => rerun::Stream::Input,
                Part::Answer => rerun::Stream::Answer,
                Part::Output => rerun::Stream::Output,
            };
            let request = rerun::Request { report: &report, report_path: &path, grading, test, stream };
            let (whole, warnings) = rerun::run(&request, &args.running.into(), &console::progress())?;
            console::warn(&warnings);
            print_whole(&whole)
        }
        ([row], Some(test), None) if args.json => console::print_json(row.grading.find_run(test)?),
        _ if args.json => console::print_json(&Vec::from_iter(found.iter().map(with_mark))),
        _ => console::print(|out| {
            terminal::show(&book, args.report.as_deref(), &args.student, problem, test, console::width(), out)
        }),
    }
    .map(|()| Exit::Done)
}

/// A file gets the bytes as they are, and a terminal gets them made safe.
fn print_whole(whole: &Blob) -> Result<()> {
    if io::stdout().is_terminal() {
        let text = printable_lines(&from_output(&whole.slice(0, usize::MAX)?));
        return console::print(|out| writeln!(out, "{text}"));
    }
    console::print_raw(|out| io::copy(&mut whole.reader(), out).map(drop))
}
