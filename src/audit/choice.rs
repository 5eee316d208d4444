//! Chooses the fewest and smallest trials that expose every wrong program, and makes sure of each failure in them.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

use super::tester::Tester;
use super::trial::{Outcome, Trial};

/// An input that a teacher can read is preferred, though a larger one may expose more programs at once.
const READABLE: usize = 2 << 10;
/// A program that fails at random could otherwise keep the choice open.
const MOST_CHOICES: usize = 12;

/// A trial's index, with the programs for whose sake it was chosen.
pub type Chosen = (usize, BTreeSet<usize>);

/// A time-out is dear to confirm, so it counts only for a program that fails nothing.
pub fn cover(trials: &[Trial]) -> Vec<Chosen> {
    let failing: BTreeSet<_> =
        trials.iter().flat_map(|trial| trial.outcomes.iter().positions(Outcome::is_failure)).collect();
    let exposed_by = |trial: &Trial| {
        let counts = |(program, outcome): &(usize, &Outcome)| {
            outcome.is_failure() || outcome.is_slow() && !failing.contains(program)
        };
        trial.outcomes.iter().enumerate().filter(counts).map(|(program, _)| program).collect::<BTreeSet<_>>()
    };
    let exposed = trials.iter().map(exposed_by).collect_vec();
    let sizes = trials.iter().map(Trial::size).collect_vec();
    let mut left: BTreeSet<_> = exposed.iter().flatten().copied().collect();
    let mut chosen = Vec::new();
    while !left.is_empty() {
        let useful = (0..trials.len()).filter(|index| !exposed[*index].is_disjoint(&left));
        let merit = |&index: &usize| {
            (sizes[index].0 <= READABLE, exposed[index].intersection(&left).count(), Reverse(sizes[index]))
        };
        let best = useful.max_by_key(merit).expect("some trial exposes each program that is left");
        chosen.push((best, &exposed[best] & &left));
        left = &left - &exposed[best];
    }
    // Later choices can make an earlier one needless.
    for place in (0..chosen.len()).rev() {
        let is_readable = |index: usize| sizes[index].0 <= READABLE;
        let own = chosen[place].0;
        let others = |program: &usize| {
            chosen.iter().position(|(other, _)| {
                *other != own && is_readable(*other) >= is_readable(own) && exposed[*other].contains(program)
            })
        };
        if let Some(heirs) = chosen[place].1.iter().map(others).collect::<Option<Vec<_>>>() {
            for (heir, program) in heirs.into_iter().zip(chosen[place].1.clone()) {
                chosen[heir].1.insert(program);
            }
            chosen.remove(place);
        }
    }
    chosen
}

pub struct Confirmed {
    /// Indices of trials.
    pub trials: Vec<usize>,
    /// The programs whose time-out the budget had no room for, each with what that would take.
    pub unconfirmed: Vec<(usize, Duration)>,
}

/// A time-out is confirmed if that can start by the deadline, and takes no longer than the whole budget.
pub fn confirm(
    tester: &Tester,
    trials: &mut [Trial],
    deadline: Instant,
    budget: Duration,
) -> Result<Confirmed> {
    let mut unconfirmed = Vec::new();
    for _ in 0..MOST_CHOICES {
        let chosen = cover(trials);
        let is_sure =
            |trial: &Trial, program: usize| matches!(trial.outcomes[program], Outcome::Confirmed(..));
        if chosen
            .iter()
            .all(|(index, programs)| programs.iter().all(|program| is_sure(&trials[*index], *program)))
        {
            break;
        }
        for (index, programs) in chosen {
            if !tester.is_passed_by_other_references(&trials[index])? {
                trials[index].outcomes.fill(Outcome::Unknown);
            }
            confirm_failures(tester, &mut trials[index])?;
            for program in programs {
                let Outcome::Slow(cost) = trials[index].outcomes[program] else { continue };
                let has_room = Instant::now() < deadline && cost <= budget;
                let outcome = if has_room {
                    tester.confirm_time_out(program, &trials[index])?
                } else {
                    Outcome::Unknown
                };
                unconfirmed.extend((!has_room).then_some((program, cost)));
                trials[index].outcomes[program] = outcome;
                forget_time_outs(trials, program, has_room.then(|| trials[index].size().0));
            }
        }
    }
    let mut chosen = Vec::new();
    for (index, programs) in cover(trials) {
        let trial = &mut trials[index];
        if !programs.iter().any(|program| matches!(trial.outcomes[*program], Outcome::Confirmed(..))) {
            continue;
        }
        tester.run_all(&(0..tester.programs.len()).collect_vec(), std::slice::from_mut(trial), deadline)?;
        confirm_failures(tester, trial)?;
        chosen.push(index);
    }
    Ok(Confirmed { trials: chosen, unconfirmed })
}

/// Once a program was measured on an input of this size, only its largest input is still worth measuring.
fn forget_time_outs(trials: &mut [Trial], program: usize, measured: Option<usize>) {
    let slow = trials.iter_mut().filter(|trial| trial.outcomes[program].is_slow());
    let mut slow = slow.sorted_by_key(|trial| trial.size()).collect_vec();
    slow.pop_if(|largest| measured.is_some_and(|size| largest.size().0 > size * 2));
    slow.into_iter().for_each(|trial| trial.outcomes[program] = Outcome::Unknown);
}

pub fn confirm_failures(tester: &Tester, trial: &mut Trial) -> Result<()> {
    let failed =
        trial.outcomes.iter().positions(|outcome| matches!(outcome, Outcome::Failed(_))).collect_vec();
    let again = |&program: &usize| tester.confirm_failure(program, trial);
    let outcomes: Vec<_> =
        tester.engine.pool.install(|| failed.par_iter().map(again).collect::<Result<_>>())?;
    for (program, outcome) in failed.into_iter().zip(outcomes) {
        trial.outcomes[program] = outcome;
    }
    Ok(())
}
