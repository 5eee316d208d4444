//! The comparisons in which spacing counts: `lines` and `exact`.

use std::io;

use super::agreement::{agreeing_lengths, common_length, is_blank};
use super::cursor::Cursor;
use super::{Comparison, Difference, Spacing};

/// The difference is always marked as one of spacing. The caller then checks whether the tokens differ too.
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
        let left = answer.ahead()?;
        let right = output.ahead()?;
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
