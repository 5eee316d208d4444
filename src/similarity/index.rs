//! [`Index`]: which programs have each gram, and what that makes it weigh.

use std::collections::HashMap;

use itertools::Itertools;
use rayon::prelude::*;

use super::grams::{Gram, hash};

/// A pair that shares less than this is too little to tell. It is counted in [`Index::unit`].
pub const ENOUGH: f64 = 50.0;
const MOST_RINGS: usize = 20;

pub struct Index {
    /// The grams that several programs have, in order.
    shared: Vec<Shared>,
    /// For each program, its shared grams as indices into those, in order.
    of_program: Vec<Vec<u32>>,
    /// For each program, the weight of all its grams.
    totals: Vec<f64>,
    /// The weight of a gram that one program alone has.
    pub unit: f64,
}

struct Shared {
    gram: Gram,
    weight: f64,
    /// In order.
    programs: Box<[u32]>,
}

impl Index {
    pub fn new(grams: Vec<Vec<Gram>>) -> Self {
        let count = grams.len();
        let mut all = Vec::with_capacity(grams.iter().map(Vec::len).sum());
        for (program, own) in (0u32..).zip(grams) {
            all.extend(own.into_iter().map(|gram| (gram, program)));
        }
        all.par_sort_unstable();
        let weight_of = |programs: usize| ((count + 1) as f64 / programs as f64).ln();
        let mut index = Self {
            shared: Vec::new(),
            of_program: vec![Vec::new(); count],
            totals: vec![0.0; count],
            unit: weight_of(1),
        };
        for run in all.chunk_by(|one, other| one.0 == other.0) {
            let gram = run[0].0;
            let weight = weight_of(run.len());
            run.iter().for_each(|(_, program)| index.totals[*program as usize] += weight);
            if run.len() > 1 {
                run.iter()
                    .for_each(|(_, own)| index.of_program[*own as usize].push(index.shared.len() as u32));
                index.shared.push(Shared {
                    gram,
                    weight,
                    programs: run.iter().map(|(_, own)| *own).collect(),
                });
            }
        }
        index
    }

    pub fn programs(&self) -> usize {
        self.totals.len()
    }

    /// How often any program has any shared gram.
    pub fn size(&self) -> usize {
        self.of_program.iter().map(Vec::len).sum()
    }

    /// The weight of each gram that the program shares, and all the programs that have it.
    pub fn shared_by(&self, program: usize) -> impl Iterator<Item = (f64, &[u32])> {
        self.of_program[program]
            .iter()
            .map(|&gram| &self.shared[gram as usize])
            .map(|own| (own.weight, &*own.programs))
    }

    pub fn shared_weight(&self, a: usize, b: usize) -> f64 {
        let both = self.of_program[a]
            .iter()
            .merge_join_by(&self.of_program[b], Ord::cmp)
            .filter_map(|one| one.both());
        // An empty sum is -0.0, which would be printed with its sign.
        both.map(|(gram, _)| self.shared[*gram as usize].weight).sum::<f64>().abs()
    }

    /// What part of the program's whole weight this is.
    pub fn share(&self, program: usize, weight: f64) -> f64 {
        if weight > 0.0 { (weight / self.totals[program]).min(1.0) } else { 0.0 }
    }

    /// Whether much of the class wrote it.
    pub fn is_common(&self, gram: Gram) -> bool {
        let found = self.shared.binary_search_by_key(&gram, |shared| shared.gram);
        found.is_ok_and(|at| !self.is_rare(&self.shared[at]))
    }

    fn is_rare(&self, shared: &Shared) -> bool {
        shared.programs.len() <= (self.programs() / 3).max(4)
    }

    /// Sets of three or more programs, each with enough rare code that no other program has, and its weight.
    pub fn rings(&self) -> Vec<(Vec<usize>, f64)> {
        let mut by_members = HashMap::new();
        for shared in self.shared.iter().filter(|shared| shared.programs.len() >= 3 && self.is_rare(shared)) {
            let key = hash(0, shared.programs.iter().map(|&program| program.into()));
            by_members.entry(key).or_insert((&shared.programs, 0.0)).1 += shared.weight;
        }
        let heavy = by_members.into_values().filter(|(_, weight)| *weight >= ENOUGH * self.unit);
        let mut rings: Vec<(Vec<usize>, f64)> = Vec::new();
        for (programs, weight) in heavy.sorted_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(b.0))) {
            let programs = programs.iter().map(|&program| program as usize).collect_vec();
            // Each member has changed a little, so one ring shows as many sets that mostly overlap.
            let overlaps = |ring: &[usize]| {
                2 * programs.iter().filter(|own| ring.contains(own)).count() > programs.len().max(ring.len())
            };
            match rings.iter().position(|(ring, _)| overlaps(ring)) {
                Some(at) => rings[at].0 = rings[at].0.iter().merge(&programs).dedup().copied().collect(),
                None if rings.len() < MOST_RINGS => rings.push((programs, weight)),
                None => break,
            }
        }
        rings
    }
}
