//! [`Comparison`]: whether an output matches an answer, and if not, where and why.
//!
//! Both may be far larger than memory, so they are only ever read a block at a time.

mod content;
mod cursor;
mod describe;
pub mod excerpt;
mod hints;
mod lines;
mod tokens;

use std::io;

use serde::Serialize;

pub use self::content::{Blob, Content, Output};
use self::cursor::Cursor;
pub use self::hints::Hint;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Comparison {
    pub spacing: Spacing,
    pub ignore_case: bool,
    /// With a tolerance, tokens that are numbers in the answer are compared by value.
    pub tolerance: Option<Tolerance>,
    /// Whether a byte-order mark counts as part of the text.
    pub keeps_bom: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Spacing {
    /// Spaces at the end of a line and blank lines at the end do not count.
    #[default]
    Lines,
    /// Only CRLF against LF does not count.
    Exact,
    Ignored,
    /// Every byte of it counts, and a difference is a wrong answer like any other.
    Strict,
}

/// Either is enough.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

/// The offsets at which two texts part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Difference {
    answer: u64,
    output: u64,
    pub only_spacing: bool,
}

impl Comparison {
    /// `None` if the output is right.
    pub fn compare(&self, output: &Output) -> io::Result<Option<Difference>> {
        if output.is_identical() {
            return Ok(None);
        }
        let start = output.shared_lines()?;
        let cursors = |keeps_bom| {
            io::Result::Ok((
                Cursor::new(output.answer, start, keeps_bom)?,
                Cursor::new(output, start, keeps_bom)?,
            ))
        };
        let spacing = match self.spacing {
            Spacing::Lines | Spacing::Exact => {
                let (answer, output) = cursors(self.spacing == Spacing::Exact)?;
                let Some(difference) = lines::first_difference(answer, output, self)? else {
                    return Ok(None);
                };
                Some(difference)
            }
            Spacing::Ignored | Spacing::Strict => None,
        };
        let (answer, output) = cursors(self.keeps_bom)?;
        Ok(tokens::first_difference(answer, output, self)?.or(spacing))
    }
}

#[cfg(test)]
mod tests;
