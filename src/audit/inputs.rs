//! [`Inputs`]: what an audit tries, in an order that depends only on the seed.

use std::collections::HashSet;

use anyhow::Result;

use super::tester::Tester;
use super::trial::Candidate;
use crate::batch;
use crate::builtin::rng::Rng;
use crate::digest::Digest;
use crate::problem::{Call, Tool};
use crate::vary::{Input, Variations};

/// A source is used up once so many of its inputs in a row were no use.
const MOST_REPEATED_VARIATIONS: usize = 500;
const MOST_REPEATED_GENERATIONS: usize = 50;
/// Only a validator can say that a larger `{size}` is within the statement.
const USUAL_SIZE: u64 = 100;
const LARGEST_SIZE: u64 = 1_000_000;
/// `{size}` grows by this factor, up to an input of so many bytes, and then starts again.
const GROWTH: u64 = 4;
const LARGE_INPUT: usize = 2 << 20;
/// One input in so many from the generator is a large one, at first. They are dear, so each new start makes them rarer.
const LARGE_EVERY: u64 = 12;

pub struct Inputs<'a> {
    tester: &'a Tester<'a>,
    variations: &'a Variations,
    generator: Option<(&'a Call, Tool)>,
    seed: u64,
    rng: Rng,
    known: HashSet<Digest>,
    given: usize,
    generated: u64,
    large_size: u64,
    large_every: u64,
    has_variations: bool,
    /// Why the generator is no longer used, if it is at fault.
    pub generator_fault: Option<String>,
}

impl<'a> Inputs<'a> {
    pub fn new(
        tester: &'a Tester<'a>,
        tests: &[Input],
        variations: &'a Variations,
        generator: Option<(&'a Call, Tool)>,
        seed: u64,
    ) -> Self {
        Self {
            tester,
            variations,
            generator,
            seed,
            rng: Rng::new(&[seed]),
            known: tests.iter().map(digest_of).collect(),
            given: 0,
            generated: 0,
            large_size: USUAL_SIZE,
            large_every: LARGE_EVERY,
            has_variations: true,
            generator_fault: None,
        }
    }

    /// The two sources take turns. `None` once both are used up.
    pub fn next(&mut self) -> Result<Option<Candidate>> {
        self.given += 1;
        let varied = if self.given.is_multiple_of(2) { self.next_varied() } else { None };
        Ok(match varied {
            Some(candidate) => Some(candidate),
            None => self.next_generated()?.or_else(|| self.next_varied()),
        })
    }

    fn next_varied(&mut self) -> Option<Candidate> {
        let draws = if self.has_variations { MOST_REPEATED_VARIATIONS } else { 0 };
        let mut drawn = (0..draws).map_while(|_| self.variations.draw(&mut self.rng));
        let new = drawn.find(|varied| self.known.insert(digest_of(&varied.input)));
        self.has_variations = new.is_some();
        new.map(Candidate::Varied)
    }

    fn next_generated(&mut self) -> Result<Option<Candidate>> {
        let Some((call, tool)) = &self.generator else { return Ok(None) };
        let mut last_fault = None;
        for _ in 0..MOST_REPEATED_GENERATIONS {
            let number = self.generated;
            self.generated += 1;
            let is_large = self.tester.has_validator() && self.generated.is_multiple_of(self.large_every);
            let size = if is_large { self.large_size * GROWTH } else { batch::size_of(number, USUAL_SIZE) };
            let made =
                tool.generate(self.tester.engine, &call.args_for(size, self.seed, number), || Ok(Vec::new()));
            let text = match made {
                Ok(bytes) => String::from_utf8(bytes).ok(),
                Err(fault) => {
                    last_fault = Some(fault.unless_machines()?.message);
                    None
                }
            };
            if is_large {
                let can_grow =
                    size < LARGEST_SIZE && text.as_ref().is_some_and(|text| text.len() < LARGE_INPUT);
                self.large_size = if can_grow { size } else { USUAL_SIZE };
                self.large_every *= if can_grow { 1 } else { 2 };
            }
            let input = text.map(|text| Input { args: self.tester.model.args.clone(), text });
            if let Some(input) = input.filter(|input| self.known.insert(digest_of(input))) {
                return Ok(Some(Candidate::Generated(input)));
            }
        }
        self.generator = None;
        self.generator_fault = last_fault;
        Ok(None)
    }
}

fn digest_of(input: &Input) -> Digest {
    Digest::of(&(&input.args, &input.text))
}
