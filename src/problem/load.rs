//! [`load`]: reads each problem at a path with the reader for its format.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::parts::Part;
use super::places::{self, Format, Place};
use super::{Problem, handout, kattis, native, polygon};
use crate::course::Course;
use crate::notice::Notices;
use crate::scratch::Scratch;
use crate::settings::{Diagnostic, Diagnostics};
use crate::units::Size;

pub struct Request<'a> {
    /// Each is a problem, or a set of them.
    pub paths: &'a [PathBuf],
    pub course: &'a Course,
    /// These two replace the problems' own limits.
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<Size>,
    /// Where zipped packages are unpacked.
    pub scratch: &'a Scratch,
    /// If false, a manifest is read only for how submissions are found and built.
    pub needs_tests: bool,
}

pub struct Loaded {
    pub problems: Vec<Problem>,
    /// Notices about the set as a whole. Each problem has its own too.
    pub warnings: Notices,
    pub refused: Vec<Refused>,
}

/// A problem that cannot be used as it is written.
pub struct Refused {
    pub id: String,
    pub is_package: bool,
    pub mistakes: Vec<Diagnostic>,
}

impl Refused {
    /// Fails with the mistakes of all of them, if there are any.
    pub fn into_error(all: Vec<Self>) -> Result<()> {
        Diagnostics(all.into_iter().flat_map(|refused| refused.mistakes).collect()).into_result()
    }
}

pub fn load(request: &Request) -> Result<Loaded> {
    let mut places = Vec::new();
    let mut warnings = Notices::default();
    for path in request.paths {
        path.metadata().with_context(|| format!("cannot read the problems in {}", path.display()))?;
        let (found, remarks) = places::find(path, path, request.scratch, request.course.encoding, 0)?;
        places.extend(found);
        warnings.extend(remarks);
    }
    let mut problems = Vec::<Problem>::new();
    let mut refused = Vec::new();
    for place in places {
        let found = match read(&place, request).map_err(anyhow::Error::downcast::<Diagnostics>) {
            Ok(problem) => {
                problems.push(problem);
                continue;
            }
            Err(Ok(found)) => found.0,
            Err(Err(error)) => vec![Diagnostic::new(&place.folder, format!("{error:#}"), "")],
        };
        let mistakes = found.into_iter().map(|mistake| match &place.zip {
            Some((zip, unpacked)) => mistake.moved(unpacked, zip),
            None => mistake,
        });
        refused.push(Refused {
            mistakes: mistakes.collect(),
            is_package: place.format != Format::Native,
            id: place.id,
        });
    }
    drop_shared_package_aliases(&mut problems);
    let mistakes = shared_names(&problems);
    if !mistakes.is_empty() {
        refused.push(Refused { id: String::new(), is_package: false, mistakes });
    }
    Ok(Loaded { problems, warnings, refused })
}

fn read(place: &Place, request: &Request) -> Result<Problem> {
    let folder = &place.folder;
    if let Some(damage) = &place.damage {
        anyhow::bail!("{damage}");
    }
    let blank = Problem::new(place.id.clone(), folder.clone(), request.course);
    let mut problem = match place.format {
        Format::Native => {
            native::read(blank, folder, request.scratch, request.time_limit.is_some(), request.needs_tests)?
        }
        Format::Kattis => kattis::read(blank, folder, request.time_limit.is_some(), request.scratch)?,
        Format::Polygon => polygon::read(blank, folder)?,
        Format::Handout => handout::read(blank, None)?,
    };
    if let Some((zip, _)) = &place.zip {
        problem.path = zip.clone();
        problem.manifest = None;
    }
    if !problem.tests.is_empty() && place.format != Format::Handout {
        problem.parts.insert(0, Part::Runs);
    }
    problem.time_limit = request.time_limit.or(problem.time_limit);
    problem.memory_limit = request.memory_limit.unwrap_or(problem.memory_limit);
    Ok(problem)
}

/// Packages from two contests may both have been problem A, which is nobody's mistake.
fn drop_shared_package_aliases(problems: &mut [Problem]) {
    let names = problems.iter().flat_map(|problem| problem.aliases.iter().chain([&problem.id]));
    let uses = names.counts_by(|name| name.to_lowercase());
    for problem in problems.iter_mut().filter(|problem| problem.manifest.is_none()) {
        problem.aliases.retain(|alias| uses[&alias.to_lowercase()] == 1);
    }
}

/// A file handed in under such a name could be for either problem.
fn shared_names(problems: &[Problem]) -> Vec<Diagnostic> {
    let mut owners = BTreeMap::new();
    let mut mistakes = Vec::new();
    for problem in problems {
        for name in problem.aliases.iter().chain([&problem.id]) {
            let owner: &Problem = owners.entry(name.to_lowercase()).or_insert(problem);
            if !std::ptr::eq(owner, problem) {
                let message = format!("the name `{name}` also belongs to {}", owner.path.display());
                let help = "give each problem its own folder name and aliases";
                mistakes.push(Diagnostic::new(&problem.path, message, help));
            }
        }
    }
    mistakes
}
