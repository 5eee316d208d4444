//! The tables that commands print. Each reads without colour, and no line is wider than `width`, except
//! for a command that is meant to be pasted.

mod audit;
mod grid;
mod mistakes;
mod overview;
mod show;
mod status;
mod summary;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::io::{self, Write};

use super::page::{BAD, DIM, GOOD, Line, PLAIN, Page};
use crate::gradebook::{Findings, Gradebook, ProblemTable};
use crate::notice::Name;
use crate::results::Counterexample;
use crate::text::list;
use crate::units::count;
pub use audit::audits;
pub use mistakes::mistakes;
pub use overview::{class_overview, term_overview};
pub use show::show;
pub use status::status;
pub use summary::term;

/// A longer list of students or tests is left to the other formats.
const NAMES_LISTED: usize = 12;

/// What `grader grade` prints: a grid per problem, the totals and the class summary.
pub fn class(book: &Gradebook, width: usize, out: &mut dyn Write) -> io::Result<()> {
    let page = &mut Page::terminal(out, width);
    draw_class_failures(page, book)?;
    let tables = book.tables();
    let standings = &book.standings;
    for table in &tables {
        grid::draw(page, table, &book.report.warnings)?;
        if let ([_], [table_row]) = (&standings[..], &table.students[..]) {
            page.advice(table_row.grading, table_row.row().and_then(|row| row.counterexample.as_ref()))?;
        }
        page.blank()?;
    }
    grid::legend(page, &tables)?;
    summary::draw(page, book)?;
    // The grids have told each student's failure, so the groups add something only if one is shared.
    mistakes::draw_commonest(page, book.report, 2)?;
    book.findings(&tables).iter().try_for_each(|findings| draw_findings(page, findings))?;
    warn_of_sandbox(page, book)
}

/// What `grader verify` prints: each problem's own programs, and the tests that catch the wrong ones.
pub fn solutions(book: &Gradebook, width: usize, out: &mut dyn Write) -> io::Result<()> {
    let page = &mut Page::terminal(out, width);
    let tables = book.tables();
    for table in &tables {
        grid::draw(page, table, &book.report.warnings)?;
        draw_catches(page, table)?;
        page.blank()?;
    }
    grid::legend(page, &tables)?;
    let as_expected = book.report.solutions.iter().filter(|row| row.as_expected).count();
    let style = if as_expected == book.report.solutions.len() { GOOD } else { BAD };
    let all = count(book.report.solutions.len(), "solution");
    page.prose(0, style, &format!("{as_expected} of {all} as expected"))?;
    warn_of_sandbox(page, book)
}

/// What `grader stress` prints when it finds an input.
pub fn counterexample(example: &Counterexample, width: usize, out: &mut dyn Write) -> io::Result<()> {
    Page::terminal(out, width).counterexample(example)
}

fn draw_findings(page: &mut Page, findings: &Findings) -> io::Result<()> {
    page.heading(findings.title)?;
    let mut sentences = findings.items.iter().map(|item| item.sentence(NAMES_LISTED));
    sentences.try_for_each(|sentence| page.hanging(Line::new(DIM, "  - "), PLAIN, &sentence))
}

fn draw_catches(page: &mut Page, table: &ProblemTable) -> io::Result<()> {
    let catches = table.catches();
    if catches.items.is_empty() {
        return Ok(());
    }
    draw_findings(page, &catches)?;
    let useful: HashSet<_> = catches.items.iter().flat_map(|item| &item.names).collect();
    let unused: Vec<_> =
        table.columns.iter().map(|test| test.name).filter(|name| !useful.contains(name)).collect();
    if unused.is_empty() {
        return Ok(());
    }
    page.hanging(Line::new(DIM, "  - "), DIM, &format!("No solution fails {}", list(&unused, NAMES_LISTED)))
}

/// These come first, since they explain all that follows.
fn draw_class_failures(page: &mut Page, book: &Gradebook) -> io::Result<()> {
    for notice in book.report.warnings.iter().filter(|notice| notice.name == Name::ClassFailsAlike) {
        page.prose(
            0,
            BAD.bold(),
            &format!("{}: {}.", notice.problem.as_deref().unwrap_or_default(), notice.text),
        )?;
        page.blank()?;
    }
    Ok(())
}

fn warn_of_sandbox(page: &mut Page, book: &Gradebook) -> io::Result<()> {
    let Some(warning) = book.report.sandbox_warning() else { return Ok(()) };
    page.blank()?;
    page.prose(0, BAD.bold(), warning)
}
