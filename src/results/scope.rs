//! Which students and problems a report is about today.

use std::collections::{HashMap, HashSet};
use std::mem::take;

use itertools::Itertools;

use super::model::{Problem, Report, Row};
use super::setup::Origin;
use super::today::Today;
use crate::people::Student;

impl Report {
    /// Without an assignment, only a run on the whole class makes newcomers a part of the report.
    pub(super) fn students_today(&self, today: &Today, rows: &[Row]) -> Vec<Student> {
        let whole = self.setup.as_ref().and_then(|setup| today.of(setup.all_students_of.as_ref()?));
        let of_whole = whole.iter().flat_map(|reading| &reading.class).flat_map(|class| &class.students);
        let ids: HashSet<_> =
            rows.iter().map(|row| &row.student).chain(of_whole.map(|own| &own.id)).collect();
        let found = today.students().filter(|own| self.assignment.is_some() || ids.contains(&own.id));

        let known: HashMap<_, _> = self.students.iter().map(|student| (&student.id, student)).collect();
        let as_stored = |row: &Row| match known.get(&row.student) {
            Some(&student) => student.clone(),
            None => Student { id: row.student.clone(), ..Student::default() },
        };
        let unchecked = rows.iter().filter(|row| today.is_class_gone(row)).map(as_stored);
        let is_any_read = today.0.iter().any(|reading| reading.class.is_some());
        let ungraded = self.students.iter().filter(|_| !is_any_read).cloned();
        found.cloned().chain(unchecked).chain(ungraded).unique_by(|student| student.id.clone()).collect()
    }

    /// A problem keeps the description that its rows were graded with, but has today's points and manual parts.
    /// Returns the ids of those in which a test is hidden that was visible.
    pub(super) fn take_problems(&mut self, today: &Today, rows: &[Row]) -> HashSet<String> {
        let ids = self.problems_today(today, rows);
        let graded: HashSet<_> = rows.iter().map(|row| &row.grading.problem).collect();
        let mut stored = take(&mut self.problems);
        stored.append(&mut self.set_aside.problems);
        let mut hidden_anew = HashSet::new();
        for id in ids {
            let described =
                stored.iter().position(|problem| problem.id == id).map(|place| stored.remove(place));
            let stated = stated(today, &id, described.as_ref(), rows);
            let described = described.filter(|_| graded.contains(&id) || stated.is_none());
            let Some(mut problem) = described.or_else(|| stated.cloned()) else { continue };
            // A manifest that cannot be read has no points.
            let points =
                stated.into_iter().chain([&problem]).map(|own| own.max_score).find(|own| own.is_finite());
            problem.max_score = points.unwrap_or(0.0);
            if let Some(stated) = stated.filter(|own| own.max_score.is_finite()) {
                problem.manual.clone_from(&stated.manual);
            }
            if stated.is_some_and(|stated| problem.hide_as(stated)) {
                hidden_anew.insert(id);
            }
            self.problems.push(problem);
        }
        stored.retain(|problem| graded.contains(&problem.id));
        self.set_aside.problems = stored;
        hidden_anew
    }

    /// An assignment's are those of the course file. Otherwise they are those that were graded and are still there.
    fn problems_today(&self, today: &Today, rows: &[Row]) -> Vec<String> {
        let ids_of = |problems: &[Problem]| problems.iter().map(|problem| problem.id.clone()).collect_vec();
        if let Some(own) = today.of(&Origin::default()).and_then(|reading| reading.problems.as_ref()) {
            return ids_of(own);
        }
        let is_there = |row: &&Row| {
            let reading = today.of(&row.origin).filter(|reading| reading.problems.is_some());
            reading.is_none_or(|reading| reading.problem(&row.grading.problem).is_some())
        };
        let mut ids = rows.iter().filter(is_there).map(|row| row.grading.problem.clone()).collect_vec();
        let whole = self.setup.as_ref().and_then(|setup| today.of(setup.all_problems_of.as_ref()?));
        ids.extend(whole.and_then(|reading| reading.problems.as_deref()).map(ids_of).unwrap_or_default());
        // An assignment's problem that was not graded yet has not gone away with its folder.
        if self.assignment.is_some() && today.0.iter().all(|reading| reading.problems.is_none()) {
            ids.extend(ids_of(&self.problems));
        }
        ids.into_iter().unique().collect()
    }
}

/// The problem as it is today, by the paths and flags of the run that `described` it last.
fn stated<'a>(today: &'a Today, id: &str, described: Option<&Problem>, rows: &[Row]) -> Option<&'a Problem> {
    let is_of_last_run = |row: &&Row| {
        row.grading.problem == id && described.is_some_and(|own| own.fingerprint == row.grading.fingerprint)
    };
    let last = rows.iter().find(is_of_last_run).and_then(|row| today.of(&row.origin));
    last.into_iter().chain(&today.0).find_map(|reading| reading.problem(id))
}
