//! [`HiddenLines`]: finds the lines of hidden tests in what a program has printed.
//!
//! Only letters and digits are compared, since printing may change a line's blanks, quotes and escapes.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

const CUT: &str = "[lines of a hidden test are cut]";
/// A line of so many letters and digits is recognised within a longer one, and where its start or end is cut off.
const LONG: usize = 12;
/// Lines that have fewer together, such as `}` or `3`, are anybody's.
const TELLING: usize = 6;

#[derive(Default)]
pub struct HiddenLines {
    all: HashSet<Vec<u8>>,
    /// The long ones, by their first and by their last [`LONG`] bytes.
    by_start: HashMap<Vec<u8>, Vec<Vec<u8>>>,
    by_end: HashMap<Vec<u8>, Vec<Vec<u8>>>,
    shown: String,
}

impl HiddenLines {
    /// `shown` is what the visible tests hold, none of which is cut.
    pub fn new(hidden: &str, shown: &str) -> Self {
        let mut lines = Self { shown: shown.lines().map(letters).unique().join("\n"), ..Self::default() };
        let shown: HashSet<_> = lines.shown.lines().collect();
        for line in hidden.lines().map(letters).unique().filter(|line| !shown.contains(line.as_str())) {
            let line = line.into_bytes();
            if line.len() >= LONG {
                lines.by_start.entry(line[..LONG].into()).or_default().push(line.clone());
                lines.by_end.entry(line[line.len() - LONG..].into()).or_default().push(line.clone());
            }
            lines.all.insert(line);
        }
        lines
    }

    /// Returns whether there was anything to cut.
    pub fn cut(&self, text: &mut String) -> bool {
        let lines = text.split_inclusive('\n').map(|line| (line, letters(line)));
        let mut kept = String::new();
        for (is_hidden, run) in &lines.chunk_by(|(_, letters)| letters.is_empty() || self.is_in(letters)) {
            let run = run.collect_vec();
            if is_hidden && run.iter().map(|(_, letters)| letters.len()).sum::<usize>() >= TELLING {
                kept = kept + CUT + "\n";
            } else {
                kept.extend(run.iter().map(|(line, _)| *line));
            }
        }
        let has_changed = kept != *text;
        *text = kept;
        has_changed
    }

    fn is_in(&self, printed: &str) -> bool {
        let bytes = printed.as_bytes();
        let is_hidden = |part: &[u8]| !self.shown.contains(&*String::from_utf8_lossy(part));
        let starts_at = |(at, start): (usize, &[u8])| {
            let rest = &bytes[at..];
            let is_there = |line: &Vec<u8>| {
                rest.starts_with(line) && is_hidden(line) || line.starts_with(rest) && is_hidden(rest)
            };
            self.by_start.get(start).is_some_and(|lines| lines.iter().any(is_there))
        };
        let ends_at = |(at, end): (usize, &[u8])| {
            let first = &bytes[..at + LONG];
            self.by_end.get(end).is_some_and(|lines| lines.iter().any(|line| line.ends_with(first)))
                && is_hidden(first)
        };
        self.all.contains(bytes) && is_hidden(bytes)
            || bytes.windows(LONG).enumerate().any(|window| starts_at(window) || ends_at(window))
    }
}

fn letters(line: &str) -> String {
    line.chars().filter(|c| c.is_alphanumeric()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after_cut(printed: &str) -> String {
        let hidden = "def test_deep():\n    assert depth('kelp forest') == 86420\n}\n7\n97531\n1\nassert is_ready(diver)\n";
        let mut text = printed.to_owned();
        HiddenLines::new(hidden, "assert is_ready(diver), 'not yet'").cut(&mut text);
        text
    }

    #[test]
    fn a_hidden_line_is_found_however_it_is_printed() {
        for printed in [
            "\tassert depth('kelp forest')==86420",
            r#"["    assert depth(\'kelp forest\') == 86420\n"]"#,
            "got: assert depth('kelp for",
            "lp forest') == 86420",
            "7\n97531\n\n1",
        ] {
            assert_eq!(
                after_cut(&format!("before\n{printed}\nafter")),
                format!("before\n{CUT}\nafter"),
                "{printed}"
            );
        }
    }

    #[test]
    fn what_anybody_may_print_stays() {
        for printed in ["7\n}\n", "assert is_ready(diver)", "depth is 3\n\n", ""] {
            assert_eq!(after_cut(printed), printed);
        }
    }
}
