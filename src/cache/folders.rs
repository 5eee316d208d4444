//! Cached folders: builds, generated tests and answers.

use std::fs;
use std::io;
use std::path::Path;

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use super::{Cache, Kind, Store, touch};
use crate::digest::Digest;
use crate::fault::Fault;
use crate::scratch;

impl Cache {
    /// Fills the empty folder `into` from the cache, or else by `make`, whose success is stored.
    /// The caller gets files of its own, so that eviction cannot take them away.
    pub fn folder(
        &self,
        kind: Kind,
        key: Digest,
        into: &Path,
        make: impl FnOnce() -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        if self.fetch(kind, key, into)? {
            return Ok(());
        }
        make()?;
        self.keep(kind, key, into);
        Ok(())
    }

    pub fn keep(&self, kind: Kind, key: Digest, folder: &Path) {
        if let Some(store) = self.store.as_ref().filter(|_| !self.keeps_only_results)
            && let Err(error) = store.keep(&store.entry(kind, key), folder)
        {
            self.warn_unwritable(error);
        }
    }

    pub fn holds(&self, kind: Kind, key: Digest) -> bool {
        self.store.as_ref().is_some_and(|store| store.entry(kind, key).exists())
    }

    fn fetch(&self, kind: Kind, key: Digest, into: &Path) -> Result<bool> {
        let entry = self.store.as_ref().map(|store| store.entry(kind, key));
        let Some(entry) = entry.filter(|entry| entry.exists()) else { return Ok(false) };
        let fetch = || -> Result<()> {
            let (digest, _) = mirror(&entry.join("files"), into)?;
            ensure!(fs::read_to_string(entry.join("digest"))? == digest.to_string(), "damaged");
            Ok(())
        };
        if fetch().is_ok() {
            touch(&entry);
            return Ok(true);
        }
        // If it is gone, another grader evicted it meanwhile.
        if scratch::remove(&entry).is_ok() {
            self.warn_of_damage();
        }
        fs::remove_dir_all(into).and_then(|()| fs::create_dir(into))?;
        Ok(false)
    }
}

impl Store {
    fn keep(&self, entry: &Path, folder: &Path) -> Result<()> {
        let staged = self.staging.fresh_folder()?;
        let (digest, bytes) = mirror(folder, &staged.join("files"))?;
        fs::write(staged.join("digest"), digest.to_string())?;
        match fs::rename(&staged, entry) {
            Ok(()) => self.record_growth(bytes),
            // Another grader did the same work first.
            Err(error) if error.kind() == io::ErrorKind::DirectoryNotEmpty => fs::remove_dir_all(staged)?,
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }
}

/// Links or copies a tree, and returns the digest and size of what arrived.
fn mirror(from: &Path, to: &Path) -> Result<(Digest, u64)> {
    let mut files = Vec::new();
    let mut bytes = 0;
    for entry in WalkDir::new(from).sort_by_file_name() {
        let entry = entry?;
        let name = entry.path().strip_prefix(from)?.to_owned();
        let target = to.join(&name);
        if entry.file_type().is_dir() {
            fs::create_dir_all(&target)?;
            continue;
        }
        ensure!(entry.file_type().is_file(), "{} is not a file", entry.path().display());
        if fs::hard_link(entry.path(), &target).is_err() {
            fs::copy(entry.path(), &target)?;
        }
        bytes += fs::metadata(&target)?.len();
        files.push((name, Digest::of_file(&target)?));
    }
    Ok((Digest::of(&files), bytes))
}
