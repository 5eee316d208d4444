//! [`Worksheet`]: what Moodle's worksheet says of each attempt. It holds only for the download that it came with.

use std::collections::BTreeMap;

use super::attempt::Attempt;
use super::roster::{Roster, Status};
use super::students::{Authorship, Claim, StudentWork};
use crate::course::Terms;
use crate::course::time::Time;
use crate::notice::{Name, Notice};
use crate::people::Site;

/// The worksheet's dates have no seconds.
const MINUTE: i64 = 60;

pub struct Worksheet<'a> {
    attempts: &'a [Attempt],
    terms: Option<&'a Terms>,
    /// The row of each of the roster's members. There are none if the roster is no worksheet.
    rows: &'a [Status],
    /// One attempt of each download that it may have come with, by the download's number.
    fitting: BTreeMap<usize, &'a Attempt>,
    has_times: bool,
    /// Whether some student's due date is the assignment's, which shows that Moodle has the same deadline.
    shares_deadline: bool,
}

/// What the worksheet says of one attempt.
#[derive(Clone, Copy, Default)]
pub struct Record {
    pub time: Option<Time>,
    pub late: bool,
    /// It has no time, and yet cannot be taken to be on time.
    pub may_be_late: bool,
    /// The student's own.
    pub deadline: Option<Time>,
    pub is_draft: bool,
}

impl<'a> Worksheet<'a> {
    pub fn new(
        roster: Option<&'a Roster>,
        students: &[StudentWork],
        attempts: &'a [Attempt],
        terms: Option<&'a Terms>,
    ) -> Self {
        let roster = roster.filter(|roster| roster.site == Some(Site::Moodle));
        let rows = roster.map_or(&[][..], |roster| &roster.statuses);
        let fitting = roster.map(|roster| fitting_downloads(roster, students, attempts)).unwrap_or_default();
        let has_times = rows.iter().any(|row| row.time.is_some());
        let shares_deadline = rows.iter().filter_map(|row| shift(row, terms)).any(|shift| shift == 0);
        Self { attempts, terms, rows, fitting, has_times, shares_deadline }
    }

    pub fn record(&self, work: &StudentWork, claim: Claim) -> Record {
        let Some(row) = work.member.and_then(|member| self.rows.get(member)) else {
            return Record::default();
        };
        let attempt = &self.attempts[claim.attempt];
        let fits = |claim: &Claim| self.fitting.contains_key(&self.attempts[claim.attempt].download);
        let deadline = self.deadline(row);
        if fits(&claim) && work.claims.iter().filter(|own| fits(own)).count() == 1 {
            return Record {
                time: row.time,
                late: row.late,
                // The work came after the worksheet was made.
                may_be_late: row.is_absent,
                deadline,
                is_draft: row.is_draft,
            };
        }
        let came_after = self.fitting.values().any(|earlier| attempt.may_replace(earlier));
        if is_moodles(attempt) && !fits(&claim) && !came_after {
            return Record::default();
        }
        let may_be_late = came_after && self.has_times || self.shows_lateness(&work.student.id, row);
        // With no download of its own, it may be another assignment's.
        let deadline = deadline.filter(|_| !self.fitting.is_empty());
        Record { may_be_late, deadline, ..Record::default() }
    }

    /// A notice, if some due dates cannot be told from a deadline that the course file has moved.
    pub fn unused_due_dates(&self) -> Option<Notice> {
        const TEXT: &str = "no due date in the worksheet is the assignment's `due`, so the earlier ones were not \
            used; correct `due`, or put a student's own deadline into the assignment's `dates`";
        let has_earlier = self.rows.iter().filter_map(|row| shift(row, self.terms)).any(|shift| shift < 0);
        let is_unused = has_earlier && !self.shares_deadline && !self.fitting.is_empty();
        is_unused.then(|| Notice::new(Name::SheetPartUnread, TEXT))
    }

    /// As in Moodle, an extension outranks the due date that an override gives.
    fn deadline(&self, row: &Status) -> Option<Time> {
        let is_own =
            shift(row, self.terms).is_some_and(|shift| shift > 0 || shift < 0 && self.shares_deadline);
        row.extended_to.or(row.due.filter(|_| is_own))
    }

    /// Whether the work would be late, if this row were about it.
    fn shows_lateness(&self, student: &str, row: &Status) -> bool {
        let Some(terms) = self.terms else { return false };
        let Some(due) = terms.extension(student, self.deadline(row)).or(terms.due) else { return false };
        let Some(time) = row.time else { return row.late };
        // What Moodle calls on time, long after our deadline, is work for a later assignment.
        let may_be_ours = row.late || !self.fitting.is_empty();
        may_be_ours && terms.timezone.seconds_between(due, time) > terms.late.grace_seconds
    }
}

/// The minutes by which the row's due date is after the assignment's.
fn shift(row: &Status, terms: Option<&Terms>) -> Option<i64> {
    let terms = terms?;
    Some(terms.timezone.seconds_between(terms.due?, row.due?) / MINUTE)
}

fn is_moodles(attempt: &Attempt) -> bool {
    attempt.download > 0 && attempt.authors[0].site == Some(Site::Moodle)
}

/// Moodle numbers its participants anew for each assignment, though a few may coincide. A group keeps its number,
/// so nothing speaks against a download of groups.
fn fitting_downloads<'a>(
    roster: &Roster,
    students: &[StudentWork],
    attempts: &'a [Attempt],
) -> BTreeMap<usize, &'a Attempt> {
    let mut votes = BTreeMap::new();
    for work in students {
        let Some(member) = work.member else { continue };
        for claim in work.claims.iter().filter(|claim| is_moodles(&attempts[claim.attempt])) {
            let attempt = &attempts[claim.attempt];
            let (_, agreement) = votes.entry(attempt.download).or_insert((attempt, 0));
            if claim.authorship == Authorship::Own {
                *agreement += if roster.members[member].site_id == attempt.authors[0].id { 1 } else { -1 };
            }
        }
    }
    let fitting = votes.into_iter().filter(|(_, (_, agreement))| *agreement >= 0);
    fitting.map(|(download, (attempt, _))| (download, attempt)).collect()
}
