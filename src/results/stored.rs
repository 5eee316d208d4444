//! `report.json`: how it differs from a [`Report`], and reading it.
//!
//! In the file a row's `score` is the mark that counts, and what the teacher entered stands in its row.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use derive_more::Display;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_with::rust::double_option;

use super::exported::{Exported, ExportedMark};
use super::model::{FORMAT, ManualRow, Override, Report, Row, optional_number};
use super::totals::sum_of_scores;
use crate::problem::Fingerprint;
use crate::units::rounded;

pub const REPORT_FILE: &str = "report.json";

pub type StoredReport = Report<Vec<StoredRow>>;

/// One student's result on one problem.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Row")]
pub struct StoredRow {
    #[serde(flatten)]
    pub row: Row,
    /// The tests' own score. Version 1.0 gave it only within `override`.
    #[serde(default, deserialize_with = "double_option::deserialize", serialize_with = "stated_number")]
    pub graded_score: Option<Option<f64>>,
    /// What the course site said, where `late` differs from that by the assignment's deadline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub late_by_site: Option<bool>,
    /// The percentage that lateness cost.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub late_penalty: Option<f64>,
    /// Present when the teacher added points or a comment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjustment: Option<StoredAdjustment>,
    /// Present when `score` is the teacher's own mark.
    #[serde(default, rename = "override", skip_serializing_if = "Option::is_none")]
    pub overridden: Option<StoredOverride>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Override")]
pub struct StoredOverride {
    /// The score that grading gave.
    #[serde(serialize_with = "optional_number")]
    pub graded_score: Option<f64>,
    pub note: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Adjustment")]
pub struct StoredAdjustment {
    /// Null for a comment alone.
    #[serde(serialize_with = "optional_number")]
    pub points: Option<f64>,
    pub note: String,
}

fn stated_number<S: serde::Serializer>(
    value: &Option<Option<f64>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    optional_number(&value.flatten(), serializer)
}

impl<Rows> Report<Rows> {
    /// A copy with other rows and overrides, and no manual rows.
    pub fn with<Other>(&self, results: Other, overrides: Vec<Override>) -> Report<Other> {
        Report {
            format: self.format,
            version: self.version.clone(),
            graded_at: self.graded_at.clone(),
            sandbox: self.sandbox,
            machines: self.machines.clone(),
            toolchains: self.toolchains.clone(),
            submissions_path: self.submissions_path.clone(),
            roster_path: self.roster_path.clone(),
            shard: self.shard.clone(),
            assignment: self.assignment.clone(),
            manual: Vec::new(),
            problems: self.problems.clone(),
            students: self.students.clone(),
            results,
            solutions: self.solutions.clone(),
            sources: self.sources.clone(),
            unmatched: self.unmatched.clone(),
            identical: self.identical.clone(),
            changes: self.changes.clone(),
            overrides,
            exported: self.exported.clone(),
            faults: self.faults.clone(),
            warnings: self.warnings.clone(),
        }
    }
}

impl StoredReport {
    /// Releases before 1.2 did not record their exports, so any mark in such a report may have been uploaded.
    fn marks_as_exported(&self) -> Exported {
        let parts = self.assignment.iter().flat_map(|terms| &terms.manual);
        let problems = self.problems.iter().map(|problem| (&problem.id, problem.max_score));
        let maxima = Vec::from_iter(problems.chain(parts.map(|part| (&part.id, part.max_score))));
        let rows = self.results.iter().map(|own| &own.row);
        let marks = rows.map(|row| (&row.student, (&row.grading.problem, row.grading.score)));
        let manual = self.manual.iter().map(|row| (&row.student, (&row.part, row.score)));

        let mut exported = Exported::default();
        for (student, marks) in marks.chain(manual).into_group_map() {
            for &(id, max_score) in &maxima {
                if let Some(score) = marks.iter().find(|(own, _)| *own == id).and_then(|(_, score)| *score) {
                    exported.add(
                        student,
                        ExportedMark { only: Some(id.clone()), score: rounded(score), max_score },
                    );
                }
            }
            if let Some(score) = sum_of_scores(marks.iter().map(|(_, score)| *score)) {
                let max_score = rounded(maxima.iter().map(|(_, most)| most).sum());
                exported.add(student, ExportedMark { only: None, score, max_score });
            }
        }
        exported
    }
}

impl From<StoredReport> for Report {
    fn from(mut stored: StoredReport) -> Self {
        if stored.problems.iter().all(|problem| !Fingerprint::is_current(&problem.fingerprint))
            && stored.exported.is_empty()
        {
            stored.exported = stored.marks_as_exported();
        }
        let (mut rows, mut overrides) = (Vec::new(), Vec::new());
        for StoredRow { mut row, graded_score, late_by_site, adjustment, overridden, .. } in
            stored.results.drain(..)
        {
            let (student, problem) = row.key();
            if let (Some(StoredOverride { graded_score, note }), score @ Some(_)) =
                (overridden, row.grading.score)
            {
                overrides.push(Override { student, problem, score, adjust: None, note });
                row.grading.score = graded_score;
            } else if let Some(StoredAdjustment { points, note }) = adjustment {
                overrides.push(Override { student, problem, score: None, adjust: points, note });
            }
            row.grading.score = graded_score.unwrap_or(row.grading.score);
            row.submitted.late = late_by_site.unwrap_or(row.submitted.late);
            rows.push(row);
        }
        for ManualRow { student, part, entered, note, .. } in stored.manual.drain(..) {
            if entered.is_some() || !note.is_empty() {
                overrides.push(Override { student, problem: part, score: entered, adjust: None, note });
            }
        }
        overrides.append(&mut stored.overrides);
        // The sources are most of a report, so they are moved and not copied.
        let sources = std::mem::take(&mut stored.sources);
        Self { sources, ..stored.with(rows, overrides) }
    }
}

/// The context of an error about a file that could be read, but is no sound report.
#[derive(Debug, Display)]
#[display("cannot read {} as a report", _0.display())]
pub struct Damaged(PathBuf);

/// `path` is the file, or its folder.
pub fn read(path: &Path) -> Result<Report> {
    let path =
        if path.is_file() || path.ends_with(REPORT_FILE) { path.into() } else { path.join(REPORT_FILE) };
    let report: Report = parse::<StoredReport>(&path, |report| report.format)?.into();
    if let Some(stray) = report.gradings().find(|grading| report.problem(&grading.problem).is_none()) {
        let error = anyhow!("it has a result on {:?}, which is not among its problems", stray.problem);
        return Err(error.context(Damaged(path)));
    }
    Ok(report)
}

/// All of the file at `path`, or the part that `T` has keys for.
pub(super) fn parse<T: DeserializeOwned>(path: &Path, format_of: fn(&T) -> u32) -> Result<T> {
    let name = path.display();
    let bytes = std::fs::read(path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => anyhow!("there is no report at {name}; `grader grade` writes one"),
        _ => anyhow!("cannot read {name}: {error}"),
    })?;
    let stored = serde_json::from_slice::<T>(&bytes);
    // A newer layout may not parse at all, and its number explains that better than the parser does.
    let format = stored.as_ref().map_or_else(|_| stated_format(&bytes), |report| Some(format_of(report)));
    let format = format.unwrap_or(FORMAT);
    let is_known = format <= FORMAT;
    ensure!(is_known, "{name} has format {format}, and this grader reads up to {FORMAT}; use a newer one");
    stored.context(Damaged(path.into()))
}

fn stated_format(bytes: &[u8]) -> Option<u32> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    serde_json::from_slice::<Header>(bytes).ok().map(|header| header.format)
}
