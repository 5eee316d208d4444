//! `report.json`: how it differs from a [`Report`], and reading it.
//!
//! In the file a row's `score` is the mark that counts, and the tests' own score moves into `override`.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use derive_more::Display;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::model::{FORMAT, Override, Report, Row, optional_number};

pub const REPORT_FILE: &str = "report.json";

pub type StoredReport = Report<Vec<StoredRow>>;

/// One student's result on one problem.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Row")]
pub struct StoredRow {
    #[serde(flatten)]
    pub row: Row,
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

impl<Rows> Report<Rows> {
    /// A copy with other rows and overrides.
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
            problems: self.problems.clone(),
            students: self.students.clone(),
            results,
            solutions: self.solutions.clone(),
            sources: self.sources.clone(),
            unmatched: self.unmatched.clone(),
            identical: self.identical.clone(),
            changes: self.changes.clone(),
            overrides,
            faults: self.faults.clone(),
            warnings: self.warnings.clone(),
        }
    }
}

impl From<StoredReport> for Report {
    fn from(mut stored: StoredReport) -> Self {
        let (mut rows, mut overrides) = (Vec::new(), Vec::new());
        for StoredRow { mut row, overridden } in stored.results.drain(..) {
            if let (Some(StoredOverride { graded_score, note }), Some(score)) =
                (overridden, row.grading.score)
            {
                let (student, problem) = row.key();
                overrides.push(Override { student, problem, score, note });
                row.grading.score = graded_score;
            }
            rows.push(row);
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
    let name = path.display();
    let bytes = std::fs::read(&path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => anyhow!("there is no report at {name}; `grader grade` writes one"),
        _ => anyhow!("cannot read {name}: {error}"),
    })?;
    let stored = serde_json::from_slice::<StoredReport>(&bytes);
    // A newer layout may not parse at all, and its number explains that better than the parser does.
    let format = stored.as_ref().map_or_else(|_| stated_format(&bytes), |report| Some(report.format));
    let format = format.unwrap_or(FORMAT);
    let is_known = format <= FORMAT;
    ensure!(is_known, "{name} has format {format}, and this grader reads up to {FORMAT}; use a newer one");
    let report: Report = stored.context(Damaged(path.clone()))?.into();
    if let Some(stray) = report.gradings().find(|grading| report.problem(&grading.problem).is_none()) {
        let error = anyhow!("it has a result on {:?}, which is not among its problems", stray.problem);
        return Err(error.context(Damaged(path)));
    }
    Ok(report)
}

fn stated_format(bytes: &[u8]) -> Option<u32> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    serde_json::from_slice::<Header>(bytes).ok().map(|header| header.format)
}
