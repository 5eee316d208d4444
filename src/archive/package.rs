//! [`unpack_package`]: a zipped problem, written out as the folder that it was.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{Archive, ArchiveError, EntryKind};
use crate::encoding::Encoding;
use crate::text::shorten;
use crate::units::Size;

const MOST_ENTRIES: usize = 200_000;
const MOST_UNPACKED: Size = Size::mib(16 << 10);
const LONGEST_LINK: Size = Size::kib(4);

/// Unpacks into an empty or new folder, keeping executable bits and the links that stay inside it.
/// Returns the encoding of its names, if that is a guess.
pub fn unpack_package(zip: &Path, into: &Path, stated: Option<Encoding>) -> Result<Option<Encoding>> {
    unpack(zip, into, stated).with_context(|| format!("cannot unpack {}", zip.display()))
}

fn unpack(zip: &Path, into: &Path, stated: Option<Encoding>) -> Result<Option<Encoding>> {
    let mut archive = Archive::open(File::open(zip)?, MOST_ENTRIES, stated)
        .map_err(|error| anyhow!("it {error}; fetch it again, or give the unpacked folder"))?;
    let too_large = ArchiveError::TooLarge(MOST_UNPACKED);
    ensure!(archive.size() <= MOST_UNPACKED, "it {too_large}; give the unpacked folder");
    if let Some((entry, hazard)) = archive.entries().iter().find_map(|entry| Some((entry, entry.hazard()?))) {
        bail!("`{}` has {hazard}; zip the problem's folder again", shorten(&entry.name, 80));
    }
    fs::create_dir_all(into)?;
    let into = into.canonicalize()?;
    let mut room = MOST_UNPACKED.as_bytes();
    let mut links = Vec::new();
    for index in 0..archive.entries().len() {
        let entry = &archive.entries()[index];
        let name: PathBuf = entry.parts().collect();
        let kind = entry.kind;
        let mode = if entry.executable { 0o755 } else { 0o644 };
        let about = || format!("`{}`", name.display());
        let about_entry = |error| anyhow!("{} {error}", about());
        let folder = if kind == EntryKind::Folder { &name } else { name.parent().unwrap_or(&name) };
        fs::create_dir_all(into.join(folder)).with_context(about)?;
        match kind {
            EntryKind::Folder => {}
            EntryKind::Unsupported => return Err(about_entry(ArchiveError::Unsupported)),
            EntryKind::File => {
                let created = File::options().write(true).create_new(true).mode(mode).open(into.join(&name));
                let written = archive.copy(index, &mut created.with_context(about)?, Size::bytes(room));
                room -= written.map_err(about_entry)?.as_bytes();
            }
            EntryKind::Link => {
                let target = archive.head(index, LONGEST_LINK).map_err(about_entry)?;
                links.push((name, PathBuf::from(OsStr::from_bytes(&target))));
            }
        }
    }
    create_links(&into, &links).map(|()| archive.guess)
}

/// Every folder exists by now, so a link can neither replace one nor be written through.
fn create_links(into: &Path, links: &[(PathBuf, PathBuf)]) -> Result<()> {
    let escape = |name: &Path| {
        anyhow!("the link `{}` leads out of the zip; put the file itself there", name.display())
    };
    if let Some((name, _)) = links.iter().find(|(name, target)| !reads_as_inside(name, target)) {
        return Err(escape(name));
    }
    for (name, target) in links {
        symlink(target, into.join(name)).with_context(|| format!("`{}`", name.display()))?;
    }
    // A link that passes through another can leave though its text does not.
    let mut escaped = None;
    for (name, _) in links {
        match into.join(name).canonicalize() {
            Ok(real) if real.starts_with(into) => continue,
            Ok(_) => escaped = Some(name),
            Err(_) => {}
        }
        fs::remove_file(into.join(name))?;
    }
    escaped.map_or(Ok(()), |name| Err(escape(name)))
}

fn reads_as_inside(link: &Path, target: &Path) -> bool {
    let step = |depth: usize, component| match component {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    };
    target.components().try_fold(link.components().count().saturating_sub(1), step).is_some()
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;
    use crate::archive::fixture;

    fn unpacked(names: &[&str]) -> (tempfile::TempDir, Result<()>) {
        let folder = tempfile::tempdir().unwrap();
        let entries: Vec<_> = names.iter().map(|name| (*name, "data")).collect();
        fs::write(folder.path().join("p.zip"), fixture::zip(&entries)).unwrap();
        let result = unpack_package(&folder.path().join("p.zip"), &folder.path().join("out"), None);
        (folder, result.map(drop))
    }

    #[test]
    fn keeps_modes_folders_and_inner_links() {
        let (folder, result) =
            unpacked(&["b/1.in -> ../a/1.in", "a\\1.in", "run*", "empty/", "gone -> nowhere"]);
        result.unwrap();
        let out = folder.path().join("out");
        assert!(
            out.join("b/1.in").is_symlink() && out.join("empty").is_dir() && !out.join("gone").is_symlink()
        );
        assert_eq!(fs::read(out.join("b/1.in")).unwrap(), b"data");
        let executable = |name| out.join(name).metadata().unwrap().permissions().mode() & 0o100 != 0;
        assert_eq!(["run", "a/1.in"].map(executable), [true, false]);
    }

    #[test]
    fn refuses_what_leads_outside() {
        for (names, cause) in [
            (&["../x"][..], "leads out"),
            (&["a\\..\\..\\x"], "leads out"),
            (&["C:\\x"], "absolute"),
            (&["up -> .."], "leads out"),
            (&["here -> .", "up -> here/.."], "leads out"),
            (&["a/", "link -> a", "link/x"], "`link`"),
        ] {
            let (folder, result) = unpacked(names);
            let message = format!("{:#}", result.unwrap_err());
            assert!(message.contains("p.zip") && message.contains(cause), "{message}");
            assert!(["x", "out/up", "out/a/x"].iter().all(|name| !folder.path().join(name).exists()));
        }
    }
}
