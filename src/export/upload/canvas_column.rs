//! [`Column`]: which column of Canvas's gradebook gets the marks.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::gradebook::upload::Upload;
use crate::sheet::{self, Row, Sheet};
use crate::text::is_among;

/// The headings of Canvas's own columns about a student, as [`sheet::key`] leaves them.
const ABOUT_STUDENTS: &str =
    "student lastname firstname id sisuserid sisloginid integrationid rootaccount section";
/// What a teacher adds to the gradebook, to use it as a roster.
const ADDED: &str = "notes group team";

pub struct Column {
    pub index: usize,
    pub title: String,
    /// Canvas's id of the assignment.
    pub id: Option<String>,
    /// It has another title, and was taken only because the gradebook has no other.
    pub is_guess: bool,
}

impl Column {
    /// `stated` is an assignment's title, its id, or its whole heading. `others` are the course's other assignments.
    pub fn choose(
        upload: &Upload,
        sheet: &Sheet,
        path: &Path,
        stated: Option<&str>,
        others: &[String],
    ) -> Result<Self> {
        let shown = path.display();
        let namesake = own_title(upload).and_then(|title| find(sheet, Some(title)).ok());
        let index = match namesake {
            Some(namesake) if stated.is_none() => namesake,
            _ => find(sheet, stated).with_context(|| format!("cannot fill in {shown}"))?,
        };
        let heading = sheet.header.as_ref().map_or("", |header| header.cell(index));
        let (title, id) = title_and_id(heading).unzip();
        let title = title.unwrap_or(heading);
        ensure_title_fits_total(upload, title)?;
        let is_called = |name: &str| sheet::key(name) == sheet::key(title);
        ensure!(
            stated.is_some() || !others.iter().any(|other| is_called(other)),
            "the column `{title}` of {shown} belongs to another assignment; export the gradebook again"
        );
        let is_own = match (own_title(upload), upload.book.report.problems.as_slice()) {
            (Some(own), _) => namesake.is_some() || is_called(own),
            (None, [only]) => is_called(&only.id) || is_called(&only.name),
            (None, _) => false,
        };
        Ok(Self {
            index,
            title: title.into(),
            id: id.map(String::from),
            is_guess: stated.is_none() && !is_own,
        })
    }
}

/// The columns by which Canvas knows a student.
pub fn about_students(sheet: &Sheet) -> Vec<usize> {
    let mut columns: Vec<_> = ABOUT_STUDENTS.split(' ').filter_map(|key| sheet.column(key)).collect();
    columns.sort_unstable();
    columns
}

/// The title of a column in a sheet of our own making.
pub fn fresh_title<'a>(upload: &Upload<'a>) -> &'a str {
    match (own_title(upload), upload.book.report.problems.as_slice()) {
        (Some(title), _) => title,
        (None, [only]) if only.name.is_empty() => &only.id,
        (None, [only]) => &only.name,
        (None, _) => "Programming assignment",
    }
}

/// The chosen problem's id, or else the assignment's name.
fn own_title<'a>(upload: &Upload<'a>) -> Option<&'a str> {
    upload.only.or(upload.book.report.assignment.as_ref().map(|terms| terms.name.as_str()))
}

/// A column that is called after one problem must not get the total of several.
pub fn ensure_title_fits_total(upload: &Upload, title: &str) -> Result<()> {
    let report = upload.book.report;
    let title_key = sheet::key(title);
    let is_meant = |name: &str| !title_key.is_empty() && sheet::key(name) == title_key;
    if upload.only.is_some() || own_title(upload).is_some_and(is_meant) {
        return Ok(());
    }
    let problem = report.problems.iter().find(|problem| is_meant(&problem.id) || is_meant(&problem.name));
    let problem = if report.problems.len() > 1 { problem.map(|problem| &problem.id) } else { None };
    match problem.or(report.manual_parts().map(|part| &part.id).find(|id| is_meant(id))) {
        Some(id) => bail!(
            "the column `{title}` is named after one part of the report, but would get the total of all parts; \
             add --problem {id} to upload only that part's marks"
        ),
        None => Ok(()),
    }
}

pub fn points_possible(sheet: &Sheet) -> Option<&Row> {
    sheet.rows.iter().find(|row| sheet::key(row.cell(0)) == "pointspossible")
}

/// `Fire (77)` is the assignment `Fire`, with the id 77.
pub fn title_and_id(heading: &str) -> Option<(&str, &str)> {
    heading.strip_suffix(')')?.rsplit_once(" (").filter(|(_, id)| sheet::is_digits(id))
}

fn find(sheet: &Sheet, wanted: Option<&str>) -> Result<usize> {
    let maxima = points_possible(sheet);
    let is_assignment = |&(column, heading): &(usize, &str)| {
        let key = sheet::key(heading);
        let is_computed = ["score", "points", "grade"].iter().any(|what| {
            ["current", "final", "override"].iter().any(|when| key.ends_with(&format!("{when}{what}")))
        });
        let is_read_only = maxima.is_some_and(|row| row.cell(column).starts_with('('));
        let is_about_students = key.is_empty() || is_among(&key, ABOUT_STUDENTS) || is_among(&key, ADDED);
        title_and_id(heading).is_some() || !(is_about_students || is_computed || is_read_only)
    };
    let headings = sheet.header.iter().flat_map(|header| &header.cells).map(|heading| heading.trim());
    let assignments: Vec<_> = headings.enumerate().filter(is_assignment).collect();
    let is_wanted = |heading: &str| {
        let (title, id) = title_and_id(heading).unwrap_or((heading, heading));
        wanted.is_none_or(|wanted| {
            [heading, title, id].iter().any(|name| name.to_lowercase() == wanted.trim().to_lowercase())
        })
    };
    let fitting: Vec<_> = assignments.iter().filter(|(_, heading)| is_wanted(heading)).collect();
    let all = assignments.iter().map(|(_, heading)| format!("`{heading}`")).collect::<Vec<_>>().join(", ");
    match (fitting.as_slice(), wanted) {
        ([(column, _)], _) => Ok(*column),
        _ if assignments.is_empty() => {
            bail!("it has no assignment; create one in Canvas and export it again")
        }
        ([], Some(wanted)) => bail!("it has no assignment `{wanted}`; name one of {all}"),
        _ => bail!("several assignments could be meant; use --column to name one of {all}"),
    }
}
