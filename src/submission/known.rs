//! [`Known`]: the names of the class's students, which show whether a folder among theirs holds several of them.

use std::collections::HashSet;

use super::attempt::Attempt;
use super::context::Context;
use super::node::Node;
use super::shape::Shape;
use super::sites;
use crate::sheet::loose_identifier;

pub struct Known<'a> {
    context: &'a Context<'a>,
    /// What the downloads call their students. It is empty where the roster says.
    in_downloads: HashSet<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Whose {
    OneStudents,
    /// It is laid out as a class, but no name in it is known.
    Unclear,
    /// It is a folder of students, as `late/` is with `late/Ada Quill/`.
    Classmates,
    /// It is such a folder or a group's work, since it has a group's name.
    Section,
}

impl<'a> Known<'a> {
    pub fn new(context: &'a Context<'a>, attempts: &[Attempt]) -> Self {
        let from_sites = attempts.iter().filter(|attempt| attempt.download > 0 && context.roster.is_none());
        let words = from_sites.flat_map(|attempt| &attempt.authors).flat_map(|author| author.words());
        Self { context, in_downloads: words.map(loose_identifier).collect() }
    }

    /// With a `default` problem, a source need name none to be a submission. Names are looked for in so many `levels`.
    pub fn whose(&self, node: &Node, default: Option<usize>, levels: usize) -> Whose {
        let context = self.context;
        if !node.is_container() || context.catalog.exact(node.stem()).is_some() {
            return Whose::OneStudents;
        }
        let is_groups = context.roster.is_some_and(|roster| roster.is_group(node.stem()));
        if !is_groups && self.has(node.stem()) {
            return Whose::OneStudents;
        }
        let children = context.opener.list(node).unwrap_or_default();
        match self.whose_contents(node, &children, default, levels) {
            whose if !is_groups => whose,
            Whose::Classmates if self.is_download(node, &children) => Whose::Classmates,
            Whose::Classmates => Whose::Section,
            _ => Whose::OneStudents,
        }
    }

    fn whose_contents(&self, node: &Node, children: &[Node], default: Option<usize>, levels: usize) -> Whose {
        let context = self.context;
        let work = Vec::from_iter(children.iter().filter(|child| context.is_submission(child)));
        let (programs, others): (Vec<&Node>, Vec<_>) =
            work.iter().partition(|child| context.catalog.named(context.stem_of(child)).is_some());
        let programs = programs.iter().filter(|child| !child.is_container()).count();
        let students = others.iter().filter(|child| self.is_students(context.stem_of(child))).count();
        if students > programs || self.is_download(node, children) {
            return Whose::Classmates;
        }
        let shape = Shape::of(context, children, default);
        if programs > 0 || shape.has_own_program() {
            return Whose::OneStudents;
        }
        let mut whose = if shape.may_be_several() { Whose::Unclear } else { Whose::OneStudents };
        for child in work.iter().filter(|child| child.is_container() && levels > 1) {
            let inner = context.opener.list(child).unwrap_or_default();
            match self.whose_contents(child, &inner, default, levels - 1) {
                Whose::Classmates => return Whose::Classmates,
                // Zipping a folder adds a level.
                inner if work.len() == 1 => whose = inner,
                _ => {}
            }
        }
        whose
    }

    fn is_download(&self, node: &Node, children: &[Node]) -> bool {
        let Some(download) = sites::recognise_by_names(self.context, node, children) else { return false };
        let attempts = &download.intake.attempts;
        sites::are_classmates(attempts) || self.has(&attempts[0].authors[0].name)
    }

    fn is_students(&self, stem: &str) -> bool {
        let student = self.context.catalog.split_student(stem, true).map(|(student, _)| student);
        let roster = self.context.roster;
        let is_one = |label: &str| self.has(label) && !roster.is_some_and(|roster| roster.is_group(label));
        is_one(stem)
            || student.is_some_and(is_one)
            || roster.is_some_and(|roster| !roster.mentioned_in(stem).is_empty())
    }

    fn has(&self, label: &str) -> bool {
        self.context.is_enrolled(label) || self.in_downloads.contains(&loose_identifier(label))
    }
}
