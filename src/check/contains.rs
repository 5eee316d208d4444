//! The `contains` checker: each line of the answer occurs in the output, in order, whatever the spacing.
//!
//! Both texts are cut into words, numbers and single signs, which are written with one space around each.
//! A plain search then finds only whole words and numbers.

use memchr::memmem;
use unicode_normalization::char::is_combining_mark;
use unicode_width::UnicodeWidthChar;

const MINUS_SIGN: char = '\u{2212}';

pub struct Missing<'a> {
    pub line: &'a str,
    /// The output has it, but only before a line that must come first.
    pub is_out_of_order: bool,
}

pub fn first_missing<'a>(answer: &'a str, output: &str, ignore_case: bool) -> Option<Missing<'a>> {
    let spaced = |text: &str| if ignore_case { spaced(&text.to_lowercase()) } else { spaced(text) };
    let output = spaced(output);
    let mut position = 0;
    for line in answer.lines().filter(|line| !line.trim().is_empty()) {
        let wanted = spaced(line);
        match memmem::find(&output.as_bytes()[position..], wanted.as_bytes()) {
            // The space at its end is also the one before the next word.
            Some(at) => position += at + wanted.len() - 1,
            None => return Some(Missing { line, is_out_of_order: output.contains(&wanted) }),
        }
    }
    None
}

/// Chinese and Japanese have no spaces between words, so each of their wide characters stands alone.
fn is_in_word(c: char) -> bool {
    c == '_' || is_combining_mark(c) || c.is_alphanumeric() && c.width() != Some(2)
}

fn spaced(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len() + 2);
    let mut before = ' ';
    let mut was_joining = false;
    for (at, c) in text.char_indices() {
        let rest = &text[at + c.len_utf8()..];
        let c = if c == MINUS_SIGN { '-' } else { c };
        let starts_with_digit = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
        let is_sign = c == '-'
            && !before.is_ascii_digit()
            && before != ')'
            && starts_with_digit(rest.strip_prefix('.').unwrap_or(rest));
        let is_point = c == '.'
            && starts_with_digit(rest)
            && (before.is_ascii_digit() || !is_in_word(before) && before != '.');
        let is_letter = |c: char| c.is_alphabetic() && is_in_word(c);
        let is_apostrophe = matches!(c, '\'' | '’') && is_letter(before) && rest.starts_with(is_letter);
        let is_joining = is_in_word(c) || is_sign || is_point || is_apostrophe;
        if !c.is_whitespace() {
            if !(was_joining && is_joining) || is_sign {
                spaced.push(' ');
            }
            spaced.push(c);
        }
        before = c;
        was_joining = is_joining;
    }
    spaced + " "
}

#[cfg(test)]
mod tests {
    use super::first_missing;

    #[test]
    fn a_line_is_found_whatever_the_spacing_but_not_within_a_word_or_number() {
        let holds = |answer, output| first_missing(answer, output, false).is_none();
        for output in ["6 is", "Three numbers: 6   is it", ">6\nis.", "wait...6 is", "中位数6 is", "a - 6 is"]
        {
            assert!(holds("6 is\n\n", output), "{output}");
        }
        for output in ["16 is", "-6 is", "2.6 is", ".6 is", "6 isn't", "6is", "x6 is", "so-6 is", "6 IS", ""]
        {
            assert!(!holds("6 is\n", output), "{output}");
        }
        assert!(holds("is 6", "It is 6.") && !holds("is 6", "It is 6.5") && !holds("is 6", "It is 60"));
        assert!(holds("-6", "numbers-6") && !holds("-6", "- 6") && !holds("1 2", "12"));
        assert!(holds("x = 5", "x=5") && holds("5 - 3", "5-3") && !holds("caf", "café"));
        assert!(!holds("6", "\u{2212}6") && !holds("can", "can't") && holds("can", "'can'"));
        assert!(first_missing("école", "ÉCOLE", true).is_none());
    }

    #[test]
    fn lines_come_in_order_and_each_needs_its_own_place() {
        assert!(first_missing("a\nb\n", "a b", false).is_none());
        let missing = first_missing("a\nb\n", "b\na\n", false).unwrap();
        assert!(missing.line == "b" && missing.is_out_of_order);
        assert!(first_missing("a\na\n", "a\n", false).is_some());
    }
}
