//! [`Warm`]: starting a Python program as a copy of an interpreter that has started already.
//!
//! ```text
//! helper ──vfork──▶ template ──fork──▶ middle ──fork──▶ copy, which the helper adopts and watches like any program
//! ```
//!
//! The *template* is confined as a program is, and never sees a run's files, arguments or input. A run cannot signal
//! it or reach its memory. `template.py` is its side, and `helper/warm_spawn.rs` is the helper's.

use serde::{Deserialize, Serialize};

/// In the helper's folder. It holds `template.py`, under the name that Python imports as it starts.
pub(super) const FOLDER: &str = "warm";
pub(super) const FILE: (&str, &str) = ("sitecustomize.py", include_str!("template.py"));

/// A command line that does just what its command does, and what may be loaded before it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Warm {
    pub loaded: Loaded,
    /// The script and its arguments.
    pub argv: Vec<String>,
    /// Where the run looks for modules before it looks among the installed ones.
    pub searched: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Loaded {
    /// The interpreter and its options.
    pub interpreter: Vec<String>,
    /// Modules that the run would import before anything of a student's has an effect.
    pub modules: Vec<String>,
    /// A folder that holds the grader's own among them, and that no run can change.
    pub folder: Option<String>,
}

/// Why a run that asked for a warm start got a cold one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, derive_more::Display)]
pub enum WhyCold {
    #[display("GRADER_COLD_STARTS is set")]
    SwitchedOff,
    #[display("this sandbox could not keep programs away from a warm interpreter")]
    Sandbox,
    #[display("the language has a `run` command of its own")]
    OwnCommand,
    #[display("the language's `env` changes how Python starts")]
    Environment,
    #[display("a warm start needs CPython 3.9 to 3.15, with ctypes")]
    Interpreter,
    #[display("something that Python loads prints, writes, or keeps a thread or a file open")]
    SideEffects,
    #[display("the program runs at a terminal")]
    Terminal,
    #[display("a file of the program's may hide an installed module")]
    HiddenModule,
}

/// `GRADER_COLD_STARTS` turns warm starts off, so that results can be compared both ways.
pub fn starts_cold() -> bool {
    std::env::var_os("GRADER_COLD_STARTS").is_some_and(|value| !value.is_empty())
}
