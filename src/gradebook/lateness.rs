//! [`Lateness`]: how late one row was handed in, and what that costs.

use crate::course::time::Time;
use crate::course::{Days, Delay};
use crate::results::{Row, Terms};
use crate::units::rounded;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lateness {
    pub timing: Timing,
    /// The percentage that it costs lies between these two. They differ where a time or the free days are not known.
    least_penalty: f64,
    most_penalty: f64,
    longest: Delay,
    /// How many free days it could use.
    pub days_to_cancel: Days,
    /// What the student had left before this assignment.
    pub free_days: Days,
}

/// What is known of when it came.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Timing {
    /// Nothing was handed in, or there is no deadline.
    #[default]
    NotApplicable,
    /// There is a deadline, but neither a time nor a flag. It counts as on time.
    Untimed,
    /// The same, but there is reason to doubt that it was on time.
    InDoubt,
    /// A sheet's time has changed since the same program was graded, and that matters.
    Retimed,
    /// The course site calls it late, but by how much is not known.
    Flagged,
    Timed(Timed),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timed {
    pub submitted: Time,
    /// The student's own.
    pub due: Time,
    pub is_extended: bool,
    /// Negative if it was early.
    pub seconds: i64,
    pub days_begun: u32,
    pub delay: Delay,
}

impl Lateness {
    pub fn of(row: &Row, terms: Option<&Terms>) -> Self {
        Self::with_free_days(
            row,
            terms,
            terms.map(|terms| terms.free_days_of(&row.student)).unwrap_or_default(),
        )
    }

    pub fn with_free_days(row: &Row, terms: Option<&Terms>, free_days: Days) -> Self {
        let submitted = &row.submitted;
        let Some(terms) = terms else {
            let timing = if submitted.late { Timing::Flagged } else { Timing::NotApplicable };
            return Self { timing, ..Self::default() };
        };
        let policy = terms.late;
        let extension = terms.extension(&row.student, submitted.extended_to);
        let due = extension.or(terms.due);
        let in_sheet = time_in_sheet(row, terms);
        let time = match row.first_submitted_at {
            Some(_) => in_sheet.or(submitted.submitted_at),
            None => submitted.submitted_at.or(in_sheet),
        };
        let delay_at = |time: Option<Time>| {
            due.zip(time).map_or(Delay::OnTime, |(due, time)| policy.delay(&terms.timezone, due, time))
        };
        let is_retimed = row.first_submitted_at.is_some()
            && in_sheet.is_none()
            && (time.is_some() || !submitted.late && !submitted.may_be_late);
        let first = delay_at(row.first_submitted_at);
        let now = delay_at(time);
        let (timing, shortest, longest) = match (due, time) {
            _ if submitted.absent => (Timing::NotApplicable, Delay::OnTime, Delay::OnTime),
            _ if is_retimed && first != now => (Timing::Retimed, first.min(now), first.max(now)),
            (Some(due), Some(submitted)) => {
                let seconds = terms.timezone.seconds_between(due, submitted);
                let days_begun = terms.timezone.days_begun(due, seconds);
                let is_extended = extension.is_some();
                let timed = Timed { submitted, due, is_extended, seconds, days_begun, delay: now };
                (Timing::Timed(timed), now, now)
            }
            // The site may not know of the extension, so the work may have been on time after all.
            _ if submitted.late && extension.is_some() => {
                (Timing::Flagged, Delay::OnTime, policy.longest_delay())
            }
            _ if submitted.late => (Timing::Flagged, policy.shortest_delay(), policy.longest_delay()),
            (_, None) if submitted.may_be_late => (Timing::InDoubt, Delay::OnTime, policy.longest_delay()),
            (Some(_), None) => (Timing::Untimed, Delay::OnTime, Delay::OnTime),
            (None, _) => (Timing::NotApplicable, Delay::OnTime, Delay::OnTime),
        };
        Self {
            timing,
            least_penalty: policy.penalty(shortest, free_days.most),
            most_penalty: policy.penalty(longest, free_days.least),
            longest,
            days_to_cancel: policy.days_to_cancel(shortest, longest),
            free_days,
        }
    }

    pub fn is_late(self) -> bool {
        match self.timing {
            Timing::Timed(timed) => timed.delay != Delay::OnTime,
            timing => timing == Timing::Flagged,
        }
    }

    /// How many days have begun since the deadline, if that is known. Work within the grace period has none.
    pub fn days_late(self) -> Option<u32> {
        match self.timing {
            Timing::Timed(timed) if self.is_late() => Some(timed.days_begun),
            Timing::Flagged | Timing::InDoubt | Timing::Retimed => None,
            _ => Some(0),
        }
    }

    /// The percentage that it costs, if every possible time and number of free days gives the same.
    pub fn penalty(self) -> Option<f64> {
        (self.least_penalty == self.most_penalty).then_some(self.most_penalty)
    }

    /// What is left of so many points.
    pub fn applied_to(self, points: f64) -> Option<f64> {
        match self.penalty() {
            _ if points <= 0.0 => Some(points),
            Some(0.0) => Some(points),
            penalty => Some(rounded(points * (100.0 - penalty?) / 100.0)),
        }
    }

    /// The one that costs most, or may. Among equals it is the one that has most to say.
    pub fn worst(all: impl Iterator<Item = Self>) -> Self {
        let weight = |own: &Self| {
            let has_timing = own.timing != Timing::NotApplicable;
            (own.most_penalty, own.penalty().is_some(), own.longest, own.is_late(), has_timing)
        };
        all.reduce(|worst, own| if weight(&own) > weight(&worst) { own } else { worst }).unwrap_or_default()
    }
}

/// The time that the `dates` sheet gives. One member's row is enough for a group's work.
pub(super) fn time_in_sheet(row: &Row, terms: &Terms) -> Option<Time> {
    let mut authors = [&row.student].into_iter().chain(&row.submitted.authors);
    authors.find_map(|student| terms.time_of(student, row.submitted.attempt))
}
