//! `[[suite]]`: a teacher's unit tests are put together with a student's code, and started under a framework.
//!
//! pytest, unittest and JUnit are run by the small drivers in `python` and `java`, which tell the grader of each
//! case as it begins and ends. A *pass* is one start of the framework. It runs the cases that have no result yet,
//! until they are done or one ends the process. `driven` makes a pass under a driver, and `reported` one under a
//! `command`.

mod by_path;
mod by_type;
mod cases;
mod command_run;
mod default_goal;
mod driven;
mod driver;
mod events;
mod harness;
mod hidden_files;
mod hidden_lines;
mod javac_errors;
mod junit_xml;
mod launch;
mod listing;
mod partial;
mod pass;
mod recipe;
mod reported;
mod secrecy;
mod settings;
mod spec;
mod stages;
mod stored;
mod table;

pub use self::cases::stated_weights;
pub use self::events::{CaseOutcome, CaseReport};
pub use self::harness::{Framework, Harness};
pub use self::hidden_files::HiddenFiles;
pub use self::pass::{GIVING_WAY, LOADING, MOST_STOPS, lap_limits};
pub use self::secrecy::fit_for_students;
pub use self::settings::Suite;
pub use self::stored::StoredSuite;
pub use self::table::read;
