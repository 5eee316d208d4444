//! The comparisons in which spacing counts: `lines` and `exact`.

use std::io;

use super::content::common_length;
use super::cursor::Cursor;
use super::{Comparison, Difference, Spacing};

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r')
}

/// How far two blocks agree but for a few blanks at the ends of lines. It only saves time, and may stop early.
fn agreeing_lengths(left: &[u8], right: &[u8]) -> (usize, usize) {
    let word = |block: &[u8], at: usize| block.get(at..)?.first_chunk::<8>().copied();
    let line_end = |block: &[u8], at: usize| {
        let ahead = word(block, at)?;
        let blanks = ahead.iter().position(|&byte| !is_blank(byte))?;
        (ahead[blanks] == b'\n').then_some(at + blanks + 1)
    };
    let mut at = (0, 0);
    while let (Some(one), Some(other)) = (word(left, at.0), word(right, at.1)) {
        let same = (u64::from_le_bytes(one) ^ u64::from_le_bytes(other)).trailing_zeros() as usize / 8;
        if same == 8 {
            at = (at.0 + 8, at.1 + 8);
        } else if let Some(next_lines) = line_end(left, at.0 + same).zip(line_end(right, at.1 + same)) {
            at = next_lines;
        } else {
            break;
        }
    }
    at
}

/// The difference is marked as one of spacing; the caller knows better if the tokens differ too.
pub fn first_difference(
    mut answer: Cursor,
    mut output: Cursor,
    rules: &Comparison,
) -> io::Result<Option<Difference>> {
    let mut last_shared = 0;
    loop {
        if rules.spacing == Spacing::Lines {
            let lengths = agreeing_lengths(answer.ahead()?, output.ahead()?);
            answer.advance(lengths.0);
            output.advance(lengths.1);
        }
        let (left, right) = (answer.ahead()?, output.ahead()?);
        let shared = match rules.ignore_case {
            true => left.iter().zip(right).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count(),
            false => common_length(left, right),
        };
        if shared > 0 {
            last_shared = left[shared - 1];
            answer.advance(shared);
            output.advance(shared);
            continue;
        }
        let difference = Difference { answer: answer.offset(), output: output.offset(), only_spacing: true };
        if rules.spacing == Spacing::Exact {
            match (answer.ahead()?, output.ahead()?) {
                ([], []) => return Ok(None),
                ([b'\r', b'\n', ..], [b'\n', ..]) if last_shared != b'\r' => answer.advance(1),
                ([b'\n', ..], [b'\r', b'\n', ..]) if last_shared != b'\r' => output.advance(1),
                _ => return Ok(Some(difference)),
            }
            continue;
        }
        if answer.peek()? == Some(b'\r') || output.peek()? == Some(b'\r') {
            answer.skip_while(|byte| byte == b'\r')?;
            output.skip_while(|byte| byte == b'\r')?;
            continue;
        }
        answer.skip_while(is_blank)?;
        output.skip_while(is_blank)?;
        match (answer.peek()?, output.peek()?) {
            (Some(b'\n'), Some(b'\n')) => {}
            (None, _) | (_, None) => {
                answer.skip_while(|byte| is_blank(byte) || byte == b'\n')?;
                output.skip_while(|byte| is_blank(byte) || byte == b'\n')?;
                return Ok(answer.peek()?.or(output.peek()?).map(|_| difference));
            }
            _ => return Ok(Some(difference)),
        }
    }
}
