//! [`Totals`]: the marks that a stored report gives. The runs and sources, which are most of it, are skipped.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::model::{ManualRow, Terms};
use super::stored;
use crate::people::Student;
use crate::sandbox::Level;
use crate::units::rounded;

pub struct Totals {
    /// Each student's total, if it is known.
    pub students: Vec<(Student, Option<f64>)>,
    pub max_total: f64,
    pub terms: Option<Terms>,
    pub has_stale_rows: bool,
    pub has_unknown_authors: bool,
    pub sandbox: Level,
}

#[derive(Deserialize)]
struct Stored {
    format: u32,
    sandbox: Level,
    shard: Option<IgnoredAny>,
    assignment: Option<Terms>,
    problems: Vec<Problem>,
    #[serde(default)]
    students: Vec<Student>,
    results: Vec<Row>,
    #[serde(default)]
    manual: Vec<ManualRow>,
}

#[derive(Deserialize)]
struct Problem {
    max_score: f64,
}

#[derive(Deserialize)]
struct Row {
    student: String,
    score: Option<f64>,
    #[serde(default)]
    stale: bool,
    #[serde(default)]
    has_unknown_authors: bool,
}

impl Totals {
    pub fn read(path: &Path) -> Result<Self> {
        let Stored { sandbox, shard, assignment, problems, mut students, results, manual, .. } =
            stored::parse(path, |report: &Stored| report.format)?;
        let advice = "join the shards with `grader merge` first";
        ensure!(shard.is_none(), "{} is only a shard of a class; {advice}", path.display());
        let parts = assignment.iter().flat_map(|terms| &terms.manual).map(|part| part.max_score);
        let maxima: Vec<_> = problems.iter().map(|problem| problem.max_score).chain(parts).collect();

        let mut scores: HashMap<_, _> =
            students.iter().map(|student| (student.id.clone(), Vec::new())).collect();
        let rows = results.iter().map(|row| (&row.student, row.score));
        for (id, score) in rows.chain(manual.iter().map(|row| (&row.student, row.score))) {
            if !scores.contains_key(id) {
                students.push(Student { id: id.clone(), ..Student::default() });
            }
            scores.entry(id.clone()).or_default().push(score);
        }
        let with_total = |student: Student| {
            let scores = &scores[&student.id];
            let total =
                if scores.len() == maxima.len() { sum_of_scores(scores.iter().copied()) } else { None };
            (student, total)
        };
        Ok(Self {
            students: students.into_iter().map(with_total).collect(),
            max_total: rounded(maxima.iter().sum()),
            terms: assignment,
            has_stale_rows: results.iter().any(|row| row.stale),
            has_unknown_authors: results.iter().any(|row| row.has_unknown_authors),
            sandbox,
        })
    }
}

/// Adds scores as they are shown, so that a total agrees with its cells.
pub fn sum_of_scores(scores: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    scores.map(|score| score.map(rounded)).sum::<Option<f64>>().map(rounded)
}
