//! [`Reader`] hands out an input line by line and knows where it is, so that every complaint has a line number.
//! A problem has one parser: its solvers give it a lenient reader and its validator a strict one.

use std::io::BufRead;
use std::ops::RangeInclusive;

use derive_more::{Display, Error};

use crate::encoding::UTF8_BOM;

const LONGEST_QUOTE: usize = 24;

/// What is wrong with an input, and where. Lines count from 1.
#[derive(Debug, Clone, PartialEq, Eq, Display, Error)]
#[display("line {line}: {message}")]
pub struct InputError {
    pub line: usize,
    pub message: String,
}

/// One of the cases of an input.
pub struct Case<'a> {
    /// The line on which `text` begins.
    pub line: u64,
    pub text: &'a [u8],
}

pub struct Reader<'a> {
    rest: &'a [u8],
    line: usize,
    strict: bool,
}

impl<'a> Reader<'a> {
    /// Skips a BOM, blank lines, and white space around lines and numbers.
    pub fn lenient(input: &'a [u8]) -> Self {
        Reader { rest: input.strip_prefix(UTF8_BOM).unwrap_or(input), line: 0, strict: false }
    }

    /// Wants LF after every line, single spaces between numbers, and no leading zeros.
    pub fn strict(input: &'a [u8]) -> Self {
        Reader { rest: input, line: 0, strict: true }
    }

    /// A complaint about the line that was read last.
    pub fn error(&self, message: impl Into<String>) -> InputError {
        InputError { line: self.line, message: message.into() }
    }

    /// The number of the line that was read last.
    pub fn line_number(&self) -> usize {
        self.line
    }

    /// Reads one case, and returns its text.
    pub fn case<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, InputError>,
    ) -> Result<Case<'a>, InputError> {
        let start = self.rest;
        let line = self.line as u64 + 1;
        read(self)?;
        Ok(Case { line, text: &start[..start.len() - self.rest.len()] })
    }

    pub fn at_end(&self) -> bool {
        if self.strict { self.rest.is_empty() } else { self.rest.trim_ascii_start().is_empty() }
    }

    /// The next line, which is never empty. `what` completes "expected ...".
    pub fn line(&mut self, what: &str) -> Result<&'a [u8], InputError> {
        loop {
            self.line += 1;
            let start = self.rest;
            // `skip_until` searches a word at a time, and cannot fail on a slice.
            let length = self.rest.skip_until(b'\n').unwrap_or(0);
            if length == 0 {
                return Err(self.error(format!("expected {what}, found the end of the input")));
            }
            let raw = &start[..length];
            let text = start[..length].trim_ascii();
            if self.strict
                && let Some(flaw) = layout_flaw(raw, text)
            {
                return Err(self.error(flaw));
            }
            if !text.is_empty() {
                return Ok(text);
            }
        }
    }

    /// A line of exactly `N` numbers.
    pub fn numbers<const N: usize>(&mut self, what: &str) -> Result<[usize; N], InputError> {
        let line = self.line(what)?;
        let unexpected = || self.error(format!("expected {what}, found {}", quote(line)));
        let mut words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        let mut numbers = [0; N];
        for number in &mut numbers {
            *number = self.number(words.next().ok_or_else(unexpected)?, what)?;
        }
        if words.next().is_some() {
            return Err(unexpected());
        }
        if self.strict && line.iter().filter(|byte| !byte.is_ascii_digit()).ne(&[b' '; N][1..]) {
            return Err(self.error("numbers must be separated by single spaces"));
        }
        Ok(numbers)
    }

    /// A word of the last line, as a number without a sign.
    pub fn number(&self, word: &[u8], what: &str) -> Result<usize, InputError> {
        if word.is_empty() || !word.iter().all(u8::is_ascii_digit) {
            return Err(self.error(format!("expected {what}, found {}", quote(word))));
        }
        if self.strict && word.len() > 1 && word[0] == b'0' {
            return Err(self.error(format!("{} has a leading zero", quote(word))));
        }
        word.iter()
            .try_fold(0_usize, |number, digit| number.checked_mul(10)?.checked_add(usize::from(digit - b'0')))
            .ok_or_else(|| self.error(format!("{} is too large", quote(word))))
    }

    pub fn within(
        &self,
        value: usize,
        range: RangeInclusive<usize>,
        what: &str,
    ) -> Result<usize, InputError> {
        if range.contains(&value) {
            return Ok(value);
        }
        Err(self.error(format!("{what} must be from {} to {}, not {value}", range.start(), range.end())))
    }

    /// Refuses whatever is left.
    pub fn finish(&mut self) -> Result<(), InputError> {
        if self.at_end() {
            return Ok(());
        }
        let line = self.line("the end of the input")?;
        Err(self.error(format!("expected the end of the input, found {}", quote(line))))
    }
}

fn layout_flaw(raw: &[u8], trimmed: &[u8]) -> Option<&'static str> {
    if raw.starts_with(UTF8_BOM) {
        Some("the line starts with a byte order mark")
    } else if raw.ends_with(b"\r\n") {
        Some("the line ends with CRLF; it must end with LF alone")
    } else if trimmed.is_empty() {
        Some("the line is blank")
    } else if !raw.ends_with(b"\n") {
        Some("the last line has no line break")
    } else if trimmed.len() + 1 != raw.len() {
        Some("the line starts or ends with white space")
    } else {
        None
    }
}

/// Input as it may stand in a message: short, and without control characters.
pub fn quote(text: &[u8]) -> String {
    let shown = &text[..text.len().min(LONGEST_QUOTE)];
    let cut = if shown.len() < text.len() { "..." } else { "" };
    format!("\"{}{cut}\"", shown.escape_ascii())
}
