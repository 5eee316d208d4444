//! [`Roster`]: the class list. A worksheet or gradebook for upload is read as one too.

mod columns;
mod index;
mod matching;
mod member;

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};

pub use self::columns::moodle_grade_columns;
pub use self::matching::Match;
pub use self::member::Member;

use self::columns::Columns;
use super::{Site, names};
use crate::encoding::Encoding;
use crate::sheet::{self, Row, Sheet};

pub struct Roster {
    pub members: Vec<Member>,
    /// The site whose export this is.
    pub site: Option<Site>,
    pub sheet: Sheet,
    index: index::Index,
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
        for (index, row) in sheet.rows.iter().enumerate().filter(|(_, row)| is_student(row, &columns)) {
            let member = Member::read(row, &columns).with_context(|| format!("line {}", row.line))?;
            let member = Member { row: index, ..member };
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
        Ok(Self { index: index::Index::of(&members), members, site, sheet })
    }
}

/// Leaves out comments, totals, and the rows that Canvas adds about assignments and its test student.
fn is_student(row: &Row, columns: &Columns) -> bool {
    let first = row.filled().next().unwrap_or_default();
    if let Some((Site::Canvas, id)) = columns.site {
        let is_about_assignments =
            row.cell(id).is_empty() && (row.cell(0).is_empty() || sheet::key(first) == "pointspossible");
        return !is_about_assignments && !matches!(first, "Student, Test" | "Test Student");
    }
    let is_total =
        names::words(first).first().is_some_and(|word| ["total", "totals", "summe"].contains(&word.as_str()));
    !first.starts_with("# ") && !is_total
}
