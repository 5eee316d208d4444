//! The diff for a comparison in which spacing counts.

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::pair::{Likeness, Line, Pair, Side, is_space, lines};
use crate::check::Leniency;
use crate::results::Excerpt;

type Match<'a> = (Option<Line<'a>>, Option<Line<'a>>);

pub fn compare(expected: &Excerpt, output: &Excerpt, leniency: Leniency) -> Vec<Pair> {
    let mut matches = align(&lines(expected), &lines(output), leniency);
    // Where one excerpt merely stops before the other, nothing is known to be missing.
    while matches.last().is_some_and(|(left, right)| {
        (left.is_none() && expected.continues) || (right.is_none() && output.continues)
    }) {
        matches.pop();
    }
    let has_real_difference = matches.iter().any(|pair| likeness(pair, leniency) == Likeness::Different);
    let pairs = matches.iter().map(|pair @ (left, right)| {
        let likeness = match likeness(pair, leniency) {
            Likeness::Ending if !has_real_difference => Likeness::Different,
            likeness => likeness,
        };
        let side = |line: &Option<Line>, other: &Option<Line>| {
            line.map(|line| {
                shown(line, if likeness == Likeness::Same { Some(line) } else { *other }, leniency)
            })
        };
        Pair { likeness, expected: side(left, right), output: side(right, left) }
    });
    pairs.collect()
}

/// Answers repeat themselves, so a diff often tells of a line added and another lost where one
/// is simply wrong. Lines are therefore matched by position unless a diff explains them better.
fn align<'a>(expected: &[Line<'a>], output: &[Line<'a>], leniency: Leniency) -> Vec<Match<'a>> {
    let side_by_side = |left: &[Line<'a>], right: &[Line<'a>]| -> Vec<Match<'a>> {
        (0..left.len().max(right.len())).map(|at| (left.get(at).copied(), right.get(at).copied())).collect()
    };
    let cost = |matches: &[Match]| {
        matches.iter().filter(|pair| likeness(pair, leniency) == Likeness::Different).count()
    };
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

fn likeness(pair: &Match, leniency: Leniency) -> Likeness {
    let (Some(left), Some(right)) = pair else {
        let is_blank = pair.0.or(pair.1).is_some_and(|line| line.text.trim_ascii().is_empty());
        return if is_blank { Likeness::Ending } else { Likeness::Different };
    };
    let is_start_of = |short: &Line, long: &Line| short.cut_after && long.text.starts_with(short.text);
    if are_alike(left.text, right.text, leniency) || is_start_of(left, right) || is_start_of(right, left) {
        Likeness::Same
    } else if are_alike(left.text.trim_ascii_end(), right.text.trim_ascii_end(), leniency) {
        Likeness::Ending
    } else {
        Likeness::Different
    }
}

/// Whether they have the same spacing, and each token of `output` passes for that of `expected`.
fn are_alike(expected: &str, output: &str, leniency: Leniency) -> bool {
    let mut tokens = expected.split(is_space).zip(output.split(is_space));
    expected.matches(is_space).eq(output.matches(is_space))
        && tokens.all(|(left, right)| leniency.accepts(left, right))
}

/// Marks from the first to the last character in which `line` differs from `other`.
fn shown(line: Line, other: Option<Line>, leniency: Leniency) -> Side {
    let text = line.content();
    let other_text = other.as_ref().map_or("", Line::content);
    let start = shared_length(text.chars(), other_text.chars(), leniency);
    let end =
        text.len() - shared_length(text[start..].chars().rev(), other_text[start..].chars().rev(), leniency);
    let Side(number, before, mut changed, mut after) = line.marked(start..end);
    if !line.cut_after && !line.text.ends_with('\n') && other.is_some_and(|other| other.text.ends_with('\n'))
    {
        let last = if after.is_empty() { &mut changed } else { &mut after };
        last.push_str("[no newline]");
    }
    Side(number, before, changed, after)
}

/// The bytes that two texts have in common from where they start.
fn shared_length(
    left: impl Iterator<Item = char>,
    right: impl Iterator<Item = char>,
    leniency: Leniency,
) -> usize {
    let is_same = |(a, b): &(char, char)| a == b || leniency.ignores_case && a.eq_ignore_ascii_case(b);
    left.zip(right).take_while(is_same).map(|(c, _)| c.len_utf8()).sum()
}
