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

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Whose {
    OneStudents,
    /// It is laid out as a class, but no name in it is known.
    Unclear,
    /// It is a folder of students, as `late/` is with `late/Ada Quill/`.
    Classmates,
}

impl<'a> Known<'a> {
    pub fn new(context: &'a Context<'a>, attempts: &[Attempt]) -> Self {
        let from_sites = attempts.iter().filter(|attempt| attempt.download > 0 && context.roster.is_none());
        let words = from_sites.flat_map(|attempt| &attempt.authors).flat_map(|author| author.words());
        Self { context, in_downloads: words.map(loose_identifier).collect() }
    }

    /// With a `default` problem, a source need name none to be a submission.
    pub fn whose(&self, node: &Node, default: Option<usize>) -> Whose {
        let context = self.context;
        if !node.is_container() || self.has(node.stem()) || context.catalog.exact(node.stem()).is_some() {
            return Whose::OneStudents;
        }
        self.whose_contents(node, default, true)
    }

    fn whose_contents(&self, node: &Node, default: Option<usize>, may_descend: bool) -> Whose {
        let context = self.context;
        let catalog = &context.catalog;
        let children = context.opener.list(node).unwrap_or_default();
        if let Some(download) = sites::recognise_by_names(context, node, &children) {
            let attempts = &download.intake.attempts;
            if sites::are_classmates(attempts) || self.has(&attempts[0].authors[0].name) {
                return Whose::Classmates;
            }
        }
        let work = Vec::from_iter(children.iter().filter(|child| context.is_submission(child)));
        let is_problems = |child: &Node| catalog.named(context.stem_of(child)).is_some();
        let is_students = |child: &Node| {
            let stem = context.stem_of(child);
            let student = catalog.split_student(stem, true).map(|(student, _)| student);
            !is_problems(child) && (self.has(stem) || student.is_some_and(|own| self.has(own)))
        };
        let programs = work.iter().filter(|child| !child.is_container() && is_problems(child)).count();
        if work.iter().filter(|child| is_students(child)).count() > programs {
            return Whose::Classmates;
        }
        let shape = Shape::of(context, &children, default);
        if programs > 0 || shape.has_own_program() {
            return Whose::OneStudents;
        }
        // Zipping a folder adds a level, and so does `PROBLEM/STUDENT`.
        let is_level = |child: &&&Node| {
            may_descend && child.is_container() && (work.len() == 1 || catalog.exact(child.stem()).is_some())
        };
        let inner = work.iter().filter(is_level).map(|child| self.whose_contents(child, default, false));
        let own = if shape.may_be_several() { Whose::Unclear } else { Whose::OneStudents };
        inner.max().unwrap_or(own)
    }

    fn has(&self, label: &str) -> bool {
        self.context.is_enrolled(label) || self.in_downloads.contains(&loose_identifier(label))
    }
}
