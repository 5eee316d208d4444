//! [`Stored`]: a problem's file in a handout. Later releases must open it, so a key may be added but never changed.
//!
//! Times are in microseconds, and sizes in bytes. Paths start at the problem's folder in the handout.

use std::collections::BTreeMap;
use std::num::NonZeroU64;

use serde::{Deserialize, Serialize};

use super::packer::StoredFile;
use crate::check::{Search, Spacing, Tolerance};
use crate::encoding::Encoding;
use crate::judge::{Exit, Prompts, Protocol};
use crate::language::{Changes, LoneWord};
use crate::problem::parts::StoredPart;
use crate::score::CreditRule;

pub const FORMAT: u64 = 1;
pub const PROBLEM_FILE: &str = "handout.json";
/// At the top of a handout. It lists the files that were written.
pub const INDEX_FILE: &str = ".handout.json";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stored {
    pub format: u64,
    /// Of the grader that wrote it.
    pub version: String,
    pub name: String,
    pub aliases: Vec<String>,
    pub program: String,
    pub hidden: usize,
    pub left_out: Vec<String>,
    pub time_limit: u64,
    pub wall_limit: Option<u64>,
    pub time_factor: BTreeMap<String, f64>,
    pub memory_limit: u64,
    pub output_limit: Option<u64>,
    pub build_time_limit: u64,
    pub build_memory_limit: u64,
    /// By the test's name, for how many seconds the reference waits there.
    pub waits: BTreeMap<String, u64>,
    pub languages: Changes,
    pub encoding: Option<Encoding>,
    pub permitted_languages: Option<Vec<String>>,
    pub code_size: Option<u64>,
    pub forbid: Vec<String>,
    pub hand_in: Vec<String>,
    pub starter: Vec<StoredFile>,
    /// By language.
    pub supplied: BTreeMap<String, Vec<StoredFile>>,
    pub files: Vec<StoredFile>,
    pub build: Option<Build>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub lines_per_case: Option<NonZeroU64>,
    /// The built-in problem that tells the cases of an input apart.
    pub built_in: Option<String>,
    pub jury: Option<Jury>,
    pub tests: Vec<Test>,
    pub parts: Vec<StoredPart>,
    /// Of each file in the folder, so that a student is not judged by a test that was changed by accident.
    pub digests: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Build {
    pub command: String,
    pub run: Vec<String>,
    pub require: Vec<String>,
    pub supplied: Vec<StoredFile>,
    pub lone_word: LoneWord,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Jury {
    pub checker: Option<Program>,
    pub interactor: Option<Program>,
    pub protocol: Protocol,
    pub extra_passes: usize,
    pub time_limit: Option<u64>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Program {
    pub name: String,
    pub language: String,
    pub files: Vec<StoredFile>,
    pub entry: Option<String>,
    pub is_scripted: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Test {
    pub name: String,
    pub group: String,
    /// `None` if it is empty.
    pub input: Option<String>,
    /// `None` if standard output is not judged.
    pub answer: Option<String>,
    pub comparison: Comparison,
    pub exit: Exit,
    pub allows_uncaught: bool,
    pub prompts: Option<Prompts>,
    #[serde(default)]
    pub allows_lines_left: bool,
    pub credit: CreditRule,
    pub wall_limit: Option<u64>,
    pub args: Vec<String>,
    pub checker_args: Vec<String>,
    pub files: Vec<StoredFile>,
    pub command: Option<Command>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Command {
    pub description: String,
    pub shell: Option<Shell>,
    pub stderr: Option<String>,
    pub expected_files: Vec<StoredFile>,
    /// For standard error and those files.
    pub comparison: Comparison,
    pub has_own_checker: bool,
    pub keeps_bytes: bool,
    pub shared_files: Vec<StoredFile>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shell {
    pub line: String,
    pub before: String,
    pub after: String,
    pub setup: String,
    pub folder: Option<String>,
    pub rewrites: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Comparison {
    pub spacing: Spacing,
    pub ignore_case: bool,
    pub tolerance: Option<Tolerance>,
    pub keeps_bom: bool,
    pub search: Option<Search>,
    pub extract: Option<String>,
    pub is_for_text: bool,
}
