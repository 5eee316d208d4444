//! [`Shares`]: the cells of an ods file that show a percentage or a fraction. calamine gives only their numbers.

use std::collections::HashMap;
use std::io::{BufReader, Cursor};
use std::ops::Range;

use anyhow::Result;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::text::pattern;

/// By the name of their worksheet, in the order of rows and then columns.
#[derive(Default)]
pub struct Shares(HashMap<String, Vec<Block>>);

/// Cells that are alike, which the file has only once.
struct Block {
    rows: Range<usize>,
    columns: Range<usize>,
    shown: String,
}

impl Shares {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let mut zip = zip::ZipArchive::new(Cursor::new(bytes))?;
        let mut reader = Reader::from_reader(BufReader::new(zip.by_name("content.xml")?));
        reader.config_mut().expand_empty_elements = true;
        let mut shares = Self::default();
        let mut buffer = Vec::new();
        let mut table = String::new();
        let mut rows = 0..0;
        let mut columns = 0..0;
        loop {
            buffer.clear();
            let element = match reader.read_event_into(&mut buffer)? {
                Event::Start(element) => element,
                Event::Eof => return Ok(shares),
                _ => continue,
            };
            match element.name().0 {
                "table:table" => {
                    table = attribute(&element, "table:name");
                    rows = 0..0;
                }
                "table:table-row" => {
                    rows = following(&rows, &attribute(&element, "table:number-rows-repeated"));
                    columns = 0..0;
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    columns = following(&columns, &attribute(&element, "table:number-columns-repeated"));
                    let kind = attribute(&element, "office:value-type");
                    if let Some(shown) = share(&kind, shown_text(&mut reader)?) {
                        let blocks = shares.0.entry(table.clone()).or_default();
                        blocks.push(Block { rows: rows.clone(), columns: columns.clone(), shown });
                    }
                }
                _ => {}
            }
        }
    }

    /// What the cell shows, if it is one of them.
    pub fn shown(&self, table: &str, row: usize, column: usize) -> Option<&str> {
        let blocks = self.0.get(table)?;
        let is_before =
            |block: &Block| block.rows.end <= row || block.rows.start <= row && block.columns.end <= column;
        let block = blocks.get(blocks.partition_point(is_before))?;
        (block.rows.contains(&row) && block.columns.contains(&column)).then_some(&block.shown)
    }
}

fn share(kind: &str, shown: String) -> Option<String> {
    match kind {
        "percentage" if !shown.contains('%') => Some(shown + "%"),
        "percentage" | "float" if pattern!(r"%|^\s*-?\s*\d+\s*/").is_match(&shown) => Some(shown),
        _ => None,
    }
}

fn following(previous: &Range<usize>, repeats: &str) -> Range<usize> {
    previous.end..previous.end.saturating_add(repeats.parse().unwrap_or(1))
}

fn attribute(element: &BytesStart, key: &str) -> String {
    let found = element.try_get_attribute(key).ok().flatten();
    let value = found.and_then(|found| found.normalized_value(XmlVersion::default()).ok());
    value.unwrap_or_default().into_owned()
}

/// Reads to the end of the cell that has just begun. A comment on the cell is not what it shows.
fn shown_text(reader: &mut Reader<impl std::io::BufRead>) -> Result<String> {
    let mut buffer = Vec::new();
    let mut shown = String::new();
    let mut depth = 0usize;
    let mut is_paragraph = false;
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer)? {
            Event::Start(element) => {
                if depth == 0 {
                    is_paragraph = element.name().0 == "text:p";
                } else if is_paragraph && element.name().0 == "text:s" {
                    shown.push(' ');
                }
                depth += 1;
            }
            Event::End(_) if depth > 0 => depth -= 1,
            Event::End(_) | Event::Eof => return Ok(shown),
            Event::Text(text) if depth > 0 && is_paragraph => shown += &text.xml10_content(),
            _ => {}
        }
    }
}
