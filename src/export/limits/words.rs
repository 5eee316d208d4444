//! The advice in sentences, with its arithmetic.

use itertools::Itertools;

use crate::results::limits::{Advice, Assessment, Timed, WithFactors};
use crate::units::{count, decimal, show_millis, show_run_time};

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
        let mut reasons = Vec::from_iter(self.lower_bound());
        reasons.push(self.upper_bound());
        reasons.extend(self.with_factors.as_ref().map(WithFactors::offer));
        reasons.extend(self.unusable.iter().cloned());
        reasons
    }

    fn lower_bound(&self) -> Option<String> {
        let lower = show_millis(self.lower_ms?);
        let margin = self.accepted_margin;
        let account = self.slowest_accepted()?.account();
        Some(format!(
            "The limit should be at least {lower}, which is {margin} times what the slowest accepted solution takes. {account}"
        ))
    }

    fn upper_bound(&self) -> String {
        let Some((timed, upper)) = self.fastest_too_slow().zip(self.upper_ms) else {
            return "No upper bound: there is no solution under time_limit_exceeded.".into();
        };
        let upper = show_millis(upper);
        let margin = self.too_slow_margin;
        let account = timed.account();
        let doubt = if timed.was_stopped { " A higher limit may therefore fit too." } else { "" };
        format!(
            "The limit should be at most {upper}, so that each too-slow solution takes at least {margin} times the limit. {account}{doubt}"
        )
    }
}

impl WithFactors {
    fn offer(&self) -> String {
        let limit = show_millis(self.time_limit_ms as f64);
        let factors = || self.time_factor.iter();
        let shares = factors().map(|(language, factor)| format!("{language} gets {factor} times as long"));
        let lines = factors().map(|(language, factor)| format!("`{language} = {factor}`"));
        format!(
            "A limit of {limit} fits if {}. For that, write {} under [time_factor] in problem.toml.",
            shares.format(" and "),
            lines.format(" and ")
        )
    }
}

impl Timed {
    pub(super) fn time(&self) -> String {
        show_run_time(self.cpu_ms, self.was_stopped)
    }

    fn account(&self) -> String {
        let factor = self.time_factor;
        let scaled = show_millis(self.scaled_ms());
        let factor = match factor == 1.0 {
            true => String::new(),
            false => format!(" That counts as {scaled}, since its language gets {factor} times as long."),
        };
        let least = self.runs_ms[0];
        let most = self.runs_ms[self.runs_ms.len() - 1];
        let spread = decimal((most / least.max(0.01) - 1.0) * 100.0, 0);
        let noise = match self.runs_ms.len() {
            _ if self.was_stopped => "it was stopped there".into(),
            1 => "one run".into(),
            runs => format!("noise {spread}% over {}", count(runs, "run")),
        };
        format!("{} takes {} on test {} ({noise}).{factor}", self.solution, self.time(), self.test)
    }
}
