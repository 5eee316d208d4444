//! A report's manual parts, and the problems that each is about.

use super::model::Report;
use crate::course::ManualPart;

impl Report {
    /// The problems' own, and then the assignment's.
    pub fn manual_parts(&self) -> impl Iterator<Item = &ManualPart> {
        let of_problems = self.problems.iter().flat_map(|problem| &problem.manual);
        of_problems.chain(self.assignment.iter().flat_map(|terms| &terms.manual))
    }

    /// The problem whose cell this manual part is. `None` for any other column.
    pub fn problem_of_part(&self, part: &str) -> Option<&str> {
        let problem = self.problems.iter().find(|problem| problem.manual.iter().any(|own| own.id == part));
        problem.map(|problem| problem.id.as_str())
    }

    /// Whether a column's mark rests on the work for this problem. An assignment's manual part rests on all of it.
    pub fn is_about(&self, column: &str, problem: &str) -> bool {
        match self.problem(column) {
            Some(own) => own.id == problem,
            None => self.problem_of_part(column).is_none_or(|own| own == problem),
        }
    }

    /// Whether a column is the `chosen` one, or one of its cells.
    pub fn is_within(&self, column: &str, chosen: &str) -> bool {
        column == chosen || self.problem_of_part(column) == Some(chosen)
    }

    /// For a report of the tests alone, whose totals nobody is there to complete.
    pub fn leave_out_cells_marked_by_hand(&mut self) {
        self.problems.iter_mut().for_each(|problem| problem.manual.clear());
    }
}
