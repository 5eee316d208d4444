//! [`moodle_feedback`]: the zip that Moodle's "Upload multiple feedback files in a zip" takes.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use zip::write::SimpleFileOptions;

use super::filled::Filled;
use super::moodle::ensure_worksheet;
use crate::export::feedback::Feedback;
use crate::gradebook::upload::{Total, Upload};
use crate::submission::Site;
use crate::submission::roster::Roster;

/// Moodle finds a file's reader by the number in its name. The numbers are the worksheet's if one is given, and
/// otherwise the report's.
pub fn moodle_feedback(upload: &Upload, worksheet: Option<(Roster, &Path)>) -> Result<Filled> {
    let (mut warnings, mut readers) = (Vec::new(), BTreeMap::<String, &Total>::new());
    let is_group_work = upload.totals.iter().any(|total| group_of(total).is_some());
    match worksheet {
        // For group work, recent Moodle reads every number as a group's, and only the download has those.
        Some((roster, path)) if !is_group_work && roster.sheet.column("group").is_none() => {
            ensure_worksheet(&roster, path)?;
            let numbers: BTreeMap<_, _> =
                roster.members.iter().map(|member| (member.row, &member.site_id)).collect();
            let placed = upload.place(&roster, path, &mut warnings)?;
            readers.extend(placed.into_iter().map(|(row, total)| (numbers[&row].clone(), total)));
        }
        worksheet => {
            upload.ensure_identified(|_| false)?;
            let (only_downloaded, mut unnumbered) = (is_group_work || worksheet.is_some(), Vec::new());
            for total in &upload.totals {
                let listed = if total.student.site.is_none_or(|site| site == Site::Moodle) && !only_downloaded
                {
                    total.student.site_id.as_ref()
                } else {
                    None
                };
                let rows = total
                    .standing
                    .graded()
                    .filter(|mark| upload.only.is_none_or(|id| id == mark.row.grading.problem));
                match rows.filter_map(|mark| mark.row.submitted.moodle_number.as_ref()).next().or(listed) {
                    Some(number) => {
                        let other = *readers.entry(number.clone()).or_insert(total);
                        let is_same = std::ptr::eq(other, total)
                            || group_of(total).is_some() && group_of(other) == group_of(total);
                        let advice =
                            "give one assignment's worksheet with --sheet, and its problem with --problem";
                        ensure!(
                            is_same,
                            "{} and {} both have the number {number}; {advice}",
                            other.label(),
                            total.label()
                        );
                    }
                    None => unnumbered.push(total.label()),
                }
            }
            if !unnumbered.is_empty() {
                warnings.push(format!(
                    "without a number from Moodle, so not in the zip: {}",
                    unnumbered.join(", ")
                ));
            }
        }
    }
    ensure!(
        !readers.is_empty(),
        "no student has a number from Moodle; grade its download, or give its worksheet with --sheet"
    );

    if is_group_work {
        let risk = "older releases of Moodle read a group's number as a student's";
        warnings.push(format!("{risk}; check the names that Moodle lists before you confirm the upload"));
    }
    let (feedback, mut zip) = (Feedback::new(upload.book), zip::ZipWriter::new(Cursor::new(Vec::new())));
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
    Ok(Filled { bytes: zip.finish()?.into_inner(), warnings })
}

/// The group under whose number Moodle handed the work over.
fn group_of<'a>(total: &Total<'a>) -> Option<&'a str> {
    let numbered = total.standing.graded().filter(|mark| mark.row.submitted.moodle_number.is_some());
    numbered.filter_map(|mark| mark.row.submitted.group.as_deref()).next()
}
