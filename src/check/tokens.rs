//! Comparing token by token, as text or as numbers.

use std::io;

use super::cursor::{Cursor, is_space};
use super::{Comparison, Difference, Leniency, Spacing, Tolerance};

/// A longer token is compared as text, a piece at a time.
pub const LONGEST_NUMBER: usize = 64 * 1024;

pub fn first_difference(
    mut answer: Cursor,
    mut output: Cursor,
    rules: &Comparison,
) -> io::Result<Option<Difference>> {
    let mut expected = Vec::new();
    let mut got = Vec::new();
    let mut is_continuation = false;
    loop {
        if rules.spacing == Spacing::Strict {
            while answer.peek()?.is_some_and(is_space) && answer.peek()? == output.peek()? {
                answer.advance(1);
                output.advance(1);
                is_continuation = false;
            }
        } else if !is_continuation {
            answer.skip_while(is_space)?;
            output.skip_while(is_space)?;
        }
        let mut difference =
            Difference { answer: answer.offset(), output: output.offset(), only_spacing: false };
        answer.take_while(&mut expected, LONGEST_NUMBER, |byte| !is_space(byte))?;
        output.take_while(&mut got, LONGEST_NUMBER, |byte| !is_space(byte))?;
        let is_whole = !is_continuation && expected.len().max(got.len()) < LONGEST_NUMBER;
        let is_equal = expected == got
            || rules.ignore_case && expected.eq_ignore_ascii_case(&got)
            || is_whole && rules.tolerance.is_some_and(|tolerance| is_within(&expected, &got, tolerance));
        if !is_equal {
            // In a very long token, an excerpt should lie where it differs and not where it begins.
            let shared = super::agreement::common_length(&expected, &got) as u64;
            if shared > 40 {
                difference.answer += shared;
                difference.output += shared;
            }
            return Ok(Some(difference));
        }
        if expected.is_empty() && !is_continuation {
            return Ok(answer.peek()?.or(output.peek()?).map(|_| difference));
        }
        is_continuation = expected.len() == LONGEST_NUMBER;
    }
}

impl Leniency {
    /// Whether the token `got` passes for `expected`.
    pub fn accepts(&self, expected: &str, got: &str) -> bool {
        expected == got
            || self.ignores_case && expected.eq_ignore_ascii_case(got)
            || self.tolerance.is_some_and(|within| is_within(expected.as_bytes(), got.as_bytes(), within))
    }
}

fn is_within(expected: &[u8], got: &[u8], tolerance: Tolerance) -> bool {
    let (Some(expected), Some(got)) = (number(expected), number(got)) else { return false };
    let allowed = tolerance.absolute.max(tolerance.relative * expected.abs());
    // Rounding to binary must not fail a number that is off by exactly the tolerance.
    let rounding = (f64::EPSILON * expected.abs().max(got.abs())).min(allowed * 1e-6);
    (got - expected).abs() <= allowed + rounding
}

/// A finite number in decimal notation. `inf`, `nan` and hexadecimal are only words.
pub fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|number: &f64| number.is_finite())
}
