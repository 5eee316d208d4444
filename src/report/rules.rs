//! Methods on [`Report`] and its rows: the figures and wording on which all formats must agree.

use super::model::{Grading, Problem, Report, Row, Run};
use crate::units::{Size, count, decimal, rounded, show_millis};
use crate::verdict::Verdict;

impl Report {
    pub fn max_total(&self) -> f64 {
        rounded(self.problems.iter().map(|problem| problem.max_score).sum())
    }

    pub fn problem(&self, id: &str) -> Option<&Problem> {
        self.problems.iter().find(|problem| problem.id == id)
    }

    /// What every format must say if programs were not contained.
    pub fn sandbox_warning(&self) -> Option<&'static str> {
        (self.sandbox == "none")
            .then_some("Graded without a sandbox: programs could read the answers and affect each other.")
    }
}

impl Problem {
    /// The id, and the name if that says more.
    pub fn title(&self) -> String {
        if self.name.is_empty() || self.name == self.id {
            return self.id.clone();
        }
        format!("{}: {}", self.id, self.name)
    }

    pub fn time_limit_for(&self, language: Option<&str>) -> f64 {
        let factor = language.and_then(|language| self.time_factor.get(language));
        self.time_limit_ms as f64 * factor.unwrap_or(&1.0)
    }

    /// `12 tests, 1 s (python x3), 256 MiB, 100 points`.
    pub fn terms(&self) -> String {
        let factors =
            self.time_factor.iter().map(|(name, factor)| format!("{name} x{}", decimal(*factor, 2)));
        let factors = factors.collect::<Vec<_>>().join(", ");
        format!(
            "{}, {}{}, {}, {} {}",
            count(self.tests.len(), "test"),
            show_millis(self.time_limit_ms as f64),
            if factors.is_empty() { factors } else { format!(" ({factors})") },
            Size::kib(self.memory_limit_kib),
            decimal(self.max_score, 2),
            if self.max_score == 1.0 { "point" } else { "points" },
        )
    }
}

impl Grading {
    /// The run that took the most CPU time.
    pub fn slowest(&self) -> Option<&Run> {
        self.measured().max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms))
    }

    /// The most memory that any run took.
    pub fn peak(&self) -> Option<Size> {
        self.measured().map(|run| Size::kib(run.memory_kib)).max()
    }

    pub fn first_failure(&self) -> Option<&Run> {
        self.failures().next()
    }

    pub fn failures(&self) -> impl Iterator<Item = &Run> {
        self.tests.iter().filter(|run| run.verdict.is_failure())
    }

    pub fn passed(&self) -> usize {
        self.tests.iter().filter(|run| run.verdict == Verdict::Ac).count()
    }

    /// `WA (wrong answer), 30 of 100`.
    pub fn outcome(&self) -> String {
        format!("{} ({}), {}", self.verdict, self.verdict.in_words(), score_of(self.score, self.max_score))
    }

    fn measured(&self) -> impl Iterator<Item = &Run> {
        self.tests.iter().filter(|run| run.was_run())
    }
}

impl Run {
    /// Whether its time and memory mean anything.
    pub fn was_run(&self) -> bool {
        self.verdict != Verdict::Skip
    }
}

impl Row {
    /// What sets this row apart from a plain result, in words that the student may read.
    pub fn remarks(&self) -> Vec<String> {
        let late = self.late.then(|| "handed in late".to_owned());
        let stale = self.stale.then(|| "stale: graded under earlier tests or limits".to_owned());
        let overridden = self.overridden.as_ref().map(|mark| {
            let graded = mark.graded_score.map_or("no score".to_owned(), |score| decimal(score, 2));
            let separator = if mark.note.is_empty() { "" } else { ": " };
            format!("score overridden by the teacher (grading gave {graded}){separator}{}", mark.note)
        });
        [late, stale, overridden].into_iter().flatten().collect()
    }
}

/// Adds scores as they are shown, so that a total agrees with its cells.
pub fn sum_of_scores(scores: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    scores.map(|score| score.map(rounded)).sum::<Option<f64>>().map(rounded)
}

/// A score for a table. An unknown one is `?`, never 0.
pub fn show_score(score: Option<f64>) -> String {
    score.map_or("?".to_owned(), |score| decimal(rounded(score), 2))
}

/// A score for a sentence: `30 of 100`.
pub fn score_of(score: Option<f64>, most: f64) -> String {
    match score {
        Some(_) => format!("{} of {}", show_score(score), decimal(most, 2)),
        None => "no score yet".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixture;

    #[test]
    fn one_unknown_score_makes_the_total_unknown() {
        let report = fixture::class();
        let total = |id| report.standings().iter().find(|standing| standing.id == id).unwrap().total();
        assert_eq!(total("s2"), Some(150.0));
        assert_eq!(total("s5"), None);
    }

    #[test]
    fn a_total_agrees_with_its_rounded_cells() {
        assert_eq!(sum_of_scores([Some(100.0 / 3.0); 3].into_iter()), Some(99.99));
    }

    #[test]
    fn skipped_tests_are_not_measurements() {
        let mut grading = fixture::class().results.remove(0).grading;
        grading.tests.iter_mut().for_each(|run| run.verdict = Verdict::Skip);
        assert_eq!((grading.slowest(), grading.peak(), grading.first_failure()), (None, None, None));
    }
}
