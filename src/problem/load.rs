//! Telling one problem from a set of them, and reading each with the reader for its format.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::program::is_clutter;
use super::{MANIFEST, Problem, native};
use crate::language::Languages;
use crate::scratch::Scratch;
use crate::settings::{Diagnostic, Diagnostics};
use crate::text::natural_order;
use crate::units::Size;

pub struct Request<'a> {
    pub path: &'a Path,
    pub languages: &'a Languages,
    /// Replaces the problems' own.
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<Size>,
    /// Where zipped packages are unpacked.
    pub scratch: &'a Scratch,
}

/// The problems, and warnings about the set. The error has the mistakes of all of them.
pub fn load(request: &Request) -> Result<(Vec<Problem>, Vec<String>)> {
    let path = request.path;
    path.metadata().with_context(|| format!("cannot read the problems in {}", path.display()))?;
    let (paths, warnings) = members(path)?;
    let (mut problems, mut mistakes) = (Vec::<Problem>::new(), Diagnostics::default());
    for path in paths {
        match read(&path, request).map_err(anyhow::Error::downcast::<Diagnostics>) {
            Ok(problem) => problems.push(problem),
            Err(Ok(found)) => mistakes.0.extend(found.0),
            Err(Err(error)) => mistakes.0.push(Diagnostic::new(&path, format!("{error:#}"), "")),
        }
    }
    mistakes.0.extend(shared_names(&problems));
    mistakes.into_result().map(|()| (problems, warnings))
}

fn has_manifest(path: &Path) -> bool {
    path.join(MANIFEST).symlink_metadata().is_ok()
}

fn members(path: &Path) -> Result<(Vec<PathBuf>, Vec<String>)> {
    // The manifest's own path stands for its problem.
    if path.is_file() && path.ends_with(MANIFEST) {
        return Ok((
            vec![path.parent().filter(|folder| folder.exists()).unwrap_or(Path::new(".")).into()],
            Vec::new(),
        ));
    }
    let mut children = Vec::new();
    if path.is_dir() && !has_manifest(path) {
        let entries = path.read_dir().with_context(|| format!("cannot read {}", path.display()))?;
        children = entries
            .flatten()
            .filter(|entry| !is_clutter(&entry.file_name().to_string_lossy()))
            .map(|entry| entry.path())
            .collect();
        children.sort_by(|a, b| natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
    }
    let (problems, others): (Vec<_>, Vec<_>) =
        children.into_iter().partition(|child| has_manifest(child) || child.join("tests").is_dir());
    if problems.is_empty() {
        return Ok((vec![path.into()], Vec::new()));
    }
    let passed_over = others.iter().filter(|other| other.is_dir());
    let warning = |other: &PathBuf| {
        format!("{} is not graded: it has neither {MANIFEST} nor a tests folder", other.display())
    };
    Ok((problems, passed_over.map(warning).collect()))
}

fn read(path: &Path, request: &Request) -> Result<Problem> {
    ensure!(path.is_dir(), "this is not a problem's folder");
    let named = if path.file_name().is_some() { path.into() } else { path.canonicalize()? };
    let id = named.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let blank = Problem::new(id, path.into(), request.languages.clone());
    let mut problem = native::read(blank, path, request.time_limit.is_some())?;
    problem.time_limit = request.time_limit.or(problem.time_limit);
    problem.memory_limit = request.memory_limit.unwrap_or(problem.memory_limit);
    Ok(problem)
}

/// A file handed in under such a name could be for either problem.
fn shared_names(problems: &[Problem]) -> Vec<Diagnostic> {
    let mut owners = std::collections::BTreeMap::new();
    let mut mistakes = Vec::new();
    for problem in problems {
        for name in problem.aliases.iter().chain([&problem.id]) {
            let owner: &Problem = owners.entry(name.to_lowercase()).or_insert(problem);
            if owner.path != problem.path {
                let message = format!("the name `{name}` also belongs to {}", owner.path.display());
                mistakes.push(Diagnostic::new(
                    &problem.path,
                    message,
                    "give each problem its own folder name and aliases",
                ));
            }
        }
    }
    mistakes
}
