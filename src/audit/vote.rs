//! What a trial proves. An input may lie outside the statement, so the class itself must bear its answer out.

use itertools::Itertools;

use super::tester::Tester;
use super::trial::{Outcome, Trial};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Vote {
    /// A program that fails it is wrong.
    Evidence,
    /// The reference may be what is wrong.
    Doubt,
    Inconclusive,
}

pub fn vote_on(tester: &Tester, trial: &Trial) -> Vote {
    let all = tester.students_of(0..tester.programs.len());
    let agreeing = tester.students_of(trial.outcomes.iter().positions(|own| matches!(own, Outcome::Passed)));
    if tester.references.is_empty() {
        return if agreeing * 5 >= all * 4 { Vote::Evidence } else { Vote::Inconclusive };
    }
    if agreeing * 3 >= all {
        Vote::Evidence
    } else if tester.students_of(largest_dissent(tester, trial)) * 2 > all {
        Vote::Doubt
    } else {
        Vote::Inconclusive
    }
}

/// The programs that give the commonest other answer.
pub fn largest_dissent(tester: &Tester, trial: &Trial) -> Vec<usize> {
    trial
        .dissenters()
        .into_iter()
        .max_by_key(|group| tester.students_of(group.iter().copied()))
        .unwrap_or_default()
}
