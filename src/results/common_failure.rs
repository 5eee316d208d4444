//! A class in which every program fails to build or start with the same words has met a fault of the problem or
//! the machine. A reference would have shown that beforehand.

use itertools::Itertools;

use super::model::Report;
use crate::judge::Judgement;
use crate::notice::{Name, Notice};
use crate::problem::Graded;
use crate::text::shorten;
use crate::verdict::Verdict;

const LONGEST: usize = 300;

/// The words with which the program fails to build, or ends on each of the problem's `tests` before it prints.
pub fn of(graded: &Graded, tests: usize) -> Option<String> {
    let words = match &graded.outcome {
        Err(fault) => (fault.is_submissions() && fault.is_from_build).then(|| fault.message.clone())?,
        Ok(runs) => {
            let words = |run: &Judgement| {
                let remarks = run.remarks.as_ref().filter(|_| run.verdict == Verdict::Rte)?;
                (remarks.has_failed_status && remarks.printed_nothing).then(|| run.message())
            };
            runs[..tests]
                .iter()
                .filter(|run| run.verdict != Verdict::Skip)
                .map(words)
                .all_equal_value()
                .ok()??
        }
    };
    Some(shorten(&words, LONGEST).into_owned())
}

impl Report {
    /// Makes such a class's rows JE. Copies of one program fail alike by nature, so it takes two that differ.
    pub fn blame_common_failures(&mut self) {
        for id in self.problems.iter().map(|problem| &problem.id) {
            let rows = self.results.iter_mut().chain(&mut self.other_attempts).map(|row| &mut row.grading);
            let rows: Vec<_> = rows.filter(|row| row.problem == *id && !row.files.is_empty()).collect();
            let has_reference = self.solutions.iter().any(|own| own.grading.problem == *id);
            let are_copies =
                rows.iter().map(|row| Vec::from_iter(row.files.iter().map(|file| &file.source))).all_equal();
            let words =
                rows.iter().map(|row| row.failure_to_start.clone()).all_equal_value().unwrap_or_default();
            if has_reference || are_copies || words.is_empty() {
                continue;
            }
            let cause = "every program fails to build or start with the same words, so the problem or the machine is at fault";
            let advice = "Mend that, or give the problem a `reference`, which shows whether it works";
            let text = format!("{cause}: {words}. {advice}");
            for row in rows {
                row.verdict = Verdict::Je;
                row.score = None;
                row.groups.iter_mut().for_each(|group| group.score = None);
                row.message.clone_from(&text);
            }
            self.warnings.push(Notice::new(Name::ClassFailsAlike, text).in_problem(id));
        }
    }
}
