//! [`Filled`]: a sheet that is ready for upload, and the [`Scale`] on which its numbers are written.

use crate::gradebook::upload::Total;
use crate::notice::{Name, Notice, Notices};
use crate::sheet;
use crate::units::{decimal, rounded};

#[derive(Debug)]
pub struct Filled {
    pub bytes: Vec<u8>,
    pub notices: Notices,
}

/// Turns totals into the numbers that a sheet wants.
pub struct Scale {
    factor: f64,
    decimal_comma: bool,
}

impl Scale {
    /// `maximum` is the sheet's cell, whose decimal mark is the one that the site expects.
    pub fn new(ours: f64, maximum: &str, notices: &mut Notices) -> Self {
        let theirs = site_number(maximum).unwrap_or_default();
        let differs = ours > 0.0 && theirs > 0.0 && (ours - theirs).abs() >= 0.005;
        if differs {
            let (ours, theirs) = (decimal(ours, 2), decimal(theirs, 2));
            let text = format!(
                "the totals are out of {ours} and the sheet's maximum is {theirs}, so they were scaled to it"
            );
            notices.push(Notice::new(Name::MarksScaled, text));
        }
        let decimal_comma = maximum.rfind(',') > maximum.rfind('.');
        Self { factor: if differs { theirs / ours } else { 1.0 }, decimal_comma }
    }

    pub fn of(&self, total: &Total) -> f64 {
        total.points.unwrap_or_default() * self.factor
    }

    pub fn write(&self, scaled: f64) -> String {
        let number = decimal(scaled, 2);
        if self.decimal_comma { number.replace('.', ",") } else { number }
    }
}

/// Whether the sheet's cell must stay, with a notice. Finding no files is no reason to erase a mark.
pub fn keeps_mark(total: &Total, scale: &Scale, cell: &str, notices: &mut Notices) -> bool {
    let is_kept = total.is_absent && !cell.is_empty() && site_number(cell) != Some(rounded(scale.of(total)));
    if is_kept {
        let text = "no work was found, so the mark that the sheet already has is kept; to replace it, give a \
                       `score` for a problem in the marks sheet";
        notices.push(total.notice(Name::MarkLeftAlone, text).with_detail(format!("`{cell}`")));
    }
    is_kept
}

/// In `1,000.00` and `1.000,00` the last mark is the decimal one.
pub fn site_number(cell: &str) -> Option<f64> {
    let (whole, fraction) = cell.split_at(cell.rfind(['.', ',']).unwrap_or(cell.len()));
    sheet::number(&(whole.replace(['.', ',', ' ', '\u{A0}'], "") + fraction))
}
