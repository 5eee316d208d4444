//! [`canvas`]: a downloaded gradebook, filled in; and [`canvas_fresh`], the smallest one that Canvas imports.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::filled::{Filled, Scale, keeps_mark};
use crate::gradebook::upload::{Total, Upload};
use crate::notice::{Name, Notice, Notices};
use crate::people::Site;
use crate::results::show_score;
use crate::sheet::{self, Row, Sheet};
use crate::submission::roster::Roster;
use crate::text::is_among;
use crate::units::decimal;

const ABOUT_STUDENTS: &str =
    "student lastname firstname id sisuserid sisloginid integrationid rootaccount section notes group team";

/// `column` is an assignment's title, its id, or its whole heading. `others` are the course's other assignments.
pub fn canvas(
    upload: &Upload,
    roster: Roster,
    gradebook: &Path,
    column: Option<&str>,
    others: &[String],
) -> Result<Filled> {
    let shown = gradebook.display();
    let (is_canvas, advice) = (roster.site == Some(Site::Canvas), "choose Export in the course's Grades");
    ensure!(is_canvas, "{shown} lacks Canvas's columns Student, ID and Section; {advice}");
    // Unless it is named, the column is the one that is called after what is uploaded, or the only one.
    let namesake = own_title(upload).and_then(|title| choose_column(&roster.sheet, Some(title)).ok());
    let is_stated = column.is_some();
    let column = match namesake {
        Some(namesake) if !is_stated => namesake,
        _ => choose_column(&roster.sheet, column).with_context(|| format!("cannot fill in {shown}"))?,
    };
    let heading = roster.sheet.header.as_ref().map_or("", |header| header.cell(column));
    let title = title_and_id(heading).map_or(heading, |(title, _)| title);
    ensure_title_fits_total(upload, title)?;
    let is_anothers = !is_stated && others.iter().any(|other| sheet::key(other) == sheet::key(title));
    ensure!(
        !is_anothers,
        "the column `{title}` of {shown} belongs to another assignment; export the gradebook again"
    );
    upload.ensure_known()?;
    let mut notices = Notices::from_iter(roster.sheet.notices(gradebook));
    let placed = upload.place(&roster, gradebook, &mut notices)?;
    notices.extend(uneven_groups(upload));
    let mut sheet = roster.sheet;
    let scale = Scale::new(
        upload.max_total,
        points_possible(&sheet).map_or("", |row| row.cell(column)),
        &mut notices,
    );

    for (row, total) in placed {
        let row = &mut sheet.rows[row];
        if row.cell(column).eq_ignore_ascii_case("EX") {
            notices.push(
                total.notice(Name::MarkLeftAlone, format!("excused (EX) in {shown}, so left unchanged")),
            );
        } else if row.cell(column).eq_ignore_ascii_case("N/A") {
            let why = "Canvas writes N/A for work that is not assigned or is anonymous";
            notices
                .push(total.notice(Name::MarkLeftAlone, format!("N/A in {shown}, so left unchanged; {why}")));
        } else if !keeps_mark(total, &scale, row.cell(column), &mut notices) {
            row.set(column, scale.write(scale.of(total)));
        }
    }

    sheet.separator = sheet.separator.filter(|separator| *separator == b';');
    Ok(Filled { bytes: sheet.to_bytes()?, notices })
}

/// Canvas matches `column` to an assignment of exactly that title, or else offers to make one.
pub fn canvas_fresh(upload: &Upload, column: Option<&str>) -> Result<Filled> {
    let title = match (column.or(own_title(upload)), upload.book.report.problems.as_slice()) {
        (Some(title), _) => title,
        (None, [only]) if only.name.is_empty() => &only.id,
        (None, [only]) => &only.name,
        (None, _) => "Programming assignment",
    };
    ensure_title_fits_total(upload, title)?;
    upload.ensure_known()?;
    upload.ensure_identified(|_| false)?;
    // Version 1.0 did not record the site.
    let has_id = |total: &&Total| {
        total.student.site_id.is_some() && total.student.site.is_none_or(|site| site == Site::Canvas)
    };
    let (known, unknown): (Vec<_>, Vec<_>) = upload.totals.iter().partition(has_id);
    let (absent, known): (Vec<_>, Vec<_>) =
        known.into_iter().partition(|total| total.handed_in_nothing() && !total.has_teachers_mark);
    let advice = "give a gradebook exported from Canvas to fill in";
    ensure!(!known.is_empty(), "no student has a Canvas id; {advice}");
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(["Student", "ID", "Section", title])?;
    writer.write_record(["Points Possible", "", "", &decimal(upload.max_total, 2)])?;
    for total in &known {
        // Canvas goes by the id, so the name can lose what a spreadsheet would run as a formula.
        let name = total.student.name.trim_start_matches(['=', '+', '-', '@', '\t', '\r', ' ']);
        let id = total.student.site_id.as_deref().unwrap_or_default();
        writer.write_record([if name.is_empty() { id } else { name }, id, "", &show_score(total.points)])?;
    }
    let mut notices = Notices::from_iter(uneven_groups(upload));
    let no_work = "those who handed in nothing are left out, since Canvas may already have a mark for them; with --sheet, those who have none get 0";
    let no_id = "without a Canvas id, so not uploaded";
    notices.extend(unknown.iter().map(|total| total.notice(Name::NotUploaded, no_id)));
    notices.extend(absent.iter().map(|total| total.notice(Name::MarkLeftAlone, no_work)));
    Ok(Filled { bytes: writer.into_inner().map_err(csv::IntoInnerError::into_error)?, notices })
}

/// Canvas gives an imported grade to the whole group, unless the assignment says otherwise.
fn uneven_groups(upload: &Upload) -> Option<Notice> {
    let in_group = |total: &Total| {
        Some((total.marks.iter().find_map(|mark| mark.row.submitted.group.clone())?, total.points))
    };
    let groups = upload.totals.iter().filter_map(in_group).into_group_map();
    let uneven = groups
        .iter()
        .filter(|(_, points)| !points.iter().all_equal())
        .map(|(group, _)| group)
        .sorted()
        .join(", ");
    let advice = "in Canvas, tick \"Assign grades to each student individually\" before the upload";
    let text = format!("the members of {uneven} have different marks; {advice}");
    (!uneven.is_empty()).then(|| Notice::new(Name::GroupUpload, text))
}

/// The chosen problem's id, or else the assignment's name.
fn own_title<'a>(upload: &Upload<'a>) -> Option<&'a str> {
    upload.only.or(upload.book.report.assignment.as_ref().map(|terms| terms.name.as_str()))
}

/// A column that is called after one problem must not get the total of several.
fn ensure_title_fits_total(upload: &Upload, title: &str) -> Result<()> {
    let (report, title_key) = (upload.book.report, sheet::key(title));
    let is_meant = |name: &str| !title_key.is_empty() && sheet::key(name) == title_key;
    if upload.only.is_some() || own_title(upload).is_some_and(is_meant) {
        return Ok(());
    }
    let problem = report.problems.iter().find(|problem| is_meant(&problem.id) || is_meant(&problem.name));
    let problem = if report.problems.len() > 1 { problem.map(|problem| &problem.id) } else { None };
    match problem.or(report.manual_parts().iter().map(|part| &part.id).find(|id| is_meant(id))) {
        Some(id) => bail!(
            "the column `{title}` is named after one part of the report, but would get the total of all parts; \
             add --problem {id} to upload only that part's marks"
        ),
        None => Ok(()),
    }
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
        _ => bail!("several assignments could be meant; use --column to name one of {all}"),
    }
}
