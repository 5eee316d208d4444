//! [`Lateness`]: how late one row was handed in, and what that costs.

use crate::course::time::Time;
use crate::results::{Row, Terms};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Lateness {
    /// Nothing was handed in, or there is no deadline.
    #[default]
    NotApplicable,
    /// There is a deadline, but neither a time nor a flag. It counts as on time.
    Untimed,
    /// The course site calls it late, but by how much is not known. Without a penalty, neither is the cost.
    Flagged {
        penalty: Option<f64>,
    },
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
    /// Past the grace period too.
    pub is_late: bool,
    pub penalty: f64,
}

impl Lateness {
    pub fn of(row: &Row, terms: Option<&Terms>) -> Self {
        let submitted = &row.submitted;
        let Some(terms) = terms else {
            return if submitted.late { Self::Flagged { penalty: Some(0.0) } } else { Self::NotApplicable };
        };
        let (extension, policy) = (terms.extension(&row.student, submitted.extended_to), terms.late);
        match (extension.or(terms.due), submitted.submitted_at.or_else(|| time_in_sheet(row, terms))) {
            _ if submitted.absent => Self::NotApplicable,
            (Some(due), Some(submitted)) => {
                let seconds = terms.timezone.seconds_between(due, submitted);
                let (is_extended, is_late) = (extension.is_some(), seconds > policy.grace_seconds);
                Self::Timed(Timed {
                    submitted,
                    due,
                    is_extended,
                    seconds,
                    is_late,
                    penalty: policy.penalty(seconds),
                })
            }
            _ if submitted.late => {
                // The site may not know of the extension, so the work may have been on time after all.
                let is_unknown =
                    policy.percent_per_day > 0.0 || policy.percent_flat > 0.0 && extension.is_some();
                Self::Flagged { penalty: (!is_unknown).then_some(policy.percent_flat) }
            }
            (Some(_), None) => Self::Untimed,
            (None, _) => Self::NotApplicable,
        }
    }

    pub fn is_late(self) -> bool {
        matches!(self, Self::Flagged { .. } | Self::Timed(Timed { is_late: true, .. }))
    }

    /// The percentage that it costs, if that is known.
    pub fn penalty(self) -> Option<f64> {
        match self {
            Self::NotApplicable | Self::Untimed => Some(0.0),
            Self::Flagged { penalty } => penalty,
            Self::Timed(timed) => Some(timed.penalty),
        }
    }

    /// What is left of so many points.
    pub fn applied_to(self, points: f64) -> Option<f64> {
        match self.penalty() {
            _ if points <= 0.0 => Some(points),
            Some(0.0) => Some(points),
            penalty => Some(crate::units::rounded(points * (100.0 - penalty?) / 100.0)),
        }
    }

    /// The one that costs most, or may. Among equals it is the one that has most to say.
    pub fn worst(all: impl Iterator<Item = Self>) -> Self {
        let weight =
            |own: &Self| (own.penalty().unwrap_or(f64::INFINITY), own.is_late(), *own != Self::NotApplicable);
        all.reduce(|worst, own| if weight(&own) > weight(&worst) { own } else { worst }).unwrap_or_default()
    }
}

/// The time that the `dates` sheet gives. One member's row is enough for a group's work.
pub(super) fn time_in_sheet(row: &Row, terms: &Terms) -> Option<Time> {
    let mut authors = [&row.student].into_iter().chain(&row.submitted.authors);
    authors.find_map(|student| terms.time_of(student, row.submitted.attempt))
}
