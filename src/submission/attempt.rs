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
    /// The problem of files that name none.
    pub default_problem: Option<usize>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Unmatched {
    /// Relative to the submissions, as handed in.
    pub path: String,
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
    /// Problems whose folder could not be read, so that nobody is known to be absent, and why.
    pub unreadable: Vec<(usize, String)>,
}

impl Attempt {
    pub fn by(author: Person) -> Self {
        Self { authors: vec![author], ..Self::default() }
    }
}

impl Unmatched {
    pub fn new(path: &str, reason: impl Into<String>) -> Self {
        Self { path: path.into(), reason: reason.into(), superseded: false }
    }
}

impl Intake {
    /// Nobody is known to be absent from `problems` then.
    pub fn cannot_open(&mut self, folder: &Node, cause: &str, problems: impl IntoIterator<Item = usize>) {
        let message = format!("`{}` {cause}", folder.origin);
        self.unreadable.extend(problems.into_iter().map(|problem| (problem, message.clone())));
        self.notices.push(Notice::new(Name::DownloadUnreadable, message).in_file(&folder.origin));
    }

    pub fn ignore(&mut self, node: &Node, reason: &str) {
        self.ignored.push(Fate::new(&node.origin, reason, FateKind::Ignored));
    }

    pub fn pass_over(&mut self, node: &Node, reason: impl Into<String>) {
        self.unmatched.push(Unmatched::new(&node.origin, reason));
    }
}
