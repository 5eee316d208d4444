//! The failing programs of a report, in groups that go wrong in the same way.

mod signature;
mod summary;
#[cfg(test)]
mod tests;
mod typical;

use std::cmp::Reverse;

use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use self::signature::Signature;
use crate::results::{Report, Row};
use crate::verdict::Verdict;

/// It quotes hidden tests, so it is for staff alone.
#[derive(Clone, Debug, PartialEq, Serialize)]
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
}

/// The groups of every problem, the largest first.
pub fn all(report: &Report) -> Vec<Group> {
    let all = report.problems.iter().flat_map(|problem| groups(report, &problem.id));
    all.sorted_by_key(|group| Reverse(group.students.len())).collect()
}

/// The largest first. Each failing program is in exactly one, if need be by itself.
pub fn groups(report: &Report, problem: &str) -> Vec<Group> {
    let failing = report.results.iter().filter(|row| row.grading.problem == problem && has_mistake(row));
    let by_signature = failing.into_group_map_by(|row| Signature::of(row));
    let sharing = summary::Sharing::among(by_signature.keys());
    let group = |(signature, rows): (&Signature, &Vec<&Row>)| Group {
        key: signature.key(problem),
        problem: problem.into(),
        summary: summary::of(signature, &rows[0].grading, &sharing),
        tests: signature.tests().into_iter().map(String::from).collect(),
        students: rows.iter().map(|row| row.student.clone()).collect(),
        typical: typical::among(report, rows).student.clone(),
    };
    let mut groups: Vec<_> = by_signature.par_iter().map(group).collect();
    groups
        .sort_by_cached_key(|own| (Reverse(own.students.len()), own.tests.clone(), own.students[0].clone()));
    groups
}

/// A stale row tells of other work or other tests than today's.
fn has_mistake(row: &Row) -> bool {
    let verdict = row.grading.verdict;
    verdict.is_failure() && !matches!(verdict, Verdict::Je | Verdict::Missing) && !row.stale
}
