//! A digest of an output that leaves out what the comparison forgives, and the addresses that change with each run.

use std::borrow::Cow;
use std::io::{self, Write};

use super::cursor::{Cursor, is_space};
use super::{Comparison, Content, Spacing, Tolerance};
use crate::digest::Digest;
use crate::text::pattern;

/// A longer token or gap is taken in pieces.
const PIECE: usize = 16 * 1024;

impl Comparison {
    pub fn digest(&self, output: &dyn Content) -> io::Result<Digest> {
        let mut cursor = Cursor::new(output, 0, self.keeps_bom)?;
        let mut hasher = blake3::Hasher::new();
        let mut kept = Vec::new();
        let mut gap = Vec::new();
        let mut token = Vec::new();
        // Binary data has no tokens, and one of its bytes is as telling as any other.
        let is_text = self.spacing != Spacing::Bytes;
        let mut is_first = true;
        while cursor.peek()?.is_some() {
            if self.leniency().is_none() {
                let ahead = cursor.ahead()?;
                let length = plain_length(ahead);
                kept.extend(&ahead[..length]);
                cursor.advance(length);
            }
            cursor.take_while(&mut gap, PIECE, is_space)?;
            cursor.take_while(&mut token, PIECE, |byte| !is_space(byte))?;
            match self.spacing {
                Spacing::Ignored | Spacing::Lines if token.is_empty() => {}
                Spacing::Ignored => kept.extend((!is_first).then_some(b' ')),
                Spacing::Lines => keep_line_breaks_and_indent(&gap, &mut kept),
                Spacing::Exact => kept.extend(gap.iter().filter(|byte| **byte != b'\r')),
                Spacing::Strict | Spacing::Bytes => kept.extend(&gap),
            }
            if is_text {
                self.keep_token(&token, &mut kept)?
            } else {
                kept.extend(&token)
            }
            is_first = false;
            if kept.len() >= PIECE {
                hasher.update(&kept);
                kept.clear();
            }
        }
        Ok(hasher.update(&kept).finalize().into())
    }

    fn keep_token(&self, token: &[u8], kept: &mut Vec<u8>) -> io::Result<()> {
        let may_hold_address = token.len() > 6 && token.iter().any(|byte| matches!(byte, b'x' | b'@'));
        let is_plain = !may_hold_address && !self.ignore_case && self.tolerance.is_none();
        let text = if is_plain { None } else { str::from_utf8(token).ok() };
        let Some(text) = text else { return kept.write_all(token) };
        if let Some(tolerance) = self.tolerance
            && let Ok(number) = text.parse::<f64>()
        {
            return write!(kept, "{:e}", rounded(number, tolerance));
        }
        let text = if may_hold_address { without_addresses(text) } else { text.into() };
        let text = if self.ignore_case { text.to_lowercase().into() } else { text };
        kept.write_all(text.as_bytes())
    }
}

/// How much of the start is kept just as it is, up to the end of a token. Most outputs are all of that kind, and
/// taking them token by token would cost several times as much.
fn plain_length(bytes: &[u8]) -> usize {
    let needs_care = |pair: &[u8]| match pair {
        [b'\r' | b'@', _] | [b'0', b'x'] => true,
        [before, b'\n'] => *before != b'\n' && is_space(*before),
        _ => false,
    };
    let end = bytes.windows(2).position(needs_care).map_or(bytes.len(), |at| at + 1);
    let is_end_of_token = |pair: &[u8]| !is_space(pair[0]) && is_space(pair[1]);
    bytes[..end].windows(2).rposition(is_end_of_token).map_or(0, |at| at + 1)
}

fn keep_line_breaks_and_indent(gap: &[u8], kept: &mut Vec<u8>) {
    let indent = gap.iter().rposition(|byte| *byte == b'\n').map_or(0, |last| last + 1);
    kept.extend(gap[..indent].iter().filter(|byte| **byte == b'\n'));
    kept.extend(&gap[indent..]);
}

/// To the last decimal place that the tolerance tells apart.
fn rounded(number: f64, tolerance: Tolerance) -> f64 {
    let allowed = tolerance.absolute.max(tolerance.relative * number.abs());
    let step = 10f64.powf(allowed.log10().ceil());
    // Adding zero turns -0 into 0.
    if step.is_normal() { (number / step).round() * step + 0.0 } else { number + 0.0 }
}

/// Leaves out pointers as C, Python and Go print them, and the hash codes of Java's objects.
pub fn without_addresses(text: &str) -> Cow<'_, str> {
    if !text.contains("0x") && !text.contains('@') {
        return text.into();
    }
    pattern!(r"\b0x(?:[5-7f][0-9a-f]{11}|aaaa[0-9a-f]{8}|c000[0-9a-f]{6})\b|([\w;])@[0-9a-f]{5,8}\b")
        .replace_all(text, "${1}@")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::Blob;

    fn are_alike(rules: Comparison, left: &str, right: &str) -> bool {
        let digest = |text: &str| rules.digest(&Blob::Memory(text.into())).unwrap();
        digest(left) == digest(right)
    }

    #[test]
    fn only_what_the_comparison_forgives_is_left_out() {
        let lines = Comparison::default();
        let tokens = Comparison { spacing: Spacing::Ignored, ..lines };
        let any_case = Comparison { ignore_case: true, ..lines };
        let near = Comparison { tolerance: Some(Tolerance { absolute: 1e-4, relative: 0.0 }), ..lines };
        for (left, right, forgiving, strict) in [
            ("1 2 \r\n3\n\n", "1 2\n3", lines, Comparison::BYTES),
            (" 1\n2", "1 2", tokens, lines),
            ("Yes", "YES", any_case, lines),
            ("0.333333 -0.0", "0.3333333333 0", near, lines),
            (
                "<map at 0x7f3a5c2b1d90> [I@1b6d3586",
                "<map at 0x7f00aa2b1e10> [I@4554617c",
                lines,
                Comparison::BYTES,
            ),
        ] {
            assert!(are_alike(forgiving, left, right), "{left:?}");
            assert!(!are_alike(strict, left, right), "{left:?}");
        }
        assert!(!are_alike(tokens, "1 2", "12"));
        assert!(!are_alike(near, "0.333", "0.334"));
        assert!(!are_alike(lines, "0xdeadbeef", "0xdeadbeee"));
    }

    #[test]
    fn a_long_output_is_treated_alike_throughout() {
        let output = |end: &str| String::from_iter((0..20_000).map(|number| format!("{number} a{end}")));
        assert!(are_alike(Comparison::default(), &output("\n"), &output(" \r\n")));
        assert!(are_alike(Comparison::default(), &output("@1b6d3586\n"), &output("@4554617\n")));
    }

    #[test]
    fn the_end_of_a_long_output_counts() {
        let start = "12345 ".repeat(50_000);
        assert!(!are_alike(Comparison::default(), &format!("{start}1"), &format!("{start}2")));
    }
}
