//! [`ProblemTable`]: everything that was graded on one problem, as rows under a column per test.

use std::collections::HashMap;

use super::{Gradebook, Mark, Standing};
use crate::results::{Grading, Problem, Row, Run, SolutionRow, Test};
use crate::text::id_and_name;
use crate::verdict::Verdict;

impl<'a> Standing<'a> {
    pub fn table_rows(&self) -> impl Iterator<Item = TableRow<'a>> {
        self.problem_marks().map(|mark| self.table_row(mark))
    }

    pub fn table_row(&self, mark: Mark<'a>) -> TableRow<'a> {
        let author = Author::Student { mark, stranger: self.is_stranger() };
        TableRow { id: self.id, name: self.name, grading: &mark.row.grading, score: mark.score, author }
    }
}

/// A graded program, whoever wrote it.
#[derive(Clone, Copy)]
pub struct TableRow<'a> {
    pub id: &'a str,
    pub name: &'a str,
    pub grading: &'a Grading,
    /// For a student, the mark that counts.
    pub score: Option<f64>,
    pub author: Author<'a>,
}

#[derive(Clone, Copy)]
#[expect(
    clippy::large_enum_variant,
    reason = "Nearly every row is a student's, so a box would save nothing."
)]
pub enum Author<'a> {
    Student { mark: Mark<'a>, stranger: bool },
    Setter(&'a SolutionRow),
}

impl<'a> TableRow<'a> {
    pub fn of_solution(row: &'a SolutionRow) -> Self {
        let grading = &row.grading;
        let author = Author::Setter(row);
        Self { id: &row.solution, name: "", grading, score: grading.score, author }
    }

    pub fn row(&self) -> Option<&'a Row> {
        match self.author {
            Author::Student { mark, .. } => Some(mark.row),
            Author::Setter(_) => None,
        }
    }

    pub fn label(&self) -> String {
        id_and_name(self.id, self.name)
    }

    pub fn outcome(&self) -> String {
        match self.author {
            Author::Student { mark, .. } => mark.outcome(),
            Author::Setter(_) => self.grading.outcome(self.score, self.grading.max_score),
        }
    }

    pub fn explanation(&self) -> Vec<String> {
        match self.author {
            Author::Student { mark, .. } => mark.explanation(),
            Author::Setter(_) => Vec::new(),
        }
    }

    /// What the teacher should know beside the verdict, in a table.
    pub fn remarks(&self) -> Vec<String> {
        self.with_remarks(Mark::remarks)
    }

    /// What the teacher should know beside the explanation.
    pub fn caveats(&self) -> Vec<String> {
        self.with_remarks(|mark| Vec::from_iter(mark.caveat()))
    }

    fn with_remarks(&self, of_mark: fn(&Mark<'a>) -> Vec<String>) -> Vec<String> {
        match self.author {
            Author::Student { mark, stranger: true } => {
                [of_mark(&mark), vec!["not on the roster".into()]].concat()
            }
            Author::Student { mark, .. } => of_mark(&mark),
            Author::Setter(row) if row.as_expected => Vec::new(),
            Author::Setter(row) => vec![format!("NOT AS EXPECTED: filed under {}", row.expected)],
        }
    }
}

/// Everything that was graded on one problem.
pub struct ProblemTable<'a> {
    pub problem: &'a Problem,
    /// The problem's tests, then any that only stale rows still have.
    pub columns: Vec<Column<'a>>,
    pub students: Vec<TableRow<'a>>,
    pub solutions: Vec<TableRow<'a>>,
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

impl<'a> ProblemTable<'a> {
    fn new(problem: &'a Problem, students: Vec<TableRow<'a>>, solutions: Vec<TableRow<'a>>) -> Self {
        let column = |name, group, test| Column { name, group, test, judged: 0, passed: 0 };
        let mut columns: Vec<_> =
            problem.tests.iter().map(|test| column(&test.name, &test.group, Some(test))).collect();
        let mut positions: HashMap<_, _> = columns.iter().map(|column| column.name).zip(0..).collect();
        for table_row in students.iter().chain(&solutions) {
            for run in &table_row.grading.tests {
                let position = *positions.entry(&run.name).or_insert_with(|| {
                    columns.push(column(&run.name, "earlier tests", None));
                    columns.len() - 1
                });
                if table_row.row().is_some() && run.was_run() && run.verdict != Verdict::Je {
                    columns[position].judged += 1;
                    columns[position].passed += usize::from(run.verdict == Verdict::Ac);
                }
            }
        }
        Self { problem, columns, students, solutions, positions }
    }

    pub fn table_rows(&self) -> impl Iterator<Item = &TableRow<'a>> {
        self.students.iter().chain(&self.solutions)
    }

    /// The runs of one of this table's rows, each under its column.
    pub fn cells(&self, table_row: &TableRow<'a>) -> Vec<Option<&'a Run>> {
        let mut cells = vec![None; self.columns.len()];
        for run in &table_row.grading.tests {
            cells[self.positions[run.name.as_str()]] = Some(run);
        }
        cells
    }
}

impl<'a> Gradebook<'a> {
    pub fn tables(&self) -> Vec<ProblemTable<'a>> {
        let table = |(index, problem): (usize, &'a Problem)| {
            let students =
                self.standings.iter().filter_map(|standing| Some(standing.table_row(standing.marks[index]?)));
            let solutions = self.report.solutions.iter().filter(|row| row.grading.problem == problem.id);
            ProblemTable::new(problem, students.collect(), solutions.map(TableRow::of_solution).collect())
        };
        self.report.problems.iter().enumerate().map(table).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::fixture;

    #[test]
    fn runs_of_a_stale_row_stay_under_their_own_tests() {
        let mut report = fixture::class();
        let runs = &mut report.results[0].grading.tests;
        runs.remove(0);
        runs[0].name = "retired".into();
        let table = Gradebook::of(&report).tables().remove(0);
        let names: Vec<_> =
            table.cells(&table.students[0]).iter().map(|run| run.map(|run| &*run.name)).collect();
        assert_eq!(names, [None, None, Some("secret/mixed"), Some("secret/spiral"), Some("retired")]);
    }
}
