//! [`Sheet`]: a table as spreadsheets save it as text, in any encoding and with any separator.

use std::cmp::Reverse;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::encoding::{self, Decoded, Encoding, UTF8_BOM};
use crate::files;
use crate::units::Size;

const LARGEST: Size = Size::mib(64);
/// Excel's own limit.
const MOST_COLUMNS: usize = 16_384;
/// Rows that hold nothing do not count towards these two.
const MOST_ROWS: usize = 250_000;
const MOST_CELLS: usize = 4_000_000;
/// In order of preference: a comma is the likeliest to be part of a cell.
const SEPARATORS: [u8; 4] = *b"\t;|,";
/// How many rows are searched for the header and the separator.
const SAMPLE_ROWS: usize = 50;

pub struct Sheet {
    pub header: Option<Row>,
    /// The rows below the header that hold something.
    pub rows: Vec<Row>,
    pub separator: u8,
    /// The encoding in which it was read, if that is a guess.
    pub guess: Option<Encoding>,
    had_bom: bool,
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
    /// The header is the row with most cells whose [`key`] satisfies `is_heading`.
    pub fn read(path: &Path, stated: Option<Encoding>, is_heading: fn(&str) -> bool) -> Result<Self> {
        let read = || {
            let (most, bytes) = (LARGEST.as_bytes(), files::start_of(path, LARGEST.as_bytes() + 1)?);
            ensure!(bytes.len() as u64 <= most, "it is over the limit of {LARGEST} for a table");
            Self::parse(&bytes, stated, is_heading)
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    fn parse(bytes: &[u8], stated: Option<Encoding>, is_heading: fn(&str) -> bool) -> Result<Self> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
            bail!("it is a workbook, not text; open it and save as CSV");
        }
        let Decoded { text, guess } = encoding::decode(bytes, stated);
        let mut text = text.replace(['\u{FEFF}', '\u{1A}'], "");
        ensure!(!text.trim_end_matches('\0').contains('\0'), "it is not text; save as CSV");
        text.truncate(text.trim_end_matches('\0').len());
        if !text.trim_end().contains('\n') {
            text = text.replace('\r', "\n");
        }
        let is_too_wide = |line: &str| {
            let count = |separator| memchr::memchr_iter(separator, line.as_bytes()).count();
            line.len() >= MOST_COLUMNS && SEPARATORS.into_iter().any(|mark| count(mark) >= MOST_COLUMNS)
        };
        if let Some(index) = text.lines().position(is_too_wide) {
            bail!("line {} is over the limit of {MOST_COLUMNS} columns", index + 1);
        }
        let headings = |row: &Row| row.filled().filter(|cell| is_heading(&key(cell))).count();
        let separator =
            take_declared_separator(&mut text).unwrap_or_else(|| guess_separator(&text, headings));
        let mut rows = split_whole(&text, separator)?;

        let header = take_header(&mut rows, headings);
        Ok(Self { header, rows, separator, guess, had_bom: bytes.starts_with(UTF8_BOM) })
    }

    pub fn guess_warning(&self, path: &Path) -> Option<String> {
        self.guess.map(|guess| guess.guess_about(path.file_name().unwrap_or_default().display()))
    }

    /// The first column under the earliest of `keys`, which has spaces between them, that the header has.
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
        let mut writer =
            csv::WriterBuilder::new().delimiter(self.separator).flexible(true).from_writer(start);
        for row in self.header.iter().chain(&self.rows) {
            writer.write_record(&row.cells)?;
        }
        Ok(writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
    }
}

/// Only the letters and digits, in lower case and without accents: `E-Mail` is `email`.
pub fn key(text: &str) -> String {
    let plain = text.nfkd().filter(|c| c.is_alphanumeric() && !is_combining_mark(*c));
    plain.flat_map(char::to_lowercase).nfc().collect()
}

/// An id without what spreadsheets wrap it in: `="007"`, `'007` and `1001.0`.
pub fn identifier(cell: &str) -> String {
    let cell: String = trim(cell).nfkc().collect();
    let bare = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(&cell);
    let bare = bare.strip_prefix('\'').unwrap_or(bare);
    match bare.split_once(['.', ',']) {
        Some((whole, "0" | "00")) if is_digits(whole) => whole.to_owned(),
        _ => bare.to_owned(),
    }
}

/// What is left of an id however a spreadsheet treated it: no case, leading zeros or thousands marks.
pub fn loose_identifier(id: &str) -> String {
    let id = identifier(id).to_lowercase();
    let mut groups: Vec<_> = id.split([',', '.', ' ', '\'']).collect();
    if groups.len() > 2 {
        groups.pop_if(|last| matches!(*last, "0" | "00"));
    }
    let is_number =
        groups.iter().all(|group| is_digits(group)) && groups[1..].iter().all(|group| group.len() == 3);
    if is_number { format!("0{}", groups.concat().trim_start_matches('0')) } else { id }
}

/// A finite number with a decimal point or comma.
pub fn number(cell: &str) -> Option<f64> {
    let plain: String = trim(cell).nfkc().collect();
    plain.replacen(',', ".", 1).parse().ok().filter(|number: &f64| number.is_finite())
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn trim(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{200B}')
}

/// A line such as `---|---` under a header, or the fence around a pasted table.
fn is_ruling(row: &Row) -> bool {
    row.cell(0).starts_with("```")
        || row.filled().all(|cell| cell.len() >= 2 && cell.chars().all(|c| "-=:+ ".contains(c)))
}

/// Blanks Excel's `sep=;` line, so that line numbers stay true.
fn take_declared_separator(text: &mut String) -> Option<u8> {
    let line = text.lines().next()?;
    let declared = line.trim_start_matches('"').to_ascii_lowercase().strip_prefix("sep=")?.bytes().next();
    let separator = declared.filter(u8::is_ascii)?;
    text.replace_range(..line.len(), "");
    Some(separator)
}

fn guess_separator(text: &str, headings: impl Fn(&Row) -> usize) -> u8 {
    let fit = |&separator: &u8| {
        let rows: Vec<_> = split(text, separator).take(SAMPLE_ROWS).collect();
        let named = rows.iter().map(&headings).max().filter(|&count| count > 1);
        let widths = || rows.iter().map(|row| row.cells.len()).filter(|&width| width > 1);
        (named, widths().count(), widths().min())
    };
    let best = SEPARATORS.into_iter().min_by_key(|separator| Reverse(fit(separator)));
    best.filter(|separator| fit(separator).1 > 0).unwrap_or(b',')
}

fn split(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut counted, mut line) = (0, 1);
    // Reading valid UTF-8 from memory with rows of any width cannot fail.
    reader.into_records().map_while(Result::ok).map(move |record| {
        // The reader's position lies before the blank lines that it skipped.
        let before = record.position().map_or(counted, |position| position.byte() as usize);
        let start =
            before + text.as_bytes()[before..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..start]).count();
        counted = start;
        Row { line, cells: record.iter().map(str::to_owned).collect() }
    })
}

/// The rows that hold something. Refuses a quote that is never closed, which would swallow every row after it.
fn split_whole(text: &str, separator: u8) -> Result<Vec<Row>> {
    let marked = without_space_before_quotes(text, separator.into()) + "\n\0";
    let (mut rows, mut cells) = (Vec::new(), 0);
    for row in split(&marked, separator) {
        if row.cells == ["\0"] {
            break;
        }
        let is_unclosed = row.cells.last().is_some_and(|cell| cell.ends_with('\0'));
        ensure!(!is_unclosed, "line {}: a quote is never closed; close or remove it", row.line);
        if row.filled().next().is_some() && !is_ruling(&row) {
            cells += row.cells.len();
            rows.push(row);
        }
        let fits = rows.len() <= MOST_ROWS && cells <= MOST_CELLS;
        ensure!(fits, "it is over the limit of {MOST_ROWS} rows or {MOST_CELLS} cells");
    }
    Ok(rows)
}

/// People type `1, "Lee, Ada"`, where CSV allows no space before the quote.
fn without_space_before_quotes(text: &str, separator: char) -> String {
    let mut tidy = String::with_capacity(text.len() + 2);
    for (index, piece) in text.split('"').enumerate() {
        let trimmed = piece.trim_end_matches(' ');
        tidy += if index == 0 { "" } else { "\"" };
        tidy += if index % 2 == 0 && trimmed.ends_with(separator) { trimmed } else { piece };
    }
    tidy
}

/// Removes the header, its repeats, and any title above it.
fn take_header(rows: &mut Vec<Row>, headings: impl Fn(&Row) -> usize) -> Option<Row> {
    let width = |row: &Row| row.filled().count();
    let is_table = rows.iter().filter(|row| width(row) > 1).count() * 2 > rows.len();
    let mut best = None;
    for (index, row) in rows.iter().enumerate().take(SAMPLE_ROWS) {
        // One known word alone is a title in a wide table, and far down it is someone's name.
        let rating = (headings(row), width(row));
        let plausible = rating.0 > 1 || (rating.0 == 1 && index < 6 && (rating.1 > 1 || !is_table));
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

#[cfg(test)]
mod tests {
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
        for (bytes, cause) in [(&b"PK\x03\x04"[..], "save as CSV"), (b"id,name\n1,\"Ada\n2,Bo\n", "line 2")] {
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

    #[test]
    fn ids_survive_spreadsheets() {
        assert_eq!(["=\"007\"", "'007", "1001.0", "1.5"].map(identifier), ["007", "007", "1001", "1.5"]);
        for id in ["001234", "1234.0", "1,234", "1 234", "1.234,00"] {
            assert_eq!(loose_identifier(id), loose_identifier("1234"), "{id}");
        }
        assert_ne!(loose_identifier("1.2"), loose_identifier("12"));
    }
}
