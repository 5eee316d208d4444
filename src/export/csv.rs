//! `grades.csv`, `tests.csv` and `gradebook.csv`, written so that spreadsheets open them as they are meant.

use std::borrow::Cow;
use std::io::Write;

use anyhow::Result;

use crate::encoding::UTF8_BOM;
use crate::gradebook::term::{Term, Total};
use crate::gradebook::{EXCUSED, Gradebook};
use crate::results::{Run, show_score};
use crate::text::printable;
use crate::units::decimal;

/// A row per student.
pub fn grades(book: &Gradebook, out: &mut dyn Write) -> Result<()> {
    let mut table = start(out)?;
    let problems = book.report.columns().map(|(id, _)| id);
    for heading in ["student", "name"].into_iter().chain(problems).chain(["total", "late"]) {
        table.write_field(&*defused(heading))?;
    }
    table.write_record(["days_late"])?;
    for standing in &book.standings {
        table.write_field(&*defused(standing.id))?;
        table.write_field(&*defused(standing.recorded_name()))?;
        for score in standing.scores() {
            table.write_field(cell(score))?;
        }
        table.write_field(if standing.is_excused() { EXCUSED.into() } else { cell(standing.total()) })?;
        table.write_field(if standing.is_late() { "yes" } else { "" })?;
        table.write_record([cell(standing.days_late().map(f64::from))])?;
    }
    Ok(table.flush()?)
}

/// A row per student, and a column per assignment.
pub fn term(term: &Term, out: &mut dyn Write) -> Result<()> {
    let mut table = start(out)?;
    let names = term.columns.iter().map(|column| column.name.as_str());
    let headings =
        ["student", "name"].into_iter().chain(names).chain(["total"]).chain(term.further_headings());
    table.write_record(headings.map(|name| defused(name).into_owned()))?;
    for line in &term.lines {
        let mut cells = Vec::from_iter([&line.id, &line.name].map(|text| defused(text).into_owned()));
        cells.extend(
            line.totals
                .iter()
                .map(|total| if *total == Total::Excused { total.show() } else { cell(total.points()) }),
        );
        cells.push(cell(line.percentage));
        cells.extend(term.dropped(line).map(|names| defused(&names).into_owned()));
        cells.extend(term.free_days_left(line).map(cell));
        table.write_record(cells)?;
    }
    Ok(table.flush()?)
}

/// Rows of text alone.
pub fn plain(rows: &[Vec<&str>], out: &mut dyn Write) -> Result<()> {
    let mut table = start(out)?;
    rows.iter().try_for_each(|row| table.write_record(row.iter().map(|text| defused(text).into_owned())))?;
    Ok(table.flush()?)
}

/// An unknown score is an empty cell, never 0.
fn cell(score: Option<f64>) -> String {
    if score.is_some() { show_score(score) } else { String::new() }
}

/// A row per run, and one without a test for each submission that never ran.
pub fn tests(book: &Gradebook, out: &mut dyn Write) -> Result<()> {
    let mut table = start(out)?;
    table.write_record(
        "student,name,problem,test,verdict,cpu_ms,wall_ms,memory_kib,message,sandbox".split(','),
    )?;
    let sandbox = book.report.sandbox.to_string();
    for standing in &book.standings {
        for grading in standing.problem_marks().map(|mark| &mark.row.grading) {
            let owner = [standing.id, standing.recorded_name(), &grading.problem].map(defused);
            let mut write = |test: &str, verdict: &str, figures: [String; 3], message: &str| {
                let [student, name, problem] = &owner;
                let [cpu, wall, memory] = &figures;
                let test = defused(test);
                let message = defused(message);
                let fields: [&str; 10] =
                    [student, name, problem, &test, verdict, cpu, wall, memory, &message, &sandbox];
                table.write_record(fields)
            };
            if grading.tests.is_empty() {
                write("", grading.verdict.code(), Default::default(), &grading.message)?;
            }
            for run in &grading.tests {
                write(&run.name, run.verdict.code(), figures(run), &run.message)?;
            }
        }
    }
    Ok(table.flush()?)
}

pub(super) fn start(out: &mut dyn Write) -> Result<csv::Writer<&mut dyn Write>> {
    // Without the mark, Excel reads the file in the system's legacy code page.
    out.write_all(UTF8_BOM)?;
    Ok(csv::Writer::from_writer(out))
}

fn figures(run: &Run) -> [String; 3] {
    if !run.was_run() {
        return Default::default();
    }
    [decimal(run.cpu_ms, 2), decimal(run.wall_ms, 2), run.memory_kib.to_string()]
}

/// One inert line, with an apostrophe before whatever a spreadsheet would take for a formula.
pub(super) fn defused(text: &str) -> Cow<'_, str> {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}").into() } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::export::fixture::{self, written};

    #[test]
    fn an_unknown_score_leaves_its_cell_and_the_total_empty() {
        let expected = "\u{FEFF}student,name,fire,knights,total,late,days_late\n\
                        s1,Ada Quill,100,100,200,,0\n\
                        s2,Bo Thistledown,50,100,150,yes,\n\
                        s3,林小蟲,25,,,,0\n\
                        s4,Dee Marmalade,40,0,40,,0\n\
                        s5,Eli Foxglove,,0,,,0\n";
        assert_eq!(written(|out| grades(&Gradebook::of(&fixture::class()), out)), expected);
    }

    #[test]
    fn submissions_that_never_ran_keep_a_row() {
        let text = written(|out| tests(&Gradebook::of(&fixture::class()), out));
        assert!(text.contains("\ns4,Dee Marmalade,fire,,CE,,,,it does not compile,namespaces\n"), "{text}");
        assert!(
            text.contains("\ns4,Dee Marmalade,knights,,MISSING,,,,only essay.pdf was found,namespaces\n")
        );
        assert!(text.contains("\ns1,Ada Quill,fire,sample/1,AC,1.5,2,3400,,namespaces\n"));
        assert!(text.contains("\ns5,Eli Foxglove,knights,secret/far,SKIP,,,,,namespaces\n"));
    }

    #[test]
    fn no_cell_is_a_formula() {
        for write in [grades, tests] {
            let text = written(|out| write(&Gradebook::of(&fixture::hostile()), out));
            assert!(text.contains("'=1+1") && !text.contains('\x1b'));
            for record in csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes()).records()
            {
                assert!(record.unwrap().iter().all(|cell| !cell.starts_with(['=', '+', '-', '@'])));
            }
        }
    }
}
