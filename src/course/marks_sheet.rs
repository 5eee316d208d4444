//! [`MarksSheet`]: the sheet in which the teacher enters marks.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::entry::Entry;
use crate::encoding::Encoding;
use crate::notice::Notices;
use crate::sheet::{self, Place, Row, Sheet};
use crate::text;
use crate::units::rounded;

pub const HEADER: [&str; 5] = ["student", "problem", "score", "adjust", "note"];
pub(super) const STUDENT: &str = "student studentid id";
/// The headings that each column of [`HEADER`] may have.
const HEADINGS: [&str; 5] = [
    STUDENT,
    "problem problemid task part",
    "score points mark grade",
    "adjust adjustment",
    "note notes comment comments reason",
];

pub struct MarksSheet {
    pub(super) path: PathBuf,
    pub(super) rows: Vec<(Place, Entry)>,
}

impl MarksSheet {
    /// Reports every bad row at once.
    pub fn read(path: &Path, stated: Option<Encoding>, notices: &mut Notices) -> Result<Self> {
        // A save that went wrong must not withdraw every mark.
        let is_empty = path.metadata().is_ok_and(|meta| meta.is_file() && meta.len() == 0);
        let advice = "to withdraw all overrides, give it the header student,problem,score,note";
        ensure!(!is_empty, "{} is empty; {advice}", path.display());
        let is_heading = |heading: &str| HEADINGS.iter().any(|known| text::is_among(heading, known));
        let sheet = Sheet::read(path, stated, is_heading)?;
        sheet.ensure_numbers_are_plain().with_context(|| cannot_use(path))?;
        notices.extend(sheet.notices(path).chain(sheet.unread_columns(path, &HEADINGS)));
        Ok(Self { path: path.into(), rows: read_rows(&sheet).with_context(|| cannot_use(path))? })
    }
}

pub(super) fn cannot_use(path: &Path) -> String {
    format!("cannot use the overrides in {}", path.display())
}

/// Where each column of [`HEADER`] is.
#[derive(Clone, Copy)]
struct Columns {
    student: Option<usize>,
    problem: Option<usize>,
    score: Option<usize>,
    adjust: Option<usize>,
    note: Option<usize>,
}

fn read_rows(sheet: &Sheet) -> Result<Vec<(Place, Entry)>> {
    let [student, problem, score, adjust, note] = match &sheet.header {
        None => [Some(0), Some(1), Some(2), None, Some(3)],
        Some(_) => HEADINGS.map(|headings| sheet.column(headings)),
    };
    let is_whole = student.is_some() && problem.is_some() && score.or(adjust).or(note).is_some();
    ensure!(is_whole, "its header lacks a column; write `{}`", HEADER.join(","));
    let columns = Columns { student, problem, score, adjust, note };
    sheet::try_rows(sheet.entries(), |row| read_row(sheet, row, columns))
}

/// `None` for a row that is not filled in yet.
fn read_row(sheet: &Sheet, row: &Row, columns: Columns) -> Result<Option<Entry>> {
    let cell = |column: Option<usize>| column.map_or("", |at| row.cell(at));
    let score = cell(columns.score);
    let adjust = cell(columns.adjust);
    let note = read_note(sheet, row, columns.note);
    let header = HEADER.join(",");
    ensure!(
        sheet.header.is_some() || !score.is_empty(),
        "it has no score, or the sheet does not start with the header `{header}`"
    );
    let spills = columns.note.is_none() && (width(sheet)..row.cells.len()).any(|at| !row.cell(at).is_empty());
    if score.is_empty() && adjust.is_empty() && note.is_empty() {
        ensure!(!spills, "it has more cells than the header; write `{header}`");
        return Ok(None);
    }
    let student = sheet::identifier(cell(columns.student));
    let problem = sheet::identifier(cell(columns.problem));
    if score.eq_ignore_ascii_case("EX") {
        ensure!(!student.is_empty(), "it lacks a student; write `{header}`");
        ensure!(
            problem.is_empty() && adjust.is_empty(),
            "`{score}` excuses a student from the whole assignment; leave `problem` and `adjust` empty"
        );
        return Ok(Some(Entry { student, note, ..Entry::default() }));
    }
    ensure!(!student.is_empty() && !problem.is_empty(), "it lacks a student or a problem; write `{header}`");
    ensure!(
        score.is_empty() || adjust.is_empty(),
        "it has both the score `{score}` and the adjustment `{adjust}`; keep one, since `score` replaces the mark \
         and `adjust` adds to it"
    );
    ensure!(
        !sheet::identifier(score).starts_with(['+', '-', '−']),
        "`{score}` cannot be a `score`, since a score replaces the mark; to add or take off points, use the column `adjust`"
    );
    let points = |column: Option<usize>| match column.filter(|&at| !row.cell(at).is_empty()) {
        Some(at) => read_points(sheet, row, at, columns.note).map(Some),
        None => Ok(None),
    };
    Ok(Some(Entry {
        student,
        problem,
        score: points(columns.score)?,
        adjust: points(columns.adjust)?,
        note,
        ..Entry::default()
    }))
}

fn width(sheet: &Sheet) -> usize {
    sheet.header.as_ref().map_or(4, |header| header.cells.len())
}

fn read_points(sheet: &Sheet, row: &Row, column: usize, note: Option<usize>) -> Result<f64> {
    // An apostrophe is how a spreadsheet is told that `+5` is no formula.
    let written = row.cell(column).trim_start_matches('\'');
    let next = row.cell(column + 1);
    let value = sheet::number(written).filter(|value| value.abs() < 1e9);
    let value = value
        .with_context(|| format!("`{written}` is not a score; write a number of points, such as 87.5"))?;
    let digits = written.trim_start_matches(['+', '-', '−']);

    let spills = note == Some(column + 1) || row.cells.len() > width(sheet);
    let may_be_one_number = sheet::is_digits(digits) && sheet::is_digits(next) && next.len() <= 2;
    ensure!(
        !(sheet.separator == Some(b',') && spills && may_be_one_number),
        "`{written},{next}` may be one score or a score and a note; write {written}.{next}, or put words in the note"
    );
    let grouping = if sheet.separator == Some(b';') { &['.', ','][..] } else { &[','] };
    let is_grouped = digits.split_once(grouping).is_some_and(|(whole, rest)| whole != "0" && rest.len() == 3);
    ensure!(
        !is_grouped,
        "`{written}` is unclear, since its separator could mark decimals or thousands; write at most two decimals"
    );
    Ok(rounded(value))
}

fn read_note(sheet: &Sheet, row: &Row, column: Option<usize>) -> String {
    let note = match (column, sheet.separator.map(char::from)) {
        // A note that was typed without quotes runs on over its commas.
        (Some(column), Some(separator)) if column + 1 >= width(sheet) => {
            let note = row.cells.get(column..).unwrap_or_default().join(&separator.to_string());
            note.trim_end_matches(separator).to_owned()
        }
        _ => column.map_or("", |column| row.cell(column)).to_owned(),
    };
    note.trim().replace("\r\n", "\n")
}
