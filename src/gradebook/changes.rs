//! How the marks of one report differ from those of an earlier one.

use std::collections::HashMap;

use itertools::Itertools;

use super::mark::{ManualMark, Mark};
use super::standing::{Gradebook, Standing};
use crate::digest::Digest;
use crate::results::{Change, Row};

/// By student and column.
pub type Scores = HashMap<(String, String), ColumnScore>;

/// What is compared of one student's column.
#[derive(Clone, Copy)]
pub struct ColumnScore {
    mark: Option<f64>,
    /// Present if an override hides the tests' own score, which may be unknown.
    under_override: Option<Option<f64>>,
}

impl Gradebook<'_> {
    /// For [`Self::changes_since`]. A stale row has the mark that it would have had, so that grading it again
    /// shows what that did.
    pub fn scores(&self) -> Scores {
        let as_graded = |mark: Mark| {
            if !mark.row.stale {
                return mark.score;
            }
            let row = Row { stale: false, has_new_work: false, ..mark.row.clone() };
            Mark::new(&row, mark.max_score, mark.entries, mark.marked, mark.attempts, mark.shared).score
        };
        let of_problem = |mark: Mark| ColumnScore {
            mark: as_graded(mark),
            under_override: mark.overridden().map(|_| mark.row.grading.score),
        };
        let of_part = |mark: &ManualMark| ColumnScore { mark: mark.score, under_override: None };
        let graded = self.marks().filter(|mark| mark.row.is_graded());
        let mut scores: Scores = graded.map(|mark| (mark.row.key(), of_problem(mark))).collect();
        for standing in &self.standings {
            let key = |mark: &ManualMark| (standing.id.to_owned(), mark.part.id.clone());
            scores.extend(standing.manual.iter().map(|mark| (key(mark), of_part(mark))));
        }
        scores
    }

    pub fn changes_since(&self, earlier: &Scores) -> Vec<Change> {
        let mut changes = Vec::new();
        for (key, now) in self.scores().into_iter().sorted_by(|a, b| a.0.cmp(&b.0)) {
            let Some(then) = earlier.get(&key) else { continue };
            let hidden =
                then.under_override.zip(now.under_override).map(|(before, after)| (before, after, true));
            for (before, after, under_override) in [(then.mark, now.mark, false)].into_iter().chain(hidden) {
                if before != after {
                    let (student, problem) = key.clone();
                    changes.push(Change { student, problem, before, after, under_override });
                }
            }
        }
        changes
    }

    /// Of all that the report's files say about the marks. It changes when those files must be written anew.
    pub fn digest(&self) -> Digest {
        let of_student = |own: &Standing| {
            let marks =
                own.problem_marks().map(|mark| (mark.score, mark.caveat(), mark.explanation())).collect_vec();
            let manual = own.manual.iter().map(ManualMark::explanation).collect_vec();
            Digest::of(&(own.id, own.name, own.is_stranger(), marks, manual))
        };
        let students = self.standings.iter().map(of_student).sorted().collect_vec();
        let visible =
            self.report.problems.iter().map(|problem| &problem.stated_visible).filter(|own| !own.is_empty());
        Digest::of(&(self.report.columns().collect_vec(), visible.collect_vec(), students))
    }
}
