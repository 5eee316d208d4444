//! [`Sheet`]: rows under a header, whatever file they came from.

use std::path::Path;

use anyhow::{Result, ensure};
use derive_more::Display;

use super::cell::{key, trim};
use crate::encoding::{Encoding, UTF8_BOM};
use crate::notice::{Name, Notice};
use crate::text::{is_among, join_first};

/// Excel's own limit.
pub(super) const MOST_COLUMNS: usize = 16_384;
/// Rows that hold nothing do not count towards these two.
pub(super) const MOST_ROWS: usize = 250_000;
pub(super) const MOST_CELLS: usize = 4_000_000;
/// How many rows are searched for the header and the separator.
pub(super) const SAMPLE_ROWS: usize = 50;

#[derive(Default)]
pub struct Sheet {
    pub header: Option<Row>,
    /// The rows below the header that hold something.
    pub rows: Vec<Row>,
    /// `None` for a workbook.
    pub separator: Option<u8>,
    /// The encoding in which it was read, if that is a guess.
    pub guess: Option<Encoding>,
    pub(super) had_bom: bool,
    /// It is an xls or xlsb file, of which only the cells' bare numbers can be read.
    pub(super) lacks_formats: bool,
    /// What of a workbook was not read, each as the rest of a sentence about it.
    pub(super) omissions: Vec<String>,
}

/// Where a row is, as the program that shows the file counts.
#[derive(Clone, Copy, Display)]
pub enum Place {
    #[display("line {_0}")]
    Line(usize),
    #[display("row {_0}")]
    Row(usize),
}

impl Place {
    pub fn number(self) -> usize {
        let (Self::Line(number) | Self::Row(number)) = self;
        number
    }
}

#[derive(Clone)]
pub struct Row {
    /// Where it starts in the file, from 1.
    pub line: usize,
    pub cells: Vec<String>,
}

impl Row {
    /// Without surrounding space, and empty beyond the row's end.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| trim(cell))
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| trim(cell)).filter(|cell| !cell.is_empty())
    }

    pub fn set(&mut self, column: usize, value: String) {
        self.cells.resize(self.cells.len().max(column + 1), String::new());
        self.cells[column] = value;
    }
}

impl Sheet {
    pub(super) fn of_rows(mut rows: Vec<Row>, headings: impl Fn(&Row) -> usize) -> Self {
        Self { header: take_header(&mut rows, headings), rows, ..Self::default() }
    }

    /// What was guessed or left out in reading it.
    pub fn notices(&self, path: &Path) -> impl Iterator<Item = Notice> {
        let name = path.file_name().unwrap_or_default().display();
        let guess = self.guess.map(|guess| guess.notice_about(&name));
        let unread = move |omission| Notice::new(Name::SheetPartUnread, format!("{name} {omission}"));
        guess
            .into_iter()
            .chain(self.omissions.iter().map(unread))
            .map(|notice| notice.in_file(path.display()))
    }

    /// Fails if a cell that shows 90% could have been read as 0.9.
    pub fn ensure_numbers_are_plain(&self) -> Result<()> {
        ensure!(
            !self.lacks_formats,
            "in an xls or xlsb file, 90% cannot be told from 0.9; save it as xlsx, ods or CSV"
        );
        Ok(())
    }

    /// A notice, if something stands in a column that is none of those `read`. A misspelt heading would
    /// otherwise lose a whole column in silence.
    pub fn unread_columns(&self, path: &Path, read: &[&str]) -> Option<Notice> {
        const ABOUT_STUDENTS: &str = "name fullname firstname lastname email group note notes comment reason";
        let header = self.header.as_ref()?;
        let read: Vec<_> = read.iter().filter_map(|keys| self.column(keys)).collect();
        let is_lost = |&column: &usize| {
            let is_harmless = read.contains(&column) || is_among(&key(header.cell(column)), ABOUT_STUDENTS);
            !is_harmless && !header.cell(column).is_empty() && self.values(column).next().is_some()
        };
        let lost = (0..header.cells.len()).filter(is_lost).map(|column| format!("`{}`", header.cell(column)));
        let lost = join_first(lost, 8, ", ");
        let text = format!("these columns of {} are not read: {lost}", path.display());
        (!lost.is_empty()).then(|| Notice::new(Name::SheetPartUnread, text).in_file(path.display()))
    }

    pub fn place(&self, row: &Row) -> Place {
        if self.separator.is_some() { Place::Line(row.line) } else { Place::Row(row.line) }
    }

    /// The rows that are no comments.
    pub fn entries(&self) -> impl Iterator<Item = (Place, &Row)> {
        self.rows.iter().filter(|row| !row.cell(0).starts_with("# ")).map(|row| (self.place(row), row))
    }

    /// `keys` are headings with spaces between them. The earliest that the header has gives the column.
    pub fn column(&self, keys: &str) -> Option<usize> {
        let headings: Vec<_> = self.header.as_ref()?.cells.iter().map(|cell| key(cell)).collect();
        keys.split(' ').find_map(|wanted| headings.iter().position(|heading| heading == wanted))
    }

    pub fn width(&self) -> usize {
        self.header.iter().chain(&self.rows).map(|row| row.cells.len()).max().unwrap_or(0)
    }

    /// The cells of a column that hold something.
    pub fn values(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| row.cell(column)).filter(|cell| !cell.is_empty())
    }

    /// As UTF-8 CSV, from the header down.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let start = if self.had_bom { UTF8_BOM.to_vec() } else { Vec::new() };
        let mut writer = csv::WriterBuilder::new()
            .delimiter(self.separator.unwrap_or(b','))
            .flexible(true)
            .from_writer(start);
        for row in self.header.iter().chain(&self.rows) {
            writer.write_record(&row.cells)?;
        }
        Ok(writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
    }
}

/// Reads every row, so that all the bad ones are reported at once. Rows that give `None` are left out.
pub fn try_rows<R, T>(
    rows: impl Iterator<Item = (Place, R)>,
    mut read: impl FnMut(R) -> Result<Option<T>>,
) -> Result<Vec<(Place, T)>> {
    const MOST_ERRORS: usize = 50;
    let mut found = Vec::new();
    let mut errors = Vec::new();
    for (place, row) in rows {
        match read(row) {
            Ok(value) => found.extend(value.map(|value| (place, value))),
            Err(error) => errors.push(format!("{place}: {error:#}")),
        }
        if errors.len() == MOST_ERRORS {
            errors.push("the rows below were not checked".into());
            break;
        }
    }
    ensure!(errors.is_empty(), "{}", errors.join("\n"));
    Ok(found)
}

pub(super) fn ensure_fits(rows: usize, cells: usize) -> Result<()> {
    let fits = rows <= MOST_ROWS && cells <= MOST_CELLS;
    ensure!(fits, "it is over the limit of {MOST_ROWS} rows or {MOST_CELLS} cells");
    Ok(())
}

/// Removes the header, its repeats, and any title above it.
fn take_header(rows: &mut Vec<Row>, headings: impl Fn(&Row) -> usize) -> Option<Row> {
    let width = |row: &Row| row.filled().count();
    let is_table = rows.iter().filter(|row| width(row) > 1).count() * 2 > rows.len();
    let mut best = None;
    for (index, row) in rows.iter().enumerate().take(SAMPLE_ROWS) {
        // One known word alone is a title in a wide table, and far down it is someone's name.
        let known = headings(row);
        let plausible = known > 1 || (known == 1 && index < 6 && (width(row) > 1 || !is_table));
        let rating = (known, width(row));
        if plausible && best.is_none_or(|(_, best)| rating > best) {
            best = Some((index, rating));
        }
    }
    let Some((index, _)) = best else {
        let is_words = |cell: &str| cell.contains(' ') || !cell.contains(|c: char| c.is_ascii_digit());
        let is_title = |row: &&Row| is_table && width(row) == 1 && row.filled().all(is_words);
        rows.drain(..rows.iter().take_while(is_title).count());
        return None;
    };
    let header = rows.drain(..=index).next_back()?;
    rows.retain(|row| !row.filled().eq(header.filled()));
    Some(header)
}
