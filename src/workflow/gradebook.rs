//! Joining the reports of a course's assignments into one gradebook.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::current::Current;
use super::interrupt;
use crate::course::{COURSE_FILE, Course};
use crate::encoding::Encoding;
use crate::engine::Listener;
use crate::export::staging::Staging;
use crate::export::{csv, xlsx};
use crate::gradebook::Gradebook;
use crate::gradebook::term::{Rules, Term};
use crate::notice::{Name, Notice};
use crate::text::list;

/// Also returns the files that were written.
pub fn run(out: &Path, encoding: Option<Encoding>, listener: &Listener) -> Result<(Term, Vec<PathBuf>)> {
    interrupt::watch(listener)?;
    let course = Course::read(encoding)?;
    let first = course.assignments.first();
    let first =
        first.with_context(|| format!("there is no [assignment.NAME] in {COURSE_FILE} in this folder"))?;
    let mut graded = Vec::new();
    let mut waiting = Vec::new();
    for (assignment, current) in course.assignments.iter().zip(Current::of_term(&course)) {
        match current {
            Some(current) => {
                graded.push((assignment, current.with_context(|| assignment.name().to_owned())?))
            }
            None => waiting.push(assignment.name()),
        }
    }
    ensure!(!graded.is_empty(), "no assignment is graded yet; start with `grader grade -a {}`", first.name());
    graded.par_iter_mut().for_each(|(_, current)| current.refresh());

    let books =
        graded.par_iter().map(|(own, current)| (own.name(), own.weight, Gradebook::of(&current.report)));
    let mut term = Term::of(
        &books.collect::<Vec<_>>(),
        Rules { free_days: course.free_days, drop_lowest: course.drop_lowest },
    );
    for (assignment, current) in &graded {
        let named = |notice: &Notice| Notice {
            text: format!("{}: {}", assignment.name(), notice.text),
            ..notice.clone()
        };
        term.notices.extend(current.notices.iter().map(named));
    }
    if !waiting.is_empty() {
        let text = format!("not graded yet, and so left out of the total: {}", list(waiting, usize::MAX));
        term.notices.push(Notice::new(Name::NotGraded, text));
    }
    // Freeing a term's reports takes a tenth of the command's time, so it is done in parallel.
    graded.into_par_iter().for_each(drop);
    let mut staging = Staging::open(out)?;
    staging.add("gradebook.csv", |out| csv::term(&term, out))?;
    staging.add("gradebook.xlsx", |out| xlsx::term(&term, out))?;
    Ok((term, staging.deliver()?))
}
