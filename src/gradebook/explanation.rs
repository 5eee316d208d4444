//! How a mark came about, in the words that feedback, `show` and the HTML report all give.
//! The student reads them, so they name nobody else.

use super::lateness::{Lateness, Timed};
use super::marks::{ManualMark, Mark};
use crate::course::LatePolicy;
use crate::course::time::show_span;
use crate::results::{Override, Terms, score_of, show_score};
use crate::units::{count, decimal, show_points};

impl Mark<'_> {
    /// From the tests' score to the mark. Outside an assignment, a mark that is just that score needs no lines.
    pub fn explanation(&self) -> Vec<String> {
        let grading = &self.row.grading;
        let mut lines = vec![format!("Tests: {}", score_of(grading.score, grading.max_score))];
        if let Some(entry) = self.entry {
            lines.push(match (entry.score, entry.adjust) {
                (Some(score), _) => {
                    with_note(format!("Score overridden by the teacher: {}", decimal(score, 2)), entry)
                }
                (None, Some(adjust)) => with_note(format!("Adjustment: {}", signed(adjust)), entry),
                (None, None) => format!("Comment: {}", entry.note),
            });
        }
        let cost =
            if self.overridden().is_some() { Cost::Waived } else { Cost::of(self.earned(), self.score) };
        lines.extend(timing(self.lateness, self.terms, cost));
        if lines.len() == 1 && self.terms.is_none() {
            return Vec::new();
        }
        lines.push(format!("Mark: {}", score_of(self.score, grading.max_score)));
        lines
    }

    /// What a reader must know that the explanation does not say.
    pub fn caveat(&self) -> Option<String> {
        self.row.stale.then(|| "stale: graded under earlier tests or limits".to_owned())
    }

    /// What sets it apart from a plain result, short enough for a table.
    pub fn remarks(&self) -> Vec<String> {
        let late = self.lateness.is_late().then(|| {
            let span = if let Lateness::Timed(timed) = self.lateness {
                format!(" by {}", show_span(timed.seconds))
            } else {
                String::new()
            };
            let cost = match self.lateness.penalty() {
                _ if self.overridden().is_some() => String::new(),
                Some(0.0) => String::new(),
                Some(penalty) => format!(", which costs {}%", decimal(penalty, 2)),
                None => ", and by how much is not known".into(),
            };
            format!("handed in late{span}{cost}")
        });
        let entry = self.entry.map(|Override { score, adjust, note, .. }| {
            let graded = self.row.grading.score.map_or("no score".to_owned(), |score| decimal(score, 2));
            let what = match (score, adjust) {
                (Some(_), _) => format!("score overridden by the teacher (grading gave {graded})"),
                (None, Some(adjust)) => format!("adjusted by {} (grading gave {graded})", signed(*adjust)),
                (None, None) => "comment".to_owned(),
            };
            if note.is_empty() { what } else { format!("{what}: {note}") }
        });
        [late, self.caveat(), entry].into_iter().flatten().collect()
    }
}

impl ManualMark<'_> {
    /// `style (20 points, marked by hand)`.
    pub fn title(&self) -> String {
        format!("{} ({}, marked by hand)", self.part.id, show_points(self.part.max_score))
    }

    pub fn explanation(&self) -> Vec<String> {
        let most = self.part.max_score;
        let entered = match (self.entered(), self.score) {
            (Some(entered), _) => score_of(Some(entered), most),
            (None, Some(_)) => "none, since nothing was handed in".to_owned(),
            (None, None) => "not entered yet".to_owned(),
        };
        let entered = format!("Teacher's mark: {entered}");
        let mut lines = vec![self.entry.map_or(entered.clone(), |entry| with_note(entered, entry))];
        if self.lateness.is_late() {
            lines.extend(timing(self.lateness, Some(self.terms), Cost::of(self.entered(), self.score)));
        }
        lines.push(format!("Mark: {}", score_of(self.score, most)));
        lines
    }
}

enum Cost {
    Waived,
    /// In points, if that is known.
    Taken(Option<f64>),
}

impl Cost {
    fn of(before: Option<f64>, after: Option<f64>) -> Self {
        Self::Taken(before.zip(after).map(|(before, after)| before - after))
    }
}

fn with_note(line: String, entry: &Override) -> String {
    if entry.note.is_empty() { line } else { format!("{line} ({})", entry.note) }
}

fn signed(points: f64) -> String {
    format!("{}{}", if points < 0.0 { "" } else { "+" }, decimal(points, 2))
}

/// When it came, and what that cost.
fn timing(lateness: Lateness, terms: Option<&Terms>, cost: Cost) -> Option<String> {
    let (facts, reason) = match (lateness, terms) {
        (Lateness::Timed(timed), Some(terms)) if !timed.is_late => {
            let grace = if timed.seconds > 0 { ", within the grace period" } else { "" };
            return Some(format!("On time: {}{grace}", times(timed, terms)));
        }
        (Lateness::Timed(timed), Some(terms)) => {
            let reason = match terms.late {
                policy if policy.is_past_cutoff(timed.seconds) => ", since it is past the cut-off".to_owned(),
                LatePolicy { percent_per_day: 0.0, .. } => String::new(),
                _ => format!(" for {} begun", count(LatePolicy::days_begun(timed.seconds) as usize, "day")),
            };
            (format!("{} ({})", show_span(timed.seconds), times(timed, terms)), reason)
        }
        (Lateness::Flagged { .. }, _) => ("handed in late, says the course site".to_owned(), String::new()),
        _ => return None,
    };
    let cost = match (lateness.penalty(), cost) {
        (Some(0.0), _) if terms.is_none() => String::new(),
        (Some(0.0), _) => "; no penalty".to_owned(),
        (_, Cost::Waived) => "; the teacher's score stands without a penalty".to_owned(),
        (None, _) => "; by how much is not known, so the teacher must give the time in `dates`".to_owned(),
        (Some(percent), Cost::Taken(points)) => {
            let points = points.map(|points| format!(": {}", show_score(Some(-points)))).unwrap_or_default();
            format!("; penalty {}%{reason}{points}", decimal(percent, 2))
        }
    };
    Some(format!("Late: {facts}{cost}"))
}

fn times(timed: Timed, terms: &Terms) -> String {
    let [submitted, due] = [timed.submitted, timed.due].map(|time| terms.timezone.show(time));
    format!("handed in {submitted}, due {due}{}", if timed.is_extended { " by an extension" } else { "" })
}
