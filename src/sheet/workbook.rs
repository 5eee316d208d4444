//! [`read`]: the rows of an xlsx, ods or xls file, with each cell as the text that its author sees in it.

use std::collections::BTreeMap;
use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Sheets};

use super::cell::is_digits;
use super::ods::Shares;
use super::table::{MOST_COLUMNS, Row, Sheet, ensure_fits};
use crate::text::pattern;
use crate::units::{Size, decimal};

const LARGEST_UNPACKED: Size = Size::mib(256);
const ADVICE: &str = "it is damaged, has a password or is not a workbook; open it and save as CSV or xlsx";

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

/// The rows of one worksheet that hold something.
#[derive(Default)]
struct Grid {
    rows: BTreeMap<usize, Row>,
    cells: usize,
    has_uncalculated_formula: bool,
}

/// Reads the first worksheet that has a header, or else the first that holds anything.
pub fn read(bytes: &[u8], headings: impl Fn(&Row) -> usize) -> Result<Sheet> {
    let unpacked = zip::ZipArchive::new(Cursor::new(bytes)).ok().and_then(|zip| zip.decompressed_size());
    let fits = unpacked.is_none_or(|size| size <= LARGEST_UNPACKED.as_bytes().into());
    ensure!(fits, "it is over the limit of {LARGEST_UNPACKED} for an unpacked workbook");
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).ok().context(ADVICE)?;
    let is_shown =
        |own: &&calamine::Sheet| own.typ == SheetType::WorkSheet && own.visible == SheetVisible::Visible;
    let names: Vec<_> =
        workbook.sheets_metadata().iter().filter(is_shown).map(|own| own.name.clone()).collect();

    let shares = match workbook {
        Sheets::Ods(_) => Shares::read(bytes).context(ADVICE)?,
        _ => Shares::default(),
    };

    let mut sheets = Vec::new();
    let mut cells = 0;
    for name in names {
        let mut grid = Grid { cells, ..Grid::default() };
        grid.fill(&mut workbook, &name, &shares)?;
        cells = grid.cells;
        let mut sheet = Sheet::of_rows(grid.rows.into_values().collect(), &headings);
        sheet.lacks_formats = matches!(workbook, Sheets::Xls(_) | Sheets::Xlsb(_));
        if grid.has_uncalculated_formula {
            sheet
                .omissions
                .push("has formulas without results, which count as empty; open it and save it".into());
        }
        if sheet.header.is_some() || !sheet.rows.is_empty() {
            sheets.push((name, sheet));
        }
    }
    ensure!(!sheets.is_empty(), "the workbook is empty");
    let (name, mut sheet) =
        sheets.remove(sheets.iter().position(|(_, own)| own.header.is_some()).unwrap_or(0));
    let is_alike = |other: &Sheet| other.header.is_some() == sheet.header.is_some() && !other.rows.is_empty();
    if let Some((other, _)) = sheets.iter().find(|(_, other)| is_alike(other)) {
        sheet.omissions.push(format!("was read from its sheet `{name}` alone, and not from `{other}`"));
    }
    Ok(sheet)
}

impl Grid {
    fn fill(&mut self, workbook: &mut Workbook, name: &str, shares: &Shares) -> Result<()> {
        let Sheets::Xlsx(xlsx) = workbook else {
            let range = workbook.worksheet_range(name).context(ADVICE)?;
            let (top, left) = range.start().unwrap_or_default();
            let mut cells = range.used_cells();
            return cells.try_for_each(|(row, column, value)| {
                let row = top as usize + row;
                let column = left as usize + column;
                let share = shares.shown(name, row, column);
                self.put(row, column, share.map_or_else(|| text_of(value, ""), str::to_owned))
            });
        };
        // Cell by cell, since one stray cell in a far corner would make a range of billions.
        let mut reader = xlsx.worksheet_cells_reader(name).context(ADVICE)?;
        while let Some((cell, style)) = reader.next_cell_with_style_id().context(ADVICE)? {
            let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
            let text =
                text_of(&cell.get_value().clone().into(), format.map_or("", |format| &format.format_code));
            let (row, column) = cell.get_position();
            self.put(row as usize, column as usize, text)?;
        }
        drop(reader);
        let mut reader = xlsx.worksheet_cells_reader(name).context(ADVICE)?;
        while let Some(cell) = reader.next_cell_with_formula().context(ADVICE)? {
            self.has_uncalculated_formula |= cell.formula.is_some() && cell.value == DataRef::Empty;
        }
        Ok(())
    }

    fn put(&mut self, row: usize, column: usize, text: String) -> Result<()> {
        if text.trim().is_empty() {
            return Ok(());
        }
        ensure!(column < MOST_COLUMNS, "row {} is over the limit of {MOST_COLUMNS} columns", row + 1);
        let own = self.rows.entry(row).or_insert(Row { line: row + 1, cells: Vec::new() });
        self.cells += (column + 1).saturating_sub(own.cells.len());
        own.set(column, text);
        ensure_fits(self.rows.len(), self.cells)
    }
}

/// `format` is the cell's number format, where that is known.
fn text_of(value: &Data, format: &str) -> String {
    match *value {
        // An id that was typed as a number has its leading zeros only in the format.
        Data::Float(number) if is_digits(format) && number.fract() == 0.0 => {
            format!("{number:0width$}", width = format.len())
        }
        // Whoever typed 90% did not mean 0.9 points.
        Data::Float(number) if format.contains('%') => {
            // A sign in quotes is only printed, and does not scale the number.
            let scales = pattern!(r#""[^"]*"|\\."#).replace_all(format, "").contains('%');
            format!("{}%", decimal(if scales { number * 100.0 } else { number }, 2))
        }
        // Nor did whoever typed 7/10 mean 0.7.
        Data::Float(number) if format.contains("?/") && number != 0.0 && number.abs() < 1.0 => {
            format!("{} as a fraction", decimal(number, 2))
        }
        Data::DateTime(span) if span.is_duration() => {
            let minutes = (span.as_f64() * 24.0 * 60.0).round() as i64;
            format!("{}:{:02}", minutes / 60, minutes.abs() % 60)
        }
        Data::DateTime(time) if time.is_datetime() => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let is_day_alone = time.as_f64().fract() == 0.0 && !format.contains(['h', 'H']);
            let clock =
                if is_day_alone { String::new() } else { format!(" {hour:02}:{minute:02}:{second:02}") };
            format!("{year:04}-{month:02}-{day:02}{clock}")
        }
        _ => value.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook};

    use super::*;

    fn read_back(workbook: &mut Workbook) -> Sheet {
        let headings =
            |row: &Row| row.filled().filter(|cell| ["id", "name"].contains(&&*cell.to_lowercase())).count();
        read(&workbook.save_to_buffer().unwrap(), headings).unwrap()
    }

    #[test]
    fn cells_are_read_as_their_author_sees_them() {
        let mut workbook = Workbook::new();
        let format = |code| Format::new().set_num_format(code);
        let sheet = workbook.add_worksheet();
        sheet.write(0, 0, "Spring class").unwrap().write_row(2, 0, ["ID", "Name"]).unwrap();
        sheet.write(3, 0, "007").unwrap().write_with_format(3, 1, 7, &format("00000")).unwrap();
        sheet.write(3, 2, 123_456_789_012.0).unwrap().write_with_format(3, 3, 0.9, &format("0%")).unwrap();
        let times =
            [("2026-04-03 23:59", "m/d/yy h:mm"), ("2026-04-03", "m/d/yy"), ("2026-04-03", "d/m/yy h:mm")];
        for ((time, code), column) in times.into_iter().zip(4..) {
            sheet
                .write_with_format(3, column, ExcelDateTime::parse_from_str(time).unwrap(), &format(code))
                .unwrap();
        }
        sheet
            .write(3, 7, Formula::new("=5+2.5").set_result("7.5"))
            .unwrap()
            .write(1_000_000, 16_000, "stray")
            .unwrap();
        let sheet = read_back(&mut workbook);
        assert_eq!(
            sheet.rows[0].cells.join("|"),
            "007|00007|123456789012|90%|2026-04-03 23:59:00|2026-04-03|2026-04-03 00:00:00|7.5"
        );
        assert_eq!((sheet.place(&sheet.rows[0]).to_string(), sheet.omissions.len()), ("row 4".into(), 0));
    }

    #[test]
    fn a_share_or_a_span_of_time_is_no_plain_number() {
        let cases = [
            (0.9, "0.0%_);(0.0%)", "90%"),
            (90.0, "0\"%\"", "90%"),
            (0.7, "# ?/10", "0.7 as a fraction"),
            (7.5, "# ?/?", "7.5"),
            (0.3125, "[h]:mm", "7:30"),
            (90.0, "\"$\"#,##0.00", "90"),
        ];
        let mut workbook = Workbook::new();
        let sheet = workbook.add_worksheet();
        for ((number, code, _), column) in cases.into_iter().zip(0..) {
            sheet.write_with_format(0, column, number, &Format::new().set_num_format(code)).unwrap();
        }
        assert_eq!(read_back(&mut workbook).rows[0].cells, cases.map(|(.., text)| text));
    }

    #[test]
    fn an_ods_cell_shows_its_percentage_or_fraction() {
        let cell = |kind: &str, value: f64, repeats: usize, inner: &str| {
            let attributes = format!(r#"office:value-type="{kind}" office:value="{value}""#);
            format!(
                r#"<table:table-cell {attributes} table:number-columns-repeated="{repeats}">{inner}</table:table-cell>"#
            )
        };
        let cells = [
            "<table:table-cell/>".into(),
            cell("percentage", 0.9, 2, "<text:p>90%</text:p>"),
            cell(
                "float",
                0.9,
                1,
                "<office:annotation><text:p>50% off</text:p></office:annotation><text:p>0.9</text:p>",
            ),
            cell("float", 0.7, 1, "<text:p>7/10</text:p>"),
            cell("float", 7.5, 1, "<text:p>7 1/2</text:p>"),
        ];
        let row = |repeats: usize, cells: &str| {
            format!(r#"<table:table-row table:number-rows-repeated="{repeats}">{cells}</table:table-row>"#)
        };
        let rows =
            [row(3, "<table:table-cell/>"), row(2, &cells.concat()), row(1, &cell("float", 1.0, 3, ""))];
        let table = format!(r#"<table:table table:name="Q&amp;A">{}</table:table>"#, rows.concat());
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in [
            ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
            ("META-INF/manifest.xml", "<manifest:manifest/>"),
            ("content.xml", &format!("<office:document-content>{table}</office:document-content>")),
        ] {
            zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            std::io::Write::write_all(&mut zip, text.as_bytes()).unwrap();
        }
        let sheet = read(zip.finish().unwrap().get_ref(), |_| 0).unwrap();
        let rows = Vec::from_iter(sheet.rows.iter().map(|row| row.cells.join("|")));
        assert_eq!(rows, ["|90%|90%|0.9|7/10|7.5", "|90%|90%|0.9|7/10|7.5", "1|1|1"]);
    }

    #[test]
    fn the_first_worksheet_with_a_header_is_read_and_a_second_is_named() {
        let mut workbook = Workbook::new();
        workbook.add_worksheet().write(0, 0, "Read me first").unwrap();
        for (name, student) in [("Monday", "Ada"), ("Friday", "Bo")] {
            let sheet = workbook.add_worksheet().set_name(name).unwrap();
            sheet.write_row(0, 0, ["id", "name"]).unwrap().write_row(1, 0, ["1", student]).unwrap();
        }
        let sheet = read_back(&mut workbook);
        assert_eq!(sheet.rows[0].cell(1), "Ada");
        assert!(sheet.omissions[0].contains("not from `Friday`"));
    }
}
