//! Prepares problems, schedules builds and runs, and asks the cache. It never prints.

mod custom_grader;
mod forbidden;
mod grading;
mod joining;
pub mod limits;
mod prepare;
mod proof;
mod schedule;
mod scheduled;
mod shrink;
mod stress;
mod test_checks;
pub mod verify;

pub use self::proof::shortfalls;
pub use self::stress::{Counterexample, SearchEnd, SearchOptions};
