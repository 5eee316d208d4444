//! [`read`]: the attempts in all of an assignment's paths, each of which is read as it would be alone.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, bail};
use itertools::Itertools;

use super::attempt::{Attempt, Intake};
use super::context::Context;
use super::node::{Blob, Body, Node};
use super::{clutter, layout, names, pattern, repeats};
use crate::archive;
use crate::course::Layout;
use crate::encoding::{self, Encoding};
use crate::people::Person;

/// The id of a student whose work is graded alone.
pub const ONE_STUDENT: &str = "you";

/// One of the paths that the teacher gave.
pub struct Given<'a> {
    pub typed: &'a Path,
    pub real: PathBuf,
    /// What notes and notices call it. It is empty if there is no other.
    pub label: String,
}

pub fn find(paths: &[PathBuf]) -> Result<Vec<Given<'_>>> {
    let mut parents = paths.iter().take(1).flat_map(|first| first.ancestors().skip(1));
    let shared = parents.find(|parent| paths.iter().all(|path| path.starts_with(parent) && path != parent));
    let mut found: Vec<Given> = Vec::new();
    for typed in paths {
        let shown = typed.display();
        let real = typed.canonicalize().with_context(|| format!("cannot find the submissions at {shown}"))?;
        if let Some(other) = found.iter().find(|other| other.real == real) {
            bail!("{} and {shown} are the same submissions; list them once", other.typed.display());
        }
        let own_part = shared.and_then(|parent| typed.strip_prefix(parent).ok()).unwrap_or(typed);
        let label = if paths.len() > 1 { own_part.components().as_path() } else { Path::new("") };
        found.push(Given { typed, real, label: label.display().to_string() });
    }
    Ok(found)
}

/// Fails if no path has work, or if one has programs of which none is anybody's.
pub fn read(context: &Context, paths: &[Given], layout: Option<&Layout>) -> Result<Intake> {
    let mut all = Intake::default();
    for (index, path) in paths.iter().enumerate() {
        let shown = path.typed.display();
        let root = root(path, context.opener.encoding).with_context(|| format!("cannot read {shown}"))?;
        let intake = match layout {
            Some(layout) => pattern::read(context, &root, layout),
            None => layout::read(context, &root),
        };
        let intake = intake.map_err(|fault| {
            anyhow!("{shown} {fault}; check it or fetch it again, or give an unpacked copy")
        })?;
        if let Some(refusal) = &intake.refusal {
            bail!("{shown} {refusal}");
        }
        if intake.attempts.is_empty() && has_lost_work(context, &root, &intake) {
            return Err(nothing_found(context, std::slice::from_ref(path), layout, &intake));
        }
        all.append(intake, index);
    }
    if all.attempts.is_empty() {
        return Err(nothing_found(context, paths, layout, &all));
    }
    if paths.len() > 1 {
        repeats::remove(context, &mut all);
    }
    Ok(all)
}

pub fn read_one_student(context: &Context, path: &Given) -> Result<Intake> {
    let root = root(path, context.opener.encoding)
        .with_context(|| format!("cannot read {}", path.typed.display()))?;
    // The name of a student's folder says nothing about the problem.
    let node = if root.is_folder() { root.renamed("") } else { root };
    let default_problem = (context.catalog.problems.len() == 1).then_some(0);
    let attempt =
        Attempt { nodes: vec![node], default_problem, ..Attempt::by(Person::labelled(ONE_STUDENT)) };
    Ok(Intake { attempts: vec![attempt], ..Intake::default() })
}

fn has_lost_work(context: &Context, root: &Node, intake: &Intake) -> bool {
    let nodes = match root.is_container() {
        true => context.opener.list(root).unwrap_or_default(),
        false => vec![root.clone()],
    };
    !intake.unmatched.is_empty() && nodes.iter().any(|node| context.is_submission(node))
}

fn nothing_found(
    context: &Context,
    paths: &[Given],
    layout: Option<&Layout>,
    intake: &Intake,
) -> anyhow::Error {
    let shown = paths.iter().map(|path| path.typed.display()).join(" or ");
    if let Some(layout) = layout {
        let example = intake.unmatched.first().map(|file| format!(", not even `{}`", file.path));
        let example = example.unwrap_or_default();
        let advice = "the layout must match from the start of each path; write */ for a folder of any name";
        return anyhow!("no path in {shown} fits the layout `{layout}`{example}; {advice}");
    }
    let example = intake.unmatched.first().map(|file| format!(" (`{}` {})", file.path, file.reason));
    let problem = context.catalog.problems.first().map_or("PROBLEM", |problem| &problem.id);
    anyhow!(
        "no submissions were found in {shown}{}; give a course site's download, or files named as in \
         STUDENT/{problem}.cpp, {problem}/STUDENT.cpp or STUDENT_{problem}.cpp",
        example.unwrap_or_default()
    )
}

/// The path that the user typed is the one link that is followed.
fn root(path: &Given, stated: Option<Encoding>) -> Result<Node> {
    let name = path.typed.file_name().or(path.real.file_name()).unwrap_or_default().as_encoded_bytes();
    let name = encoding::decode(name, stated).text.into_owned();
    let real = path.real.clone();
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
    if root.is_container() || !path.label.is_empty() {
        root.origin.clone_from(&path.label);
    }
    Ok(root)
}
