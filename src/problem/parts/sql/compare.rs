//! How a student's rows or tables differ from an answer.

use std::collections::{BTreeMap, HashMap};

use itertools::Itertools;

use super::answer::{Expected, Tie};
use super::driver::Rows;
use super::value::{Key, Numbers, Row};

pub enum Difference<'a> {
    Rows {
        given: &'a Rows,
        width: usize,
        missing: Vec<&'a Row>,
        extra: Vec<&'a Row>,
    },
    /// The rows are right, but that of this index may not come where it does.
    Order {
        given: &'a Rows,
        index: usize,
    },
    MissingTable,
    ExtraTable,
}

/// How often each row occurs.
struct Bag<'a>(HashMap<Vec<Key<'a>>, usize>);

impl<'a> Bag<'a> {
    fn of(numbers: &Numbers<'a>, rows: &'a [Row]) -> Self {
        Self(rows.iter().map(|row| numbers.key(row)).counts())
    }

    /// Takes one such row out, and says whether there was one.
    fn take(&mut self, key: &Vec<Key<'a>>) -> bool {
        self.0.get_mut(key).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
    }
}

/// The first table that differs, by its name.
pub fn tables<'a>(
    expected: &'a BTreeMap<String, Expected>,
    given: &'a BTreeMap<String, Rows>,
) -> Option<(&'a str, Difference<'a>)> {
    expected.keys().chain(given.keys()).unique().find_map(|name| {
        let difference = match (expected.get(name), given.get(name)) {
            (Some(expected), Some(given)) => rows(expected, given)?,
            (Some(_), None) => Difference::MissingTable,
            (None, _) => Difference::ExtraTable,
        };
        Some((name.as_str(), difference))
    })
}

pub fn rows<'a>(expected: &'a Expected, given: &'a Rows) -> Option<Difference<'a>> {
    let width = expected.width;
    let numbers = Numbers::of(width, expected.ties.iter().flat_map(|tie| &tie.rows));
    let misplaced = first_misplaced(&numbers, expected, &given.rows);
    let count: usize = expected.ties.iter().map(|tie| tie.count).sum();
    if misplaced.is_none() && given.rows.len() == count && given.columns.len() == width {
        return None;
    }
    if expected.exact.as_ref().is_some_and(|exact| rows(exact, given).is_none()) {
        return None;
    }
    let (missing, extra) = missing_and_extra(&numbers, expected, &given.rows);
    Some(match misplaced {
        Some(index) if missing.is_empty() && extra.is_empty() => Difference::Order { given, index },
        _ => Difference::Rows { given, width, missing, extra },
    })
}

fn first_misplaced<'a>(numbers: &Numbers<'a>, expected: &'a Expected, given: &'a [Row]) -> Option<usize> {
    let mut given = given.iter().enumerate();
    expected.ties.iter().find_map(|tie| {
        let mut bag = Bag::of(numbers, &tie.rows);
        given.by_ref().take(tie.count).find(|(_, row)| !bag.take(&numbers.key(row))).map(|(index, _)| index)
    })
}

/// Where only some of a tie's rows must come, those that the student chose count.
fn missing_and_extra<'a>(
    numbers: &Numbers<'a>,
    expected: &'a Expected,
    given: &'a [Row],
) -> (Vec<&'a Row>, Vec<&'a Row>) {
    let mut unmatched = Bag::of(numbers, given);
    let mut missing = Vec::new();
    let (whole, cut): (Vec<&Tie>, Vec<&Tie>) =
        expected.ties.iter().partition(|tie| tie.count == tie.rows.len());
    for tie in whole.into_iter().chain(cut) {
        let mut wanted = tie.count;
        let mut absent = Vec::new();
        for row in &tie.rows {
            if wanted > 0 && unmatched.take(&numbers.key(row)) {
                wanted -= 1;
            } else {
                absent.push(row);
            }
        }
        missing.extend(absent.into_iter().take(wanted));
    }
    (missing, given.iter().filter(|row| unmatched.take(&numbers.key(row))).collect())
}
