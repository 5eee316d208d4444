//! [`Line`]: the numbers and words of one line of an input, and the text between them.

use std::fmt;

use super::number::Number;
use crate::text::pattern;

/// Stands between a test's arguments, which are read as one more line.
pub const BETWEEN_ARGUMENTS: char = '\u{1f}';

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub values: Vec<Value>,
    /// What follows the last value.
    pub end: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    /// The spaces, punctuation and options before it.
    pub gap: String,
    pub text: String,
    /// It counts something, or may do so, and so does not change by itself.
    pub is_pinned: bool,
}

impl Line {
    pub fn parse(text: &str) -> Self {
        let mut values = Vec::new();
        let mut taken = 0;
        for found in pattern!(r"-*[^[:punct:][:space:][:cntrl:]]+(?:\.[[:alnum:]]+)*").find_iter(text) {
            let word = found.as_str().trim_start_matches('-');
            let mut start = found.end() - word.len();
            // A hyphen that touches the last value joins the two, as in a date.
            if start > found.start() && (found.start() > taken || values.is_empty()) {
                match Number::parse(word) {
                    Some(_) => start -= 1,
                    None => continue,
                }
            }
            values.push(Value::new(&text[taken..start], &text[start..found.end()]));
            taken = found.end();
        }
        Self { values, end: text[taken..].into() }
    }

    /// The same text, with each character as a value.
    pub fn in_cells(&self) -> Self {
        let values = self.to_string().chars().map(|cell| Value::new("", &cell.to_string())).collect();
        Self { values, end: String::new() }
    }

    /// The value there, as the length of something. A negative one stands before nothing.
    pub fn count_at(&self, position: usize) -> Option<usize> {
        let count: i64 = self.values.get(position)?.text.parse().ok()?;
        usize::try_from(count.max(0)).ok()
    }
}

impl Value {
    pub fn new(gap: &str, text: &str) -> Self {
        Self { gap: gap.into(), text: text.into(), is_pinned: false }
    }

    pub fn number(&self) -> Option<Number> {
        Number::parse(&self.text)
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.values.iter().try_for_each(|value| write!(f, "{}{}", value.gap, value.text))?;
        f.write_str(&self.end)
    }
}
