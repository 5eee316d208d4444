//! [`Counted`]: which of a student's attempts counts for a problem, and what the student is told about the others.

use itertools::Itertools;

use super::history::{Entry, History};
use super::opened::{Holding, Opened};
use crate::course::time::Zone;
use crate::course::{AttemptRule, Terms};

pub struct Counted<'a> {
    /// The latest attempt. Under [`AttemptRule::Best`], grading may yet show another to be better.
    pub entry: &'a Entry,
    pub history: &'a History,
    /// The series that have work for the problem, of which each path has one at most.
    pub contenders: Vec<&'a History>,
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
        let by_path = histories.chunk_by(|a, b| a.path == b.path);
        let mut contenders = by_path.filter_map(|in_path| in_path.iter().min_by_key(holding)).collect_vec();
        let fullest = contenders.iter().copied().min_by_key(holding)?;
        // A later path often holds only what was mended, and takes nothing away.
        contenders.retain(|history| holding(history) <= Holding::Program);
        if contenders.is_empty() {
            contenders.push(fullest);
        }

        let zone = terms.map(|terms| terms.timezone.clone()).unwrap_or_default();
        let later =
            |a: &'a History, b: &'a History| if is_before(b.latest(), a.latest(), &zone) { a } else { b };
        let in_time = contenders.iter().copied().filter(|history| !history.latest().is_past_cutoff);
        let history = in_time.reduce(later).or_else(|| contenders.iter().copied().reduce(later))?;
        Some(Self { entry: history.latest(), history, contenders })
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
        if all == 1 {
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

fn is_before(one: &Entry, other: &Entry, zone: &Zone) -> bool {
    one.time.zip(other.time).is_some_and(|(one, other)| zone.seconds_between(one, other) > 0)
}
