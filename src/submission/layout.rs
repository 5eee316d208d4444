//! [`read`]: splits a class's files into attempts, by a site's names or by the plain layouts.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::attempt::{Attempt, Intake, Likeness};
use super::context::Context;
use super::known::{Known, Reading};
use super::node::{Blob, Body, Node};
use super::shape::{self, Shape};
use super::{clutter, limits, names, sites, zips};
use crate::fault::Fault;
use crate::people::Person;

const NO_WORK: &str = "is no student's work";

/// What the folders above say about a folder of students.
#[derive(Clone, Copy)]
struct Level {
    /// Everything here is for this problem.
    problem: Option<usize>,
    /// The problem of files that name none.
    default: Option<usize>,
    zipped: bool,
    depth: usize,
}

struct Reader<'a> {
    context: &'a Context<'a>,
    intake: Intake,
    downloads: usize,
}

pub fn read<'a>(context: &'a Context<'a>, root: &Node) -> Result<Intake, Fault> {
    let catalog = &context.catalog;
    let default = (catalog.problems.len() == 1).then_some(0);
    let mut reader = Reader { context, intake: Intake::default(), downloads: 0 };
    let level = Level { problem: None, default, zipped: matches!(root.body, Body::Zip(_)), depth: 0 };
    if root.is_container() {
        reader.read_class(root, context.opener.list(root)?, level);
    } else {
        reader.read_one_file(root, level);
    }
    Ok(reader.intake)
}

impl Reader<'_> {
    fn read_one_file(&mut self, file: &Node, level: Level) {
        let catalog = &self.context.catalog;
        let stem = self.context.stem_of(file);
        if self.read_site(file, std::slice::from_ref(file), level) {
            return;
        }
        let is_problems = catalog.named(stem).is_some();
        let split = if is_problems { None } else { catalog.split_student(stem, false) };
        let problem = split.map(|(_, problem)| problem).or(catalog.mentioned(stem)).or(level.default);
        if problem.is_none() {
            return self.intake.pass_over(file, "names no problem");
        }
        let student = split.map_or(stem, |(student, _)| student);
        let nodes = vec![Node { problem, ..file.clone() }];
        self.add(Attempt { nodes, ..Attempt::by(Person::labelled(student)) }, level);
    }

    fn read_class(&mut self, folder: &Node, children: Vec<Node>, level: Level) {
        let context = self.context;
        let level = Level { default: level.default.or(context.catalog.exact(folder.stem())), ..level };
        if self.read_site(folder, &children, level) {
            return;
        }
        let children = self.with_zips_revealed(children);
        let is_one_tree = level.depth == 0 && shape::is_one_tree(context, &children);
        let wrappers = if is_one_tree { Vec::new() } else { self.wrappers(&children, level) };
        if !wrappers.is_empty() {
            for node in &children {
                if wrappers.iter().any(|wrapper| wrapper.origin == node.origin) {
                    self.descend(node, level);
                } else if context.is_paper(node) {
                    self.intake.ignore(node, NO_WORK);
                } else {
                    self.intake.pass_over(node, "is outside the folder that holds the submissions");
                }
            }
        } else if is_one_tree
            || level.depth == 0 && Shape::of(context, &children, level.default).is_surely_one_student()
        {
            self.add(Attempt { nodes: children, ..Attempt::by(Person::labelled(folder.stem())) }, level);
        } else {
            self.read_rest(children, false, level);
        }
    }

    /// A program's file is left to be opened with its student's work.
    fn with_zips_revealed(&self, nodes: Vec<Node>) -> Vec<Node> {
        let reveal = |node: Node| {
            let mut room = limits::NESTED_DOWNLOAD;
            let may_look = !zips::is_library(&node.name) && !self.context.is_submission(&node);
            may_look.then(|| zips::misnamed(self.context, &node, &mut room)).flatten().unwrap_or(node)
        };
        nodes.into_iter().map(reveal).collect()
    }

    /// Reads what no site claims: other downloads, folders of students, and single students.
    fn read_rest(&mut self, children: Vec<Node>, is_in_download: bool, level: Level) {
        let downloads_before = self.downloads;
        let rest = self.read_downloads_among(children, is_in_download, level);
        let is_beside_download = is_in_download || self.downloads > downloads_before;
        let levels = limits::WRAPPERS.saturating_sub(level.depth + 1);
        if levels == 0 || !is_beside_download && self.context.roster.is_none() {
            return self.read_plain(rest, level);
        }
        let readings = Known::new(self.context, &self.intake.attempts).read(&rest, level.default, levels);
        let mut students = Vec::new();
        let mut in_doubt = HashMap::new();
        for (node, reading) in rest.into_iter().zip(readings) {
            match reading {
                Reading::Class => {
                    self.descend(&node, level);
                    continue;
                }
                // Among plain folders, a student's own may well hold several programs.
                Reading::InDoubt(Likeness::Layout) if !is_beside_download => {}
                Reading::InDoubt(likeness) => _ = in_doubt.insert(node.origin.clone(), likeness),
                Reading::HandIn => {}
            }
            students.push(node);
        }
        let first = self.intake.attempts.len();
        self.read_plain(students, level);
        for attempt in &mut self.intake.attempts[first..] {
            attempt.may_be_class = attempt.nodes.iter().find_map(|node| in_doubt.get(&node.origin).copied());
        }
    }

    /// The children that hold students in turn: a top folder, or one download for each section.
    fn wrappers<'n>(&self, children: &'n [Node], level: Level) -> Vec<&'n Node> {
        let context = self.context;
        let Some(levels_left) = limits::WRAPPERS.checked_sub(level.depth + 1) else { return Vec::new() };
        if let Some(only) = shape::only_container(context, children) {
            let wraps = context.catalog.exact(only.stem()).is_none()
                && shape::is_wrapper(
                    context,
                    only,
                    level.default,
                    level.zipped && level.depth == 0,
                    levels_left,
                );
            return Vec::from_iter(wraps.then_some(only));
        }
        let mut has_classmates = false;
        let as_download = |node: &'n Node| {
            if context.catalog.exact(node.stem()).is_some() || context.is_student(node.stem()) {
                return None;
            }
            let inner = context.opener.list(node).ok()?;
            let attempts = sites::recognise(context, node, &inner)?.intake.attempts;
            has_classmates |= sites::are_classmates(&attempts);
            Some(node)
        };
        let candidates = children.iter().filter(|node| context.is_submission(node));
        let downloads = candidates.map(as_download).collect::<Option<_>>().unwrap_or_default();
        if has_classmates { downloads } else { Vec::new() }
    }

    fn descend(&mut self, folder: &Node, level: Level) {
        match self.context.opener.list(folder) {
            Ok(children) => self.read_class(folder, children, Level { depth: level.depth + 1, ..level }),
            Err(fault) => {
                self.intake.cannot_open(folder, &fault.message, level.problem);
                self.intake.pass_over(folder, fault.message);
            }
        }
    }

    fn read_site(&mut self, folder: &Node, children: &[Node], level: Level) -> bool {
        let Some(download) = sites::recognise(self.context, folder, children) else { return false };
        self.downloads += 1;
        let titled = self.context.catalog.titled(folder.stem()).filter(|_| folder.is_container());
        for mut attempt in download.intake.attempts {
            attempt.download = self.downloads;
            self.add(attempt, Level { default: level.default.or(titled), ..level });
        }
        self.intake.unmatched.extend(download.intake.unmatched);
        self.intake.ignored.extend(download.intake.ignored);
        self.intake.notices.extend(download.intake.notices);
        self.intake.refusal = self.intake.refusal.take().or(download.intake.refusal);
        self.read_rest(self.with_zips_revealed(download.rest), true, level);
        true
    }

    /// Reads the downloads that the teacher put beside other work, and returns that work.
    fn read_downloads_among(&mut self, children: Vec<Node>, is_in_download: bool, level: Level) -> Vec<Node> {
        let context = self.context;
        if level.depth + 1 >= limits::WRAPPERS {
            return children;
        }
        let is_candidate = |node: &&Node| {
            let is_saved = matches!(node.body, Body::Directory(_))
                || matches!(node.body, Body::Zip(Blob::Disk(_))) && !names::is_tar(&node.name);
            is_saved && !context.is_enrolled(node.stem()) && context.catalog.exact(node.stem()).is_none()
        };
        let mut is_certain = is_in_download;
        let mut downloads = HashSet::new();
        let mut damaged = None;
        for node in children.iter().filter(is_candidate) {
            match context.opener.list(node).map(|inner| sites::recognise_by_names(context, node, &inner)) {
                Ok(Some(download)) => {
                    is_certain |= sites::are_classmates(&download.intake.attempts);
                    downloads.insert(node.origin.clone());
                }
                Err(fault) if !node.is_folder() => {
                    damaged = Some(format!("`{}` {}", node.origin, fault.message))
                }
                _ => {}
            }
        }
        if !is_certain {
            return children;
        }
        if let Some(cause) = damaged {
            self.intake.refusal = Some(format!(
                "has a zip beside a download, which may hold anyone's later work: {cause}; fetch it again, or \
                 move it into a folder with its student's id"
            ));
        }
        let (downloads, rest): (Vec<_>, _) =
            children.into_iter().partition(|node| downloads.contains(&node.origin));
        downloads.iter().for_each(|download| self.descend(download, level));
        rest
    }

    fn read_plain(&mut self, children: Vec<Node>, level: Level) {
        let mut students = BTreeMap::<String, Vec<Node>>::new();
        let mut strays = Vec::new();
        let is_problems = |node: &Node| self.context.catalog.exact(node.stem()).is_some();
        let among_students = children.iter().any(|node| node.is_folder() && !is_problems(node));
        for node in children {
            if let Some(problem) = self.problem_of_folder(&node, level, among_students) {
                self.descend(&node, Level { problem: Some(problem), default: Some(problem), ..level });
            } else if let Some((student, problem)) = self.author_of(&node, level) {
                let name = if node.is_folder() && problem.is_none() { "" } else { &node.name };
                students.entry(student.into()).or_default().push(Node { problem, ..node.renamed(name) });
            } else {
                strays.push(node);
            }
        }
        for node in strays {
            // `ada.h` and `ada_util.h` go with `ada_fire.c`.
            let stem = node.stem();
            let starts = [stem].into_iter().chain(stem.rmatch_indices('_').map(|(at, _)| &stem[..at]));
            let owner = starts.into_iter().find(|start| students.contains_key(*start)).map(str::to_owned);
            match owner.and_then(|owner| students.get_mut(&owner)) {
                Some(nodes) => nodes.push(node),
                None if clutter::is_leftover(&node.name) || self.context.is_paper(&node) => {
                    self.intake.ignore(&node, NO_WORK)
                }
                None => self.intake.pass_over(&node, self.why_stray(&node)),
            }
        }
        for (student, nodes) in students {
            self.add(Attempt { nodes, ..Attempt::by(Person::labelled(&student)) }, level);
        }
    }

    /// The problem whose `PROBLEM/STUDENT` folder this is.
    fn problem_of_folder(&self, node: &Node, level: Level, among_students: bool) -> Option<usize> {
        let context = self.context;
        let is_link = matches!(node.body, Body::Flawed(_)) && names::extension(&node.name).is_empty();
        if !node.is_container() && !is_link {
            return None;
        }
        let problem = context.catalog.exact(node.stem())?;
        let is_nested_too_far =
            level.depth >= limits::WRAPPERS || level.problem.is_some_and(|outer| outer != problem);
        // With problems `1` and `2`, `1/` may also be student 1.
        let is_student = || {
            let children = context.opener.list(node).unwrap_or_default();
            Shape::of(context, &children, None).is_surely_one_student()
                || (level.problem.is_some() && among_students)
        };
        if is_nested_too_far || (among_students && is_student()) { None } else { Some(problem) }
    }

    /// Whose a folder or loose file is, and which problem its place or name gives it to.
    fn author_of<'n>(&self, node: &'n Node, level: Level) -> Option<(&'n str, Option<usize>)> {
        let context = self.context;
        let stem = self.context.stem_of(node);
        let enrolled = context.is_enrolled(stem);
        let is_work = context.is_submission(node) || context.is_misplaced_work(node);
        let is_by_product = context.catalog.is_header(&node.name) || clutter::is_leftover(&node.name);
        if node.name.contains('/') || !is_work && is_by_product {
            return None;
        }
        let is_unopened =
            matches!(node.body, Body::Flawed(_)) && context.catalog.language(&node.name).is_none();
        let may_hold_several =
            node.is_container() || names::is_other_archive(&node.name) && is_work || is_unopened && is_work;
        let split = context.catalog.split_student(stem, level.default.is_none() && !may_hold_several);
        let by_roster =
            || context.catalog.split_student(stem, true).filter(|(own, _)| context.is_student(own));
        let split = split.or_else(by_roster);
        // `student_1/` is far likelier a student than a student's answer to problem 1.
        let split = split.filter(|&(student, problem)| {
            !enrolled
                && context.catalog.named(stem).is_none()
                && level.problem.is_none_or(|outer| outer == problem)
                && (!may_hold_several
                    || !names::is_short(&stem[student.len() + 1..])
                    || context.is_enrolled(student))
        });
        match split {
            Some((student, problem)) => Some((student, Some(problem))),
            None if may_hold_several => Some((stem, None)),
            None if enrolled => Some((stem, level.default)),
            None if is_work => level.default.map(|problem| (stem, Some(problem))),
            None => None,
        }
    }

    fn why_stray(&self, node: &Node) -> String {
        match &node.body {
            Body::Flawed(fault) => fault.message.clone(),
            _ if !self.context.is_submission(node) => "is not a program, and belongs to no student".into(),
            _ if self.context.catalog.named(node.stem()).is_some() => {
                "names no student; call it STUDENT_PROBLEM".into()
            }
            _ => "names no problem; call it STUDENT_PROBLEM".into(),
        }
    }

    fn add(&mut self, mut attempt: Attempt, level: Level) {
        attempt.default_problem = level.problem.or(attempt.default_problem).or(level.default);
        attempt.nodes.iter_mut().for_each(|node| node.problem = level.problem.or(node.problem));
        self.intake.attempts.push(attempt);
    }
}
