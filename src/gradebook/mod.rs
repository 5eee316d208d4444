//! Marks and totals, as a pure function of a report's results, the assignment's terms and the teacher's entries.

mod attempts;
mod changes;
mod explanation;
mod findings;
mod free_days;
mod lateness;
mod lookup;
mod mark;
mod notices;
mod overview;
mod spread;
mod standing;
pub mod status;
mod tables;
pub mod term;
#[cfg(test)]
mod tests;
mod unknown;
pub mod upload;

pub use self::findings::Findings;
pub use self::free_days::FreeDays;
pub use self::mark::{FLAGS, ManualMark, Mark};
pub use self::overview::{Overview, ProblemFigures};
pub use self::spread::{BAND_PERCENT, Spread};
pub use self::standing::{EXCUSED, Gradebook, Standing};
pub use self::tables::{Author, ProblemTable, TableRow};
