//! [`Entry`]: one name in an archive; and [`ArchiveError`], why it cannot be read.

use std::io;

use derive_more::Display;
use zip::result::ZipError;

use crate::encoding::Encoding;
use crate::units::Size;

const LONGEST_NAME: usize = 1024;
const DEEPEST_NAME: usize = 64;

pub struct Entry {
    /// The decoded name, with `/` between folders.
    pub name: String,
    pub kind: EntryKind,
    /// The size that the archive claims, which may be untrue.
    pub size: Size,
    pub executable: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Folder,
    Link,
    /// A tar's hard link or sparse file.
    Unsupported,
}

/// Why an archive or an entry cannot be read. It displays as the rest of a sentence about the file.
#[derive(Debug, Display)]
pub enum ArchiveError {
    #[display("is damaged ({_0})")]
    Damaged(String),
    #[display("is protected by a password")]
    Encrypted,
    #[display("unpacks to more than the limit of {_0}")]
    TooLarge(Size),
    #[display("holds more than the limit of {_0} files")]
    TooMany(usize),
    #[display("is packed in a way that the grader cannot open; unpack it by hand, and grade again")]
    Unsupported,
    #[display("cannot be read or unpacked: {_0}")]
    System(io::Error),
}

impl Entry {
    pub fn parts(&self) -> impl Iterator<Item = &str> {
        self.name.split('/').filter(|part| !matches!(*part, "" | "."))
    }

    pub fn is_absolute(&self) -> bool {
        matches!(self.name.as_bytes(), [b'/', ..] | [_, b':', b'/', ..])
    }

    /// What makes the name unfit to unpack, if anything.
    pub fn hazard(&self) -> Option<&'static str> {
        // Some tools add an entry `/` for the top folder, which writes nothing.
        self.parts().next()?;
        if self.is_absolute() {
            Some("an absolute name")
        } else if self.parts().any(|part| part == "..") {
            Some("a name that leads out of its folder")
        } else if self.name.len() > LONGEST_NAME || self.parts().count() > DEEPEST_NAME {
            Some("a name that is too long or too deep")
        } else {
            self.name.contains('\0').then_some("a NUL in its name")
        }
    }
}

/// The entries, and the encoding of their names if that is a guess.
pub type Index = (Vec<Entry>, Option<Encoding>);

impl From<io::Error> for ArchiveError {
    fn from(error: io::Error) -> Self {
        // A bad offset in a zip shows as an invalid seek.
        if error.raw_os_error().is_some() && error.kind() != io::ErrorKind::InvalidInput {
            Self::System(error)
        } else {
            Self::Damaged(error.to_string())
        }
    }
}

impl From<ZipError> for ArchiveError {
    fn from(error: ZipError) -> Self {
        match error {
            ZipError::Io(error) => error.into(),
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) | ZipError::InvalidPassword => {
                Self::Encrypted
            }
            ZipError::CompressionMethodNotSupported(_) => Self::Unsupported,
            error => Self::Damaged(error.to_string()),
        }
    }
}
