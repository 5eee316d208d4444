//! Notices about rows whose program may not be the one that the student meant.

use std::collections::HashSet;

use itertools::Itertools;

use super::attempt::Likeness;
use super::counted::Counted;
use super::describe::listed;
use super::history::{Entry, History};
use super::opened::Opened;
use crate::course::Terms;
use crate::fault::Fault;
use crate::notice::{Name, Notice};
use crate::people::Student;

/// So many other programs for one problem suggest a class that was taken for one student.
const SUSPICIOUS_OTHERS: usize = 4;

/// One student's work on one problem.
pub struct Work<'a> {
    pub student: &'a Student,
    pub problem: usize,
    pub counted: &'a Counted<'a>,
}

impl Work<'_> {
    fn has_program(&self, entry: &Entry, opened: &Opened) -> bool {
        opened.choice(entry.claim.attempt, self.problem).program().is_ok()
    }
}

/// The fault that leaves the mark unknown, and the notice of it.
pub fn handed_in_twice(work: &Work, opened: &Opened) -> Option<(Fault, Notice)> {
    const TEXT: &str = "different work was handed in in several places, and nothing says which counts; list the \
        downloads in an assignment's `submissions`, the latest last, or take out the work that does not count";
    if work.counted.unordered.is_empty() {
        return None;
    }
    let attempts = work.counted.unordered.iter().map(|history| history.latest().claim.attempt).unique();
    let places = attempts.filter_map(|attempt| opened.attempts[attempt].nodes.first());
    let places = listed(places.map(|node| format!("`{}`", node.origin)), ", ");
    Some((Fault::machine(TEXT), work.student.notice(Name::HandedInTwice, TEXT).with_detail(places)))
}

/// The fault that leaves the mark unknown, and the notice of it.
pub fn may_be_class(work: &Work, opened: &Opened) -> Option<(Fault, Notice)> {
    const LAYOUT: &str = "a folder or zip beside a download holds several programs, which may be several students'; \
        list it in an assignment's `submissions` if it is a class, or else name it by its student's id on a roster";
    const SECTION: &str = "a group's folder may hold several students' own work; if they each worked alone, list such \
        folders in an assignment's `submissions`, or else leave only the group's programs in it, named after their problems";
    let mut attempts = work.counted.contenders.iter().map(|history| history.latest().claim.attempt);
    let (attempt, likeness) =
        attempts.find_map(|attempt| Some((attempt, opened.likeness_to_class(attempt, work.problem)?)))?;
    let text = if likeness == Likeness::Layout { LAYOUT } else { SECTION };
    let places = listed(opened.attempts[attempt].nodes.iter().map(|node| format!("`{}`", node.origin)), ", ");
    Some((Fault::machine(text), work.student.notice(Name::ManyPrograms, text).with_detail(places)))
}

pub fn only_earlier_attempt(work: &Work, opened: &Opened) -> Option<Notice> {
    const TEXT: &str = "the attempt that counts has no program, but an earlier attempt has one";
    let Counted { entry, history, .. } = work.counted;
    let earlier = &history.entries[..history.latest_place()];
    let is_lost =
        !work.has_program(entry, opened) && earlier.iter().rev().any(|own| work.has_program(own, opened));
    is_lost.then(|| work.student.notice(Name::OnlyEarlierAttempt, TEXT))
}

/// A student may have sent only the file that they mended, of a program that has several.
pub fn part_of_a_program(work: &Work, opened: &Opened) -> Option<Notice> {
    const TEXT: &str = "the attempt that counts has only some of the files that the program has in another download; \
        if it was meant to mend that program, copy the other files beside it";
    if work.counted.contenders.len() < 2 {
        return None;
    }
    let names = |entry: &Entry| {
        let sources = opened.choice(entry.claim.attempt, work.problem).program().as_ref().ok()?;
        Some(HashSet::<_>::from_iter(sources.files.iter().map(|file| &file.name)))
    };
    let own = names(work.counted.entry)?;
    let others = work.counted.contenders.iter().map(|history| history.latest());
    let whole = others
        .filter(|entry| entry.can_count())
        .filter_map(names)
        .find(|other| own.len() < other.len() && own.is_subset(other))?;
    let lacking = listed(whole.difference(&own).sorted().map(|name| format!("`{name}`")), ", ");
    Some(work.student.notice(Name::AttemptInDoubt, TEXT).with_detail(format!("it lacks {lacking}")))
}

pub fn many_programs(work: &Work, opened: &Opened) -> Option<Notice> {
    const TEXT: &str =
        "a hand-in holds many programs; if that folder or zip is really a whole class, grade it by itself";
    let others = opened.choice(work.counted.entry.claim.attempt, work.problem).others;
    let notice =
        || work.student.notice(Name::ManyPrograms, TEXT).with_detail(format!("{} programs", others + 1));
    (others >= SUSPICIOUS_OTHERS).then(notice)
}

pub fn numbered_folders(student: &Student, histories: &[History], opened: &Opened) -> Option<Notice> {
    const TEXT: &str = "some work is in numbered folders, and the one that was graded may not be the latest; if the \
        folders are attempts, say so with `layout = \"{id}/{attempt}/*\"` or --layout";
    let is_in_doubt = |history: &History| {
        let attempt = history.latest().claim.attempt;
        history.entries.len() == 1
            && opened.attempts[attempt].number.is_none()
            && opened.choices(attempt).has_numbered_folders
    };
    histories.iter().any(is_in_doubt).then(|| student.notice(Name::AttemptInDoubt, TEXT))
}

pub fn draft(student: &Student, histories: &[History]) -> Option<Notice> {
    const TEXT: &str = "the worksheet shows that some work is a draft that was never submitted; it was graded all the \
        same, so give it a `score` of 0 if drafts do not count";
    let has_draft = histories.iter().any(|history| history.latest().record.is_draft);
    has_draft.then(|| student.notice(Name::NeverSubmitted, TEXT))
}

pub fn not_downloaded(student: &Student) -> Notice {
    const TEXT: &str =
        "the worksheet shows hand-ins that are not in the download; download the submissions again";
    student.notice(Name::NotDownloaded, TEXT)
}

pub fn unknown_attempts(student: &Student, histories: &[History], terms: Option<&Terms>) -> Vec<Notice> {
    const TEXT: &str =
        "the `dates` sheet gives a time for an attempt that does not exist; check its column `attempt`";
    let dates = terms.and_then(|terms| terms.dates.get(&student.id));
    let entries = || histories.iter().flat_map(|history| &history.entries);
    let listed = dates.into_iter().flat_map(|dates| dates.attempts.keys());
    let unknown = listed.filter(|&&number| entries().all(|entry| entry.number != number));
    unknown
        .map(|number| student.notice(Name::UnknownAttempt, TEXT).with_detail(format!("attempt {number}")))
        .collect()
}
