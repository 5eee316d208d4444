//! [`canvas`]: a downloaded gradebook, filled in; and [`canvas_fresh`], the least one that imports.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::filled::{Filled, Scale};
use crate::gradebook::Gradebook;
use crate::gradebook::upload::{place, totals};
use crate::sheet::{self, Row, Sheet};
use crate::submission::Site;
use crate::submission::roster::Roster;
use crate::text::is_among;
use crate::units::decimal;

const ABOUT_STUDENTS: &str =
    "student lastname firstname id sisuserid sisloginid integrationid rootaccount section notes";

/// `column` is an assignment's title, its id, or its whole heading.
pub fn canvas(book: &Gradebook, roster: Roster, gradebook: &Path, column: Option<&str>) -> Result<Filled> {
    let shown = gradebook.display();

    let (is_canvas, advice) = (roster.site == Some(Site::Canvas), "choose Export in the course's Grades");
    ensure!(is_canvas, "{shown} lacks Canvas's columns Student, ID and Section; {advice}");
    let column = choose_column(&roster.sheet, column).with_context(|| format!("cannot fill in {shown}"))?;
    let mut warnings = Vec::from_iter(roster.sheet.guess_warning(gradebook));
    let placed = place(book, &roster, Site::Canvas, gradebook, &mut warnings)?;
    let mut sheet = roster.sheet;
    let scale =
        Scale::new(book.report, points_possible(&sheet).map_or("", |row| row.cell(column)), &mut warnings);
    for (row, points) in placed {
        let row = &mut sheet.rows[row];
        if row.cell(column).eq_ignore_ascii_case("EX") {
            warnings.push(format!("{} is excused in {shown}, and stays so", row.cell(0)));
        } else {
            row.set(column, scale.write(points * scale.factor));
        }
    }
    if sheet.separator != b';' {
        sheet.separator = b',';
    }
    Ok(Filled { bytes: sheet.to_bytes()?, warnings })
}

/// Canvas matches `column` to an assignment of exactly that title, or else offers to make one.
pub fn canvas_fresh(book: &Gradebook, column: Option<&str>) -> Result<Filled> {
    let title = match (column, book.report.problems.as_slice()) {
        (Some(title), _) => title,
        (None, [only]) if only.name.is_empty() => &only.id,
        (None, [only]) => &only.name,
        (None, _) => "Programming assignment",
    };
    let (known, unknown): (Vec<_>, Vec<_>) =
        totals(book)?.into_iter().partition(|total| total.student.site_id.is_some());
    let advice = "give a gradebook exported from Canvas to fill in";
    ensure!(!known.is_empty(), "no student has a Canvas id; {advice}");
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(["Student", "ID", "Section", title])?;
    writer.write_record(["Points Possible", "", "", &decimal(book.report.max_total(), 2)])?;
    for total in &known {
        // Canvas goes by the id, so the name can lose what a spreadsheet would run as a formula.
        let name = total.student.name.trim_start_matches(['=', '+', '-', '@', '\t', '\r', ' ']);
        let id = total.student.site_id.as_deref().unwrap_or_default();
        writer.write_record([if name.is_empty() { id } else { name }, id, "", &decimal(total.points, 2)])?;
    }
    let labels: Vec<_> = unknown.iter().map(|total| total.label()).collect();
    let warning =
        (!labels.is_empty()).then(|| format!("without a Canvas id, so not uploaded: {}", labels.join(", ")));
    let bytes = writer.into_inner().map_err(csv::IntoInnerError::into_error)?;
    Ok(Filled { bytes, warnings: Vec::from_iter(warning) })
}

fn points_possible(sheet: &Sheet) -> Option<&Row> {
    sheet.rows.iter().find(|row| sheet::key(row.cell(0)) == "pointspossible")
}

/// `Fire (77)` is the assignment `Fire`, with the id 77.
fn title_and_id(heading: &str) -> Option<(&str, &str)> {
    heading.strip_suffix(')')?.rsplit_once(" (").filter(|(_, id)| sheet::is_digits(id))
}

fn choose_column(sheet: &Sheet, wanted: Option<&str>) -> Result<usize> {
    let maxima = points_possible(sheet);
    let is_assignment = |&(column, heading): &(usize, &str)| {
        let key = sheet::key(heading);
        let is_computed = ["score", "points", "grade"].iter().any(|what| {
            ["current", "final", "override"].iter().any(|when| key.ends_with(&format!("{when}{what}")))
        });
        let is_read_only = maxima.is_some_and(|row| row.cell(column).starts_with('('));
        let is_about_students = key.is_empty() || is_among(&key, ABOUT_STUDENTS);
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
        _ => bail!("several assignments could be meant; with --column, name one of {all}"),
    }
}
