//! [`Scratch`]: a private temporary folder that does not outlive the grader, however that ends.
//!
//! Dropping it or an interrupt removes it. After SIGKILL its lock is free, and that is how the
//! next grader to make one in the same place knows to remove it.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;
use rustix::fs::StatVfs;

static LIVE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

const LOCK: &str = "lock";
const LEAST_FREE_BYTES: u64 = 16 << 20;
const LEAST_FREE_FILES: u64 = 100;

pub struct Scratch {
    path: PathBuf,
    next_name: AtomicU64,
    lock: Option<File>,
}

impl Scratch {
    pub fn new() -> Result<Self> {
        Self::inside(&std::env::temp_dir()).context("set TMPDIR to a folder that has room")
    }

    pub fn inside(parent: &Path) -> Result<Self> {
        let make = || -> io::Result<Self> {
            let parent = parent.canonicalize()?;
            // Locks may not reach across a network file system, so each host removes only its own folders.
            let prefix = format!(".grader-{}-", rustix::system::uname().nodename().to_string_lossy());
            remove_abandoned(&parent, &prefix);
            let mut live = LIVE.lock();
            let private = Permissions::from_mode(0o700);
            let folder = tempfile::Builder::new().prefix(&prefix).permissions(private).tempdir_in(&parent)?;
            // The lock gets its name only once it is held, or a sweep could take it first.
            let lock = tempfile::NamedTempFile::new_in(folder.path())?;
            let _ = lock.as_file().lock();
            let lock = lock.persist(folder.path().join(LOCK))?;
            let path = folder.keep();
            live.push(path.clone());
            Ok(Self { path, next_name: AtomicU64::new(0), lock: Some(lock) })
        };
        make().with_context(|| format!("cannot make a temporary folder in {}", parent.display()))
    }

    /// A new one beside this, through which other accounts can pass to what is opened to them. This one stays
    /// private, since the names in it are easy to guess.
    pub fn passage_beside(&self) -> Result<Self> {
        let passage = Self::inside(self.parent())?;
        fs::set_permissions(&passage.path, Permissions::from_mode(0o711))?;
        Ok(passage)
    }

    /// The folder in which it lies.
    pub fn parent(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Fails if its disk is all but full.
    pub fn ensure_has_room(&self) -> Result<()> {
        ensure_room(&rustix::fs::statvfs(&self.path)?, &self.path)
    }

    /// A path inside that nothing has used yet.
    pub fn fresh_path(&self) -> PathBuf {
        self.path.join(self.next_name.fetch_add(1, Ordering::Relaxed).to_string())
    }

    pub fn fresh_folder(&self) -> Result<PathBuf> {
        let path = self.fresh_path();
        fs::create_dir(&path).with_context(|| format!("cannot write in {}", self.path.display()))?;
        Ok(path)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // NFS cannot remove a folder in which a file is open.
        self.lock = None;
        let _ = remove(&self.path);
        LIVE.lock().retain(|path| *path != self.path);
    }
}

/// Fails if the disk that holds `path` is all but full, of bytes or of files. A total of 0 means that there is no limit.
pub fn ensure_room(disk: &StatVfs, path: &Path) -> Result<()> {
    let has_bytes = disk.f_blocks == 0 || disk.f_bavail * disk.f_frsize > LEAST_FREE_BYTES;
    let has_files = disk.f_files == 0 || disk.f_favail > LEAST_FREE_FILES;
    let path = path.display();
    ensure!(has_bytes && has_files, "no space is left for {path}; free some, or set TMPDIR to another disk");
    Ok(())
}

/// Runs `step` to its end even if an interrupt comes meanwhile. It must not make or drop a scratch.
pub fn uninterrupted<T>(step: impl FnOnce() -> T) -> T {
    let _live = LIVE.lock();
    step()
}

/// Removes every scratch folder and ends the process.
pub fn remove_all_and_exit(code: i32) -> ! {
    let live = LIVE.lock();
    for path in live.iter() {
        // Other threads may still be adding files; under a new name they can add no more.
        let mut doomed = path.clone().into_os_string();
        doomed.push("x");
        let gone = if fs::rename(path, &doomed).is_ok() { Path::new(&doomed) } else { path };
        let _ = remove(gone);
    }
    std::process::exit(code)
}

fn remove_abandoned(parent: &Path, prefix: &str) {
    let owner = rustix::process::geteuid().as_raw();
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let ours = entry.file_name().to_string_lossy().starts_with(prefix)
            && entry.metadata().is_ok_and(|meta| meta.is_dir() && meta.uid() == owner);
        let lock = || File::options().write(true).open(entry.path().join(LOCK));
        if ours && lock().is_ok_and(|lock| lock.try_lock().is_ok()) {
            let _ = remove(&entry.path());
        }
    }
}

/// Removes a file or a tree, even where a program made its folders unreadable.
pub fn remove(path: &Path) -> io::Result<()> {
    if !fs::symlink_metadata(path)?.is_dir() {
        return fs::remove_file(path);
    }
    fs::remove_dir_all(path).or_else(|_| {
        let mut folders = vec![path.to_owned()];
        while let Some(folder) = folders.pop() {
            fs::set_permissions(&folder, Permissions::from_mode(0o700))?;
            let entries = fs::read_dir(&folder)?.flatten();
            folders.extend(entries.filter(|e| e.file_type().is_ok_and(|t| t.is_dir())).map(|e| e.path()));
        }
        fs::remove_dir_all(path)
    })
}
