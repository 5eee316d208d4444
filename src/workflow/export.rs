//! Writing another format from a stored report.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::gradebook::outdated;
use super::interrupt;
use crate::course::{Assignment, Course};
use crate::encoding::Encoding;
use crate::engine::Listener;
use crate::export::staging::{GRADES_FILE, Staging};
use crate::export::{gradescope, junit, markdown, upload, xlsx};
use crate::gradebook::Gradebook;
use crate::gradebook::upload::Upload;
use crate::notice::{Name, Notice, Notices};
use crate::results::{self, REPORT_FILE, Report};
use crate::submission::Site;
use crate::submission::roster::Roster;
use crate::units::count;

const NO_WORKSHEET: &str = "download the assignment's grading worksheet from Moodle, and pass it with \
    --sheet FILE; or, if that worksheet is an assignment's `roster`, pass -a NAME";

pub struct Options {
    pub target: Target,
    pub report: PathBuf,
    pub out: PathBuf,
    pub encoding: Option<Encoding>,
    pub assignment: Option<Assignment>,
    /// For an upload: the one problem or manual part whose marks are wanted.
    pub problem: Option<String>,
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
    Moodle { sheet: Option<PathBuf> },
    MoodleFeedback { sheet: Option<PathBuf> },
    Canvas { sheet: Option<PathBuf>, column: Option<String> },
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
    let marks = || Upload::of(book, options.problem.as_deref());
    let mut add_filled = |name, filled: upload::Filled| {
        notices.extend(filled.notices);
        staging.add_bytes(name, &filled.bytes)
    };
    match &options.target {
        Target::Moodle { sheet } => {
            let (roster, path) = site_sheet(options, sheet, Site::Moodle)?.context(NO_WORKSHEET)?;
            add_filled("moodle.csv", upload::moodle(&marks()?, roster, path)?)
        }
        Target::MoodleFeedback { sheet } => {
            let worksheet = sheet.as_deref().map(|path| read_sheet(options, path)).transpose()?;
            add_filled("moodle-feedback.zip", upload::moodle_feedback(&marks()?, worksheet)?)
        }
        Target::Canvas { sheet, column } => {
            let filled = match site_sheet(options, sheet, Site::Canvas)? {
                Some((roster, path)) => upload::canvas(
                    &marks()?,
                    roster,
                    path,
                    column.as_deref(),
                    &other_assignments(options, &report)?,
                ),
                None => upload::canvas_fresh(&marks()?, column.as_deref()),
            };
            add_filled("canvas.csv", filled?)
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

fn other_assignments(options: &Options, report: &Report) -> Result<Vec<String>> {
    let Some(own) = &report.assignment else { return Ok(Vec::new()) };
    let names =
        Course::read(options.encoding)?.assignments.into_iter().map(|assignment| assignment.terms.name);
    Ok(names.filter(|name| *name != own.name && Some(name) != options.problem.as_ref()).collect())
}

fn read_sheet<'a>(options: &Options, path: &'a Path) -> Result<(Roster, &'a Path)> {
    Ok((Roster::read(path, Course::read(options.encoding)?.encoding)?, path))
}

/// The sheet to fill in: the one that was `given`, or else the assignment's own roster if that is the site's.
/// The course's roster will not do, since it was downloaded for another assignment, or before the latest marks.
fn site_sheet<'a>(
    options: &'a Options,
    given: &'a Option<PathBuf>,
    site: Site,
) -> Result<Option<(Roster, &'a Path)>> {
    match (given, options.assignment.as_ref().and_then(|assignment| assignment.roster.as_ref())) {
        (Some(path), _) => read_sheet(options, path).map(Some),
        (None, Some(path)) if Course::read(options.encoding)?.roster.as_ref() != Some(path) => {
            Ok(Some(read_sheet(options, path)?).filter(|(roster, _)| roster.site == Some(site)))
        }
        _ => Ok(None),
    }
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
