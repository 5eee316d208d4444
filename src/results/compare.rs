//! [`Report::compare`]: gives a report today's students and problems, and finds the rows that no longer hold.
//!
//! No row is changed in what it gave, and none is dropped. So an edit that is undone brings the marks back.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::mem::take;

use itertools::Itertools;

use super::model::{Grading, Problem, Report, Row};
use super::reading::{Reading, Work};
use super::setup::Origin;
use crate::course::time::Time;
use crate::notice::{Name, Notice, Notices};
use crate::people::Student;
use crate::text::list;
use crate::verdict::Verdict;

/// A reading for each of a report's origins. The assignment's own comes first.
pub struct Today(pub Vec<Reading>);

impl Today {
    fn of(&self, origin: &Origin) -> Option<&Reading> {
        self.0.iter().find(|reading| reading.origin == *origin)
    }

    pub fn students(&self) -> impl Iterator<Item = &Student> + Clone {
        let classes = self.0.iter().filter_map(|reading| reading.class.as_ref());
        classes.flat_map(|class| &class.students).unique_by(|student| &student.id)
    }

    fn is_class_gone(&self, row: &Row) -> bool {
        self.of(&row.origin).is_none_or(|reading| reading.class.is_none())
    }

    /// Where the work lies that counts for a student's problem. Work anywhere goes before a place without any,
    /// since a run may have been pointed at only a part of the class.
    fn place_of<'a>(&'a self, student: &str, problem: &str, rows: &[Row]) -> Option<Place<'a>> {
        let in_reading = |reading: &'a Reading| Some(Place::Found(reading, reading.work(student, problem)?));
        let of_row = |row: &Row| match self.is_class_gone(row) {
            true => Some((Place::Gone(row.origin.clone()), row.grading.verdict != Verdict::Missing)),
            false => self.of(&row.origin).and_then(in_reading).map(Place::with_has_program),
        };
        let others = self.0.iter().filter_map(in_reading).map(Place::with_has_program);
        let places = rows.iter().filter_map(of_row).chain(others);
        let is_own =
            |place: &Place| matches!(place, Place::Found(reading, _) if reading.origin.is_assignments());
        places
            .min_by_key(|(place, has_program)| (!has_program, !has_program && !is_own(place)))
            .map(|(place, _)| place)
    }
}

enum Place<'a> {
    Found(&'a Reading, &'a [Work]),
    Gone(Origin),
}

impl Place<'_> {
    fn with_has_program(self) -> (Self, bool) {
        let has_program = matches!(self, Self::Found(_, work) if work.iter().any(Work::has_program));
        (self, has_program)
    }
}

impl Report {
    pub fn compare(&mut self, today: &Today) -> Notices {
        let rows = [take(&mut self.results), take(&mut self.other_attempts), take(&mut self.set_aside.rows)];
        let mut rows = rows.into_iter().flatten().filter(Row::is_graded).collect_vec();
        self.students = self.students_today(today, &rows);
        let hidden_anew = self.take_problems(today, &rows);
        // A counterexample was checked only against the tests that were hidden when it was found.
        rows.iter_mut()
            .filter(|row| hidden_anew.contains(&row.grading.problem))
            .for_each(|row| row.counterexample = None);

        rows.iter_mut().for_each(|row| row.first_submitted_at = row.first_time(self.assignment.as_ref()));
        let origins: HashMap<_, _> =
            rows.iter().map(|row| (row.student.clone(), row.origin.clone())).collect();
        let mut stored = rows.into_iter().into_group_map_by(Row::key);
        for (student, problem) in self.students.iter().cartesian_product(&self.problems) {
            let mut rows = stored.remove(&(student.id.clone(), problem.id.clone())).unwrap_or_default();
            let mut current = rows_today(
                today,
                &student.id,
                problem,
                &mut rows,
                origins.get(&student.id).unwrap_or(&today.0[0].origin),
            )
            .into_iter();
            self.results.extend(current.next());
            self.other_attempts.extend(current);
            self.set_aside.rows.extend(rows);
        }
        let gone = stored.keys().map(|(student, id)| if self.problem(id).is_some() { student } else { id });
        let notices = about_gone(gone.collect()).into_iter().collect();
        self.set_aside
            .rows
            .extend(stored.into_iter().sorted_by(|a, b| a.0.cmp(&b.0)).flat_map(|(_, rows)| rows));

        let classes = today.0.iter().filter_map(|reading| reading.class.as_ref()).collect_vec();
        if !classes.is_empty() {
            self.unmatched =
                classes.iter().flat_map(|class| class.unmatched.clone()).sorted().dedup().collect();
        }
        self.put_in_order();
        notices
    }

    /// Without an assignment, only a run on the whole class makes newcomers a part of the report.
    fn students_today(&self, today: &Today, rows: &[Row]) -> Vec<Student> {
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

    /// A problem keeps the description that its rows were graded with, but has today's points.
    /// Returns the ids of those in which a test is hidden that was visible.
    fn take_problems(&mut self, today: &Today, rows: &[Row]) -> HashSet<String> {
        let mut hidden_anew = HashSet::new();
        let mut stored = [take(&mut self.problems), take(&mut self.set_aside.problems)].concat();
        let own = today.of(&Origin::default()).and_then(|reading| reading.problems.as_ref());
        let mut ids = Vec::from_iter(own.into_iter().flatten().map(|problem| problem.id.clone()));
        if own.is_none() {
            let is_there = |row: &&Row| {
                today
                    .of(&row.origin)
                    .is_none_or(|own| own.problems.is_none() || own.problem(&row.grading.problem).is_some())
            };
            let whole = self.setup.as_ref().and_then(|setup| today.of(setup.all_problems_of.as_ref()?));
            ids.extend(rows.iter().filter(is_there).map(|row| row.grading.problem.clone()));
            ids.extend(
                whole.iter().flat_map(|reading| reading.problems.iter().flatten()).map(|own| own.id.clone()),
            );
            // An assignment's problem that was not graded yet has not gone away with its folder.
            let is_unread =
                self.assignment.is_some() && today.0.iter().all(|reading| reading.problems.is_none());
            ids.extend(stored.iter().filter(|_| is_unread).map(|problem| problem.id.clone()));
        }
        for id in ids.into_iter().unique() {
            let described =
                stored.extract_if(.., |problem| problem.id == id).collect_vec().into_iter().next();
            let is_last = |row: &&Row| {
                row.grading.problem == id
                    && described.as_ref().is_some_and(|own| own.fingerprint == row.grading.fingerprint)
            };
            let last = rows.iter().find(is_last).and_then(|row| today.of(&row.origin));
            let stated = last.into_iter().chain(&today.0).find_map(|reading| reading.problem(&id));
            let max_score = stated.map(|own| own.max_score).filter(|points| points.is_finite());
            let was_graded = |own: &Problem| rows.iter().any(|row| row.grading.problem == own.id);
            if let Some(problem) =
                described.filter(|own| was_graded(own) || stated.is_none()).or(stated.cloned())
            {
                let earlier = if problem.max_score.is_finite() { problem.max_score } else { 0.0 };
                let mut problem = Problem { max_score: max_score.unwrap_or(earlier), ..problem };
                if stated.is_some_and(|stated| problem.hide_as(stated)) {
                    hidden_anew.insert(problem.id.clone());
                }
                self.problems.push(problem);
            }
        }
        stored.retain(|problem| rows.iter().any(|row| row.grading.problem == problem.id));
        self.set_aside.problems = stored;
        hidden_anew
    }
}

/// A row for each attempt that may count. Those that were graded are taken out of `stored`.
/// `usual` is where the student's other work is.
fn rows_today(
    today: &Today,
    student: &str,
    problem: &Problem,
    stored: &mut Vec<Row>,
    usual: &Origin,
) -> Vec<Row> {
    let ungraded = |origin: &Origin| {
        let grading = Grading::unrun(&problem.id, problem.max_score, Verdict::Skip, "not graded yet".into());
        Row { origin: origin.clone(), ..Row::new(student.into(), grading) }
    };
    let check = |row: Row| {
        let stated = today.of(&row.origin).filter(|reading| reading.problems.is_some());
        let has_same_tests = stated.is_none_or(|reading| {
            reading.problem(&problem.id).is_some_and(|stated| stated.was_used_for(&row, problem))
        });
        let is_described = row.grading.fingerprint == problem.fingerprint;
        let holds = has_same_tests
            && (stated.is_some() || is_described && !row.stale)
            && row.grading.max_score == problem.max_score;
        Row { stale: row.is_graded() && (row.has_new_work || !holds), ..row }
    };
    let (reading, attempts) = match today.place_of(student, &problem.id, stored) {
        Some(Place::Found(reading, attempts)) => (reading, attempts),
        Some(Place::Gone(origin)) => {
            let mut numbers = HashSet::new();
            let own =
                stored.extract_if(.., |row| row.origin == origin && numbers.insert(row.submitted.attempt));
            // Without the work, nothing shows that a time has come to be about other work.
            return own.map(|row| check(Row { first_submitted_at: None, ..row })).collect();
        }
        None => return vec![ungraded(usual)],
    };
    let take_graded = |work: &Work| {
        let same = stored.iter().positions(|row| work.was_graded_as(row));
        let place = same.min_by_key(|&place| stored[place].origin != reading.origin)?;
        Some(Row { has_new_work: false, ..stored.remove(place) })
    };
    let graded = attempts.iter().map(take_graded).collect_vec();
    let with_todays_facts = |(work, graded): (&Work, Option<Row>)| {
        // The row of earlier work still shows what became of that.
        let earlier = || (!stored.is_empty()).then(|| Row { has_new_work: true, ..stored.remove(0) });
        let row = graded.or_else(earlier).map_or_else(|| ungraded(&reading.origin), check);
        // The command that grades it again must look where the work is now.
        let has_moved = row.origin.submissions != reading.origin.submissions;
        let origin = if has_moved && (row.has_new_work || row.programs.is_empty()) {
            &reading.origin
        } else {
            &row.origin
        };
        let dates = reading.class.as_ref().and_then(|class| class.dates.get(student));
        let is_in_doubt = |first: &Time| match row.submitted.moodle_number {
            Some(_) => work.submitted.submitted_at != Some(*first),
            None => dates.is_some_and(|own| own.attempts.values().contains(first)),
        };
        let first_submitted_at = row.first_submitted_at.filter(is_in_doubt);
        Row {
            submitted: work.submitted.clone(),
            series: work.series,
            origin: origin.clone(),
            first_submitted_at,
            ..row
        }
    };
    attempts.iter().zip(graded).map(with_todays_facts).collect()
}

pub(super) fn about_gone(names: BTreeSet<&String>) -> Option<Notice> {
    let text = format!("the report had rows for {}, which are now gone", list(&names, 5));
    (!names.is_empty()).then(|| Notice::new(Name::RowsGone, text))
}
