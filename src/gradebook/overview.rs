//! [`Overview`]: a class in a few figures, and the students whose marks the teacher must look at.

use std::cmp::Reverse;

use itertools::Itertools;

use super::findings::{Finding, hard_tests};
use super::{Gradebook, Mark, ProblemTable, Spread, Standing};

use crate::results::{show_score, sum_of_scores};
use crate::units::rounded;
use crate::verdict::Verdict;

pub struct Overview<'a> {
    pub totals: Spread,
    /// Whether `totals` leaves out the parts that are marked by hand, because most are not entered yet.
    pub lacks_manual_parts: bool,
    /// The one on which the class earned the smallest share of the points comes first.
    pub problems: Vec<ProblemFigures<'a>>,
    /// The commonest comes first.
    pub judge_errors: Vec<JudgeError<'a>>,
    pub commonest_hint: Option<SharedHint<'a>>,
    pub hard_tests: Vec<Finding<'a>>,
    /// None of them is empty.
    pub checklist: Vec<Concern>,
}

pub struct ProblemFigures<'a> {
    pub id: &'a str,
    pub marks: Spread,
    /// How many students got each verdict, the commonest first.
    pub verdicts: Vec<(Verdict, usize)>,
}

pub struct SharedHint<'a> {
    pub problem: &'a str,
    pub text: &'a str,
    pub students: usize,
}

/// The students who have a judge error on one problem.
pub struct JudgeError<'a> {
    pub problem: &'a str,
    /// The message that most of them have.
    pub message: &'a str,
    pub students: Vec<String>,
}

/// Something to look at, with each student or file that it applies to.
pub struct Concern {
    pub title: &'static str,
    pub items: Vec<String>,
}

impl<'a> Gradebook<'a> {
    pub fn overview(&self) -> Overview<'a> {
        let tables = self.tables();
        let share = |own: &ProblemFigures| own.marks.mean.unwrap_or(0.0) / own.marks.max_score;
        let problems = tables.iter().map(figures).sorted_by(|a, b| share(a).total_cmp(&share(b)));
        let judge_errors =
            tables.iter().filter_map(judge_error).sorted_by_key(|own| Reverse(own.students.len()));
        let counted = || self.standings.iter().filter(|own| !own.is_excused());
        let mut totals = Spread::of(counted().map(Standing::total), self.report.max_total());
        let lacks_manual_parts = totals.unknown > totals.known && self.report.manual_parts().next().is_some();
        if lacks_manual_parts {
            let total = |own: &Standing| sum_of_scores(own.scores().take(tables.len()));
            let most = rounded(self.report.problems.iter().map(|problem| problem.max_score).sum());
            totals = Spread::of(counted().map(total), most);
        }
        Overview {
            totals,
            lacks_manual_parts,
            problems: problems.collect(),
            judge_errors: judge_errors.collect(),
            commonest_hint: tables.iter().filter_map(commonest_hint).min_by_key(|own| Reverse(own.students)),
            hard_tests: tables.iter().filter_map(hard_tests).collect(),
            checklist: self.checklist(),
        }
    }

    fn checklist(&self) -> Vec<Concern> {
        let who = |holds: &dyn Fn(&Standing) -> bool| {
            Vec::from_iter(self.standings.iter().filter(|standing| holds(standing)).map(Standing::label))
        };
        let is_missing = |mark: Mark| mark.row.grading.verdict == Verdict::Missing;
        let is_absent =
            |own: &Standing| own.problem_marks().all(|mark| is_missing(mark) && mark.row.submitted.absent);
        let report = self.report;
        let label = self.labeller();
        let unmatched = report.unmatched.iter().filter(|file| !file.superseded).map(|file| file.path.clone());
        let identical = report.identical.iter().flat_map(|same| &same.students).unique().map(|id| label(id));
        let changes = report.changes.iter().filter(|change| !change.under_override).map(|change| {
            let [before, after] = [change.before, change.after].map(show_score);
            format!("{} {} {before} -> {after}", label(&change.student), change.problem)
        });
        let concerns = [
            ("Total not known yet", who(&|own| own.is_total_unknown())),
            ("Stale, grade again", who(&|own| own.problem_marks().any(|mark| mark.row.stale))),
            ("Not on the roster", who(&|own| own.is_stranger())),
            ("Handed in nothing", who(&is_absent)),
            ("A problem is MISSING", who(&|own| !is_absent(own) && own.problem_marks().any(is_missing))),
            ("Files not graded", unmatched.collect()),
            ("Handed in late", who(&|own| own.is_late())),
            ("Identical submissions", identical.collect()),
            ("Marks that changed", changes.collect()),
        ];
        let found = concerns.into_iter().filter(|(_, items)| !items.is_empty());
        found.map(|(title, items)| Concern { title, items }).collect()
    }
}

fn figures<'a>(table: &ProblemTable<'a>) -> ProblemFigures<'a> {
    let marks = Spread::of(table.students.iter().map(|own| own.score), table.problem.max_score);
    let verdicts = commonest_first(table.students.iter().map(|own| own.grading.verdict));
    ProblemFigures { id: &table.problem.id, marks, verdicts }
}

fn commonest_hint<'a>(table: &ProblemTable<'a>) -> Option<SharedHint<'a>> {
    let hints = table.students.iter().flat_map(|own| own.grading.hints_in_general());
    let (text, students) = *commonest_first(hints).first()?;
    Some(SharedHint { problem: &table.problem.id, text, students })
}

fn judge_error<'a>(table: &ProblemTable<'a>) -> Option<JudgeError<'a>> {
    let rows = Vec::from_iter(table.students.iter().filter(|own| own.grading.verdict == Verdict::Je));
    let (message, _) = *commonest_first(rows.iter().map(|own| own.grading.message.as_str())).first()?;
    let students = rows.iter().map(|own| own.label()).collect();
    Some(JudgeError { problem: &table.problem.id, message, students })
}

/// Each different value, with how often it occurs.
fn commonest_first<T: Ord>(values: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let counted = values.sorted().dedup_with_count().map(|(count, value)| (value, count));
    counted.sorted_by_key(|(_, count)| Reverse(*count)).collect()
}
