//! [`Excerpt`]: a short piece of a file that may be very large.

use std::io;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Blob, Content, Leniency};
use crate::text::from_output;

/// Enough for a grid of 50 by 50.
const LONGEST_CASE: usize = 2600;
const LONGEST_START: usize = 800;
const BYTES_PER_ROW: u64 = 16;
const HEX_ROWS: u64 = 4;

/// A piece of a file. Bytes that are not UTF-8 are written as `\xFF`; control characters are kept.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Excerpt {
    /// The part of the file that is shown.
    pub text: String,
    /// The line on which `text` begins, from 1.
    pub line: u64,
    /// Whether `text` begins in the middle of that line.
    #[serde(default)]
    pub starts_mid_line: bool,
    /// Whether the file goes on after `text`.
    #[serde(default)]
    pub continues: bool,
    /// The byte of `text` at which the first wrong token is, or is missing. Present with a `leniency`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub differs_at: Option<usize>,
    /// Whether `text` is rows of 16 bytes in hex, each after its offset in decimal. `line` then counts such rows.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_hex: bool,
}

/// Excerpts of a failed run. `expected` and `output` lie around their first difference.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Detail {
    /// A part of the answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<Excerpt>,
    /// A part of what the program wrote.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<Excerpt>,
    /// What the two are of, if not of standard output: `standard error`, or a file's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
    /// Where a file was not written: the start of what was printed, if anything was.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub printed: Option<Excerpt>,
    /// The output was only searched, so the two need not be alike line by line.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub searched: bool,
    /// The problem's own checker judged the output, so `expected` may be only one of many right answers.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_checker: bool,
    /// What the comparison forgave.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leniency: Option<Leniency>,
    /// Which of the input's cases was answered wrongly, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub case: Option<u64>,
    /// For a run at a terminal: the start and end of its screen. What was typed stands between « and ».
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub exchange: String,
    /// The start and end of standard error.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    /// For a suite's case: the student's own lines of the traceback, and then the whole message.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub traceback: String,
}

impl Detail {
    pub const STDERR: &str = "standard error";
    pub const PRINTED_TITLE: &str = "Printed on standard output";
    pub const EXCHANGE_TITLE: &str = "On the screen, with «what was typed»";

    /// Whether `output` is of standard error, which then need not be shown twice.
    pub fn is_about_stderr(&self) -> bool {
        self.part.as_deref() == Some(Self::STDERR)
    }

    /// What to call `expected`.
    pub fn expected_title(&self) -> &'static str {
        if self.by_checker { "One right answer" } else { "Expected" }
    }

    /// Roughly how many bytes it adds to a report.
    pub fn weight(&self) -> usize {
        200 + self.stderr.len()
            + self.traceback.len()
            + self.exchange.len()
            + self
                .expected
                .iter()
                .chain(&self.output)
                .chain(&self.printed)
                .map(|excerpt| excerpt.text.len())
                .sum::<usize>()
    }
}

impl Excerpt {
    /// The first lines, or the first bytes in hex if they are no text.
    pub fn start_of(content: &dyn Content) -> io::Result<Self> {
        let is_binary = content.slice(0, LONGEST_START)?.contains(&0);
        if is_binary { Self::hex_around(content, 0) } else { Self::first_lines(content) }
    }

    /// Both take the form that fits the answer, so that they can be set side by side.
    pub fn starts_of(answer: &dyn Content, output: &dyn Content) -> io::Result<[Self; 2]> {
        let expected = Self::start_of(answer)?;
        let output = if expected.is_hex { Self::hex_around(output, 0)? } else { Self::first_lines(output)? };
        Ok([expected, output])
    }

    fn first_lines(content: &dyn Content) -> io::Result<Self> {
        Self::cut(content, 0, content.slice(0, LONGEST_START)?, 20, 1, false)
    }

    /// A few rows, from the one before that of `offset`.
    pub(super) fn hex_around(content: &dyn Content, offset: u64) -> io::Result<Self> {
        let first_row = (offset / BYTES_PER_ROW).saturating_sub(1);
        let start = first_row * BYTES_PER_ROW;
        let end = start + HEX_ROWS * BYTES_PER_ROW;
        let bytes = content.slice(start, (end - start) as usize)?;
        let digits = (end - BYTES_PER_ROW).to_string().len();
        let rows = bytes.chunks(BYTES_PER_ROW as usize).zip((start..).step_by(BYTES_PER_ROW as usize));
        let text = rows.map(|(row, offset)| format!("{offset:0digits$}: {}\n", in_hex(row))).join("");
        Ok(Self {
            text,
            line: first_row + 1,
            continues: end < content.size(),
            is_hex: true,
            ..Self::default()
        })
    }

    /// `name`, with what part of the file this is.
    pub fn title(&self, name: &str) -> String {
        match self {
            Self { is_hex: true, line: 1, continues: false, .. } => format!("{name} (in hex)"),
            Self { is_hex: true, .. } => format!("{name} (part, in hex)"),
            Self { line: 2.., .. } | Self { starts_mid_line: true, .. } => {
                format!("{name} (part, from line {})", self.line)
            }
            Self { continues: true, .. } => format!("{name} (only the start)"),
            _ => name.to_owned(),
        }
    }

    /// The text, with `…` where it is cut.
    pub fn with_ellipses(&self) -> String {
        let [before, after] =
            [self.starts_mid_line, self.continues].map(|is_cut| if is_cut { "…" } else { "" });
        format!("{before}{}{after}", self.text)
    }

    /// One case of an input, which starts on line `line`. It `continues` only if the case itself does.
    pub fn of_case(case: &[u8], line: u64) -> io::Result<Self> {
        let content = Blob::Memory(case[..case.len().min(LONGEST_CASE + 1)].to_vec());
        Self::cut(&content, 0, content.slice(0, LONGEST_CASE)?, 60, line, false)
    }

    /// A few lines on each side of `offset`, which is on line `line`. A long line is cut around it.
    pub(super) fn around(
        content: &dyn Content,
        offset: u64,
        line: u64,
        marks_offset: bool,
    ) -> io::Result<Self> {
        const BEFORE: u64 = 160;
        const LINES_BEFORE: usize = 2;
        let window = offset.saturating_sub(BEFORE);
        let before = content.slice(window, (offset - window) as usize)?;
        let line_starts = memchr::memrchr_iter(b'\n', &before).map(|at| at as u64 + window + 1);
        let line_starts: Vec<_> =
            line_starts.chain((window == 0).then_some(0)).take(LINES_BEFORE + 1).collect();
        let is_character_start = |byte: &u8| byte & 0xC0 != 0x80;
        let mid_line = || {
            let start = before.len().saturating_sub(BEFORE as usize / 4);
            window + (start + before[start..].iter().position(is_character_start).unwrap_or(0)) as u64
        };
        let start = line_starts.last().copied().unwrap_or_else(mid_line);
        let lines_back = line_starts.len().saturating_sub(1);
        let after = if line_starts.is_empty() { BEFORE / 4 } else { BEFORE };
        let bytes = content.slice(start, (offset - start + after) as usize)?;
        let differs_at = marks_offset.then(|| from_output(&bytes[..(offset - start) as usize]).len());
        let first_line = line - lines_back as u64;
        let excerpt = Self::cut(content, start, bytes, lines_back + 3, first_line, line_starts.is_empty())?;
        Ok(Self { differs_at, ..excerpt })
    }

    fn cut(
        content: &dyn Content,
        start: u64,
        mut bytes: Vec<u8>,
        most_lines: usize,
        line: u64,
        starts_mid_line: bool,
    ) -> io::Result<Self> {
        if let Some(end) = memchr::memchr_iter(b'\n', &bytes).nth(most_lines - 1) {
            bytes.truncate(end + 1);
        }
        let continues = start + (bytes.len() as u64) < content.size();
        // Half a character at the cut is our doing, and must not be shown as the program's.
        let is_mid_line = continues && !bytes.ends_with(b"\n");
        if is_mid_line && let Some(last) = bytes.utf8_chunks().last() {
            bytes.truncate(bytes.len() - last.invalid().len());
        }
        Ok(Self { text: from_output(&bytes), line, starts_mid_line, continues, ..Self::default() })
    }
}

/// `00 ff 0a`.
pub(super) fn in_hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).join(" ")
}
