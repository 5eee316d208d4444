//! [`WorkFolder`]: the only place where a program can write, and how much it holds.

use std::fs::{self, File};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rustix::fs::{RawDir, SeekFrom, fstatvfs};

use super::mounts;
use super::processes::Process;
use crate::sandbox::Quota;
use crate::units::Size;

/// Deeper trees count as over the quota, which keeps counting and removing them cheap.
const DEEPEST: usize = 32;

pub struct WorkFolder {
    path: PathBuf,
    folder: File,
    /// A file system of its own enforces the quota; otherwise it can only be watched.
    is_tmpfs: bool,
    quota: Quota,
}

impl WorkFolder {
    /// Makes it the helper's working folder, which programs inherit.
    pub fn enter(path: PathBuf, is_tmpfs: bool) -> Result<Self> {
        std::env::set_current_dir(&path)?;
        Ok(Self { folder: File::open(&path)?, path, is_tmpfs, quota: Quota::default() })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn set_quota(&mut self, quota: Quota) -> Result<()> {
        self.quota = quota;
        if self.is_tmpfs {
            mounts::resize_tmpfs(&self.path, self.hard_limit(), quota.files)
                .context("cannot resize the working folder")?;
        }
        Ok(())
    }

    /// A little above the quota, so that a program that ran into it is seen to be over.
    pub fn hard_limit(&self) -> Size {
        self.quota.size + Size::mib(1)
    }

    pub fn is_empty(&self) -> Result<bool> {
        let mut buffer = [std::mem::MaybeUninit::uninit(); 1024];
        rustix::fs::seek(&self.folder, SeekFrom::Start(0))?;
        let mut entries = RawDir::new(&self.folder, &mut buffer);
        while let Some(entry) = entries.next() {
            if !matches!(entry?.file_name().to_bytes(), b"." | b"..") {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn is_over_quota(&self, processes: &[Process]) -> bool {
        let used = if self.is_tmpfs { self.mounted_use() } else { self.counted_use(processes) };
        used.is_none_or(|(bytes, files)| bytes > self.quota.size.as_bytes() || files > self.quota.files)
    }

    fn mounted_use(&self) -> Option<(u64, u64)> {
        let facts = fstatvfs(&self.folder).ok()?;
        Some(((facts.f_blocks - facts.f_bfree) * facts.f_frsize, facts.f_files - facts.f_ffree))
    }

    /// `None` if the program has put something out of sight.
    fn counted_use(&self, processes: &[Process]) -> Option<(u64, u64)> {
        let (mut bytes, mut files) = (0, 0);
        let mut folders = vec![(self.path.clone(), 0)];
        while files <= self.quota.files
            && let Some((folder, depth)) = folders.pop()
        {
            let entries = match fs::read_dir(&folder) {
                Err(error) if error.kind() == std::io::ErrorKind::PermissionDenied => return None,
                _ if depth > DEEPEST => return None,
                entries => entries.into_iter().flatten().flatten(),
            };
            for (path, meta) in entries.filter_map(|entry| Some((entry.path(), entry.metadata().ok()?))) {
                files += 1;
                // Modes cannot be changed, so a folder made without write and search rights stays empty.
                if meta.is_dir() && meta.mode() & 0o300 == 0o300 {
                    folders.push((path, depth + 1));
                } else {
                    bytes += meta.len().min(meta.blocks() * 512);
                }
            }
        }
        Some((bytes + self.deleted_but_open(processes), files))
    }

    fn deleted_but_open(&self, processes: &[Process]) -> u64 {
        let device = self.folder.metadata().map(|meta| meta.dev()).ok();
        let tables =
            processes.iter().filter_map(|process| fs::read_dir(format!("/proc/{}/fd", process.pid)).ok());
        let open = tables.flatten().filter_map(|entry| fs::metadata(entry.ok()?.path()).ok());
        let deleted = open.filter(|meta| meta.nlink() == 0 && Some(meta.dev()) == device);
        let by_inode: std::collections::BTreeMap<_, _> =
            deleted.map(|meta| (meta.ino(), meta.blocks() * 512)).collect();
        by_inode.values().sum()
    }

    /// A program that failed on a full disk must not be blamed for it.
    pub fn ensure_disk_has_room(&self) -> Result<()> {
        let has_room = self.is_tmpfs
            || fstatvfs(&self.folder).is_ok_and(|disk| disk.f_bavail * disk.f_frsize > 16 << 20);
        let path = self.path.display();
        ensure!(has_room, "no space is left for {path}; free some, or set TMPDIR to another disk");
        Ok(())
    }
}

impl AsFd for WorkFolder {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.folder.as_fd()
    }
}
