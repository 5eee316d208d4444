//! What a program's findings cost.

use globset::Glob;
use itertools::Itertools;

use super::settings::{Lint, Penalties};
use crate::hint::LintFinding;
use crate::judge::{CheckerScore, Judgement};
use crate::units::{count, decimal};
use crate::verdict::Verdict;

/// A row keeps so many findings. The first of every rule come before the second of any.
const MOST_SHOWN: usize = 100;

impl Penalties {
    /// The rule's own name wins, and then the longest glob.
    fn of(&self, rule: &str) -> f64 {
        let fits = |glob: &str| Glob::new(glob).is_ok_and(|glob| glob.compile_matcher().is_match(rule));
        let fitting = self.by_glob.iter().filter(|(glob, _)| fits(glob));
        fitting
            .max_by_key(|(glob, _)| (*glob == rule, glob.len()))
            .map_or(self.usual, |(_, penalty)| *penalty)
    }
}

impl Lint {
    pub(super) fn score(&self, findings: Vec<LintFinding>) -> Judgement {
        let total = findings.len();
        let by_rule = findings.into_iter().into_group_map_by(|finding| finding.rule.clone());
        let mut lost = 0.0;
        let mut account = Vec::new();
        let mut ranked = Vec::new();
        for (rule, own) in by_rule.into_iter().sorted() {
            let counted = own.len().min(self.penalties.most_per_rule);
            let cost = counted as f64 * self.penalties.of(&rule);
            let cap = if counted < own.len() { format!(" ({counted} counted)") } else { String::new() };
            account.push(format!("{rule}: {}{cap}, {} off", count(own.len(), "finding"), decimal(cost, 2)));
            lost += cost;
            ranked.extend(own.into_iter().enumerate());
        }
        let shown = ranked.into_iter().sorted().take(MOST_SHOWN).map(|(_, finding)| finding);
        let shown = shown.sorted().collect_vec();
        let Some(first) = shown.first() else { return Judgement::without_run(Verdict::Ac, "") };
        let cut = if total > MOST_SHOWN { format!(" ({MOST_SHOWN} are listed)") } else { String::new() };
        let words = format!("{}{cut}, starting with {first}", count(total, "finding"));
        let mut judgement = self.losing(lost, words);
        judgement.remarks().detail.traceback = account.join("\n");
        judgement.remarks().findings = shown;
        judgement
    }

    /// For a program that has no style to judge.
    pub(super) fn no_points(&self, why: &str) -> Judgement {
        self.losing(self.points, why.into())
    }

    fn losing(&self, lost: f64, words: String) -> Judgement {
        let share = (self.points > 0.0).then(|| CheckerScore::Share((1.0 - lost / self.points).max(0.0)));
        Judgement { checker_score: share, ..Judgement::without_run(Verdict::Ac, words) }
    }
}
