//! [`moodle`]: the offline grading worksheet, filled in.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use regex_lite::Captures;

use super::filled::{Filled, Scale, keeps_mark, site_number};
use crate::digest::Digest;
use crate::gradebook::upload::{Total, Upload};
use crate::notice::{Name, Notice, Notices};
use crate::people::Site;
use crate::sheet::{self, Sheet};
use crate::submission::roster::{Roster, moodle_grade_columns};
use crate::text::{pattern, printable};

/// What the column `Grade can be changed` reads when it cannot.
const LOCKED: [&str; 8] = ["no", "nein", "non", "nao", "nee", "ei", "否", "いいえ"];
const DOWNLOAD_IT: &str = "choose \"Download grading worksheet\" in the assignment";

pub fn moodle(upload: &Upload, roster: Roster, worksheet: &Path) -> Result<Filled> {
    let shown = worksheet.display();
    ensure_worksheet(&roster, worksheet)?;
    let (grade, maximum_column) = moodle_grade_columns(&roster.sheet).with_context(|| {
        format!("{shown} has no maximum grade; set the assignment's grade to points, then {DOWNLOAD_IT}")
    })?;
    upload.ensure_known()?;
    let mut notices = Notices::from_iter(roster.sheet.notices(worksheet));
    let placed = upload.place(&roster, worksheet, &mut notices)?;
    let mut sheet = roster.sheet;
    let written = sheet.values(maximum_column).next().unwrap_or_default().to_owned();
    let maximum = site_number(&written).filter(|&maximum| maximum > 0.0);
    let maximum =
        maximum.with_context(|| format!("{shown} has `{written}` as its maximum grade; {DOWNLOAD_IT}"))?;
    let (scale, comments) =
        (Scale::new(upload.max_total, &written, &mut notices), comments_column(&sheet, maximum_column));

    for (row, total) in placed {
        let (row, scaled) = (&mut sheet.rows[row], scale.of(total));
        if keeps_mark(total, &scale, row.cell(grade), &mut notices) {
            continue;
        }
        // Moodle silently skips a row whose grade is above the maximum, or is locked.
        if scaled >= maximum + 0.005 {
            let text = format!("a mark was lowered to the maximum of {shown}");
            notices.push(total.notice(Name::MarksScaled, text).with_detail(scale.write(scaled)));
        }
        // The lock is in the next column, or in the one after if there is a marking workflow.
        if [1, 2].iter().any(|step| LOCKED.contains(&sheet::key(row.cell(maximum_column + step)).as_str())) {
            let text = "the grade is locked; unlock it in Moodle before the upload";
            notices.push(total.notice(Name::MarkLocked, text));
        }
        row.set(grade, scale.write(scaled.min(maximum)));
        if let Some(column) = comments {
            row.set(column, comment(&upload.comment(total), row.cell(column)));
        }
    }

    if comments.is_none() && upload.book.report.overrides.iter().any(|own| !own.note.is_empty()) {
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
    sheet.separator = Some(b',');
    Ok(Filled { bytes: sheet.to_bytes()?, notices })
}

pub fn ensure_worksheet(roster: &Roster, path: &Path) -> Result<()> {
    let shown = path.display();
    ensure!(
        roster.site == Some(Site::Moodle),
        "{shown} has no column of Moodle's participant numbers, so it is not a grading worksheet; {DOWNLOAD_IT}"
    );
    Ok(())
}

/// In any language the comments come last, after the lock and two columns of times, which are never empty.
fn comments_column(sheet: &Sheet, maximum: usize) -> Option<usize> {
    let last = sheet.header.as_ref()?.cells.len() - 1;
    let is_in_place = last >= maximum + 4 && sheet.rows.iter().any(|row| row.cell(last).is_empty());
    let is_english = sheet.column("lastmodifiedgrade").is_some();
    sheet.column("feedbackcomments").or((is_in_place && !is_english).then_some(last))
}

/// Moodle takes a comment as HTML. What was there stays below ours, unless we wrote it and nobody has edited it.
fn comment(lines: &[String], before: &str) -> String {
    let seal = |text: &str| Digest::of(&text).to_string()[..8].to_owned();
    let text = lines
        .iter()
        .map(|line| quick_xml::escape::partial_escape(&*printable(line)).into_owned())
        .join("<br>");
    let ours = pattern!(r#"<p class="grader-(\w+)">(.*?)</p>"#);
    let drop_if_unedited = |found: &Captures| {
        let is_unedited = found[1] == seal(&found[2]);
        if is_unedited { String::new() } else { found[0].to_owned() }
    };
    let kept = ours.replace(before, drop_if_unedited);
    format!("<p class=\"grader-{}\">{text}</p>{kept}", seal(&text))
}
