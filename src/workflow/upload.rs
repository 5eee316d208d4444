//! Filling in a course site's sheet, or packing its feedback files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use crate::course::{Assignment, Course};
use crate::export::staging::Staging;
use crate::export::upload::{self, Overwrite};
use crate::gradebook::Gradebook;
use crate::gradebook::upload::Upload;
use crate::notice::Notices;
use crate::people::Site;
use crate::results::exported::Exported;
use crate::submission::roster::Roster;

const NO_WORKSHEET: &str = "download the assignment's grading worksheet from Moodle, and pass it with \
    --sheet FILE; or, if that worksheet is an assignment's `roster`, pass -a NAME";

pub struct Options {
    pub format: Format,
    pub sheet: Option<PathBuf>,
    /// The one problem or manual part whose marks are wanted.
    pub problem: Option<String>,
    /// Whether to replace the site's grades that we did not export.
    pub overwrite: bool,
    /// If there are any, only their grades are overwritten.
    pub students: Vec<String>,
}

pub enum Format {
    Moodle,
    MoodleFeedback,
    Canvas { column: Option<String> },
}

/// Stages the file, and adds the marks that it holds to `exported`.
pub fn run(
    options: &Options,
    book: &Gradebook,
    course: &Course,
    assignment: Option<&Assignment>,
    exported: &mut Exported,
    staging: &mut Staging,
) -> Result<Notices> {
    let marks = || Upload::of(book, options.problem.as_deref());
    let overwrite = &overwrite(options, book)?;
    let (name, filled) = match &options.format {
        Format::Moodle => {
            let (roster, path) =
                site_sheet(options, course, assignment, Site::Moodle)?.context(NO_WORKSHEET)?;
            ("moodle.csv", upload::moodle(&marks()?, roster, path, overwrite, exported)?)
        }
        Format::MoodleFeedback => {
            let worksheet = options.sheet.as_deref().map(|path| read_sheet(course, path)).transpose()?;
            ("moodle-feedback.zip", upload::moodle_feedback(&marks()?, worksheet)?)
        }
        Format::Canvas { column } => {
            let filled = match site_sheet(options, course, assignment, Site::Canvas)? {
                Some((roster, path)) => {
                    let others = other_assignments(options, course, book);
                    upload::canvas(&marks()?, roster, path, column.as_deref(), &others, overwrite, exported)
                }
                None if !options.students.is_empty() => bail!(
                    "without Canvas's gradebook the upload replaces every student's grade; to overwrite only \
                     those that --student names, pass the gradebook with --sheet FILE"
                ),
                None => upload::canvas_fresh(&marks()?, column.as_deref(), exported),
            };
            ("canvas.csv", filled?)
        }
    };
    staging.add_bytes(name, &filled.bytes)?;
    Ok(filled.notices)
}

fn overwrite(options: &Options, book: &Gradebook) -> Result<Overwrite> {
    let id = |student: &String| Ok(book.find_student(student)?.id.to_owned());
    Ok(match options.students.as_slice() {
        _ if !options.overwrite => Overwrite::Nobody,
        [] => Overwrite::Everybody,
        students => Overwrite::Students(students.iter().map(id).collect::<Result<_>>()?),
    })
}

fn other_assignments(options: &Options, course: &Course, book: &Gradebook) -> Vec<String> {
    let Some(own) = &book.report.assignment else { return Vec::new() };
    let names = course.assignments.iter().map(|assignment| assignment.terms.name.clone());
    names.filter(|name| *name != own.name && Some(name) != options.problem.as_ref()).collect()
}

fn read_sheet<'a>(course: &Course, path: &'a Path) -> Result<(Roster, &'a Path)> {
    Ok((Roster::read(path, course.encoding)?, path))
}

/// The sheet to fill in: the one that was given, or else the assignment's own roster if that is the site's.
/// The course's roster will not do, since it was downloaded for another assignment, or before the latest marks.
fn site_sheet<'a>(
    options: &'a Options,
    course: &Course,
    assignment: Option<&'a Assignment>,
    site: Site,
) -> Result<Option<(Roster, &'a Path)>> {
    match (&options.sheet, assignment.and_then(|assignment| assignment.roster.as_ref())) {
        (Some(path), _) => read_sheet(course, path).map(Some),
        (None, Some(path)) if course.roster.as_ref() != Some(path) => {
            Ok(Some(read_sheet(course, path)?).filter(|(roster, _)| roster.site == Some(site)))
        }
        _ => Ok(None),
    }
}
