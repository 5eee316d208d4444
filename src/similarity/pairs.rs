//! Finding the likeliest pairs without looking at every pair.
//!
//! For each of its grams, a program is paired with only a limited number of the later programs that have it. That
//! number is the *reach*. It misses nothing of a rare gram, and a common one weighs little. The best pairs that come
//! of this are then measured exactly.

use std::cmp::Ordering;

use itertools::Itertools;
use rayon::prelude::*;

use super::index::{ENOUGH, Index};
use super::model::Program;
use crate::builtin::rng::Rng;

/// Up to so many steps, the search is exhaustive. Past that, each gram is followed this far at least.
const STEPS: usize = 50_000_000;
const LEAST_REACH: usize = 24;
/// So many times the pairs that are asked for are measured exactly.
const SPARE: usize = 10;
const SAMPLE: usize = 2000;

#[derive(Clone, Copy)]
pub struct Scored {
    pub a: usize,
    pub b: usize,
    pub shared: f64,
    pub similarity: f64,
    pub is_enough: bool,
}

/// The class's programs come first, and then those that it is compared against.
pub struct Search<'a> {
    pub index: &'a Index,
    pub programs: &'a [Program],
    pub in_class: usize,
}

/// Both lists have the likeliest first.
pub struct Found {
    pub best: Vec<Scored>,
    /// The likeliest pair of each of the class's programs. One that is so for both its programs comes once.
    pub closest: Vec<Scored>,
}

/// What one thread has found so far.
struct Candidates {
    /// So many of the best pairs are kept at least.
    kept: usize,
    best: Vec<Scored>,
    /// For each of the class's programs.
    closest: Vec<Option<Scored>>,
}

impl Candidates {
    fn add(mut self, pairs: Vec<Scored>) -> Self {
        pairs.iter().for_each(|pair| self.note_if_closest(pair));
        self.best.extend(pairs);
        if self.best.len() / 2 > self.kept {
            self.best.select_nth_unstable_by(self.kept, Scored::order);
            self.best.truncate(self.kept);
        }
        self
    }

    fn join(mut self, other: Self) -> Self {
        other.closest.iter().flatten().for_each(|pair| self.note_if_closest(pair));
        self.add(other.best)
    }

    fn note_if_closest(&mut self, pair: &Scored) {
        for program in [pair.a, pair.b] {
            let Some(closest) = self.closest.get_mut(program) else { continue };
            if closest.is_none_or(|known| pair.order(&known).is_lt()) {
                *closest = Some(*pair);
            }
        }
    }
}

impl Scored {
    /// The likelier first.
    pub fn order(&self, other: &Self) -> Ordering {
        let by_evidence =
            other.is_enough.cmp(&self.is_enough).then(other.similarity.total_cmp(&self.similarity));
        by_evidence.then(other.shared.total_cmp(&self.shared)).then((self.a, self.b).cmp(&(other.a, other.b)))
    }
}

impl Search<'_> {
    /// Without `most`, the best pairs are all that have something in common.
    pub fn find(&self, most: Option<usize>) -> Found {
        let reach = most.map_or(usize::MAX, |_| (STEPS / self.index.size().max(1)).max(LEAST_REACH));
        let kept = most.map_or(usize::MAX, |most| most.saturating_mul(SPARE));
        let none = || Candidates { kept, best: Vec::new(), closest: vec![None; self.in_class] };
        let each = (0..self.in_class).into_par_iter();
        let each = each.map_init(|| vec![0.0; self.programs.len()], |sums, a| self.partners(a, reach, sums));
        let mut candidates = each.fold(none, Candidates::add).reduce(none, Candidates::join);
        let mut best = std::mem::take(&mut candidates.best);
        best.par_sort_unstable_by(Scored::order);
        best.truncate(kept);
        if reach < self.programs.len() {
            let exact = |pair: &mut Scored| *pair = self.measure(pair.a, pair.b);
            best.par_iter_mut().for_each(exact);
            best.sort_unstable_by(Scored::order);
            candidates.closest.par_iter_mut().flatten().for_each(exact);
            best.iter().for_each(|pair| candidates.note_if_closest(pair));
        }
        let closest = candidates.closest.into_iter().flatten().unique_by(|pair| (pair.a, pair.b));
        Found { best, closest: closest.sorted_by(Scored::order).collect() }
    }

    /// `sums` has a zero for each program, and is left so.
    fn partners(&self, a: usize, reach: usize, sums: &mut [f64]) -> Vec<Scored> {
        let mut found = Vec::new();
        for (weight, programs) in self.index.shared_by(a) {
            let later = &programs[programs.partition_point(|&other| other as usize <= a)..];
            let (class, against) =
                later.split_at(later.partition_point(|&other| (other as usize) < self.in_class));
            for b in class.iter().take(reach).chain(against.iter().take(reach)).map(|&b| b as usize) {
                if sums[b] == 0.0 {
                    found.push(b);
                }
                sums[b] += weight;
            }
        }
        let scored = found.into_iter().map(|b| self.scored(a, b, std::mem::take(&mut sums[b])));
        scored.filter(|pair| !self.are_of_one_group(pair.a, pair.b)).collect()
    }

    fn are_of_one_group(&self, a: usize, b: usize) -> bool {
        let one = &self.programs[a];
        let other = &self.programs[b];
        let share_author = one.authors.iter().any(|author| other.authors.contains(author));
        other.against.is_none() && (share_author || one.group.is_some() && one.group == other.group)
    }

    fn measure(&self, a: usize, b: usize) -> Scored {
        self.scored(a, b, self.index.shared_weight(a, b))
    }

    fn scored(&self, a: usize, b: usize, shared: f64) -> Scored {
        let similarity = (self.index.share(a, shared) + self.index.share(b, shared)) / 2.0;
        Scored { a, b, shared, similarity, is_enough: shared >= ENOUGH * self.index.unit }
    }

    pub fn own_pairs(&self) -> usize {
        self.in_class * self.in_class.saturating_sub(1) / 2
    }

    /// The similarities of the class's own pairs, or of a fixed sample of them, the lowest first.
    pub fn sample(&self) -> Vec<f64> {
        let count = self.in_class;
        let mut rng = Rng::new(&[1]);
        let mut draw = |_| {
            let a = rng.below(count);
            (a, (a + 1 + rng.below(count - 1)) % count)
        };
        let pairs: Vec<_> = match self.own_pairs() <= SAMPLE {
            true => (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b))).collect(),
            false => (0..SAMPLE).map(&mut draw).collect(),
        };
        let all: Vec<_> = pairs.into_par_iter().map(|(a, b)| self.measure(a, b).similarity).collect();
        all.into_iter().sorted_by(f64::total_cmp).collect()
    }
}
