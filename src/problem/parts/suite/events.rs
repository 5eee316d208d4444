//! [`Event`]: what a framework's driver tells the grader. Each is a line of JSON, and ends a lap.

use serde::Deserialize;

use super::listing::Names;
use super::pass::skipped;
use crate::hint::{Hint, Place};
use crate::judge::{CheckerScore, Judgement, Symptom};
use crate::text::{printable, shorten};
use crate::verdict::Verdict;

const LONGEST_SUMMARY: usize = 300;

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    /// The framework is not installed, or the reference's run shows a mistake in the suite.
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
    /// None of the cases whose ids start with `prefix` can run. If they all have, their teardown failed.
    Broken {
        prefix: String,
        #[serde(flatten)]
        report: CaseReport,
    },
    /// A notebook's cell runs next. `None` ends it.
    Cell {
        id: Option<String>,
    },
    Begin {
        id: String,
        file: String,
        name: String,
        weight: Option<f64>,
        visible: Option<bool>,
        #[serde(default)]
        name_holds_data: bool,
        /// The case's own lines, for the listing.
        #[serde(default)]
        source: String,
    },
    End(CaseReport),
    Done {
        #[serde(default)]
        is_cut_short: bool,
        /// For the listing.
        #[serde(default)]
        names: Names,
    },
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CaseReport {
    pub outcome: CaseOutcome,
    pub message: String,
    /// What kind of error it is, where the message is the driver's and not an exception's.
    kind: Option<String>,
    /// The test's failing statement, and then only the lines in the student's files.
    pub traceback: String,
    /// Where the student's file was at work while it was imported.
    on_import: Option<Place>,
    /// Where the student's file has a syntax error.
    syntax_error: Option<Place>,
    /// Where the student's code asked for input that the test does not give.
    out_of_input: Option<Place>,
    /// The class of an object of the student's that the case compared, and that equals everything.
    pub equals_anything: Option<String>,
    /// The suite's files that the case opened, for the listing.
    pub reads: Vec<String>,
    /// These two come from Gradescope's `partial_credit` and `hide_errors`.
    share: Option<f64>,
    pub hides_output: bool,
    /// The message that `hide_errors` has replaced. Only the symptom is taken from it.
    hidden_message: Option<String>,
    pub leaves_threads: bool,
    /// The cells of a notebook that failed before the case, in words.
    pub failed_cells: String,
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
    /// It passed, but the driver cannot tell whether that was earned.
    Unsure,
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
        let summary = summary_of(&self.message);
        let (verdict, words) = match self.outcome {
            CaseOutcome::Passed => (Verdict::Ac, String::new()),
            CaseOutcome::Failed => (Verdict::Wa, summary),
            CaseOutcome::Error if summary.is_empty() => (Verdict::Rte, "the case did not finish".into()),
            CaseOutcome::Error => (Verdict::Rte, summary),
            CaseOutcome::Skipped => (Verdict::Rte, skipped(&summary)),
            CaseOutcome::Memory => (Verdict::Mle, summary),
            CaseOutcome::Timeout => (Verdict::Tle, summary),
            CaseOutcome::Syntax => (Verdict::Ce, summary),
            CaseOutcome::Unsure => (Verdict::Je, summary),
        };
        let mut judgement = lap.with(verdict, words).showing(self.symptom());
        if verdict != Verdict::Ac {
            let remarks = judgement.remarks();
            if !self.failed_cells.is_empty() {
                remarks.words +=
                    &format!("; {}", printable(&shorten(&self.failed_cells, 2 * LONGEST_SUMMARY)));
            }
            remarks.is_unsure = self.outcome == CaseOutcome::Unsure;
            remarks.detail.traceback.clone_from(&self.traceback);
            if self.outcome != CaseOutcome::Syntax {
                remarks.detail.traceback += &self.message;
            }
            remarks.hints.extend(self.on_import.clone().map(Hint::WorkOnImport));
            remarks.hints.extend(self.syntax_error.clone().map(Hint::SyntaxError));
            remarks.hints.extend(self.out_of_input.clone().map(Hint::OutOfInput));
        }
        // As on Gradescope, what a case has given stands though it fails later.
        if let Some(share) = self.share.filter(|share| verdict == Verdict::Ac || *share > 0.0) {
            judgement.verdict = Verdict::Ac;
            judgement.checker_score = (share < 1.0).then_some(CheckerScore::Share(share.max(0.0)));
        }
        judgement
    }

    fn symptom(&self) -> Option<Symptom> {
        let said = self.hidden_message.as_ref().unwrap_or(&self.message);
        if let Some(share) = self.share.filter(|share| *share > 0.0 || self.outcome == CaseOutcome::Passed) {
            return (share < 1.0).then(|| Symptom::of_rejection(&format!("{share} {said}")));
        }
        match self.outcome {
            CaseOutcome::Failed => Some(Symptom::of_rejection(said)),
            CaseOutcome::Error if let Some(kind) = &self.kind => Some(Symptom::Crash(summary_of(kind))),
            CaseOutcome::Error if !said.trim().is_empty() => Some(Symptom::of_exception(said)),
            CaseOutcome::Syntax => Some(Symptom::of_compiler(said)),
            _ => None,
        }
    }
}

/// The message's first paragraph, on one line. A line that ends in a colon needs what follows it.
fn summary_of(message: &str) -> String {
    let mut summary = String::new();
    for line in message.trim().lines().map(str::trim) {
        if !line.is_empty() {
            summary = summary + " " + line;
        } else if !summary.ends_with(':') {
            break;
        }
    }
    printable(&shorten(summary.trim_start(), LONGEST_SUMMARY)).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_summary_has_the_values_and_not_the_diff_below_them() {
        assert_eq!(
            summary_of("\nExpecting:\n\n <2>\nto be equal to:\n <1>"),
            "Expecting: <2> to be equal to: <1>"
        );
        assert_eq!(summary_of("Lists differ: [1] != [2]\n\n- [1]\n+ [2]"), "Lists differ: [1] != [2]");
        assert_eq!(summary_of(&"long\n".repeat(999)).chars().count(), LONGEST_SUMMARY + 1);
    }
}
