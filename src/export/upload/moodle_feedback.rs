//! [`moodle_feedback`]: the zip that Moodle's "Upload multiple feedback files in a zip" takes.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use zip::write::SimpleFileOptions;

use super::filled::Filled;
use super::moodle::ensure_worksheet;
use crate::export::feedback::Feedback;
use crate::gradebook::upload::{Total, Upload, ensure_identified, place};
use crate::notice::{Name, Notice, Notices};
use crate::people::Site;
use crate::submission::roster::Roster;

/// Moodle finds a file's reader by the number in its name. The numbers are the worksheet's if one is given, and
/// otherwise the report's.
pub fn moodle_feedback(upload: &Upload, worksheet: Option<(Roster, &Path)>) -> Result<Filled> {
    let mut notices = Notices::default();
    let is_group_work = upload.totals.iter().any(|total| group_of(total).is_some());
    let readers = match worksheet {
        // For group work, recent Moodle reads every number as a group's, and only the download has those.
        Some((roster, path)) if !is_group_work && roster.sheet.column("group").is_none() => {
            by_worksheet(upload, &roster, path, &mut notices)?
        }
        worksheet => by_report(upload, is_group_work || worksheet.is_some(), &mut notices)?,
    };
    ensure!(
        !readers.is_empty(),
        "no student has a number from Moodle; grade its download, or give its worksheet with --sheet"
    );

    if is_group_work {
        let risk = "older releases of Moodle read a group's number as a student's";
        let text = format!("{risk}; check the names that Moodle lists before you confirm the upload");
        notices.push(Notice::new(Name::GroupUpload, text));
    }
    let feedback = Feedback::new(upload.book);
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (number, total) in readers {
        let (name, text) = match group_of(total) {
            Some(group) => (group, feedback.group_letter(group, &total.marks)),
            None => (total.student.name.as_str(), feedback.letter_about(total, upload.max_total)),
        };
        // Moodle ignores the name, but splits at `_`, and passes over a name that starts with a dot.
        let name: String = name.chars().map(|c| if c.is_alphanumeric() { c } else { ' ' }).take(60).collect();
        let name = if name.trim().is_empty() { "Participant" } else { name.trim() };
        zip.start_file(
            format!("{name}_{number}_assignsubmission_file_feedback.txt"),
            SimpleFileOptions::default(),
        )?;
        zip.write_all(text.as_bytes())?;
    }
    Ok(Filled { bytes: zip.finish()?.into_inner(), notices })
}

/// Whose feedback goes under each number.
type Readers<'u> = BTreeMap<String, &'u Total<'u>>;

fn by_worksheet<'u>(
    upload: &'u Upload,
    roster: &Roster,
    path: &Path,
    notices: &mut Notices,
) -> Result<Readers<'u>> {
    ensure_worksheet(roster, path)?;
    let placed = place(&upload.totals, upload.book.report, roster, path, notices)?;
    Ok(placed.into_iter().map(|placed| (placed.site_id, placed.total)).collect())
}

/// With `only_downloaded`, a number that only the roster gave is not used.
fn by_report<'u>(upload: &'u Upload, only_downloaded: bool, notices: &mut Notices) -> Result<Readers<'u>> {
    ensure_identified(&upload.totals, upload.book.report, |_| false)?;
    let mut readers = Readers::new();
    for total in &upload.totals {
        let uses_roster = !only_downloaded && total.student.site.is_none_or(|site| site == Site::Moodle);
        let listed = if uses_roster { total.student.site_id.as_ref() } else { None };
        let downloaded = total.marks.iter().find_map(|mark| mark.row.submitted.moodle_number.as_ref());
        let Some(number) = downloaded.or(listed) else {
            let text = "a student who has no number from Moodle is not in the zip";
            notices.push(total.notice(Name::NotUploaded, text));
            continue;
        };
        let other = *readers.entry(number.clone()).or_insert(total);
        let is_same =
            std::ptr::eq(other, total) || group_of(total).is_some() && group_of(other) == group_of(total);
        let advice = "give one assignment's worksheet with --sheet, and its problem with --problem";
        ensure!(is_same, "{} and {} both have the number {number}; {advice}", other.label(), total.label());
    }
    Ok(readers)
}

/// The group under whose number Moodle handed the work over.
fn group_of<'a>(total: &Total<'a>) -> Option<&'a str> {
    let numbered = total.standing.problem_marks().filter(|mark| mark.row.submitted.moodle_number.is_some());
    numbered.filter_map(|mark| mark.row.submitted.group.as_deref()).next()
}
