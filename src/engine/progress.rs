//! [`Event`]: what the work tells its [`Listener`] while it goes on.

use std::iter::Sum;
use std::sync::Arc;

pub enum Event<'a> {
    /// A new part of the work, whose steps cannot be counted.
    Busy(&'a str),
    /// A new part of the work, with its number of steps.
    Stage(&'a str, usize),
    /// A search starts, in which each input is a step.
    Search(&'a str),
    /// So many steps of a stage or a search are done.
    Advanced(usize),
    /// Programs are about to be graded, which takes at most this work.
    Grading(&'a str, Work),
    /// This part of the grading is done, or has turned out not to be needed.
    Did(Work),
    /// Something that the user should know at once.
    Note(&'a str),
    /// Progress in words, for a log, where no bar is drawn.
    Milestone(&'a str),
}

pub type Listener = Arc<dyn Fn(Event) + Send + Sync>;

#[derive(Clone, Copy, Default)]
pub struct Work {
    pub builds: usize,
    pub runs: usize,
    /// Runs under the memory checks.
    pub second_runs: usize,
}

impl Work {
    pub fn steps(self) -> usize {
        self.builds + self.runs + self.second_runs
    }

    pub fn without(self, done: Self) -> Self {
        Self {
            builds: self.builds.saturating_sub(done.builds),
            runs: self.runs.saturating_sub(done.runs),
            second_runs: self.second_runs.saturating_sub(done.second_runs),
        }
    }
}

impl Sum for Work {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self {
            builds: a.builds + b.builds,
            runs: a.runs + b.runs,
            second_runs: a.second_runs + b.second_runs,
        })
    }
}
