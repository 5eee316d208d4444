//! Small facts about files that several modules need.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

pub const ELF: &[u8] = b"\x7fELF";

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// A folder's entries, in no order. One that cannot be read has none.
pub fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Every regular file in a tree, by its path from the top.
pub fn below(folder: &Path) -> impl Iterator<Item = (String, PathBuf)> {
    let files = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    files.filter_map(move |entry| {
        Some((entry.path().strip_prefix(folder).ok()?.to_str()?.to_owned(), entry.into_path()))
    })
}

/// Whether two files cannot both be in one folder, since one has the other's path or that of its folder.
pub fn collide(one: &str, other: &str) -> bool {
    Path::new(one).starts_with(other) || Path::new(other).starts_with(one)
}

/// Whether a file that starts with these bytes is an ELF or `#!` file.
pub fn starts_as_executable(start: &[u8]) -> bool {
    start.starts_with(ELF) || start.starts_with(b"#!")
}

/// Whether a file that starts with these bytes is a program, an object or a library for Linux or macOS.
pub fn is_compiled(start: &[u8]) -> bool {
    [ELF, b"!<arch>\n", b"\xCF\xFA\xED\xFE", b"\xCA\xFE\xBA\xBE"].iter().any(|magic| start.starts_with(magic))
}

/// The first `most` bytes of a file, or all of a shorter one.
pub fn start_of(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(most).read_to_end(&mut bytes).map(|_| bytes)
}

/// It changes when a file is written or replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub inode: u64,
    pub length: u64,
    /// In seconds and nanoseconds.
    modified: (i64, i64),
}

pub fn stamp(meta: &Metadata) -> Stamp {
    Stamp { inode: meta.ino(), length: meta.len(), modified: (meta.mtime(), meta.mtime_nsec()) }
}

/// `None` if there is no such file.
pub fn stamp_of(path: &Path) -> Option<Stamp> {
    path.metadata().ok().as_ref().map(stamp)
}
