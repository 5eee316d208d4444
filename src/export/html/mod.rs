//! `report.html`: one file holding the page, its style, its script, and the report as [`data`].
//!
//! The script puts users' text on the page only as text nodes, and the page's policy forbids it
//! any request.

#[cfg(test)]
mod browser;
mod data;
pub mod similar;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

use askama::Template;

use crate::gradebook::Gradebook;

/// The files share one scope. `main.js` starts the page, so it comes last.
const SCRIPT: &str = concat!(
    include_str!("script/data.js"),
    include_str!("script/dom.js"),
    include_str!("script/table.js"),
    include_str!("script/detail.js"),
    include_str!("script/plot.js"),
    include_str!("script/problem.js"),
    include_str!("script/overview.js"),
    include_str!("script/main.js"),
);

#[derive(Template)]
#[template(path = "html/page.html")]
struct ReportPage<'a> {
    alert: &'a str,
    data: data::Data<'a>,
}

pub fn write(book: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
    ReportPage { alert: book.report.sandbox_warning().unwrap_or_default(), data: data::of(book) }
        .write_into(out)
}
