//! [`LatePolicy`]: what lateness costs, and the `[late]` table that states it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::time::{DAY, Time, Zone};

/// What lateness costs. Grace and cut-off run from the student's own deadline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct LatePolicy {
    /// Work that is at most this late is on time.
    pub grace_seconds: i64,
    /// Of the mark earned, for each day begun since the deadline.
    pub percent_per_day: f64,
    /// Of the mark earned, for any lateness.
    pub percent_flat: f64,
    /// Work that is later than this earns 0.
    pub cutoff_seconds: Option<i64>,
    /// How much of the grace period was written as days, which a change of clocks can lengthen.
    pub grace_days: u32,
    /// How much of the cut-off was written as days.
    pub cutoff_days: u32,
    /// How many late days each student is let off in the whole term.
    pub free_days: u32,
}

/// How late work is, as far as the policy cares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Delay {
    /// Early, or within the grace period.
    #[default]
    OnTime,
    /// So many have begun.
    Days(u32),
    PastCutoff,
}

/// A number of days that is known to lie between two bounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Days {
    /// The lower bound.
    pub least: u32,
    /// The upper bound. It equals `least` if the number is known.
    pub most: u32,
}

impl Days {
    pub const ANY: Self = Self { least: 0, most: u32::MAX };

    pub fn known(self) -> Option<u32> {
        (self.least == self.most).then_some(self.least)
    }

    pub fn plus(self, other: Self) -> Self {
        Self { least: self.least.saturating_add(other.least), most: self.most.saturating_add(other.most) }
    }

    pub fn max(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), most: self.most.max(other.most) }
    }

    pub fn min(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.min(other.most) }
    }

    /// What they leave of a budget.
    pub fn taken_from(self, budget: u32) -> Self {
        Self { least: budget.saturating_sub(self.most), most: budget.saturating_sub(self.least) }
    }
}

/// What lateness costs.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LateSettings {
    /// Work that is at most this late, such as "15m", is on time.
    grace: Option<Span>,
    /// The share of the mark earned that each day begun costs, such as "10%".
    per_day: Option<Percent>,
    /// The share that any lateness costs, in place of `per_day`.
    flat: Option<Percent>,
    /// Work that is later than this, such as "5d", earns 0. "none" lifts the course's cut-off.
    cutoff: Option<Span>,
    /// How many days of `per_day` each student is let off in the whole term. An assignment cannot change it.
    pub(super) free_days: Option<u32>,
}

/// Its seconds and how many whole days were written, or "none".
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
struct Span(Option<(i64, u32)>);

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
struct Percent(f64);

impl LatePolicy {
    pub fn delay(&self, zone: &Zone, due: Time, submitted: Time) -> Delay {
        let seconds = zone.seconds_between(due, submitted);
        if seconds <= 0 {
            return Delay::OnTime;
        }
        let is_past = |length: i64, days: u32| {
            seconds > length - i64::from(days) * DAY + zone.length_of_days(due, days)
        };
        if self.cutoff_seconds.is_some_and(|cutoff| is_past(cutoff, self.cutoff_days)) {
            Delay::PastCutoff
        } else if is_past(self.grace_seconds, self.grace_days) {
            Delay::Days(zone.days_begun(due, seconds))
        } else {
            Delay::OnTime
        }
    }

    /// Of work that came one second after its deadline.
    pub fn shortest_delay(&self) -> Delay {
        match (self.cutoff_seconds, self.grace_seconds) {
            (Some(0), _) => Delay::PastCutoff,
            (_, 0) => Delay::Days(1),
            _ => Delay::OnTime,
        }
    }

    pub fn longest_delay(&self) -> Delay {
        if self.cutoff_seconds.is_some() { Delay::PastCutoff } else { Delay::Days(u32::MAX) }
    }

    /// The percentage that it costs a student who has so many free days left.
    pub fn penalty(&self, delay: Delay, free_days: u32) -> f64 {
        match delay {
            Delay::OnTime => 0.0,
            Delay::Days(days) => (self.percent_flat
                + self.percent_per_day * f64::from(days.saturating_sub(free_days)))
            .min(100.0),
            Delay::PastCutoff => 100.0,
        }
    }

    /// How many free days work can use whose delay lies between these two.
    pub fn days_to_cancel(&self, shortest: Delay, longest: Delay) -> Days {
        let before_cutoff =
            self.cutoff_seconds.map_or(0, |cutoff| (cutoff as u64).div_ceil(DAY as u64) as u32);
        match (shortest, longest) {
            _ if self.percent_per_day == 0.0 => Days::default(),
            (Delay::Days(least), Delay::Days(most)) => Days { least, most },
            (_, Delay::Days(most)) => Days { least: 0, most },
            (Delay::PastCutoff, _) | (_, Delay::OnTime) => Days::default(),
            (_, Delay::PastCutoff) => Days { least: 0, most: before_cutoff },
        }
    }
}

impl LateSettings {
    /// The keys that this table leaves out are the course's. `per_day` and `flat` count as one key.
    pub fn or(self, course: Self) -> Self {
        let penalty = if self.per_day.is_some() || self.flat.is_some() { self } else { course };
        Self {
            grace: self.grace.or(course.grace),
            cutoff: self.cutoff.or(course.cutoff),
            free_days: course.free_days,
            ..penalty
        }
    }

    pub fn policy(self) -> Result<LatePolicy, &'static str> {
        if self.per_day.is_some() && self.flat.is_some() {
            return Err("`per_day` and `flat` are both given");
        }
        let [percent_per_day, percent_flat] =
            [self.per_day, self.flat].map(|own| own.map_or(0.0, |own| own.0));
        let [grace, cutoff] = [self.grace, self.cutoff].map(|span| span.and_then(|span| span.0));
        let (grace_seconds, grace_days) = grace.unwrap_or_default();
        let cutoff_seconds = cutoff.map(|(seconds, _)| seconds);
        if cutoff_seconds.is_some_and(|cutoff| cutoff < grace_seconds) {
            return Err("`cutoff` is shorter than `grace`, but both are counted from the deadline");
        }
        Ok(LatePolicy {
            grace_seconds,
            percent_per_day,
            percent_flat,
            cutoff_seconds,
            grace_days,
            cutoff_days: cutoff.map_or(0, |(_, days)| days),
            free_days: self.free_days.unwrap_or(0),
        })
    }
}

impl TryFrom<String> for Span {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let measure = |span: jiff::Span| {
            let length = span.to_duration(jiff::SpanRelativeTo::days_are_24_hours())?;
            Ok((length, span.get_days() + 7 * span.get_weeks()))
        };
        match text.trim().to_lowercase().as_str() {
            "none" => Ok(Self(None)),
            "0" => Ok(Self(Some((0, 0)))),
            span => match span.parse().and_then(measure) {
                Ok((length, days)) if !length.is_negative() => {
                    Ok(Self(Some((length.as_secs(), days as u32))))
                }
                _ => Err(format!(
                    "`{text}` is not a length of time; write one such as \"15m\", \"36h\" or \"5d\""
                )),
            },
        }
    }
}

impl TryFrom<String> for Percent {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        // Without the sign, 0.5 could be a half or half a percent.
        let number = text.trim().strip_suffix('%').and_then(crate::sheet::number);
        let percent = number.filter(|number| (0.0..=100.0).contains(number)).map(Self);
        percent.ok_or(format!("`{text}` is not a percentage; write one from \"0%\" to \"100%\""))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(text: &str) -> LateSettings {
        toml::from_str(text).unwrap()
    }

    /// The deadline is at noon on the day before the clocks go back.
    fn penalty(policy: LatePolicy, seconds: i64) -> f64 {
        let due: jiff::Timestamp = "2026-10-24T11:00Z".parse().unwrap();
        let submitted = Time::Instant(due + jiff::SignedDuration::from_secs(seconds));
        policy.penalty(policy.delay(&"Europe/Lisbon".parse().unwrap(), Time::Instant(due), submitted), 0)
    }

    #[test]
    fn each_day_begun_since_the_deadline_costs_until_the_cutoff() {
        let policy = settings("grace = '15m'\nper_day = '10%'\ncutoff = '5d'").policy().unwrap();
        let late = [-1, 900, 901, DAY + 3600, DAY + 3601, 5 * DAY + 3600, 5 * DAY + 3601];
        assert_eq!(late.map(|seconds| penalty(policy, seconds)), [0.0, 0.0, 10.0, 10.0, 20.0, 50.0, 100.0]);
        assert_eq!(penalty(settings("per_day = '30%'").policy().unwrap(), 4 * DAY), 100.0);
        assert_eq!(penalty(settings("cutoff = '48h'").policy().unwrap(), 2 * DAY + 1), 100.0);
    }

    #[test]
    fn an_assignment_changes_only_the_keys_that_it_gives() {
        let course = settings("grace = '1h'\nper_day = '10%'\ncutoff = '2d'");
        let policy = settings("flat = '20%'\ncutoff = 'none'").or(course).policy().unwrap();
        assert_eq!([3600, 3601, 9 * DAY].map(|seconds| penalty(policy, seconds)), [0.0, 20.0, 20.0]);
    }
}
