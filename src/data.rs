//! [`Data`]: the bytes of a test or a source, fixed by their digest and kept on disk unless they are few.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use crate::check::Blob;
use crate::digest::Digest;
use crate::files::{Stamp, stamp};
use crate::scratch::Scratch;
use crate::units::Size;

const BLOCK: usize = 128 * 1024;
/// Files up to this size stay in memory, which saves opening them for every run.
const TINY: u64 = 512;

/// It serializes as its digest, so a value that holds data is hashed by that data's content.
#[derive(Clone, Debug, Serialize)]
pub struct Data {
    pub digest: Digest,
    #[serde(skip)]
    pub size: Size,
    /// Whether it holds a NUL byte, and so is no text.
    #[serde(skip)]
    pub is_binary: bool,
    #[serde(skip)]
    place: Place,
}

#[derive(Clone, Debug)]
enum Place {
    Memory(Arc<[u8]>),
    /// With the stamp that the file had when its digest was taken.
    File(PathBuf, Stamp),
}

impl Default for Data {
    fn default() -> Self {
        Self::from_bytes(b"")
    }
}

impl Data {
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let size = Size::bytes(bytes.len() as u64);
        Self {
            digest: Digest::of_bytes(bytes),
            size,
            is_binary: bytes.contains(&0),
            place: Place::Memory(bytes.into()),
        }
    }

    /// Like [`Self::from_bytes`], for bytes that are kept for long and so should not stay in memory.
    pub fn stored(bytes: &[u8], scratch: &Scratch) -> Result<Self> {
        let path = scratch.fresh_path();
        fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
        Self::of_file(&path)
    }

    pub fn of_file(path: &Path) -> Result<Self> {
        Self::inspecting(path, |_| {})
    }

    /// Like [`Self::of_file`], and shows `inspect` each block, so that the file is read only once.
    pub fn inspecting(path: &Path, mut inspect: impl FnMut(&[u8])) -> Result<Self> {
        let mut read = || {
            let mut file = File::open(path)?;
            let meta = file.metadata()?;
            let mut hasher = blake3::Hasher::new();
            let mut block = Vec::new();
            let mut is_binary = false;
            while hasher.count() < meta.len() {
                block.resize((meta.len() - hasher.count()).min(BLOCK as u64) as usize, 0);
                file.read_exact(&mut block)?;
                inspect(&block);
                is_binary = is_binary || memchr::memchr(0, &block).is_some();
                hasher.update(&block);
            }
            let is_tiny = meta.len() <= TINY;
            let place =
                if is_tiny { Place::Memory(block.into()) } else { Place::File(path.into(), stamp(&meta)) };
            io::Result::Ok(Self {
                digest: hasher.finalize().into(),
                size: Size::bytes(meta.len()),
                is_binary,
                place,
            })
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn open(&self) -> Result<Blob> {
        let (path, before) = match &self.place {
            Place::Memory(bytes) => return Ok(Blob::Memory(bytes.to_vec())),
            Place::File(path, before) => (path, before),
        };
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        let is_unchanged = stamp(&file.metadata()?) == *before;
        ensure!(is_unchanged, "{} changed while it was in use; grade again", path.display());
        Ok(Blob::File(file, self.size.as_bytes()))
    }

    pub fn reader(&self) -> Result<Box<dyn Read>> {
        Ok(match self.open()? {
            Blob::Memory(bytes) => Box::new(io::Cursor::new(bytes)),
            Blob::File(file, _) => Box::new(file),
        })
    }
}
