//! [`Trial`]: a new input, its answer, and what each accepted program did on it.

use std::time::Duration;

use itertools::Itertools;

use crate::judge::{Judgement, Symptom, TestSpec};
use crate::vary::{Input, Varied};

#[derive(Clone)]
pub enum Candidate {
    Varied(Varied),
    Generated(Input),
}

pub struct Trial {
    pub candidate: Candidate,
    pub answer: String,
    pub spec: TestSpec,
    /// The CPU time in which the answer was found.
    pub cpu: Duration,
    /// One for each program.
    pub outcomes: Vec<Outcome>,
}

#[derive(Clone)]
pub enum Outcome {
    Unrun,
    Passed,
    /// It failed once, which accuses nobody yet.
    Failed(Option<Symptom>),
    /// It was stopped well short of the time limit. Making sure would take this long.
    Slow(Duration),
    /// It failed again, or timed out alone. With the start of what it printed.
    Confirmed(Box<Judgement>, String),
    /// Its runs prove nothing, and it is not run again.
    Unknown,
}

impl Candidate {
    pub fn input(&self) -> &Input {
        match self {
            Self::Varied(varied) => &varied.input,
            Self::Generated(input) => input,
        }
    }
}

impl Outcome {
    pub fn is_failure(&self) -> bool {
        matches!(self, Self::Failed(_) | Self::Confirmed(..))
    }

    pub fn is_slow(&self) -> bool {
        matches!(self, Self::Slow(_))
    }
}

impl Trial {
    pub fn size(&self) -> (usize, u64) {
        self.candidate.input().size()
    }

    /// The programs that print another answer, in groups that print the same.
    pub fn dissenters(&self) -> Vec<Vec<usize>> {
        let output = |(program, outcome): (usize, &Outcome)| match outcome {
            Outcome::Failed(Some(Symptom::Output(digest))) => Some((digest.clone(), program)),
            _ => None,
        };
        self.outcomes.iter().enumerate().filter_map(output).into_group_map().into_values().sorted().collect()
    }
}
