//! [`WorkFolder`]: where a program can write, and how much it holds.

use std::fs::{self, File};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustix::fs::{RawDir, SeekFrom, fstatvfs};

use super::mounts;
use super::processes::Process;
use crate::sandbox::Quota;
use crate::units::Size;
use crate::{files, scratch};

/// Deeper trees count as over the quota, which keeps counting and removing them cheap.
const DEEPEST: usize = 32;

pub struct WorkFolder {
    path: PathBuf,
    folder: File,
    /// A file system of its own enforces the quota; without one it can only be watched.
    tmpfs: Option<Tmpfs>,
    quota: Quota,
}

/// It holds /tmp as well as the working folder.
struct Tmpfs {
    home: PathBuf,
    temporary: File,
    /// The toolchains that are mounted in /tmp.
    mounted: Vec<PathBuf>,
    /// How many files and folders it has before any run.
    own_files: u64,
}

/// How many entries a folder has, counting no further than `most`.
pub fn count_entries(folder: impl AsFd, most: usize) -> rustix::io::Result<usize> {
    let mut buffer = [std::mem::MaybeUninit::uninit(); 1024];
    let mut count = 0;
    rustix::fs::seek(&folder, SeekFrom::Start(0))?;
    let mut entries = RawDir::new(&folder, &mut buffer);
    while count < most
        && let Some(entry) = entries.next()
    {
        count += usize::from(!matches!(entry?.file_name().to_bytes(), b"." | b".."));
    }
    Ok(count)
}

impl WorkFolder {
    /// Makes `work` in `home` the helper's working folder, which programs inherit.
    pub fn enter(home: &Path, is_tmpfs: bool) -> Result<Self> {
        let path = home.join("work");
        let temporary = home.join("tmp");
        std::env::set_current_dir(&path)?;
        let mut work = Self { folder: File::open(&path)?, path, tmpfs: None, quota: Quota::default() };
        if is_tmpfs {
            let (_, own_files) = work.mounted_use().context("cannot measure the working folder")?;
            let mounted = files::children(&temporary).collect();
            work.tmpfs =
                Some(Tmpfs { home: home.into(), temporary: File::open(temporary)?, mounted, own_files });
        }
        Ok(work)
    }

    pub fn device(&self) -> Result<u64> {
        Ok(self.folder.metadata()?.dev())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn set_quota(&mut self, quota: Quota) -> Result<()> {
        self.quota = quota;
        if let Some(tmpfs) = &self.tmpfs {
            mounts::resize_tmpfs(&tmpfs.home, self.hard_limit(), quota.files + tmpfs.own_files)
                .context("cannot resize the working folder")?;
        }
        Ok(())
    }

    /// A little above the quota, so that a program that ran into it is seen to be over.
    pub fn hard_limit(&self) -> Size {
        self.quota.size + Size::mib(1)
    }

    pub fn is_empty(&self) -> Result<bool> {
        Ok(count_entries(&self.folder, 1)? == 0)
    }

    pub fn has_temporary_files(&self) -> Result<bool> {
        let Some(Tmpfs { temporary, mounted, .. }) = &self.tmpfs else { return Ok(false) };
        Ok(count_entries(temporary, mounted.len() + 1)? > mounted.len())
    }

    pub fn remove_temporary_files(&self) -> Result<()> {
        let Some(Tmpfs { home, mounted, .. }) = &self.tmpfs else { return Ok(()) };
        let mut left = files::children(&home.join("tmp")).filter(|path| !mounted.contains(path));
        left.try_for_each(|path| scratch::remove(&path)).context("cannot empty /tmp")
    }

    pub fn is_over_quota(&self, processes: &[Process]) -> bool {
        let used = if self.tmpfs.is_some() { self.mounted_use() } else { self.counted_use(processes) };
        used.is_none_or(|(bytes, files)| bytes > self.quota.size.as_bytes() || files > self.quota.files)
    }

    fn mounted_use(&self) -> Option<(u64, u64)> {
        let facts = fstatvfs(&self.folder).ok()?;
        let own_files = self.tmpfs.as_ref().map_or(0, |tmpfs| tmpfs.own_files);
        Some(((facts.f_blocks - facts.f_bfree) * facts.f_frsize, facts.f_files - facts.f_ffree - own_files))
    }

    /// `None` if the program has put something out of sight.
    fn counted_use(&self, processes: &[Process]) -> Option<(u64, u64)> {
        let mut bytes = 0;
        let mut files = 0;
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
                // A folder that can be neither listed nor filled is empty; the supervisor sees to that.
                if meta.is_dir() && [0o500, 0o300].iter().any(|rights| meta.mode() & rights == *rights) {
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

    /// On a full disk a run has no result, however it ends: a program may lose what it writes and still exit with 0.
    /// This is asked throughout a run, since the program or its neighbour may free the space again.
    pub fn ensure_disk_has_room(&self) -> Result<()> {
        if self.tmpfs.is_some() {
            return Ok(());
        }
        scratch::ensure_room(&fstatvfs(&self.folder)?, &self.path)
    }
}

impl AsFd for WorkFolder {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.folder.as_fd()
    }
}
