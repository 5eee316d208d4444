//! [`Filled`]: a sheet that is ready for upload, and the [`Scale`] on which its numbers are written.

use crate::results::Report;
use crate::sheet;
use crate::units::decimal;

#[derive(Debug)]
pub struct Filled {
    pub bytes: Vec<u8>,
    pub warnings: Vec<String>,
}

/// Turns totals into the numbers that a sheet wants.
pub struct Scale {
    pub factor: f64,
    decimal_comma: bool,
}

impl Scale {
    /// `maximum` is the sheet's cell, whose decimal mark is the one that the site expects.
    pub fn new(report: &Report, maximum: &str, warnings: &mut Vec<String>) -> Self {
        let (ours, theirs) = (report.max_total(), site_number(maximum).unwrap_or_default());
        let differs = ours > 0.0 && theirs > 0.0 && (ours - theirs).abs() >= 0.005;
        if differs {
            let (ours, theirs) = (decimal(ours, 2), decimal(theirs, 2));
            warnings.push(format!(
                "the totals are out of {ours} and the sheet's maximum is {theirs}, so they were scaled to it"
            ));
        }
        let decimal_comma = maximum.rfind(',') > maximum.rfind('.');
        Self { factor: if differs { theirs / ours } else { 1.0 }, decimal_comma }
    }

    pub fn write(&self, scaled: f64) -> String {
        let number = decimal(scaled, 2);
        if self.decimal_comma { number.replace('.', ",") } else { number }
    }
}

/// In `1,000.00` and `1.000,00` the last mark is the decimal one.
pub fn site_number(cell: &str) -> Option<f64> {
    let (whole, fraction) = cell.split_at(cell.rfind(['.', ',']).unwrap_or(cell.len()));
    sheet::number(&(whole.replace(['.', ',', ' ', '\u{A0}'], "") + fraction))
}
