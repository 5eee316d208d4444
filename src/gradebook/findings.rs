//! [`Findings`]: the class summary, which is what a teacher should look at besides the marks.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;

use super::Gradebook;
use super::tables::{Column, ProblemTable};

use crate::results::{Change, Report, show_score};
use crate::text::{list, natural_order};
use crate::units::count;
use crate::verdict::Verdict;

/// Among fewer students, a test that all of them fail is no surprise.
const SMALLEST_TELLING_CLASS: usize = 3;
const NEARLY_EVERYONE_PERCENT: usize = 80;
const HARD_TESTS_NAMED: usize = 5;

/// Findings of one kind.
#[derive(Serialize)]
pub struct Findings<'a> {
    pub title: &'static str,
    pub items: Vec<Finding<'a>>,
}

#[derive(Serialize)]
pub struct Finding<'a> {
    pub text: String,
    /// Empty if it is about no problem.
    pub problem: &'a str,
    /// The students or the tests that it concerns.
    pub names: Vec<&'a str>,
    /// The same for a reader, who knows a student by name as well as by id.
    #[serde(skip)]
    pub labels: Vec<String>,
}

impl<'a> Finding<'a> {
    fn new(problem: &'a str, text: String) -> Self {
        Self { text, problem, names: Vec::new(), labels: Vec::new() }
    }

    /// Takes each name with its label.
    fn about(self, named: impl IntoIterator<Item = (&'a str, String)>) -> Self {
        let (names, labels) = named.into_iter().unzip();
        Self { names, labels, ..self }
    }

    /// The finding as one sentence, which lists at most `most` names.
    pub fn sentence(&self, most: usize) -> String {
        let problem = if self.problem.is_empty() { String::new() } else { format!("{}: ", self.problem) };
        let names =
            if self.names.is_empty() { String::new() } else { format!(" {}", list(&self.labels, most)) };
        format!("{problem}{}{names}", self.text)
    }
}

impl<'a> Gradebook<'a> {
    /// Every kind of finding that applies, given this report's tables.
    pub fn findings(&self, tables: &[ProblemTable<'a>]) -> Vec<Findings<'a>> {
        let Report { identical, changes, unmatched, .. } = self.report;
        let label = self.labeller();
        let identical = identical.iter().map(|same| {
            let students = same.students.iter().sorted_by(|a, b| natural_order(a, b));
            let students = students.map(|id| (id.as_str(), label(id)));
            Finding::new(&same.problem, "the same bytes from".into()).about(students)
        });
        let changes = changes.iter().sorted_by(|a, b| natural_order(&a.student, &b.student));
        let changes = changes.map(|Change { student, problem, before, after, under_override }| {
            let place = if *under_override { " under the override" } else { "" };
            let text = format!("{} -> {}{place} for", show_score(*before), show_score(*after));
            Finding::new(problem, text).about([(student.as_str(), label(student))])
        });
        let unmatched =
            unmatched.iter().map(|file| Finding::new("", format!("{}: {}", file.path, file.reason)));
        let kinds = [
            ("Hints given", tables.iter().flat_map(shared_hints).collect::<Vec<_>>()),
            ("Tests that nearly everyone fails", tables.iter().filter_map(hard_tests).collect()),
            ("Identical submissions", identical.collect()),
            ("Scores that changed", changes.collect()),
            ("Files that match no student or problem", unmatched.collect()),
        ];
        let found = kinds.into_iter().filter(|(_, items)| !items.is_empty());
        found.map(|(title, items)| Findings { title, items }).collect()
    }
}

/// Each hint with who got it, the commonest first. One student is no class to sum up.
fn shared_hints<'a>(table: &ProblemTable<'a>) -> Vec<Finding<'a>> {
    let mut receivers = BTreeMap::<&str, Vec<_>>::new();
    if table.students.len() <= 1 {
        return Vec::new();
    }
    for table_row in &table.students {
        for hint in table_row.grading.hints_in_general() {
            receivers.entry(hint).or_default().push((table_row.id, table_row.label()));
        }
    }
    let finding = |(hint, students): (&str, Vec<_>)| {
        let text = format!("\"{hint}\" to {}:", count(students.len(), "student"));
        Finding::new(&table.problem.id, text).about(students)
    };
    let mut findings: Vec<_> = receivers.into_iter().map(finding).collect();
    findings.sort_by_key(|finding| Reverse(finding.names.len()));
    findings
}

pub(super) fn hard_tests<'a>(table: &ProblemTable<'a>) -> Option<Finding<'a>> {
    let failed = |test: &Column| test.judged - test.passed;
    let is_hard = |test: &&Column| {
        test.judged >= SMALLEST_TELLING_CLASS && failed(test) * 100 >= test.judged * NEARLY_EVERYONE_PERCENT
    };
    let hard = table.columns.iter().filter(is_hard);
    let hard: Vec<_> =
        hard.map(|test| format!("{} ({} of {} fail)", test.name, failed(test), test.judged)).collect();
    let text = format!("{}. Check the answer, the limit and the statement.", list(&hard, HARD_TESTS_NAMED));
    (!hard.is_empty()).then(|| Finding::new(&table.problem.id, text))
}

impl<'a> ProblemTable<'a> {
    /// For each of the problem's own solutions that fails, the tests that catch it.
    pub fn catches(&self) -> Findings<'a> {
        let items = self.solutions.iter().filter_map(|table_row| {
            let caught = table_row.grading.failures().filter(|run| run.verdict != Verdict::Je);
            let names: Vec<_> = caught.map(|run| (run.name.as_str(), run.name.clone())).collect();
            let only = if names.len() == 1 { "only " } else { "" };
            let text = format!("{} is caught by {only}{}:", table_row.id, count(names.len(), "test"));
            (!names.is_empty()).then(|| Finding::new("", text).about(names))
        });
        Findings { title: "Which tests catch which solutions", items: items.collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::{Report, fixture};

    fn sentences(report: &Report, title: &str) -> Vec<String> {
        let book = Gradebook::of(report);
        let findings = book.findings(&book.tables());
        let items = findings.iter().filter(|kind| kind.title.starts_with(title)).flat_map(|kind| &kind.items);
        items.map(|item| item.sentence(1)).collect()
    }

    #[test]
    fn a_hint_is_listed_once_with_who_got_it() {
        let expected = format!("fire: \"{}\" to 2 students: s2 (Bo Thistledown) and 1 more", fixture::HINT);
        assert_eq!(sentences(&fixture::class(), "Hints"), [expected]);
    }

    #[test]
    fn a_test_is_hard_when_four_in_five_fail_it() {
        let mut report = fixture::large(5, 2);
        for (failing, is_hard) in [(3, false), (4, true)] {
            for (index, row) in report.results.iter_mut().enumerate() {
                row.grading.tests[0].verdict = Verdict::Je;
                row.grading.tests[1].verdict = if index < failing { Verdict::Wa } else { Verdict::Ac };
            }
            let found = sentences(&report, "Tests");
            assert_eq!(found.len(), usize::from(is_hard));
            assert!(found.iter().all(|text| text.starts_with("sum: part1/2 (4 of 5 fail).")), "{found:?}");
        }
    }
}
