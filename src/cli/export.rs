//! `grader export`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::flags::{Text, WhichAssignment};
use super::{Exit, console};
use crate::course::Assignment;
use crate::results::REPORT_FILE;
use crate::units::count;
use crate::workflow::export::{self, Options, Target};

/// Write another format from the last report, without grading again
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grader export xlsx\n  grader export moodle -a hw1 --sheet worksheet.csv"
)]
pub struct Args {
    #[arg(value_enum, ignore_case = true)]
    format: Format,
    #[command(flatten)]
    which: WhichAssignment,
    /// The report's folder, or its report.json [default: --out if that holds one, else report]
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Where the files go [default: report/export, or report/NAME/export]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// For an upload: the worksheet or gradebook that you downloaded, to be filled in
    #[arg(long, value_name = "FILE")]
    sheet: Option<PathBuf>,
    /// For an upload: only this problem's or manual part's marks
    #[arg(long, value_name = "ID")]
    problem: Option<String>,
    /// For canvas: the assignment's column, if there are several
    #[arg(long, value_name = "TITLE")]
    column: Option<String>,
    /// For gradescope: whose results, if the report has several students
    #[arg(long, value_name = "ID")]
    student: Option<String>,
    #[command(flatten)]
    text: Text,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// report.json, in the current format
    Json,
    /// grades.csv and tests.csv
    Csv,
    /// report.html
    Html,
    /// A file for each student
    Feedback,
    /// report.xlsx, with a coloured sheet per problem
    Xlsx,
    /// report.md
    #[value(alias = "md")]
    Markdown,
    /// junit.xml
    Junit,
    /// results.json, for an autograder
    Gradescope,
    /// moodle.csv, the offline grading worksheet filled in with marks and comments
    Moodle,
    /// moodle-feedback.zip, for Moodle's upload of feedback files
    MoodleFeedback,
    /// canvas.csv, the gradebook filled in
    Canvas,
}

pub fn run(args: Args) -> Result<Exit> {
    let is_upload = matches!(args.format, Format::Moodle | Format::MoodleFeedback | Format::Canvas);
    ensure!(is_upload || args.problem.is_none(), "--problem is only for moodle, moodle-feedback and canvas");
    let target = match args.format {
        Format::Json => Target::Json,
        Format::Csv => Target::Csv,
        Format::Html => Target::Html,
        Format::Feedback => Target::Feedback,
        Format::Xlsx => Target::Xlsx,
        Format::Markdown => Target::Markdown,
        Format::Junit => Target::Junit,
        Format::Gradescope => Target::Gradescope { student: args.student },
        Format::Canvas => Target::Canvas { sheet: args.sheet, column: args.column },
        Format::Moodle => Target::Moodle { sheet: args.sheet },
        Format::MoodleFeedback => Target::MoodleFeedback { sheet: args.sheet },
    };
    let beside_output = args.out.clone().filter(|out| out.join(REPORT_FILE).exists());
    let assignment = args.which.read(args.text.encoding)?;
    let own = assignment.as_ref().map(Assignment::report_folder);
    let report = args.report.or(own.clone()).or(beside_output).unwrap_or("report".into());
    let out = args.out.unwrap_or(own.unwrap_or("report".into()).join("export"));
    let options =
        Options { target, report, out, encoding: args.text.encoding, assignment, problem: args.problem };
    let (written, warnings) = export::run(&options, &console::progress())?;
    console::warn(&warnings);
    match &written[..] {
        [_] | [_, _] => written.iter().for_each(|path| console::note(&format!("Wrote {}", path.display()))),
        _ => console::note(&format!("Wrote {} to {}", count(written.len(), "file"), options.out.display())),
    }
    Ok(Exit::Done)
}
