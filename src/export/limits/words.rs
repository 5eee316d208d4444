//! The advice in sentences, with its arithmetic.

use itertools::Itertools;

use crate::results::limits::{Advice, Assessment, Timed};
use crate::units::{count, decimal, show_millis};

impl Advice {
    pub(super) fn limit(&self) -> String {
        show_millis(self.time_limit_ms as f64)
    }

    pub(super) fn headline(&self) -> String {
        let limit = self.limit();
        let suggested = show_millis(self.suggested_ms.unwrap_or_default() as f64);
        match self.assessment {
            Assessment::Right => format!("The limit of {limit} is right."),
            Assessment::TooTight => format!("The limit of {limit} is too tight. Suggested: {suggested}."),
            Assessment::TooLoose => format!("The limit of {limit} is too loose. Suggested: {suggested}."),
            Assessment::NoneFits => format!(
                "No limit fits, {limit} included: the accepted and too-slow solutions are too close. Add larger tests."
            ),
            Assessment::Unknown => format!(
                "The limit of {limit} cannot be judged: there is no reference or accepted solution that passes."
            ),
        }
    }

    pub(super) fn reasons(&self) -> Vec<String> {
        let mut reasons = Vec::new();
        if let (Some(timed), Some(lower)) = (self.slowest_accepted(), self.lower_ms) {
            let margin = self.accepted_margin;
            reasons.push(format!("At least {} = {margin} × {}", show_millis(lower), timed.account()));
        }
        reasons.push(match (self.fastest_too_slow(), self.upper_ms) {
            (Some(timed), Some(upper)) => {
                format!("At most {} = 1/{} × {}", show_millis(upper), self.too_slow_margin, timed.account())
            }
            _ => "No upper bound: there is no solution under time_limit_exceeded.".into(),
        });
        if let Some(fitted) = &self.with_factors {
            let mut factors =
                fitted.time_factor.iter().map(|(language, factor)| format!("{language} = {factor}"));
            let limit = show_millis(fitted.time_limit_ms as f64);
            reasons.push(format!("With factors, {limit} fits: {}.", factors.join(", ")));
        }
        reasons.extend(self.unusable.iter().cloned());
        reasons
    }
}

impl Timed {
    pub(super) fn time(&self) -> String {
        format!("{}{}", if self.was_stopped { "over " } else { "" }, show_millis(self.cpu_ms))
    }

    fn account(&self) -> String {
        let factor = self.time_factor;
        let factor = if factor == 1.0 { String::new() } else { format!(" ÷ its factor {factor}") };
        let (least, most) = (self.runs_ms[0], self.runs_ms[self.runs_ms.len() - 1]);
        let spread = decimal((most / least.max(0.01) - 1.0) * 100.0, 0);
        let noise = match self.runs_ms.len() {
            _ if self.was_stopped => "stopped there".into(),
            1 => "one run".into(),
            runs => format!("noise {spread}% over {}", count(runs, "run")),
        };
        format!("{}{factor}, from {} on {} ({noise}).", self.time(), self.solution, self.test)
    }
}
