//! [`Matcher`]: whether an output matches an answer, and if not, where and why.
//!
//! Both may be far larger than memory, so a [`Comparison`] only ever reads them a block at a time.

mod agreement;
mod bytes;
mod comparison;
mod contains;
mod content;
mod cursor;
mod cutoff;
mod describe;
mod digest;
pub mod excerpt;
mod hints;
mod lines;
mod matcher;
mod pattern;
#[cfg(test)]
mod tests;
mod tokens;

use std::io;

pub use self::comparison::{Comparison, Difference, Leniency, Spacing, Tolerance};
pub use self::content::{Blob, Content, Output};
use self::cursor::Cursor;
pub use self::cursor::is_space;
pub use self::cutoff::Cutoff;
pub use self::digest::without_addresses;
pub use self::matcher::{Matcher, Search};
pub use self::pattern::Pattern;

impl Comparison {
    /// `None` if the output is right.
    pub fn compare(&self, output: &Output) -> io::Result<Option<Difference>> {
        if output.is_identical() {
            return Ok(None);
        }
        if self.spacing == Spacing::Bytes {
            return Ok(Some(Difference {
                answer: output.shared,
                output: output.shared,
                only_spacing: false,
            }));
        }
        let start = output.shared_lines()?;
        let cursor = |content, keeps_bom| Cursor::new(content, start, keeps_bom);
        let cursors = |bom| io::Result::Ok((cursor(output.answer, bom)?, cursor(output, bom)?));
        let spacing_difference = match self.spacing {
            Spacing::Lines | Spacing::Exact => {
                let (answer, output) = cursors(self.spacing == Spacing::Exact)?;
                let Some(difference) = lines::first_difference(answer, output, self)? else {
                    return Ok(None);
                };
                Some(difference)
            }
            Spacing::Ignored | Spacing::Strict | Spacing::Bytes => None,
        };
        let (answer, output) = cursors(self.keeps_bom)?;
        Ok(tokens::first_difference(answer, output, self)?.or(spacing_difference))
    }
}
