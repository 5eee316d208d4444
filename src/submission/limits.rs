//! How much a download and one student may hold. The figures are repeated in docs/submissions.md.

use crate::units::Size;

/// Entries in a class's zip, or directly in a class's folder.
pub const CLASS_ENTRIES: usize = 1_000_000;
/// A class's zip that lies in another zip, and so must be written out before it can be read.
pub const NESTED_DOWNLOAD: Size = Size::mib(2048);
/// Folders and zips around the students.
pub const WRAPPERS: usize = 4;

pub const STUDENT_ENTRIES: usize = 20_000;
pub const STUDENT_ZIPS: usize = 100;
pub const ZIP_NESTING: usize = 4;
pub const FOLDER_NESTING: usize = 32;
/// What one zip may claim to hold, and what may be written out for one student.
pub const STUDENT_UNPACKED: Size = Size::mib(256);
pub const SOURCE_FILE: Size = Size::mib(16);
/// An executable, or a data file that a source names.
pub const OTHER_FILE: Size = Size::mib(128);
/// All the files that are built and run together.
pub const PROGRAM: Size = Size::mib(512);
/// The programs that are tried besides the chosen one.
pub const RIVALS: usize = 3;
/// A course site's own list of submissions.
pub const METADATA: Size = Size::mib(256);
/// A course site's note on one attempt.
pub const RECEIPT: Size = Size::mib(1);
