//! [`Pair`]: a line of the answer beside the line of output that stands for it.

use serde::Serialize;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use crate::results::Excerpt;
use crate::text::printable;

/// What the signs in a [`Side`] stand for.
pub const SIGNS: [(char, &str); 3] = [('·', "a space"), ('→', "a tab"), ('␍', "a carriage return")];

#[derive(Debug, Serialize)]
pub struct Pair {
    pub likeness: Likeness,
    pub expected: Option<Side>,
    pub output: Option<Side>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Likeness {
    Same,
    /// They differ only in how they end, while other lines differ in more.
    Ending,
    Different,
}

/// A line made visible: its number, then its text before, at and after the difference.
#[derive(Debug, PartialEq, Serialize)]
pub struct Side(pub u64, pub String, pub String, pub String);

#[derive(Clone, Copy)]
struct Line<'a> {
    number: u64,
    /// With its line break, if it has one.
    text: &'a str,
    cut_before: bool,
    cut_after: bool,
}

type Match<'a> = (Option<Line<'a>>, Option<Line<'a>>);

pub fn compare(expected: &Excerpt, output: &Excerpt) -> Vec<Pair> {
    let mut matches = align(&lines(expected), &lines(output));
    // Where one excerpt merely stops before the other, nothing is known to be missing.
    while matches.last().is_some_and(|(left, right)| {
        (left.is_none() && expected.continues) || (right.is_none() && output.continues)
    }) {
        matches.pop();
    }
    let has_real_difference = matches.iter().any(|pair| likeness(pair) == Likeness::Different);
    let pairs = matches.iter().map(|pair @ (left, right)| {
        let likeness = match likeness(pair) {
            Likeness::Ending if !has_real_difference => Likeness::Different,
            likeness => likeness,
        };
        let side = |line: &Option<Line>, other: &Option<Line>| {
            line.map(|line| line.shown(if likeness == Likeness::Same { Some(line) } else { *other }))
        };
        Pair { likeness, expected: side(left, right), output: side(right, left) }
    });
    pairs.collect()
}

pub fn compare_whole(expected: &str, output: &str) -> Vec<Pair> {
    let whole = |text: &str| Excerpt { text: text.to_owned(), line: 1, ..Excerpt::default() };
    compare(&whole(expected), &whole(output))
}

fn lines(excerpt: &Excerpt) -> Vec<Line<'_>> {
    let lines = excerpt.text.split_inclusive('\n').zip(0..).map(|(text, index)| Line {
        number: excerpt.line.saturating_add(index),
        text,
        cut_before: index == 0 && excerpt.starts_mid_line,
        cut_after: excerpt.continues && !text.ends_with('\n'),
    });
    lines.collect()
}

/// Answers repeat themselves, so a diff often tells of a line added and another lost where one
/// is simply wrong. Lines are therefore matched by position unless a diff explains them better.
fn align<'a>(expected: &[Line<'a>], output: &[Line<'a>]) -> Vec<Match<'a>> {
    let side_by_side = |left: &[Line<'a>], right: &[Line<'a>]| -> Vec<Match<'a>> {
        (0..left.len().max(right.len())).map(|at| (left.get(at).copied(), right.get(at).copied())).collect()
    };
    let cost =
        |matches: &[Match]| matches.iter().filter(|pair| likeness(pair) == Likeness::Different).count();
    let by_position = side_by_side(expected, output);
    if cost(&by_position) <= 1 {
        return by_position;
    }
    let keys = |lines: &[Line<'a>]| lines.iter().map(|line| line.text.trim_ascii_end()).collect::<Vec<_>>();
    let steps = capture_diff_slices(Algorithm::Myers, &keys(expected), &keys(output));
    let matches_of = |step: &DiffOp| side_by_side(&expected[step.old_range()], &output[step.new_range()]);
    let by_diff: Vec<_> = steps.iter().flat_map(matches_of).collect();
    if cost(&by_diff) < cost(&by_position) { by_diff } else { by_position }
}

fn likeness(pair: &Match) -> Likeness {
    let (Some(left), Some(right)) = pair else {
        let is_blank = pair.0.or(pair.1).is_some_and(|line| line.text.trim_ascii().is_empty());
        return if is_blank { Likeness::Ending } else { Likeness::Different };
    };
    let is_start_of = |short: &Line, long: &Line| short.cut_after && long.text.starts_with(short.text);
    if left.text == right.text || is_start_of(left, right) || is_start_of(right, left) {
        Likeness::Same
    } else if left.text.trim_ascii_end() == right.text.trim_ascii_end() {
        Likeness::Ending
    } else {
        Likeness::Different
    }
}

impl Line<'_> {
    fn content(&self) -> &str {
        self.text.strip_suffix('\n').unwrap_or(self.text)
    }

    fn shown(self, other: Option<Line>) -> Side {
        let (text, other_text) = (self.content(), other.as_ref().map_or("", Line::content));
        let start = shared_length(text.chars(), other_text.chars());
        let end = text.len() - shared_length(text[start..].chars().rev(), other_text[start..].chars().rev());
        let trailing = text.trim_ascii_end().len();
        let only_spacing = text[start..end].trim_ascii().is_empty();
        let piece = |from: usize, to: usize, show_spaces: bool| {
            let signs = text[from..to].char_indices().map(|(at, c)| match c {
                ' ' if show_spaces || from + at >= trailing => SIGNS[0].0,
                '\t' => SIGNS[1].0,
                '\r' => SIGNS[2].0,
                c => c,
            });
            printable(&signs.collect::<String>()).into_owned()
        };
        let mut before = piece(0, start, false);
        let mut changed = piece(start, end, only_spacing);
        let mut after = piece(end, text.len(), false);
        if self.cut_before {
            before.insert(0, '…');
        }
        if self.cut_after {
            after.push('…');
        } else if !self.text.ends_with('\n') && other.is_some_and(|other| other.text.ends_with('\n')) {
            if after.is_empty() { &mut changed } else { &mut after }.push_str("[no newline]");
        }
        Side(self.number, before, changed, after)
    }
}

/// The bytes that two texts have in common from where they start.
fn shared_length(left: impl Iterator<Item = char>, right: impl Iterator<Item = char>) -> usize {
    left.zip(right).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::export::fixture::excerpt;

    /// The lines that differ, as `expected|output` with the difference in braces.
    fn differences(expected: &Excerpt, output: &Excerpt) -> Vec<String> {
        let side =
            |side: Option<Side>| side.map_or(String::new(), |Side(n, a, b, c)| format!("{n}:{a}{{{b}}}{c}"));
        let pairs = compare(expected, output).into_iter().filter(|pair| pair.likeness == Likeness::Different);
        pairs.map(|pair| format!("{}|{}", side(pair.expected), side(pair.output))).collect()
    }

    #[test]
    fn shows_exactly_what_differs() {
        for (expected, output, difference) in [
            ("1 2 3\n", "1 5 3\n", "1:1 {2} 3|1:1 {5} 3"),
            ("1 2\n", "1  2\n", "1:1 {}2|1:1 {·}2"),
            ("1 2\n", "1\t2\n", "1:1{·}2|1:1{→}2"),
            ("3\n", "3 \r\n", "1:3{}|1:3{·␍}"),
            ("3\n", "3", "1:3{}|1:3{[no newline]}"),
            ("3\n", "\x1b\n", "1:{3}|1:{\\x1B}"),
            ("3\n", "", "1:{3}|"),
            ("1\n2\n3\n", "n?\n1\n2\n3\n", "|1:{n?}"),
            ("0\n1\n1\n1\n", "0\n0\n1\n1\n", "2:{1}|2:{0}"),
            ("1\n2\n", "1 \n7\n", "2:{2}|2:{7}"),
        ] {
            assert_eq!(differences(&excerpt(expected), &excerpt(output)), [difference]);
        }
    }

    #[test]
    fn the_end_of_an_excerpt_is_not_a_difference() {
        let output = Excerpt { continues: true, ..excerpt("9\n12") };
        assert_eq!(differences(&excerpt("1\n1234\n5\n"), &output), ["1:{1}|1:{9}"]);
    }

    proptest::proptest! {
        #[test]
        fn unequal_files_always_show_a_difference(left in "[aé \t\r\n]{0,12}", right in "[aè \t\r\n]{0,12}") {
            assert_eq!(differences(&excerpt(&left), &excerpt(&right)).is_empty(), left == right);
        }
    }
}
