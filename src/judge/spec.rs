//! [`RunSpec`]: what to run and what to expect.
//!
//! A judgement depends on nothing but this value, the program and the machine. The cache hashes the
//! value whole, so a new field is part of the key without further ado.

use std::num::NonZeroU64;
use std::time::Duration;

use serde::Serialize;

use crate::check::Comparison;
use crate::data::Data;
use crate::language::Executable;
use crate::problem::Protocol;
use crate::sandbox::Quota;
use crate::units::Size;

/// How much a program may write into its working folder.
pub const WORK_QUOTA: Quota = Quota::of(Size::mib(64));

#[derive(Clone, Copy, Serialize)]
pub struct RunSpec<'a> {
    pub test: &'a TestSpec,
    pub limits: Limits,
    pub checker: Option<&'a Executable>,
    pub interactor: Option<&'a Executable>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Limits {
    pub time: Duration,
    pub memory: Size,
    pub output: Size,
}

/// A test with all its data at hand. It is the same on every machine.
#[derive(Clone, Default, Serialize)]
pub struct TestSpec {
    pub invocation: Invocation,
    pub answer: Data,
    pub kind: Kind,
}

/// What the program is given, and where its output is taken from.
#[derive(Clone, Default, Serialize)]
pub struct Invocation {
    pub args: Vec<String>,
    pub input: Data,
    /// The file that holds the input, in place of standard input.
    pub input_file: Option<String>,
    /// The file that holds the output, in place of standard output.
    pub output_file: Option<String>,
    /// Put into the working folder under these names.
    pub files: Vec<(String, Data)>,
}

/// Who decides whether the program is right.
#[derive(Clone, Serialize)]
pub enum Kind {
    /// A built-in comparison of the output with the answer.
    Compared { comparison: Comparison, lines_per_case: Option<NonZeroU64> },
    /// The problem's checker, which reads the output.
    Checked(JuryCall),
    /// The problem's interactor, which talks to the program. A checker may then read what the interactor wrote.
    Interactive(JuryCall),
}

/// How a checker or interactor is called.
#[derive(Clone, Serialize)]
pub struct JuryCall {
    pub protocol: Protocol,
    pub args: Vec<String>,
    /// `None` for the default.
    pub time: Option<Duration>,
    /// How many more times it may ask for the program to be run.
    pub extra_passes: usize,
}

impl Default for Kind {
    fn default() -> Self {
        Self::Compared { comparison: Comparison::default(), lines_per_case: None }
    }
}

impl TestSpec {
    pub fn data(&self) -> impl Iterator<Item = &Data> {
        let Invocation { input, files, .. } = &self.invocation;
        [input, &self.answer].into_iter().chain(files.iter().map(|(_, data)| data))
    }
}
