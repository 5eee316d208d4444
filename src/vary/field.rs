//! [`Field`]: the values that the tests have in one role, and what else may stand there.

use std::collections::{BTreeSet, HashSet};
use std::ops::RangeInclusive;

use itertools::Itertools;

use super::number::Number;
use crate::builtin::rng::Rng;

pub struct Field {
    seen: Vec<String>,
    kind: Kind,
}

enum Kind {
    /// `width` is that of numbers which are filled up with zeros.
    Numbers {
        low: Number,
        high: Number,
        width: usize,
    },
    Words {
        lengths: RangeInclusive<usize>,
        letters: Vec<char>,
        neighbours: BTreeSet<[Class; 2]>,
    },
    /// Commands, names of files and the like, where a new spelling would mean nothing.
    Keywords,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Edge,
    Zero,
    Digit,
    Upper,
    Other,
}

impl Field {
    /// `seen` are all numbers, or none of them is. `recurring` stand more than once in the tests, in any role.
    pub fn new(seen: Vec<String>, recurring: &HashSet<String>, is_keyword: &dyn Fn(&str) -> bool) -> Self {
        let seen = seen.into_iter().unique().collect_vec();
        let recurring =
            seen.iter().filter(|text| text.chars().count() > 1 && recurring.contains(*text)).count();
        let is_binary = seen.iter().all(|text| text.trim_matches(['0', '1']).is_empty())
            && seen.iter().any(|text| text.len() > 1);
        let kind = match seen.iter().filter_map(|text| Number::parse(text)).minmax().into_option() {
            Some((low, high)) if !is_binary => {
                let whole_parts = || seen.iter().filter_map(|text| text.split('.').next());
                let is_filled = whole_parts().any(|whole| whole.len() > 1 && whole.starts_with('0'));
                let width = whole_parts().map(str::len).all_equal_value().ok().filter(|_| is_filled);
                Kind::Numbers { low, high, width: width.unwrap_or(0) }
            }
            None if recurring * 2 >= seen.len() => Kind::Keywords,
            None if seen.iter().any(|text| text.contains('.') || is_keyword(text)) => Kind::Keywords,
            _ => Kind::Words {
                lengths: span(seen.iter().map(|text| text.chars().count())),
                letters: seen.iter().flat_map(|text| text.chars()).unique().collect(),
                neighbours: seen.iter().flat_map(|text| neighbours_in(text)).collect(),
            },
        };
        Self { seen, kind }
    }

    pub fn has_keywords(&self) -> bool {
        matches!(self.kind, Kind::Keywords)
    }

    pub fn seen(&self) -> &[String] {
        &self.seen
    }

    pub fn allows(&self, text: &str) -> bool {
        match &self.kind {
            Kind::Numbers { low, high, width } => Number::parse(text).is_some_and(|number| {
                let is_spelt_so =
                    |model: &String| model == text || number.written_like(model, *width) == text;
                (low..=high).contains(&&number) && self.seen.iter().any(is_spelt_so)
            }),
            Kind::Words { lengths, letters, neighbours } => {
                lengths.contains(&text.chars().count())
                    && text.chars().all(|letter| letters.contains(&letter))
                    && neighbours_in(text).all(|pair| neighbours.contains(&pair))
            }
            Kind::Keywords => self.seen.iter().any(|seen| seen == text),
        }
    }

    /// It is `old` if the draw gave nothing that is allowed.
    pub fn another(&self, old: &str, rng: &mut Rng) -> String {
        let seen = &self.seen[rng.below(self.seen.len())];
        let new = match (&self.kind, Number::parse(old)) {
            _ if rng.percent(15) => seen.clone(),
            (Kind::Numbers { low, high, width }, Some(old)) => {
                old.another(*low, *high, seen, rng).written_like(seen, *width)
            }
            (Kind::Words { lengths, letters, .. }, _) => another_word(old, lengths, letters, rng),
            _ => seen.clone(),
        };
        if self.allows(&new) { new } else { old.into() }
    }
}

/// From the least to the most.
pub fn span(lengths: impl Iterator<Item = usize>) -> RangeInclusive<usize> {
    let (least, most) = lengths.minmax().into_option().unwrap_or_default();
    least..=most
}

/// Short ones are the likeliest, since they make the best tests.
pub fn length_within(lengths: &RangeInclusive<usize>, rng: &mut Rng) -> usize {
    match rng.below(8) {
        0 => *lengths.end(),
        1 | 2 => rng.range(lengths.clone()),
        _ => (lengths.start() + rng.below(3)).min(*lengths.end()),
    }
}

fn neighbours_in(word: &str) -> impl Iterator<Item = [Class; 2]> {
    let class = |letter: char| match letter {
        '0' => Class::Zero,
        '1'..='9' => Class::Digit,
        _ if letter.is_uppercase() => Class::Upper,
        _ => Class::Other,
    };
    let classes = [Class::Edge].into_iter().chain(word.chars().map(class)).chain([Class::Edge]);
    classes.tuple_windows().map(|(first, second)| [first, second])
}

fn another_word(old: &str, lengths: &RangeInclusive<usize>, letters: &[char], rng: &mut Rng) -> String {
    let mut word = old.chars().collect_vec();
    let one = rng.below(word.len());
    let other = rng.below(word.len());
    let letter = letters[rng.below(letters.len())];
    match rng.below(9) {
        0 => word[one] = letter,
        1 => word[one] = word[other],
        2 => word.swap(one, other),
        3 => word.insert(one, word[one]),
        4 => drop(word.remove(one)),
        5 => word.reverse(),
        6 => mirror(&mut word),
        7 => word = (0..length_within(lengths, rng)).filter_map(|_| rng.pick(&[letter, word[one]])).collect(),
        _ => word = (0..length_within(lengths, rng)).filter_map(|_| rng.pick(letters)).collect(),
    }
    word.into_iter().collect()
}

/// Makes its second half the first half backwards.
pub fn mirror<T: Clone>(items: &mut [T]) {
    for index in 0..items.len() / 2 {
        items[items.len() - 1 - index] = items[index].clone();
    }
}
