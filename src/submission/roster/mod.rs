//! [`Roster`]: the class list, as a sheet has it. A worksheet or gradebook for upload is read as one too.

mod columns;
mod member;
mod status;

use std::collections::HashMap;
use std::ops::Deref;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use self::columns::Columns;
pub use self::columns::moodle_grade_columns;
pub use self::status::Status;
use super::names;
use crate::encoding::Encoding;
use crate::people::{ClassList, Member, Site, Spelling};
use crate::sheet::{self, Row, Sheet};
use crate::text::is_among;

pub struct Roster {
    list: ClassList,
    /// One for each member.
    pub statuses: Vec<Status>,
    pub sheet: Sheet,
}

impl Deref for Roster {
    type Target = ClassList;

    fn deref(&self) -> &ClassList {
        &self.list
    }
}

impl Roster {
    pub fn read(path: &Path, stated: Option<Encoding>) -> Result<Self> {
        let sheet = Sheet::read(path, stated, columns::is_heading)?;
        Self::from_sheet(sheet)
            .with_context(|| format!("cannot use {} as a list of students", path.display()))
    }

    fn from_sheet(mut sheet: Sheet) -> Result<Self> {
        let columns = Columns::find(&mut sheet);
        let mut members: Vec<Member> = Vec::new();
        let mut seen = HashMap::new();
        for (index, row) in
            sheet.rows.iter().enumerate().filter(|(_, row)| is_student(row, &columns, sheet.rows.len()))
        {
            let member = member::read(row, index, &columns).with_context(|| sheet.place(row))?;
            // Two rows with nothing but the same name may be two people.
            let unique = if member.site_id.is_empty() { member.best_id() } else { &member.site_id };
            let is_only_a_name = unique == member.name && member.id.is_empty();
            let earlier =
                *seen.entry((member.site_id.is_empty(), unique.to_owned())).or_insert(members.len());
            match members.get(earlier) {
                Some(other) if !is_only_a_name => {
                    // Someone in two sections is listed twice.
                    let is_same_person = sheet::key(&other.name) == sheet::key(&member.name);
                    let lines = format!("lines {} and {}", sheet.rows[other.row].line, row.line);
                    ensure!(
                        is_same_person,
                        "{lines} both have the id `{unique}`; give each student their own"
                    );
                }
                _ => members.push(member),
            }
        }
        let advice = "write a row per student under a header such as `id,name,email`";
        ensure!(!members.is_empty(), "it lists nobody; {advice}");
        let site = columns.site.map(|(site, _)| site);
        let identifier = columns.site.and_then(|(_, column)| sheet.values(column).next()).unwrap_or_default();
        let word_for_participant = sheet::key(identifier.trim_end_matches(|c: char| c.is_ascii_digit()));
        let spelling = Spelling { word_for_participant, without_copy_mark: names::undecorated };
        let statuses = members.iter().map(|member| Status::read(&sheet.rows[member.row], &columns)).collect();
        Ok(Self { list: ClassList::new(members, site, spelling), statuses, sheet })
    }
}

/// Leaves out comments, totals, and the rows that Canvas adds about assignments and its test student.
fn is_student(row: &Row, columns: &Columns, rows: usize) -> bool {
    let first = row.filled().next().unwrap_or_default();
    if let Some((Site::Canvas, id)) = columns.site {
        let is_about_assignments =
            row.cell(id).is_empty() && (row.cell(0).is_empty() || sheet::key(first) == "pointspossible");
        return !is_about_assignments && !matches!(first, "Student, Test" | "Test Student");
    }
    !first.starts_with("# ") && !is_total(row, columns, rows - 1)
}

/// Total and Summe are names too, so the rest of the row must agree.
fn is_total(row: &Row, columns: &Columns, other_rows: usize) -> bool {
    const TOTALS: &str = "total totals summe";
    const COUNTED: &str = "student students count number of enrolled studenten studierende teilnehmer";
    let first_words = sheet::words(row.filled().next().unwrap_or_default());
    if !first_words.first().is_some_and(|word| is_among(word, TOTALS)) {
        return false;
    }
    let words: Vec<_> = row.filled().flat_map(sheet::words).skip(1).collect();
    let is_filled = |column: Option<usize>| column.is_some_and(|column| !row.cell(column).is_empty());
    let has_id_and_name = is_filled(columns.id) && is_filled(columns.name.first().copied());
    let is_count = words.contains(&other_rows.to_string());
    words.iter().all(|word| sheet::is_digits(word) || is_among(word, COUNTED))
        && (is_count || !has_id_and_name)
}
