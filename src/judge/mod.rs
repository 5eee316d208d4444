//! One program on one test. This is the only module that chooses a run's verdict.
//!
//! A [`RunSpec`] says what to run and what to expect. `kinds` has a file for each kind of test, and
//! `protocols` one for each way of talking to a checker. The cases of a `suite` are run together.

mod command;
mod crash;
mod ending;
mod fair;
mod findings;
mod inputs;
mod judgement;
mod jury;
mod kinds;
mod outputs;
mod protocols;
mod queue;
mod run;
mod spec;
mod suite;
mod tool;
mod workers;

pub use self::fair::Timing;
pub use self::judgement::{Judgement, Remarks};
pub use self::spec::{
    CommandLine, Expected, Invocation, JuryCall, Kind, Limits, RunSpec, TestSpec, WORK_QUOTA,
};
pub use self::suite::{SuiteSpec, list_cases};
pub use self::tool::run_tool;
pub use self::workers::{Worker, Workers};
