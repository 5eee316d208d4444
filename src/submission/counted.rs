//! [`Counted`]: which of a student's attempts counts for a problem, and what the student is told about the others.

use itertools::Itertools;

use super::history::{Entry, History};
use super::opened::{Holding, Opened};
use crate::course::time::Zone;
use crate::course::{AttemptRule, Terms};
use crate::digest::Digest;
use crate::language::sources::Sources;

pub struct Counted<'a> {
    /// The latest attempt. Under [`AttemptRule::Best`], grading may yet show another to be better.
    pub entry: &'a Entry,
    pub history: &'a History,
    /// The series that have work for the problem, of which each path has one at most.
    pub contenders: Vec<&'a History>,
    /// Series that share a path and have different work, where nothing says which counts.
    pub unordered: Vec<&'a History>,
    /// Whether `history` was taken for being later than another in its path.
    pub is_later_in_path: bool,
}

impl<'a> Counted<'a> {
    /// `None` if the student handed in nothing.
    pub fn of(
        histories: &'a [History],
        problem: usize,
        opened: &Opened,
        terms: Option<&Terms>,
    ) -> Option<Self> {
        let takes_best = terms.is_some_and(|terms| terms.attempt == AttemptRule::Best);
        let holding = |history: &&History| {
            let of_entry = |entry: &Entry| opened.holding(entry.claim.attempt, problem);
            history.graded(takes_best).map(of_entry).min().unwrap_or(Holding::Nothing)
        };
        let zone = terms.map(|terms| terms.timezone.clone()).unwrap_or_default();
        let has_work = |history: &&History| holding(history) <= Holding::Program;
        let outranks = |one: &History, other: &History| comes_first(one.latest(), other.latest(), &zone);
        let of_path = |in_path: &'a [History]| {
            let offers = in_path.iter().filter(has_work).sorted_by_key(holding);
            let latest = offers.reduce(|a, b| if outranks(b, a) { b } else { a });
            latest.or_else(|| in_path.iter().min_by_key(holding))
        };
        let mut contenders = histories.chunk_by(|a, b| a.path == b.path).filter_map(of_path).collect_vec();
        let fullest = contenders.iter().copied().min_by_key(holding)?;
        // A later path often holds only what was mended, and takes nothing away.
        contenders.retain(has_work);
        if contenders.is_empty() {
            contenders.push(fullest);
        }

        let later =
            |a: &'a History, b: &'a History| if is_before(b.latest(), a.latest(), &zone) { a } else { b };
        let in_time = contenders.iter().copied().filter(|history| !history.latest().is_past_cutoff);
        let history = in_time.reduce(later).or_else(|| contenders.iter().copied().reduce(later))?;

        let beside = |own: &'a History| {
            let is_beside = move |other: &&History| other.path == own.path && !std::ptr::eq(*other, own);
            histories.iter().filter(is_beside).filter(has_work)
        };
        let is_repeated = |entry: &Entry, own: &History| {
            own.graded(takes_best).any(|known| is_same_work(entry, known, problem, opened))
        };
        let mut unordered = Vec::new();
        for &own in contenders.iter().filter(|own| takes_best || own.path == history.path) {
            for other in beside(own).filter(|other| takes_best || !outranks(own, other)) {
                let mut entries = other.graded(takes_best).filter(|entry| entry.can_count());
                if !entries.all(|entry| is_repeated(entry, own)) {
                    unordered.extend([own, other]);
                }
            }
        }
        let is_later_in_path = beside(history).any(|other| outranks(history, other));
        Some(Self { entry: history.latest(), history, contenders, unordered, is_later_in_path })
    }

    /// All the attempts among which it was chosen.
    pub fn entries(&self) -> impl Iterator<Item = &'a Entry> {
        self.contenders.iter().flat_map(|history| &history.entries)
    }

    /// The attempts besides `entry` that could be the best.
    pub fn others(&self) -> impl Iterator<Item = &'a Entry> {
        self.entries().filter(|other| other.can_count() && other.claim.attempt != self.entry.claim.attempt)
    }

    /// Whether the same series have work for both problems, so that one attempt must count for both.
    pub fn has_same_series(&self, other: &Self) -> bool {
        let first = |history: &&History| history.entries[0].claim.attempt;
        self.contenders.iter().map(first).eq(other.contenders.iter().map(first))
    }

    /// Says which attempt counts. `label` is its path's, and is empty if there is only one path.
    pub fn note(&self, label: &str) -> Option<String> {
        let all = self.entries().count();
        let own = self.entry.number;
        let place = if label.is_empty() { String::new() } else { format!(" in `{label}`") };
        let has_cut_off = self.entries().any(|entry| entry.has_files && entry.is_past_cutoff);
        if self.is_later_in_path {
            Some(
                "This problem was handed in in several places, and their times decided which was graded."
                    .into(),
            )
        } else if all == 1 {
            None
        } else if has_cut_off && !self.entry.is_past_cutoff {
            Some(format!(
                "Attempt {own}{place} was graded: it is the last of {all} that came before the cut-off."
            ))
        } else if self.history.latest_place() + 1 < self.history.entries.len() {
            Some(format!("Attempt {own}{place} was graded: it is the last of {all} that has files."))
        } else {
            Some(format!("The latest of {all} attempts was graded (attempt {own}{place})."))
        }
    }
}

/// Whether the times alone show that `one` counts, and `other` does not.
fn comes_first(one: &Entry, other: &Entry, zone: &Zone) -> bool {
    match one.is_past_cutoff == other.is_past_cutoff {
        true => is_before(other, one, zone),
        false => other.is_past_cutoff,
    }
}

/// Whether both would get the same mark, whatever the tests and the late policy are.
fn is_same_work(one: &Entry, other: &Entry, problem: usize, opened: &Opened) -> bool {
    let timing = |entry: &Entry| (entry.time, entry.record.late || opened.attempts[entry.claim.attempt].late);
    let programs = |entry: &Entry| {
        let candidates = &opened.choice(entry.claim.attempt, problem).candidates;
        candidates.iter().map(|own| own.program.as_ref().ok().map(contents)).collect_vec()
    };
    timing(one) == timing(other) && programs(one) == programs(other)
}

/// A lone file's name makes no difference.
fn contents(sources: &Sources) -> Digest {
    let mut sources = sources.clone();
    if let [only] = &mut sources.files[..] {
        only.name.clear();
        sources.entry = None;
    }
    Digest::of(&sources)
}

fn is_before(one: &Entry, other: &Entry, zone: &Zone) -> bool {
    one.time.zip(other.time).is_some_and(|(one, other)| zone.seconds_between(one, other) > 0)
}
