//! [`Pattern`]: a teacher's regular expression. Finding a match takes time in proportion to the text.

use itertools::Itertools;
use regex::{Regex, RegexBuilder};
use serde::{Serialize, Serializer};

#[derive(Clone, Debug)]
pub struct Pattern(Regex);

impl Pattern {
    /// The error completes a sentence that starts with "this is".
    pub fn new(text: &str, ignore_case: bool) -> Result<Self, String> {
        let built = RegexBuilder::new(text).multi_line(true).case_insensitive(ignore_case).build();
        built.map(Self).map_err(|error| {
            // The lines before the last draw the pattern.
            let drawn = error.to_string();
            let cause = drawn.lines().last().unwrap_or_default().trim_start_matches("error: ");
            format!("a bad regular expression: {cause}")
        })
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    pub(super) fn is_found_in(&self, text: &str) -> bool {
        self.0.is_match(text)
    }

    /// A line for each match that is not empty, which holds its groups if the pattern has any. The search stops
    /// after `most` lines. Blank ones are not counted, since a comparison may ignore them.
    pub(super) fn matches_in(&self, text: &str, most: usize) -> String {
        // Group 0 is the whole match.
        let first_group = usize::from(self.0.captures_len() > 1);
        let mut lines = String::new();
        let mut count = 0;
        for found in self.0.captures_iter(text).filter(|found| !found[0].is_empty()) {
            let line = found.iter().skip(first_group).flatten().map(|part| part.as_str()).join(" ");
            lines.push_str(&line);
            lines.push('\n');
            count += usize::from(!line.trim().is_empty());
            if count == most {
                break;
            }
        }
        lines
    }
}

impl Serialize for Pattern {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.as_str().serialize(serializer)
    }
}
