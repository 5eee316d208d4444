//! [`Attempt`]: what one student or group handed in at one time, and the [`Intake`] of them all.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::fate::{Fate, FateKind};
use super::node::Node;
use crate::course::time::Time;
use crate::notice::{Name, Notice, Notices};
use crate::text::id_and_name;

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

/// Someone as a download or a report knows them, before the roster is asked.
#[derive(Clone, Default)]
pub struct Person {
    /// Equal for two hand-ins only if they are certainly by the same person.
    pub key: String,
    /// What they are called in reports when no roster says better.
    pub id: String,
    pub name: String,
    pub email: Option<String>,
    /// The site whose number `id` is. Such a number says nothing about a student number.
    pub site: Option<Site>,
    /// Student numbers and logins.
    pub handles: Vec<String>,
    /// Which download they are in, within which site numbers are comparable.
    pub download: usize,
}

/// Whose numbers a student's `site_id` is among.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Site {
    /// It numbers its participants anew for each assignment.
    Moodle,
    Canvas,
    /// Canvas under anonymous grading, whose ids are no user's.
    CanvasAnonymous,
    Brightspace,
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

impl Person {
    /// Known by one word, which may be a student number, a login, an address or a name.
    pub fn labelled(label: &str) -> Self {
        let [key, id, name, handle] = [label; 4].map(String::from);
        Self { key, id, name, handles: vec![handle], ..Self::default() }
    }

    pub fn numbered(site: Site, number: &str, name: &str) -> Self {
        // In another download the number may be somebody else's, or stand for a group.
        let key = format!("{site:?}/{number}/{name}");
        Self { key, id: number.into(), name: name.into(), site: Some(site), ..Self::default() }
    }

    /// For messages to the teacher.
    pub fn label(&self) -> String {
        id_and_name(&self.id, &self.name)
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
