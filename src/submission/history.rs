//! [`History`]: one series of a student's attempts, with their numbers and times.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

use super::attempt::Attempt;
use super::students::{Authorship, Claim, StudentWork};
use super::worksheet::{Record, Worksheet};
use crate::course::Terms;
use crate::course::time::Time;

/// A series lies within one path.
pub struct History {
    pub path: usize,
    /// The latest last. There is one at least.
    pub entries: Vec<Entry>,
}

/// An attempt, as one of its students has it.
pub struct Entry {
    pub claim: Claim,
    /// The numbers run on from one path to the next.
    pub number: u32,
    pub has_files: bool,
    pub record: Record,
    /// By the download, the worksheet or the `dates` sheet.
    pub time: Option<Time>,
    pub is_past_cutoff: bool,
}

/// The indices of the students to whom each attempt belongs.
pub type Owners = HashMap<usize, Vec<usize>>;

impl History {
    /// The place of the latest that has files and came before the cut-off. If all came after it, the latest earns its 0.
    pub fn latest_place(&self) -> usize {
        let in_time = self.entries.iter().rposition(Entry::can_count);
        let with_files = || self.entries.iter().rposition(|entry| entry.has_files);
        in_time.or_else(with_files).unwrap_or(self.entries.len() - 1)
    }

    pub fn latest(&self) -> &Entry {
        &self.entries[self.latest_place()]
    }

    /// The attempts that may have to be graded.
    pub fn graded(&self, takes_best: bool) -> impl Iterator<Item = &Entry> {
        let latest = self.latest().claim.attempt;
        self.entries
            .iter()
            .filter(move |entry| entry.claim.attempt == latest || takes_best && entry.can_count())
    }

    fn last(&self) -> &Entry {
        &self.entries[self.entries.len() - 1]
    }
}

impl Entry {
    pub fn can_count(&self) -> bool {
        self.has_files && !self.is_past_cutoff
    }
}

pub fn owners(students: &[StudentWork]) -> Owners {
    let claims = students
        .iter()
        .enumerate()
        .flat_map(|(student, work)| work.claims.iter().map(move |claim| (claim.attempt, student)));
    claims.into_group_map()
}

/// Each student's histories, in the order of the paths. [`apply_terms`] completes them.
pub fn all(
    students: &[StudentWork],
    attempts: &[Attempt],
    owners: &Owners,
    worksheet: &Worksheet,
) -> Vec<Vec<History>> {
    let mut all = students.iter().map(|work| of_student(work, attempts, worksheet)).collect_vec();
    let paths: BTreeSet<_> = attempts.iter().map(|attempt| attempt.path).collect();
    paths.into_iter().skip(1).for_each(|path| number_on(&mut all, path, owners));
    all
}

fn of_student(work: &StudentWork, attempts: &[Attempt], worksheet: &Worksheet) -> Vec<History> {
    // An attempt that is in no series is one by itself, so its index is its key.
    let series = |claim: &Claim| {
        let attempt = &attempts[claim.attempt];
        attempt.series.as_ref().map(|series| (attempt.download, series)).ok_or(claim.attempt)
    };
    let history = |mut claims: Vec<Claim>| {
        claims.sort_by_key(|claim| claim.attempt);
        let mut entries: Vec<Entry> = Vec::new();
        for &claim in &claims {
            let attempt = &attempts[claim.attempt];
            let record = worksheet.record(work, claim);
            entries.push(Entry {
                claim,
                number: attempt.number.unwrap_or(entries.last().map_or(1, |last| last.number + 1)),
                has_files: !attempt.nodes.is_empty(),
                record,
                time: attempt.time.or(record.time),
                is_past_cutoff: false,
            });
        }
        History { path: attempts[claims[0].attempt].path, entries }
    };
    let handed_in = work.claims.iter().copied().filter(|claim| !attempts[claim.attempt].is_absent);
    let mut by_series = handed_in.into_group_map_by(series);
    let in_order = work.claims.iter().filter_map(|claim| by_series.remove(&series(claim)));
    in_order.map(history).sorted_by_key(|history| history.path).collect()
}

/// Raises the numbers in `path` above those in the paths before it. A group's members get the same numbers, since
/// one row of the `dates` sheet holds for them all.
fn number_on(all: &mut [Vec<History>], path: usize, owners: &Owners) {
    let next_free = |histories: &Vec<History>| {
        let earlier = histories.iter().filter(|history| history.path < path);
        earlier.map(|history| history.last().number.saturating_add(1)).max().unwrap_or(0)
    };
    let free = all.iter().map(next_free).collect_vec();
    for history in all.iter_mut().flatten().filter(|history| history.path == path) {
        let theirs = history.entries.iter().flat_map(|entry| &owners[&entry.claim.attempt]);
        let start = theirs.map(|&student| free[student]).max().unwrap_or(0);
        let step = start.saturating_sub(history.entries[0].number);
        history.entries.iter_mut().for_each(|entry| entry.number = entry.number.saturating_add(step));
    }
}

/// Adds the times of the `dates` sheet, and finds which attempts came after the cut-off.
pub fn apply_terms(
    all: &mut [Vec<History>],
    students: &[StudentWork],
    attempts: &[Attempt],
    owners: &Owners,
    terms: &mut Terms,
) {
    for (work, histories) in students.iter().zip(&*all) {
        give_time_to_last_attempt(&work.student.id, histories, attempts, terms);
    }
    for (work, histories) in students.iter().zip(all) {
        let student = &work.student.id;
        for entry in histories.iter_mut().flat_map(|history| &mut history.entries) {
            let number = Some(entry.number);
            // One member's row in the sheet is enough for a group's work.
            let others = owners[&entry.claim.attempt].iter().map(|&owner| &students[owner].student.id);
            let mut authors = [student].into_iter().chain(others);
            // Nothing proves that a worksheet came with a download of groups, so the teacher's word outranks it.
            if entry.claim.authorship == Authorship::Group
                && authors.clone().any(|author| terms.time_of(author, number).is_some())
            {
                entry.record.time = None;
                entry.record.late = false;
            }
            let known = attempts[entry.claim.attempt].time.or(entry.record.time);
            entry.time = known.or_else(|| authors.find_map(|author| terms.time_of_attempt(author, number)));
            entry.is_past_cutoff =
                entry.time.is_some_and(|time| terms.is_past_cutoff(student, entry.record.deadline, time));
        }
    }
}

/// For a student with work in several paths, a time that names no attempt is that of the last one that lacks a time.
fn give_time_to_last_attempt(student: &str, histories: &[History], attempts: &[Attempt], terms: &mut Terms) {
    let Some(dates) = terms.dates.get_mut(student) else { return };
    let mut untimed = histories.iter().map(History::last).filter(|entry| entry.time.is_none()).collect_vec();
    if untimed.is_empty() || histories.iter().map(|history| history.path).all_equal() {
        return;
    }
    let Some(time) = dates.submitted.take() else { return };
    let attempt = |entry: &Entry| &attempts[entry.claim.attempt];
    // A time before the deadline is not that of an attempt which the site calls late.
    let is_early = terms.due.is_some_and(|due| terms.timezone.seconds_between(due, time) <= 0);
    if is_early && untimed.iter().any(|entry| !attempt(entry).late) {
        untimed.retain(|entry| !attempt(entry).late);
    }
    for entry in &untimed {
        if !untimed.iter().any(|other| attempt(other).may_replace(attempt(entry))) {
            dates.attempts.insert(entry.number, time);
        }
    }
}
