//! [`Known`]: what a handout says of a problem, where grading would ask the reference.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use itertools::izip;

use crate::fault::Fault;
use crate::judge::TestSpec;
use crate::language::LoneWord;

#[derive(Clone, Debug)]
pub struct Known {
    /// How many tests are hidden.
    pub hidden: usize,
    /// The names of the visible tests that are not in it.
    pub left_out: Vec<String>,
    pub lone_word: LoneWord,
    pub(super) waits: BTreeMap<String, u64>,
    /// For each test, whether an uncaught exception may give its exit status.
    pub(super) allows_uncaught: Vec<bool>,
    /// And whether a program may end before every line was typed.
    pub(super) allows_lines_left: Vec<bool>,
}

impl Known {
    pub fn apply(&self, tests: &mut [Result<TestSpec, Fault>], waits: &mut HashMap<String, Duration>) {
        waits.extend(self.waits.iter().map(|(name, seconds)| (name.clone(), Duration::from_secs(*seconds))));
        for (test, uncaught, lines_left) in izip!(tests, &self.allows_uncaught, &self.allows_lines_left) {
            if let Ok(spec) = test {
                spec.expected.allows_uncaught = *uncaught;
                spec.expected.allows_lines_left = *lines_left;
            }
        }
    }
}
