//! [`Description`]: a difference in words, with excerpts and hints.

use std::io;
use std::num::NonZeroU64;

use unicode_normalization::char::is_combining_mark;

use super::cursor::{Cursor, is_space};
use super::excerpt::Excerpt;
use super::{Comparison, Content, Difference, Output, Spacing, hints};
use crate::hint::Hint;
use crate::text::{from_output, printable, shorten};

/// Lines up to this long are quoted whole; of longer ones, only the token.
pub(super) const QUOTED: usize = 60;

pub struct Description {
    /// `case 17 of 200` or `line 17`.
    pub place: Option<String>,
    pub case: Option<u64>,
    pub words: String,
    pub only_spacing: bool,
    pub expected: Excerpt,
    pub output: Excerpt,
    pub hints: Vec<Hint>,
}

impl Difference {
    /// `None` if quotations would look alike, as they do where the data is no text.
    pub fn describe(
        &self,
        output: &Output,
        rules: &Comparison,
        lines_per_case: Option<NonZeroU64>,
    ) -> io::Result<Option<Description>> {
        let answer = output.answer;
        let answer_line = line_at(answer, self.answer)?;
        let output_line = line_at(output, self.output)?;
        let expected = Spot::at(answer, self.answer)?;
        let got = Spot::at(output, self.output)?;
        let case_of = |line: u64| lines_per_case.map(|lines| line.div_ceil(lines.get()));
        let last_case = case_of(line_at(answer, last_token_offset(answer)?)?);
        let case = case_of(answer_line).filter(|case| Some(*case) <= last_case);
        let place = match case.zip(last_case) {
            Some((case, last)) => format!("case {case} of {last}"),
            None => format!("line {answer_line}"),
        };
        let (left, right) = match (&expected.line, &got.line) {
            // Where line breaks do not count, two lines of unlike lengths may hold quite different tokens.
            (Some(left), Some(right))
                if rules.spacing == Spacing::Ignored
                    && left.split_whitespace().count() != right.split_whitespace().count() =>
            {
                (&expected.token, &got.token)
            }
            (Some(left), Some(right)) if self.only_spacing || left.trim() != right.trim() => (left, right),
            _ => (&expected.token, &got.token),
        };
        let show = |text: &str| shorten(&printable(text.trim()), QUOTED).into_owned();
        let words = if self.only_spacing && expected.line.is_some() && got.line.is_some() && left != right {
            let left = printable(left);
            let right = printable(right);
            format!("only the spacing differs: expected \"{left}\", got \"{right}\"")
        } else if self.only_spacing {
            "only the spacing or the line breaks differ".into()
        } else if output.size() == 0 {
            format!("expected {}, but nothing was printed", show(expected.quoted()))
        } else if got.is_end {
            format!("expected {}, but the output ended", show(expected.quoted()))
        } else if expected.is_end {
            format!("expected no more output, got {}", show(got.quoted()))
        } else if expected.token.is_empty() || got.token.is_empty() {
            "the spacing differs".into()
        } else if hints::looks_alike(&expected.token, &got.token) {
            let [left, right] = [left, right].map(|text| with_marks_spelt_out(&show(text)));
            format!("expected {left}, got {right}")
        } else if show(left) == show(right) {
            return Ok(None);
        } else {
            format!("expected {}, got {}", show(left), show(right))
        };
        let is_blank = got.is_end && last_token_offset(output)? == 0 && Spot::at(output, 0)?.token.is_empty();
        let hints = match case_of(answer_line) {
            _ if self.only_spacing => vec![Hint::Spacing],
            _ if is_blank => Vec::new(),
            Some(case @ 2..) if got.is_end => vec![Hint::StoppedAfterCase(case - 1)],
            _ if got.is_end => vec![Hint::StoppedEarly],
            _ => hints::for_wrong(output, rules, &expected.token, &got.token)?,
        };
        // Where the layout of the two may differ, only the offsets tell which tokens belong together.
        let is_token = [&expected, &got].iter().all(|spot| spot.is_end || !spot.token.is_empty());
        let marks_offset = rules.leniency().is_some() && is_token && !self.only_spacing;
        let expected = Excerpt::around(answer, self.answer, answer_line, marks_offset)?;
        let output = Excerpt::around(output, self.output, output_line, marks_offset)?;
        Ok(Some(Description {
            place: Some(place),
            case,
            words,
            only_spacing: self.only_spacing,
            expected,
            output,
            hints,
        }))
    }
}

fn with_marks_spelt_out(text: &str) -> String {
    let spelt = |c: char| {
        if is_combining_mark(c) { format!("<combining mark U+{:04X}>", c as u32) } else { c.into() }
    };
    text.chars().map(spelt).collect()
}

/// What a text has at an offset.
struct Spot {
    token: String,
    /// The whole line, if it is short.
    line: Option<String>,
    is_end: bool,
}

impl Spot {
    fn at(content: &dyn Content, offset: u64) -> io::Result<Self> {
        let start = offset.saturating_sub(QUOTED as u64 + 1);
        let window = content.slice(start, 4 * QUOTED)?;
        let (before, after) = window.split_at((offset - start) as usize);
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |at| at + 1);
        let line = &window[line_start..before.len() + memchr::memchr(b'\n', after).unwrap_or(after.len())];
        let token = after.split(|&byte| is_space(byte)).next().unwrap_or_default();
        Ok(Self {
            token: from_output(token),
            line: (line.len() <= QUOTED).then(|| from_output(line)),
            is_end: after.is_empty(),
        })
    }

    fn quoted(&self) -> &str {
        self.line.as_ref().unwrap_or(&self.token)
    }
}

fn line_at(content: &dyn Content, offset: u64) -> io::Result<u64> {
    let mut cursor = Cursor::new(content, 0, true)?;
    let mut line = 1;
    while let left @ 1.. = offset.min(content.size()) - cursor.offset() {
        let ahead = cursor.ahead()?;
        let length = left.min(ahead.len() as u64) as usize;
        line += memchr::memchr_iter(b'\n', &ahead[..length]).count() as u64;
        cursor.advance(length);
    }
    Ok(line)
}

/// The offset of the last byte that is not white space. Only the last 256 bytes are searched.
fn last_token_offset(content: &dyn Content) -> io::Result<u64> {
    let start = content.size().saturating_sub(256);
    Ok(start + content.slice(start, 256)?.iter().rposition(|&byte| !is_space(byte)).unwrap_or(0) as u64)
}
