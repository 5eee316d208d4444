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

pub use self::custom_grader::score;
pub use self::grading::{grade, grade_all};
pub use self::limits::measure;
pub use self::prepare::{faults_of, output_of, prepare, prepare_jury};
pub use self::proof::shortfalls;
pub use self::stress::{Counterexample, SearchEnd, SearchOptions};
pub use self::stress::{searcher, shrinker_of, size_of};
pub use self::verify::check_inputs;
