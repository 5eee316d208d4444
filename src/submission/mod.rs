//! [`Class`]: who handed in which program, found by [`discover`] in a folder, a zip or one file.
//!
//! `layout` and `sites` split the tree into hand-ins; `gather` lists each one's files; `choose` and
//! `program` make a program of them per problem; `class` joins the authors to the roster.

mod choose;
mod class;
mod clutter;
mod gather;
mod handin;
mod layout;
mod limits;
mod names;
mod program;
pub mod roster;
mod scan;
mod shape;
mod sites;
#[cfg(test)]
mod tests;
mod tree;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, bail};

pub use handin::{Person, Site};

use crate::archive;
use crate::language::sources::{FileKind, Sources};
use layout::Context;
use names::Catalog;
use roster::Roster;
use tree::{Blob, Body, Node, Tree};

#[derive(Clone, Debug)]
pub struct ProblemNames {
    pub id: String,
    pub aliases: Vec<String>,
    /// The files that the course adds to each build. With any, a submission needs no entry point.
    pub supplied: Vec<String>,
    /// The modules that the supplied scripts may import.
    pub imported: Vec<String>,
}

pub struct Search<'a> {
    /// A folder, a zip or one file.
    pub path: &'a Path,
    pub problems: &'a [ProblemNames],
    /// Of two languages with one extension, the first is taken.
    pub kinds: &'a [FileKind],
    pub roster: Option<&'a Path>,
    /// An empty private folder to unpack into, which must outlive the use of the result.
    pub scratch: &'a Path,
    /// Canonical folders to pass over if they lie inside `path`.
    pub exclude: &'a [PathBuf],
}

#[derive(Debug)]
pub struct Class {
    /// In natural order of their ids, which are unique.
    pub students: Vec<Student>,
    /// One per student and problem: the first student's in the problems' order, then the second's.
    pub submissions: Vec<Submission>,
    pub unmatched: Vec<Unmatched>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Student {
    pub id: String,
    pub name: String,
    pub email: Option<String>,
    /// Moodle's participant number or Canvas's user id.
    pub site_id: Option<String>,
    /// Handed something in, but could not be found on the roster.
    pub stranger: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Unmatched {
    /// Relative to the submissions, as handed in.
    pub path: String,
    pub reason: String,
}

#[derive(Clone, Debug)]
pub struct Submission {
    pub student: usize,
    pub problem: usize,
    pub late: bool,
    /// Which file was chosen and why. The student reads these, so they name nobody else.
    pub notes: Vec<String>,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    Program(Sources),
    /// Nothing that can be graded; says what was found.
    Missing(String),
    /// Our side cannot read it, so it must not count as a zero.
    Unreadable(String),
}

/// Fails only when nothing sensible can be graded. One student's fault ends in that student's row.
pub fn discover(search: &Search) -> Result<Class> {
    let shown = search.path.display();
    let path =
        search.path.canonicalize().with_context(|| format!("cannot find the submissions at {shown}"))?;
    let roster = search.roster.map(Roster::read).transpose()?;
    let ours = search.roster.into_iter().chain([search.scratch]).filter_map(|path| path.canonicalize().ok());
    let context = Context {
        tree: Tree::new(search.scratch, ours.chain(search.exclude.iter().cloned()).collect()),
        catalog: Catalog::new(search.problems, search.kinds),
        roster: roster.as_ref(),
    };
    let root = root(search.path, path).with_context(|| format!("cannot read {shown}"))?;
    let intake = layout::read(&context, &root).map_err(|flaw| {
        anyhow!("{shown} {}; check it or fetch it again, or give an unpacked copy", flaw.reason())
    })?;
    if intake.handins.is_empty() {
        let example = intake.unmatched.first().map(|file| format!(" (`{}` {})", file.path, file.reason));
        let problem = search.problems.first().map_or("PROBLEM", |problem| &problem.id);
        bail!(
            "no submissions were found in {shown}{}; give a course site's download, or files named as in \
             STUDENT/{problem}.cpp, {problem}/STUDENT.cpp or STUDENT_{problem}.cpp",
            example.unwrap_or_default()
        );
    }
    Ok(class::assemble(&context, intake))
}

/// The path that the user typed is the one link that is followed.
fn root(typed: &Path, real: PathBuf) -> Result<Node> {
    let name = tree::file_name(if typed.file_name().is_some() { typed } else { &real });
    let kind = fs::metadata(&real)?.file_type();
    let body = if kind.is_dir() {
        Body::Directory(real)
    } else if !kind.is_file() {
        bail!("it is neither a folder nor a regular file; save it as a file first");
    } else if archive::is_zip(&real) && clutter::describe(&names::extension(&name)).is_none() {
        Body::Zip(Blob::Disk(real))
    } else {
        Body::File(Blob::Disk(real))
    };
    let mut root = Node::new(&name, "", body);
    if root.is_container() {
        root.origin.clear();
    }
    Ok(root)
}
