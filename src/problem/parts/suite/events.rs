//! [`Event`]: what a framework's driver tells the grader. Each is a line of JSON, and ends a lap.

use serde::Deserialize;

use super::pass::skipped;
use crate::hint::{Hint, Place};
use crate::judge::{CheckerScore, Judgement};
use crate::text::printable;
use crate::verdict::Verdict;

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    /// The framework is not installed.
    Unusable {
        message: String,
    },
    /// The framework is loaded, and none of the student's code has run.
    Ready {
        on_import: Option<Place>,
    },
    /// What runs next is needed by all cases whose ids start with `prefix`. `None` ends the loading.
    Load {
        prefix: Option<String>,
    },
    /// None of the cases whose ids start with `prefix` can run.
    Broken {
        prefix: String,
        #[serde(flatten)]
        report: CaseReport,
    },
    Begin {
        id: String,
        file: String,
        name: String,
        weight: Option<f64>,
        visible: Option<bool>,
    },
    End(CaseReport),
    Done {
        #[serde(default)]
        is_cut_short: bool,
    },
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CaseReport {
    pub outcome: CaseOutcome,
    pub message: String,
    /// Only the lines in the student's files.
    traceback: String,
    /// Where the student's file was at work while it was imported.
    on_import: Option<Place>,
    /// These two come from Gradescope's `partial_credit` and `hide_errors`.
    share: Option<f64>,
    pub hides_output: bool,
    pub leaves_threads: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CaseOutcome {
    Passed,
    /// An assertion failed.
    Failed,
    #[default]
    Error,
    Skipped,
    Memory,
    /// The framework's own time limit.
    Timeout,
    Syntax,
}

impl CaseOutcome {
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Passed | Self::Skipped)
    }
}

impl CaseReport {
    pub fn of(outcome: CaseOutcome, message: &str) -> Self {
        Self { outcome, message: message.into(), ..Self::default() }
    }

    /// Adds what it says to the figures of a lap that stayed within its limits.
    pub fn judge(&self, lap: Judgement) -> Judgement {
        let first_line =
            printable(self.message.lines().find(|line| !line.trim().is_empty()).unwrap_or_default());
        let (verdict, words) = match self.outcome {
            CaseOutcome::Passed => (Verdict::Ac, String::new()),
            CaseOutcome::Failed => (Verdict::Wa, first_line.into()),
            CaseOutcome::Error if first_line.is_empty() => (Verdict::Rte, "the case did not finish".into()),
            CaseOutcome::Error => (Verdict::Rte, first_line.into()),
            CaseOutcome::Skipped => (Verdict::Rte, skipped(&first_line)),
            CaseOutcome::Memory => (Verdict::Mle, first_line.into()),
            CaseOutcome::Timeout => (Verdict::Tle, first_line.into()),
            CaseOutcome::Syntax => (Verdict::Ce, first_line.into()),
        };
        let mut judgement = lap.with(verdict, words);
        if verdict != Verdict::Ac {
            let remarks = judgement.remarks();
            remarks.detail.traceback.clone_from(&self.traceback);
            if self.outcome != CaseOutcome::Syntax {
                remarks.detail.traceback += &self.message;
            }
            remarks.hints.extend(self.on_import.clone().map(Hint::WorkOnImport));
        }
        // As on Gradescope, what a case has given stands though it fails later.
        let stands = |share: &f64| verdict == Verdict::Ac || *share > 0.0 && *share < 1.0;
        if let Some(share) = self.share.filter(stands).filter(|share| *share != 1.0) {
            (judgement.verdict, judgement.checker_score) = (Verdict::Ac, Some(CheckerScore::Share(share)));
        }
        judgement
    }
}
