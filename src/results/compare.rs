//! [`Report::compare`]: gives a report today's students and problems, and finds the rows that no longer hold.
//!
//! No row is changed in what it gave, and none is dropped. So an edit that is undone brings the marks back.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::mem::take;

use itertools::Itertools;

use super::model::{Grading, Problem, Report, Row, Terms};
use super::reading::{Reading, Work};
use super::setup::Origin;
use super::today::{Place, Today};
use crate::course::time::Time;
use crate::notice::{Name, Notice, Notices};
use crate::text::list;
use crate::verdict::Verdict;

impl Report {
    pub fn compare(&mut self, today: &Today) -> Notices {
        let rows = [take(&mut self.results), take(&mut self.other_attempts), take(&mut self.set_aside.rows)];
        let mut rows = rows.into_iter().flatten().filter(Row::is_graded).collect_vec();
        self.students = self.students_today(today, &rows);
        let hidden_anew = self.take_problems(today, &rows);
        // A counterexample was checked only against the tests that were hidden when it was found.
        for row in rows.iter_mut().filter(|row| hidden_anew.contains(&row.grading.problem)) {
            row.counterexample = None;
        }

        let origins: HashMap<_, _> =
            rows.iter().map(|row| (row.student.clone(), row.origin.clone())).collect();
        let mut stored = rows.into_iter().into_group_map_by(Row::key);
        for (student, problem) in self.students.iter().cartesian_product(&self.problems) {
            let usual = origins.get(&student.id).unwrap_or(&today.0[0].origin);
            let cell = Cell { today, terms: self.assignment.as_ref(), student: &student.id, problem, usual };
            let mut rows = stored.remove(&(student.id.clone(), problem.id.clone())).unwrap_or_default();
            let mut current = cell.rows(&mut rows).into_iter();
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
}

/// One student's problem.
struct Cell<'a> {
    today: &'a Today,
    /// As the report stored them.
    terms: Option<&'a Terms>,
    student: &'a str,
    problem: &'a Problem,
    /// Of the student's other rows.
    usual: &'a Origin,
}

impl Cell<'_> {
    /// A row for each attempt that may count. Those that were graded are taken out of `stored`.
    fn rows(&self, stored: &mut Vec<Row>) -> Vec<Row> {
        match self.today.place_of(self.student, &self.problem.id, stored) {
            Some(Place::Found(reading, attempts)) => self.rows_for(reading, attempts, stored),
            Some(Place::Gone(origin)) => {
                let mut numbers = HashSet::new();
                let own = stored
                    .extract_if(.., |row| row.origin == origin && numbers.insert(row.submitted.attempt));
                own.map(|row| self.checked(row)).collect()
            }
            None => vec![self.ungraded(self.usual)],
        }
    }

    fn rows_for(&self, reading: &Reading, attempts: &[Work], stored: &mut Vec<Row>) -> Vec<Row> {
        let take_graded = |work: &Work| {
            let same = stored.iter().positions(|row| work.was_graded_as(row));
            let place = same.min_by_key(|&place| stored[place].origin != reading.origin)?;
            Some(Row { has_new_work: false, ..stored.remove(place) })
        };
        let graded = attempts.iter().map(take_graded).collect_vec();
        let mut rows = Vec::new();
        for (work, graded) in attempts.iter().zip(graded) {
            // The row of earlier work still shows what became of that.
            let earlier = || (!stored.is_empty()).then(|| Row { has_new_work: true, ..stored.remove(0) });
            let mut row = graded
                .or_else(earlier)
                .map_or_else(|| self.ungraded(&reading.origin), |row| self.checked(row));
            // The command that grades it again must look where the work is now.
            if row.origin.submissions != reading.origin.submissions
                && (row.has_new_work || row.programs.is_empty())
            {
                row.origin.clone_from(&reading.origin);
            }
            row.first_submitted_at = self.time_in_doubt(&row, reading, work);
            rows.push(Row { submitted: work.submitted.clone(), series: work.series, ..row });
        }
        rows
    }

    /// The time that the row had, if the worksheet now gives another, or the `dates` sheet gives it to one attempt.
    fn time_in_doubt(&self, row: &Row, reading: &Reading, work: &Work) -> Option<Time> {
        let dates = reading.class.as_ref().and_then(|class| class.dates.get(self.student));
        row.first_time(self.terms).filter(|first| match row.submitted.moodle_number {
            Some(_) => work.submitted.submitted_at != Some(*first),
            None => dates.is_some_and(|own| own.attempts.values().contains(first)),
        })
    }

    fn checked(&self, row: Row) -> Row {
        let problem = self.problem;
        let has_same_tests = match self.today.of(&row.origin).filter(|reading| reading.problems.is_some()) {
            Some(reading) => {
                reading.problem(&problem.id).is_some_and(|stated| stated.was_used_for(&row, problem))
            }
            None => !row.stale && row.grading.fingerprint == problem.fingerprint,
        };
        Row {
            stale: row.has_new_work || !has_same_tests || row.grading.max_score != problem.max_score,
            ..row
        }
    }

    fn ungraded(&self, origin: &Origin) -> Row {
        let grading =
            Grading::unrun(&self.problem.id, self.problem.max_score, Verdict::Skip, "not graded yet".into());
        Row { origin: origin.clone(), ..Row::new(self.student.into(), grading) }
    }
}

pub(super) fn about_gone(names: BTreeSet<&String>) -> Option<Notice> {
    let text = format!("the report had rows for {}, which are now gone", list(&names, 5));
    (!names.is_empty()).then(|| Notice::new(Name::RowsGone, text))
}
