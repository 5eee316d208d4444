//! The diff for a comparison that forgives spacing, letter case or small errors in numbers.

use std::collections::BTreeMap;
use std::ops::Range;

use super::pair::{Likeness, Line, Pair, Side, is_space, lines};
use crate::check::Leniency;
use crate::results::Excerpt;

struct Token<'a> {
    text: &'a str,
    /// The index of its line in the excerpt, and its bytes in that line.
    line: usize,
    bytes: Range<usize>,
}

/// A token of the answer and the token that was printed for it. One of them may be missing.
type Mistake<'a> = [Option<&'a Token<'a>>; 2];

pub fn compare(expected: &Excerpt, output: &Excerpt, leniency: Leniency) -> Vec<Pair> {
    let excerpts = [expected, output];
    let lines = excerpts.map(lines);
    let tokens = [0, 1].map(|side| tokens(&lines[side], excerpts[side].differs_at.unwrap_or(0)));
    let mistakes = mistakes(&tokens, excerpts, leniency);

    // The two sides are shifted so that the first mistake is in one row.
    let line_of =
        |mistake: &Mistake, side: usize| mistake[side].map_or(lines[side].len(), |token| token.line);
    let anchors = mistakes.first().map_or([0, 0], |first| [0, 1].map(|side| line_of(first, side)));
    let shifts = anchors.map(|anchor| anchors[0].max(anchors[1]) - anchor);
    let mut height = (lines[0].len() + shifts[0]).max(lines[1].len() + shifts[1]);
    let mut wrong_rows = BTreeMap::new();
    for mistake in &mistakes {
        let mut rows = (0..2).filter_map(|side| Some(mistake[side]?.line + shifts[side]));
        let row = rows.next().unwrap_or_default();
        // Where the layouts part, a later mistake has no row of its own, so the diff ends before it.
        if let Some(other) = rows.next().filter(|other| *other != row) {
            height = row.min(other).max(wrong_rows.last_key_value().map_or(0, |(last, _)| last + 1));
            break;
        }
        wrong_rows.entry(row).or_insert(mistake);
    }
    let pair = |row: usize| {
        let mistake = wrong_rows.get(&row);
        let [expected, output] = [0, 1].map(|side| -> Option<Side> {
            let line = lines[side].get(row.checked_sub(shifts[side])?)?;
            let token = mistake.and_then(|mistake| mistake[side]);
            Some(token.map_or_else(|| line.unmarked(), |token| line.marked(token.bytes.clone())))
        });
        Pair {
            likeness: if mistake.is_some() { Likeness::Different } else { Likeness::Same },
            expected,
            output,
        }
    };
    (0..height).map(pair).collect()
}

/// The tokens from byte `start` of the excerpt on.
fn tokens<'a>(lines: &[Line<'a>], start: usize) -> Vec<Token<'a>> {
    let mut tokens = Vec::new();
    let mut line_start = 0;
    for (index, line) in lines.iter().enumerate() {
        let mut at = start.saturating_sub(line_start);
        for text in line.text.get(at..).unwrap_or_default().split(is_space) {
            if !text.is_empty() {
                tokens.push(Token { text, line: index, bytes: at..at + text.len() });
            }
            at += text.len() + 1;
        }
        line_start += line.text.len();
    }
    tokens
}

/// Goes only as far as both excerpts do, since nothing is known of what lies beyond.
fn mistakes<'a>(
    tokens: &'a [Vec<Token>; 2],
    excerpts: [&Excerpt; 2],
    leniency: Leniency,
) -> Vec<Mistake<'a>> {
    let mut mistakes = Vec::new();
    for index in 0..tokens[0].len().max(tokens[1].len()) {
        let pair = [tokens[0].get(index), tokens[1].get(index)];
        let may_be_cut = |side: usize| {
            let Excerpt { text, continues, .. } = excerpts[side];
            let is_last = index + 1 == tokens[side].len();
            *continues && pair[side].is_none_or(|token| is_last && text.ends_with(token.text))
        };
        let is_known_wrong = index == 0 && excerpts[0].differs_at.is_some();
        if !is_known_wrong && (may_be_cut(0) || may_be_cut(1)) {
            break;
        }
        let is_right =
            matches!(pair, [Some(expected), Some(got)] if leniency.accepts(expected.text, got.text));
        if is_known_wrong || !is_right {
            mistakes.push(pair);
        }
    }
    mistakes
}
