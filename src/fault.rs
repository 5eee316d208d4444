//! [`Fault`]: why something cannot be graded, and whose fault that is.

use std::{fmt, io};

use derive_more::{Display, Error};
use serde::{Deserialize, Serialize};

use crate::verdict::Verdict;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Display, Error)]
#[display("{message}")]
pub struct Fault {
    pub blame: Blame,
    pub message: String,
    pub compiler_output: String,
    /// Why a program was turned away, in words that hold for any program with that mistake.
    pub rule: Option<String>,
    /// Whether `message` is a line of `compiler_output`, and no words of ours.
    pub is_quote: bool,
    /// Whether a build was tried, where otherwise one of the problem's rules turned the program away.
    pub is_from_build: bool,
    /// The cause may be gone by the next run, as a missing header is once it is installed.
    pub may_go_away: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Blame {
    /// It earns 0, with this verdict.
    Submission(Verdict),
    Problem,
    /// The machine or the grader itself. Every error that nobody foresaw is of this kind.
    Machine,
}

impl Fault {
    fn new(blame: Blame, message: impl Into<String>) -> Self {
        Self {
            blame,
            message: message.into(),
            compiler_output: String::new(),
            rule: None,
            is_quote: false,
            is_from_build: false,
            may_go_away: false,
        }
    }

    /// What was handed in holds no program that can be graded.
    pub fn missing(message: impl Into<String>) -> Self {
        Self::new(Blame::Submission(Verdict::Missing), message)
    }

    /// The program does not compile, or one of the problem's rules turns it away.
    pub fn rejected(message: impl Into<String>) -> Self {
        let message = message.into();
        Self { rule: Some(message.clone()), ..Self::new(Blame::Submission(Verdict::Ce), message) }
    }

    pub fn problem(message: impl Into<String>) -> Self {
        Self::new(Blame::Problem, message)
    }

    pub fn machine(message: impl Into<String>) -> Self {
        Self::new(Blame::Machine, message)
    }

    pub fn is_submissions(&self) -> bool {
        matches!(self.blame, Blame::Submission(_))
    }

    /// Only a submission's own fault costs its author anything.
    pub fn verdict(&self) -> Verdict {
        match self.blame {
            Blame::Submission(verdict) => verdict,
            Blame::Problem | Blame::Machine => Verdict::Je,
        }
    }

    /// The same fault, as the rest of a sentence that starts with `subject`.
    pub fn about(self, subject: impl fmt::Display) -> Self {
        Self { message: format!("{subject} {}", self.message), is_quote: false, ..self }
    }

    /// For work that the whole class depends on, where a fault of the machine stops the command.
    pub fn unless_machines(self) -> anyhow::Result<Self> {
        if self.blame == Blame::Machine { Err(self.into()) } else { Ok(self) }
    }
}

impl From<anyhow::Error> for Fault {
    fn from(error: anyhow::Error) -> Self {
        error.downcast().unwrap_or_else(|error| Self::machine(describe(&error)))
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        anyhow::Error::from(error).into()
    }
}

/// An error with its causes, and what to do if one of them is a full disk.
pub fn describe(error: &anyhow::Error) -> String {
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    if causes.any(|cause| cause.kind() == io::ErrorKind::StorageFull) {
        let advice = "Free some space, or point TMPDIR or --out at another disk.";
        return format!("{error:#}\nThe disk is full. {advice}");
    }
    format!("{error:#}")
}
