//! Text made safe to show, and put in the order that people expect.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt::Write;

use itertools::Itertools;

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
    text.lines().map(|line| printable(&line.replace('\t', "    ")).into_owned()).join("\n")
}

fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{A0}' | '\u{AD}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
}

/// The first `most` characters, followed by an ellipsis where the rest was.
pub fn shorten(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// Orders runs of digits by value, so that `2` comes before `10`. This fixes the order of tests, and so a
/// row's verdict; the natural-order crates each treat leading zeros or signs differently from format 1.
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

/// `s1001 (Ada Quill)`, or the id alone if the name adds nothing.
pub fn id_and_name(id: &str, name: &str) -> String {
    if name.is_empty() || name == id { id.to_owned() } else { format!("{id} ({name})") }
}

/// `a, b, c and 4 more`.
pub fn list(names: impl IntoIterator<Item = impl AsRef<str>>, most: usize) -> String {
    join_first(names, most, ", ")
}

pub fn join_first(items: impl IntoIterator<Item = impl AsRef<str>>, most: usize, separator: &str) -> String {
    let mut items = items.into_iter();
    let shown: Vec<_> = items.by_ref().take(most).map(|item| item.as_ref().to_owned()).collect();
    match items.count() {
        0 => shown.join(separator),
        more => format!("{} and {more} more", shown.join(separator)),
    }
}

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($text:expr) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($text).expect("the pattern is valid"));
        &*PATTERN
    }};
}
pub(crate) use pattern;

/// Whether `word` is one of `known`, which has spaces between its words.
pub fn is_among(word: &str, known: &str) -> bool {
    known.split(' ').any(|other| other == word)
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
