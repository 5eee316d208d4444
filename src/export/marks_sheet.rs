//! An empty marks sheet, for the teacher to fill in.

use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::{Result, bail};
use itertools::Itertools;
use zip::write::SimpleFileOptions;

use super::{csv, xlsx};
use crate::course::ManualPart;
use crate::course::marks_sheet::HEADER;
use crate::people::Student;
use crate::text::printable;

/// A row for each student and manual part, in the format that the path's extension names.
pub fn bytes(path: &Path, students: &[Student], parts: &[ManualPart]) -> Result<Vec<u8>> {
    let rows = students
        .iter()
        .cartesian_product(parts)
        .map(|(student, part)| vec![&*student.id, &part.id, "", "", ""]);
    let rows = Vec::from_iter([HEADER.to_vec()].into_iter().chain(rows));
    let mut bytes = Vec::new();
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("xlsx") => xlsx::to_fill_in(&rows, &mut bytes)?,
        Some("ods") => bytes = ods(&rows)?,
        Some("xls") => bail!("{} cannot be written as xls; call it .xlsx, .ods or .csv", path.display()),
        _ => csv::plain(&rows, &mut bytes)?,
    }
    Ok(bytes)
}

/// The least that the OpenDocument standard asks of a spreadsheet.
fn ods(rows: &[Vec<&str>]) -> Result<Vec<u8>> {
    const KIND: &str = "application/vnd.oasis.opendocument.spreadsheet";
    let namespace =
        |name: &str| format!(r#"xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0""#);
    let cell = |text: &&str| {
        let text = quick_xml::escape::escape(printable(text));
        format!(r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#)
    };
    let row = |row: &Vec<&str>| {
        format!(
            "<table:table-row>{}</table:table-row>",
            row.iter().take_while(|text| !text.is_empty()).map(cell).join("")
        )
    };
    let table = format!(
        r#"<table:table table:name="Marks"><table:table-column/>{}</table:table>"#,
        rows.iter().map(row).join("")
    );
    let body = format!("<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>");
    let namespaces = ["office", "table", "text"].map(namespace).join(" ");
    let content = format!(
        r#"<office:document-content {namespaces} office:version="1.2">{body}</office:document-content>"#
    );
    let entry = |path: &str, kind: &str| {
        format!(r#"<manifest:file-entry manifest:full-path="{path}" manifest:media-type="{kind}"/>"#)
    };
    let entries = entry("/", KIND) + &entry("content.xml", "text/xml");
    let manifest = format!(
        r#"<manifest:manifest {} manifest:version="1.2">{entries}</manifest:manifest>"#,
        namespace("manifest")
    );

    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [("mimetype", KIND), ("content.xml", &content), ("META-INF/manifest.xml", &manifest)]
    {
        // Readers know the format by the first file, which must not be compressed.
        zip.start_file(
            name,
            SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored),
        )?;
        zip.write_all(text.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}
