//! Tar files, which have no index: they are unpacked from gzip into a temporary file, and read through once.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::fs::FileExt;

use tar::EntryType;

use super::entry::{ArchiveError, Entry, EntryKind, Index};
use crate::encoding::{Encoding, decode_names};
use crate::units::Size;

pub fn is_gzip(file: &File) -> bool {
    has_bytes_at(file, 0, b"\x1F\x8B")
}

pub fn is_tar(file: &File) -> bool {
    has_bytes_at(file, 257, b"ustar")
}

pub fn has_bytes_at(file: &File, offset: u64, wanted: &[u8]) -> bool {
    let mut found = vec![0; wanted.len()];
    file.read_exact_at(&mut found, offset).is_ok() && found == wanted
}

pub fn gunzip(file: File, most: Size) -> Result<File, ArchiveError> {
    let mut plain = tempfile::tempfile()?;
    let mut content = flate2::read::MultiGzDecoder::new(file).take(most.as_bytes() + 1);
    if io::copy(&mut content, &mut plain)? > most.as_bytes() {
        return Err(ArchiveError::TooLarge(most));
    }
    plain.rewind()?;
    Ok(plain)
}

/// Also returns the offset at which each entry's bytes start.
pub fn read_index(
    file: &File,
    most: usize,
    stated: Option<Encoding>,
) -> Result<(Index, Vec<u64>), ArchiveError> {
    // A later entry replaces an earlier one of its name, as it does when a tar is unpacked.
    let mut found = BTreeMap::new();
    let mut archive = tar::Archive::new(file);
    let length = file.metadata()?.len();
    for (count, entry) in archive.entries_with_seek()?.enumerate() {
        let entry = entry?;
        let kind = match entry.header().entry_type() {
            _ if count >= most => return Err(ArchiveError::TooMany(most)),
            _ if entry.raw_file_position().saturating_add(entry.size()) > length => {
                return Err(ArchiveError::Damaged("it ends too early".into()));
            }
            EntryType::Regular | EntryType::Continuous => EntryKind::File,
            EntryType::Directory => EntryKind::Folder,
            EntryType::Symlink => EntryKind::Link,
            EntryType::Link | EntryType::GNUSparse => EntryKind::Unsupported,
            _ => continue,
        };
        let executable = entry.header().mode().is_ok_and(|mode| mode & 0o111 != 0);
        let plain = Entry { name: String::new(), kind, size: Size::bytes(entry.size()), executable };
        found.insert(entry.path_bytes().into_owned(), (plain, entry.raw_file_position()));
    }
    let (names, guess) = decode_names(&found.keys().map(Vec::as_slice).collect::<Vec<_>>(), stated);
    let named = names.into_iter().zip(found.into_values());
    let (entries, offsets) = named.map(|(name, (entry, offset))| (Entry { name, ..entry }, offset)).unzip();
    Ok(((entries, guess), offsets))
}
