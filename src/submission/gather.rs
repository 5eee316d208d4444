//! [`gather`]: lists the files of a hand-in, and gives each to a problem.

use std::collections::HashSet;

use super::attempt::Attempt;
use super::context::Context;
use super::item::{Item, Role, folder_stem};
use super::names::{self, Catalog};
use super::node::{Blob, Body, Node, Owner};
use super::{clutter, disguised, limits, sites, starter, zips};
use crate::archive::ArchiveError;
use crate::encoding::Encoding;
use crate::fault::Fault;
use crate::files::starts_as_executable;
use crate::units::Size;

const HOLDS_CLASS: &str = "holds a course site's download with several students' work, of which none was graded \
    here; take that out, and grade again";

struct Gatherer<'a> {
    context: &'a Context<'a>,
    receipt: Option<String>,
    /// The paths of the libraries that are to be unpacked.
    libraries: &'a [&'a str],
    room: Size,
    /// For the zips under other names, which are written out to see what they hold.
    room_to_look: Size,
    items: Vec<Item>,
    /// Each zip that was unpacked, as a file.
    whole_zips: Vec<Item>,
    folders: Vec<Vec<String>>,
    ignored: Vec<String>,
    entries: usize,
    zips: usize,
    source_bytes: Size,
    guess: Option<Encoding>,
}

pub struct Gathered {
    pub items: Vec<Item>,
    /// The path of each folder, the empty ones too.
    pub folders: Vec<Vec<String>>,
    /// The paths of what was not looked at.
    pub ignored: Vec<String>,
    /// The encoding of the names, if that is a guess.
    pub guess: Option<Encoding>,
}

/// Lists an attempt's files. It fails when there is too much to list, since a part would mislead.
pub fn gather<'a>(context: &'a Context<'a>, attempt: &Attempt) -> Result<Gathered, String> {
    let gathered = gather_with(context, attempt, &[])?;
    // A jar is the work itself where its problem has no source but tests.
    let sources =
        gathered.items.iter().filter(|item| item.language().is_some() && !item.is_draft(&context.catalog));
    let answered: HashSet<_> = sources.flat_map(|item| [item.problem, None]).collect();
    let is_lone = |item: &&Item| zips::is_library(&item.name) && !answered.contains(&item.problem);
    let lone = Vec::from_iter(gathered.items.iter().filter(is_lone).map(|item| item.origin.as_str()));
    if lone.is_empty() { Ok(gathered) } else { gather_with(context, attempt, &lone) }
}

fn gather_with<'a>(
    context: &'a Context<'a>,
    attempt: &Attempt,
    libraries: &'a [&'a str],
) -> Result<Gathered, String> {
    let mut gatherer = Gatherer {
        context,
        receipt: attempt.receipt.clone(),
        libraries,
        room: limits::STUDENT_ARCHIVES,
        room_to_look: limits::STUDENT_ARCHIVES,
        items: Vec::new(),
        whole_zips: Vec::new(),
        folders: Vec::new(),
        ignored: Vec::new(),
        entries: 0,
        zips: 0,
        source_bytes: Size::default(),
        guess: None,
    };
    for node in &attempt.nodes {
        if clutter::is_system_clutter(&node.name) {
            gatherer.ignored.push(node.origin.clone());
        } else {
            gatherer.visit(node, node.problem, &mut Vec::new(), 0)?;
        }
    }
    let Gatherer { mut items, whole_zips, folders, ignored, guess, .. } = gatherer;
    items.extend(zips::wanted_whole(context, &items, whole_zips));
    assign_problems(&context.catalog, &mut items, attempt.default_problem);
    disguised::reveal_notebooks(context, &mut items);
    starter::mark(context, &mut items);
    disguised::reveal(context, &mut items);
    Ok(Gathered { items, folders, ignored, guess })
}

impl Gatherer<'_> {
    fn visit(
        &mut self,
        node: &Node,
        problem: Option<usize>,
        folders: &mut Vec<String>,
        zips_above: usize,
    ) -> Result<(), String> {
        self.entries += usize::from(!clutter::is_leftover(&node.name) || node.is_container());
        self.guess = self.guess.or(node.guess);
        if self.entries > limits::STUDENT_ENTRIES {
            return Err(format!("it holds more than the limit of {} files", limits::STUDENT_ENTRIES));
        }
        let may_look = !zips::is_library(&node.name) || self.libraries.contains(&node.origin.as_str());
        let zip = may_look.then(|| zips::misnamed(self.context, node, &mut self.room_to_look)).flatten();
        let node = zip.as_ref().unwrap_or(node);
        if let Body::Zip(blob) = &node.body {
            let whole = self.item(node, problem, folders, Ok(Role::Other));
            self.whole_zips.push(Item { blob: Some(blob.clone()), is_unpacked_too: true, ..whole });
        }
        let role = match &node.body {
            Body::Flawed(fault) => Err(fault.clone()),
            Body::File(blob) => self.role(&node.name, blob),
            _ => match self.open(node, folders.len(), zips_above) {
                Ok(mut children) => {
                    if let Some(rest) = sites::without_classmates(self.context, node, &children) {
                        children = rest;
                        self.items.push(self.item(node, problem, folders, Err(Fault::machine(HOLDS_CLASS))));
                    }
                    let depth = folders.len();
                    let zips = zips_above + usize::from(!node.is_folder());
                    folders.extend(Some(node.name.clone()).filter(|name| !name.is_empty()));
                    self.folders.push(folders.clone());
                    children.iter().try_for_each(|child| self.visit(child, problem, folders, zips))?;
                    folders.truncate(depth);
                    return Ok(());
                }
                Err(fault) => Err(fault),
            },
        };
        if self.source_bytes > limits::STUDENT_UNPACKED {
            return Err(format!("its sources come to more than the limit of {}", limits::STUDENT_UNPACKED));
        }
        self.items.push(self.item(node, problem, folders, role));
        Ok(())
    }

    fn item(
        &self,
        node: &Node,
        problem: Option<usize>,
        folders: &[String],
        role: Result<Role, Fault>,
    ) -> Item {
        let catalog = &self.context.catalog;
        let may_be_code = node.is_container()
            || names::extension(&node.name).is_empty()
            || names::is_archive(&node.name)
            || catalog.language(&node.name).is_some()
            || catalog.is_header(&node.name);
        Item {
            folders: folders.to_vec(),
            name: node.name.clone(),
            origin: node.origin.clone(),
            role: role.unwrap_or_else(|fault| Role::Flawed { fault, may_be_code }),
            blob: if let Body::File(blob) = &node.body { Some(blob.clone()) } else { None },
            problem,
            named: problem.is_some(),
            home: None,
            handed_in_as: None,
            handed_in_at: None,
            is_untouched: false,
            is_unpacked_too: false,
            generated: clutter::is_build_output(folders, |folder| catalog.exact(folder).is_some()),
        }
    }

    fn open(&mut self, node: &Node, depth: usize, zips_above: usize) -> Result<Vec<Node>, Fault> {
        let refuse =
            |limit: usize, what: &str| Err(limits::exceeded(format!("is past the limit of {limit} {what}")));
        if depth >= limits::FOLDER_NESTING {
            return refuse(limits::FOLDER_NESTING, "folders within folders");
        }
        if !node.is_folder() {
            self.zips += 1;
            if zips_above >= limits::ZIP_NESTING {
                return refuse(limits::ZIP_NESTING, "zips within zips");
            }
            if self.zips > limits::STUDENT_ZIPS {
                return refuse(limits::STUDENT_ZIPS, "zips for a student");
            }
        }
        let mut children = self.context.opener.children(node, Owner::Student, &mut self.room)?;
        let names = Vec::from_iter(children.iter().map(|child| child.name.as_str()));
        let is_ignored = clutter::among(&names, depth == 0);
        let is_left_out =
            |child: &mut Node| is_ignored(&child.name) || self.receipt.as_ref() == Some(&child.origin);
        self.ignored.extend(children.extract_if(.., is_left_out).map(|child| child.origin));
        Ok(children)
    }

    fn role(&mut self, name: &str, blob: &Blob) -> Result<Role, Fault> {
        let catalog = &self.context.catalog;
        if clutter::is_leftover(name) && catalog.language(name).is_none() {
            return Ok(Role::Leftover);
        }
        if names::is_other_archive(name) && catalog.language(name).is_none() {
            return Err(Fault::machine(ArchiveError::Unsupported.to_string()));
        }
        // Reading a few bytes also shows at once whether the file can be read at all.
        let start = blob.head(Size::bytes(4))?;
        let (role, limit) = match catalog.language(name) {
            Some(language) => (Role::Source(language), limits::SOURCE_FILE),
            None if catalog.is_header(name) => (Role::Header, limits::SOURCE_FILE),
            None if starts_as_executable(&start) => (Role::Executable, limits::OTHER_FILE),
            None => return Ok(Role::Other),
        };
        let size = blob.size()?;
        if size > limit {
            return Err(limits::exceeded(format!("is {size}, over the limit of {limit}")));
        }
        if !matches!(role, Role::Executable) {
            self.source_bytes = self.source_bytes + size;
        }
        Ok(role)
    }
}

/// A problem's own folder outranks the file's name, as in `b/a.cpp`; a mere mention does not.
fn assign_problems(catalog: &Catalog, items: &mut [Item], default: Option<usize>) {
    for item in items.iter_mut().filter(|item| item.problem.is_none()) {
        let by_folder = |find: &dyn Fn(&str) -> Option<usize>| {
            let mut inner_first = item.folders.iter().enumerate().rev();
            inner_first.find_map(|(depth, folder)| Some((find(folder_stem(folder))?, Some(depth + 1))))
        };
        // The compiler chose this name, so it does not mean problem A.
        let stem = if matches!(item.name.as_str(), "a.out" | "a.exe") {
            ""
        } else {
            catalog.source_stem(&item.name)
        };
        let found = by_folder(&|name| catalog.named(name))
            .or_else(|| Some((catalog.mentioned(stem)?, None)))
            .or_else(|| by_folder(&|name| catalog.mentioned(name)));
        item.problem = found.map(|(problem, _)| problem).or(default);
        item.home = found.and_then(|(_, home)| home);
        item.named = found.is_some();
    }
    // `fire.zip` may hold `knights.c` as well as `fire.c`.
    let mut answered = vec![false; catalog.problems.len()];
    let mut by_own_name = answered.clone();
    for item in items.iter().filter(|item| item.language().is_some()) {
        if let Some(problem) = item.problem {
            answered[problem] = true;
            by_own_name[problem] |=
                catalog.mentioned(item.stem()) == Some(problem) || names::is_main(item.stem());
        }
    }
    for item in items.iter_mut().filter(|item| item.home.is_some() && item.language().is_some()) {
        let other = catalog.named(item.stem()).filter(|&other| !answered[other]);
        let spare = item.problem.is_some_and(|problem| by_own_name[problem]) || !names::is_short(item.stem());
        if other.is_some() && spare {
            item.problem = other;
            item.home = None;
        }
    }
}
