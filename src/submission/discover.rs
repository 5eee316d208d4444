//! [`discover`]: the class in a folder, a zip or one file.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, bail};

use super::context::Context;
use super::names::{self, Catalog};
use super::node::{Blob, Body, Node, Opener};
use super::roster::Roster;
use super::{Class, ProblemNames, class, clutter, layout, pattern};
use crate::archive;
use crate::course::{DatesSheet, Layout, Terms};
use crate::encoding::{self, Encoding};
use crate::language::sources::FileKind;
use crate::notice::{Name, Notice};
use crate::people::Site;

pub struct Request<'a> {
    /// Each is a folder, a zip or one file. There is one at least.
    pub paths: &'a [PathBuf],
    pub problems: &'a [ProblemNames],
    /// Of two languages with one extension, the first is taken.
    pub kinds: &'a [FileKind],
    pub roster: Option<&'a Path>,
    /// With it, nothing about the layout is guessed.
    pub layout: Option<&'a Layout>,
    /// These two decide which attempts are past the cut-off.
    pub terms: Option<&'a Terms>,
    pub dates: Option<&'a DatesSheet>,
    /// Of names, sources and the roster, where they are not Unicode.
    pub encoding: Option<Encoding>,
    /// An empty private folder to unpack into, which must outlive the use of the result.
    pub scratch: &'a Path,
    /// Canonical folders to pass over if they lie inside `path`.
    pub exclude: &'a [PathBuf],
}

/// Fails only when nothing sensible can be graded. One student's fault ends in that student's row.
pub fn discover(request: &Request) -> Result<Class> {
    let shown = request.paths[0].display();
    let path =
        request.paths[0].canonicalize().with_context(|| format!("cannot find the submissions at {shown}"))?;
    let roster = request.roster.map(|path| Roster::read(path, request.encoding)).transpose()?;
    if let Some((roster, path)) = roster.as_ref().zip(request.roster)
        && request.terms.is_some_and(|terms| terms.due.is_some())
        && let Some((row, why)) =
            roster.members.iter().find_map(|own| Some((own.row, own.bad_time.as_ref()?)))
    {
        let place = roster.sheet.place(&roster.sheet.rows[row]);
        bail!("{}, {place}: {why}; or use the worksheet as Moodle wrote it", path.display());
    }
    let ours =
        request.roster.into_iter().chain([request.scratch]).filter_map(|path| path.canonicalize().ok());
    let excluded = ours.chain(request.exclude.iter().cloned()).collect();
    let opener = Opener::new(request.scratch, excluded, request.encoding);
    let catalog = Catalog::new(request.problems, request.kinds);
    let context = Context { opener, catalog, roster: roster.as_ref() };
    let root =
        root(&request.paths[0], path, request.encoding).with_context(|| format!("cannot read {shown}"))?;
    let intake = match request.layout {
        Some(layout) => pattern::read(&context, &root, layout),
        None => layout::read(&context, &root),
    };
    let intake = intake
        .map_err(|fault| anyhow!("{shown} {fault}; check it or fetch it again, or give an unpacked copy"))?;
    if let (Some(layout), []) = (request.layout, &intake.attempts[..]) {
        let example = intake.unmatched.first().map(|file| format!(", not even `{}`", file.path));
        let advice = "the layout must match from the start of each path; write */ for a folder of any name";
        bail!("no path in {shown} fits the layout `{layout}`{}; {advice}", example.unwrap_or_default());
    }
    if intake.attempts.is_empty() {
        let example = intake.unmatched.first().map(|file| format!(" (`{}` {})", file.path, file.reason));
        let problem = request.problems.first().map_or("PROBLEM", |problem| &problem.id);
        bail!(
            "no submissions were found in {shown}{}; give a course site's download, or files named as in \
             STUDENT/{problem}.cpp, {problem}/STUDENT.cpp or STUDENT_{problem}.cpp",
            example.unwrap_or_default()
        );
    }
    let mut class = class::assemble(&context, intake, request.terms.cloned(), request.dates)?;
    class.notices.extend(context.opener.guesses.take());
    if let Some((roster, path)) = roster.zip(request.roster) {
        class.notices.extend(roster.sheet.notices(path));
        if request.terms.is_some()
            && roster.site == Some(Site::Moodle)
            && roster.sheet.column("duedate").is_some()
        {
            let advice = "put a student's own deadline into the assignment's `dates`";
            let text = format!("the column of due dates in {} is not read; {advice}", path.display());
            class.notices.push(Notice::new(Name::SheetPartUnread, text).in_file(path.display()));
        }
    }
    Ok(class)
}

/// The path that the user typed is the one link that is followed.
fn root(typed: &Path, real: PathBuf, stated: Option<Encoding>) -> Result<Node> {
    let name = typed.file_name().or(real.file_name()).unwrap_or_default().as_encoded_bytes();
    let name = encoding::decode(name, stated).text.into_owned();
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
