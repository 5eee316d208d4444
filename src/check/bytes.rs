//! A difference in data that need not be text, told by its offset and in hex.

use std::io;

use super::agreement::common_length;
use super::describe::Description;
use super::excerpt::{Excerpt, in_hex};
use super::{Content, Difference, Output};
use crate::units::count;

/// How many bytes a message quotes of each side.
const QUOTED: usize = 8;
/// A comparison of text gives the start of the token that differs, which is nearer than this.
const SEARCHED: usize = 1024;

pub fn describe(difference: &Difference, output: &Output) -> io::Result<Description> {
    let answer = output.answer;
    let shared = common_length(
        &answer.slice(difference.answer, SEARCHED)?,
        &output.slice(difference.output, SEARCHED)?,
    );
    let in_answer = difference.answer + shared as u64;
    let offset = difference.output + shared as u64;
    let expected = quote(answer, in_answer)?;
    let got = quote(output, offset)?;
    let gap = count((answer.size() - in_answer).abs_diff(output.size() - offset) as usize, "byte");
    let words = if output.size() == 0 {
        format!("expected {gap}, but it is empty")
    } else if in_answer == answer.size() {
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
        expected: Excerpt::hex_around(answer, in_answer)?,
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

    fn mismatch(rules: Comparison, answer: &[u8], printed: &[u8]) -> Option<Description> {
        let answer = Blob::Memory(answer.into());
        let folder = std::env::temp_dir();
        let mut output = Output::new(&answer, &folder);
        printed.chunks(7).for_each(|piece| output.write_all(piece).unwrap());
        Matcher::from(rules).mismatch(&output, None).unwrap()
    }

    #[test]
    fn nothing_is_forgiven_and_the_words_give_the_offset() {
        assert!(mismatch(Comparison::BYTES, b"\0a\n", b"\0a\n").is_none());
        for (printed, words) in [
            (&b"\0a\n  "[..], "offset 3: it is 2 bytes too long: expected the end, got the hex bytes 20 20"),
            (b"\0a", "offset 2: it is 1 byte too short: expected the hex bytes 0a, got the end"),
            (b"\0a\r\n", "offset 2: expected the hex bytes 0a, got 0d 0a"),
            (b"\xEF\xBB\xBF\0a\n", "offset 0: expected the hex bytes 00 61 0a, got ef bb bf 00 61 0a"),
            (b"", "offset 0: expected 3 bytes, but it is empty"),
        ] {
            let found = mismatch(Comparison::BYTES, b"\0a\n", printed).unwrap();
            assert_eq!(format!("{}: {}", found.place.unwrap(), found.words), words);
            assert!(!found.only_spacing);
        }
    }

    #[test]
    fn data_without_a_nul_byte_is_told_in_hex_where_quotations_would_look_alike() {
        let answer = [0xF1; 30];
        let found = mismatch(Comparison::default(), &answer, &[0xF1; 33]).unwrap();
        assert_eq!(found.place.unwrap(), "offset 30");
        assert!(found.words.starts_with("it is 3 bytes too long") && found.output.is_hex);
    }

    #[test]
    fn the_excerpts_are_a_few_rows_around_the_difference() {
        let answer = vec![0; 100_000];
        let mut printed = answer.clone();
        printed[50_001] = 0xAB;
        let found = mismatch(Comparison::BYTES, &answer, &printed).unwrap();
        let rows: Vec<_> = found.output.text.lines().collect();
        assert_eq!(rows.len(), 4);
        assert_eq!(rows[1], format!("50000: 00 ab{}", " 00".repeat(14)));
        assert_eq!(found.expected.line, found.output.line);
    }
}
