//! [`Advice`] on a time limit, from the measured times of a problem's solutions.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;

use crate::batch::limits::Measured;
use crate::notice::Notices;
use crate::problem::{Bound, Prepared};
use crate::sandbox::Level;
use crate::units::millis;

/// Below this, start-up and noise would decide verdicts.
const LEAST_COMFORTABLE_MS: f64 = 100.0;

#[derive(Serialize)]
pub struct Survey {
    pub format: u32,
    pub sandbox: Level,
    pub problems: Vec<Advice>,
    #[serde(flatten)]
    pub warnings: Notices,
}

/// Limits and bounds are for a language whose factor is 1.
#[derive(Default, Serialize)]
pub struct Advice {
    pub id: String,
    pub time_limit_ms: u64,
    pub assessment: Assessment,
    pub suggested_ms: Option<u64>,
    pub lower_ms: Option<f64>,
    pub upper_ms: Option<f64>,
    pub accepted_margin: f64,
    pub too_slow_margin: f64,
    /// A lower limit that fits if slower languages get these factors.
    pub with_factors: Option<WithFactors>,
    pub solutions: Vec<Timed>,
    /// Solutions that set no bound, and why.
    pub unusable: Vec<String>,
    pub class: Vec<Passing>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Assessment {
    Right,
    TooTight,
    TooLoose,
    NoneFits,
    /// No accepted solution could be timed.
    #[default]
    Unknown,
}

#[derive(Serialize)]
pub struct WithFactors {
    pub time_limit_ms: u64,
    pub time_factor: BTreeMap<String, f64>,
}

#[derive(Serialize)]
pub struct Timed {
    pub solution: String,
    pub language: Option<String>,
    pub is_accepted: bool,
    pub test: String,
    /// The slowest of an accepted solution's runs, and the fastest of a too-slow one's.
    pub cpu_ms: f64,
    pub runs_ms: Vec<f64>,
    /// It was stopped, so its real time is longer.
    pub was_stopped: bool,
    pub time_factor: f64,
}

#[derive(Serialize)]
pub struct Passing {
    pub time_limit_ms: u64,
    pub passing: usize,
    pub submitted: usize,
}

impl Timed {
    /// Its time as it compares with the problem's own limit.
    pub fn scaled_ms(&self) -> f64 {
        self.cpu_ms / self.time_factor
    }
}

impl Advice {
    pub fn new(prepared: &Prepared, measured: Vec<Measured>, margins: [f64; 2]) -> Self {
        let [accepted_margin, too_slow_margin] = margins;
        let id = prepared.problem.id.clone();
        let time_limit_ms = millis(prepared.limits.time).round() as u64;
        let mut advice = Self { id, time_limit_ms, accepted_margin, too_slow_margin, ..Self::default() };
        for Measured { program, bound, times } in measured {
            let is_accepted = bound == Bound::MustPass;
            match times {
                Err(why) => advice.unusable.push(format!("{} sets no bound: {why}", program.name)),
                Ok(times) => advice.solutions.push(Timed {
                    solution: program.name.clone(),
                    language: program.code.sources().map(|sources| sources.language.clone()),
                    is_accepted,
                    test: times.test,
                    cpu_ms: millis(times.runs[if is_accepted { times.runs.len() - 1 } else { 0 }]),
                    runs_ms: times.runs.into_iter().map(millis).collect(),
                    was_stopped: times.was_stopped,
                    time_factor: prepared.problem.time_factor_of(&program.code),
                }),
            }
        }
        advice.conclude();
        advice
    }

    pub fn slowest_accepted(&self) -> Option<&Timed> {
        self.solutions.iter().filter(|timed| timed.is_accepted).max_by(by_time)
    }

    pub fn fastest_too_slow(&self) -> Option<&Timed> {
        self.solutions.iter().filter(|timed| !timed.is_accepted).min_by(by_time)
    }

    fn conclude(&mut self) {
        let hundredths = |ms: f64| (ms * 100.0).round() / 100.0;
        self.lower_ms =
            self.slowest_accepted().map(|timed| hundredths(timed.scaled_ms() * self.accepted_margin));
        self.upper_ms =
            self.fastest_too_slow().map(|timed| hundredths(timed.scaled_ms() / self.too_slow_margin));
        let Some(lower) = self.lower_ms else { return };
        let upper = self.upper_ms.unwrap_or(f64::INFINITY);
        let current = self.time_limit_ms as f64;
        (self.assessment, self.suggested_ms) = match round_between(lower, upper) {
            _ if (lower..=upper).contains(&current) => (Assessment::Right, Some(self.time_limit_ms)),
            None => (Assessment::NoneFits, None),
            fitting if current < lower => (Assessment::TooTight, fitting),
            fitting => (Assessment::TooLoose, fitting),
        };
        self.with_factors = self.fit_factors();
    }

    /// The fastest language sets the limit, and each slower one gets the factor that it needs.
    fn fit_factors(&self) -> Option<WithFactors> {
        let mut needs: BTreeMap<Option<&String>, f64> = BTreeMap::new();
        for timed in self.solutions.iter().filter(|timed| timed.is_accepted) {
            let need = needs.entry(timed.language.as_ref()).or_default();
            *need = need.max(timed.cpu_ms * self.accepted_margin);
        }
        // A built-in has no language that could be given a factor.
        let named = needs.iter().filter(|(language, _)| language.is_some()).map(|(_, need)| *need);
        let least = named.reduce(f64::min)?.max(needs.get(&None).copied().unwrap_or(0.0));
        let too_slow = || self.solutions.iter().filter(|timed| !timed.is_accepted);
        let most = too_slow().map(|timed| timed.cpu_ms / self.too_slow_margin).fold(f64::INFINITY, f64::min);
        let limit = round_between(least, most)?;
        let factor = |need: f64| (2.0 * need / limit as f64).ceil() / 2.0;
        let factors =
            needs.into_iter().filter_map(|(language, need)| Some((language?.clone(), factor(need))));
        let time_factor: BTreeMap<_, _> = factors.filter(|(_, factor)| *factor > 1.0).collect();
        let factor_of = |timed: &Timed| {
            timed.language.as_ref().and_then(|id| time_factor.get(id)).copied().unwrap_or(1.0)
        };
        let fits =
            too_slow().all(|timed| timed.cpu_ms >= limit as f64 * factor_of(timed) * self.too_slow_margin);
        (fits && !time_factor.is_empty()).then_some(WithFactors { time_limit_ms: limit, time_factor })
    }

    /// The limits at which a class is counted: round ones around the current and the suggested.
    pub fn candidates(&self) -> Vec<u64> {
        let own = [self.time_limit_ms, self.suggested_ms.unwrap_or(self.time_limit_ms)];
        let low = own[0].min(own[1]) / 4;
        let high = own[0].max(own[1]) * 3;
        let near = round_numbers(&[10, 20, 30, 50]).filter(|ms| (low..=high).contains(ms));
        near.chain(own).sorted().dedup().collect()
    }

    /// `needed_ms` has, for each submission, the limit that it needs; `None` if it fails anyway.
    pub fn count_class(&mut self, needed_ms: &[Option<f64>]) {
        let passing =
            |limit: u64| needed_ms.iter().flatten().filter(|needed| **needed <= limit as f64).count();
        let count =
            |limit| Passing { time_limit_ms: limit, passing: passing(limit), submitted: needed_ms.len() };
        self.class = self.candidates().into_iter().map(count).collect();
    }
}

fn by_time(a: &&Timed, b: &&Timed) -> std::cmp::Ordering {
    a.scaled_ms().total_cmp(&b.scaled_ms())
}

/// These two-digit numbers times each power of ten, rising.
fn round_numbers(digits: &[u64]) -> impl Iterator<Item = u64> {
    (0..7).flat_map(move |power| digits.iter().map(move |digits| digits * 10u64.pow(power)))
}

/// The least of the roundest numbers in the range.
fn round_between(lower: f64, upper: f64) -> Option<u64> {
    let any_two_digits: Vec<_> = (10..100).collect();
    let ladders = [&[10, 20, 30, 50][..], &[15, 25, 40, 60, 80], &any_two_digits];
    let floors = [lower.max(LEAST_COMFORTABLE_MS), lower];
    let fitting = |(floor, digits)| round_numbers(digits).find(|&ms| (floor..=upper).contains(&(ms as f64)));
    floors.into_iter().cartesian_product(ladders).find_map(fitting)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn advice(limit: u64, times: &[(&str, bool, f64)]) -> Advice {
        let timed = |&(language, is_accepted, cpu_ms): &(&str, bool, f64)| Timed {
            solution: language.into(),
            language: Some(language.into()),
            is_accepted,
            test: "t".into(),
            cpu_ms,
            runs_ms: vec![cpu_ms],
            was_stopped: false,
            time_factor: 1.0,
        };
        let solutions = times.iter().map(timed).collect();
        let mut advice = Advice {
            time_limit_ms: limit,
            accepted_margin: 2.0,
            too_slow_margin: 1.5,
            solutions,
            ..Advice::default()
        };
        advice.conclude();
        advice
    }

    #[test]
    fn a_limit_is_judged_by_both_bounds() {
        let times = [("c", true, 300.0), ("c", false, 3000.0)];
        for (limit, assessment, suggested) in [
            (500, Assessment::TooTight, 1000),
            (1500, Assessment::Right, 1500),
            (2500, Assessment::TooLoose, 1000),
        ] {
            let advice = advice(limit, &times);
            assert!(advice.assessment == assessment, "{limit}");
            assert_eq!(
                (advice.lower_ms, advice.upper_ms, advice.suggested_ms),
                (Some(600.0), Some(2000.0), Some(suggested))
            );
        }
    }

    #[test]
    fn factors_can_fit_where_one_limit_cannot() {
        let advice = advice(1000, &[("c", true, 200.0), ("python", true, 1400.0), ("c", false, 1500.0)]);
        assert!(advice.assessment == Assessment::NoneFits && advice.suggested_ms.is_none());
        let fitted = advice.with_factors.unwrap();
        assert_eq!((fitted.time_limit_ms, fitted.time_factor["python"]), (500, 6.0));
    }

    #[test]
    fn a_narrow_range_gets_a_less_round_number() {
        assert_eq!(
            [(1100.0, 1600.0), (1210.0, 1340.0), (2.0, 40.0), (2.0, 900.0)].map(|(a, b)| round_between(a, b)),
            [1500, 1300, 10, 100].map(Some)
        );
    }
}
