//! Prepares problems, schedules builds and runs, and asks the cache. It never prints.

mod builds;
mod cases;
mod cleaning;
mod custom_grader;
mod engine;
mod forbidden;
mod graded;
mod grading;
mod hello;
pub mod limits;
mod parts;
mod prebuilt;
mod prepare;
mod prepared;
mod probe;
mod progress;
mod sanitizers;
mod schedule;
mod second_runs;
mod shrink;
mod stress;
mod suites;
mod task;
mod test_checks;
mod test_data;
mod toolchains;
mod tools;
pub mod verify;

pub use self::engine::{Engine, Setup};
pub use self::graded::Graded;
pub use self::prepared::Prepared;
pub use self::progress::{Event, Listener, Work};
pub use self::stress::{Counterexample, SearchEnd, SearchOptions};
pub use self::task::{GradingOptions, Subject};
