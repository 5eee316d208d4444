//! [`Part`]: one shard's share of a class, and [`slurm`], which runs all the shards of one.

pub mod slurm;

use std::str::FromStr;

const MOST_PARTS: usize = 100_000;

/// Part `index` of `count`, from 1.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    pub index: usize,
    pub count: usize,
}

impl Part {
    /// Deals `rows` out in turn, in the order of `likeness`, so that each part gets as many of each kind.
    pub fn share<T, K: Ord>(self, mut rows: Vec<T>, likeness: impl Fn(&T) -> K) -> Vec<T> {
        rows.sort_by_cached_key(likeness);
        rows.into_iter().skip(self.index - 1).step_by(self.count).collect()
    }
}

impl FromStr for Part {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers =
            text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        let part = numbers.filter(|(index, count)| (1..=*count).contains(index) && *count <= MOST_PARTS);
        part.map(|(index, count)| Self { index, count })
            .ok_or(format!("write I/N, such as 2/8, with I from 1 to N and N at most {MOST_PARTS}"))
    }
}
