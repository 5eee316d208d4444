//! [`read`]: the student in one row of a roster.

use anyhow::{Result, ensure};
use unicode_normalization::UnicodeNormalization;

use super::columns::{self, Columns};
use crate::people::Member;
use crate::sheet::{self, Row};

/// `index` is the row's in the sheet.
pub fn read(row: &Row, index: usize, columns: &Columns) -> Result<Member> {
    let cell = |column: Option<usize>| column.map_or("", |column| row.cell(column));
    let name: Vec<_> = columns.name.iter().flat_map(|&column| row.cell(column).split_whitespace()).collect();
    let site_id = sheet::identifier(cell(columns.site.map(|(_, column)| column)));

    let member = Member {
        id: sheet::identifier(cell(columns.id)),
        site_id: columns::trailing_number(&site_id).unwrap_or_default().into(),
        logins: columns.logins.iter().map(|&column| sheet::identifier(row.cell(column))).collect(),
        email: cell(columns.email).into(),
        name: name.join(" ").nfc().collect(),
        groups: columns.groups.iter().map(|&column| row.cell(column).into()).collect(),
        row: index,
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
