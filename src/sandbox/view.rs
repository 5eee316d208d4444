//! [`View`]: the part of the machine's files that programs can read.
//!
//! Landlock can only allow, never deny. So a folder that holds something secret is replaced by its
//! other children, and both levels are built from that one list.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files::{self, children};

pub const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

pub(super) const SYSTEM_FOLDERS: &[&str] =
    &["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/gnu/store"];
/// The starts of the names in /etc that loaders and runtimes need.
#[rustfmt::skip]
const SETTINGS: &[&str] = &[
    "ld.so.", "ld-musl", "alternatives", "java", "python", "pypy", "crypto-policies", "mime.types", "os-release",
    "locale.alias", "services", "protocols", "fonts", "matplotlibrc",
];
/// Other files in their folders may hold keys and passwords.
const SINGLE_SETTINGS: &[&str] =
    &["/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf", "/etc/maven/m2.conf", "/etc/maven/logging"];

pub(super) const DEVICES: &[&str] = &["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct View {
    /// Files and whole trees, by their real paths. None lies within another.
    pub(super) readable: BTreeSet<PathBuf>,
    /// The symbolic links on the way to them, with their targets.
    pub(super) links: BTreeMap<PathBuf, PathBuf>,
}

impl View {
    /// The system's programs and `needed`, without `secret`. Where one lies in another, the deeper wins.
    pub fn new(needed: &[PathBuf], secret: &[PathBuf]) -> Self {
        let mut view = Self::default();
        let secret: BTreeSet<_> = secret.iter().filter_map(|path| Self::default().resolve(path)).collect();
        let is_setting =
            |path: &PathBuf| SETTINGS.iter().any(|start| files::name_of(path).starts_with(start));
        let settings = children(Path::new("/etc")).filter(is_setting);
        let system = SYSTEM_FOLDERS.iter().chain(SINGLE_SETTINGS).map(PathBuf::from).chain(settings);
        for path in system.chain(needed.iter().cloned()).filter(|path| path.exists()) {
            if let Some(real) = view.resolve(&path) {
                view.allow(real, &secret);
            }
        }
        let all = view.readable.clone();
        let is_covered = |path: &Path| path.ancestors().skip(1).any(|folder| all.contains(folder));
        view.readable.retain(|path| !is_covered(path));
        view.links.retain(|path, _| !is_covered(path));
        view
    }

    fn allow(&mut self, path: PathBuf, secret: &BTreeSet<PathBuf>) {
        if secret.contains(&path) {
            return;
        }
        if let Ok(target) = fs::read_link(&path) {
            self.links.insert(path, target);
        } else if secret.range(path.clone()..).next().is_some_and(|next| next.starts_with(&path)) {
            children(&path).for_each(|child| self.allow(child, secret));
        } else {
            self.readable.insert(path);
        }
    }

    /// The real path, which need not exist yet. Each link that is followed is remembered.
    pub(super) fn resolve(&mut self, path: &Path) -> Option<PathBuf> {
        const MOST_LINKS: usize = 40;
        let mut rest = std::path::absolute(path).ok()?;
        'links: for _ in 0..MOST_LINKS {
            let mut real = PathBuf::new();
            let mut components = rest.components();
            while let Some(component) = components.next() {
                if component == Component::ParentDir {
                    real.pop();
                    continue;
                }
                let next = real.join(component);
                if let Ok(target) = fs::read_link(&next) {
                    rest = real.join(&target).join(components.as_path());
                    self.links.insert(next, target);
                    continue 'links;
                }
                real = next;
            }
            return Some(real);
        }
        None
    }
}

/// Whether every sandbox can read this path without being told to.
pub fn is_in_system_folder(path: &Path) -> bool {
    path.canonicalize().is_ok_and(|real| SYSTEM_FOLDERS.iter().any(|folder| real.starts_with(folder)))
}

/// Where a program of this name is for a script inside the sandbox.
pub fn in_system_path(name: &str) -> Option<PathBuf> {
    let mut candidates = SYSTEM_PATH.split(':').map(|folder| Path::new(folder).join(name));
    candidates.find(|file| {
        is_executable(file) && file.parent().is_some_and(is_in_system_folder) && is_in_system_folder(file)
    })
}

pub fn is_executable(file: &Path) -> bool {
    file.metadata().is_ok_and(|meta| meta.is_file() && meta.mode() & 0o111 != 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_inside_a_toolchain_is_cut_out_and_a_toolchain_inside_a_secret_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path().canonicalize().unwrap();
        for path in ["tool/bin", "tool/lib/course/problems", "tool/lib/course/notes", "tool/lib/std"] {
            fs::create_dir_all(home.join(path)).unwrap();
        }
        std::os::unix::fs::symlink("tool", home.join("current")).unwrap();
        let view =
            View::new(&[home.join("current")], &[home.clone(), home.join("current/lib/course/problems")]);
        let readable: Vec<_> =
            view.readable.iter().filter_map(|path| path.strip_prefix(&home).ok()).collect();
        assert_eq!(readable, ["tool/bin", "tool/lib/course/notes", "tool/lib/std"].map(Path::new));
        assert_eq!(view.links[&home.join("current")], Path::new("tool"));
    }
}
