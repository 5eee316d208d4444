//! `report.html`: one file holding the page, its style, its script, and the report as [`data`].
//!
//! The script puts users' text on the page only as text nodes, and the page's policy forbids it
//! any request.

#[cfg(test)]
mod browser;
mod data;
#[cfg(test)]
mod tests;

use std::io::{self, BufWriter, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use super::model::Report;
use crate::text::printable;

/// Colours, type, cards and tables in light and dark, for any page of ours.
pub const STYLE: &str = include_str!("base.css");

const PAGE: &str = include_str!("page.html");
const REPORT_STYLE: &str = include_str!("report.css");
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

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    // The page's own text alternates with the names of its slots.
    for (index, piece) in PAGE.split("@@").enumerate() {
        match piece {
            _ if index % 2 == 0 => out.write_all(piece.as_bytes())?,
            "style" => write!(out, "{STYLE}{REPORT_STYLE}")?,
            "script" => out.write_all(SCRIPT.as_bytes())?,
            "alert" => out.write_all(escape(report.sandbox_warning().unwrap_or_default()).as_bytes())?,
            "data" => data::of(report).serialize(&mut Serializer::with_formatter(&mut out, InsideScript))?,
            _ => unreachable!("page.html has an unknown slot, {piece}"),
        }
    }
    out.flush()
}

/// One line of text that is safe between tags and in a quoted attribute.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in printable(text).chars() {
        match c {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\'' => escaped.push_str("&#39;"),
            c => escaped.push(c),
        }
    }
    escaped
}

/// JSON without a literal `<`, so that no text can end the element that holds it.
struct InsideScript;

impl Formatter for InsideScript {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        for (index, piece) in fragment.split('<').enumerate() {
            if index > 0 {
                out.write_all(b"\\u003c")?;
            }
            out.write_all(piece.as_bytes())?;
        }
        Ok(())
    }
}
