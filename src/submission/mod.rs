//! [`Class`]: who handed in which program, found by [`discover`] in a folder, a zip or one file.
//!
//! `layout` and `sites` split the tree into attempts; `gather` lists each one's files; `choose` and
//! `program` make a program of them per problem; `class` joins the authors to the roster.

mod attempt;
mod choose;
mod class;
mod clutter;
mod context;
mod discover;
mod disguised;
mod gather;
mod item;
mod layout;
mod limits;
mod names;
mod program;
mod rank;
pub mod roster;
mod scan;
mod shape;
mod sites;
#[cfg(test)]
mod tests;
mod tree;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::attempt::{Person, Site, Time, Unmatched};
pub use self::discover::{Request, discover};
pub use self::names::ProblemNames;
use crate::fault::Fault;
use crate::language::sources::Sources;

#[derive(Debug)]
pub struct Class {
    /// In natural order of their ids, which are unique.
    pub students: Vec<Student>,
    /// One per student and problem: the first student's in the problems' order, then the second's.
    pub submissions: Vec<Submission>,
    pub unmatched: Vec<Unmatched>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Student {
    /// The roster's id, else the course site's, else the name of the folder or file.
    pub id: String,
    #[serde(default)]
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub email: Option<String>,
    /// The course site's id, by which a gradebook for upload is filled in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub site_id: Option<String>,
    /// Handed something in, but is not on the roster.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stranger: bool,
}

/// What counts for one student on one problem. Students and problems are given by their index.
#[derive(Clone, Debug)]
pub struct Submission {
    pub student: usize,
    pub problem: usize,
    /// Every student for whom the same attempt counts.
    pub authors: Vec<usize>,
    pub time: Option<Time>,
    pub late: bool,
    /// Which file was chosen and why. The student reads these, so they name nobody else.
    pub notes: Vec<String>,
    pub program: Result<Sources, Fault>,
}
