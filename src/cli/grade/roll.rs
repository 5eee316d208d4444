//! [`Roll`]: the rows of a class that are to be graded.

use std::collections::BTreeSet;

use crate::cli::session::Selection;
use crate::cluster::Part;
use crate::problem::{Code, Problem};
use crate::report::model;
use crate::submission::Class;

pub struct Roll {
    /// The whole class, chosen or not.
    pub students: Vec<model::Student>,
    pub unmatched: Vec<model::Unmatched>,
    /// By problem, and then by student.
    pub rows: Vec<Place>,
    /// Indices of the students and problems that were chosen.
    pub chosen_students: BTreeSet<usize>,
    pub chosen_problems: BTreeSet<usize>,
    /// Problems that are prepared, chosen or not, since their kept rows must be checked against them.
    pub rechecked_problems: BTreeSet<usize>,
    pub is_selection: bool,
}

pub struct Place {
    pub student: usize,
    pub problem: usize,
    pub late: bool,
    pub notes: Vec<String>,
    /// Without a program: the row's verdict and message.
    pub code: Result<Code, crate::fault::Fault>,
}

impl Roll {
    pub fn new(class: Class, problems: &[Problem], chosen: &Selection, chosen_problems: &Selection) -> Self {
        let is_selection = chosen.is_partial() || chosen_problems.is_partial();
        let students = class.students.into_iter().map(|student| {
            let crate::submission::Student { id, name, email, site_id, stranger } = student;
            model::Student { id, name, email, site_id, stranger }
        });
        let students: Vec<_> = students.collect();
        let chosen_students: BTreeSet<_> = (0..students.len())
            .filter(|&index| chosen.has(&students[index].id) || chosen.has(&students[index].name))
            .collect();
        let chosen_problems: BTreeSet<_> =
            (0..problems.len()).filter(|&index| chosen_problems.has_problem(&problems[index])).collect();
        let submissions = class
            .submissions
            .into_iter()
            .filter(|row| chosen_students.contains(&row.student) && chosen_problems.contains(&row.problem));
        let rows = submissions.map(|submission| {
            let code = submission.program.map(Code::Sources);
            Place {
                student: submission.student,
                problem: submission.problem,
                late: submission.late,
                notes: submission.notes,
                code,
            }
        });
        let mut rows: Vec<_> = rows.collect();
        rows.sort_by_key(|row| (row.problem, row.student));
        let unmatched = class
            .unmatched
            .into_iter()
            .map(|file| model::Unmatched { path: file.path, reason: file.reason })
            .collect();
        let rechecked_problems = BTreeSet::new();
        Self { students, unmatched, rows, chosen_students, chosen_problems, rechecked_problems, is_selection }
    }

    pub fn prepared_problems(&self) -> impl Iterator<Item = usize> {
        self.chosen_problems.union(&self.rechecked_problems).copied()
    }

    /// Keeps one shard's rows. Problem and language are the best guess at what a row will cost.
    pub fn keep_share(&mut self, part: Part) {
        let likeness = |row: &Place| {
            let language =
                row.code.as_ref().ok().and_then(Code::sources).map(|sources| sources.language.clone());
            (language.is_none(), row.problem, language)
        };
        self.rows = part.share(std::mem::take(&mut self.rows), likeness);
    }
}
