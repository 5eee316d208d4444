//! `report.html` in a real browser. Starting one is slow, so each test makes several checks.

mod content;
mod mistakes;
mod navigation;

use super::browser::Browser;
use crate::gradebook::Gradebook;
use crate::results::Report;

fn open(report: &Report) -> Browser {
    open_in(Browser::blank(), report)
}

fn open_in(browser: Browser, report: &Report) -> Browser {
    browser.showing(|file| super::write(&Gradebook::of(report), "/course/my report".as_ref(), file))
}

/// Those of the students in the table, from the top.
fn ids(page: &mut Browser) -> Vec<String> {
    let names = page.texts(".results tbody tr:not(.solution) th");
    names.iter().map(|text| text.split(' ').next().unwrap().to_owned()).collect()
}

fn cell(row: usize, column: usize) -> String {
    format!(".results tbody tr:nth-child({row}) > :nth-child({column})")
}
