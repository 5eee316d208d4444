//! [`Length`]: whether a class is printed row by row, or as a summary.

use std::io::{self, Write};

use anyhow::Result;

use super::console;
use crate::notice::Notices;

/// A table that takes more screens than this gives way to its summary.
const MOST_SCREENS: usize = 2;
/// For a terminal that does not tell its size.
const USUAL_HEIGHT: usize = 24;
/// So few students always get their table, since a summary of them would say little.
const SMALL_CLASS: usize = 12;

#[derive(clap::Args)]
pub struct Length {
    /// Print every row and every warning in full, even if a large class does not fit on the screen
    #[arg(long)]
    table: bool,
}

impl Length {
    /// Prints the table, or the summary if the table is too long. Returns whether it printed the summary.
    pub fn print(
        &self,
        students: usize,
        table: impl FnOnce(&mut dyn Write) -> io::Result<()>,
        summary: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<bool> {
        let mut whole = Vec::new();
        table(&mut whole)?;
        let is_summed_up = !self.table && students > SMALL_CLASS && is_too_long(&whole);
        console::print(|out| if is_summed_up { summary(out) } else { out.write_all(&whole) })?;
        Ok(is_summed_up)
    }

    /// `where_whole` says where the warnings that are cut short can be read.
    pub fn warn(&self, notices: &Notices, students: usize, where_whole: &str) {
        if self.table || students <= SMALL_CLASS {
            console::warn(notices);
        } else {
            console::warn_briefly(notices, where_whole);
        }
    }
}

/// A pipe or a file has no size, and takes a table of any length.
fn is_too_long(table: &[u8]) -> bool {
    let Ok(size) = rustix::termios::tcgetwinsize(io::stdout()) else { return false };
    let height = if size.ws_row == 0 { USUAL_HEIGHT } else { size.ws_row.into() };
    memchr::memchr_iter(b'\n', table).count() > MOST_SCREENS * height
}
