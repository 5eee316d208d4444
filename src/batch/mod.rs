//! Prepares problems, schedules builds and runs on rayon, and asks the cache. It never prints.

mod builds;
mod cleaning;
mod engine;
mod graded;
mod grading;
pub mod limits;
mod prepare;
mod probe;
mod shrink;
mod stress;
mod suite;
mod test_data;
mod toolchains;
mod tools;
pub mod verify;

pub use self::engine::{Engine, Event, Listener, Setup};
pub use self::graded::Graded;
pub use self::grading::Entry;
pub use self::stress::{Counterexample, Search, SearchEnd};
pub use self::suite::Suite;
