//! The comparison in which every byte counts. Its differences are told in hex, since they need not be text.

use std::io;

use super::describe::Description;
use super::excerpt::{Excerpt, in_hex};
use super::{Content, Difference, Output};
use crate::units::count;

/// How many bytes a message quotes of each side.
const QUOTED: usize = 8;

pub fn describe(difference: &Difference, output: &Output) -> io::Result<Description> {
    let offset = difference.answer;
    let answer = output.answer;
    let expected = quote(answer, offset)?;
    let got = quote(output, offset)?;
    let gap = count(answer.size().abs_diff(output.size()) as usize, "byte");
    let words = if output.size() == 0 {
        format!("expected {gap}, but it is empty")
    } else if offset == answer.size() {
        format!("it is {gap} too long: expected the end, got the hex bytes {got}")
    } else if offset == output.size() {
        format!("it is {gap} too short: expected the hex bytes {expected}, got the end")
    } else {
        format!("expected the hex bytes {expected}, got {got}")
    };
    Ok(Description {
        place: Some(format!("offset {offset}")),
        case: None,
        words,
        only_spacing: false,
        expected: Excerpt::hex_around(answer, offset)?,
        output: Excerpt::hex_around(output, offset)?,
        hints: Vec::new(),
    })
}

fn quote(content: &dyn Content, offset: u64) -> io::Result<String> {
    let more = if content.size() > offset + QUOTED as u64 { " …" } else { "" };
    Ok(in_hex(&content.slice(offset, QUOTED)?) + more)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::check::{Blob, Comparison, Matcher};

    fn mismatch(answer: &[u8], printed: &[u8]) -> Option<Description> {
        let answer = Blob::Memory(answer.into());
        let folder = std::env::temp_dir();
        let mut output = Output::new(&answer, &folder);
        printed.chunks(7).for_each(|piece| output.write_all(piece).unwrap());
        Matcher::from(Comparison::BYTES).mismatch(&output, None).unwrap()
    }

    #[test]
    fn nothing_is_forgiven_and_the_words_give_the_offset() {
        assert!(mismatch(b"\0a\n", b"\0a\n").is_none());
        for (printed, words) in [
            (&b"\0a\n  "[..], "offset 3: it is 2 bytes too long: expected the end, got the hex bytes 20 20"),
            (b"\0a", "offset 2: it is 1 byte too short: expected the hex bytes 0a, got the end"),
            (b"\0a\r\n", "offset 2: expected the hex bytes 0a, got 0d 0a"),
            (b"\xEF\xBB\xBF\0a\n", "offset 0: expected the hex bytes 00 61 0a, got ef bb bf 00 61 0a"),
            (b"", "offset 0: expected 3 bytes, but it is empty"),
        ] {
            let found = mismatch(b"\0a\n", printed).unwrap();
            assert_eq!(format!("{}: {}", found.place.unwrap(), found.words), words);
            assert!(!found.only_spacing);
        }
    }

    #[test]
    fn the_excerpts_are_a_few_rows_around_the_difference() {
        let answer = vec![0; 100_000];
        let mut printed = answer.clone();
        printed[50_001] = 0xAB;
        let found = mismatch(&answer, &printed).unwrap();
        let rows: Vec<_> = found.output.text.lines().collect();
        assert_eq!(rows.len(), 4);
        assert_eq!(rows[1], format!("50000: 00 ab{}", " 00".repeat(14)));
        assert_eq!(found.expected.line, found.output.line);
    }
}
