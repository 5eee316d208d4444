//! [`discover`]: the class in some folders, zips or files.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::context::Context;
use super::names::Catalog;
use super::node::Opener;
use super::roster::Roster;
use super::{Class, ProblemNames, class, paths};
use crate::course::{DatesSheet, Layout, Terms};
use crate::encoding::Encoding;
use crate::language::sources::FileKind;

pub struct Request<'a> {
    /// Each is a folder, a zip or one file. There is one at least.
    pub paths: &'a [PathBuf],
    pub problems: &'a [ProblemNames],
    /// Of two languages with one extension, the first is taken.
    pub kinds: &'a [FileKind],
    pub roster: Option<&'a Path>,
    /// With it, nothing about the layout is guessed.
    pub layout: Option<&'a Layout>,
    /// Whether all of it is one student's, whatever it looks like.
    pub is_one_student: bool,
    /// These two decide which attempts are past the cut-off.
    pub terms: Option<&'a Terms>,
    pub dates: Option<&'a DatesSheet>,
    /// Of names, sources and the roster, where they are not Unicode.
    pub encoding: Option<Encoding>,
    /// An empty private folder to unpack into, which must outlive the use of the result.
    pub scratch: &'a Path,
    /// Canonical folders to pass over if they lie inside one of `paths`.
    pub exclude: &'a [PathBuf],
}

/// Fails only when nothing sensible can be graded. One student's fault ends in that student's row.
pub fn discover(request: &Request) -> Result<Class> {
    let paths = paths::find(request.paths)?;
    let roster = request.roster.map(|path| Roster::read(path, request.encoding)).transpose()?;
    let has_deadline = request.terms.is_some_and(|terms| terms.due.is_some());
    if has_deadline && let Some((roster, path)) = roster.as_ref().zip(request.roster) {
        ensure_times_are_readable(roster, path)?;
    }
    let ours =
        request.roster.into_iter().chain([request.scratch]).filter_map(|path| path.canonicalize().ok());
    // A path that lies inside another is no student of that one.
    let listed = paths.iter().map(|path| path.real.clone());
    let excluded = ours.chain(listed).chain(request.exclude.iter().cloned()).collect();
    let opener = Opener::new(request.scratch, excluded, request.encoding);
    let catalog = Catalog::new(request.problems, request.kinds);
    let assignment = request.terms.map(|terms| terms.name.as_str());
    let context = Context { opener, catalog, roster: roster.as_ref(), assignment };
    let intake = match request.is_one_student {
        true => paths::read_one_student(&context, &paths[0])?,
        false => paths::read(&context, &paths, request.layout)?,
    };
    let mut class = class::assemble(&context, &paths, intake, request.terms.cloned(), request.dates)?;
    class.notices.extend(context.opener.guesses.take());
    if let Some((roster, path)) = roster.zip(request.roster) {
        class.notices.extend(roster.sheet.notices(path));
    }
    Ok(class)
}

fn ensure_times_are_readable(roster: &Roster, path: &Path) -> Result<()> {
    for (member, status) in roster.members.iter().zip(&roster.statuses) {
        if let Some(why) = &status.bad_time {
            let place = roster.sheet.place(&roster.sheet.rows[member.row]);
            bail!("{}, {place}: {why}; or use the worksheet as Moodle wrote it", path.display());
        }
    }
    Ok(())
}
