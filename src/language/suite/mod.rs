//! Unit tests: a teacher's test files are put together with a student's code, and started under a framework.
//!
//! pytest, unittest and JUnit are run by the small drivers in `python` and `java`, which tell the grader of each
//! case as it begins and ends. They and the teacher's jars make up a suite's [`Kit`].

mod by_path;
mod by_type;
mod harness;
mod kit;
mod launch;
mod recipe;
mod secrecy;

pub use self::harness::{Framework, Harness};
pub use self::kit::Kit;
pub use self::launch::{CASES_FILE, Launch, REPORT_FILE};
