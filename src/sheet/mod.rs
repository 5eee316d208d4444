//! Reading a table as people save it: as text, or in a workbook.

mod cell;
mod ods;
mod separated;
mod table;
mod workbook;

use std::path::Path;

use anyhow::{Context, Result, ensure};

pub use self::cell::{identifier, is_digits, key, loose_identifier, number, words};
pub use self::table::{Place, Row, Sheet, try_rows};
use crate::encoding::Encoding;
use crate::files;
use crate::units::Size;

const LARGEST: Size = Size::mib(64);

impl Sheet {
    /// The header is the row with most cells whose [`key`] satisfies `is_heading`.
    pub fn read(path: &Path, stated: Option<Encoding>, is_heading: fn(&str) -> bool) -> Result<Self> {
        let read = || {
            let most = LARGEST.as_bytes();
            let bytes = files::start_of(path, most + 1)?;
            ensure!(bytes.len() as u64 <= most, "it is over the limit of {LARGEST} for a table");
            Self::parse(&bytes, stated, is_heading)
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    fn parse(bytes: &[u8], stated: Option<Encoding>, is_heading: fn(&str) -> bool) -> Result<Self> {
        let headings = |row: &Row| row.filled().filter(|cell| is_heading(&key(cell))).count();
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
            return workbook::read(bytes, headings);
        }
        separated::read(bytes, stated, headings)
    }
}

#[cfg(test)]
mod tests {
    use super::table::{MOST_CELLS, MOST_COLUMNS, MOST_ROWS};
    use super::*;

    fn parse(bytes: &[u8]) -> Result<Sheet> {
        Sheet::parse(bytes, None, |heading| ["id", "name"].contains(&heading))
    }

    #[test]
    fn reads_tables_as_they_are_saved() {
        for (bytes, line) in [
            (&b"id,name\n7,\"L\xC3\xA9e, Ada\""[..], 2),
            (b"\xEF\xBB\xBFID;Name\r\n\r\n;\r\n7;L\xC3\xA9e, Ada\r\n", 4),
            (b"sep=:\nid:name\n7:L\xC3\xA9e, Ada\n", 3),
            (b"Class, spring, room 2\n\nid\tname\n7\tL\xE9e, Ada\nid\tname\n", 4),
            (b"id, name\r7, \"L\xC3\xA9e, Ada\"\r", 2),
            (b"7;L\xC3\xA9e, Ada\n```\n", 1),
        ] {
            let sheet = parse(bytes).unwrap();
            let rows: Vec<_> = sheet.rows.iter().map(|row| (row.line, row.cell(0), row.cell(1))).collect();
            assert_eq!(rows, [(line, "7", "Lée, Ada")], "{}", bytes.escape_ascii());
        }
    }

    #[test]
    fn refuses_what_it_would_misread() {
        for (bytes, cause) in
            [(&b"PK\x03\x04"[..], "not a workbook"), (b"id,name\n1,\"Ada\n2,Bo\n", "line 2")]
        {
            assert!(parse(bytes).err().unwrap().to_string().contains(cause));
        }
    }

    #[test]
    fn a_vast_table_is_refused_unless_it_is_empty_rows() {
        let wide = format!("a{}\n", ",".repeat(MOST_COLUMNS - 1));
        for (text, cause) in [
            (",".repeat(MOST_COLUMNS), "16384 columns"),
            ("a\n".repeat(MOST_ROWS + 1), "250000 rows"),
            (wide.repeat(MOST_CELLS / MOST_COLUMNS + 1), "4000000 cells"),
        ] {
            assert!(parse(text.as_bytes()).err().unwrap().to_string().contains(cause));
        }
        let padded = format!("id,name\n7,Ada\n{}", ",\n".repeat(MOST_ROWS + 1));
        assert_eq!(parse(padded.as_bytes()).unwrap().rows.len(), 1);
    }
}
