//! [`Context`]: the course that a report belongs to.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::archive::is_zip;
use crate::course::{Assignment, COURSE_FILE, Course};
use crate::encoding::Encoding;
use crate::results::{Report, Setup};

pub struct Context {
    pub course: Course,
    pub assignment: Option<Assignment>,
    /// The report's folder.
    pub place: PathBuf,
}

/// Why a report is not compared with today's files, as the rest of a sentence.
pub struct Reason(pub String);

impl Context {
    /// For the report of one of this course's assignments.
    pub fn of_assignment(
        report: &Report,
        place: &Path,
        course: &Course,
        assignment: &Assignment,
    ) -> Result<Self, Reason> {
        if report.assignment.as_ref().is_none_or(|terms| terms.name != assignment.name()) {
            return Err(Reason(format!("it was not made for the assignment {}", assignment.name())));
        }
        let mut course = course.clone();
        course.encoding = report.setup.as_ref().and_then(|setup| setup.encoding).or(course.encoding);
        Ok(Self { course, assignment: Some(assignment.clone()), place: place.into() })
    }

    /// For a report that says itself where its course is.
    pub fn of_report(
        report: &Report,
        place: &Path,
        encoding: Option<Encoding>,
    ) -> Result<Result<Self, Reason>> {
        let here = std::env::current_dir()?;
        let real = place.canonicalize()?;
        let folder = report.setup.as_ref().map_or(here.clone(), |setup| setup.course_folder(&real));
        let encoding = encoding.or(report.setup.as_ref().and_then(|setup| setup.encoding));
        let course = Course::read_in(if folder == here { Path::new("") } else { &folder }, encoding)?;
        let assignment =
            report.assignment.as_ref().map(|terms| course.assignment(&terms.name).map_err(|_| &terms.name));
        let is_own_folder =
            |own: &Assignment| own.report_folder().canonicalize().is_ok_and(|own| own == real);
        Ok(match assignment {
            Some(Err(name)) => Err(Reason(format!("{COURSE_FILE} has no assignment {name}"))),
            Some(Ok(own)) if report.setup.is_some() || is_own_folder(own) => {
                Self::of_assignment(report, place, &course, own)
            }
            None if report.setup.is_some() => Ok(Self { course, assignment: None, place: place.into() }),
            _ => Err(Reason(
                "an earlier release wrote it, which did not record all that it was graded with".into(),
            )),
        })
    }

    /// The paths that the command line gave, or else the assignment's.
    pub fn paths(&self, given: &[String], own: fn(&Assignment) -> &Vec<PathBuf>) -> Vec<PathBuf> {
        match &self.assignment {
            Some(assignment) if given.is_empty() => own(assignment).clone(),
            _ => given.iter().map(|path| self.course.folder.join(path)).collect(),
        }
    }
}

/// The class list for these submissions. Without an assignment, one file is being tried out, and is no class.
pub fn roster_for(
    course: &Course,
    assignment: Option<&Assignment>,
    setup: &Setup,
    submissions: &[PathBuf],
) -> Option<PathBuf> {
    match (&setup.roster, assignment) {
        (Some(given), _) => Some(course.folder.join(given)),
        (None, Some(own)) => own.roster.clone(),
        (None, None) => course.roster.clone().filter(|_| !is_one_file(submissions)),
    }
}

pub fn is_one_file(submissions: &[PathBuf]) -> bool {
    matches!(submissions, [only] if only.is_file() && !is_zip(only))
}

/// An empty folder is what archiving often leaves.
pub fn are_gone(paths: &[PathBuf]) -> bool {
    let is_empty = |path: &PathBuf| path.read_dir().is_ok_and(|mut inside| inside.next().is_none());
    paths.iter().all(|path| matches!(path.try_exists(), Ok(false)) || is_empty(path))
}
