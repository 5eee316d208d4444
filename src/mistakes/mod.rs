//! The failing programs of a report, in groups that go wrong in the same way.

mod signature;
mod summary;
#[cfg(test)]
mod tests;
mod typical;

use std::cmp::Reverse;

use itertools::Itertools;
use rayon::prelude::*;

use self::signature::Signature;
use crate::results::{Report, Row};
use crate::text::natural_order;
use crate::verdict::Verdict;

/// It quotes hidden tests, so it is for staff alone.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// The same in every run for the same way of going wrong.
    pub key: String,
    pub problem: String,
    pub summary: String,
    /// The tests that its members fail. There are none if they do not compile.
    pub tests: Vec<String>,
    pub students: Vec<String>,
    /// The student whose code is most like that of the others.
    pub typical: String,
    /// If that student handed in a notebook, the first of its cells that failed.
    pub cell: Option<usize>,
}

/// A group whose code has not been read yet, which takes longer than all the rest.
struct Unread<'a> {
    problem: &'a str,
    signature: Signature<'a>,
    summary: String,
    rows: Vec<&'a Row>,
}

/// The largest first. Each failing program is in exactly one, if need be by itself.
pub fn groups(report: &Report, problem: &str) -> Vec<Group> {
    find(report, problem).into_par_iter().map(|group| group.read(report)).collect()
}

/// The groups of every problem, the largest first.
pub fn all(report: &Report) -> Vec<Group> {
    largest(report, usize::MAX).0
}

/// The first so many of [`all`], and the number of all.
pub fn largest(report: &Report, most: usize) -> (Vec<Group>, usize) {
    let mut all: Vec<_> = report.problems.iter().flat_map(|problem| find(report, &problem.id)).collect();
    let number = all.len();
    all.sort_by_key(|group| Reverse(group.rows.len()));
    all.truncate(most);
    (all.into_par_iter().map(|group| group.read(report)).collect(), number)
}

fn find<'a>(report: &'a Report, problem: &'a str) -> Vec<Unread<'a>> {
    let failing = report.results.iter().filter(|row| row.grading.problem == problem && has_mistake(row));
    let failing = failing.sorted_by(|a, b| natural_order(&a.student, &b.student));
    let alike = Vec::from_iter(failing.into_group_map_by(|row| Signature::of(row)));
    let sharing = summary::Sharing::among(alike.iter().map(|(signature, _)| signature));
    let summaries = Vec::from_iter(
        alike.iter().map(|(signature, rows)| summary::of(signature, &rows[0].grading, &sharing)),
    );
    let group = |((signature, rows), summary)| Unread { problem, signature, summary, rows };
    let mut groups: Vec<_> = alike.into_iter().zip(summaries).map(group).collect();
    groups.sort_by(|a, b| natural_order(&a.rows[0].student, &b.rows[0].student));
    groups.sort_by_cached_key(|own| (Reverse(own.rows.len()), own.signature.tests()));
    summary::number_variants(groups.iter_mut().map(|group| &mut group.summary));
    groups
}

impl Unread<'_> {
    fn read(self, report: &Report) -> Group {
        let typical = typical::among(report, &self.rows);
        let mut outputs = typical.grading.files.iter().flat_map(|file| &file.outputs);
        Group {
            key: self.signature.key(self.problem),
            problem: self.problem.into(),
            summary: self.summary,
            tests: self.signature.tests().into_iter().map(String::from).collect(),
            students: self.rows.iter().map(|row| row.student.clone()).collect(),
            typical: typical.student.clone(),
            cell: outputs.find(|output| !output.error.is_empty()).map(|output| output.cell),
        }
    }
}

/// A stale row tells of other work or other tests than today's.
fn has_mistake(row: &Row) -> bool {
    let verdict = row.grading.verdict;
    verdict.is_failure() && !matches!(verdict, Verdict::Je | Verdict::Missing) && !row.stale
}
