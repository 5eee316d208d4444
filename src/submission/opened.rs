//! [`Opened`]: a class's attempts, each of which is opened when it is first asked about.

use std::cell::OnceCell;

use super::attempt::{Attempt, Likeness};
use super::choose::{self, Choice, Choices};
use super::context::Context;

pub struct Opened<'a> {
    context: &'a Context<'a>,
    pub attempts: &'a [Attempt],
    /// An attempt that counts for nobody need not be opened.
    choices: Vec<OnceCell<Choices>>,
}

/// What an attempt has for a problem, the weightiest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holding {
    Unreadable,
    Program,
    OtherFiles,
    Nothing,
    /// It lies in another problem's folder or download.
    AnotherProblem,
}

impl<'a> Opened<'a> {
    pub fn new(context: &'a Context<'a>, attempts: &'a [Attempt]) -> Self {
        Self { context, attempts, choices: attempts.iter().map(|_| OnceCell::new()).collect() }
    }

    pub fn choices(&self, attempt: usize) -> &Choices {
        self.choices[attempt].get_or_init(|| choose::choices(self.context, &self.attempts[attempt]))
    }

    pub fn choice(&self, attempt: usize, problem: usize) -> &Choice {
        &self.choices(attempt).by_problem[problem]
    }

    pub fn holding(&self, attempt: usize, problem: usize) -> Holding {
        let choice = self.choice(attempt, problem);
        let is_for_another = self.attempts[attempt].default_problem.is_some_and(|other| other != problem);
        match choice.program() {
            Err(fault) if !fault.is_submissions() => Holding::Unreadable,
            Ok(_) => Holding::Program,
            Err(_) if choice.attempted => Holding::OtherFiles,
            Err(_) if is_for_another => Holding::AnotherProblem,
            Err(_) => Holding::Nothing,
        }
    }

    /// Why what it has for the problem may be several students' work.
    pub fn likeness_to_class(&self, attempt: usize, problem: usize) -> Option<Likeness> {
        self.attempts[attempt].may_be_class.filter(|likeness| match likeness {
            Likeness::Layout | Likeness::GroupOfPrograms => self.choice(attempt, problem).others > 0,
            Likeness::Section => self.is_for(attempt, problem),
        })
    }

    /// Whether something was handed in for the problem, even if it cannot be graded.
    pub fn is_for(&self, attempt: usize, problem: usize) -> bool {
        let choice = self.choice(attempt, problem);
        // An essay that names no problem was still handed in, and its manual parts can be late.
        let names_none = self.choices(attempt).by_problem.iter().all(|choice| !choice.attempted);
        let may_be_meant = self.attempts[attempt].default_problem.is_none_or(|own| own == problem);
        choice.attempted || choice.program().is_ok() || names_none && may_be_meant
    }
}
