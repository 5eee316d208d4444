//! How far two blocks of bytes agree. A large output spends its time in these loops.

pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r')
}

fn word(block: &[u8], at: usize) -> Option<u128> {
    block.get(at..)?.first_chunk().copied().map(u128::from_le_bytes)
}

/// How far two blocks agree but for a few blanks at the ends of lines. It only saves time, and may stop early.
pub fn agreeing_lengths(left: &[u8], right: &[u8]) -> (usize, usize) {
    let line_end = |block: &[u8], at: usize| {
        let ahead = block.get(at..)?.first_chunk::<8>()?;
        let blanks = ahead.iter().position(|&byte| !is_blank(byte))?;
        (ahead[blanks] == b'\n').then_some(at + blanks + 1)
    };
    let mut at = (0, 0);
    while let (Some(one), Some(other)) = (word(left, at.0), word(right, at.1)) {
        let same = (one ^ other).trailing_zeros() as usize / 8;
        let lines = lines_with_a_blank(&left[at.0..], &right[at.1..], same);
        at = match same {
            16 => (at.0 + 16, at.1 + 16),
            _ if lines > 0 => (at.0 + lines * (same + 1), at.1 + lines * (same + 2)),
            _ if let Some(next) = line_end(left, at.0 + same).zip(line_end(right, at.1 + same)) => next,
            _ => break,
        };
    }
    at
}

/// How many lines in a row have `length` bytes alike, and then one more blank on the right. Most lines of a large
/// output are as long as the one before, and with a fixed step the processor can check several at once.
fn lines_with_a_blank(left: &[u8], right: &[u8], length: usize) -> usize {
    let Some(&blank) = right.get(length) else { return 0 };
    // The line, its blank and its line feed must fit into 16 bytes.
    if length > 14 || !is_blank(blank) {
        return 0;
    }
    let placed = |bytes: u16| u128::from(bytes) << (8 * length);
    let text = placed(1) - 1;
    let left_end = placed(0x0A);
    let right_end = placed(0x0A00 | u16::from(blank));
    let left_mask = text | placed(0xFF);
    let right_mask = text | placed(0xFFFF);
    let pairs = left.array_windows().step_by(length + 1).zip(right.array_windows().step_by(length + 2));
    let is_alike = |&(one, other): &(&[u8; 16], &[u8; 16])| {
        let one = u128::from_le_bytes(*one) & left_mask;
        let other = u128::from_le_bytes(*other) & right_mask;
        one ^ left_end == other ^ right_end && one & !text == left_end
    };
    pairs.take_while(is_alike).count()
}

/// How many bytes two slices begin with in common.
pub fn common_length(left: &[u8], right: &[u8]) -> usize {
    let left_words = left.as_chunks::<8>().0;
    let right_words = right.as_chunks::<8>().0;
    if left == right {
        return left.len();
    }
    let whole = 8 * left_words.iter().zip(right_words).take_while(|(a, b)| a == b).count();
    whole + left[whole..].iter().zip(&right[whole..]).take_while(|(a, b)| a == b).count()
}
