//! [`Cutoff`]: ends an output that is far longer than its answer and can no longer pass.

use std::io::{self, Write};

use super::agreement::is_blank;
use super::content::{Content, Output};
use super::cursor::Cursor;
use super::{Comparison, Spacing, lines, tokens};

/// An output is first checked at four times the size of its answer plus this, and then each time it doubles.
const SLACK: u64 = 256 * 1024;

/// It refuses further bytes with [`io::ErrorKind::FileTooLarge`]. Only the bytes decide that, and not how they arrive.
pub struct Cutoff<'o, 'a> {
    output: &'o mut Output<'a>,
    rules: Comparison,
    written: u64,
    next_check: u64,
    pub has_refused: bool,
}

impl<'o, 'a> Cutoff<'o, 'a> {
    /// Without rules it passes everything on.
    pub fn new(output: &'o mut Output<'a>, rules: Option<Comparison>) -> Self {
        let next_check = rules.map_or(u64::MAX, |_| 4 * output.answer.size() + SLACK);
        Self { output, rules: rules.unwrap_or_default(), written: 0, next_check, has_refused: false }
    }

    /// Whether the output is wrong however it goes on. A difference at its very end may yet be mended.
    fn is_hopeless(&self) -> io::Result<bool> {
        let rules = &self.rules;
        let output = &*self.output;
        if rules.spacing == Spacing::Bytes {
            return Ok(output.size() > output.answer.size());
        }
        let cursor = |content, keeps_bom| Cursor::new(content, 0, keeps_bom);
        if matches!(rules.spacing, Spacing::Ignored | Spacing::Strict) {
            let [answer, printed] =
                [cursor(output.answer, rules.keeps_bom)?, cursor(output, rules.keeps_bom)?];
            let difference = tokens::first_difference(answer, printed, rules)?;
            return Ok(
                difference.is_some_and(|at| at.output + (tokens::LONGEST_NUMBER as u64) < output.size())
            );
        }
        let is_exact = rules.spacing == Spacing::Exact;
        let difference =
            lines::first_difference(cursor(output.answer, is_exact)?, cursor(output, is_exact)?, rules)?;
        let Some(difference) = difference else { return Ok(false) };
        let mut rest = Cursor::new(output, difference.output, true)?;
        rest.skip_while(is_blank)?;
        Ok(is_exact || rest.peek()?.is_some())
    }
}

impl Write for Cutoff<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.written == self.next_check && !self.has_refused {
            self.has_refused = self.is_hopeless()?;
            self.next_check *= 2;
        }
        if self.has_refused {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let room = (self.next_check - self.written).min(bytes.len() as u64) as usize;
        let length = self.output.write(&bytes[..room])?;
        self.written += length as u64;
        Ok(length)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::{Blob, Tolerance};

    /// Whether `start`, and then `again` for two megabytes, is cut off where the answer is two lines.
    fn is_cut_off(spacing: Spacing, start: &str, again: &str) -> bool {
        let answer = Blob::Memory("1\n2\n".into());
        let folder = std::env::temp_dir();
        let mut output = Output::new(&answer, &folder);
        let tolerance = (spacing == Spacing::Ignored).then(Tolerance::default);
        let mut cutoff =
            Cutoff::new(&mut output, Some(Comparison { spacing, tolerance, ..Comparison::default() }));
        let result = cutoff.write_all((start.to_owned() + &again.repeat((2 << 20) / again.len())).as_bytes());
        assert_eq!(result.is_err(), cutoff.has_refused);
        cutoff.has_refused
    }

    #[test]
    fn only_an_output_that_can_no_longer_pass_is_cut_off() {
        for (start, again, under_lines, under_tokens) in [
            ("", "1\n", true, true),
            ("1\n2\n", "x", true, true),
            ("7", " ", true, true),
            ("1\n2\n", " \n", false, false),
            ("1", " \t\r", false, false),
            ("1", "\n", true, false),
        ] {
            assert_eq!(is_cut_off(Spacing::Lines, start, again), under_lines, "{start:?} {again:?}");
            assert_eq!(is_cut_off(Spacing::Ignored, start, again), under_tokens, "{start:?} {again:?}");
            assert!(is_cut_off(Spacing::Exact, start, again));
            assert!(is_cut_off(Spacing::Bytes, start, again));
        }
    }
}
