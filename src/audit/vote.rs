//! What a trial proves. An input may lie outside the statement, so the class itself must bear its answer out.

use itertools::Itertools;

use super::tester::Tester;
use super::trial::{Outcome, Trial};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Proof {
    /// A program that fails it is wrong.
    Evidence,
    /// The reference may be what is wrong.
    Doubt,
    Nothing,
}

pub fn proof_of(tester: &Tester, trial: &Trial) -> Proof {
    let all = tester.students_of(0..tester.programs.len());
    let agreeing = tester.students_of(trial.outcomes.iter().positions(|own| matches!(own, Outcome::Passed)));
    if tester.references.is_empty() {
        return if agreeing * 5 >= all * 4 { Proof::Evidence } else { Proof::Nothing };
    }
    match () {
        _ if agreeing * 3 >= all => Proof::Evidence,
        _ if tester.students_of(largest_dissent(tester, trial)) * 2 > all => Proof::Doubt,
        _ => Proof::Nothing,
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
