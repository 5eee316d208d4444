//! `grader similar`.

use std::path::PathBuf;

use anyhow::Result;

use super::flags::{Text, WhichAssignment};
use super::{Exit, console};
use crate::course::{Assignment, Course, Layout};
use crate::export::similar;
use crate::workflow::options::Running;
use crate::workflow::similar::{Options, run as compare};

/// Rank the pairs of students whose code is most alike, and show them side by side
#[derive(clap::Args)]
#[command(after_help = "\
A high rank is a reason to read the code, and is not proof. No mark is changed.

Examples:
  grader similar download.zip --base starter/
  grader similar -a hw1 --against last-year.zip")]
pub struct Args {
    /// The submissions: a folder, or a zip such as a course site's download [default: submissions]
    submissions: Option<PathBuf>,
    #[command(flatten)]
    which: WhichAssignment,
    /// Compare each of these problems separately, and ignore the code that they supply. Without this, all of a student's source files count as one program
    #[arg(long, value_name = "DIR")]
    problems: Option<PathBuf>,
    /// Starter code to ignore: a file, a folder or a zip
    #[arg(long, value_name = "PATH")]
    base: Vec<PathBuf>,
    /// Submissions from earlier years, or known solutions. They are compared with the class, but not with each other
    #[arg(long, value_name = "PATH")]
    against: Vec<PathBuf>,
    /// How many pairs to report; 0 reports every pair that has any code in common
    #[arg(long, value_name = "N", default_value_t = 100)]
    top: usize,
    /// The folder to write similar.html and pairs.csv to [default: report/similar]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the pairs as JSON instead of a table
    #[arg(long)]
    json: bool,
    /// How the submissions' folders and files are named, such as '{id}/{attempt}/*'
    #[arg(long, value_name = "PATTERN")]
    layout: Option<Layout>,
    /// The list of students, which gives their ids and groups
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    #[command(flatten)]
    text: Text,
}

pub fn run(args: Args) -> Result<Exit> {
    let Args { base, against, .. } = &args;
    let encoding = args.text.encoding;
    let assignment = args.which.read(encoding)?;
    let own = assignment.as_ref();
    let roster = match own {
        Some(own) => own.roster.clone(),
        None => Course::read(encoding)?.roster,
    };
    let options = Options {
        base: base.clone(),
        against: against.clone(),
        submissions: args
            .submissions
            .map(|path| vec![path])
            .or(own.map(|own| own.submissions.clone()))
            .unwrap_or(vec!["submissions".into()]),
        problems: args
            .problems
            .map(|path| vec![path])
            .or(own.map(|own| own.problems.clone()))
            .unwrap_or_default(),
        most: (args.top > 0).then_some(args.top),
        out: args.out.unwrap_or(own.map_or("report".into(), Assignment::report_folder).join("similar")),
        roster: args.roster.or(roster),
        layout: args.layout.or(own.and_then(|own| own.layout.clone())),
        assignment,
        running: Running::without_cache(encoding),
    };
    let survey = compare(&options, &console::progress())?;
    match args.json {
        true => console::print_json(&survey)?,
        false => console::print(|out| similar::terminal(&survey, console::width(), out))?,
    }
    console::warn_briefly(&survey.notices, &format!("{} has every warning in full", similar::PAGE_FILE));
    console::note(&format!("Wrote the pairs; open {}", options.out.join(similar::PAGE_FILE).display()));
    Ok(Exit::Done)
}
