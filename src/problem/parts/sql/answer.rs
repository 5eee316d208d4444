//! [`Answer`]: what a question's file must give on one database. Handouts store these.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::value::Row;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Answer {
    Rows(Expected),
    Tables(BTreeMap<String, Expected>),
}

/// It has no names of columns, which may quote the reference's query.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expected {
    pub width: usize,
    /// In their order. Rows without an order are all one tie.
    pub ties: Vec<Tie>,
    /// Whether the order also decides which rows come.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_limit: bool,
    /// Whether the reference still gives this if the tables hold their rows in the opposite order.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub holds_backwards: bool,
    /// The order without the rounding error in the reference's sort keys, which is right too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exact: Option<Box<Self>>,
}

impl Expected {
    pub fn is_ordered(&self) -> bool {
        self.ties.len() > 1 || self.has_limit
    }
}

/// Rows that may come in any order.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tie {
    pub rows: Vec<Row>,
    /// How many of them must come. It is not all where a LIMIT or an OFFSET cuts through the tie.
    pub count: usize,
}
