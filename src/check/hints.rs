//! The hints that a wrong output gives by itself.

use std::io;

use unicode_normalization::UnicodeNormalization;

use super::cursor::is_space;
use super::tokens::number;
use super::{Comparison, Content, Output};
use crate::hint::Hint;
use crate::text::from_output;

/// Texts beyond this are not searched for the hints that need all of them.
const LARGEST: usize = 1 << 20;

/// `expected` and `got` are the first tokens that differ.
pub fn for_wrong(output: &Output, rules: &Comparison, expected: &str, got: &str) -> io::Result<Vec<Hint>> {
    if let (Ok(expected), Ok(got)) = (expected.parse::<i128>(), got.parse::<i128>())
        && expected != got
        && expected as u32 == got as u32
    {
        return Ok(vec![Hint::Overflow]);
    }
    if output.size().max(output.answer.size()) > LARGEST as u64 {
        return Ok(Vec::new());
    }
    let answer = output.answer.slice(0, LARGEST)?;
    let output = output.slice(0, LARGEST)?;
    let all_tokens = |agree: fn(&[u8], &[u8]) -> bool| {
        tokens(&answer).zip(tokens(&output)).all(|(a, b)| agree(a, b))
            && tokens(&answer).count() == tokens(&output).count()
    };
    let hint = if all_tokens(|a, b| a == b) {
        // Where every byte counts, spacing alone makes a wrong answer.
        Some(Hint::Spacing)
    } else if !rules.ignore_case && all_tokens(<[u8]>::eq_ignore_ascii_case) {
        Some(Hint::LetterCase)
    } else if all_tokens(|a, b| a == b || looks_alike(&from_output(a), &from_output(b))) {
        Some(Hint::Accents)
    } else if all_tokens(|a, b| a == b || is_imprecise(a, b)) {
        Some(Hint::Precision)
    } else {
        has_extra_output(&answer, &output).then_some(Hint::ExtraOutput)
    };
    Ok(hint.into_iter().collect())
}

/// Whether they are the same letters, whichever way their accents are stored.
pub fn looks_alike(left: &str, right: &str) -> bool {
    left.nfd().eq(right.nfd())
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| is_space(byte)).filter(|token| !token.is_empty())
}

/// The same number but for rounding, or for the few digits that a float holds.
fn is_imprecise(expected: &[u8], got: &[u8]) -> bool {
    let (Some(left), Some(right)) = (number(expected), number(got)) else { return false };
    let decimals = |token: &[u8]| token.iter().skip_while(|&&byte| byte != b'.').skip(1).count() as i32;
    let last_place = 10f64.powi(-decimals(expected).min(decimals(got)));
    let has_fraction = expected.contains(&b'.') || got.contains(&b'.');
    has_fraction && (left - right).abs() <= (last_place * 0.51).max(left.abs() * 1e-4)
}

/// Whether every line of the answer is there, in order, among other lines or after a prompt.
fn has_extra_output(answer: &[u8], output: &[u8]) -> bool {
    fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
        text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
    }
    // Without such a mark, the words before the answer may change its meaning, as in "not found".
    let is_prompt = |text: &[u8]| from_output(text).trim_end().ends_with([':', '?', '>', '：', '？']);
    let mut printed = lines(output);
    lines(answer).all(|wanted| {
        printed.any(|line| line.strip_suffix(wanted).is_some_and(|rest| rest.is_empty() || is_prompt(rest)))
    })
}
