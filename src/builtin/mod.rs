//! The programs that a manifest names as `builtin:NAME`: a [`Solver`] answers an input, and a [`SetterTools`] makes, checks
//! and shrinks the inputs of one problem. All are pure functions over bytes.

mod arguments;
mod fire;
mod knights;
mod reader;
pub mod rng;
mod shrink;
#[cfg(test)]
mod testing;

use self::reader::Case;
pub use self::reader::InputError;
use self::shrink::Candidates;

/// A reference solution. It forgives CRLF, a BOM, blank lines and extra spaces.
pub struct Solver {
    pub name: &'static str,
    /// The name of its problem's [`SetterTools`].
    pub setter_tools: &'static str,
    pub solve: fn(&[u8]) -> Result<Vec<u8>, InputError>,
}

pub const SOLVERS: &[Solver] = &[
    Solver { name: "fire/shared-queue", setter_tools: "fire", solve: fire::shared_queue::solve },
    Solver { name: "fire/two-pass", setter_tools: "fire", solve: fire::two_pass::solve },
    Solver { name: "knights", setter_tools: "knights", solve: knights::solver::solve },
];

/// The setter's tools for one problem.
pub struct SetterTools {
    pub name: &'static str,
    /// Makes an input from a shape's name and its numbers. The same arguments give the same bytes on every machine.
    pub generate: fn(&[String]) -> Result<Vec<u8>, String>,
    /// Accepts only what the statement allows, down to the last space.
    pub validate: fn(&[u8]) -> Result<(), InputError>,
    /// Valid inputs that are strictly simpler than the given one, boldest first; none if that one is not valid.
    pub smaller: fn(&[u8]) -> Candidates<Vec<u8>>,
    /// Splits an input into its cases, so that a report can show the one that failed.
    pub cases: fn(&[u8]) -> Result<Vec<Case<'_>>, InputError>,
    /// How many lines of the answer each of them has.
    pub lines_per_case: u64,
}

pub const SETTER_TOOLS: &[SetterTools] = &[
    SetterTools {
        name: "fire",
        generate: fire::generator::generate,
        validate: fire::validator::validate,
        smaller: fire::shrinker::smaller,
        cases: fire::maze::cases,
        lines_per_case: 1,
    },
    SetterTools {
        name: "knights",
        generate: knights::generator::generate,
        validate: knights::validator::validate,
        smaller: knights::shrinker::smaller,
        cases: knights::board::cases,
        lines_per_case: 2,
    },
];

pub fn solver(name: &str) -> Option<&'static Solver> {
    SOLVERS.iter().find(|solver| solver.name == name)
}

pub fn setter_tools(name: &str) -> Option<&'static SetterTools> {
    SETTER_TOOLS.iter().find(|setter_tools| setter_tools.name == name)
}
