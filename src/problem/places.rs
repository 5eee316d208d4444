//! [`Place`]: where one problem lies. Tells a problem from a set of them, and opens zips.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::folders::{children, is_clutter};
use super::{MANIFEST, handout, kattis, polygon};
use crate::archive::{Archive, is_zip, unpack_package};
use crate::encoding::Encoding;
use crate::files;
use crate::notice::{Name, Notice, Notices};
use crate::scratch::Scratch;

/// The files by which a problem's folder is known. Of several, the first decides.
const MARKERS: [(&str, Format); 5] = [
    (MANIFEST, Format::Native),
    (kattis::METADATA, Format::Kattis),
    (polygon::DESCRIPTOR, Format::Polygon),
    (kattis::DOMJUDGE_METADATA, Format::Kattis),
    (handout::PROBLEM_FILE, Format::Handout),
];
const MOST_ZIP_ENTRIES: usize = 200_000;
/// A contest's zip may hold a zip of each problem.
const MOST_NESTED_ZIPS: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Native,
    Kattis,
    Polygon,
    Handout,
}

pub struct Place {
    pub id: String,
    pub format: Format,
    /// Where its files are, which for a zip is a temporary folder.
    pub folder: PathBuf,
    /// The zip that it came in, and the folder that this was unpacked into.
    pub zip: Option<(PathBuf, PathBuf)>,
    /// Why its zip, which is one of a set, cannot be unpacked.
    pub damage: Option<String>,
}

/// Problems, and notices about what lies beside them.
type Found = (Vec<Place>, Notices);

/// `zips` is the number of zips that `path` was unpacked from, and `known_as` is where the user would look for it.
pub fn find(
    path: &Path,
    known_as: &Path,
    scratch: &Scratch,
    stated: Option<Encoding>,
    zips: usize,
) -> Result<Found> {
    // A manifest's own path stands for its problem.
    if path.is_file() && MARKERS.iter().any(|(marker, _)| path.ends_with(marker)) {
        let folder = path.parent().filter(|folder| folder.exists()).unwrap_or(Path::new("."));
        return Ok((vec![Place::of_folder(folder)?], Notices::default()));
    }
    if !path.is_dir() {
        let shown = path.display();
        let advice = "give the problems first, then the submissions";
        ensure!(is_zip(path), "{shown} is neither a problem's folder nor a zip; {advice}");
        return in_zip(path, scratch, stated, zips);
    }
    path.read_dir().with_context(|| format!("cannot read {}", path.display()))?;
    let is_member = |child: &PathBuf| {
        format_of(child).is_some() || child.join("tests").is_dir() || zips_one_problem(child)
    };
    let (members, others): (Vec<_>, Vec<_>) = children(path).into_iter().partition(is_member);
    if format_of(path).is_none() && path.join("contest.xml").is_file() && path.join("problems").is_dir() {
        return find(&path.join("problems"), &known_as.join("problems"), scratch, stated, zips);
    }
    if format_of(path).is_some() || members.is_empty() {
        return Ok((vec![Place::of_folder(path)?], Notices::default()));
    }
    let passed_over = others.iter().filter(|other| other.is_dir() || has_zip_extension(other));
    let why_no_folder =
        format!("it has neither {MANIFEST} nor a tests folder, and is not a Kattis or Polygon package");
    let why = |other: &Path| if other.is_dir() { &why_no_folder } else { "it is not a zip of one problem" };
    let notice = |child: &Path, words: &str| {
        let shown = known_as.join(child.file_name().unwrap_or_default());
        Notice::new(Name::NotAProblem, format!("{} {words}", shown.display())).in_file(shown.display())
    };
    let mut notices: Notices =
        passed_over.map(|other| notice(other, &format!("is not graded: {}", why(other)))).collect();
    let mut places = Vec::new();
    for member in &members {
        if member.is_dir() {
            places.push(Place::of_folder(member)?);
        } else if members.contains(&member.with_extension("")) {
            notices.push(notice(member, "is ignored, since there is a folder of the same name"));
        } else {
            match in_zip(member, scratch, stated, zips) {
                Ok((inner, _)) => places.extend(inner),
                Err(error) => {
                    let id = files::name_of(&member.with_extension(""));
                    let damage = Some(format!("{error:#}"));
                    places.push(Place {
                        id,
                        format: Format::Kattis,
                        folder: member.clone(),
                        zip: None,
                        damage,
                    });
                }
            }
        }
    }
    Ok((places, notices))
}

impl Place {
    fn of_folder(folder: &Path) -> Result<Self> {
        let named = if folder.file_name().is_some() { folder.into() } else { folder.canonicalize()? };
        let id = files::name_of(&named);
        Ok(Self {
            id,
            format: format_of(folder).unwrap_or(Format::Native),
            folder: folder.into(),
            zip: None,
            damage: None,
        })
    }
}

fn format_of(folder: &Path) -> Option<Format> {
    let marked = MARKERS.iter().find(|(marker, _)| folder.join(marker).symlink_metadata().is_ok());
    // Every key of a legacy problem.yaml is optional, so some packages have none.
    let has_kattis_layout = || folder.join("data/secret").is_dir() && !folder.join("tests").is_dir();
    marked.map(|(_, format)| *format).or_else(|| has_kattis_layout().then_some(Format::Kattis))
}

fn has_zip_extension(path: &Path) -> bool {
    ["zip", "kpp"].iter().any(|known| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(known)))
}

/// Empty if the file is not a zip.
fn entry_names(zip: &Path, stated: Option<Encoding>) -> Vec<PathBuf> {
    let file = is_zip(zip).then(|| File::open(zip).ok()).flatten();
    let archive = file.and_then(|file| Archive::open(file, MOST_ZIP_ENTRIES, stated).ok());
    archive.iter().flat_map(Archive::entries).map(|entry| entry.parts().collect()).collect()
}

/// Looks only at the names, since a zip beside problems may as well hold submissions, or the whole set.
fn zips_one_problem(path: &Path) -> bool {
    let names = if has_zip_extension(path) { entry_names(path, None) } else { Vec::new() };
    let shown = names.iter().filter(|name| !name.iter().any(|part| is_clutter(&part.to_string_lossy())));
    let is_marker = |name: &Path| MARKERS.iter().any(|(marker, _)| name.ends_with(marker));
    let folders =
        shown.filter_map(|name| match name.ancestors().find(|above| above.ends_with("data/secret")) {
            Some(secret) => secret.parent()?.parent(),
            None => is_marker(name).then(|| name.parent())?,
        });
    let folders: BTreeSet<_> = folders.collect();
    folders.first().is_some_and(|first| folders.iter().all(|folder| folder.starts_with(first)))
}

fn in_zip(zip: &Path, scratch: &Scratch, stated: Option<Encoding>, outer_zips: usize) -> Result<Found> {
    let name = zip.file_name().unwrap_or_default().display();
    ensure!(outer_zips < MOST_NESTED_ZIPS, "{name} is in a zip within a zip; unpack the outer one");
    let unpacked = scratch.fresh_folder()?;
    let guess = unpack_package(zip, &unpacked, stated)?;
    // Unpacking drops a link that leads nowhere, and a test must not vanish with it.
    let is_lost = |name: &PathBuf| {
        name.extension().is_some_and(|extension| extension == "in") && !unpacked.join(name).exists()
    };
    if let Some(lost) = entry_names(zip, stated).into_iter().find(is_lost) {
        bail!("in {}, the link {} leads nowhere; zip the whole package again", zip.display(), lost.display());
    }
    let mut top = unpacked.clone();
    while format_of(&top).is_none()
        && let [only] = &children(&top)[..]
        && only.is_dir()
        && !only.is_symlink()
        && !only.ends_with("tests")
    {
        top = only.clone();
    }
    let known_as = zip.join(top.strip_prefix(&unpacked)?);
    let (mut places, mut notices) = find(&top, &known_as, scratch, stated, outer_zips + 1)?;
    notices.extend(guess.map(|guess| guess.notice_about(format!("a name in {name}")).in_file(zip.display())));
    for place in &mut places {
        if place.folder == top {
            place.id = zip.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        }
        place.zip = Some((zip.into(), place.zip.take().map_or(unpacked.clone(), |(_, inner)| inner)));
    }
    Ok((places, notices))
}
