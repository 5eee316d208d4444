//! [`Symptom`]: how a run went wrong, without what differs between two programs that share a mistake.

mod compiler_error;
mod crash_kind;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::crash;
use crate::check::without_addresses;
use crate::digest::Digest;
use crate::fault::Fault;
use crate::language::first_error;
use crate::sandbox::Ending;
use crate::text::pattern;

/// How a run went wrong, without names, line numbers and addresses.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Symptom {
    /// A digest of all of the wrong output, or of what the failed assertion or the interactor said.
    Output(String),
    /// The kind of crash, exception or memory error.
    Crash(String),
    /// The compiler's first error, or the rule that turned the program away.
    Build(String),
}

impl Symptom {
    /// A report has one for each failed run, and half a digest tells a class's outputs apart.
    pub fn of_output(digest: Digest) -> Self {
        Self::Output(digest.to_string()[..16].into())
    }

    /// `said` is what a test framework or an interactor found wrong.
    pub fn of_rejection(said: &str) -> Self {
        let said = without_addresses(said.trim());
        let said = pattern!(r"[\w./-]+\.[A-Za-z]\w*:\d+(?::\d+)?").replace_all(&said, "");
        Self::of_output(Digest::of(&said))
    }

    pub fn of_ending(ending: Ending, stderr: &str) -> Self {
        Self::of_stderr(stderr).unwrap_or_else(|| Self::Crash(crash_kind::of_ending(ending)))
    }

    /// `None` if no runtime names a cause there.
    pub fn of_stderr(stderr: &str) -> Option<Self> {
        crash::find_cause(stderr).map(Self::of_exception)
    }

    /// `said` starts with the exception's type, in a language that has such types.
    pub fn of_exception(said: &str) -> Self {
        Self::Crash(crash_kind::of_cause(said))
    }

    /// `None` unless it is a compile error.
    pub fn of_fault(fault: &Fault) -> Option<Self> {
        let rule = fault.rule.as_ref().filter(|_| fault.is_submissions())?;
        let has_errors = first_error::telling_line(&fault.compiler_output).is_some();
        Some(if fault.is_quote || has_errors {
            Self::of_compiler(&fault.compiler_output)
        } else {
            Self::Build(rule.clone())
        })
    }

    pub fn of_compiler(output: &str) -> Self {
        Self::Build(compiler_error::in_general(output))
    }
}
