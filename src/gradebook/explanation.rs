//! How a mark came about, in the words that feedback, `show` and the HTML report all give.
//! The student reads them, so they name nobody else. The points in them always add up to the mark.

use itertools::Itertools;

use super::lateness::{Lateness, Timed, Timing};
use super::mark::{Bounded, ManualMark, Mark, Shared};
use crate::course::time::show_span;
use crate::course::{Delay, Terms};
use crate::results::{Annotation, Entry, Marked, score_of, show_score};
use crate::units::{count, decimal, rounded, show_points};

const FOR_EARLIER_CODE: &str = "given for earlier code, and waits for the teacher";

impl Mark<'_> {
    /// From the tests' score to the mark. Outside an assignment, a mark that is just that score needs no lines.
    pub fn explanation(&self) -> Vec<String> {
        let terms = self.shared.report.assignment.as_ref();
        let tests = if self.shared.report.stored_marks.is_empty() {
            self.row.score_today()
        } else {
            self.row.grading.score
        };
        let mut lines = vec![format!("Tests: {}", score_of(tests, self.row.grading.max_score))];
        if let Some(number) =
            self.row.submitted.attempt.filter(|_| self.attempts > 1 && self.shared.undecided.is_none())
        {
            lines.insert(
                0,
                format!(
                    "Attempt {number} counts: it is the best of {}, after any late penalty",
                    self.attempts
                ),
            );
        }
        for entry in self.entries {
            lines.push(match (entry.score, entry.adjust) {
                (Some(score), _) => {
                    with_note(format!("Score overridden by the teacher: {}", decimal(score, 2)), entry)
                }
                (None, Some(adjust)) if self.row.has_outgrown(entry) => {
                    format!(
                        "{}; it was {FOR_EARLIER_CODE}",
                        with_note(format!("Adjustment: {}", signed(adjust)), entry)
                    )
                }
                (None, Some(adjust)) => with_note(format!("Adjustment: {}", signed(adjust)), entry),
                (None, None) => format!("Comment: {}", entry.note),
            });
        }
        lines.extend(annotations(self.marked, self.overridden().is_none()));
        lines.extend(self.adjusted().filter(|_| self.overridden().is_none()).and_then(bound));
        let cost =
            if self.overridden().is_some() { Cost::Waived } else { Cost::of(self.earned(), self.score) };
        lines.extend(timing(self.lateness, self.shared, cost));
        lines.extend(excuse(self.shared));
        if lines.len() == 1 && terms.is_none() {
            return Vec::new();
        }
        lines.push(format!("Mark: {}", score_of(self.score, self.max_score)));
        lines
    }

    /// What a reader must know that the explanation does not say.
    pub fn caveat(&self) -> Option<String> {
        let before = if self.row.has_new_work { "on earlier work" } else { "under earlier tests or limits" };
        self.row.stale.then(|| format!("stale: graded {before}"))
    }

    /// What sets it apart from a plain result, short enough for a table.
    pub fn remarks(&self) -> Vec<String> {
        let late = self.lateness.is_late().then(|| {
            let span = match self.lateness.timing {
                Timing::Timed(timed) => format!(" by {}", show_span(timed.seconds)),
                _ => String::new(),
            };
            let cost = match self.lateness.penalty() {
                _ if self.overridden().is_some() => String::new(),
                Some(0.0) => String::new(),
                Some(penalty) => format!(", which costs {}%", decimal(penalty, 2)),
                None if span.is_empty() => ", and by how much is not known".into(),
                None => ", and the free days left are not known".into(),
            };
            format!("handed in late{span}{cost}")
        });
        let graded = self.row.grading.score.map_or("no score".to_owned(), |score| decimal(score, 2));
        let remark = |entry: &Entry| {
            let what = match (entry.score, entry.adjust) {
                (Some(_), _) => format!("score overridden by the teacher (grading gave {graded})"),
                (None, Some(adjust)) if self.row.has_outgrown(entry) => {
                    format!("adjusted by {} for earlier code", signed(adjust))
                }
                (None, Some(adjust)) => format!("adjusted by {} (grading gave {graded})", signed(adjust)),
                (None, None) => "comment".to_owned(),
            };
            if entry.note.is_empty() { what } else { format!("{what}: {}", entry.note.lines().join(" ")) }
        };
        let items = self
            .item_points()
            .map(|points| format!("rubric items of {} (grading gave {graded})", signed(points)));
        late.into_iter().chain(self.caveat()).chain(self.entries.iter().map(remark)).chain(items).collect()
    }
}

impl ManualMark<'_> {
    /// `style (20 points, marked by hand)`.
    pub fn title(&self) -> String {
        format!("{} ({}, marked by hand)", self.part.id, show_points(self.part.max_score))
    }

    pub fn explanation(&self) -> Vec<String> {
        let most = self.part.max_score;
        let is_by_rubric = self.in_sheet().is_none()
            && self.marked.is_some_and(|own| own.is_done || !own.annotations.is_empty());
        let first = match (self.in_sheet(), self.score) {
            _ if is_by_rubric => format!("Start: {}", score_of(Some(self.start()), most)),
            (Some(entered), _) => format!("Teacher's mark: {}", score_of(Some(entered), most)),
            (None, Some(_)) => "Teacher's mark: none, since nothing was handed in".to_owned(),
            (None, None) => "Teacher's mark: not entered yet".to_owned(),
        };
        let mut lines = vec![self.entries.iter().fold(first, with_note)];
        if self.new_code.is_some() && !is_by_rubric {
            lines[0] += &format!("; it was {FOR_EARLIER_CODE}");
        }
        lines.extend(annotations(self.marked, is_by_rubric));
        if is_by_rubric {
            lines.extend(bound(self.by_rubric()));
            lines.extend(self.entered().is_none().then(|| "The marking is not finished".to_owned()));
        }
        if self.lateness.is_late() || self.lateness.penalty().is_none() {
            lines.extend(timing(self.lateness, self.shared, Cost::of(self.entered(), self.score)));
        }
        lines.push(format!("Mark: {}", score_of(self.score, most)));
        lines
    }
}

#[derive(Clone, Copy)]
enum Cost {
    Waived,
    /// In points, if that is known.
    Taken(Option<f64>),
}

impl Cost {
    /// Of the figures as they are shown.
    fn of(before: Option<f64>, after: Option<f64>) -> Self {
        Self::Taken(before.zip(after).map(|(before, after)| rounded(before) - rounded(after)))
    }
}

fn with_note(line: String, entry: &Entry) -> String {
    if entry.note.is_empty() { line } else { format!("{line} ({})", entry.note) }
}

fn signed(points: f64) -> String {
    format!("{}{}", if points < 0.0 { "" } else { "+" }, decimal(points, 2))
}

/// A line for each item and comment. Where a `score` has taken the place of the items, only their words are left.
fn annotations(marked: Option<&Marked>, has_points: bool) -> Vec<String> {
    let Some(marked) = marked else { return Vec::new() };
    let line = |Annotation { text, points, places, .. }: &Annotation| {
        let places = if places.is_empty() { String::new() } else { format!(" [{}]", places.join("; ")) };
        match has_points && *points != 0.0 {
            true => format!("Rubric: {} ({text}){places}", signed(*points)),
            false => format!("Comment: {text}{places}"),
        }
    };
    let mut lines = marked.annotations.iter().map(line).collect_vec();
    if !marked.earlier_code.is_empty() && (marked.is_done || !lines.is_empty()) {
        lines.push("This was marked on earlier code".to_owned());
    }
    lines
}

/// What a bound adds or takes, so that the lines still add up.
fn bound(Bounded { sum, points }: Bounded) -> Option<String> {
    (sum != points).then(|| format!("A mark stops at {}: {}", decimal(points, 2), signed(points - sum)))
}

fn excuse(shared: Shared) -> Option<String> {
    let line = "Excused: this assignment is left out of the term's total".to_owned();
    (!shared.excuses.is_empty()).then(|| shared.excuses.iter().fold(line, with_note))
}

/// When it came, what that cost, and what it took of the free days.
fn timing(lateness: Lateness, shared: Shared, cost: Cost) -> Vec<String> {
    let terms = shared.report.assignment.as_ref();
    let facts = match (lateness.timing, terms) {
        (Timing::Timed(timed), Some(terms)) if !lateness.is_late() => {
            let grace = if timed.seconds > 0 { ", within the grace period" } else { "" };
            return vec![format!("On time: {}{grace}", times(timed, terms))];
        }
        (Timing::Timed(timed), Some(terms)) => {
            format!("Late: {} ({})", show_span(timed.seconds), times(timed, terms))
        }
        (Timing::Flagged, _) => "Late: handed in late, says the course site".to_owned(),
        (Timing::InDoubt, _) => "Handed in: the course site does not say when".to_owned(),
        (Timing::Retimed, _) => "Handed in: the time of this work is in doubt".to_owned(),
        _ => return Vec::new(),
    };
    let cost_in_words = match (lateness.penalty(), cost) {
        (Some(0.0), _) if terms.is_none() => String::new(),
        (Some(0.0), Cost::Waived) => "; no penalty".to_owned(),
        (_, Cost::Waived) => "; the teacher's score stands without a penalty".to_owned(),
        (Some(0.0), _) => format!("; no penalty{}", reason(lateness)),
        (None, _) if matches!(lateness.timing, Timing::Timed(_)) => {
            "; how many free days are left is not known yet".to_owned()
        }
        (None, _) => "; by how much is not known, so the teacher must give the time in `dates`".to_owned(),
        (Some(percent), Cost::Taken(points)) => {
            let points = points.map(|points| format!(": {}", show_score(Some(-points)))).unwrap_or_default();
            format!("; penalty {}%{}{points}", decimal(percent, 2), reason(lateness))
        }
    };
    let mut lines = vec![facts + &cost_in_words];
    let spent = shared.days_to_cancel.min(lateness.free_days).known();
    if let Some(spent @ 1..) = spent
        && matches!(cost, Cost::Taken(_))
    {
        let left = lateness.free_days.known().map(|before| format!(", {} left", before - spent));
        lines.push(format!("Free days: {spent} spent on this assignment{}", left.unwrap_or_default()));
    }
    lines
}

/// Why the penalty is what it is.
fn reason(lateness: Lateness) -> String {
    let Timing::Timed(timed) = lateness.timing else { return String::new() };
    let days = lateness.days_to_cancel;
    let begun = format!(" for {} begun", count(timed.days_begun as usize, "day"));
    match days.min(lateness.free_days).least {
        _ if timed.delay == Delay::PastCutoff => ", since it is past the cut-off".to_owned(),
        _ if days.most == 0 => String::new(),
        0 => begun,
        free => format!("{begun}, less {}", count(free as usize, "free day")),
    }
}

fn times(timed: Timed, terms: &Terms) -> String {
    let [submitted, due] = [timed.submitted, timed.due].map(|time| terms.timezone.show(time));
    format!("handed in {submitted}, due {due}{}", if timed.is_extended { " by an extension" } else { "" })
}
