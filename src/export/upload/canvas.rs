//! [`canvas`]: the marks for a downloaded gradebook; and [`canvas_fresh`], the smallest one that Canvas imports.
//!
//! Canvas sets every cell of an imported file that differs from its own, an empty one too, and may take its late
//! penalty from it once more. So the file has one column of marks, and only the rows that get a mark.

use std::path::Path;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::canvas_column::{self, Column, ensure_title_fits_total, points_possible, title_and_id};
use super::filled::Filled;
use super::grades::{Grades, Overwrite, is_excuse};
use super::scale::Scale;
use crate::gradebook::upload::{Placed, Total, Upload, ensure_identified, place};
use crate::notice::{Name, Notice, Notices};
use crate::people::Site;
use crate::results::exported::Exported;
use crate::sheet::{Row, Sheet};
use crate::submission::roster::Roster;
use crate::units::decimal;

/// `column` and `others` are as for [`Column::choose`].
pub fn canvas(
    upload: &Upload,
    roster: Roster,
    path: &Path,
    column: Option<&str>,
    others: &[String],
    overwrite: &Overwrite,
    exported: &mut Exported,
) -> Result<Filled> {
    let shown = path.display();
    ensure!(
        roster.site == Some(Site::Canvas),
        "{shown} lacks Canvas's columns Student, ID and Section; choose Export in the course's Grades"
    );
    let column = &Column::choose(upload, &roster.sheet, path, column, others)?;
    upload.ensure_known()?;
    let mut notices = Notices::from_iter(roster.sheet.notices(path));
    let placed = place(&upload.totals, upload.book.report, &roster, path, &mut notices)?;
    let mut sheet = roster.sheet;
    let maxima = points_possible(&sheet).cloned();
    let maximum = maxima.as_ref().map_or("", |row| row.cell(column.index));
    let scale = Scale::new(upload.max_total, maximum, &mut notices);
    let mut grades = Grades::in_canvas(upload, column.id.clone(), scale, overwrite, exported);
    ensure!(
        !column.is_guess || !holds_other_marks(&sheet, column, &placed, &grades),
        "the only column of {shown} is `{}`, which holds marks that the grader did not export; create this \
         assignment in Canvas and export the gradebook again, or pass --column if that column is the right one",
        column.title
    );

    let mut rows = Vec::from_iter(maxima);
    let mut outcomes = Vec::new();
    for placed in &placed {
        let mut row = sheet.rows[placed.row].clone();
        let cell = row.cell(column.index).to_owned();
        let score = placed.total.points.map(|points| scale.of(points));
        if is_unassigned(&cell) {
            let why = "Canvas writes N/A for work that is not assigned or is anonymous";
            notices.push(
                placed.notice(Name::MarkLeftAlone, format!("N/A in {shown}, so left unchanged; {why}")),
            );
        } else if grades.may_replace(placed, &cell, score, &mut notices) {
            if grades.lacks_export(placed, &cell) {
                let text = format!(
                    "{shown} lacks marks that were exported before; if you imported those, export the gradebook \
                     from Canvas again and use that, or this upload will undo what was changed there since"
                );
                notices.push(Notice::new(Name::SheetOutdated, text).in_file(&shown));
            }
            let written = score.map_or("EX".into(), |score| scale.write(score));
            row.set(column.index, written.clone());
            rows.push(row);
            outcomes.push((placed.total, written));
            grades.record(placed, score, String::new());
            notices.extend(late_twice(placed));
        } else {
            outcomes.push((placed.total, cell));
        }
    }
    notices.extend(uneven_groups(&outcomes));

    let mut columns = canvas_column::about_students(&sheet);
    columns.push(column.index);
    let narrow = |row: &Row| {
        let cells = columns.iter().map(|&column| row.cells.get(column).cloned().unwrap_or_default());
        Row { line: row.line, cells: cells.collect() }
    };
    sheet.header = sheet.header.as_ref().map(narrow);
    sheet.rows = rows.iter().map(narrow).collect();
    sheet.separator = sheet.separator.filter(|separator| *separator == b';');
    Ok(Filled { bytes: sheet.to_bytes()?, notices })
}

/// Canvas matches `column` to an assignment of exactly that title, or else offers to make one.
pub fn canvas_fresh(upload: &Upload, column: Option<&str>, exported: &mut Exported) -> Result<Filled> {
    let title = column.unwrap_or(canvas_column::fresh_title(upload));
    ensure_title_fits_total(upload, title)?;
    upload.ensure_known()?;
    ensure_identified(&upload.totals, upload.book.report, |_| false)?;
    // Version 1.0 did not record the site.
    let has_id = |total: &&Total| {
        total.student.site_id.is_some() && total.student.site.is_none_or(|site| site == Site::Canvas)
    };
    let (known, unknown): (Vec<_>, Vec<_>) = upload.totals.iter().partition(has_id);
    let (absent, known): (Vec<_>, Vec<_>) =
        known.into_iter().partition(|total| total.handed_in_nothing() && !total.has_teachers_mark);
    ensure!(
        !known.is_empty(),
        "no student has a Canvas id; give a gradebook exported from Canvas to fill in"
    );

    let mut notices = Notices::default();
    let scale = Scale::new(upload.max_total, "", &mut notices);
    let text = "without a gradebook the grader cannot see Canvas's grades, so this upload replaces any that these \
                students have; pass --sheet to keep those that were entered there";
    notices.push(Notice::new(Name::MarkOverwritten, text));
    let assignment = title_and_id(title).map(|(_, id)| id.to_owned());
    let mut grades = Grades::in_canvas(upload, assignment, scale, &Overwrite::Nobody, exported);
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(["Student", "ID", "Section", title])?;
    writer.write_record(["Points Possible", "", "", &decimal(upload.max_total, 2)])?;
    let mut outcomes = Vec::new();
    for (row, total) in known.into_iter().enumerate() {
        let student = total.student.clone();
        let site_id = student.site_id.unwrap_or_default();
        let placed = Placed { row, site_id, total, id: student.id, name: student.name };
        // Canvas goes by the id, so the name can lose what a spreadsheet would run as a formula.
        let name = placed.name.trim_start_matches(['=', '+', '-', '@', '\t', '\r', ' ']);
        let name = if name.is_empty() { &placed.site_id } else { name };
        let score = total.points.map(|points| scale.of(points));
        let written = score.map_or("EX".into(), |score| scale.write(score));
        writer.write_record([name, &placed.site_id, "", &written])?;
        outcomes.push((total, written));
        grades.record(&placed, score, String::new());
        notices.extend(late_twice(&placed));
    }
    notices.extend(uneven_groups(&outcomes));
    let no_work = "those who handed in nothing are left out, since Canvas may already have a mark for them; with --sheet, those who have none get 0";
    let no_id = "without a Canvas id, so not uploaded";
    notices.extend(unknown.iter().map(|total| total.notice(Name::NotUploaded, no_id)));
    notices.extend(absent.iter().map(|total| total.notice(Name::MarkLeftAlone, no_work)));
    Ok(Filled { bytes: writer.into_inner().map_err(csv::IntoInnerError::into_error)?, notices })
}

/// A few grades that were changed on the site do not make a column another's, once our own have arrived in it.
fn holds_other_marks(sheet: &Sheet, column: &Column, placed: &[Placed], grades: &Grades) -> bool {
    let is_mark = |cell: &str| !cell.is_empty() && !is_excuse(cell) && !is_unassigned(cell);
    let cell = |placed: &Placed| sheet.rows[placed.row].cell(column.index);
    let marked = placed.iter().filter(|placed| is_mark(cell(placed)));
    let (ours, others): (Vec<_>, Vec<_>) = marked.partition(|placed| grades.is_ours(placed, cell(placed)));
    let was_filled_before = |placed: &&Placed| grades.earlier(placed).any(|cell| cell.assignment.is_some());
    !others.is_empty() && !ours.iter().any(was_filled_before)
}

fn is_unassigned(cell: &str) -> bool {
    cell.eq_ignore_ascii_case("N/A")
}

fn late_twice(placed: &Placed) -> Option<Notice> {
    let text = "the late penalty is already in these marks, and Canvas takes its own from what you import; in the \
                gradebook's settings, switch off the late policy's deduction for late submissions";
    placed.total.has_late_penalty().then(|| placed.notice(Name::LatePenaltyTwice, text))
}

/// Canvas gives an imported grade to the whole group, unless the assignment says otherwise. `outcomes` has the
/// cell that each student is meant to have afterwards.
fn uneven_groups(outcomes: &[(&Total, String)]) -> Option<Notice> {
    let in_group = |(total, cell): &(&Total, String)| {
        Some((total.marks.iter().find_map(|mark| mark.row.submitted.group.clone())?, cell.clone()))
    };
    let groups = outcomes.iter().filter_map(in_group).into_group_map();
    let uneven = groups
        .iter()
        .filter(|(_, cells)| !cells.iter().all_equal())
        .map(|(group, _)| group)
        .sorted()
        .join(", ");
    let advice = "in Canvas, tick \"Assign grades to each student individually\" before the upload";
    let text = format!("the members of {uneven} have different marks; {advice}");
    (!uneven.is_empty()).then(|| Notice::new(Name::GroupUpload, text))
}
