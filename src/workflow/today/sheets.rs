//! Reading an assignment's marks sheets, and writing empty ones where there are none yet.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use itertools::Itertools;

use crate::course::{Assignment, Course, Entry, ManualPart, MarksSheet, join_sheets};
use crate::export::marks_sheet;
use crate::notice::{Name, Notice, Notices};
use crate::people::Student;

/// What the rows of a marks sheet must fit.
pub struct Sheets<'a> {
    pub course: &'a Course,
    pub assignment: Option<&'a Assignment>,
    pub students: &'a [Student],
    /// Each one's id and points.
    pub problems: Vec<(&'a str, f64)>,
    /// The manual parts of those problems.
    pub cells: Vec<&'a ManualPart>,
    /// The entries that the report holds.
    pub stored: &'a [Entry],
}

impl Sheets<'_> {
    /// Those of the paths that are the assignment's own, but are not there.
    pub fn missing<'p>(&self, paths: &'p [PathBuf]) -> Vec<&'p PathBuf> {
        let is_own = |path: &PathBuf| self.assignment.is_some_and(|own| own.marks.contains(path));
        paths.iter().filter(|path| is_own(path) && path.symlink_metadata().is_err()).collect()
    }

    /// A missing sheet counts as empty, unless that would withdraw an entry.
    pub fn read(&self, paths: &[PathBuf], notices: &mut Notices) -> Result<Vec<Entry>> {
        let missing = self.missing(paths);
        let read = |path: &PathBuf| {
            notices.extend(self.about_sharing(path));
            MarksSheet::read(path, self.course.encoding, notices)
        };
        let sheets: Vec<_> = paths.iter().filter(|path| !missing.contains(path)).map(read).try_collect()?;
        let manual = &self.manual_parts();
        let entries =
            join_sheets(&sheets, &Student::ids(self.students.iter()), &self.problems, manual, notices)?;
        if let Some(path) = missing.first() {
            let standing = entries.iter().counts_by(Entry::key);
            if self
                .stored
                .iter()
                .counts_by(Entry::key)
                .iter()
                .any(|(key, count)| standing.get(key) < Some(count))
            {
                let advice =
                    "put it back, or remove `marks` from grader.toml to keep those marks as they are";
                bail!(
                    "{} is missing, but the report holds marks that you set by hand; {advice}",
                    path.display()
                );
            }
        }
        Ok(entries)
    }

    /// Returns whether it was written. Fails if no sheet can have that name.
    pub fn write_empty(&self, path: &Path, notices: &mut Notices) -> Result<bool> {
        let bytes = self.empty(path)?;
        let Err(error) = File::create_new(path).and_then(|mut file| file.write_all(&bytes)) else {
            return Ok(true);
        };
        let text = format!("cannot write an empty marks sheet to {}: {error}", path.display());
        notices.push(Notice::new(Name::MarksSheetNotWritten, text).in_file(path.display()));
        Ok(false)
    }

    pub fn empty(&self, path: &Path) -> Result<Vec<u8>> {
        marks_sheet::bytes(path, self.students, &self.manual_parts())
    }

    fn manual_parts(&self) -> Vec<ManualPart> {
        let of_assignment = self.assignment.into_iter().flat_map(|own| &own.terms.manual);
        self.cells.iter().copied().chain(of_assignment).cloned().collect()
    }

    fn about_sharing(&self, path: &PathBuf) -> Option<Notice> {
        let users = self.course.assignments.iter().filter(|other| other.marks.contains(path));
        let (first, second) = users.map(Assignment::name).next_tuple()?;
        let shared = format!("{first} and {second} both take their marks from {}", path.display());
        let text = format!("{shared}; give each assignment its own `marks` sheet");
        Some(Notice::new(Name::SharedMarksSheet, text).in_file(path.display()))
    }
}
