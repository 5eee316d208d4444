//! Makes a trial's input smaller, for as long as it exposes the same programs.

use std::collections::BTreeSet;
use std::time::Instant;

use anyhow::Result;
use itertools::Itertools;

use super::tester::Tester;
use super::trial::{Candidate, Outcome, Trial};
use super::vote::{Vote, vote_on};
use crate::batch;
use crate::builtin::rng::Rng;
use crate::vary::{Input, Variations};

pub struct Shrinker<'a> {
    pub tester: &'a Tester<'a>,
    pub variations: &'a Variations,
    pub seed: u64,
    pub deadline: Instant,
}

impl Shrinker<'_> {
    /// The smallest trial that was found, if any. These programs all fail it.
    pub fn shrink(&self, trial: &Trial, programs: &BTreeSet<usize>) -> Result<Option<Trial>> {
        let tester = self.tester;
        let agreeing = trial.outcomes.iter().position(|outcome| matches!(outcome, Outcome::Passed));
        let Some(solver) = tester.references.first().or(agreeing.map(|own| &tester.programs[own])) else {
            return Ok(None);
        };
        let mut rng = Rng::new(&[self.seed]);
        let mut steps = Vec::<Trial>::new();
        // Most of the cost is the vote, so it is left until the end, and that part of the time is kept for it.
        let now = Instant::now();
        let deadline = now + self.deadline.saturating_duration_since(now).mul_f64(0.8);
        'smaller: loop {
            let from = steps.last().unwrap_or(trial).candidate.clone();
            for candidate in self.smaller(&from, &mut rng).take_while(|_| Instant::now() < deadline) {
                if let Some(mut smaller) = tester.answered(candidate, solver)?
                    && self.all_fail(&mut smaller, programs)?
                {
                    steps.push(smaller);
                    continue 'smaller;
                }
            }
            break;
        }
        while let Some(mut smallest) = steps.pop() {
            let all = (0..tester.programs.len()).collect_vec();
            tester.run_all(&all, std::slice::from_mut(&mut smallest), self.deadline)?;
            if vote_on(tester, &smallest) == Vote::Evidence {
                return Ok(Some(smallest));
            }
        }
        Ok(None)
    }

    fn all_fail(&self, trial: &mut Trial, programs: &BTreeSet<usize>) -> Result<bool> {
        for &program in programs {
            trial.outcomes[program] = self.tester.run(program, trial)?;
            if !trial.outcomes[program].is_failure() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn smaller(&self, from: &Candidate, rng: &mut Rng) -> Box<dyn Iterator<Item = Candidate>> {
        match from {
            Candidate::Varied(varied) => {
                Box::new(self.variations.smaller(varied, rng).into_iter().map(Candidate::Varied))
            }
            // Only a validator knows the shape of what a generator makes.
            Candidate::Generated(Input { args, text }) if self.tester.has_validator() => {
                let args = args.clone();
                let texts =
                    batch::shrinker_of(&self.tester.validators)(text.as_bytes()).flat_map(String::from_utf8);
                Box::new(texts.map(move |text| Candidate::Generated(Input { args: args.clone(), text })))
            }
            Candidate::Generated(_) => Box::new(std::iter::empty()),
        }
    }
}
