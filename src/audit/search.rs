//! [`Search`]: tries inputs on the class until its share of the budget is spent, and keeps the trials that tell most.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::mem::{Discriminant, discriminant};
use std::time::{Duration, Instant};

use anyhow::Result;
use itertools::Either::{Left, Right};
use itertools::Itertools;
use rayon::prelude::*;

use super::inputs::Inputs;
use super::tester::Tester;
use super::trial::{Candidate, Outcome, Trial};
use super::vote::{Vote, largest_dissent, vote_on};
use crate::engine::Event;

const FIRST_ROUND: usize = 4;
const LARGEST_ROUND: usize = 128;
/// A round grows until it takes this share of the budget.
const ROUND_SHARE: f64 = 0.04;
/// These shares of the budget are held back: to make the tests smaller, and at most to confirm time-outs.
const SHRINKING_SHARE: f64 = 0.2;
const CONFIRMING_SHARE: f64 = 0.6;
/// Without a reference, so many programs are asked for an answer before an input is given up.
const MOST_SOLVERS: usize = 3;

/// Trials of one kind say the same, so only the smallest is kept.
type Kind = (Vote, Vec<Discriminant<Outcome>>, u32);

pub struct Search<'a> {
    tester: &'a Tester<'a>,
    started: Instant,
    budget: Duration,
    kept: HashMap<Kind, Trial>,
    /// By program, how often it was stopped for its time.
    time_outs: Vec<usize>,
    rounds: usize,
    pub tried: usize,
}

impl<'a> Search<'a> {
    pub fn new(tester: &'a Tester<'a>, started: Instant, budget: Duration) -> Self {
        let time_outs = vec![0; tester.programs.len()];
        Self { tester, started, budget, kept: HashMap::new(), time_outs, rounds: 0, tried: 0 }
    }

    /// Each has the smallest first.
    pub fn into_evidence_and_doubts(self) -> (Vec<Trial>, Vec<Trial>) {
        let order = |(_, trial): &(Kind, Trial)| (trial.size(), trial.candidate.input().text.clone());
        let all = self.kept.into_iter().sorted_by_cached_key(order);
        all.partition_map(
            |((vote, ..), trial)| if vote == Vote::Evidence { Left(trial) } else { Right(trial) },
        )
    }

    fn evidence(&self) -> impl Iterator<Item = &Trial> + Clone {
        self.kept.iter().filter(|((vote, ..), _)| *vote == Vote::Evidence).map(|(_, trial)| trial)
    }

    fn is_exposed(&self, program: usize) -> bool {
        self.evidence().any(|trial| trial.outcomes[program].is_failure())
    }

    /// When the time that is needed to confirm time-outs begins.
    pub fn end_of_shrinking(&self) -> Instant {
        let cost = |program: usize| {
            self.evidence().find_map(|trial| {
                if let Outcome::Slow(cost) = trial.outcomes[program] { Some(cost) } else { None }
            })
        };
        let suspects = (0..self.time_outs.len())
            .filter(|program| self.time_outs[*program] > 0 && !self.is_exposed(*program));
        let confirming: Duration = suspects.filter_map(cost).filter(|cost| *cost <= self.budget).sum();
        self.started + self.budget - confirming.min(self.budget.mul_f64(CONFIRMING_SHARE))
    }

    fn end(&self) -> Instant {
        let shrinking =
            if self.kept.is_empty() { Duration::ZERO } else { self.budget.mul_f64(SHRINKING_SHARE) };
        self.end_of_shrinking() - shrinking
    }

    pub fn run(&mut self, inputs: &mut Inputs) -> Result<()> {
        let mut size = FIRST_ROUND;
        // The first round is finished whatever the budget, so that an audit always says something.
        while self.rounds == 0 || Instant::now() < self.end() {
            let started = Instant::now();
            let deadline = if self.rounds == 0 { started + self.budget } else { self.end() };
            let mut candidates = Vec::new();
            while candidates.len() < size
                && Instant::now() < deadline
                && let Some(candidate) = inputs.next()?
            {
                candidates.push(candidate);
            }
            if candidates.is_empty() {
                break;
            }
            self.round(candidates, deadline)?;
            let has_room = started.elapsed() < self.budget.mul_f64(ROUND_SHARE);
            size = if has_room { size * 2 } else { size / 2 }.clamp(FIRST_ROUND, LARGEST_ROUND);
        }
        Ok(())
    }

    fn round(&mut self, candidates: Vec<Candidate>, deadline: Instant) -> Result<()> {
        let tester = self.tester;
        self.rounds += 1;
        let solvers = match tester.references.first() {
            Some(reference) => vec![reference],
            None => {
                let by_record = (0..tester.programs.len())
                    .sorted_by_key(|own| (self.time_outs[*own], self.is_exposed(*own)));
                by_record.take(MOST_SOLVERS).map(|own| &tester.programs[own]).collect()
            }
        };
        let answer = |candidate: Candidate| {
            let mut answers = solvers
                .iter()
                .take_while(|_| Instant::now() < deadline)
                .map(|own| tester.answered(candidate.clone(), own));
            answers.find_map(Result::transpose).transpose()
        };
        let trials: Vec<_> =
            tester.engine.pool.install(|| candidates.into_par_iter().map(answer).collect::<Result<_>>())?;
        let mut trials = trials.into_iter().flatten().sorted_by_key(Trial::size).collect_vec();
        // A program that keeps timing out takes part in ever fewer rounds.
        let takes_part =
            |program: &usize| self.rounds.is_multiple_of(1 << (self.time_outs[*program] / 2).min(4));
        let programs = (0..tester.programs.len()).filter(takes_part).collect_vec();
        tester.run_all(&programs, &mut trials, deadline)?;
        if tester.references.is_empty() {
            self.answer_again(&programs, &mut trials, deadline)?;
        }
        trials.retain(|trial| trial.outcomes.iter().any(|outcome| !matches!(outcome, Outcome::Unrun)));
        self.tried += trials.len();
        tester.engine.tell(Event::Advanced(trials.len()));
        trials.into_iter().for_each(|trial| self.keep(trial));
        Ok(())
    }

    /// The program that gave an answer may be the wrong one, so the commonest other answer is put to the vote.
    fn answer_again(&self, programs: &[usize], trials: &mut [Trial], deadline: Instant) -> Result<()> {
        let tester = self.tester;
        let all = tester.students_of(0..tester.programs.len());
        for trial in trials.iter_mut().take_while(|_| Instant::now() < deadline) {
            let agreeing = trial.outcomes.iter().positions(|outcome| matches!(outcome, Outcome::Passed));
            if tester.students_of(agreeing) * 5 <= all
                && let Some(&solver) = largest_dissent(tester, trial).first()
                && let Some(again) = tester.answered(trial.candidate.clone(), &tester.programs[solver])?
            {
                *trial = again;
                tester.run_all(programs, std::slice::from_mut(trial), deadline)?;
            }
        }
        Ok(())
    }

    fn keep(&mut self, trial: Trial) {
        for program in trial.outcomes.iter().positions(Outcome::is_slow) {
            self.time_outs[program] += 1;
        }
        let vote = vote_on(self.tester, &trial);
        let has_slow = trial.outcomes.iter().any(Outcome::is_slow);
        if vote == Vote::Inconclusive || !has_slow && !trial.outcomes.iter().any(Outcome::is_failure) {
            return;
        }
        // A program that is merely slow needs a large input to pass the limit, so those are kept too.
        let magnitude = if has_slow { trial.size().0.max(1).ilog2() } else { 0 };
        match self.kept.entry((vote, trial.outcomes.iter().map(discriminant).collect(), magnitude)) {
            Entry::Occupied(known) if known.get().size() <= trial.size() => {}
            place => drop(place.insert_entry(trial)),
        }
    }
}
