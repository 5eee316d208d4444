//! One student's feedback as a page, with the markers' words beside their code.
//!
//! It draws only what [`Feedback`] gives it. The page has no script, and its policy forbids every request.

#[cfg(test)]
mod tests;

use askama::Template;
use itertools::Itertools;

use super::cells::ShownCell;
use super::code::{Colour, coloured_lines};
use crate::export::diff::{Likeness, Pair, Side};
use crate::export::feedback::{self, Feedback, Listing, OwnCode, Remark};
use crate::export::page::blocks::Block;
use crate::gradebook::{Gradebook, Standing};
use crate::marking::Lines;
use crate::source::notebook::{CellOutput, is_picture};
use crate::text::{printable, printable_lines};
use crate::units::decimal;

#[derive(Template)]
#[template(path = "html/letter/page.html", whitespace = "minimize")]
struct LetterPage<'a> {
    student: String,
    assignment: Option<&'a str>,
    total: String,
    alert: Option<&'a str>,
    marks: Vec<Card>,
    code: OwnCode<'a>,
    tests: Vec<Card>,
}

#[derive(Template)]
#[template(path = "html/letter/card.html", whitespace = "minimize")]
struct Card {
    title: String,
    blocks: Vec<Block>,
}

/// A notebook's cell, or all of another file.
#[derive(Default)]
struct Section<'a> {
    cell: Option<usize>,
    is_prose: bool,
    lines: Vec<CodeLine<'a>>,
    output: CellOutput,
}

/// A line of a listing.
struct CodeLine<'a> {
    spans: Vec<(&'static str, String)>,
    is_marked: bool,
    /// Those that begin here, each with its lines in words.
    remarks: Vec<(String, Remark<'a>)>,
}

/// A file name and a page for each student.
pub fn files<'a>(book: &'a Gradebook<'a>) -> impl Iterator<Item = (String, String)> {
    let feedback = Feedback::new(book);
    feedback::each_student(book, "html").map(move |(name, standing)| (name, page(book, &feedback, standing)))
}

fn page<'a>(book: &Gradebook<'a>, feedback: &Feedback<'a>, standing: &Standing<'a>) -> String {
    let mut marks = Vec::new();
    let mut tests = Vec::new();
    for mark in standing.problem_marks() {
        let title = feedback.title(&mark.row.grading);
        marks.push(Card { title: title.clone(), blocks: feedback.summary(mark) });
        tests.push(Card { title, blocks: feedback.runs(&mark.row.grading) });
    }
    for mark in &standing.manual {
        marks.push(Card { title: mark.title(), blocks: vec![Block::Explanation(mark.explanation())] });
    }
    tests.retain(|card| !card.blocks.is_empty());
    let page = LetterPage {
        student: standing.label(),
        assignment: book.report.assignment.as_ref().map(|terms| terms.name.as_str()),
        total: standing.total_in_words(),
        alert: book.report.sandbox_warning(),
        marks,
        code: feedback.own_code(standing),
        tests,
    };
    page.render().expect("memory takes every write")
}

fn sections<'a>(listing: &Listing<'a>) -> Vec<Section<'a>> {
    let mut remarks = listing.remarks.iter().peekable();
    let mut marked_until = 0;
    let place = |lines: &Lines| listing.place_in_cells(lines).unwrap_or_else(|| in_words(lines));
    let mut code_line = |(number, spans): (usize, Vec<(Colour, String)>)| {
        let here = remarks.peeking_take_while(|(lines, _)| lines.first <= number).collect_vec();
        marked_until = here.iter().map(|(lines, _)| lines.last).fold(marked_until, usize::max);
        let span =
            |(colour, text): (Colour, String)| (colour.into(), text.split('\t').map(printable).join("\t"));
        CodeLine {
            spans: spans.into_iter().map(span).collect(),
            is_marked: number <= marked_until,
            remarks: here.into_iter().map(|(lines, remark)| (place(lines), remark.clone())).collect(),
        }
    };
    let Some(cells) = super::cells::of(listing.text) else {
        let lines = (1..).zip(coloured_lines(listing.name, listing.text)).map(code_line).collect();
        return vec![Section { lines, ..Section::default() }];
    };
    let section = |cell: ShownCell| {
        let output = listing.outputs.iter().find(|own| own.cell == cell.number);
        let mut output = output.cloned().unwrap_or_default();
        output.pictures.splice(..0, cell.pictures);
        Section {
            cell: Some(cell.number),
            is_prose: !cell.is_code,
            lines: (cell.line..).zip(cell.lines).map(&mut code_line).collect(),
            output,
        }
    };
    cells.into_iter().map(section).collect()
}

fn in_words(Lines { first, last, .. }: &Lines) -> String {
    if first == last { format!("line {first}") } else { format!("lines {first}–{last}") }
}

/// The class of its colour.
fn tone(remark: &Remark) -> &'static str {
    match remark.points {
        0.0 => "plain",
        ..0.0 => "loss",
        _ => "gain",
    }
}

fn points(remark: &Remark) -> String {
    format!("{}{}", if remark.points < 0.0 { '−' } else { '+' }, decimal(remark.points.abs(), 2))
}

/// The class, the sign and the text of a row's two sides.
fn cells(pair: &Pair) -> [(&'static str, &'static str, Option<&Side>); 2] {
    let signs = match pair.likeness {
        Likeness::Same => ["", ""],
        Likeness::Ending => ["~", "~"],
        Likeness::Different => ["−", "+"],
    };
    [("expected", signs[0], pair.expected.as_ref()), ("output", signs[1], pair.output.as_ref())]
}
