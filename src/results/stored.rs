//! `report.json`: how it differs from a [`Report`], and reading it.
//!
//! In the file a row's `score` is the mark that counts, and what the teacher entered stands in its row.

use std::collections::{HashMap, HashSet};
use std::io::ErrorKind;
use std::mem::take;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use derive_more::Display;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::rust::double_option;

use super::exported::{Exported, ExportedMark};
use super::figures::sum_of_scores;
use super::model::{Entry, FORMAT, Grading, Report, Row, Run, optional_number};
use crate::units::rounded;

pub const REPORT_FILE: &str = "report.json";

pub type StoredReport = Report<Vec<StoredRow>>;

/// One student's result on one problem.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Row")]
pub struct StoredRow {
    #[serde(flatten)]
    pub row: Row,
    /// Those of `row`. Under a key of their own they are read at once, where flattening would first copy them.
    #[serde(default, rename = "tests", skip_serializing)]
    #[schemars(skip)]
    pub runs: Vec<Run>,
    /// The tests' own score. Version 1.0 gave it only within `override`.
    #[serde(default, deserialize_with = "double_option::deserialize", serialize_with = "stated_number")]
    pub graded_score: Option<Option<f64>>,
    /// What the course site said, where `late` differs from that by the assignment's deadline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub late_by_site: Option<bool>,
    /// The percentage that lateness cost.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub late_penalty: Option<f64>,
    /// Present when the marks sheet adds points or a comment, and gives no score.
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
    /// The notes in the marks sheet.
    pub note: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Adjustment")]
pub struct StoredAdjustment {
    /// The sum of them all. Null for comments alone.
    #[serde(serialize_with = "optional_number")]
    pub points: Option<f64>,
    /// The notes in the marks sheet.
    pub note: String,
}

fn stated_number<S: serde::Serializer>(
    value: &Option<Option<f64>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    optional_number(&value.flatten(), serializer)
}

impl<Rows> Report<Rows> {
    /// A copy with other rows, and without what only a file or only memory holds.
    pub fn with_rows<Other>(&self, results: Other) -> Report<Other> {
        Report {
            format: self.format,
            version: self.version.clone(),
            graded_at: self.graded_at.clone(),
            sandbox: self.sandbox,
            machines: self.machines.clone(),
            toolchains: self.toolchains.clone(),
            submissions_path: self.submissions_path.clone(),
            roster_path: self.roster_path.clone(),
            setup: self.setup.clone(),
            shard: self.shard.clone(),
            assignment: self.assignment.clone(),
            manual: Vec::new(),
            problems: self.problems.clone(),
            students: self.students.clone(),
            results,
            other_attempts: self.other_attempts.clone(),
            set_aside: self.set_aside.clone(),
            solutions: self.solutions.clone(),
            sources: self.sources.clone(),
            pictures: self.pictures.clone(),
            unmatched: self.unmatched.clone(),
            identical: self.identical.clone(),
            changes: self.changes.clone(),
            entries: self.entries.clone(),
            marked: self.marked.clone(),
            marking_files: self.marking_files.clone(),
            earlier_ids: self.earlier_ids.clone(),
            withdrawn_entries: self.withdrawn_entries.clone(),
            waiting_overrides: Vec::new(),
            stored_marks: HashMap::new(),
            exported: self.exported.clone(),
            faults: self.faults.clone(),
            warnings: self.warnings.clone(),
        }
    }
}

impl StoredReport {
    /// Each with its student and column.
    fn marks(&self) -> impl Iterator<Item = (&String, &String, Option<f64>)> {
        let rows = self
            .results
            .iter()
            .map(|own| (&own.row.student, &own.row.grading.problem, own.row.grading.score));
        rows.chain(self.manual.iter().map(|row| (&row.student, &row.part, row.score)))
    }

    /// Releases before 1.2 kept each entry only in its row.
    fn entries_in_rows(&self) -> Vec<Entry> {
        let entry = |student: &String, problem: &String, note: &String| Entry {
            student: student.clone(),
            problem: problem.clone(),
            note: note.clone(),
            ..Entry::default()
        };
        let mut entries = self.waiting_overrides.clone();
        for StoredRow { row, adjustment, overridden, .. } in &self.results {
            let Grading { problem, score, .. } = &row.grading;
            if let Some(own) = overridden.as_ref().filter(|_| score.is_some()) {
                entries.push(Entry { score: *score, ..entry(&row.student, problem, &own.note) });
            } else if let Some(own) = adjustment {
                entries.push(Entry { adjust: own.points, ..entry(&row.student, problem, &own.note) });
            }
        }
        for row in self.manual.iter().filter(|row| row.entered.is_some() || !row.note.is_empty()) {
            entries.push(Entry { score: row.entered, ..entry(&row.student, &row.part, &row.note) });
        }
        entries.sort_by(|a, b| a.key().cmp(&b.key()));
        entries
    }

    /// Releases before 1.2 did not record their exports, so any mark in such a report may have been uploaded.
    fn marks_as_exported(&self) -> Exported {
        let parts = self.assignment.iter().flat_map(|terms| &terms.manual);
        let problems = self.problems.iter().map(|problem| (&problem.id, problem.max_score));
        let maxima = Vec::from_iter(problems.chain(parts.map(|part| (&part.id, part.max_score))));
        let mut exported = Exported::default();
        for (student, marks) in
            self.marks().map(|(student, id, score)| (student, (id, score))).into_group_map()
        {
            for &(id, max_score) in &maxima {
                if let Some(score) = marks.iter().find(|(own, _)| *own == id).and_then(|(_, score)| *score) {
                    exported.assume(
                        student,
                        ExportedMark { only: Some(id.clone()), score: rounded(score), max_score },
                    );
                }
            }
            if let Some(score) = sum_of_scores(marks.iter().map(|(_, score)| *score)) {
                let max_score = rounded(maxima.iter().map(|(_, most)| most).sum());
                exported.assume(student, ExportedMark { only: None, score, max_score });
            }
        }
        exported
    }
}

impl From<StoredReport> for Report {
    fn from(mut stored: StoredReport) -> Self {
        let mut stored_marks = HashMap::new();
        if stored.setup.is_none() {
            stored_marks =
                stored.marks().map(|(student, id, score)| ((student.clone(), id.clone()), score)).collect();
            if stored.exported.is_empty() {
                stored.exported = stored.marks_as_exported();
            }
        }
        if stored.entries.is_empty() {
            stored.entries = stored.entries_in_rows();
        }
        let as_graded = |StoredRow { mut row, runs, graded_score, late_by_site, overridden, .. }| {
            let under_override =
                overridden.filter(|_| row.grading.score.is_some()).map(|own| own.graded_score);
            row.grading.score = graded_score.or(under_override).unwrap_or(row.grading.score);
            row.grading.tests = runs;
            row.submitted.late = late_by_site.unwrap_or(row.submitted.late);
            row
        };
        let rows = stored.results.drain(..).map(as_graded).collect();
        // These are most of a report, so they are moved and not copied.
        let sources = take(&mut stored.sources);
        let other_attempts = take(&mut stored.other_attempts);
        let pictures = take(&mut stored.pictures);
        let mut report = Self { sources, other_attempts, pictures, stored_marks, ..stored.with_rows(rows) };
        report.spread_pictures();
        report
    }
}

/// The context of an error about a file that could be read, but is no sound report.
#[derive(Debug, Display)]
#[display("cannot read {} as a report", _0.display())]
pub struct Damaged(PathBuf);

/// The report's file. `path` is that file, or its folder.
pub fn report_file(path: &Path) -> PathBuf {
    if path.is_file() || path.ends_with(REPORT_FILE) { path.into() } else { path.join(REPORT_FILE) }
}

/// `path` is the file, or its folder.
pub fn read(path: &Path) -> Result<Report> {
    let path = report_file(path);
    let report: Report = parse(&path)?.into();
    let ids: HashSet<_> =
        report.problems.iter().chain(&report.set_aside.problems).map(|own| &own.id).collect();
    if let Some(stray) = report.gradings().find(|grading| !ids.contains(&grading.problem)) {
        let error = anyhow!("it has a result on {:?}, which is not among its problems", stray.problem);
        return Err(error.context(Damaged(path)));
    }
    Ok(report)
}

fn parse(path: &Path) -> Result<StoredReport> {
    let name = path.display();
    let bytes = std::fs::read(path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => anyhow!("there is no report at {name}; `grader grade` writes one"),
        _ => anyhow!("cannot read {name}: {error}"),
    })?;
    let stored = serde_json::from_slice::<StoredReport>(&bytes);
    // A newer layout may not parse at all, and its number explains that better than the parser does.
    let format = stored.as_ref().map_or_else(|_| stated_format(&bytes), |report| Some(report.format));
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
