//! How much a download and one student may hold. The figures are repeated in docs/submissions.md.

use std::fmt::Display;

use crate::fault::Fault;
use crate::units::Size;

/// Entries in any zip, or directly in any folder, with those that are ignored.
pub const ENTRIES: usize = 1_000_000;
/// A class's zip that lies in another zip, and so must be written out before it can be read.
pub const NESTED_DOWNLOAD: Size = Size::mib(2048);
/// Folders and zips around the students.
pub const WRAPPERS: usize = 4;

/// What is ignored does not count.
pub const STUDENT_ENTRIES: usize = 20_000;
pub const STUDENT_ZIPS: usize = 100;
pub const ZIP_NESTING: usize = 4;
pub const FOLDER_NESTING: usize = 32;
/// A student's zips within zips, and their gzipped tars. These are written out whole, with what is ignored in them.
pub const STUDENT_ARCHIVES: Size = Size::mib(2048);
/// The files of programs that may be written out for one student.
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

/// The limits are the grader's own, so work that passes one has no mark yet.
pub fn exceeded(cause: impl Display) -> Fault {
    Fault::machine(format!("{cause}; take out what the program does not need, and grade again"))
}
