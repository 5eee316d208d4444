//! [`Value`]: what a row holds in one column, and when two of them are equal.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// Adding the same floats in another order changes a sum by less than this share.
const TOLERANCE: f64 = 1e-11;

pub type Row = Vec<Value>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Value {
    Null,
    Integer(i64),
    Real(f64),
    Text(String),
    /// A blob or an infinity, which JSON cannot hold.
    Other {
        literal: String,
    },
}

/// Equal for equal values, so that rows can be counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub enum Key<'a> {
    Null,
    Integer(i64),
    Real(u64),
    Text(&'a str),
    Other(&'a str),
}

/// The numbers in each column of an answer, in rising order. Each stands for all that are equal to it.
pub struct Numbers<'a>(Vec<Vec<&'a Value>>);

impl Value {
    fn number(&self) -> Option<f64> {
        match *self {
            Self::Integer(number) => Some(number as f64),
            Self::Real(number) => Some(number),
            _ => None,
        }
    }

    fn is_same_number(&self, other: &Self) -> bool {
        if let (Self::Integer(one), Self::Integer(other)) = (self, other) {
            return one == other;
        }
        let both = self.number().zip(other.number());
        both.is_some_and(|(a, b)| (a - b).abs() <= TOLERANCE * a.abs().max(b.abs()).max(1.0))
    }

    pub fn exact_key(&self) -> Key<'_> {
        match self {
            Self::Null => Key::Null,
            Self::Integer(number) => Key::Integer(*number),
            Self::Real(number) => Key::Real(number.to_bits()),
            Self::Text(text) => Key::Text(text),
            Self::Other { literal } => Key::Other(literal),
        }
    }
}

/// As SQL writes it, so that `1` and `'1'`, or NULL and `''`, look different.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Null => f.write_str("NULL"),
            Self::Integer(number) => write!(f, "{number}"),
            Self::Real(number) => write!(f, "{number:?}"),
            Self::Text(text) => write!(f, "'{}'", text.replace('\'', "''")),
            Self::Other { literal } => f.write_str(literal),
        }
    }
}

impl<'a> Numbers<'a> {
    pub fn of(width: usize, rows: impl Iterator<Item = &'a Row> + Clone) -> Self {
        let column = |index: usize| {
            let numbers = rows.clone().filter_map(|row| Some((row[index].number()?, &row[index])));
            let rising = numbers.sorted_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, value)| value);
            rising.dedup_by(|a, b| a.is_same_number(b)).collect()
        };
        Self((0..width).map(column).collect())
    }

    pub fn key(&self, row: &'a Row) -> Vec<Key<'a>> {
        let key =
            |(column, value): (usize, &'a Value)| self.equal_to(column, value).unwrap_or(value).exact_key();
        row.iter().enumerate().map(key).collect()
    }

    fn equal_to(&self, column: usize, value: &Value) -> Option<&'a Value> {
        let known = self.0.get(column)?;
        let number = value.number()?;
        let above = known.partition_point(|own| own.number() < Some(number));
        let neighbours = [known.get(above), above.checked_sub(1).map(|below| &known[below])];
        let distance = |own: &Value| own.number().map_or(0.0, |own| (own - number).abs());
        let equal = neighbours.into_iter().flatten().copied().filter(|own| own.is_same_number(value));
        equal.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}
