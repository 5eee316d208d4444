//! `grader export`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::show::read_report;
use super::{Exit, console, interrupt};
use crate::report::model::Report;
use crate::report::publish::{Outbox, PAGE_FILE, REPORT_FILE};
use crate::report::{gradescope, html, junit, markdown, upload, xlsx};
use crate::units::count;

/// Write another format from the last report, without grading again
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader export xlsx\n  grader export moodle --sheet worksheet.csv")]
pub struct Args {
    #[arg(value_enum, ignore_case = true)]
    format: Format,
    /// The report's folder, or its report.json [default: --out if that holds one, else report]
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Where the files go [default: report/export]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// For moodle and canvas: the worksheet or gradebook that you downloaded, to be filled in
    #[arg(long, value_name = "FILE")]
    sheet: Option<PathBuf>,
    /// For canvas: the assignment's column, if there are several
    #[arg(long, value_name = "TITLE")]
    column: Option<String>,
    /// For gradescope: whose results, if the report has several students
    #[arg(long, value_name = "ID")]
    student: Option<String>,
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
    /// moodle.csv, the offline grading worksheet filled in
    Moodle,
    /// canvas.csv, the gradebook filled in
    Canvas,
}

pub fn run(args: Args) -> Result<Exit> {
    interrupt::watch()?;
    let beside_output = args.out.clone().filter(|out| out.join(REPORT_FILE).exists());
    let source = args.report.clone().or(beside_output).unwrap_or("report".into());
    let report = read_report(&source)?;
    ensure!(
        report.shard.is_none(),
        "{} is only a shard of a class; join the shards with `grader merge` first",
        source.display()
    );
    let out = args.out.clone().unwrap_or("report/export".into());
    let mut outbox = Outbox::open(&out)?;
    let mut add_filled = |name, filled: upload::Filled| {
        console::warn(&filled.warnings);
        outbox.add_bytes(name, &filled.bytes)
    };
    match args.format {
        Format::Moodle => {
            let sheet = args.sheet.context(
                "download the assignment's grading worksheet from Moodle, and pass it with --sheet FILE",
            )?;
            add_filled("moodle.csv", upload::moodle(&report, &sheet)?)
        }
        Format::Canvas => match (&args.sheet, args.column.as_deref()) {
            (Some(sheet), column) => add_filled("canvas.csv", upload::canvas(&report, sheet, column)?),
            (None, column) => add_filled("canvas.csv", upload::canvas_fresh(&report, column)?),
        },
        Format::Json => outbox.add_report(&report),
        Format::Csv => outbox.add_tables(&report),
        Format::Html => outbox.add(PAGE_FILE, |out| html::write(&report, out)),
        Format::Feedback => outbox.add_feedback(&report),
        Format::Xlsx => outbox.add("report.xlsx", |out| xlsx::write(&report, out)),
        Format::Markdown => outbox.add("report.md", |out| markdown::write(&report, out)),
        Format::Junit => outbox.add("junit.xml", |out| junit::write(&report, out)),
        Format::Gradescope => {
            let student = args.student.map_or_else(|| only_student(&report), Ok)?;
            outbox.add("results.json", |out| gradescope::write(&report, &student, out))
        }
    }?;
    console::warn(&Vec::from_iter(report.sandbox_warning().map(String::from)));
    if let stale @ 1.. = report.results.iter().filter(|row| row.stale).count() {
        let rows = count(stale, "row");
        console::warn(&[format!(
            "this holds {rows} graded under other tests or limits; grade everything first"
        )]);
    }
    match &outbox.deliver()?[..] {
        few @ ([_] | [_, _]) => {
            few.iter().for_each(|path| console::note(&format!("Wrote {}", path.display())))
        }
        many => console::note(&format!("Wrote {} to {}", count(many.len(), "file"), out.display())),
    }
    Ok(Exit::Done)
}

fn only_student(report: &Report) -> Result<String> {
    match report.results.first().map(|row| &row.student) {
        Some(first) if report.results.iter().all(|row| row.student == *first) => Ok(first.clone()),
        _ => bail!("Gradescope takes one student's results at a time; choose with --student ID"),
    }
}
