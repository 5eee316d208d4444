//! [`Roster`]: the class list. A worksheet or gradebook for upload is read as one too.

mod columns;
mod matching;

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use unicode_normalization::UnicodeNormalization;

pub use columns::moodle_grade_columns;
pub use matching::Match;

use super::{Site, names};
use crate::encoding::Encoding;
use crate::sheet::{self, Row, Sheet};
use columns::Columns;

pub struct Roster {
    pub members: Vec<Member>,
    /// The site whose export this is.
    pub site: Option<Site>,
    pub sheet: Sheet,
    index: matching::Index,
}

#[derive(Clone, Default, PartialEq)]
pub struct Member {
    /// The student number; empty if the list has none.
    pub id: String,
    pub site_id: String,
    pub logins: Vec<String>,
    pub email: String,
    pub name: String,
    pub groups: Vec<String>,
    /// Moodle's worksheet says so; its download does not.
    pub late: bool,
    /// Their index in the sheet's rows.
    pub row: usize,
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
            let member = Member {
                row: index,
                ..Member::read(row, &columns).with_context(|| format!("line {}", row.line))?
            };
            // Two rows with nothing but the same name may be two people.
            let unique = if member.site_id.is_empty() { member.best_id() } else { &member.site_id };
            let is_only_a_name = unique == member.name && member.id.is_empty();
            let earlier =
                *seen.entry((member.site_id.is_empty(), unique.to_owned())).or_insert(members.len());
            match members.get(earlier).filter(|_| !is_only_a_name) {
                None => members.push(member),
                // Someone in two sections is listed twice.
                Some(other) if sheet::key(&other.name) == sheet::key(&member.name) => {}
                Some(other) => bail!(
                    "lines {} and {} both have the id `{unique}`; give each student their own",
                    sheet.rows[other.row].line,
                    row.line
                ),
            }
        }
        ensure!(
            !members.is_empty(),
            "it lists nobody; write a row per student under a header such as `id,name,email`"
        );
        let site = columns.site.map(|(site, _)| site);
        Ok(Self { index: matching::Index::of(&members), members, site, sheet })
    }
}

impl Member {
    /// What they are called in reports.
    pub fn best_id(&self) -> &str {
        let ids = [&self.id, &self.site_id].into_iter().chain(&self.logins).chain([&self.email, &self.name]);
        ids.map(String::as_str).find(|id| !id.is_empty()).unwrap_or_default()
    }

    /// For messages to the teacher.
    pub fn label(&self) -> String {
        super::Person { id: self.best_id().into(), name: self.name.clone(), ..Default::default() }.label()
    }

    fn read(row: &Row, columns: &Columns) -> Result<Self> {
        let cell = |column: Option<usize>| column.map_or("", |column| row.cell(column));
        let name: Vec<_> =
            columns.name.iter().flat_map(|&column| row.cell(column).split_whitespace()).collect();
        let site_id = sheet::identifier(cell(columns.site.map(|(_, column)| column)));
        let member = Self {
            id: sheet::identifier(cell(columns.id)),
            site_id: columns::trailing_number(&site_id).unwrap_or_default().into(),
            logins: columns.logins.iter().map(|&column| sheet::identifier(row.cell(column))).collect(),
            email: cell(columns.email).into(),
            name: name.join(" ").nfc().collect(),
            groups: cell(columns.group).split(',').map(|group| group.trim().into()).collect(),
            late: names::words(cell(columns.status)).contains(&"late".into()),
            row: 0,
        };
        ensure!(
            !member.best_id().is_empty(),
            "it has neither an id nor a name; fill one in or remove the row"
        );
        ensure!(
            !member.best_id().contains('\n'),
            "an id runs over several lines; check the quotes around it"
        );
        for id in [&member.id, &site_id] {
            ensure!(
                !(id.to_lowercase().contains("e+") && sheet::number(id).is_some()),
                "a spreadsheet has rounded the id to `{id}`; format that column as text and enter the ids again"
            );
        }
        Ok(member)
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
