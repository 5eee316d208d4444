//! [`Member`]: one student of a roster.

use anyhow::{Result, ensure};
use unicode_normalization::UnicodeNormalization;

use super::columns::{self, Columns};
use crate::course::time::{Time, Written};
use crate::sheet::{self, Row};

use crate::text::id_and_name;

#[derive(Clone, Default, PartialEq)]
pub struct Member {
    /// The student number; empty if the list has none.
    pub id: String,
    pub site_id: String,
    pub logins: Vec<String>,
    pub email: String,
    pub name: String,
    /// The cells that name their groups.
    pub groups: Vec<String>,
    pub status: Status,
    /// Why the time of their hand-in cannot be read.
    pub bad_time: Option<String>,
    /// Their index in the sheet's rows.
    pub row: usize,
}

/// What Moodle's worksheet says of a hand-in; its download says none of it. Only English is read.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Status {
    /// It was handed in, and is no draft.
    pub is_submitted: bool,
    pub late: bool,
    pub time: Option<Time>,
    pub extended_to: Option<Time>,
    pub due: Option<Time>,
    pub progress: Progress,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Progress {
    Nothing,
    Draft,
    #[default]
    Other,
}

impl Status {
    /// `bad_time` gets the reason why a date cannot be read.
    fn read(status: &str, received: &str, due: &str, bad_time: &mut Option<String>) -> Self {
        let mut read = |cell: &str| read_time(cell).map_err(|why| *bad_time = Some(why)).ok().flatten();
        let extension = status.split_once("Extension granted until").map_or("", |(_, rest)| rest);
        let extension = extension.trim_start_matches(':').split(" - ").next().unwrap_or_default();
        let time = read(received);
        let progress = match status {
            _ if status.starts_with("No submission") => Progress::Nothing,
            _ if status.starts_with("Draft") => Progress::Draft,
            _ => Progress::Other,
        };
        Self {
            is_submitted: status.starts_with("Submitted") && time.is_some(),
            late: status.split(|c: char| !c.is_alphabetic()).any(|word| word.eq_ignore_ascii_case("late")),
            time,
            extended_to: read(extension.trim_matches([' ', '-'])),
            due: read(due),
            progress,
        }
    }
}

fn read_time(cell: &str) -> Result<Option<Time>, String> {
    if matches!(cell, "" | "-") {
        return Ok(None);
    }
    let time = cell.parse::<Written>()?.time();
    time.map(Some).ok_or_else(|| format!("`{cell}` has no time of day"))
}

impl Member {
    /// What they are called in reports.
    pub fn best_id(&self) -> &str {
        let ids = [&self.id, &self.site_id].into_iter().chain(&self.logins).chain([&self.email, &self.name]);
        ids.map(String::as_str).find(|id| !id.is_empty()).unwrap_or_default()
    }

    /// For messages to the teacher.
    pub fn label(&self) -> String {
        id_and_name(self.best_id(), &self.name)
    }

    pub(super) fn read(row: &Row, columns: &Columns) -> Result<Self> {
        let cell = |column: Option<usize>| column.map_or("", |column| row.cell(column));
        let name: Vec<_> =
            columns.name.iter().flat_map(|&column| row.cell(column).split_whitespace()).collect();
        let site_id = sheet::identifier(cell(columns.site.map(|(_, column)| column)));

        let mut bad_time = None;
        let status = Status::read(cell(columns.status), cell(columns.time), cell(columns.due), &mut bad_time);
        let member = Self {
            id: sheet::identifier(cell(columns.id)),
            site_id: columns::trailing_number(&site_id).unwrap_or_default().into(),
            logins: columns.logins.iter().map(|&column| sheet::identifier(row.cell(column))).collect(),
            email: cell(columns.email).into(),
            name: name.join(" ").nfc().collect(),
            groups: columns.groups.iter().map(|&column| row.cell(column).into()).collect(),
            status,
            bad_time,
            row: 0,
        };
        let best_id = member.best_id();
        ensure!(!best_id.is_empty(), "it has neither an id nor a name; fill one in or remove the row");
        ensure!(!best_id.contains('\n'), "an id runs over several lines; check the quotes around it");
        for id in [&member.id, &site_id] {
            ensure!(
                !(id.to_lowercase().contains("e+") && sheet::number(id).is_some()),
                "a spreadsheet has rounded the id to `{id}`; format that column as text and enter the ids again"
            );
        }
        Ok(member)
    }
}
