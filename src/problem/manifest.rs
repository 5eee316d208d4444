//! [`Manifest`]: `problem.toml` as written. The comments are the descriptions in the JSON Schema.

use std::collections::BTreeMap;
use std::num::NonZeroU64;

use schemars::JsonSchema;
use serde::Deserialize;

use super::parts::{Table as SuiteTable, lint, memcheck};
use super::values::{Amount, Points, Status, Time};
use crate::judge::{Prompts, Protocol};
use crate::language::Definition;
use crate::settings::{Texts, Words};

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
    /// Tests call it ./NAME; by default the problem's id.
    pub(super) program: Option<String>,
    /// CPU time per test: "1s", "250ms", or a number of seconds.
    pub(super) time_limit: Option<Time>,
    /// Time on the clock per test. By default twice the time limit, plus 1 s and twice what the reference waits.
    pub(super) wall_limit: Option<Time>,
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
    /// The student's program, as names or globs. Nothing else is graded, and nothing is guessed.
    pub(super) hand_in: Option<Texts>,
    /// The file or folder that students were given.
    pub(super) starter: Option<String>,
    /// Files or folders that are built with each submission, such as a main that calls its function.
    pub(super) supplied: Option<Texts>,
    /// Files or folders that every test gets, as if they were in its own `files`.
    pub(super) files: Option<Texts>,
    /// The file that submissions read in place of standard input.
    pub(super) input_file: Option<String>,
    /// The file that submissions write in place of standard output.
    pub(super) output_file: Option<String>,
    /// Types the input at a terminal, and leaves prompts out of the comparison.
    pub(super) prompts: Option<Prompts>,
    /// Whether a BOM, CRLF and UTF-16 are taken out of inputs; true by default.
    pub(super) clean_inputs: Option<bool>,
    /// The exit status of every test that states none: a number, a list, "nonzero" or "any". 0 by default.
    pub(super) exit: Option<Status>,
    /// Keywords, names and imports that a student's code must not use.
    pub(super) forbid: Option<Texts>,
    /// Tests that the generator makes: name = arguments.
    #[serde(default)]
    pub(super) generate: BTreeMap<String, Words>,
    /// What the time limit is multiplied by, per language.
    #[serde(default)]
    pub(super) time_factor: BTreeMap<String, f64>,
    pub(super) checker: Option<Checker>,
    #[serde(default)]
    pub(super) group: Vec<Group>,
    #[serde(default)]
    pub(super) test: Vec<Test>,
    #[serde(default)]
    pub(super) suite: Vec<SuiteTable>,
    pub(super) build: Option<Build>,
    pub(super) memcheck: Option<memcheck::Table>,
    pub(super) lint: Option<lint::Table>,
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
    /// A regular expression. Only its matches, or their groups, are compared.
    pub extract: Option<String>,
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
    Bytes,
    Tokens,
    Float,
    Contains,
    Regex,
    Program,
    Interactive,
}

/// A test, or more about the test in files that has the same name.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Test {
    /// A path such as "sample/usage".
    pub name: Option<String>,
    /// What feedback says that it is about.
    pub description: Option<String>,
    /// The program's arguments: a list, or one line that is split as a shell would split it.
    pub args: Option<Texts>,
    /// A line for bash, in place of `args`. The program is ./ID.
    pub shell: Option<String>,
    /// By default NAME.in, or else empty.
    pub stdin: Option<String>,
    /// The file that holds the input, in place of `stdin`.
    pub stdin_file: Option<String>,
    /// By default NAME.ans, or else the reference's output. Without any, it is not judged.
    pub stdout: Option<String>,
    /// The file that holds the answer, in place of `stdout`.
    pub stdout_file: Option<String>,
    /// Judged only if it is given.
    pub stderr: Option<String>,
    /// The file that holds it, in place of `stderr`.
    pub stderr_file: Option<String>,
    /// In place of the problem's.
    pub wall_limit: Option<Time>,
    /// In place of the problem's.
    pub prompts: Option<Prompts>,
    /// A number, a list, "nonzero" or "any".
    pub exit: Option<Status>,
    /// Files or folders that go from the problem's folder into the working folder, under the same path.
    pub files: Option<Texts>,
    pub expect_files: Option<ExpectedFiles>,
    /// A built-in comparison, for this test's stdout, stderr and files.
    pub checker: Option<Checker>,
    /// For a test in no group.
    pub points: Option<Points>,
    /// Whether feedback may show its data.
    pub visible: Option<bool>,
}

/// The files that a program must write.
#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "this must be a table such as { \"out.txt\" = \"expected/out.txt\" }, or a list of names"
)]
pub enum ExpectedFiles {
    /// Each with the file to compare it with.
    Paired(BTreeMap<String, String>),
    /// They are compared with those that the reference writes.
    Named(Texts),
}

/// Builds a student's own tree of files.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Build {
    /// A line for sh, such as "make".
    pub command: Option<String>,
    /// What starts the program; ./ID by default.
    pub run: Option<Words>,
    /// Files without which a submission is a compile error.
    pub require: Option<Texts>,
    /// 30 s by default.
    pub time_limit: Option<Time>,
    /// 1 GiB by default.
    pub memory_limit: Option<Amount>,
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
