//! [`Grades`]: which of a site's grades an upload may replace, and the record of those that it writes.

use std::collections::BTreeMap;

use super::scale::{Scale, site_number};
use crate::gradebook::upload::{Placed, Upload};
use crate::notice::{Name, Notices};
use crate::results::exported::{Exported, ExportedCell, ExportedCells, ExportedMark};

/// Whose grades are replaced even though we did not export them.
pub enum Overwrite {
    Nobody,
    Everybody,
    /// Their ids in the report.
    Students(Vec<String>),
}

/// One column of grades on a site.
pub struct Grades<'e> {
    pub scale: Scale,
    only: Option<String>,
    /// Canvas's id of the assignment, if it is known.
    assignment: Option<String>,
    /// Moodle numbers the students anew in each assignment, so a number is of one column alone.
    is_moodle: bool,
    overwrite: &'e Overwrite,
    exported: &'e mut ExportedCells,
    assumed: &'e BTreeMap<String, Vec<ExportedMark>>,
}

impl<'e> Grades<'e> {
    pub fn in_moodle(
        upload: &Upload,
        scale: Scale,
        overwrite: &'e Overwrite,
        record: &'e mut Exported,
    ) -> Self {
        let Exported { moodle: exported, assumed, .. } = record;
        Self { scale, only: part(upload), assignment: None, is_moodle: true, overwrite, exported, assumed }
    }

    pub fn in_canvas(
        upload: &Upload,
        assignment: Option<String>,
        scale: Scale,
        overwrite: &'e Overwrite,
        record: &'e mut Exported,
    ) -> Self {
        let Exported { canvas: exported, assumed, .. } = record;
        Self { scale, only: part(upload), assignment, is_moodle: false, overwrite, exported, assumed }
    }

    /// What was exported for this student and column, the oldest first.
    pub fn earlier(&self, placed: &Placed) -> impl Iterator<Item = &ExportedCell> {
        let is_of_column = |cell: &&ExportedCell| match (&cell.assignment, &self.assignment) {
            (Some(then), Some(now)) => then == now,
            _ => self.is_moodle || cell.only == self.only,
        };
        self.exported.get(&placed.site_id).into_iter().flatten().filter(is_of_column)
    }

    /// The marks that a release without a record may have exported for this student and column.
    pub fn assumed(&self, placed: &Placed) -> impl Iterator<Item = &ExportedMark> {
        self.assumed.get(&placed.total.student.id).into_iter().flatten().filter(|mark| mark.only == self.only)
    }

    /// Whether the site's cell holds a value that we exported.
    pub fn is_ours(&self, placed: &Placed, cell: &str) -> bool {
        let Some(grade) = site_number(cell) else {
            return is_excuse(cell) && self.earlier(placed).any(|cell| cell.score.is_none());
        };
        let recorded = self.earlier(placed).filter_map(|cell| Some((cell.score?, cell.max_score)));
        // Moodle takes no grade above the maximum, so such a mark went out as the maximum.
        let as_written = |mark: &ExportedMark| match self.is_moodle {
            true => (mark.score.min(mark.max_score), mark.max_score),
            false => (mark.score, mark.max_score),
        };
        let mut all = recorded.chain(self.assumed(placed).map(as_written));
        all.any(|(score, max_score)| self.scale.shows(grade, score, max_score))
    }

    /// Whether `score` may take the place of the site's `cell`, where `None` is an excuse. A notice names each
    /// grade that is kept, and each of the site's own that is not.
    pub fn may_replace(
        &self,
        placed: &Placed,
        cell: &str,
        score: Option<f64>,
        notices: &mut Notices,
    ) -> bool {
        let is_same = score.map_or(is_excuse(cell), |score| site_number(cell) == Some(score));
        if cell.is_empty() || is_same {
            return true;
        }
        let is_ours = self.is_ours(placed, cell);
        let is_named = matches!(self.overwrite, Overwrite::Students(ids)
            if ids.contains(&placed.id) || ids.contains(&placed.total.student.id));
        let is_unseen = placed.total.is_absent && !(is_ours && placed.total.has_teachers_mark);
        // Neither an excuse nor a mark for work that we cannot see should fall to a flag for the whole class.
        let why_kept = if is_named {
            None
        } else if is_excuse(cell) {
            (!is_ours).then_some(
                "excused (EX) on the site, so left unchanged; to replace that, pass --overwrite --student ID",
            )
        } else if is_unseen && !placed.total.is_excused {
            Some(
                "no work was found, so the site's grade is kept; to replace it, pass --overwrite --student ID",
            )
        } else if is_ours || matches!(self.overwrite, Overwrite::Everybody) {
            None
        } else {
            Some(
                "the site has a grade that the grader did not export, so it is kept; enter it in the marks \
                 sheet, or replace it with --overwrite, and add --student ID to replace just one",
            )
        };
        let ours = score.map_or("EX".into(), |score| self.scale.write(score));
        let detail = format!("`{cell}` on the site, {ours} here");
        match why_kept {
            Some(text) => notices.push(placed.notice(Name::MarkLeftAlone, text).with_detail(detail)),
            None if is_ours => {}
            None => {
                let text = "--overwrite replaces a grade that the grader did not export";
                notices.push(placed.notice(Name::MarkOverwritten, text).with_detail(detail));
            }
        }
        why_kept.is_none()
    }

    /// Whether the sheet may be older than an upload, since its cell is empty although we have exported a mark.
    pub fn lacks_export(&self, placed: &Placed, cell: &str) -> bool {
        cell.is_empty() && self.earlier(placed).next().is_some()
    }

    pub fn record(&mut self, placed: &Placed, score: Option<f64>, comment: String) {
        let cell = ExportedCell {
            only: self.only.clone(),
            assignment: self.assignment.clone(),
            score,
            max_score: self.scale.maximum,
            comment,
        };
        let own = self.exported.entry(placed.site_id.clone()).or_default();
        if !own.contains(&cell) {
            own.push(cell);
        }
    }
}

/// A report's only problem is its total, whether or not `--problem` names it.
fn part(upload: &Upload) -> Option<String> {
    upload.only.filter(|_| upload.book.report.columns().count() > 1).map(String::from)
}

pub fn is_excuse(cell: &str) -> bool {
    cell.eq_ignore_ascii_case("EX")
}
