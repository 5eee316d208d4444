//! [`Survey`]: what `grader similar` finds. It serializes as `--json` prints it.

use std::ops::Range;

use serde::Serialize;

use crate::notice::Notices;

/// One hand-in for one problem.
pub struct Program {
    /// The ids of those for whom it counts. A group's hand-in is compared once, under the first.
    pub authors: Vec<String>,
    pub name: String,
    pub group: Option<String>,
    /// The path after `--against` that it was read from, unless it is the class's own.
    pub against: Option<String>,
    pub files: Vec<File>,
}

#[derive(Serialize)]
pub struct File {
    pub name: String,
    pub text: String,
}

#[derive(Default, Serialize)]
pub struct Survey {
    /// The likeliest first.
    pub pairs: Vec<Pair>,
    pub rings: Vec<Ring>,
    pub problems: Vec<Spread>,
    #[serde(flatten)]
    pub notices: Notices,
    /// Whether more pairs have something in common than were asked for.
    #[serde(skip)]
    pub is_cut: bool,
    /// Each program's likeliest pair, unless that is one of `pairs` with a view. The likeliest first.
    #[serde(skip)]
    pub closest: Vec<Pair>,
    /// One for each program that was compared.
    #[serde(skip)]
    pub owners: Vec<Owner>,
    /// The programs that the page shows.
    #[serde(skip)]
    pub shown: Vec<Shown>,
}

#[derive(Serialize)]
pub struct Pair {
    /// Empty without `--problems`.
    pub problem: String,
    pub a: String,
    pub b: String,
    /// The mean of the next two.
    pub similarity: f64,
    /// How much of each one's weight the other has too, from 0 to 1.
    pub share_of_a: f64,
    pub share_of_b: f64,
    /// The shared weight, in grams that one program alone would have.
    pub rare_code: f64,
    pub too_little_to_tell: bool,
    /// The part of the class's own pairs that are less alike than this one.
    pub above: f64,
    /// For a group's hand-in, all its members.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub a_authors: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub b_authors: Vec<String>,
    /// Set if `b` is not in the class, but comes from this path after `--against`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub against: Option<String>,
    /// Indices into [`Survey::owners`].
    #[serde(skip)]
    pub owners: [usize; 2],
    #[serde(skip)]
    pub view: Option<View>,
}

/// The student or group whose program it is.
#[derive(Serialize)]
pub struct Owner {
    pub ids: Vec<String>,
    pub name: String,
    pub against: Option<String>,
}

/// Three or more who have the same rare code.
#[derive(Serialize)]
pub struct Ring {
    pub problem: String,
    pub students: Vec<String>,
    pub rare_code: f64,
    /// Indices into [`Survey::owners`].
    #[serde(skip)]
    pub owners: Vec<usize>,
}

/// How alike the class's own pairs are on one problem. In a large class, that is estimated.
#[derive(Serialize)]
pub struct Spread {
    pub problem: String,
    pub programs: usize,
    pub pairs: usize,
    pub median: f64,
    /// The part of the pairs in each twentieth of the range from 0 to 1.
    pub histogram: Vec<f64>,
}

/// A pair side by side.
pub struct View {
    /// Indices into [`Survey::shown`].
    pub programs: [usize; 2],
    pub passages: Vec<[Place; 2]>,
}

pub struct Shown {
    pub files: Vec<File>,
    /// Starter code, and what much of the class wrote.
    pub common: Vec<Place>,
}

#[derive(Clone)]
pub struct Place {
    /// An index into the program's files.
    pub file: usize,
    pub bytes: Range<usize>,
}
