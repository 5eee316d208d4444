//! [`Archive`]: the one reader of zips and tars. It decodes names, flags unsafe ones and counts actual bytes.

mod entry;
#[cfg(test)]
pub mod fixture;
mod package;
mod tar;

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::rc::Rc;

use zip::ZipArchive;

use self::entry::Index;
pub use self::entry::{ArchiveError, Entry, EntryKind};
pub use self::package::unpack_package;
use crate::encoding::{Encoding, decode_names};
use crate::files;
use crate::units::Size;

/// How rar, 7z, xz, bzip2 and zstd start.
const OTHER_FORMATS: [&[u8]; 5] = [b"Rar!", b"7z\xBC\xAF", b"\xFD7zXZ", b"BZh", b"\x28\xB5\x2F\xFD"];
/// A generous share of a zip's index for one entry.
const INDEX_BYTES_PER_ENTRY: u64 = 512;

pub struct Archive {
    store: Store,
    entries: Vec<Entry>,
    /// The encoding in which the names that are not UTF-8 were read, if that is a guess.
    pub guess: Option<Encoding>,
}

enum Store {
    Zip(ZipArchive<Metered>),
    /// With the offset of each entry's bytes.
    Tar(File, Vec<u64>),
}

/// Whether `path` is a regular file that starts as a zip does.
pub fn is_zip(path: &Path) -> bool {
    path.is_file() && files::start_of(path, 4).is_ok_and(|start| starts_as_zip(&start))
}

pub fn starts_as_zip(start: &[u8]) -> bool {
    matches!(start.get(..4), Some(b"PK\x03\x04" | b"PK\x05\x06" | b"PK\x07\x08"))
}

impl Archive {
    /// Opens a zip or a tar, whatever the file is called. A gzipped tar is unpacked first, which uses up `room`.
    pub fn open_any(
        mut file: File,
        most_entries: usize,
        room: &mut Size,
        stated: Option<Encoding>,
    ) -> Result<Self, ArchiveError> {
        let is_compressed = tar::is_gzip(&file);
        if is_compressed {
            file = tar::gunzip(file, *room)?;
            *room = Size::bytes(room.as_bytes() - file.metadata()?.len());
        }
        if tar::is_tar(&file) {
            let ((entries, guess), offsets) = tar::read_index(&file, most_entries, stated)?;
            return Ok(Self { store: Store::Tar(file, offsets), entries, guess });
        }
        if is_compressed || OTHER_FORMATS.iter().any(|start| tar::has_bytes_at(&file, 0, start)) {
            return Err(ArchiveError::Unsupported);
        }
        Self::open(file, most_entries, stated)
    }

    /// Opens a zip.
    pub fn open(file: File, most_entries: usize, stated: Option<Encoding>) -> Result<Self, ArchiveError> {
        // The index is held in memory, so its size is bounded before its entries can be counted.
        let allowance = Rc::new(Cell::new((1 << 20) + most_entries as u64 * INDEX_BYTES_PER_ENTRY));
        let zip = match ZipArchive::new(Metered { file: BufReader::new(file), allowance: allowance.clone() })
        {
            Ok(zip) if zip.len() <= most_entries && allowance.get() > 0 => zip,
            Ok(_) => return Err(ArchiveError::TooMany(most_entries)),
            Err(_) if allowance.get() == 0 => {
                let cause = format!("it has no index of at most {most_entries} files");
                return Err(ArchiveError::Damaged(cause));
            }
            Err(error) => return Err(error.into()),
        };
        allowance.set(u64::MAX);
        let (entries, guess) = read_index(&zip, stated)?;
        Ok(Self { store: Store::Zip(zip), entries, guess })
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Whether some entries are hidden by later ones of the same name.
    pub fn repeats_names(&self) -> bool {
        matches!(&self.store, Store::Zip(zip) if zip.has_duplicate_names())
    }

    fn reader(&mut self, index: usize) -> Result<Box<dyn Read + '_>, ArchiveError> {
        Ok(match &mut self.store {
            Store::Zip(zip) => Box::new(zip.by_index(index)?),
            Store::Tar(file, offsets) => {
                file.seek(SeekFrom::Start(offsets[index]))?;
                Box::new(file.take(self.entries[index].size.as_bytes()))
            }
        })
    }

    /// What the archive claims to unpack to.
    pub fn size(&self) -> Size {
        self.entries.iter().fold(Size::default(), |sum, entry| sum + entry.size)
    }

    /// Writes out an entry, stopping as soon as it proves larger than `limit`.
    pub fn copy(&mut self, index: usize, to: &mut impl Write, limit: Size) -> Result<Size, ArchiveError> {
        let mut entry = self.reader(index)?.take(limit.as_bytes().saturating_add(1));
        match Size::bytes(io::copy(&mut entry, to)?) {
            size if size > limit => Err(ArchiveError::TooLarge(limit)),
            size => Ok(size),
        }
    }

    /// The first bytes of an entry.
    pub fn head(&mut self, index: usize, most: Size) -> Result<Vec<u8>, ArchiveError> {
        let mut bytes = Vec::new();
        self.reader(index)?.take(most.as_bytes()).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

fn read_index(zip: &ZipArchive<Metered>, stated: Option<Encoding>) -> Result<Index, ArchiveError> {
    let (names, guess) = decode_names(&zip.file_names_raw().collect::<Vec<_>>(), stated);
    let read = |(index, name): (usize, String)| {
        let entry = zip.by_index_data(index)?;
        // Only after decoding: in Big5 and Shift-JIS a backslash can be half of a character.
        let name = name.replace('\\', "/");
        let kind = match (name.ends_with('/'), entry.is_symlink()) {
            (true, _) => EntryKind::Folder,
            (_, true) => EntryKind::Link,
            _ => EntryKind::File,
        };
        let executable = entry.unix_mode().is_some_and(|mode| mode & 0o111 != 0);
        Ok(Entry { name, kind, size: Size::bytes(entry.size()), executable })
    };
    Ok((names.into_iter().enumerate().map(read).collect::<Result<_, ArchiveError>>()?, guess))
}

/// A file that ends early once its allowance of bytes has been read.
struct Metered {
    file: BufReader<File>,
    allowance: Rc<Cell<u64>>,
}

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (&mut self.file).take(self.allowance.get()).read(buffer)?;
        self.allowance.set(self.allowance.get() - count as u64);
        Ok(count)
    }
}

impl Seek for Metered {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.file.stream_position()
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, GBK, IBM866, SHIFT_JIS, UTF_8, WINDOWS_1252};

    use super::*;

    fn open_as(bytes: &[u8], most_entries: usize, stated: &str) -> Result<Archive, ArchiveError> {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(bytes).unwrap();
        Archive::open(file, most_entries, stated.parse().ok())
    }

    fn open(bytes: &[u8], most_entries: usize) -> Result<Archive, ArchiveError> {
        open_as(bytes, most_entries, "")
    }

    /// The encoding is stated where one name is too little for the detector.
    #[test]
    fn reads_names_in_any_code_page() {
        let name_of = |raw: &[u8], stated: &str| {
            let zip = fixture::with_raw_name(raw, b"");
            assert_eq!(open(&zip, 9).unwrap().guess.is_some(), str::from_utf8(raw).is_err());
            open_as(&zip, 9, stated).unwrap().entries[0].name.clone()
        };
        assert_eq!(name_of(b"J\x81rgen M\x81ller\\fire.c", "cp437"), "Jürgen Müller/fire.c");
        assert_eq!(name_of(b"G\x82rard/Gr\x94\xE1e.c", "cp437"), "Gérard/Größe.c");
        for (encoding, name, stated) in [
            (BIG5, "許功蓋\\作業1.cpp", "big5"),
            (GBK, "张三/作业1.cpp", ""),
            (SHIFT_JIS, "ソース\\a.c", ""),
            (IBM866, "Иван Петров/задача.c", ""),
            (WINDOWS_1252, "Müller/a.c", ""),
            (UTF_8, "Müller/作業.c", ""),
        ] {
            assert_eq!(name_of(&encoding.encode(name).0, stated), name.replace('\\', "/"));
        }
    }

    #[test]
    fn limits_hold_whatever_the_zip_claims() {
        let bomb = fixture::claiming(fixture::zip(&[("a", &vec![0; 1 << 20])]), 10);
        let mut written = Vec::new();
        assert!(open(&bomb, 1).unwrap().copy(0, &mut written, Size::kib(1)).is_err());
        assert!(written.len() <= 1025);
        assert!(matches!(open(&fixture::zip(&[("a", ""), ("b", "")]), 1), Err(ArchiveError::TooMany(1))));
        assert!(matches!(open(&bomb[..bomb.len() - 30], 1), Err(ArchiveError::Damaged(_))));
    }

    #[test]
    fn knows_a_zip_by_its_bytes() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        std::fs::write(path("real"), fixture::zip(&[("a", "")])).unwrap();
        std::fs::write(path("fake.zip"), "plain text").unwrap();
        assert_eq!(
            ["real", "fake.zip", "absent", "."].map(|name| is_zip(&path(name))),
            [true, false, false, false]
        );
    }
}
