//! What a new report takes over from the one that it replaces.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::mem::take;

use itertools::Itertools;

use super::model::{Problem, Report, Row, Terms};
use super::setup::Setup;
use crate::notice::{Name, Notice, Notices};
use crate::people::Student;
use crate::problem::Fingerprint;
use crate::verdict::Verdict;

impl Report {
    /// Takes what must outlive `earlier`, which this replaces. A selection keeps the rows that it did not grade.
    /// [`Self::compare`] must follow, since a student's problem may then have several rows.
    pub fn carry_over(&mut self, mut earlier: Report, is_selection: bool) {
        self.entries = take(&mut earlier.entries);
        self.withdrawn_entries = take(&mut earlier.withdrawn_entries);
        self.marked = take(&mut earlier.marked);
        self.marking_files = take(&mut earlier.marking_files);
        self.earlier_ids = take(&mut earlier.earlier_ids);
        self.exported = take(&mut earlier.exported);
        let rows = [
            take(&mut earlier.results),
            take(&mut earlier.other_attempts),
            take(&mut earlier.set_aside.rows),
        ];
        let mut kept = rows.into_iter().flatten().filter(Row::is_graded).collect_vec();
        if let (Some(now), Some(then)) = (&mut self.setup, &earlier.setup) {
            pin_former_submissions(&mut kept, now, then);
            now.inherit(then, is_selection);
        }
        self.keep_first_times(&kept, earlier.assignment.as_ref());
        self.keep_rows(&mut kept, is_selection, &earlier.students);
        earlier.problems.append(&mut earlier.set_aside.problems);
        for problem in &self.problems {
            let Some(stored) = earlier.problems.iter().find(|own| own.id == problem.id) else { continue };
            let own = kept.iter_mut().filter(|row| row.grading.problem == problem.id).collect_vec();
            self.warnings.extend(describe_anew(own, stored, problem));
        }
        if kept.is_empty() {
            return;
        }

        let used: HashSet<_> =
            kept.iter().flat_map(|row| &row.grading.files).map(|file| &file.source).collect();
        earlier.sources.retain(|key, _| used.contains(key));
        earlier.problems.retain(|problem| kept.iter().any(|row| row.grading.problem == problem.id));
        earlier.solutions.retain(|row| {
            self.problem(&row.grading.problem).is_none()
                && earlier.problems.iter().any(|own| own.id == row.grading.problem)
        });
        self.absorb(Report { results: kept, unmatched: Vec::new(), warnings: Notices::default(), ..earlier });
    }

    /// Grading the same download again does not show that a new time in a sheet is its own.
    fn keep_first_times(&mut self, earlier: &[Row], terms: Option<&Terms>) {
        let timed = earlier.iter().filter_map(|row| {
            Some(((row.key(), row.submitted.attempt.unwrap_or(1), row.code()), row.first_time(terms)?))
        });
        let times: HashMap<_, _> = timed.collect();
        if times.is_empty() {
            return;
        }
        for row in self.results.iter_mut().chain(&mut self.other_attempts) {
            row.first_submitted_at =
                times.get(&(row.key(), row.submitted.attempt.unwrap_or(1), row.code())).copied();
        }
    }

    /// Leaves in `rows` those that this run has not replaced.
    fn keep_rows(&mut self, rows: &mut Vec<Row>, is_selection: bool, class: &[Student]) {
        let strangers: HashSet<_> = class.iter().filter(|own| own.stranger).map(|own| &own.id).collect();
        let graded: HashMap<_, _> = self.results.iter().map(|row| (row.key(), row)).collect();
        let looked_in = self.setup.as_ref().map(|setup| setup.origin.submissions.clone()).unwrap_or_default();
        let mut notices = Notices::default();
        let mut gone = BTreeSet::new();
        let is_assignment = self.assignment.is_some();
        let is_own_run = is_assignment && looked_in.is_empty();
        let is_elsewhere = |row: &Row| {
            // Before version 1.2 a row did not say where its work was.
            let is_unsaid = row.programs.is_empty() && is_assignment && !is_own_run;
            let is_worth_keeping =
                row.grading.verdict != Verdict::Missing || row.origin.submissions.is_empty();
            (row.origin.submissions != looked_in || is_unsaid) && is_worth_keeping
        };
        rows.retain(|row| match graded.get(&row.key()) {
            None => {
                // The owner of a file that was only tried out does not stay in the class.
                let is_stranger = is_own_run && strangers.contains(&row.student);
                let stays = is_selection || is_assignment && is_elsewhere(row) && !is_stranger;
                let has_problem = self.problem(&row.grading.problem).is_some();
                if !stays {
                    let name = if has_problem { &row.student } else { &row.grading.problem };
                    gone.insert(name.clone());
                }
                stays
            }
            // Without an assignment, other tests may mean other homework in the same folder.
            Some(new) if new.grading.verdict == Verdict::Missing => {
                is_elsewhere(row) && (is_assignment || row.grading.fingerprint == new.grading.fingerprint)
            }
            Some(new) => {
                let was_given = is_own_run && is_elsewhere(row) && !row.origin.is_former();
                if was_given && row.code() != new.code() {
                    notices.push(about_replaced_work(row));
                }
                false
            }
        });
        self.warnings.extend(notices.into_iter().chain(super::compare::about_gone(gone.iter().collect())));
    }
}

impl Setup {
    fn inherit(&mut self, earlier: &Self, is_selection: bool) {
        if self.own_submissions.is_empty() {
            self.own_submissions.clone_from(&earlier.own_submissions);
        }
        if is_selection {
            self.all_problems_of = self.all_problems_of.take().or(earlier.all_problems_of.clone());
            self.all_students_of = self.all_students_of.take().or(earlier.all_students_of.clone());
        }
    }
}

fn about_replaced_work(row: &Row) -> Notice {
    let text = format!(
        "work from {} was graded before, and now that in the assignment's own submissions counts; to count the \
         later of the two, list both under `submissions`",
        row.origin.submissions.join(", ")
    );
    Notice::new(Name::GradedOtherwise, text).about(&row.student, "")
}

/// Once the assignment no longer lists a path, the work from there is where a run was pointed before.
fn pin_former_submissions(rows: &mut [Row], now: &Setup, then: &Setup) {
    let is_listed = |path: &String| now.own_submissions.is_empty() || now.own_submissions.contains(path);
    if !then.own_submissions.iter().all(is_listed) {
        let own = rows.iter_mut().filter(|row| row.origin.submissions.is_empty());
        own.for_each(|row| row.origin.submissions.clone_from(&then.own_submissions));
    }
}

/// For kept rows whose problem's description, as `stored`, gives way to a new one.
fn describe_anew(mut rows: Vec<&mut Row>, stored: &Problem, now: &Problem) -> Option<Notice> {
    let was_visible: HashMap<_, _> = stored.tests.iter().map(|test| (&test.name, test.visible)).collect();
    let visibility =
        now.tests.iter().map(|test| (was_visible.get(&test.name).copied(), test.visible)).collect_vec();
    // A counterexample was checked only against the tests that were hidden when it was found.
    let hides_more = visibility.iter().any(|&(before, is_visible)| !is_visible && before != Some(false));
    for row in &mut rows {
        if !Fingerprint::is_comparable(&row.grading.fingerprint) && now.was_used_for(row, stored) {
            now.adopt(&mut row.grading);
        }
        if hides_more || row.grading.fingerprint != now.fingerprint {
            row.counterexample = None;
        }
    }
    let place = "in every student's feedback, not only in that of the chosen ones";
    let text = format!("tests that were hidden are now shown {place}");
    (!rows.is_empty() && visibility.contains(&(Some(false), true)))
        .then(|| Notice::new(Name::TestsNowShown, text).in_problem(&now.id))
}
