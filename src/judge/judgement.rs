//! [`Judgement`]: what came of one program on one test, and what that earns.

use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Symptom;
use crate::check::excerpt::Detail;
use crate::fault::Fault;
use crate::hint::{Hint, LintFinding};
use crate::score::{Credit, CreditRule, TestScore};
use crate::source::notebook::CellOutput;
use crate::units::{Size, decimal};
use crate::verdict::Verdict;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judgement {
    pub verdict: Verdict,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: Size,
    /// Everything but the figures, which most runs have none of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remarks: Option<Box<Remarks>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checker_score: Option<CheckerScore>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub remeasured: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Remarks {
    /// Where in the answer it went wrong, such as `case 17 of 200`.
    pub place: Option<String>,
    pub words: String,
    /// What a compiler or a runtime printed, with which the message goes on after our `words`.
    pub quote: String,
    pub hints: Vec<Hint>,
    pub detail: Detail,
    pub symptom: Option<Symptom>,
    /// What the checker said for staff alone.
    pub private_words: String,
    pub printed_nothing: bool,
    /// The program exited by itself, with a status other than 0.
    pub has_failed_status: bool,
    /// The exit status would have been right, had an uncaught exception not caused it.
    pub has_only_uncaught: bool,
    /// All would have been right, had it not ended before every line was typed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_only_lines_left: bool,
    /// It was stopped at a limit on time, so nobody knows how long it would have taken.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub was_stopped: bool,
    /// The checker or interactor had to be stopped.
    pub jury_is_stuck: bool,
    /// It is JE only because its pass proves nothing until the teacher has read the code.
    pub is_unsure: bool,
    /// What a notebook's cells showed. The first judgement of a batch carries it for all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<CellOutput>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<LintFinding>,
}

/// A score as a checker gave it. It is weighed later, so that a change of points runs nothing.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum CheckerScore {
    Share(f64),
    Points(f64),
    /// testlib's `points`, which are on the problem's own scale.
    OwnScale(f64),
}

impl Judgement {
    /// For a test that was not run, or whose run says nothing.
    pub fn without_run(verdict: Verdict, words: impl Into<String>) -> Self {
        let cpu = Duration::ZERO;
        let wall = Duration::ZERO;
        let memory = Size::default();
        Self { verdict, cpu, wall, memory, remarks: None, checker_score: None, remeasured: false }
            .with(verdict, words)
    }

    pub fn of_fault(fault: &Fault) -> Self {
        let judgement = if fault.is_quote {
            Self::without_run(fault.verdict(), "").quoting(&fault.message)
        } else {
            Self::without_run(fault.verdict(), &fault.message)
        };
        judgement.showing(Symptom::of_fault(fault))
    }

    pub fn with(mut self, verdict: Verdict, words: impl Into<String>) -> Self {
        let words = words.into();
        self.verdict = verdict;
        if !words.is_empty() {
            self.remarks().words = words;
            self.remarks().quote.clear();
        }
        self
    }

    pub fn quoting(mut self, quote: impl Into<String>) -> Self {
        let quote = quote.into();
        if !quote.is_empty() {
            self.remarks().quote = quote;
        }
        self
    }

    pub fn showing(mut self, symptom: Option<Symptom>) -> Self {
        if symptom.is_some() {
            self.remarks().symptom = symptom;
        }
        self
    }

    pub fn symptom(&self) -> Option<&Symptom> {
        self.remarks.as_ref()?.symptom.as_ref()
    }

    pub fn remarks(&mut self) -> &mut Remarks {
        self.remarks.get_or_insert_default()
    }

    /// Whether it timed out without finishing.
    pub fn was_stopped(&self) -> bool {
        self.verdict == Verdict::Tle && self.remarks.as_ref().is_some_and(|remarks| remarks.was_stopped)
    }

    /// What the memory checks found.
    pub fn finding(&self) -> Option<&Hint> {
        self.remarks.as_ref()?.hints.iter().find(|hint| matches!(hint, Hint::Finding(..)))
    }

    /// All that there is to say, for staff.
    pub fn message(&self) -> String {
        let private = self.remarks.as_ref().map_or("", |remarks| &remarks.private_words);
        [&self.public_message(), private].into_iter().filter(|part| !part.is_empty()).join(": ")
    }

    /// What a student may read, if the test is visible.
    pub fn public_message(&self) -> String {
        match self.remarks.as_deref() {
            Some(Remarks { place: Some(place), words, quote, .. }) => format!("{place}: {words}{quote}"),
            Some(Remarks { words, quote, .. }) => format!("{words}{quote}"),
            None => String::new(),
        }
    }

    /// The message, after the name of its test.
    pub fn message_about(&self, test: &str) -> String {
        let has_place = self.remarks.as_ref().is_some_and(|remarks| remarks.place.is_some());
        format!("{test}{} {}", if has_place { ',' } else { ':' }, self.message())
    }

    /// Settles what the checker's score means on this test, which may change the verdict.
    pub fn weighed(self, rule: CreditRule) -> (Self, TestScore) {
        let (verdict, credit, judgement) = match credit_for(self.checker_score, rule) {
            _ if self.verdict != Verdict::Ac => (self.verdict, Credit::Share(0.0), self),
            Ok(credit @ (Credit::Points(_) | Credit::Share(1.0))) => (Verdict::Ac, credit, self),
            Ok(credit @ Credit::Share(share)) => {
                let verdict = if share > 0.0 { Verdict::Pc } else { Verdict::Wa };
                let percent = decimal(share * 100.0, 2);
                let said = self.public_message();
                let separator = if said.is_empty() { "" } else { ": " };
                (verdict, credit, self.with(verdict, format!("{percent}% of the points{separator}{said}")))
            }
            Err(cause) => {
                let words = format!("the checker {cause}. {}", self.public_message());
                (Verdict::Je, Credit::Share(0.0), self.with(Verdict::Je, words.trim_end()))
            }
        };
        (judgement, TestScore { verdict, credit })
    }
}

fn credit_for(checker_score: Option<CheckerScore>, rule: CreditRule) -> Result<Credit, String> {
    use CheckerScore::{OwnScale, Points, Share};
    use CreditRule::{PassFail, Percent, PointsUpTo, Unbounded, UpTo};
    let (score, most) = match (checker_score, rule) {
        (Some(Points(points) | OwnScale(points)), Unbounded) => return Ok(Credit::Points(points)),
        (_, Unbounded) => return Err("gave no number of points, which this test needs".into()),
        (None, _) => return Ok(Credit::Share(1.0)),
        (Some(_), PassFail) => return Err("gave a score on a test that can only be passed or failed".into()),
        (Some(Share(share)), _) | (Some(OwnScale(share)), UpTo(_)) => (share, 1.0),
        (Some(Points(percent) | OwnScale(percent)), Percent) => (percent, 100.0),
        // A test without points of its own, such as a sample, has no scale to measure by.
        (Some(Points(0.0..) | OwnScale(0.0..)), UpTo(0.0) | PointsUpTo(0.0)) => {
            return Ok(Credit::Share(1.0));
        }
        (Some(Points(points) | OwnScale(points)), UpTo(most) | PointsUpTo(most)) => (points, most),
    };
    match score / most {
        share if (share - 1.0).abs() < 1e-9 => Ok(Credit::Share(1.0)),
        share @ 0.0..1.0 => Ok(Credit::Share(share)),
        _ => Err(format!("gave a score of {score}, outside the range 0 to {}", decimal(most, 4))),
    }
}
