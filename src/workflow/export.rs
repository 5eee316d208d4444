//! Writing another format from a stored report.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::gradebook::outdated;
use super::{interrupt, upload};
use crate::course::{Assignment, Course};
use crate::encoding::Encoding;
use crate::engine::Listener;
use crate::export::staging::{GRADES_FILE, Staging};
use crate::export::{gradescope, junit, markdown, xlsx};
use crate::gradebook::Gradebook;
use crate::notice::{Name, Notice, Notices};
use crate::results::{self, REPORT_FILE, Report};
use crate::units::count;

pub struct Options {
    pub target: Target,
    pub report: PathBuf,
    pub out: PathBuf,
    pub encoding: Option<Encoding>,
    pub assignment: Option<Assignment>,
}

pub enum Target {
    Json,
    Csv,
    Html,
    Feedback,
    Xlsx,
    Markdown,
    Junit,
    Gradescope { student: Option<String> },
    Upload(upload::Options),
}

/// The report in a folder, or that file itself.
pub fn read_report(path: &Path) -> Result<Report> {
    let is_there = path.is_file() || path.join(REPORT_FILE).exists();
    let shown = path.display();
    let advice = "run `grader grade` first, or pass --assignment NAME or --report DIR";
    ensure!(is_there, "there is no report in {shown}; {advice}");
    results::read(path)
}

/// Returns the files that were written, and notices.
pub fn run(options: &Options, listener: &Listener) -> Result<(Vec<PathBuf>, Notices)> {
    interrupt::watch(listener)?;
    let report = read_report(&options.report)?;
    let (is_whole, shown) = (report.shard.is_none(), options.report.display());
    ensure!(is_whole, "{shown} is only a shard of a class; join the shards with `grader merge` first");
    let book = &Gradebook::of(&report);
    let mut staging = Staging::open(&options.out)?;
    let mut notices = Notices::default();
    let mut exported = report.exported.clone();
    match &options.target {
        Target::Upload(own) => {
            let course = Course::read(options.encoding)?;
            notices.extend(upload::run(
                own,
                book,
                &course,
                options.assignment.as_ref(),
                &mut exported,
                &mut staging,
            )?);
            if exported != report.exported {
                let mut own_files = Staging::open(if options.report.is_file() {
                    options.report.parent().unwrap_or(Path::new("."))
                } else {
                    &options.report
                })?;
                own_files.add_report(&Gradebook::of(&Report { exported, ..report.clone() }))?;
                own_files.deliver()?;
            }
            Ok(())
        }
        Target::Json => {
            notices.extend(keep_other_marks(&report, &options.out, &mut staging)?);
            staging.add_report(book)
        }
        Target::Csv => staging.add_tables(book),
        Target::Html => staging.add_page(book, &options.report),
        Target::Feedback => staging.add_feedback(book),
        Target::Xlsx => staging.add("report.xlsx", |out| xlsx::write(book, out)),
        Target::Markdown => staging.add("report.md", |out| markdown::write(book, out)),
        Target::Junit => staging.add("junit.xml", |out| junit::write(book, out)),
        Target::Gradescope { student } => {
            let student = student.as_deref().map_or_else(|| only_student(&report), Ok)?;
            staging.add("results.json", |out| gradescope::write(book, student, out))
        }
    }?;
    notices.extend(report.sandbox_warning().map(|text| Notice::new(Name::NoSandbox, text)));
    notices.extend(outdated(report.assignment.as_ref(), options.assignment.as_ref()));
    if let stale @ 1.. = report.results.iter().filter(|row| row.stale).count() {
        let rows = count(stale, "row");
        let text = format!(
            "this export has {rows} graded under other tests or limits; grade everything again first"
        );
        notices.push(Notice::new(Name::StaleRows, text));
    }
    Ok((staging.deliver()?, notices))
}

/// Sets aside a class's report that the export would replace, if it may have teacher's marks that `report` lacks.
fn keep_other_marks(report: &Report, out: &Path, staging: &mut Staging) -> Result<Option<Notice>> {
    staging.lock()?;
    let loses_nothing = |other: Report| other.overrides.iter().all(|own| report.overrides.contains(own));
    let holds_class = out.join(GRADES_FILE).exists() && out.join(REPORT_FILE).exists();
    if !holds_class || results::read(out).is_ok_and(loses_nothing) {
        return Ok(None);
    }
    let (aside, out) = (staging.set_report_aside()?, out.display());
    let text =
        format!("the report in {out} may hold other marks that you set by hand, so it is kept as {aside}");
    Ok(Some(Notice::new(Name::ReportSetAside, text).in_file(aside)))
}

fn only_student(report: &Report) -> Result<&str> {
    match report.results.first().map(|row| &row.student) {
        Some(first) if report.results.iter().all(|row| row.student == *first) => Ok(first),
        _ => bail!("Gradescope takes one student's results at a time; choose with --student ID"),
    }
}
