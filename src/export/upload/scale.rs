//! [`Scale`]: turns totals into the numbers that a site's sheet wants.

use crate::notice::{Name, Notice, Notices};
use crate::sheet;
use crate::units::{decimal, rounded};

#[derive(Clone, Copy)]
pub struct Scale {
    /// The site's, or else ours.
    pub maximum: f64,
    factor: f64,
    decimal_comma: bool,
}

impl Scale {
    /// `cell` holds the site's maximum, whose decimal mark is the one that the site expects.
    pub fn new(ours: f64, cell: &str, notices: &mut Notices) -> Self {
        let theirs = site_number(cell).filter(|&theirs| theirs > 0.0);
        let maximum = theirs.unwrap_or(ours);
        let differs = ours > 0.0 && (ours - maximum).abs() >= 0.005;
        let out_of = decimal(ours, 2);
        if differs {
            let maximum = decimal(maximum, 2);
            let text = format!(
                "the totals are out of {out_of} and the sheet's maximum is {maximum}, so they were scaled to it"
            );
            notices.push(Notice::new(Name::MarksScaled, text));
        } else if theirs.is_none() {
            let text = format!(
                "the marks are out of {out_of}, and Canvas will not scale them; check that the assignment has \
                 {out_of} points there, or pass --sheet with a gradebook that gives its points"
            );
            notices.push(Notice::new(Name::ScaleUnknown, text));
        }
        let factor = if differs { maximum / ours } else { 1.0 };
        Self { maximum, factor, decimal_comma: cell.rfind(',') > cell.rfind('.') }
    }

    pub fn of(self, points: f64) -> f64 {
        rounded(points * self.factor)
    }

    pub fn write(self, scaled: f64) -> String {
        let number = decimal(scaled, 2);
        if self.decimal_comma { number.replace('.', ",") } else { number }
    }

    /// Whether a grade is what became of `score` out of `max_score`. When a site's maximum changes, it may
    /// scale the grades that it has, or leave them.
    pub fn shows(self, grade: f64, score: f64, max_score: f64) -> bool {
        let scaled = score * self.maximum / max_score;
        [score, scaled].iter().any(|ours| (ours - grade).abs() < 0.0051)
    }
}

/// In `1,000.00` and `1.000,00` the last mark is the decimal one.
pub fn site_number(cell: &str) -> Option<f64> {
    let (whole, fraction) = cell.split_at(cell.rfind(['.', ',']).unwrap_or(cell.len()));
    sheet::number(&(whole.replace(['.', ',', ' ', '\u{A0}', '\u{202F}'], "") + fraction))
}
