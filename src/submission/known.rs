//! [`Known`]: the names of the class's students, which show whether a folder among theirs holds several of them.

use std::collections::HashSet;

use itertools::Itertools;

use super::attempt::{Attempt, Likeness};
use super::context::Context;
use super::node::Node;
use super::shape::Shape;
use super::{names, sites};
use crate::people::Match;
use crate::sheet::{is_digits, loose_identifier, words};

pub struct Known<'a> {
    context: &'a Context<'a>,
    /// What the downloads call their students. It is empty where the roster says.
    in_downloads: HashSet<String>,
}

/// How something that lies among the students is read.
pub enum Reading {
    HandIn,
    /// As a hand-in, which may yet be several students'.
    InDoubt(Likeness),
    Class,
}

/// What a folder or zip seems to hold. The later, the more it is like a class.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Contents {
    Program,
    /// It is laid out as a class, but no name in it is known.
    Unclear,
    /// Work under one student's name, as in `late/Ada Quill/`.
    Student,
    Students,
    Download,
}

impl<'a> Known<'a> {
    pub fn new(context: &'a Context<'a>, attempts: &[Attempt]) -> Self {
        let from_sites = attempts.iter().filter(|attempt| attempt.download > 0 && context.roster.is_none());
        let labels = from_sites.flat_map(|attempt| &attempt.authors).flat_map(|author| author.labels());
        Self { context, in_downloads: labels.map(loose_identifier).collect() }
    }

    /// With a `default` problem, a source need name none to be a submission. Names are looked for in so many `levels`.
    pub fn read(&self, nodes: &[Node], default: Option<usize>, levels: usize) -> Vec<Reading> {
        let look = |node: &Node| (self.contents(node, default, levels), self.context.is_group(node.stem()));
        let found = Vec::from_iter(nodes.iter().map(look));
        // A team's upload often has its sender's name, which says little until another group shows itself a section.
        let has_sections =
            found.iter().any(|&(contents, is_group)| is_group && contents >= Contents::Students);
        let reading = |(contents, is_group): (Contents, bool)| match contents {
            Contents::Program => Reading::HandIn,
            Contents::Download => Reading::Class,
            Contents::Unclear if !is_group => Reading::InDoubt(Likeness::Layout),
            _ if !is_group => Reading::Class,
            Contents::Student | Contents::Students if has_sections => Reading::InDoubt(Likeness::Section),
            _ => Reading::InDoubt(Likeness::GroupOfPrograms),
        };
        found.into_iter().map(reading).collect()
    }

    fn contents(&self, node: &Node, default: Option<usize>, levels: usize) -> Contents {
        let stem = node.stem();
        let is_claimed = self.context.catalog.exact(stem).is_some() || self.has(stem);
        if !node.is_container() || is_claimed {
            return Contents::Program;
        }
        self.look_into(node, &self.members_names(stem), default, levels)
    }

    /// The first names and surnames in the group of this name. Within its folder, one of them is enough to say who.
    fn members_names(&self, label: &str) -> HashSet<String> {
        let Some(roster) = self.context.roster else { return HashSet::new() };
        let Match::Group(members) = roster.by_label(label) else { return HashSet::new() };
        let all = members.into_iter().flat_map(|member| words(&roster.members[member].name));
        all.filter(|word| word.len() > 1 && !is_digits(word)).collect()
    }

    fn look_into(
        &self,
        node: &Node,
        members: &HashSet<String>,
        default: Option<usize>,
        levels: usize,
    ) -> Contents {
        let context = self.context;
        let mut work = context.opener.list(node).unwrap_or_default();
        if self.is_download(node, &work) {
            return Contents::Download;
        }
        work.retain(|child| context.is_submission(child));
        let is_programs = |stem: &str| context.catalog.named(stem).is_some() || names::is_main(stem);
        let (programs, others): (Vec<&Node>, Vec<_>) =
            work.iter().partition(|child| is_programs(context.stem_of(child)));
        let programs = programs.iter().filter(|child| !child.is_container()).count();
        let is_members =
            |stem: &&str| !names::is_draft(stem) && words(stem).iter().any(|word| members.contains(word));
        let stems = others.iter().map(|child| context.stem_of(child));
        let students =
            stems.filter_map(|stem| self.student_of(stem).or(Some(stem).filter(is_members))).unique().count();
        // In a section's folder, a file without a name is only one more student's.
        if students > programs || students > 0 && context.is_group(node.stem()) {
            return if students > 1 { Contents::Students } else { Contents::Student };
        }
        if programs > 0 || Shape::of(context, &work, default).has_own_program() {
            return Contents::Program;
        }
        work.retain(|child| !names::is_draft(context.stem_of(child)));
        let folders = work.iter().filter(|child| child.is_container() && levels > 1);
        let inner = folders.map(|child| self.look_into(child, members, default, levels - 1)).max();
        let own = if Shape::of(context, &work, default).may_be_several() {
            Contents::Unclear
        } else {
            Contents::Program
        };
        inner.into_iter().fold(own, Contents::max)
    }

    fn is_download(&self, node: &Node, children: &[Node]) -> bool {
        let Some(download) = sites::recognise_by_names(self.context, node, children) else { return false };
        let attempts = &download.intake.attempts;
        sites::are_classmates(attempts) || self.has(&attempts[0].authors[0].name)
    }

    /// The part of a name that says whose work it is, if it has one.
    fn student_of<'s>(&self, stem: &'s str) -> Option<&'s str> {
        let split = self.context.catalog.split_student(stem, true).map(|(student, _)| student);
        let mentions = || self.context.roster.is_some_and(|roster| !roster.mentioned_in(stem).is_empty());
        split.filter(|student| self.has(student)).or_else(|| (self.has(stem) || mentions()).then_some(stem))
    }

    fn has(&self, label: &str) -> bool {
        self.context.is_student(label) || self.in_downloads.contains(&loose_identifier(label))
    }
}
