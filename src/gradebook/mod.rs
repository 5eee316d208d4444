//! Marks and totals, as a pure function of a report's results and the teacher's overrides.

mod findings;
mod lookup;
mod marks;
mod tables;
pub mod upload;

pub use self::findings::Findings;
pub use self::marks::{FLAGS, Gradebook, Mark, Standing};
pub use self::tables::{Author, ProblemTable, TableRow};
