//! [`read`]: the rows of a table that was saved as text, in any encoding and with any separator.

use std::cmp::Reverse;

use anyhow::{Result, bail, ensure};

use super::table::{MOST_COLUMNS, Row, SAMPLE_ROWS, Sheet, ensure_fits};
use crate::encoding::{self, Decoded, Encoding, UTF8_BOM};

/// In order of preference: a comma is the likeliest to be part of a cell.
const SEPARATORS: [u8; 4] = *b"\t;|,";

/// `headings` counts the cells of a row that are known headings.
pub fn read(bytes: &[u8], stated: Option<Encoding>, headings: impl Fn(&Row) -> usize) -> Result<Sheet> {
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
    let separator = take_declared_separator(&mut text).unwrap_or_else(|| guess_separator(&text, &headings));
    let sheet = Sheet::of_rows(split_whole(&text, separator)?, headings);
    Ok(Sheet { separator: Some(separator), guess, had_bom: bytes.starts_with(UTF8_BOM), ..sheet })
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
    let mut counted = 0;
    let mut line = 1;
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
    let mut rows = Vec::new();
    let mut cells = 0;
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
        ensure_fits(rows.len(), cells)?;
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
