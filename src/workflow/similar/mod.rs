//! Finding the pairs of a class that are most alike. No program is run, and no report is touched.

mod programs;
mod reader;

use std::path::PathBuf;

use anyhow::Result;

use self::programs::{add_programs, base_files, class_for};
use self::reader::Reader;
use super::options::Running;
use super::session::{ANY_TIME_LIMIT, ClassLocation, Session};
use crate::course::{Assignment, DatesSheet, Layout};
use crate::engine::{Event, Listener};
use crate::export::staging::Staging;
use crate::export::{html, similar};
use crate::notice::{Name, Notice};
use crate::problem::{self, Problem};
use crate::similarity::{self, Class, Starter, Survey};

pub struct Options {
    pub submissions: Vec<PathBuf>,
    /// Without any, all of a student's sources are one program.
    pub problems: Vec<PathBuf>,
    pub base: Vec<PathBuf>,
    pub against: Vec<PathBuf>,
    /// `None` for every pair that has something in common.
    pub most: Option<usize>,
    pub out: PathBuf,
    pub roster: Option<PathBuf>,
    pub layout: Option<Layout>,
    pub assignment: Option<Assignment>,
    pub running: Running,
}

pub fn run(options: &Options, listener: &Listener) -> Result<Survey> {
    let mut session = Session::new(&options.running, listener)?;
    session.problems = load(&session, &options.problems)?;
    session.hide(
        [&options.out].into_iter().chain(&options.problems).chain(&options.base).chain(&options.against),
    );
    let reader = Reader::new(session.course.encoding);
    let mut starter = Starter::default();
    for path in &options.base {
        starter.add(&base_files(&mut session, &reader, path)?);
    }
    let mut classes =
        Vec::from_iter(session.problems.iter().map(|problem| class_for(problem, &starter, &reader)));
    if classes.is_empty() {
        classes.push(Class { problem: String::new(), programs: Vec::new(), starter });
    }

    let assignment = options.assignment.as_ref();
    let read_dates =
        |path: &PathBuf| DatesSheet::read(path, session.course.encoding, &mut Default::default());
    let dates = assignment.and_then(|own| own.dates.as_ref()).map(read_dates).transpose()?;
    let roster = options.roster.as_deref();
    let layout = options.layout.as_ref();
    let location = ClassLocation {
        paths: &options.submissions,
        roster,
        layout,
        assignment,
        dates: dates.as_ref(),
        is_one_student: false,
    };
    let class = session.find_class(&location)?;
    add_programs(&mut classes, &class, None, &mut session, &reader);
    for path in &options.against {
        let earlier = session.find_class(&ClassLocation::at(path))?;
        add_programs(&mut classes, &earlier, Some(path), &mut session, &reader);
    }
    if classes.iter().all(|class| class.programs.len() < 2) {
        session.warnings.push(Notice::new(Name::NothingToCompare, "no problem has two programs to compare"));
    }

    let mut staging = Staging::open(&options.out)?;
    session.tell(Event::Busy("comparing the submissions"));
    let mut survey = similarity::survey(classes, options.most);
    survey.notices = session.warnings.clone();
    survey.notices.extend(reader.into_notices());
    staging.add(similar::PAGE_FILE, |out| html::similar::write(&survey, out))?;
    staging.add("pairs.csv", |out| similar::csv(&survey, out))?;
    staging.deliver().map(|_| survey)
}

fn load(session: &Session, paths: &[PathBuf]) -> Result<Vec<Problem>> {
    let course = &session.course;
    let scratch = &session.scratch;
    let time_limit = Some(ANY_TIME_LIMIT);
    let request =
        problem::Request { paths, course, time_limit, memory_limit: None, scratch, needs_tests: false };
    let problem::Loaded { problems, refused, .. } = problem::load(&request)?;
    problem::Refused::into_error(refused).map(|()| problems)
}
