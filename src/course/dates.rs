//! [`DatesSheet`]: extensions, and the times that a download lacks.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::marks_sheet::STUDENT;
use super::terms::Dates;
use super::time::Written;
use crate::encoding::Encoding;
use crate::notice::{Name, Notice, Notices};
use crate::people::Ids;
use crate::sheet::{self, Place, Row, Sheet};
use crate::text::is_among;

const HEADINGS: [&str; 4] = [
    STUDENT,
    "due duedate deadline extension",
    "submitted submittedat submissiontime handedin",
    "attempt version",
];

pub struct DatesSheet {
    path: PathBuf,
    rows: Vec<(Place, DatesRow)>,
}

struct DatesRow {
    student: String,
    due: Option<Written>,
    submitted: Option<Written>,
    attempt: Option<u32>,
}

impl DatesSheet {
    pub fn read(path: &Path, stated: Option<Encoding>, notices: &mut Notices) -> Result<Self> {
        let sheet =
            Sheet::read(path, stated, |heading| HEADINGS.iter().any(|known| is_among(heading, known)))?;
        let rows = read_rows(&sheet).with_context(|| cannot_use(path))?;
        notices.extend(sheet.notices(path).chain(sheet.unread_columns(path, &HEADINGS)));
        if let Some((place, _)) = rows.iter().find(|(_, row)| matches!(row.submitted, Some(Written::Day(_))))
        {
            let reading = "a `submitted` without a time of day counts as the start of that day";
            let text = format!("{}, {place}: {reading}; add the time if it matters", path.display());
            notices.push(Notice::new(Name::DateWithoutTime, text).at_line(path.display(), place.number()));
        }
        Ok(Self { path: path.into(), rows })
    }

    /// Fails on a row of somebody else.
    pub fn ensure_only(&self, students: &Ids) -> Result<()> {
        let find = |(_, entry): &(Place, DatesRow)| students.find("student", &entry.student).map(Some);
        sheet::try_rows(self.rows.iter().map(|row| (row.0, row)), find)
            .with_context(|| cannot_use(&self.path))?;
        Ok(())
    }

    /// The dates of these students, who may be only a part of the class. Fails on a date that is given twice.
    pub fn resolve(&self, students: &Ids) -> Result<BTreeMap<String, Dates>> {
        let mut all = BTreeMap::<_, Dates>::new();
        let mut places = HashMap::new();
        let add = |&(place, ref entry): &(Place, DatesRow)| {
            let Some(student) = students.resolve(&entry.student) else { return Ok(None) };
            let mut claim = |column, attempt| match places.insert((student, column, attempt), place) {
                Some(other) => Err(anyhow!("{other} already gives {student}'s `{column}`; keep one")),
                None => Ok(()),
            };
            let dates = all.entry(student.to_owned()).or_default();
            if let Some(due) = entry.due {
                claim("due", None)?;
                dates.due = Some(due.at_latest());
            }
            if let Some(submitted) = entry.submitted.map(Written::at_earliest) {
                claim("submitted", entry.attempt)?;
                match entry.attempt {
                    Some(attempt) => {
                        dates.attempts.insert(attempt, submitted);
                    }
                    None => dates.submitted = Some(submitted),
                }
                let is_mixed = dates.submitted.is_some() && !dates.attempts.is_empty();
                ensure!(
                    !is_mixed,
                    "some of {student}'s times have an `attempt` and one has none; fill in `attempt` in all of them"
                );
            }
            Ok(Some(()))
        };
        sheet::try_rows(self.rows.iter().map(|row| (row.0, row)), add)
            .with_context(|| cannot_use(&self.path))?;
        Ok(all)
    }
}

fn cannot_use(path: &Path) -> String {
    format!("cannot use the dates in {}", path.display())
}

fn read_rows(sheet: &Sheet) -> Result<Vec<(Place, DatesRow)>> {
    let columns = HEADINGS.map(|headings| sheet.column(headings));
    let [has_student, has_due, has_submitted, _] = columns.map(|column| column.is_some());
    // Without a header, a deadline could not be told from a hand-in.
    if !(has_student && (has_due || has_submitted)) {
        bail!(
            "it needs the header `student,due,submitted`, though either `due` or `submitted` may be left out"
        );
    }
    let width = sheet.header.as_ref().map_or(0, |header| header.cells.len());
    let read = |row: &Row| {
        let [student, due, submitted, attempt] = columns.map(|column| column.map_or("", |at| row.cell(at)));
        let spills = (width..row.cells.len()).any(|column| !row.cell(column).is_empty());
        ensure!(!spills, "it has more cells than the header; put a date that holds a comma in quotes");
        if due.is_empty() && submitted.is_empty() {
            return Ok(None);
        }
        ensure!(!student.is_empty(), "it lacks a student");
        let date =
            |cell: &str| (!cell.is_empty()).then(|| cell.parse().map_err(anyhow::Error::msg)).transpose();
        let number = (!attempt.is_empty()).then(|| sheet::identifier(attempt).parse()).transpose();
        let attempt = number.map_err(|_| anyhow!("`{attempt}` is not the number of an attempt"))?;
        Ok(Some(DatesRow {
            student: sheet::identifier(student),
            due: date(due)?,
            submitted: date(submitted)?,
            attempt,
        }))
    };
    sheet::try_rows(sheet.entries(), read)
}
