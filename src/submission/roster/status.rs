//! [`Status`]: what Moodle's worksheet says of a hand-in. Its download says none of it. Only English is read.

use super::columns::Columns;
use crate::course::time::{Time, Written};
use crate::sheet::Row;

#[derive(Default)]
pub struct Status {
    /// It was handed in, and is no draft.
    pub is_submitted: bool,
    pub is_draft: bool,
    /// There was no hand-in when the worksheet was made.
    pub is_absent: bool,
    pub late: bool,
    pub time: Option<Time>,
    pub extended_to: Option<Time>,
    pub due: Option<Time>,
    /// Why one of its dates cannot be read.
    pub bad_time: Option<String>,
}

impl Status {
    pub(super) fn read(row: &Row, columns: &Columns) -> Self {
        let cell = |column: Option<usize>| column.map_or("", |column| row.cell(column));
        let status = cell(columns.status);
        let extension = status.split_once("Extension granted until").map_or("", |(_, rest)| rest);
        let extension = extension.split(" - ").next().unwrap_or_default().trim_matches([':', ' ', '-']);
        let dates = [cell(columns.time), extension, cell(columns.due)].map(read_time);
        let bad_time = dates.iter().find_map(|date| date.clone().err());
        let [time, extended_to, due] = dates.map(Result::unwrap_or_default);
        Self {
            is_submitted: status.starts_with("Submitted") && time.is_some(),
            is_draft: status.starts_with("Draft"),
            is_absent: status.starts_with("No submission") && time.is_none(),
            late: status.split(|c: char| !c.is_alphabetic()).any(|word| word.eq_ignore_ascii_case("late")),
            time,
            extended_to,
            due,
            bad_time,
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
