//! Reading the problems and the submissions that a report's rows came from.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use super::context::{Context, are_gone, is_one_file, roster_for};
use crate::course::{Course, DatesSheet, MARKING_FOLDER};
use crate::problem::Refused;
use crate::results::{HandIns, Origin, Problem, Reading, Report, Setup};
use crate::units::Size;
use crate::workflow::options::Problems;
use crate::workflow::session::{ClassLocation, Session};

/// What a report's readings share.
pub struct Shared<'a> {
    pub context: &'a Context,
    pub report: &'a Report,
    pub setup: &'a Setup,
    pub dates: Option<&'a DatesSheet>,
}

pub fn read(shared: &Shared, origin: &Origin, wants_class: bool) -> Result<Reading> {
    let Shared { context, report, setup, dates } = *shared;
    let mut reading = Reading { origin: origin.clone(), ..Reading::default() };
    let problems = Problems {
        paths: context.paths(&origin.problems, |own| &own.problems),
        only: Vec::new(),
        time_limit: origin.time_limit_ns.map(Duration::from_nanos),
        memory_limit: origin.memory_limit_bytes.map(Size::bytes),
    };
    if are_gone(&problems.paths) {
        return Ok(reading);
    }
    let mut session = with_all_problems(&context.course, &problems)?;
    // No row can have been graded on a problem that is refused now.
    let unusable = |own| Problem { fingerprint: String::new(), time_limit_ms: 0, ..Problem::stated(own) };
    let stated = session.problems.iter().map(Problem::stated).chain(session.unusable.iter().map(unusable));
    reading.problems = Some(stated.collect());

    let assignment = context.assignment.as_ref();
    let submissions = context.paths(&origin.submissions, |own| &own.submissions);
    let roster = roster_for(&context.course, assignment, setup, &submissions);
    let is_given_roster_gone = setup.roster.is_some() && roster.as_ref().is_some_and(|path| !path.is_file());
    if !wants_class || are_gone(&submissions) || is_given_roster_gone {
        return Ok(reading);
    }
    session.problems.append(&mut session.unusable);
    if is_one_file(&submissions) {
        let is_graded = |id: &String| {
            report.results.iter().any(|row| row.origin == *origin && row.grading.problem == *id)
        };
        session.problems.retain(|problem| is_graded(&problem.id));
    }
    let given = setup
        .cache
        .iter()
        .chain(setup.overrides.iter().map(|sheet| &sheet.path))
        .filter(|path| !path.is_empty());
    let given = given.chain([&setup.report]).map(|path| context.course.folder.join(path));
    let sheets = assignment.into_iter().flat_map(|own| own.marks.iter().chain(&own.dates).cloned());
    session.hide([&session.course.folder.join(MARKING_FOLDER)]);
    session.hide(&Vec::<PathBuf>::from_iter(given.chain(sheets).chain([context.place.clone()])));
    if !session.problems.is_empty() {
        let layout = origin.layout.as_ref().or(assignment.and_then(|own| own.layout.as_ref()));
        let location = ClassLocation {
            paths: &submissions,
            roster: roster.as_deref(),
            layout,
            assignment,
            dates,
            is_one_student: false,
        };
        reading.class = Some(HandIns::of(&session.find_class(&location)?, &session.problems));
    }
    Ok(reading)
}

/// A problem with a mistake is among the session's `unusable` ones.
pub fn with_all_problems(course: &Course, problems: &Problems) -> Result<Session> {
    let mut session = Session::only_reading(course.clone())?;
    let mut refused = session.load(problems)?;
    session.do_without(problems, &mut refused, |_| true)?;
    Refused::into_error(refused).map(|()| session)
}
