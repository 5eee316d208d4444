//! Writing another format from a stored report.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::interrupt;
use crate::batch::Listener;
use crate::course::Course;
use crate::encoding::Encoding;
use crate::export::outbox::{GRADES_FILE, Outbox, PAGE_FILE};
use crate::export::{gradescope, html, junit, markdown, upload, xlsx};
use crate::gradebook::Gradebook;
use crate::results::{self, REPORT_FILE, Report};
use crate::submission::roster::Roster;
use crate::units::count;

#[derive(Serialize, Deserialize)]
pub struct Options {
    pub target: Target,
    pub report: PathBuf,
    pub out: PathBuf,
    pub encoding: Option<Encoding>,
}

#[derive(Serialize, Deserialize)]
pub enum Target {
    Json,
    Csv,
    Html,
    Feedback,
    Xlsx,
    Markdown,
    Junit,
    Gradescope { student: Option<String> },
    Moodle { sheet: PathBuf },
    Canvas { sheet: Option<PathBuf>, column: Option<String> },
}

/// The report in a folder, or that file itself.
pub fn read_report(path: &Path) -> Result<Report> {
    let is_there = path.is_file() || path.join(REPORT_FILE).exists();
    let shown = path.display();
    ensure!(is_there, "there is no report in {shown}; run `grader grade` first, or pass --report DIR");
    results::read(path)
}

/// Returns the files that were written, and warnings.
pub fn run(options: &Options, listener: &Listener) -> Result<(Vec<PathBuf>, Vec<String>)> {
    interrupt::watch(listener)?;
    let report = read_report(&options.report)?;
    let (is_whole, shown) = (report.shard.is_none(), options.report.display());
    ensure!(is_whole, "{shown} is only a shard of a class; join the shards with `grader merge` first");
    let (book, mut outbox, mut warnings) = (&Gradebook::of(&report), Outbox::open(&options.out)?, Vec::new());
    let read_sheet = |path: &Path| Roster::read(path, Course::read(options.encoding)?.encoding);
    let mut add_filled = |name, filled: upload::Filled| {
        warnings.extend(filled.warnings);
        outbox.add_bytes(name, &filled.bytes)
    };
    match &options.target {
        Target::Moodle { sheet } => {
            add_filled("moodle.csv", upload::moodle(book, read_sheet(sheet)?, sheet)?)
        }
        Target::Canvas { sheet: Some(sheet), column } => {
            add_filled("canvas.csv", upload::canvas(book, read_sheet(sheet)?, sheet, column.as_deref())?)
        }
        Target::Canvas { sheet: None, column } => {
            add_filled("canvas.csv", upload::canvas_fresh(book, column.as_deref())?)
        }
        Target::Json => {
            warnings.extend(keep_other_marks(&report, &options.out, &mut outbox)?);
            outbox.add_report(book)
        }
        Target::Csv => outbox.add_tables(book),
        Target::Html => outbox.add(PAGE_FILE, |out| html::write(book, out)),
        Target::Feedback => outbox.add_feedback(book),
        Target::Xlsx => outbox.add("report.xlsx", |out| xlsx::write(book, out)),
        Target::Markdown => outbox.add("report.md", |out| markdown::write(book, out)),
        Target::Junit => outbox.add("junit.xml", |out| junit::write(book, out)),
        Target::Gradescope { student } => {
            let student = student.as_deref().map_or_else(|| only_student(&report), Ok)?;
            outbox.add("results.json", |out| gradescope::write(book, student, out))
        }
    }?;
    warnings.extend(report.sandbox_warning().map(String::from));
    if let stale @ 1.. = report.results.iter().filter(|row| row.stale).count() {
        let rows = count(stale, "row");
        warnings
            .push(format!("this holds {rows} graded under other tests or limits; grade everything first"));
    }
    Ok((outbox.deliver()?, warnings))
}

/// Sets aside a class's report that the export would replace, if it may have teacher's marks that `report` lacks.
fn keep_other_marks(report: &Report, out: &Path, outbox: &mut Outbox) -> Result<Option<String>> {
    outbox.lock()?;
    let loses_nothing = |other: Report| other.overrides.iter().all(|own| report.overrides.contains(own));
    let holds_class = out.join(GRADES_FILE).exists() && out.join(REPORT_FILE).exists();
    if !holds_class || results::read(out).is_ok_and(loses_nothing) {
        return Ok(None);
    }
    let (aside, out) = (outbox.set_report_aside()?, out.display());
    Ok(Some(format!("the report in {out} may have other teacher's marks, so it is kept as {aside}")))
}
fn only_student(report: &Report) -> Result<&str> {
    match report.results.first().map(|row| &row.student) {
        Some(first) if report.results.iter().all(|row| row.student == *first) => Ok(first),
        _ => bail!("Gradescope takes one student's results at a time; choose with --student ID"),
    }
}
