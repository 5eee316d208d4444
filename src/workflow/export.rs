//! Writing another format from a stored report.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use itertools::Itertools;

use super::current::{Current, folder_of};
use super::{interrupt, upload};
use crate::course::{Assignment, Course};
use crate::encoding::Encoding;
use crate::engine::Listener;
use crate::export::staging::{GRADES_FILE, Staging};
use crate::export::{gradescope, html, junit, markdown, xlsx};
use crate::gradebook::Gradebook;
use crate::notice::{Name, Notice, Notices};
use crate::results::{self, REPORT_FILE, Report, report_file};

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
    FeedbackHtml,
    Xlsx,
    Markdown,
    Junit,
    Gradescope { student: Option<String> },
    Upload(upload::Options),
}

/// Returns the files that were written, and notices.
pub fn run(options: &Options, listener: &Listener) -> Result<(Vec<PathBuf>, Notices)> {
    interrupt::watch(listener)?;
    // Two uploads at once must not lose each other's record of what they exported.
    let own_files = match &options.target {
        Target::Upload(_) => lock_report(&options.report),
        _ => None,
    };
    let mut current = Current::read(&options.report, options.assignment.as_ref(), options.encoding)?;
    current.ensure_whole()?;
    let mut staging = Staging::open(&options.out)?;
    let mut notices = Notices::default();
    match (&options.target, own_files) {
        (Target::Upload(own), own_files) => {
            notices = add_upload(options, own, &mut current, own_files, &mut staging)?
        }
        _ => current.refresh(),
    }
    let report = &current.report;
    let book = &Gradebook::of(report);
    match &options.target {
        Target::Upload(_) => Ok(()),
        Target::Json => {
            notices.extend(keep_other_marks(report, &options.out, &mut staging)?);
            staging.add_report(book)
        }
        Target::Csv => staging.add_tables(book),
        Target::Html => staging.add_page(book, &options.report),
        Target::Feedback => staging.add_feedback(book),
        Target::FeedbackHtml => staging.add_letters(html::letter::files(book)),
        Target::Xlsx => staging.add("report.xlsx", |out| xlsx::write(book, out)),
        Target::Markdown => staging.add("report.md", |out| markdown::write(book, out)),
        Target::Junit => staging.add("junit.xml", |out| junit::write(book, out)),
        Target::Gradescope { student } => {
            let student = student.as_deref().map_or_else(|| only_student(report), Ok)?;
            staging.add("results.json", |out| gradescope::write(book, student, out))
        }
    }?;
    notices.extend(report.sandbox_warning().map(|text| Notice::new(Name::NoSandbox, text)));
    notices.extend(current.notices.iter().cloned());
    if !matches!(options.target, Target::Gradescope { .. }) {
        notices.extend(book.about_unknown_marks());
    }
    Ok((staging.deliver()?, notices))
}

/// `None` if there is no report, or its folder cannot be written.
fn lock_report(path: &Path) -> Option<Staging> {
    let file = Some(report_file(path)).filter(|file| file.exists())?;
    let mut staging = Staging::open(folder_of(&file)).ok()?;
    staging.lock().ok().map(|()| staging)
}

/// Stages the upload, and stores in the report what it holds. That comes first, since a grade that went out
/// unrecorded would later be taken for one that the teacher set on the site.
fn add_upload(
    options: &Options,
    upload: &upload::Options,
    current: &mut Current,
    own_files: Option<Staging>,
    staging: &mut Staging,
) -> Result<Notices> {
    let course = Course::read(options.encoding)?;
    let mut exported = current.report.exported.clone();
    let book = Gradebook::of(&current.report);
    let filled = upload::run(upload, &book, &course, options.assignment.as_ref(), &mut exported, staging);
    let is_new = filled.is_ok() && exported != current.report.exported;
    if is_new {
        current.report.exported = exported;
    }
    let must_store = is_new || current.has_new_marks && current.has_own_files();
    match own_files {
        _ if !must_store => {}
        Some(own_files) => current.store(own_files)?,
        None => {
            let text = format!(
                "{} cannot be written, so it keeps its earlier marks, and a later upload will not know of this one",
                options.report.display()
            );
            current.notices.push(Notice::new(Name::ReportNotWritten, text));
        }
    }
    filled
}

/// Sets aside a class's report that the export would replace, if it may have teacher's marks that `report` lacks.
fn keep_other_marks(report: &Report, out: &Path, staging: &mut Staging) -> Result<Option<Notice>> {
    staging.lock()?;
    let loses_nothing = |other: Report| {
        other
            .entries
            .iter()
            .all(|own| report.entries.iter().any(|kept| kept.gives_same(own) && kept.note == own.note))
    };
    let holds_class = out.join(GRADES_FILE).exists() && out.join(REPORT_FILE).exists();
    if !holds_class || results::read(out).is_ok_and(loses_nothing) {
        return Ok(None);
    }
    let aside = staging.set_report_aside()?;
    let out = out.display();
    let text =
        format!("the report in {out} may hold other marks that you set by hand, so it is kept as {aside}");
    Ok(Some(Notice::new(Name::ReportSetAside, text).in_file(aside)))
}

fn only_student(report: &Report) -> Result<&str> {
    let graded = report.results.iter().filter(|row| row.is_graded()).map(|row| row.student.as_str());
    graded
        .dedup()
        .exactly_one()
        .ok()
        .context("Gradescope takes one student's results at a time; choose with --student ID")
}
