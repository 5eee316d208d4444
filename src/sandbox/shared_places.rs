//! [`SharedPlaces`]: the folders and files that every account may write, closed for a while.
//!
//! At the `account` level a program could leave a hidden test's input there, and print it in a visible test.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use anyhow::{Context, Result};
use walkdir::WalkDir;

const OTHERS_MAY_WRITE: u32 = 0o002;
/// A container mounts some of these by themselves.
const TOPS: [&str; 7] = ["/", "/tmp", "/var/tmp", "/dev", "/dev/shm", "/dev/mqueue", "/run"];

/// They open again when this is dropped. It is only for a container that exists to grade one hand-in.
pub struct SharedPlaces(Vec<(PathBuf, u32)>);

impl SharedPlaces {
    pub fn close() -> Result<Self> {
        let mut closed = Self(Vec::new());
        for entry in TOPS.iter().flat_map(|top| WalkDir::new(top).same_file_system(true)).flatten() {
            let is_plain = entry.file_type().is_dir() || entry.file_type().is_file();
            let mode = entry.path().symlink_metadata().map_or(0, |meta| meta.permissions().mode() & 0o7777);
            if !is_plain || mode & OTHERS_MAY_WRITE == 0 {
                continue;
            }
            match fs::set_permissions(entry.path(), Permissions::from_mode(mode & !OTHERS_MAY_WRITE)) {
                Ok(()) => closed.0.push((entry.into_path(), mode)),
                Err(error) if error.kind() == std::io::ErrorKind::ReadOnlyFilesystem => {}
                Err(error) => {
                    return Err(error).with_context(|| format!("cannot close {}", entry.path().display()));
                }
            }
        }
        Ok(closed)
    }
}

impl Drop for SharedPlaces {
    fn drop(&mut self) {
        for (path, mode) in &self.0 {
            let _ = fs::set_permissions(path, Permissions::from_mode(*mode));
        }
    }
}
