//! [`Audit`]: what was found on one problem. It is also what `audit --json` prints.

use serde::{Deserialize, Serialize};

use crate::verdict::Verdict;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Audit {
    pub id: String,
    /// How many students have an accepted program.
    pub accepted: usize,
    pub inputs_tried: usize,
    /// There is no reference, so an answer is what most programs print.
    pub is_by_majority: bool,
    /// The tests that expose the wrong programs.
    pub tests: Vec<Finding>,
    /// Inputs on which most programs agree with each other, and not with the reference.
    pub doubts: Vec<Finding>,
    /// Programs that seem too slow on an input, though the budget had no room to make sure.
    pub unconfirmed: Vec<Unconfirmed>,
    /// Of the wrong programs, once the tests are added. It is empty for a package, which cannot be added to.
    pub scores: Vec<NewScore>,
    /// Each with the reason.
    pub not_audited: Vec<String>,
    /// The names that `--write` gave the tests.
    #[serde(default)]
    pub written: Vec<String>,
    /// They are those of an earlier run, and not of a search that `--write` made itself.
    #[serde(skip)]
    pub was_shown: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Finding {
    pub input: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    pub answer: String,
    /// Students' ids.
    pub fails: Vec<String>,
    /// The same students, by what their programs did.
    pub failures: Vec<Failure>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Failure {
    pub students: Vec<String>,
    pub verdict: Verdict,
    pub message: String,
    /// Its start.
    pub output: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Unconfirmed {
    pub students: Vec<String>,
    /// How long making sure would take.
    pub seconds: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct NewScore {
    pub student: String,
    pub before: f64,
    pub after: f64,
    /// The problem's points with the new tests.
    pub max_score: f64,
    /// Otherwise `after` is the most that it can be.
    pub is_exact: bool,
}

impl Audit {
    pub fn wrong_students(&self) -> usize {
        let all = self.tests.iter().flat_map(|test| &test.fails);
        all.collect::<std::collections::BTreeSet<_>>().len()
    }
}
