//! [`Outline`]: the parts, the students and their groups. It changes only with the report.

use std::collections::HashSet;

use serde::Serialize;

use super::marks::Code;
use crate::digest::Digest;
use crate::gradebook::{Gradebook, Standing};
use crate::mistakes;
use crate::results::Report;
use crate::source::notebook::cells_of;
use crate::verdict::Verdict;

const ALIAS_LENGTH: usize = 12;

#[derive(Serialize)]
pub struct Outline {
    assignment: String,
    marker: String,
    share: Option<String>,
    alert: Option<&'static str>,
    parts: Vec<Part>,
    students: Vec<Student>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Part {
    id: String,
    max_score: f64,
    is_manual: bool,
    /// For a cell that is marked by hand.
    problem: Option<String>,
    groups: Vec<Group>,
}

#[derive(Serialize)]
struct Group {
    key: String,
    summary: String,
    tests: Vec<String>,
    students: Vec<String>,
    typical: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Student {
    id: String,
    name: String,
    /// It stands for them while names are hidden, and is the same for every marker.
    alias: String,
    is_in_share: bool,
    /// One for each problem.
    verdicts: Vec<Option<Verdict>>,
    /// One for each part.
    code: Vec<Code>,
    files: Vec<File>,
}

#[derive(Serialize)]
struct File {
    problem: String,
    name: String,
    source: String,
    /// For a notebook: the number of each cell's first line.
    cells: Option<Vec<usize>>,
}

impl Outline {
    /// `share` is what it is called, and who is in it.
    pub fn of(book: &Gradebook, marker: &str, share: Option<(String, HashSet<&str>)>) -> Self {
        let report = book.report;
        let assignment = report.assignment.as_ref().map_or("", |terms| &terms.name);
        let group = |mistakes::Group { key, summary, tests, students, typical, .. }| Group {
            key,
            summary,
            tests,
            students,
            typical,
        };
        let part = |(id, max_score): (&str, f64)| {
            let is_manual = report.problem(id).is_none();
            let groups = if is_manual { Vec::new() } else { mistakes::groups(report, id) };
            let problem = report.problem_of_part(id).map(String::from);
            Part {
                id: id.into(),
                max_score,
                is_manual,
                problem,
                groups: groups.into_iter().map(group).collect(),
            }
        };
        let student = |standing: &Standing| Student {
            id: standing.id.into(),
            name: standing.name.into(),
            alias: Digest::of(&(assignment, standing.id)).to_string()[..ALIAS_LENGTH].into(),
            is_in_share: share.as_ref().is_none_or(|(_, students)| students.contains(standing.id)),
            verdicts: standing.marks.iter().map(|mark| mark.map(|own| own.row.grading.verdict)).collect(),
            code: report.columns().map(|(part, _)| report.code_for(standing.id, part)).collect(),
            files: files(report, standing),
        };
        Self {
            assignment: assignment.into(),
            marker: marker.into(),
            alert: report.sandbox_warning(),
            parts: report.columns().map(part).collect(),
            students: book.standings.iter().map(student).collect(),
            share: share.map(|(name, _)| name),
        }
    }
}

fn files(report: &Report, standing: &Standing) -> Vec<File> {
    let mut files = Vec::new();
    for grading in standing.problem_marks().map(|mark| &mark.row.grading) {
        files.extend(grading.files.iter().map(|file| {
            File {
                problem: grading.problem.clone(),
                name: file.name.clone(),
                source: file.source.clone(),
                cells: report
                    .sources
                    .get(&file.source)
                    .and_then(|text| cells_of(text))
                    .map(|cells| cells.iter().map(|cell| cell.line).collect()),
            }
        }));
    }
    files
}
