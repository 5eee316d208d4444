//! The migration of a report from before version 1.2, which has no [`Setup`].

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::course::Assignment;
use crate::results::{Codes, GivenSheet, Origin, Reading, Report, Row, Setup};

/// Such a report has only the absolute paths of its last run. One that ends as the course's own is taken for that,
/// since the course may have been moved. Any other that is still there came from the command line.
pub fn given(stored: &Option<String>, own: &[PathBuf]) -> Option<String> {
    let path = Path::new(stored.as_ref()?);
    let real = path.canonicalize().ok()?;
    let is_own = own.iter().any(|own| path.ends_with(own) || own.canonicalize().is_ok_and(|own| own == real));
    stored.clone().filter(|_| !is_own)
}

pub fn of_assignment(report: &mut Report, assignment: &Assignment) {
    if let Some(submissions) = given(&report.submissions_path, &assignment.submissions) {
        let problems = report.problems.iter().map(|problem| problem.path.clone()).collect();
        let origin = Origin { problems, submissions: vec![submissions], ..Origin::default() };
        for row in report.results.iter_mut() {
            row.origin.clone_from(&origin);
        }
    }
    let roster = given(&report.roster_path, assignment.roster.as_slice());
    // If none of the assignment's marks sheets was read, then --overrides gave another.
    let sheets = report.assignment.iter().flat_map(|terms| &terms.sheets);
    let is_among = |path: &String, own: &[PathBuf]| own.iter().any(|own| own == Path::new(path));
    let is_replaced =
        !assignment.marks.is_empty() && !sheets.clone().any(|(path, _)| is_among(path, &assignment.marks));
    let mut others = sheets.filter(|(path, _)| is_replaced && !is_among(path, assignment.dates.as_slice()));
    let overrides =
        others.next().map(|(path, digest)| GivenSheet { path: path.clone(), digest: digest.clone() });
    report.setup = Some(Setup { roster, overrides, ..Setup::default() });
}

/// Without an assignment, its rows are compared with the paths of the run that replaces it.
pub fn of_run(report: &mut Report, run: &Reading) {
    for row in &mut report.results {
        row.origin.clone_from(&run.origin);
        if run.problem(&row.grading.problem).is_none() {
            let own = report.problems.iter().filter(|problem| problem.id == row.grading.problem);
            row.origin.problems = own.map(|problem| problem.path.clone()).collect();
        }
    }
}

/// The code that `earlier` has. Those releases counted other files as a program's, so work that is still what they
/// graded is left out, and its entries are tied to its new row.
pub fn codes(earlier: &mut Report, new: &Report, run: Option<&Reading>) -> Codes {
    let mut codes = earlier.codes();
    let Some(run) = run else { return codes };
    let graded: HashSet<_> = new.results.iter().map(Row::key).collect();
    let is_same = |row: &&Row| {
        let attempts = run.work(&row.student, &row.grading.problem).unwrap_or_default();
        row.programs.is_empty()
            && graded.contains(&row.key())
            && attempts.first().is_some_and(|work| work.was_graded_as(row))
    };
    let same: HashMap<_, _> =
        earlier.results.iter().filter(is_same).map(|row| (row.key(), row.code())).collect();
    let is_kept = |student: &String, problem: &String, code: &String| {
        same.get(&(student.clone(), problem.clone())) != Some(code)
    };
    let of_entries = earlier.entries.iter_mut().map(|entry| (&entry.student, &mut entry.code));
    for (student, own) in codes.iter_mut().chain(of_entries) {
        own.retain(|problem, code| is_kept(student, problem, code));
    }
    codes
}
