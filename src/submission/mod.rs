//! [`Class`]: who handed in which program, found by [`discover`] in folders, zips or files.
//!
//! In each of the `paths`, `layout` and `sites`, or the teacher's `pattern`, split the files into attempts,
//! and `known` says which folders hold several students. `students` joins the attempts' authors to the roster,
//! `history` numbers and dates them, and `counted` says which one counts. `gather` lists each one's files, and asks
//! `zips` which to unpack. For each problem `choose` makes programs of them, by `rivals` or `whole_tree`, and `class`
//! puts the rows together.

mod attempt;
mod choose;
mod class;
mod clutter;
mod context;
mod counted;
mod describe;
mod discover;
mod disguised;
mod doubts;
mod fate;
mod gather;
mod hand_in;
mod history;
mod item;
mod known;
mod layout;
mod limits;
mod named_files;
mod names;
mod node;
mod opened;
mod paths;
mod pattern;
mod program;
mod projects;
mod rank;
mod repeats;
mod rivals;
pub mod roster;
mod shape;
mod sites;
pub mod starter;
mod store;
mod students;
#[cfg(test)]
mod tests;
mod variants;
mod whole_tree;
mod worksheet;
mod zips;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::attempt::Unmatched;
pub use self::clutter::{HANDOUT_BINARY, HANDOUT_SCRIPT, HANDOUT_TESTS};
pub use self::discover::{Request, discover};
pub use self::fate::{Fate, FateKind};
pub use self::names::{ProblemNames, TreeNames, is_main};
pub use self::paths::ONE_STUDENT;
use crate::course::Terms;
use crate::course::time::Time;
use crate::fault::Fault;
use crate::language::sources::Sources;
use crate::notice::Notices;
use crate::people::Student;

#[derive(Debug)]
pub struct Class {
    /// In natural order of their ids, which are unique.
    pub students: Vec<Student>,
    /// One per student and problem: the first student's in the problems' order, then the second's.
    pub submissions: Vec<Submission>,
    /// Where the best attempt counts: the attempts besides those in `submissions`.
    pub other_attempts: Vec<Submission>,
    /// Work whose student or problem is not known.
    pub unmatched: Vec<Unmatched>,
    /// Of every file, with the index of its student if that is known.
    pub fates: Vec<(Option<usize>, Fate)>,
    /// The assignment's, with each student's dates.
    pub terms: Option<Terms>,
    /// Whether the download kept this assignment's work apart from that of the others.
    pub is_sorted_by_assignment: bool,
    pub notices: Notices,
}

/// What counts for one student on one problem. Students and problems are given by their index.
#[derive(Clone, Debug)]
pub struct Submission {
    pub student: usize,
    pub problem: usize,
    /// Which of the student's series of attempts it is from. One attempt of each series counts.
    pub series: usize,
    pub submitted: Submitted,
    /// Which attempt counts. The student reads these, so they name nobody else.
    pub notes: Vec<String>,
    /// The chosen program, and then the rivals that are graded if it is not accepted. There is one at least.
    pub candidates: Vec<Candidate>,
}

/// A program that a hand-in may mean.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// Its starting file or its folder, as a note quotes it.
    pub name: String,
    /// Where its files lie in the hand-in. It is empty, or ends with `/`.
    pub folder: String,
    pub program: Result<Sources, Fault>,
    /// The names of those of its files that none of its sources names. They are there in case a suite opens them.
    pub spare_data: Vec<String>,
    /// What the student is told if it counts.
    pub notes: Vec<String>,
}

impl From<Fault> for Candidate {
    fn from(fault: Fault) -> Self {
        Self {
            name: String::new(),
            folder: String::new(),
            program: Err(fault),
            spare_data: Vec::new(),
            notes: Vec::new(),
        }
    }
}

impl Submission {
    /// The chosen one.
    pub fn program(&self) -> &Result<Sources, Fault> {
        &self.candidates[0].program
    }
}

/// Who handed a program in, and when, as the download and the roster say.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Submitted {
    /// Nothing at all was handed in, not even a file that cannot be graded.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub absent: bool,
    /// For group work: every student for whom it counts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub authors: Vec<String>,
    /// The name of the group under which it came.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// It seems to be a group's, whose other members the roster does not give.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_unknown_authors: bool,
    /// The participant's or group's number in Moodle's download.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moodle_number: Option<String>,
    /// Which attempt counts, where there are several or the download numbers them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attempt: Option<u32>,
    /// When the course site received it, in RFC 3339. It has no offset if the site gives none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub submitted_at: Option<Time>,
    /// The student's own deadline on the course site, by an extension or an override.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub extended_to: Option<Time>,
    /// It was handed in late. In `results` that is by the assignment's deadline, where the times are known.
    /// Otherwise it is what the course site says.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub late: bool,
    /// It may have been late: its time in the download cannot be read, or Moodle's worksheet leaves it in doubt.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_be_late: bool,
}
