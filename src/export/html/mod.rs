//! `report.html`: one file holding the page, its style, its script, and the report as [`data`].
//!
//! The script puts users' text on the page only as text nodes, and the page's policy forbids it
//! any request.

#[cfg(test)]
#[allow(dead_code, reason = "a part of it is for the tests of the commands")]
pub mod browser;
mod cells;
pub mod code;
mod data;
pub mod letter;
pub mod marking;
mod program;
pub mod similar;
mod sources;
#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::path::Path;

use askama::Template;

use crate::gradebook::Gradebook;
use crate::text::printable;

/// The files share one scope. `main.js` starts the page, so it comes last.
const SCRIPT: &str = concat!(
    include_str!("script/data.js"),
    include_str!("script/dom.js"),
    include_str!("script/search.js"),
    include_str!("script/view.js"),
    include_str!("script/address.js"),
    include_str!("script/filters.js"),
    include_str!("script/matches.js"),
    include_str!("script/toolbar.js"),
    include_str!("script/table.js"),
    include_str!("script/test_names.js"),
    include_str!("script/diff.js"),
    include_str!("script/run.js"),
    include_str!("script/run_browser.js"),
    include_str!("script/cells.js"),
    include_str!("script/source.js"),
    include_str!("script/dialog.js"),
    include_str!("script/paper.js"),
    include_str!("script/times.js"),
    include_str!("script/plot.js"),
    include_str!("script/problem.js"),
    include_str!("script/overview.js"),
    include_str!("script/setup.js"),
    include_str!("script/main.js"),
);

#[derive(Template)]
#[template(path = "html/page.html")]
struct ReportPage<'a> {
    title: &'a str,
    alert: &'a str,
    data: data::Data<'a>,
}

/// `report_path` is where the commands on the page find `report.json`.
pub fn write(book: &Gradebook, report_path: &Path, out: &mut dyn Write) -> io::Result<()> {
    let report = book.report;
    let is_of_problems = report.results.is_empty() && report.submissions_path.is_none();
    let title = match &report.assignment {
        Some(terms) => format!("Grading report: {}", printable(&terms.name)),
        None if is_of_problems => "Check of the problems".to_owned(),
        None => "Grading report".to_owned(),
    };
    let alert = report.sandbox_warning().unwrap_or_default();
    ReportPage { title: &title, alert, data: data::of(book, report_path) }.write_into(out)
}
