//! [`Distribution`]: how alike the class's own pairs are. The likeliest are known, and a sample stands for the rest.

use itertools::Itertools;

use super::model::Spread;
use super::pairs::{Found, Search};

const BARS: usize = 20;
/// Shares are given to six places.
const PRECISION: f64 = 1e6;

pub struct Distribution {
    programs: usize,
    pairs: usize,
    /// Similarities, the lowest first.
    sample: Vec<f64>,
    known: Vec<f64>,
}

impl Distribution {
    pub fn new(search: &Search, found: &Found) -> Self {
        let own = found.best.iter().chain(&found.closest).filter(|pair| pair.b < search.in_class);
        let known = own.unique_by(|pair| (pair.a, pair.b)).map(|pair| pair.similarity);
        Self {
            programs: search.in_class,
            pairs: search.own_pairs(),
            sample: search.sample(),
            known: known.sorted_by(f64::total_cmp).collect(),
        }
    }

    /// The part of the pairs that are less alike than this.
    pub fn above(&self, similarity: f64) -> f64 {
        let as_alike = |sorted: &[f64]| {
            (sorted.len() - sorted.partition_point(|other| *other < similarity - 1e-9)) as f64
        };
        if self.sample.is_empty() {
            return 0.0;
        }
        let sampled = as_alike(&self.sample);
        // A few pairs in a sample say less than those that were found.
        let is_telling = sampled >= 10.0 || self.sample.len() == self.pairs;
        let by_sample = if is_telling { sampled / self.sample.len() as f64 } else { 0.0 };
        1.0 - (as_alike(&self.known) / self.pairs as f64).max(by_sample)
    }

    pub fn spread(&self, problem: &str) -> Spread {
        Spread {
            problem: problem.into(),
            programs: self.programs,
            pairs: self.pairs,
            median: rounded(self.sample.get(self.sample.len() / 2).copied().unwrap_or_default()),
            histogram: self.histogram(),
        }
    }

    /// A sample mostly misses the few pairs that stand out, so each bar holds at least those that are known.
    fn histogram(&self) -> Vec<f64> {
        let sampled = bars(&self.sample, self.sample.len());
        let known = bars(&self.known, self.pairs);
        let parts = sampled.into_iter().zip(known).map(|(sampled, known)| sampled.max(known)).collect_vec();
        let whole: f64 = parts.iter().sum();
        let scaled = |part: f64| if part > 0.0 { rounded(part / whole).max(1.0 / PRECISION) } else { 0.0 };
        parts.into_iter().map(scaled).collect()
    }
}

/// What part of `pairs` these similarities make in each bar.
fn bars(similarities: &[f64], pairs: usize) -> Vec<f64> {
    let bar_of = |similarity: &f64| ((rounded(*similarity) * BARS as f64) as usize).min(BARS - 1);
    let counts = similarities.iter().counts_by(bar_of);
    (0..BARS).map(|bar| counts.get(&bar).map_or(0.0, |count| *count as f64 / pairs as f64)).collect()
}

pub fn rounded(share: f64) -> f64 {
    (share * PRECISION).round() / PRECISION
}
