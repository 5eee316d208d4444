//! What one cell holds, however a spreadsheet has treated it.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Only the letters and digits, in lower case and without accents: `E-Mail` is `email`.
pub fn key(text: &str) -> String {
    if text.is_ascii() {
        let mut key = text.to_ascii_lowercase();
        key.retain(|c| c.is_ascii_alphanumeric());
        return key;
    }
    let is_kept =
        |c: &char| if is_combining_mark(*c) { is_part_of_spelling(*c) } else { c.is_alphanumeric() };
    text.nfkd().filter(is_kept).flat_map(char::to_lowercase).nfc().collect()
}

/// The vowel signs of South and South-East Asian scripts, and the voicing marks of kana, are no accents. Without
/// them, Rima (रीमा) would be Ram (राम).
fn is_part_of_spelling(mark: char) -> bool {
    matches!(mark, '\u{900}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' | '\u{3099}' | '\u{309A}')
}

/// Splits at punctuation, and where digits, capitals or another script begin.
pub fn words(name: &str) -> Vec<String> {
    let letters: Vec<_> = name.chars().collect();
    let joined = |a: &char, b: &char| {
        a.is_alphanumeric()
            && b.is_alphanumeric()
            && a.is_numeric() == b.is_numeric()
            && (*a < '\u{2E80}') == (*b < '\u{2E80}')
            && !(a.is_lowercase() && b.is_uppercase())
    };
    let words = letters.chunk_by(joined).map(|word| key(&String::from_iter(word)));
    words.filter(|word| !word.is_empty()).collect()
}

/// An id without what spreadsheets wrap it in: `="007"`, `'007` and `1001.0`.
pub fn identifier(cell: &str) -> String {
    let cell: String = if cell.is_ascii() { trim(cell).into() } else { trim(cell).nfkc().collect() };
    let bare = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(&cell);
    let bare = bare.strip_prefix('\'').unwrap_or(bare);
    match bare.split_once(['.', ',']) {
        Some((whole, "0" | "00")) if is_digits(whole) => whole.to_owned(),
        _ => bare.to_owned(),
    }
}

/// What is left of an id however a spreadsheet treated it: no case, leading zeros or thousands marks.
pub fn loose_identifier(id: &str) -> String {
    let id = identifier(id).to_lowercase();
    let mut groups: Vec<_> = id.split([',', '.', ' ', '\'']).collect();
    if groups.len() > 2 {
        groups.pop_if(|last| matches!(*last, "0" | "00"));
    }
    let is_number =
        groups.iter().all(|group| is_digits(group)) && groups[1..].iter().all(|group| group.len() == 3);
    if is_number { format!("0{}", groups.concat().trim_start_matches('0')) } else { id }
}

/// A finite number with a decimal point or comma.
pub fn number(cell: &str) -> Option<f64> {
    let plain: String = trim(cell).nfkc().collect();
    plain.replacen(',', ".", 1).replacen('−', "-", 1).parse().ok().filter(|number: &f64| number.is_finite())
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn trim(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{200B}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_drops_accents_but_not_vowels() {
        assert_eq!(key("José O’Müller"), "joseomuller");
        assert_eq!(key("ﾔﾏｻﾞｷ"), key("ヤマザキ"));
        for (one, other) in [("रीमा", "राम"), ("มานี", "มานิ"), ("ヤマザキ", "ヤマサキ")]
        {
            assert_ne!(key(one), key(other));
        }
    }

    #[test]
    fn ids_survive_spreadsheets() {
        assert_eq!(["=\"007\"", "'007", "1001.0", "1.5"].map(identifier), ["007", "007", "1001", "1.5"]);
        for id in ["001234", "1234.0", "1,234", "1 234", "1.234,00"] {
            assert_eq!(loose_identifier(id), loose_identifier("1234"), "{id}");
        }
        assert_ne!(loose_identifier("1.2"), loose_identifier("12"));
    }
}
