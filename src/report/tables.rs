//! [`Standing`] and [`Sheet`]: a report's flat rows, arranged by student and by problem.

use std::collections::HashMap;

use super::model::{Grading, Problem, Report, Row, Run, SolutionRow, Student, Test};
use super::rules::sum_of_scores;
use crate::verdict::Verdict;

/// One student's results.
pub struct Standing<'a> {
    pub id: &'a str,
    /// Empty if it is unknown, or the same as the id.
    pub name: &'a str,
    pub student: Option<&'a Student>,
    /// In the order of the report's problems.
    pub rows: Vec<Option<&'a Row>>,
}

impl<'a> Standing<'a> {
    pub fn graded(&self) -> impl Iterator<Item = &'a Row> {
        self.rows.iter().flatten().copied()
    }

    pub fn scores(&self) -> impl Iterator<Item = Option<f64>> {
        self.rows.iter().map(|&row| row?.grading.score)
    }

    pub fn total(&self) -> Option<f64> {
        sum_of_scores(self.scores())
    }

    pub fn is_late(&self) -> bool {
        self.graded().any(|row| row.late)
    }

    pub fn is_stranger(&self) -> bool {
        self.student.is_some_and(|student| student.stranger)
    }

    /// The name for a column of its own, where repeating the id does no harm.
    pub fn recorded_name(&self) -> &'a str {
        self.student.map_or("", |student| &student.name)
    }

    /// `s1001 (Ada Quill)`.
    pub fn label(&self) -> String {
        if self.name.is_empty() { self.id.to_owned() } else { format!("{} ({})", self.id, self.name) }
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'a>> {
        self.graded().map(|row| self.entry(row))
    }

    fn entry(&self, row: &'a Row) -> Entry<'a> {
        let author = Author::Student { row, stranger: self.is_stranger() };
        Entry { id: self.id, name: self.name, grading: &row.grading, author }
    }
}

/// A graded program, whoever wrote it.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub id: &'a str,
    pub name: &'a str,
    pub grading: &'a Grading,
    pub author: Author<'a>,
}

#[derive(Clone, Copy)]
pub enum Author<'a> {
    Student { row: &'a Row, stranger: bool },
    Setter(&'a SolutionRow),
}

impl<'a> Entry<'a> {
    pub fn of_solution(row: &'a SolutionRow) -> Self {
        Self { id: &row.solution, name: "", grading: &row.grading, author: Author::Setter(row) }
    }

    pub fn row(&self) -> Option<&'a Row> {
        match self.author {
            Author::Student { row, .. } => Some(row),
            Author::Setter(_) => None,
        }
    }

    /// What the teacher should know beside the verdict.
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks = self.row().map(Row::remarks).unwrap_or_default();
        match self.author {
            Author::Student { stranger: true, .. } => remarks.push("not on the roster".to_owned()),
            Author::Setter(row) if !row.as_expected => {
                remarks.push(format!("NOT AS EXPECTED: filed under {}", row.expected));
            }
            _ => {}
        }
        remarks
    }
}

/// Everything that was graded on one problem.
pub struct Sheet<'a> {
    pub problem: &'a Problem,
    /// The problem's tests, then any that only stale rows still have.
    pub columns: Vec<Column<'a>>,
    pub students: Vec<Entry<'a>>,
    pub solutions: Vec<Entry<'a>>,
    positions: HashMap<&'a str, usize>,
}

pub struct Column<'a> {
    pub name: &'a str,
    pub group: &'a str,
    pub test: Option<&'a Test>,
    /// How many students' runs were judged. A judge error says nothing about the student.
    pub judged: usize,
    pub passed: usize,
}

impl<'a> Sheet<'a> {
    fn new(problem: &'a Problem, students: Vec<Entry<'a>>, solutions: Vec<Entry<'a>>) -> Self {
        let column = |name, group, test| Column { name, group, test, judged: 0, passed: 0 };
        let mut columns: Vec<_> =
            problem.tests.iter().map(|test| column(&test.name, &test.group, Some(test))).collect();
        let mut positions: HashMap<_, _> = columns.iter().map(|column| column.name).zip(0..).collect();
        for entry in students.iter().chain(&solutions) {
            for run in &entry.grading.tests {
                let position = *positions.entry(&run.name).or_insert_with(|| {
                    columns.push(column(&run.name, "earlier tests", None));
                    columns.len() - 1
                });
                if entry.row().is_some() && run.was_run() && run.verdict != Verdict::Je {
                    columns[position].judged += 1;
                    columns[position].passed += usize::from(run.verdict == Verdict::Ac);
                }
            }
        }
        Self { problem, columns, students, solutions, positions }
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry<'a>> {
        self.students.iter().chain(&self.solutions)
    }

    /// The runs of one of this sheet's entries, each under its column.
    pub fn cells(&self, entry: &Entry<'a>) -> Vec<Option<&'a Run>> {
        let mut cells = vec![None; self.columns.len()];
        for run in &entry.grading.tests {
            cells[self.positions[run.name.as_str()]] = Some(run);
        }
        cells
    }
}

impl Report {
    /// Every student, in the order of the results.
    pub fn standings(&self) -> Vec<Standing<'_>> {
        let known: HashMap<_, _> =
            self.students.iter().map(|student| (student.id.as_str(), student)).collect();
        let problems: HashMap<_, usize> = self.problems.iter().map(|problem| &problem.id).zip(0..).collect();
        let mut standings = Vec::new();
        let mut positions = HashMap::new();
        let rows = self.results.iter().map(|row| (row.student.as_str(), Some(row)));
        for (id, row) in rows.chain(self.students.iter().map(|student| (student.id.as_str(), None))) {
            let position = *positions.entry(id).or_insert_with(|| {
                let student = known.get(id).copied();
                let name = student.filter(|student| student.name != id).map_or("", |student| &student.name);
                standings.push(Standing { id, name, student, rows: vec![None; self.problems.len()] });
                standings.len() - 1
            });
            if let Some(&problem) = row.and_then(|row| problems.get(&row.grading.problem)) {
                standings[position].rows[problem] = row;
            }
        }
        standings
    }

    /// A sheet per problem.
    pub fn sheets(&self) -> Vec<Sheet<'_>> {
        let standings = self.standings();
        let sheets = self.problems.iter().enumerate().map(|(index, problem)| {
            let students =
                standings.iter().filter_map(|standing| Some(standing.entry(standing.rows[index]?)));
            let solutions = self.solutions.iter().filter(|row| row.grading.problem == problem.id);
            Sheet::new(problem, students.collect(), solutions.map(Entry::of_solution).collect())
        });
        sheets.collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::report::fixture;

    #[test]
    fn runs_of_a_stale_row_stay_under_their_own_tests() {
        let mut report = fixture::class();
        let runs = &mut report.results[0].grading.tests;
        runs.remove(0);
        runs[0].name = "retired".into();
        let sheet = report.sheets().remove(0);
        let names: Vec<_> =
            sheet.cells(&sheet.students[0]).iter().map(|run| run.map(|run| &*run.name)).collect();
        assert_eq!(names, [None, None, Some("secret/mixed"), Some("secret/spiral"), Some("retired")]);
    }
}
