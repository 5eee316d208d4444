//! [`Action`]: one thing that a marker did, which is one line of their file.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Of a line. A later release that changes what a line means gives it a higher number.
pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Action {
    /// In RFC 3339. It is for people, and settles no conflict.
    pub at: String,
    pub by: String,
    pub student: String,
    /// The student's name, by which the action follows them to another id.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// A problem or a manual part.
    pub part: String,
    #[serde(flatten)]
    pub act: Act,
    pub id: String,
    /// The ids of the actions on the same thing that the marker had seen.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replaces: Vec<String>,
    /// A digest of the code that the marker saw, by problem.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub code: BTreeMap<String, String>,
    #[serde(default = "first_format")]
    pub format: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Act {
    Item {
        item: String,
        given: bool,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        lines: Vec<Lines>,
        /// The key of the group of mistakes that it was given to.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        group: Option<String>,
    },
    Comment {
        /// It stays the same when the comment is edited.
        comment: String,
        /// An empty one deletes the comment.
        text: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        lines: Vec<Lines>,
    },
    Done {
        done: bool,
    },
    /// What the marker saw of this part stands for this code.
    Confirm,
}

/// Lines of a student's file, from 1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Lines {
    /// The problem's id.
    pub problem: String,
    /// The file's path within the program.
    pub file: String,
    /// The first line, from 1.
    pub first: usize,
    /// The last line, which is included.
    pub last: usize,
}

/// An action that is not written yet.
#[derive(Clone, Debug, Deserialize)]
pub struct Draft {
    pub student: String,
    #[serde(skip)]
    pub name: String,
    pub part: String,
    pub act: Act,
    /// The ids of the actions that the marker was shown.
    #[serde(default)]
    pub seen: Vec<String>,
    #[serde(default)]
    pub code: BTreeMap<String, String>,
}

fn first_format() -> u32 {
    1
}

/// 64 random bits, so that markers who know nothing of each other never make the same one.
pub fn new_id() -> String {
    let mut bytes = [0; 8];
    rustix::rand::getrandom(&mut bytes, rustix::rand::GetRandomFlags::empty())
        .expect("the kernel has random numbers");
    format!("{:016x}", u64::from_le_bytes(bytes))
}

impl Action {
    /// `known` are all the actions on that student's part. A marker has always seen their own.
    pub(super) fn of(draft: Draft, marker: &str, known: &[&Self]) -> Self {
        let Draft { student, name, part, act, seen, code } = draft;
        let is_seen = |other: &&&Self| {
            other.act.is_about_same(&act) && (other.by == marker || seen.contains(&other.id))
        };
        let seen = Vec::from_iter(known.iter().filter(is_seen));
        let replaced: HashSet<_> = seen.iter().flat_map(|other| &other.replaces).collect();
        let replaces =
            seen.iter().map(|other| other.id.clone()).filter(|id| !replaced.contains(id)).collect();
        let at = format!("{:.3}", jiff::Timestamp::now());
        Self { at, by: marker.into(), student, name, part, act, id: new_id(), replaces, code, format: FORMAT }
    }
}

impl Act {
    /// Whether one would take the place of the other.
    pub fn is_about_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Item { item: one, .. }, Self::Item { item: other, .. })
            | (Self::Comment { comment: one, .. }, Self::Comment { comment: other, .. }) => one == other,
            (Self::Done { .. }, Self::Done { .. }) | (Self::Confirm, Self::Confirm) => true,
            _ => false,
        }
    }
}

impl fmt::Display for Lines {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { file, first, last, .. } = self;
        if first == last { write!(f, "{file}:{first}") } else { write!(f, "{file}:{first}-{last}") }
    }
}
