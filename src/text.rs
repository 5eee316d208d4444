//! Text as people save it, made safe to show and put in the order they expect.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt::Write;

use encoding_rs::{BIG5, EUC_KR, Encoding, GBK, SHIFT_JIS, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Decodes a text file in whatever encoding it was saved, without its byte-order mark.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Some(encoding) = utf16_encoding(bytes) {
        return encoding.decode(bytes).0;
    }
    let bytes = bytes.strip_prefix(UTF8_BOM).unwrap_or(bytes);
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    legacy_encoding(bytes).decode(bytes).0
}

/// The code page that [`decode`] has to guess at, if it has to.
pub fn guessed_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    (utf16_encoding(bytes).is_none() && str::from_utf8(bytes).is_err()).then(|| legacy_encoding(bytes))
}

/// Characters of coursework and of common surnames, which decide when the same bytes are words in
/// several code pages.
const FAMILIAR: &str = "作業业題题測测試试學学號号姓名程式序輸输入出答案第的是否數数字組组課课驗验習习碼码\
    王李張张劉刘陳陈楊杨黃黄趙赵吳吴周林蔡許许鄭郑謝谢郭김이박최정학번름과제문";

/// The likeliest code page of text that is not Unicode.
pub fn legacy_encoding(bytes: &[u8]) -> &'static Encoding {
    let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let guess = detector.guess(None, chardetng::Utf8Detection::Deny);
    // The detector's statistics need a sentence or so; a name or two mislead it.
    if bytes.iter().filter(|byte| !byte.is_ascii()).count() > 40 {
        return guess;
    }
    let in_latin_words = touches_latin_letters(bytes)
        && bytes.chunk_by(|a, b| a.is_ascii() == b.is_ascii()).all(|run| run[0].is_ascii() || run.len() <= 2)
        && bytes.iter().all(|&byte| byte.is_ascii() || byte >= 0xC0);
    let everyday =
        [guess, GBK, BIG5, SHIFT_JIS, EUC_KR].into_iter().filter(|encoding| is_everyday_cjk(bytes, encoding));
    let familiar = |encoding: &&'static Encoding| {
        encoding.decode(bytes).0.chars().filter(|&c| FAMILIAR.contains(c)).count()
    };
    match everyday.rev().max_by_key(familiar) {
        Some(encoding) if encoding == guess || !in_latin_words => encoding,
        _ if in_latin_words && !guess.is_single_byte() => WINDOWS_1252,
        _ => guess,
    }
}

/// An accented letter stands beside plain ones, and a lone Chinese character does not.
fn touches_latin_letters(bytes: &[u8]) -> bool {
    bytes.windows(2).any(|pair| !pair.is_ascii() && pair.iter().any(u8::is_ascii_alphabetic))
}

/// Whether `bytes` holds a word in `encoding`, and only characters from its table of common ones.
fn is_everyday_cjk(mut bytes: &[u8], encoding: &'static Encoding) -> bool {
    let common = match encoding.name() {
        "GBK" => [0xA1A1..=0xA3FE, 0xB0A1..=0xD7F9],
        "Big5" => [0xA140..=0xA2CE, 0xA440..=0xC67E],
        "Shift_JIS" => [0x8140..=0x8396, 0x889F..=0x9872],
        "EUC-KR" => [0xA1A1..=0xA1FE, 0xB0A1..=0xC8FE],
        _ => return false,
    };
    let lowest_trail = if encoding == GBK || encoding == EUC_KR { 0xA1 } else { 0x40 };
    let has_lone_byte = bytes.split(u8::is_ascii).any(|run| run.len() % 2 == 1);
    let shortest_word = if has_lone_byte || touches_latin_letters(bytes) { 2 } else { 1 };
    let (mut run, mut longest) = (0, 0);
    loop {
        (bytes, run) = match *bytes {
            [] => return longest >= shortest_word,
            [byte, ..] if byte.is_ascii() => (&bytes[1..], 0),
            [lead, trail, ..]
                if trail >= lowest_trail
                    && common.iter().any(|range| range.contains(&u16::from_be_bytes([lead, trail])))
                    && !encoding.decode_without_bom_handling(&bytes[..2]).1 =>
            {
                (&bytes[2..], run + 1)
            }
            _ => return false,
        };
        longest = longest.max(run);
    }
}

pub const UTF8_BOM: &[u8] = b"\xEF\xBB\xBF";

/// Recognises UTF-16 from the start of a file: by its mark, or as text with a NUL beside most bytes.
pub fn utf16_encoding(start: &[u8]) -> Option<&'static Encoding> {
    match start {
        [0xFF, 0xFE, ..] => return Some(UTF_16LE),
        [0xFE, 0xFF, ..] => return Some(UTF_16BE),
        _ => {}
    }
    let units = &start.as_chunks::<2>().0[..start.len().min(512) / 2];
    let is_text = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let mostly_ascii = |low: usize| {
        let ascii = units.iter().filter(|unit| is_text(unit[low]) && unit[1 - low] == 0).count();
        units.len() >= 2 && ascii * 3 > units.len() * 2 && !units.contains(&[0, 0])
    };
    [(0, UTF_16LE), (1, UTF_16BE)]
        .into_iter()
        .find(|&(low, _)| mostly_ascii(low))
        .map(|(_, encoding)| encoding)
}

/// A program's bytes as a string. Bytes that are not UTF-8 become `\xFF`; all else is kept.
pub fn from_output(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02X}");
        }
    }
    text
}

/// Spells out what a terminal would obey or hide, so that the text is one inert line.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.chars().any(is_invisible) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        let _ = match c {
            '\n' | '\r' | '\t' => write!(shown, "{}", c.escape_default()),
            c if c.is_ascii_control() => write!(shown, "\\x{:02X}", c as u32),
            c if is_invisible(c) => write!(shown, "\\u{{{:X}}}", c as u32),
            c => shown.write_char(c),
        };
    }
    shown.into()
}

/// Like [`printable`] for text of several lines: line breaks stay, and tabs become spaces.
pub fn printable_lines(text: &str) -> String {
    let lines: Vec<_> =
        text.lines().map(|line| printable(&line.replace('\t', "    ")).into_owned()).collect();
    lines.join("\n")
}

fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{A0}' | '\u{AD}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
}

/// At most `most` characters, with an ellipsis where the rest was.
pub fn shorten(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// Orders runs of digits by value, so that `2` comes before `10`.
pub fn natural_order(left: &str, right: &str) -> Ordering {
    fn pieces(text: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|piece| {
            if !piece[0].is_ascii_digit() {
                return (piece[0].to_ascii_lowercase(), 0, &piece[..0]);
            }
            let digits = &piece[piece.iter().take_while(|&&digit| digit == b'0').count()..];
            (b'0', digits.len(), digits)
        })
    }
    pieces(left).cmp(pieces(right)).then_with(|| left.cmp(right))
}

/// The candidate that `word` is most likely a misspelling of.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let rated = candidates.into_iter().map(|name| (strsim::jaro_winkler(&word, &name.to_lowercase()), name));
    rated.filter(|(likeness, _)| *likeness > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decodes_what_editors_save() {
        let utf16: Vec<u8> = "id,名\r\n1,a\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(decode(&utf16), "id,名\r\n1,a\r\n");
        assert_eq!(decode(&[b"\xFF\xFE", &utf16[..]].concat()), "id,名\r\n1,a\r\n");
        assert_eq!(decode(b"\xEF\xBB\xBFid"), "id");
        assert_eq!(decode(b"// J\xFCrgen M\xFCller"), "// Jürgen Müller");
    }

    #[test]
    fn a_few_words_are_enough_to_tell_the_code_page() {
        let samples = [
            (
                BIG5,
                &["作業1.cpp", "王小明", "// 測試", "學號,姓名", "1,陳大文", "// 許功蓋", "puts(\"是\")"][..],
            ),
            (
                GBK,
                &[
                    "作业1.cpp",
                    "张三",
                    "// 测试",
                    "学号,姓名",
                    "1,王小明",
                    "puts(\"是\")",
                    "ok ? \"是\" : \"否\"",
                ],
            ),
            (SHIFT_JIS, &["課題1.cpp", "山田太郎", "// テスト", "学籍番号,氏名"]),
            (
                WINDOWS_1252,
                &[
                    "Müller",
                    "José",
                    "Ärger",
                    "Größe",
                    "don’t",
                    "François",
                    "Søren Åsa",
                    "// de 1 à 9",
                    "puts(\"é\")",
                    "5 °",
                    "printf(\"%d ½\\n\")",
                ],
            ),
            (EUC_KR, &["학번,이름"]),
            (encoding_rs::WINDOWS_1251, &["Иван Петров", "ok ? \"Да\" : \"Нет\""]),
        ];
        for (encoding, texts) in samples {
            for text in texts {
                assert_eq!(decode(&encoding.encode(text).0), *text, "{}", encoding.name());
            }
        }
    }

    #[test]
    fn nothing_shown_can_steer_a_terminal() {
        assert_eq!(printable(&from_output(b"\x1b[2J\xFF\r\xe2\x80\xae")), "\\x1B[2J\\xFF\\r\\u{202E}");
        assert_eq!(printable_lines("a\tb\r\n\x07\n"), "a    b\n\\x07");
    }

    #[test]
    fn numbers_sort_by_value() {
        let mut names = ["t10", "T3", "t2", "t02", "t1b", "t"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["t", "t1b", "t02", "t2", "T3", "t10"]);
    }
}
