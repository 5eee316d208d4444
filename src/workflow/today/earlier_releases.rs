//! The migration of a report from before version 1.2, which has no [`Setup`].

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::course::Assignment;
use crate::results::{Codes, Origin, Reading, Report, Row, Setup};

/// Such a report has only the absolute paths of its last run. One that ends as the assignment's own is taken for
/// that, since the course may have been moved. Any other that is still there came from the command line.
pub fn of_assignment(report: &mut Report, assignment: &Assignment) {
    let given = |stored: &Option<String>, own: &[PathBuf]| {
        let is_own = |stored: &Path| {
            own.iter()
                .any(|own| stored.ends_with(own) || own.canonicalize().ok() == stored.canonicalize().ok())
        };
        stored.clone().filter(|stored| Path::new(stored).exists() && !is_own(stored.as_ref()))
    };
    if let Some(submissions) = given(&report.submissions_path, &assignment.submissions) {
        let problems = report.problems.iter().map(|problem| problem.path.clone()).collect();
        let origin = Origin { problems, submissions: vec![submissions], ..Origin::default() };
        for row in report.results.iter_mut() {
            row.origin.clone_from(&origin);
        }
    }
    let roster = given(&report.roster_path, assignment.roster.as_slice());
    report.setup = Some(Setup { roster, ..Setup::default() });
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

/// Those releases counted other files as a program's. Where the work is still what they graded, the entries are
/// tied to its new row.
pub fn forget_same_code(codes: &mut Codes, earlier: &mut Report, new: &Report, run: &Reading) {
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
}
