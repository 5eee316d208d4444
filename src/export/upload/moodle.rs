//! [`moodle`]: the offline grading worksheet, filled in.
//!
//! Moodle hands out a grade rounded and a comment without its HTML, and would take both back as changes. So the
//! file has only the rows that get a mark.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::filled::Filled;
use super::grades::{Grades, Overwrite};
use super::moodle_comment::Comment;
use super::scale::{Scale, site_number};
use crate::gradebook::upload::{Placed, TOTAL, Total, Upload, place};
use crate::notice::{Name, Notice, Notices};
use crate::people::Site;
use crate::results::exported::Exported;
use crate::sheet::{self, Row, Sheet};
use crate::submission::roster::{Roster, moodle_grade_columns};

/// What the column `Grade can be changed` reads when it cannot.
const LOCKED: [&str; 8] = ["no", "nein", "non", "nao", "nee", "ei", "否", "いいえ"];
const DOWNLOAD_IT: &str = "choose \"Download grading worksheet\" in the assignment";

struct Columns {
    grade: usize,
    maximum: usize,
    /// When the grade was last changed, unless the sheet is in English.
    foreign_time: Option<usize>,
    comments: Option<usize>,
}

pub fn moodle(
    upload: &Upload,
    roster: Roster,
    worksheet: &Path,
    overwrite: &Overwrite,
    exported: &mut Exported,
) -> Result<Filled> {
    let shown = worksheet.display();
    ensure_worksheet(&roster, worksheet)?;
    let columns = Columns::of(&roster.sheet).with_context(|| {
        format!("{shown} has no maximum grade; set the assignment's grade to points, then {DOWNLOAD_IT}")
    })?;
    upload.ensure_known()?;
    let mut notices = Notices::from_iter(roster.sheet.notices(worksheet));
    let placed = place(&upload.totals, upload.book.report, &roster, worksheet, &mut notices)?;
    let mut sheet = roster.sheet;
    let maximum = sheet.values(columns.maximum).next().unwrap_or_default();
    ensure!(
        site_number(maximum).is_some_and(|maximum| maximum > 0.0),
        "{shown} has `{maximum}` as its maximum grade; {DOWNLOAD_IT}"
    );
    let scale = Scale::new(upload.max_total, maximum, &mut notices);
    let mut grades = Grades::in_moodle(upload, scale, overwrite, exported);
    let filled_row = |placed: &Placed| {
        fill(sheet.rows[placed.row].clone(), &columns, upload, placed, &mut grades, &mut notices)
    };
    let rows = placed.iter().filter_map(filled_row).collect();

    let report = upload.book.report;
    let has_notes = report.entries.iter().any(|own| !own.note.is_empty());
    let has_annotations = report.marked.iter().any(|own| !own.annotations.is_empty());
    if columns.comments.is_none() && (has_notes || has_annotations) {
        let advice = "switch on \"Feedback comments\" in the assignment, and download it again";
        let text = format!("{shown} has no column for comments, so your notes are not in it; {advice}");
        notices.push(Notice::new(Name::NoCommentsColumn, text));
    }
    let has_several = |total: &Total| {
        !total.marks.iter().filter_map(|mark| mark.row.submitted.moodle_number.as_ref()).all_equal()
    };
    if upload.totals.iter().any(has_several) {
        let text = "these totals add up several of Moodle's assignments; use --problem to upload just one";
        notices.push(Notice::new(Name::OtherAssignment, text));
    }
    sheet.rows = rows;
    sheet.separator = Some(b',');
    Ok(Filled { bytes: sheet.to_bytes()?, notices })
}

/// `None` if the site's row is to stay as it is.
fn fill(
    mut row: Row,
    columns: &Columns,
    upload: &Upload,
    placed: &Placed,
    grades: &mut Grades,
    notices: &mut Notices,
) -> Option<Row> {
    let cell = row.cell(columns.grade);
    let Some(points) = placed.total.points else {
        let text = "excused, which a worksheet cannot say, so left unchanged; exclude the grade in Moodle's gradebook";
        let detail = if cell.is_empty() { String::new() } else { format!("`{cell}` on the site") };
        notices.push(placed.notice(Name::MarkLeftAlone, text).with_detail(detail));
        return None;
    };
    let scale = grades.scale;
    // Moodle silently skips a grade that is above the maximum.
    let score = scale.of(points).min(scale.maximum);
    notices.extend(unreadable_time(&row, columns));
    if !grades.may_replace(placed, cell, Some(score), notices) {
        return None;
    }
    if score < scale.of(points) {
        let text = "a mark was lowered to the worksheet's maximum";
        notices.push(placed.notice(Name::MarksScaled, text).with_detail(scale.write(scale.of(points))));
    }
    let comment = columns.comments.map(|column| {
        let earlier = grades.earlier(placed).map(|cell| cell.comment.as_str());
        let assumed = grades.assumed(placed).map(|mark| (mark.score, mark.max_score));
        Comment::new(&upload.comment(placed.total), row.cell(column), earlier, assumed)
    });
    let lacks_export = grades.lacks_export(placed, cell);
    grades.record(placed, Some(score), comment.as_ref().map(Comment::text).unwrap_or_default());

    if let Some(comment) = comment.as_ref().filter(|comment| comment.has_teachers_part()) {
        if comment.is_unchanged() && site_number(cell) == Some(score) {
            return None;
        }
        let text = "the comment that you wrote in Moodle stays below the grader's, but the worksheet has only its \
                    words, so it loses any links, pictures and formatting";
        notices.push(placed.notice(Name::CommentMadePlain, text));
    }
    if lacks_export {
        let text = "the worksheet lacks marks that were exported before; if you uploaded those, download it again \
                    and use that, since Moodle skips a row whose grade has changed since the download";
        notices.push(Notice::new(Name::SheetOutdated, text));
    }
    warn_of_moodles_rules(&row, columns, placed, notices);
    row.set(columns.grade, scale.write(score));
    if let Some((column, comment)) = columns.comments.zip(comment) {
        row.set(column, comment.html());
    }
    Some(row)
}

/// What would make Moodle skip the row, or give another grade.
fn warn_of_moodles_rules(row: &Row, columns: &Columns, placed: &Placed, notices: &mut Notices) {
    // The lock is in the next column, or in the one after if there is a marking workflow.
    if [1, 2].iter().any(|step| LOCKED.contains(&sheet::key(row.cell(columns.maximum + step)).as_str())) {
        let text = "the grade is locked; unlock it in Moodle before the upload";
        notices.push(placed.notice(Name::MarkLocked, text));
    }
    if placed.total.has_late_penalty() {
        let text = "the late penalty is already in these marks, and Moodle can take its own from what you upload; \
                    switch off \"Grade penalties\" if the assignment has that setting";
        notices.push(placed.notice(Name::LatePenaltyTwice, text));
    }
}

/// Moodle reads the time of a grade with PHP's `strtotime`, which knows only English, and takes a failure for 1970.
fn unreadable_time(row: &Row, columns: &Columns) -> Option<Notice> {
    let was_graded = row.cell(columns.foreign_time?) != "-" || !row.cell(columns.grade).is_empty();
    let text = "Moodle reads a worksheet's dates only in English, so it skips every student who already has a \
                grade or a comment; to change those, tick the box \"Allow updating records that have been \
                modified more recently in Moodle than in the spreadsheet\" when you upload";
    was_graded.then(|| Notice::new(Name::UploadSkipsRows, text))
}

impl Columns {
    fn of(sheet: &Sheet) -> Option<Self> {
        let (grade, maximum) = moodle_grade_columns(sheet)?;
        if sheet.column("maximumgrade lastmodifiedgrade").is_some() {
            return Some(Self {
                grade,
                maximum,
                foreign_time: None,
                comments: sheet.column("feedbackcomments"),
            });
        }
        // In any language the lock is followed by two columns of times, and last by the comments if there are any.
        let last = sheet.header.as_ref()?.cells.len() - 1;
        let could_be_time =
            |cell: &str| cell == "-" || cell.contains(char::is_numeric) && !cell.contains(TOTAL);
        let has_comments = last >= maximum + 4 && !sheet.rows.iter().all(|row| could_be_time(row.cell(last)));
        let time = if has_comments { last - 1 } else { last };
        Some(Self { grade, maximum, foreign_time: Some(time), comments: has_comments.then_some(last) })
    }
}

pub fn ensure_worksheet(roster: &Roster, path: &Path) -> Result<()> {
    let shown = path.display();
    ensure!(
        roster.site == Some(Site::Moodle),
        "{shown} has no column of Moodle's participant numbers, so it is not a grading worksheet; {DOWNLOAD_IT}"
    );
    Ok(())
}
