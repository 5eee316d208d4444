//! A [`Gradebook`] as a workbook: the grades, then a coloured sheet of runs for each problem.

use std::collections::{HashMap, HashSet};
use std::io::Write;

use anyhow::{Context, Result};
use rust_xlsxwriter::{ColNum, Format, FormatAlign, RowNum, Workbook, Worksheet};

use crate::gradebook::term::{Term, Total};
use crate::gradebook::{EXCUSED, Gradebook, ProblemTable};
use crate::text::{printable, shorten};
use crate::units::rounded;
use crate::verdict::Verdict;

const GRADES: &str = "Grades";
const RUN_HEADINGS: [&str; 6] = ["student", "name", "verdict", "score", "cpu_ms", "memory_kib"];
/// Excel refuses a cell of more than 32,767 UTF-16 units.
const LONGEST_TEXT: usize = 16_000;
/// Excel allows 31 UTF-16 units, and a number may have to be added.
const LONGEST_SHEET_NAME: usize = 26;

pub fn write(book: &Gradebook, out: &mut dyn Write) -> Result<()> {
    let mut workbook = Workbook::new();
    grades(book, workbook.add_worksheet().set_name(GRADES)?)?;
    // Excel keeps the name History for itself.
    let mut taken = HashSet::from([GRADES.to_lowercase(), "history".to_owned()]);
    for sheet in book.tables() {
        let id = &sheet.problem.id;
        let worksheet = workbook.add_worksheet().set_name(sheet_name(id, &mut taken))?;
        runs(&sheet, worksheet).with_context(|| format!("{} does not fit on a worksheet", printable(id)))?;
    }
    Ok(out.write_all(&workbook.save_to_buffer()?)?)
}

/// The gradebook of a term. An unknown total is an empty cell in the colour of a judge error.
pub fn term(term: &Term, out: &mut dyn Write) -> Result<()> {
    let mut workbook = Workbook::new();
    let names = term.columns.iter().map(|column| column.name.as_str());
    let headings =
        ["student", "name"].into_iter().chain(names).chain(["total"]).chain(term.further_headings());
    let mut table = Table::new(workbook.add_worksheet().set_name(GRADES)?, headings)?;
    for line in &term.lines {
        table.start_row(&line.id, &line.name)?;
        for &total in &line.totals {
            match total {
                Total::Excused => table.put(Value::Text(EXCUSED), None)?,
                _ => table
                    .put(Value::Number(total.points()), total.points().is_none().then_some(Verdict::Je))?,
            }
        }
        table.put(Value::Number(line.percentage), line.percentage.is_none().then_some(Verdict::Je))?;
        term.dropped(line).iter().try_for_each(|names| table.put(Value::Text(names), None))?;
        term.free_days_left(line).into_iter().try_for_each(|days| table.put(Value::Number(days), None))?;
    }
    table.finish()?;
    Ok(out.write_all(&workbook.save_to_buffer()?)?)
}

/// A sheet to be filled in. The first row has the headings, and only the first two cells of the others are written.
pub fn to_fill_in(rows: &[Vec<&str>], out: &mut dyn Write) -> Result<()> {
    let mut workbook = Workbook::new();
    let mut table = Table::new(workbook.add_worksheet(), rows[0].iter().copied())?;
    rows[1..].iter().try_for_each(|row| table.start_row(row[0], row[1]))?;
    table.finish()?;
    Ok(out.write_all(&workbook.save_to_buffer()?)?)
}

fn grades(book: &Gradebook, worksheet: &mut Worksheet) -> Result<()> {
    let problems = book.report.columns().map(|(id, _)| id);
    let mut table = Table::new(
        worksheet,
        ["student", "name"].into_iter().chain(problems).chain(["total", "late", "days_late"]),
    )?;
    if let Some(warning) = book.report.sandbox_warning() {
        table.put(Value::Text(warning), Some(Verdict::Wa))?;
    }
    for standing in &book.standings {
        table.start_row(standing.id, standing.recorded_name())?;
        for (score, mark) in standing.scores().zip(&standing.marks) {
            table.put(Value::Number(score), mark.map(|mark| mark.row.grading.verdict))?;
        }
        standing.manual.iter().try_for_each(|mark| table.put(Value::Number(mark.score), None))?;
        table.put(
            if standing.is_excused() { Value::Text(EXCUSED) } else { Value::Number(standing.total()) },
            None,
        )?;
        table.put(Value::Text(if standing.is_late() { "yes" } else { "" }), None)?;
        table.put(Value::Number(standing.days_late().map(f64::from)), None)?;
    }
    table.finish()
}

fn runs(sheet: &ProblemTable, worksheet: &mut Worksheet) -> Result<()> {
    let tests = sheet.columns.iter().map(|test| test.name);
    let mut table =
        Table::new(worksheet, RUN_HEADINGS.into_iter().chain(tests).chain(["message", "remarks"]))?;
    for table_row in sheet.table_rows() {
        let grading = table_row.grading;
        table
            .start_row(table_row.id, if table_row.row().is_some() { table_row.name } else { "(solution)" })?;
        table.put(Value::Text(grading.verdict.code()), Some(grading.verdict))?;
        table.put(Value::Number(table_row.score), None)?;
        table.put(Value::Number(grading.slowest().map(|run| run.cpu_ms)), None)?;
        table.put(Value::Number(grading.peak().map(|size| size.as_kib() as f64)), None)?;
        for verdict in sheet.cells(table_row).into_iter().map(|run| run.map(|run| run.verdict)) {
            table.put(Value::Text(verdict.map_or("", Verdict::code)), verdict)?;
        }
        table.put(Value::Text(&grading.message), None)?;
        table.put(Value::Text(&[table_row.remarks(), grading.notes.clone()].concat().join("; ")), None)?;
    }
    table.finish()
}

/// Text is written as a string cell, which a spreadsheet never evaluates.
enum Value<'a> {
    Text(&'a str),
    Number(Option<f64>),
}

/// A worksheet that is filled from left to right, under a frozen row of headings.
struct Table<'a> {
    worksheet: &'a mut Worksheet,
    row: RowNum,
    column: ColNum,
    last_column: ColNum,
    formats: HashMap<Option<Verdict>, Format>,
}

impl<'a> Table<'a> {
    fn new<'h>(worksheet: &'a mut Worksheet, headings: impl Iterator<Item = &'h str>) -> Result<Self> {
        let bold = Format::new().set_bold();
        let mut column = 0;
        for heading in headings {
            worksheet.write_string_with_format(0, column, cell_text(heading), &bold)?;
            // Names are wider than their headings, and a filter's button needs room.
            let width = if column < 2 { 22 } else { heading.len().clamp(5, 30) + 4 };
            worksheet.set_column_width(column, width as f64)?;
            column += 1;
        }
        Ok(Self { worksheet, row: 0, column, last_column: column - 1, formats: HashMap::new() })
    }

    fn start_row(&mut self, id: &str, name: &str) -> Result<()> {
        self.row += 1;
        self.column = 0;
        self.put(Value::Text(id), None)?;
        self.put(Value::Text(name), None)
    }

    fn put(&mut self, value: Value, colour: Option<Verdict>) -> Result<()> {
        let format = self.formats.entry(colour).or_insert_with(|| colour.map_or_else(Format::new, format_of));
        let sheet = &mut self.worksheet;
        let row = self.row;
        let column = self.column;
        match value {
            Value::Text(text) => sheet.write_string_with_format(row, column, cell_text(text), format),
            Value::Number(Some(number)) => {
                sheet.write_number_with_format(row, column, rounded(number), format)
            }
            Value::Number(None) => sheet.write_blank(row, column, format),
        }?;
        self.column += 1;
        Ok(())
    }

    fn finish(self) -> Result<()> {
        self.worksheet.set_freeze_panes(1, 2)?.autofilter(0, 0, self.row, self.last_column)?;
        Ok(())
    }
}

fn cell_text(text: &str) -> String {
    shorten(&printable(text), LONGEST_TEXT).into()
}

fn format_of(verdict: Verdict) -> Format {
    let colour = match verdict {
        Verdict::Ac => 0xCDEFD6,
        Verdict::Pc | Verdict::Pe => 0xFCEFB4,
        Verdict::Wa => 0xF9C9C9,
        Verdict::Tle | Verdict::Mle | Verdict::Ole => 0xE3D3F8,
        Verdict::Rte | Verdict::Ce => 0xC9E2F9,
        Verdict::Je => 0xFFB066,
        Verdict::Skip | Verdict::Missing => 0xE6E6E6,
    };
    Format::new().set_background_color(colour).set_align(FormatAlign::Left)
}

fn sheet_name(id: &str, taken: &mut HashSet<String>) -> String {
    let mut units = 0;
    let safe = printable(id).replace(['[', ']', ':', '*', '?', '/', '\\', '\''], "_");
    let fitting = safe.chars().take_while(|c| {
        units += c.len_utf16();
        units <= LONGEST_SHEET_NAME
    });
    let stem: String = fitting.collect();
    let mut names = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem} {number}")));
    names.find(|name| !name.is_empty() && taken.insert(name.to_lowercase())).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, read_to_string};

    use super::*;
    use crate::export::fixture::{self, assert_has};
    use crate::results::Report;

    fn part(report: &Report, name: &str) -> String {
        let mut bytes = Vec::new();
        write(&Gradebook::of(report), &mut bytes).unwrap();
        read_to_string(zip::ZipArchive::new(Cursor::new(bytes)).unwrap().by_name(name).unwrap()).unwrap()
    }

    /// The style and the value of a cell, with a shared string looked up.
    fn cell(report: &Report, sheet: usize, at: &str) -> (Option<String>, String) {
        let sheet = format!("xl/worksheets/sheet{sheet}.xml");
        let strings = "xl/sharedStrings.xml";
        let sheet = part(report, &sheet);
        let strings = part(report, strings);
        let [sheet, strings] = [&sheet, &strings].map(|text| roxmltree::Document::parse(text).unwrap());
        let Some(cell) = sheet.descendants().find(|node| node.attribute("r") == Some(at)) else {
            return Default::default();
        };
        let mut value = cell.first_child().and_then(|value| value.text());
        if cell.attribute("t") == Some("s") {
            let mut texts = strings.descendants().filter(|node| node.has_tag_name("t"));
            value = texts.nth(value.unwrap().parse().unwrap()).unwrap().text();
        }
        (cell.attribute("s").map(String::from), value.unwrap_or_default().to_owned())
    }

    #[test]
    fn holds_the_grades_and_a_coloured_cell_per_run() {
        let report = fixture::class();
        assert_eq!(
            ["B4", "C4", "E3", "C6", "E6"].map(|at| cell(&report, 1, at).1),
            ["林小蟲", "25", "150", "", ""]
        );
        let [passed, failed, broken] = ["H3", "I3", "C5"].map(|at| cell(&report, 2, at));
        assert_eq!([passed.1, failed.1, broken.1], ["AC", "WA", "CE"]);
        assert_ne!(passed.0, failed.0);
    }

    #[test]
    fn hostile_text_is_neither_a_formula_nor_a_bad_sheet_name() {
        let report = fixture::hostile();
        assert!(cell(&report, 1, "A2").1.starts_with("=1+1"));
        assert!(!part(&report, "xl/worksheets/sheet1.xml").contains("<f>"));
        assert_has(&cell(&report, 1, "H1").1, &["without a sandbox"]);
    }
}
