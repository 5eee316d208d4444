//! Marks and totals, as a pure function of a report's results, the assignment's terms and the teacher's entries.

mod explanation;
mod findings;
mod lateness;
mod lookup;
mod marks;
mod notices;
mod overview;
mod spread;
mod tables;
pub mod term;
#[cfg(test)]
mod tests;
pub mod upload;

pub use self::findings::Findings;
pub use self::marks::{FLAGS, Gradebook, ManualMark, Mark, Standing};
pub use self::overview::{Overview, ProblemFigures};
pub use self::spread::{BAND_PERCENT, Spread};
pub use self::tables::{Author, ProblemTable, TableRow};
