//! Joining the reports of a course's assignments into one gradebook.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::interrupt;
use crate::course::{Assignment, COURSE_FILE, Course, Terms};
use crate::encoding::Encoding;
use crate::engine::Listener;
use crate::export::staging::Staging;
use crate::export::{csv, xlsx};
use crate::gradebook::term::{Column, Term};
use crate::notice::{Name, Notice};
use crate::results::REPORT_FILE;
use crate::results::totals::Totals;
use crate::text::list;

/// Also returns the files that were written.
pub fn run(out: &Path, encoding: Option<Encoding>, listener: &Listener) -> Result<(Term, Vec<PathBuf>)> {
    interrupt::watch(listener)?;
    let assignments = Course::read(encoding)?.assignments;
    ensure!(!assignments.is_empty(), "there is no [assignment.NAME] in {COURSE_FILE} in this folder");
    let report_of = |assignment: &Assignment| assignment.report_folder().join(REPORT_FILE);
    let (graded, waiting): (Vec<_>, Vec<_>) = assignments.iter().partition(|own| report_of(own).exists());
    let first = assignments[0].name();
    ensure!(!graded.is_empty(), "no assignment is graded yet; start with `grader grade -a {first}`");

    let read = |assignment: &&Assignment| {
        let totals = Totals::read(&report_of(assignment))?;
        Ok(Column { name: assignment.name().into(), weight: assignment.weight, totals })
    };
    let mut term = Term::of(graded.par_iter().map(read).collect::<Result<_>>()?);
    for (assignment, column) in graded.iter().zip(&term.columns) {
        term.notices.extend(outdated(column.totals.terms.as_ref(), Some(assignment)));
    }
    if !waiting.is_empty() {
        let names = list(waiting.iter().map(|assignment| assignment.name()), usize::MAX);
        let text = format!("not graded yet, and so left out of the total: {names}");
        term.notices.push(Notice::new(Name::NotGraded, text));
    }
    let mut staging = Staging::open(out)?;
    staging.add("gradebook.csv", |out| csv::term(&term, out))?;
    staging.add("gradebook.xlsx", |out| xlsx::term(&term, out))?;
    Ok((term, staging.deliver()?))
}

/// A notice, if a report's marks are not those that the course's files would give now.
pub(super) fn outdated(graded: Option<&Terms>, assignment: Option<&Assignment>) -> Option<Notice> {
    let mut changed: Vec<_> =
        graded.iter().flat_map(|terms| terms.changed_sheets()).map(String::as_str).collect();
    let is_same = |now: &Assignment| match graded {
        Some(then) => then.settings == now.terms.settings,
        None => now.terms.due.is_none() && now.terms.manual.is_empty() && now.marks.is_none(),
    };
    changed.extend(assignment.filter(|now| !is_same(now)).map(|_| COURSE_FILE));
    let name = assignment.map(Assignment::name).or(graded.map(|terms| terms.name.as_str()))?;
    let advice = format!("`grader grade -a {name}` brings its marks up to date");
    let text = format!("{name} was graded before the last change to {}; {advice}", changed.join(" and "));
    (!changed.is_empty()).then(|| Notice::new(Name::ReportOutdated, text))
}
