//! One program on one test, and the verdict that follows from how a run ended.
//!
//! A [`RunSpec`] says what to run and what to expect. `kinds` has a file for each kind of test, and
//! `protocols` one for each way of talking to a checker.

mod command;
mod crash;
mod ending;
mod exchange;
mod exit;
pub mod fair;
mod inputs;
mod judgement;
mod jury;
mod kinds;
mod outputs;
mod protocols;
mod queue;
mod run;
mod spec;
mod symptom;
mod tool;
mod uncaught;
mod workers;

pub use self::exchange::without_controls;
pub use self::exit::Exit;
pub use self::fair::{Timing, is_within_noise};
pub use self::judgement::{CheckerScore, Judgement, Remarks};
pub use self::run::{Judged, with_evidence};
pub use self::spec::{
    CommandLine, Expected, Invocation, JuryCall, Kind, Limits, Prompts, Protocol, RunSpec, Shell, TestSpec,
    WORK_QUOTA, WallLimit,
};
pub use self::symptom::Symptom;
pub use self::tool::{how_it_failed, run_tool};
pub use self::workers::{Worker, Workers};
