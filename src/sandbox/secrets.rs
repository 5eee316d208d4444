//! [`Secrets`]: the paths that file permissions must keep from programs at the `account` level.
//!
//! The grader closes them, and each helper then asks the kernel whether they are closed to its own id.

use std::collections::BTreeSet;
use std::fs::{self, Permissions};
use std::io::ErrorKind;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use rustix::fs::{Mode, OFlags};
use serde::{Deserialize, Serialize};

use super::view::{SYSTEM_FOLDERS, View};

/// With an access control list, the group's bits are the most that any entry grants.
const OTHER_ACCOUNTS: u32 = 0o077;
const OTHERS_MAY_PASS: u32 = 0o011;
const STICKY: u32 = 0o1000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Secrets {
    /// Real paths, which need not exist yet. None lies within another.
    tops: BTreeSet<PathBuf>,
    /// The symbolic links on the way to them.
    links: BTreeSet<PathBuf>,
}

impl Secrets {
    pub fn new(paths: &[PathBuf]) -> Self {
        let mut way = View::default();
        let all: BTreeSet<_> = paths.iter().filter_map(|path| way.resolve(path)).collect();
        let is_top = |path: &PathBuf| !path.ancestors().skip(1).any(|folder| all.contains(folder));
        // A device or a pipe holds nothing, and others need it as it is.
        let is_special = |path: &PathBuf| path.metadata().is_ok_and(|meta| !meta.is_dir() && !meta.is_file());
        let tops = all.iter().filter(|path| is_top(path) && !is_special(path));
        Self { tops: tops.cloned().collect(), links: way.links.into_keys().filter(is_top).collect() }
    }

    /// Closes them to other accounts, and adds each path whose mode it changes to `changed`. Programs must still
    /// reach `temporary`.
    pub fn close(&self, temporary: &Path, changed: &mut Vec<PathBuf>) -> Result<()> {
        let mut open = Vec::new();
        for path in self.tops.iter().filter(|path| !is_behind_closed_folder(path)) {
            let Some(mode) = mode_of(path).filter(|mode| mode & OTHER_ACCOUNTS != 0) else { continue };
            let shown = path.display();
            ensure!(
                mode & STICKY == 0
                    && !SYSTEM_FOLDERS.iter().any(|system| Path::new(system).starts_with(path)),
                "--sandbox account would have to close {shown}, which other accounts need; keep the course's \
                 files, and HOME, in folders of their own"
            );
            ensure!(
                !temporary.starts_with(path),
                "--sandbox account would have to close {shown}, and programs run inside it; set TMPDIR to a \
                 folder outside it"
            );
            open.push((path, mode));
        }
        // What does not exist yet is then closed from the moment that the grader makes it.
        rustix::process::umask(Mode::from_raw_mode(OTHER_ACCOUNTS));
        for (path, mode) in open {
            fs::set_permissions(path, Permissions::from_mode(mode & !OTHER_ACCOUNTS))
                .with_context(|| format!("cannot close {} to other accounts", path.display()))?;
            changed.push(path.clone());
        }
        Ok(())
    }

    /// Fails if the account `id`, as which the calling thread must be opening files, could read, make or replace one.
    pub(super) fn ensure_closed_to(&self, id: u32) -> Result<()> {
        for path in &self.tops {
            let ways = [
                (path.clone(), OFlags::RDONLY),
                (path.clone(), OFlags::WRONLY),
                (path.join("."), OFlags::PATH),
            ];
            let opens = |(path, flags): &(PathBuf, OFlags)| {
                rustix::fs::open(path, *flags | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty()).is_ok()
            };
            ensure!(
                !ways.iter().any(opens),
                "programs could open {}; give it to root, on a disk that enforces permissions",
                path.display()
            );
        }
        for entry in self.tops.iter().chain(&self.links).flat_map(|path| path.ancestors()) {
            let Some(folder) = entry.parent() else { continue };
            // This fails for a folder that programs cannot enter.
            let Ok(facts) = folder.join(".").metadata() else { continue };
            let is_own = facts.uid() == id;
            if !is_own && facts.mode() & if facts.gid() == id { 0o020 } else { 0o002 } == 0 {
                continue;
            }
            let shown = entry.display();
            let folder = folder.display();
            match entry.symlink_metadata() {
                // In a sticky folder, only the owner of an entry or of the folder can remove the entry.
                Ok(meta) if facts.mode() & STICKY != 0 && !is_own && meta.uid() != id => {}
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    bail!(
                        "programs could make {shown}, since they may write in {folder}; choose another place"
                    )
                }
                _ => bail!(
                    "programs could replace {shown}, since they may write in {folder}; choose another place"
                ),
            }
        }
        Ok(())
    }
}

fn mode_of(path: &Path) -> Option<u32> {
    path.metadata().ok().map(|meta| meta.mode() & 0o7777)
}

/// Whether a folder on the way to this real path lets only its owner pass.
pub fn is_behind_closed_folder(path: &Path) -> bool {
    path.ancestors().skip(1).filter_map(mode_of).any(|mode| mode & OTHERS_MAY_PASS == 0)
}
