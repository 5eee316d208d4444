//! `grader export`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::flags::{Text, WhichAssignment};
use super::{Exit, console};
use crate::course::Assignment;
use crate::notice::{Name, Notice, Notices};
use crate::results::REPORT_FILE;
use crate::units::count;
use crate::workflow::export::{self, Options, Target};
use crate::workflow::upload;

/// Write today's marks and the last results in another format, without grading again
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  grader export xlsx\n  grader export moodle -a hw1 --sheet worksheet.csv"
)]
pub struct Args {
    /// The format to write
    #[arg(value_enum, ignore_case = true)]
    format: Format,
    #[command(flatten)]
    which: WhichAssignment,
    /// The report's folder, or its report.json [default: the --out folder if it holds a report; otherwise report]
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// The folder to write the files to [default: report/export, or report/NAME/export]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// For Moodle or Canvas: the worksheet or gradebook that you downloaded from the site [default for moodle and canvas with -a: the assignment's own `roster`, if it is that site's sheet]
    #[arg(long, value_name = "FILE")]
    sheet: Option<PathBuf>,
    /// For Moodle or Canvas: export the marks of only this problem, or this part marked by hand
    #[arg(long, value_name = "ID")]
    problem: Option<String>,
    /// For Canvas: which assignment's column to fill in, if the gradebook has several
    #[arg(long, value_name = "TITLE")]
    column: Option<String>,
    /// For Moodle or Canvas: also replace the site's grades that the grader did not export
    #[arg(long)]
    overwrite: bool,
    /// With --overwrite: replace only this student's grade; may be repeated. For Gradescope: which student's results to write, if the report has several students
    #[arg(long, value_name = "ID")]
    student: Vec<String>,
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
    /// A feedback file for each student
    Feedback,
    /// A page for each student, with the comments beside their code
    FeedbackHtml,
    /// report.xlsx, with a coloured sheet per problem
    Xlsx,
    /// report.md
    #[value(alias = "md")]
    Markdown,
    /// junit.xml
    Junit,
    /// results.json, for a Gradescope autograder
    Gradescope,
    /// moodle.csv, the offline grading worksheet filled in with marks and comments
    Moodle,
    /// moodle-feedback.zip, for Moodle's upload of feedback files
    MoodleFeedback,
    /// canvas.csv, one column of marks for Canvas's gradebook
    Canvas,
}

pub fn run(args: Args) -> Result<Exit> {
    let is_upload = matches!(args.format, Format::Moodle | Format::MoodleFeedback | Format::Canvas);
    ensure!(is_upload || args.problem.is_none(), "--problem is only for moodle, moodle-feedback and canvas");
    let has_grades = matches!(args.format, Format::Moodle | Format::Canvas);
    ensure!(has_grades || !args.overwrite, "--overwrite is only for moodle and canvas");
    ensure!(
        !has_grades || args.overwrite || args.student.is_empty(),
        "an upload is of the whole class; --student only says whose grade --overwrite replaces"
    );
    let upload = |format| {
        Target::Upload(upload::Options {
            format,
            sheet: args.sheet,
            problem: args.problem,
            overwrite: args.overwrite,
            students: args.student.clone(),
        })
    };
    let target = match args.format {
        Format::Json => Target::Json,
        Format::Csv => Target::Csv,
        Format::Html => Target::Html,
        Format::Feedback => Target::Feedback,
        Format::FeedbackHtml => Target::FeedbackHtml,
        Format::Xlsx => Target::Xlsx,
        Format::Markdown => Target::Markdown,
        Format::Junit => Target::Junit,
        Format::Gradescope => {
            ensure!(args.student.len() <= 1, "Gradescope takes one student's results at a time");
            Target::Gradescope { student: args.student.first().cloned() }
        }
        Format::Canvas => upload(upload::Format::Canvas { column: args.column }),
        Format::Moodle => upload(upload::Format::Moodle),
        Format::MoodleFeedback => upload(upload::Format::MoodleFeedback),
    };
    let beside_output = args.out.clone().filter(|out| out.join(REPORT_FILE).exists());
    let assignment = args.which.read(args.text.encoding)?;
    let own = assignment.as_ref().map(Assignment::report_folder);
    let named = args.report.or(own.clone());
    if named.is_none()
        && let Some(folder) = &beside_output
    {
        warn_if_older(folder);
    }
    let report = named.or(beside_output).unwrap_or("report".into());
    let out = args.out.unwrap_or(own.unwrap_or("report".into()).join("export"));
    let options = Options { target, report, out, encoding: args.text.encoding, assignment };
    let (written, notices) = export::run(&options, &console::progress())?;
    console::warn(&notices);
    match &written[..] {
        [_] | [_, _] => written.iter().for_each(|path| console::note(&format!("Wrote {}", path.display()))),
        _ => console::note(&format!("Wrote {} to {}", count(written.len(), "file"), options.out.display())),
    }
    Ok(Exit::Done)
}

/// The report in the output folder may be a copy that an earlier `export json` left there.
fn warn_if_older(folder: &Path) {
    let written = |folder: &Path| folder.join(REPORT_FILE).metadata().and_then(|file| file.modified()).ok();
    if written(folder) < written(Path::new("report")) {
        let shown = folder.display();
        let text = format!(
            "this exports the report in {shown}, but the one in the folder `report` is newer; to export that one, \
             pass --report report"
        );
        console::warn(&Notices::from_iter([Notice::new(Name::ReportOutdated, text)]));
    }
}
