//! The migration of a report from before version 1.2, which has no [`Setup`].

use std::path::{Path, PathBuf};

use crate::course::Assignment;
use crate::results::{Origin, Reading, Report, Setup};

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
