//! [`Attempt`]: what one student or group handed in at one time, and the [`Intake`] of them all.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::fate::{Fate, FateKind};
use super::node::Node;
use crate::course::time::Time;
use crate::notice::{Name, Notice, Notices};
use crate::people::Person;

#[derive(Default)]
pub struct Attempt {
    /// Several for group work.
    pub authors: Vec<Person>,
    pub nodes: Vec<Node>,
    /// The index of the teacher's path in which it lies. One path may hold several downloads.
    pub path: usize,
    /// Which download it is in, from 1; 0 for a plain folder.
    pub download: usize,
    /// Of one student's attempts in a download with the same series, only one counts. Readers give them
    /// in order, the latest last.
    pub series: Option<String>,
    /// The number that the download gives it.
    pub number: Option<u32>,
    /// When the course site received it.
    pub time: Option<Time>,
    pub late: bool,
    /// The download has a time for it, which cannot be read.
    pub may_be_late: bool,
    /// It only shows that its author is in the class, since they handed in nothing.
    pub is_absent: bool,
    pub may_be_class: Option<Likeness>,
    /// The download says that it is for this assignment, and for no other.
    pub is_for_assignment: bool,
    /// The path of a file that the site put among the student's own.
    pub receipt: Option<String>,
    /// The problem of files that name none.
    pub default_problem: Option<usize>,
    pub notes: Vec<String>,
}

/// Why an attempt may be several students' work.
#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    /// It lies beside a download under a name that is nobody's, and is laid out as a class is.
    Layout,
    /// It has a group's name, and is laid out as a class is.
    GroupOfPrograms,
    /// It has a group's name and students' names in it, and so the group may be a section.
    Section,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Unmatched {
    /// Relative to the submissions, as handed in.
    pub path: String,
    /// Why it is in no row, as the rest of a sentence about the file.
    pub reason: String,
    /// Another attempt counts in its place. Only reports from before version 1.2 list such files.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub superseded: bool,
}

#[derive(Default)]
pub struct Intake {
    pub attempts: Vec<Attempt>,
    pub unmatched: Vec<Unmatched>,
    /// What is nobody's work, or no longer counts.
    pub ignored: Vec<Fate>,
    pub notices: Notices,
    pub unreadable: Vec<Unreadable>,
    /// Why none of it may be graded, as the rest of a sentence about the path.
    pub refusal: Option<String>,
}

/// A problem's folder that could not be read, so that nobody is known to be absent.
pub struct Unreadable {
    pub path: usize,
    pub problem: usize,
    pub message: String,
}

impl Attempt {
    pub fn by(author: Person) -> Self {
        Self { authors: vec![author], ..Self::default() }
    }

    /// Whether it lies in a later path, and the two are not in downloads for different problems.
    pub fn may_replace(&self, other: &Self) -> bool {
        let problems = self.default_problem.zip(other.default_problem);
        self.path > other.path && problems.is_none_or(|(own, others)| own == others)
    }
}

impl Unmatched {
    pub fn new(path: &str, reason: impl Into<String>) -> Self {
        Self { path: path.into(), reason: reason.into(), superseded: false }
    }
}

impl Intake {
    /// Adds what was found in the path of this index.
    pub fn append(&mut self, other: Self, path: usize) {
        let downloads = self.attempts.iter().map(|attempt| attempt.download).max().unwrap_or(0);
        for attempt in other.attempts {
            let download = if attempt.download == 0 { 0 } else { downloads + attempt.download };
            self.attempts.push(Attempt { path, download, ..attempt });
        }
        self.unmatched.extend(other.unmatched);
        self.ignored.extend(other.ignored);
        self.notices.extend(other.notices);
        self.unreadable.extend(other.unreadable.into_iter().map(|folder| Unreadable { path, ..folder }));
    }

    /// Nobody is known to be absent from `problems` then.
    pub fn cannot_open(&mut self, folder: &Node, cause: &str, problems: impl IntoIterator<Item = usize>) {
        let message = format!("`{}` {cause}", folder.origin);
        let unreadable = |problem| Unreadable { path: 0, problem, message: message.clone() };
        self.unreadable.extend(problems.into_iter().map(unreadable));
        self.notices.push(Notice::new(Name::DownloadUnreadable, message).in_file(&folder.origin));
    }

    pub fn ignore(&mut self, node: &Node, reason: &str) {
        self.ignored.push(Fate::new(&node.origin, reason, FateKind::Ignored));
    }

    pub fn pass_over(&mut self, node: &Node, reason: impl Into<String>) {
        self.unmatched.push(Unmatched::new(&node.origin, reason));
    }
}
