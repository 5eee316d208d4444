//! [`Shape`]: whether a folder looks like a class or like one student's work.
//!
//! `hw1/ada/` and `ada/src/` are the same tree, so only the names in it can tell.

use std::collections::HashSet;

use super::context::Context;
use super::node::Node;
use super::{clutter, names, sites};
use crate::language::sources::is_build_file;
use crate::sheet::{self, key};
use crate::text::is_among;

/// Counts of what a folder holds.
#[derive(Default)]
pub struct Shape {
    /// Sources named after a problem, and problems' folders with a main file.
    problem_named: usize,
    /// Things that any program has, such as `main.c` and `src/`.
    project_parts: usize,
    /// Folders and zips with other names.
    folders: usize,
    /// Different students in `STUDENT_PROBLEM` names, and names that the roster knows.
    students: usize,
    /// Sources that are students' if this is a class, and modules if not.
    either: usize,
}

impl Shape {
    /// With a `default` problem, a source need name none to be a submission.
    pub fn of(context: &Context, children: &[Node], default: Option<usize>) -> Self {
        Self::measure(context, children, default.is_some(), true)
    }

    fn measure(context: &Context, children: &[Node], any_source: bool, descend: bool) -> Self {
        let catalog = &context.catalog;
        let mut shape = Self::default();
        let mut students = HashSet::new();
        let is_source = |name: &str| catalog.language(catalog.without_txt(name).unwrap_or(name)).is_some();
        let counts = |node: &&Node| node.is_container() || is_source(&node.name);
        for node in children.iter().filter(counts) {
            let stem = context.stem_of(node);
            if context.is_enrolled(stem) {
                students.insert(stem);
            } else if node.is_container() && descend && catalog.exact(stem).is_some() {
                let inner =
                    Self::measure(context, &context.opener.list(node).unwrap_or_default(), true, false);
                let own = inner.problem_named + inner.project_parts;
                let others = inner.folders + inner.students;
                if own > 0 && others == 0 && inner.either < 2 {
                    shape.problem_named += 1;
                } else {
                    shape.either += inner.either + others + inner.project_parts;
                }
            } else if node.is_container() {
                shape.project_parts += usize::from(is_project_part(stem));
                shape.folders += usize::from(!is_project_part(stem));
            } else if catalog.named(stem).is_some() {
                shape.problem_named += 1;
            } else if let Some((student, _)) = catalog.split_student(stem, !any_source) {
                students.insert(student);
            } else if is_project_part(stem) {
                shape.project_parts += 1;
            } else {
                shape.either += usize::from(any_source);
            }
        }
        shape.students = students.len();
        shape
    }

    pub fn has_own_program(&self) -> bool {
        self.problem_named + self.project_parts > 0
    }

    /// Whether two things in it could be students' names.
    pub fn may_be_several(&self) -> bool {
        self.folders + self.students + self.either > 1
    }

    /// Whether nothing in it could be a student's name.
    pub fn is_surely_one_student(&self) -> bool {
        self.problem_named > 0 && self.folders + self.students + self.either == 0
    }
}

/// Whether the only folder of a download holds the class, and is not the class's only student.
pub fn is_wrapper(
    context: &Context,
    folder: &Node,
    default: Option<usize>,
    zipped: bool,
    levels_left: usize,
) -> bool {
    let Ok(children) = context.opener.list(folder) else { return false };
    if let Some(download) = sites::recognise(context, folder, &children) {
        return !context.is_student(folder.stem()) || sites::are_classmates(&download.intake.attempts);
    }
    if context.is_enrolled(folder.stem()) || context.catalog.exact(folder.stem()).is_some() {
        return false;
    }
    let shape = Shape::of(context, &children, default);
    let own = shape.problem_named + shape.project_parts;
    let others = shape.folders + shape.students;
    if own > 0 && own >= others && (shape.either < 3 || shape.problem_named > 0) {
        return false;
    }
    // Zipping a folder adds a level, so in a zip the doubt goes to the class.
    let likely = zipped || is_class_name(folder.stem());
    let wraps_another = || {
        let wraps = |inner| is_wrapper(context, inner, default, false, levels_left - 1);
        levels_left > 0 && only_container(context, &children).is_some_and(wraps)
    };
    others > 1 || (likely && others + shape.either > 0) || wraps_another()
}

/// Whether these are the top of one student's tree for `[build]`. A teacher may keep a Makefile beside a class, but
/// its folders then have the names of people.
pub fn is_one_tree(context: &Context, children: &[Node]) -> bool {
    let trees: Vec<_> = context.catalog.problems.iter().filter_map(|problem| problem.tree.as_ref()).collect();
    let is_inner = |node: &Node| {
        let is_named = trees.iter().any(|tree| tree.words.contains(&node.name));
        is_named
            || is_among(&node.name, "bin cmd data internal obj pkg target")
            || is_project_part(node.stem())
    };
    let has_no_student = children
        .iter()
        .all(|node| !context.is_enrolled(context.stem_of(node)) && (!node.is_container() || is_inner(node)));
    !trees.is_empty() && children.iter().any(|node| is_build_file(&node.name)) && has_no_student
}

/// The one folder or zip among `children`, if nothing beside it is a source.
pub fn only_container<'n>(context: &Context, children: &'n [Node]) -> Option<&'n Node> {
    let mut candidates =
        children.iter().filter(|node| context.is_submission(node) || context.is_misplaced_work(node));
    candidates.next().filter(|node| node.is_container() && candidates.next().is_none())
}

fn is_project_part(stem: &str) -> bool {
    const NAMES: &str = "src source include lib doc docs util utils helper helpers common new final \
        scratch tmp temp gen example examples template starter setup";
    let name = key(stem);
    is_among(&name, NAMES)
        || name.strip_prefix('v').is_some_and(sheet::is_digits)
        || names::is_main(stem)
        || (sheet::words(stem).len() == 1 && names::is_draft(stem))
        || clutter::is_build_output(&[stem.to_owned()], |_| false)
}

fn is_class_name(stem: &str) -> bool {
    const WORDS: &str = "submissions students class download export handins abgaben hw homework assignment \
        lab";
    sheet::words(stem).iter().any(|word| is_among(word, WORDS))
}
