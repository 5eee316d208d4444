//! [`moodle`]: the offline grading worksheet, filled in.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::filled::{Filled, Scale, site_number};
use crate::gradebook::Gradebook;
use crate::gradebook::upload::place;
use crate::sheet;
use crate::submission::Site;
use crate::submission::roster::{Roster, moodle_grade_columns};

/// What the column after the maximum, `Grade can be changed`, reads when it cannot.
const LOCKED: [&str; 7] = ["no", "nein", "non", "nao", "nee", "否", "いいえ"];

pub fn moodle(book: &Gradebook, roster: Roster, worksheet: &Path) -> Result<Filled> {
    let shown = worksheet.display();

    let advice = "choose \"Download grading worksheet\" in the assignment";
    ensure!(roster.site == Some(Site::Moodle), "{shown} has no column of Moodle's participants; {advice}");
    let (grade, maximum_column) = moodle_grade_columns(&roster.sheet).with_context(|| {
        format!("{shown} has no maximum grade; set the assignment's grade to points, then {advice}")
    })?;
    let mut warnings = Vec::from_iter(roster.sheet.guess_warning(worksheet));
    let placed = place(book, &roster, Site::Moodle, worksheet, &mut warnings)?;
    let mut sheet = roster.sheet;
    let written = sheet.values(maximum_column).next().unwrap_or_default().to_owned();
    let maximum = site_number(&written).filter(|&maximum| maximum > 0.0);
    let maximum =
        maximum.with_context(|| format!("{shown} has `{written}` as its maximum grade; {advice}"))?;
    let scale = Scale::new(book.report, &written, &mut warnings);
    for (row, points) in placed {
        let row = &mut sheet.rows[row];
        let (place, scaled) = (format!("{shown}, line {}", row.line), points * scale.factor);
        // Moodle skips both kinds of row without a word.
        if scaled >= maximum + 0.005 {
            warnings.push(format!("{place}: {} was lowered to the maximum", scale.write(scaled)));
        }
        if LOCKED.contains(&sheet::key(row.cell(maximum_column + 1)).as_str()) {
            warnings.push(format!("{place}: the grade is locked; unlock it in Moodle before the upload"));
        }
        row.set(grade, scale.write(scaled.min(maximum)));
    }
    sheet.separator = b',';
    Ok(Filled { bytes: sheet.to_bytes()?, warnings })
}
