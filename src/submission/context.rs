//! [`Context`]: what every step of discovery looks things up in.

use super::clutter;
use super::names::{self, Catalog};
use super::node::{Body, Node, Opener};
use super::roster::Roster;
use crate::people::Match;
use crate::sheet;
use crate::text::is_among;

const PAPERS: &str = "readme statement notes assignment problem problems handout instructions rubric syllabus \
    roster grades scores report homework hw index";

pub struct Context<'a> {
    pub opener: Opener<'a>,
    pub catalog: Catalog<'a>,
    pub roster: Option<&'a Roster>,
    /// The name of the one that is graded.
    pub assignment: Option<&'a str>,
}

impl Context<'_> {
    pub fn is_enrolled(&self, label: &str) -> bool {
        self.roster.is_some_and(|roster| roster.knows(label))
    }

    pub fn is_group(&self, label: &str) -> bool {
        self.roster.is_some_and(|roster| matches!(roster.by_label(label), Match::Group(_)))
    }

    /// Whether the roster has it, and not as a group's name.
    pub fn is_student(&self, label: &str) -> bool {
        self.roster.is_some_and(|roster| !matches!(roster.by_label(label), Match::Unknown | Match::Group(_)))
    }

    /// A folder's name, or a file's without its extensions.
    pub fn stem_of<'n>(&self, node: &'n Node) -> &'n str {
        if node.is_container() { node.stem() } else { self.catalog.source_stem(&node.name) }
    }

    /// Whether it is, or may hold, a program. What cannot be looked at counts, so that it gets a row.
    pub fn is_submission(&self, node: &Node) -> bool {
        let name = self.catalog.without_txt(&node.name).unwrap_or(&node.name);
        let is_source = self.catalog.language(name).is_some();
        let extension = names::extension(&node.name);
        match &node.body {
            Body::File(_) if is_source => true,
            Body::File(_) if clutter::is_leftover(&node.name) => false,
            Body::File(blob) => blob.is_executable().unwrap_or(extension.is_empty()),
            Body::Flawed(_) => {
                !node.name.contains('/') && (is_source || extension.is_empty() || names::is_archive(name))
            }
            _ => true,
        }
    }

    /// Whether it is one of the course's or the site's own files, such as `README.md` or `scores.csv`.
    pub fn is_paper(&self, node: &Node) -> bool {
        !self.is_submission(node) && sheet::words(node.stem()).iter().all(|word| is_among(word, PAPERS))
    }

    /// Whether it is what a student hands in by mistake, such as `ada.pdf`, and not the course's own paper.
    pub fn is_misplaced_work(&self, node: &Node) -> bool {
        let is_paper = sheet::words(node.stem()).iter().any(|word| is_among(word, PAPERS));
        (clutter::describe(&names::extension(&node.name)).is_some() || names::is_other_archive(&node.name))
            && !is_paper
            && self.catalog.named(node.stem()).is_none()
    }
}
