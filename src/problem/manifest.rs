//! [`Manifest`]: `problem.toml` as written. The comments are the descriptions in the JSON Schema.

use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::time::Duration;

use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::Protocol;
use crate::language::Definition;
use crate::settings::{Texts, Words};
use crate::units::{Size, parse_duration, parse_size};

pub const FORMAT: u64 = 1;

/// A problem's settings. Only `time_limit` is required.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    /// The version of this layout; 1 by default.
    pub(super) format: Option<u64>,
    /// The title; by default the folder's name.
    pub(super) name: Option<String>,
    /// Other names under which it is handed in.
    pub(super) aliases: Option<Texts>,
    /// CPU time per test: "1s", "250ms", or a number of seconds.
    pub(super) time_limit: Option<Time>,
    /// Resident memory: "256MiB" (the default), or a number of MiB.
    pub(super) memory_limit: Option<Amount>,
    /// By default 64 MiB, or twice the largest answer if that is more.
    pub(super) output_limit: Option<Amount>,
    /// The full score; 100 by default, or the sum of the groups' points.
    pub(super) points: Option<Points>,
    /// For files that hold many cases: how many lines of the answer each has.
    pub(super) lines_per_case: Option<NonZeroU64>,
    /// Solvers that are run on every test. The first supplies missing answers.
    pub(super) reference: Option<Texts>,
    /// Reads an input, and exits with 0 or 42 if it is valid.
    pub(super) validator: Option<Texts>,
    /// Takes arguments, and prints an input.
    pub(super) generator: Option<String>,
    /// The generator's arguments when searching for a counterexample, with {size} and {seed}.
    pub(super) stress: Option<Words>,
    /// Files or folders that are built with each submission, such as a main that calls its function.
    pub(super) supplied: Option<Texts>,
    /// The file that submissions read in place of standard input.
    pub(super) input_file: Option<String>,
    /// The file that submissions write in place of standard output.
    pub(super) output_file: Option<String>,
    /// Whether a BOM, CRLF and UTF-16 are taken out of inputs; true by default.
    pub(super) clean_inputs: Option<bool>,
    /// Tests that the generator makes: name = arguments.
    #[serde(default)]
    pub(super) generate: BTreeMap<String, Words>,
    /// What the time limit is multiplied by, per language.
    #[serde(default)]
    pub(super) time_factor: BTreeMap<String, f64>,
    pub(super) checker: Option<Checker>,
    #[serde(default)]
    pub(super) group: Vec<Group>,
    /// Changes to the course's languages, for this problem.
    #[serde(default)]
    pub(super) language: BTreeMap<String, Definition>,
}

/// How outputs are judged.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Checker {
    pub kind: Option<Kind>,
    /// For `float`: absolute or relative; 1e-6 by default.
    pub tolerance: Option<f64>,
    pub ignore_case: Option<bool>,
    /// For `program` and `interactive`.
    pub program: Option<String>,
    pub protocol: Option<Protocol>,
    /// How long that program may take on a test; 10 s by default.
    pub time_limit: Option<Time>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Lines,
    Exact,
    Tokens,
    Float,
    Program,
    Interactive,
}

/// Tests that are scored together.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub name: Option<String>,
    /// Globs of test names; by default the tests in the folder of the group's name.
    pub tests: Option<Texts>,
    /// If left out, an even share of what the problem's `points` leave; 0 for a group of samples.
    pub points: Option<Points>,
    pub scoring: Option<Scoring>,
    /// Groups that must be passed for this one to earn anything.
    pub requires: Option<Texts>,
    /// Whether feedback may show its data; by default only that of samples.
    pub visible: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// The worst test decides.
    All,
    /// Each test earns its share.
    Each,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "this must be a number or text; write it as \"1s\" or \"256MiB\"")]
enum Quantity {
    Number(f64),
    Text(String),
}

fn quantity<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    parse: fn(&str) -> Result<T, String>,
) -> Result<T, D::Error> {
    match Quantity::deserialize(deserializer)? {
        Quantity::Number(number) => parse(&number.to_string()),
        Quantity::Text(text) => parse(&text),
    }
    .map_err(D::Error::custom)
}

#[derive(JsonSchema)]
pub struct Time(#[schemars(with = "Quantity")] pub Duration);

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        quantity(deserializer, parse_duration).map(Self)
    }
}

#[derive(JsonSchema)]
pub struct Amount(#[schemars(with = "Quantity")] pub Size);

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        quantity(deserializer, parse_size).map(Self)
    }
}

#[derive(Clone, Copy, JsonSchema)]
pub struct Points(pub f64);

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let points = f64::deserialize(deserializer)?;
        let wrong =
            || D::Error::custom(format!("{points} points are out of range; write a number from 0 up"));
        (0.0..=1e9).contains(&points).then_some(Self(points)).ok_or_else(wrong)
    }
}
