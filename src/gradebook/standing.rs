//! [`Gradebook`]: each student's [`Standing`].

use std::collections::HashMap;

use itertools::Itertools;

use super::lateness::Lateness;
use super::mark::{ManualMark, Mark, Shared};
use crate::course::Days;
use crate::people::Student;
use crate::results::{Entry, Marked, Report, Row, score_of, show_score, sum_of_scores};
use crate::text::{id_and_name, natural_order};

/// What a table has in place of an excused student's total.
pub const EXCUSED: &str = "EX";

pub struct Gradebook<'a> {
    pub report: &'a Report,
    /// Every student, in natural order of their ids.
    pub standings: Vec<Standing<'a>>,
}

/// One student's marks.
pub struct Standing<'a> {
    pub id: &'a str,
    /// Empty if it is unknown, or the same as the id.
    pub name: &'a str,
    pub student: Option<&'a Student>,
    /// In the order of the report's problems.
    pub marks: Vec<Option<Mark<'a>>>,
    /// In the order of the report's manual parts.
    pub manual: Vec<ManualMark<'a>>,
    pub shared: Shared<'a>,
}

/// A report's parts, by student and perhaps by column.
struct Index<'a> {
    report: &'a Report,
    students: HashMap<&'a str, &'a Student>,
    rows: HashMap<(&'a str, &'a str), &'a Row>,
    other_attempts: HashMap<(&'a str, &'a str), Vec<&'a Row>>,
    entries: HashMap<(&'a str, &'a str), &'a [Entry]>,
    marked: HashMap<(&'a str, &'a str), &'a Marked>,
}

impl<'a> Gradebook<'a> {
    pub fn of(report: &'a Report) -> Self {
        let key = |row: &'a Row| (row.student.as_str(), row.grading.problem.as_str());
        let index = Index {
            report,
            students: report.students.iter().map(|student| (student.id.as_str(), student)).collect(),
            rows: report.results.iter().map(|row| (key(row), row)).collect(),
            other_attempts: report.other_attempts.iter().into_group_map_by(|row| key(row)),
            marked: report
                .marked
                .iter()
                .map(|own| ((own.student.as_str(), own.part.as_str()), own))
                .collect(),
            entries: report
                .entries
                .chunk_by(|a, b| a.key() == b.key())
                .map(|own| (own[0].key(), own))
                .collect(),
        };
        let ids =
            report.results.iter().map(|row| &row.student).chain(report.students.iter().map(|own| &own.id));
        let ids = ids.unique().sorted_by(|a, b| natural_order(a, b));
        Self { report, standings: ids.map(|id| index.standing(id)).collect() }
    }

    /// Of every row.
    pub fn marks(&self) -> impl Iterator<Item = Mark<'a>> {
        self.standings.iter().flat_map(Standing::problem_marks)
    }

    /// A function from a student's id to their [`Standing::label`].
    pub fn labeller(&self) -> impl Fn(&str) -> String {
        let names: HashMap<_, _> =
            self.standings.iter().map(|standing| (standing.id, standing.name)).collect();
        move |id| id_and_name(id, names.get(id).unwrap_or(&""))
    }
}

impl<'a> Index<'a> {
    fn standing(&self, id: &'a str) -> Standing<'a> {
        let report = self.report;
        let entries = |column: &'a str| self.entries.get(&(id, column)).copied().unwrap_or_default();
        let marked = |column: &'a str| self.marked.get(&(id, column)).copied();
        let mut shared =
            Shared { report, excuses: entries(""), days_to_cancel: Days::default(), undecided: None };
        let mut marks = Vec::new();
        for problem in &report.problems {
            let key = (id, problem.id.as_str());
            let attempts = 1 + self.other_attempts.get(&key).map_or(0, Vec::len);
            marks.push(self.rows.get(&key).map(|row| {
                Mark::new(row, problem.max_score, entries(&problem.id), marked(&problem.id), attempts, shared)
            }));
        }
        shared.undecided = marks.iter().flatten().find(|mark| mark.is_undecided()).map(|mark| mark.row);
        let manual = report
            .manual_parts()
            .map(|part| ManualMark::new(part, entries(&part.id), marked(&part.id), &marks, shared));
        let mut manual = manual.collect_vec();

        if shared.excuses.is_empty() {
            let of_problems =
                marks.iter().flatten().map(|mark| self.days_to_cancel(&Mark { shared, ..*mark }));
            let of_parts = manual.iter().map(|mark| mark.lateness.days_to_cancel);
            shared.days_to_cancel = of_problems.chain(of_parts).fold(Days::default(), Days::max);
        }
        for mark in marks.iter_mut().flatten() {
            let is_overridden = mark.overridden().is_some();
            mark.shared = shared;
            // An attempt counts whole, so doubt about one problem leaves the others open too.
            if shared.undecided.is_some() && mark.attempts > 1 && !is_overridden {
                mark.score = None;
            }
            mark.score = self.stored_mark(id, &mark.row.grading.problem).unwrap_or(mark.score);
        }
        for mark in &mut manual {
            mark.shared = shared;
            mark.score = self.stored_mark(id, &mark.part.id).unwrap_or(mark.score);
        }
        let student = self.students.get(id).copied();
        let name = student.filter(|student| student.name != id).map_or("", |student| &student.name);
        Standing { id, name, student, marks, manual, shared }
    }

    /// Until every attempt has a mark, any of them may be the one that counts.
    fn days_to_cancel(&self, mark: &Mark) -> Days {
        let own = mark.lateness.days_to_cancel;
        let others = self.other_attempts.get(&(&mark.row.student, &mark.row.grading.problem));
        match others {
            _ if mark.overridden().is_some() => Days::default(),
            Some(others) if mark.shared.undecided.is_some() => {
                let days = others
                    .iter()
                    .map(|row| Lateness::of(row, self.report.assignment.as_ref()).days_to_cancel);
                days.fold(own, |all, one| Days {
                    least: all.least.min(one.least),
                    most: all.most.max(one.most),
                })
            }
            _ => own,
        }
    }

    /// The mark that an earlier release worked out, which may itself be unknown.
    fn stored_mark(&self, student: &str, column: &str) -> Option<Option<f64>> {
        let all = &self.report.stored_marks;
        if all.is_empty() { None } else { all.get(&(student.to_owned(), column.to_owned())).copied() }
    }
}

impl<'a> Standing<'a> {
    /// One for each problem that has a row, even if that is still to be graded.
    pub fn problem_marks(&self) -> impl Iterator<Item = Mark<'a>> {
        self.marks.iter().flatten().copied()
    }

    /// What the markers have done on this problem or manual part.
    pub fn marked(&self, column: &str) -> Option<&'a Marked> {
        let all =
            self.problem_marks().map(|mark| mark.marked).chain(self.manual.iter().map(|mark| mark.marked));
        all.flatten().find(|own| own.part == column)
    }

    /// One for each of [`Report::columns`].
    pub fn scores(&self) -> impl Iterator<Item = Option<f64>> {
        self.marks.iter().map(|&mark| mark?.score).chain(self.manual.iter().map(|mark| mark.score))
    }

    /// `None` if it is unknown, or the student is excused.
    pub fn total(&self) -> Option<f64> {
        sum_of_scores(self.scores()).filter(|_| !self.is_excused())
    }

    pub fn is_total_unknown(&self) -> bool {
        !self.is_excused() && self.total().is_none()
    }

    /// For a table.
    pub fn show_total(&self) -> String {
        if self.is_excused() { EXCUSED.to_owned() } else { show_score(self.total()) }
    }

    /// For a sentence: `30 of 100`.
    pub fn total_in_words(&self) -> String {
        if self.is_excused() {
            "excused".to_owned()
        } else {
            score_of(self.total(), self.shared.report.max_total())
        }
    }

    pub fn is_excused(&self) -> bool {
        !self.shared.excuses.is_empty()
    }

    pub fn is_late(&self) -> bool {
        self.problem_marks().any(|mark| mark.lateness.is_late())
    }

    /// Of the problem that came last, if that is known.
    pub fn days_late(&self) -> Option<u32> {
        self.problem_marks().try_fold(0, |most, mark| Some(mark.lateness.days_late()?.max(most)))
    }

    pub fn is_stranger(&self) -> bool {
        self.student.is_some_and(|student| student.stranger)
    }

    /// As the report knows them, which may be by their id alone.
    pub fn as_student(&self) -> Student {
        self.student.cloned().unwrap_or_else(|| Student { id: self.id.into(), ..Student::default() })
    }

    /// The name for a column of its own, where repeating the id does no harm.
    pub fn recorded_name(&self) -> &'a str {
        self.student.map_or("", |student| &student.name)
    }

    /// `s1001 (Ada Quill)`.
    pub fn label(&self) -> String {
        id_and_name(self.id, self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::fixture;

    #[test]
    fn one_unknown_score_makes_the_total_unknown() {
        let report = fixture::class();
        let total =
            |id| Gradebook::of(&report).standings.iter().find(|standing| standing.id == id).unwrap().total();
        assert_eq!(total("s2"), Some(150.0));
        assert_eq!(total("s5"), None);
    }

    #[test]
    fn a_total_agrees_with_its_rounded_cells() {
        assert_eq!(sum_of_scores([Some(100.0 / 3.0); 3].into_iter()), Some(99.99));
    }
}
