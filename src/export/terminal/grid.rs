//! [`Grid`]: one problem's programs, each with its figures and a sign per test.

use std::collections::BTreeSet;
use std::io;

use anstyle::Style;

use super::summary::{name_cell, name_width};
use crate::export::page::{BAD, BOLD, CAUTION, DIM, Line, PLAIN, Page, style_of, width_of};
use crate::gradebook::{Author, ProblemTable, TableRow};
use crate::notice::Notice;
use crate::results::{Run, show_score};
use crate::text::{list, shorten};
use crate::units::count;
use crate::verdict::Verdict;

const HEADINGS: [&str; 4] = ["verdict", "score", "time", "memory"];
const GROUPS_NAMED: usize = 20;
/// Enough for any message of ours; a checker's may go on for pages, which `grader show` gives.
const LONGEST_MESSAGE: usize = 300;
/// Names may be cut to this if the signs then fit beside them.
const SHORT_NAME: usize = 16;
const LONG_NAME: usize = 44;

struct Grid<'a> {
    table: &'a ProblemTable<'a>,
    /// They are printed once, after the tables, so no row repeats one.
    notices: &'a [Notice],
    name_width: usize,
    figure_widths: [usize; 4],
    /// Whether the signs fit on a program's own line; otherwise they go below it.
    signs_beside: bool,
}

pub fn draw(page: &mut Page, table: &ProblemTable, notices: &[Notice]) -> io::Result<()> {
    page.prose(0, BOLD, &format!("{} ({})", table.problem.title(), table.problem.summary()))?;
    let groups = table.columns.chunk_by(|a, b| a.group == b.group).map(|tests| match tests[0].group {
        "" => format!("[{}]", tests.len()),
        group => format!("[{group}:{}]", tests.len()),
    });
    let groups: Vec<_> = groups.collect();
    if groups.len() > 1 {
        page.hanging(Line::new(DIM, "Tests per group: "), DIM, &list(&groups, GROUPS_NAMED))?;
    }
    let grid = Grid::fitted(table, notices, groups.len(), page.width);
    let who = if table.students.is_empty() { "solution" } else { "student" };
    let headings = grid.with_figures(Line::default().left(DIM, who, grid.name_width), DIM, DIM, HEADINGS);
    page.line(headings.gap(2).then(DIM, if grid.signs_beside { "tests" } else { "" }))?;
    table.students.iter().try_for_each(|table_row| grid.table_row(page, table_row))?;
    if !table.students.is_empty() && !table.solutions.is_empty() {
        page.line(Line::new(DIM, "reference"))?;
    }
    table.solutions.iter().try_for_each(|table_row| grid.table_row(page, table_row))
}

/// Explains the signs that the grids have used.
pub fn legend(page: &mut Page, tables: &[ProblemTable]) -> io::Result<()> {
    let runs =
        || tables.iter().flat_map(ProblemTable::table_rows).flat_map(|table_row| &table_row.grading.tests);
    let used: BTreeSet<_> = runs().map(|run| (run.verdict, sign(run))).collect();
    let mut keys: Vec<_> =
        used.into_iter().map(|(verdict, sign)| (style_of(verdict), sign, meaning(verdict, sign))).collect();
    if runs().any(|run| run.close_to_limit) {
        keys.push((PLAIN, "~", "close to the time limit".to_owned()));
    }
    if runs().any(|run| run.remeasured) {
        keys.push((PLAIN, "*", "measured again, alone".to_owned()));
    }
    let mut line = Line::default();
    for (style, sign, meaning) in keys {
        let key = Line::new(style, sign).gap(1).then(DIM, &meaning);
        if line.width() == 0 {
            line = key;
        } else if line.width() + 3 + key.width() > page.width {
            page.line(std::mem::replace(&mut line, key))?;
        } else {
            line = line.gap(3).join(key);
        }
    }
    page.line(line)
}

impl<'a> Grid<'a> {
    fn fitted(table: &'a ProblemTable<'a>, notices: &'a [Notice], groups: usize, width: usize) -> Self {
        let mut figure_widths = HEADINGS.map(str::len);
        let mut ids = "reference".len();
        let mut names = 0;
        for table_row in table.table_rows() {
            for (width, figure) in figure_widths.iter_mut().zip(figures(table_row)) {
                *width = figure.len().max(*width);
            }
            // Beside a class, a long reference gets a line of its own rather than moving everyone's signs.
            if table_row.row().is_some() || table.students.is_empty() {
                ids = ids.max(width_of(table_row.id));
            }
            names = names.max(name_width(table_row.id, table_row.name));
        }
        let wanted = names.max(ids).min(LONG_NAME);
        let room = width.saturating_sub(figure_widths.iter().map(|width| width + 2).sum());
        let room_beside_signs = room.saturating_sub(2 + table.columns.len() + 2 * groups);
        let signs_beside = room_beside_signs >= wanted.min(ids.max(SHORT_NAME));
        let name_width = wanted.min(if signs_beside { room_beside_signs } else { room.max(8) });
        Self { table, notices, name_width, figure_widths, signs_beside }
    }

    fn with_figures(&self, line: Line, verdict_style: Style, style: Style, cells: [&str; 4]) -> Line {
        let line = line.gap(2).left(verdict_style, cells[0], self.figure_widths[0]);
        (1..4).fold(line, |line, at| line.gap(2).right(style, cells[at], self.figure_widths[at]))
    }

    fn table_row(&self, page: &mut Page, table_row: &TableRow<'a>) -> io::Result<()> {
        let grading = table_row.grading;
        let figures = figures(table_row);
        let mut name = name_cell(table_row.id, table_row.name, self.name_width);
        if table_row.row().is_none() && width_of(table_row.id) > self.name_width {
            page.prose(0, PLAIN, table_row.id)?;
            name = Line::default().gap(self.name_width);
        }
        let line =
            self.with_figures(name, style_of(grading.verdict), PLAIN, figures.each_ref().map(String::as_str));
        if self.signs_beside && !grading.tests.is_empty() {
            page.line(line.gap(2).join(self.signs(&self.table.cells(table_row), 0, usize::MAX).0))?;
        } else {
            page.line(line)?;
            self.signs_below(page, table_row)?;
        }
        // The texts are compared only so that the same words are not printed twice.
        let is_warning = grading.verdict == Verdict::Je
            && self.notices.iter().any(|notice| notice.text == grading.message);
        let message = if is_warning { "not graded; a warning says why" } else { &grading.message };
        page.prose_if_any(4, &shorten(message, LONGEST_MESSAGE))?;
        let mut style = CAUTION;
        match table_row.author {
            Author::Setter(row) if !row.as_expected => style = BAD.bold(),
            Author::Setter(row) if self.table.students.is_empty() => {
                page.prose(4, DIM, &format!("as expected: {}", row.expected))?;
            }
            _ => {}
        }
        table_row.remarks().iter().chain(&grading.notes).try_for_each(|note| page.prose(4, style, note))
    }

    fn signs_below(&self, page: &mut Page, table_row: &TableRow<'a>) -> io::Result<()> {
        let runs = &table_row.grading.tests;
        let Some(first) = runs.first() else { return Ok(()) };
        let cells = self.table.cells(table_row);
        let room = page.width.saturating_sub(4);
        let (signs, end) = self.signs(&cells, 0, room);
        if end == cells.len() {
            return page.line(Line::default().gap(4).join(signs));
        }
        // Lines upon lines of one sign say less than a sentence does.
        if runs.len() == cells.len() && runs.iter().all(|run| sign(run) == sign(first)) {
            let text = format!("all {}: {}", count(runs.len(), "test"), meaning(first.verdict, sign(first)));
            return page.prose(4, style_of(first.verdict), &text);
        }
        let digits = cells.len().to_string().len();
        let mut start = 0;
        while start < cells.len() {
            let (signs, end) = self.signs(&cells, start, room.saturating_sub(digits + 1));
            page.line(Line::new(DIM, &format!("    {:>digits$} ", start + 1)).join(signs))?;
            start = end;
        }
        Ok(())
    }

    /// The signs from test `start` on that fit in `room` columns, and the first test that did not.
    fn signs(&self, cells: &[Option<&Run>], start: usize, room: usize) -> (Line, usize) {
        let columns = &self.table.columns;
        let is_boundary =
            |at: usize| at == 0 || at == columns.len() || columns[at - 1].group != columns[at].group;
        let mut line = Line::default();
        let mut used = 0;
        for (at, cell) in cells.iter().enumerate().skip(start) {
            let open = if is_boundary(at) { "[" } else { "" };
            let close = if is_boundary(at + 1) { "]" } else { "" };
            used += open.len() + 1 + close.len();
            if used > room && at > start {
                return (line, at);
            }
            let (style, sign) = cell.map_or((PLAIN, " "), |run| (style_of(run.verdict), sign(run)));
            line = line.then(DIM, open).then(style, sign).then(DIM, close);
        }
        (line, cells.len())
    }
}

fn figures(table_row: &TableRow) -> [String; 4] {
    let grading = table_row.grading;
    let flag = |sign, applies: fn(&Run) -> bool| if grading.tests.iter().any(applies) { sign } else { "" };
    let close = flag("~", |run| run.close_to_limit);
    let again = flag("*", |run| run.remeasured);
    [
        grading.verdict.code().to_owned(),
        show_score(table_row.score),
        grading.slowest_time().map(|time| format!("{again}{close}{time}")).unwrap_or_default(),
        grading.peak().map(|size| size.to_string()).unwrap_or_default(),
    ]
}

fn sign(run: &Run) -> &'static str {
    match run.verdict {
        Verdict::Ac if run.close_to_limit => "!",
        Verdict::Tle if run.close_to_limit => "t",
        Verdict::Ac => ".",
        Verdict::Pc => "%",
        Verdict::Skip | Verdict::Missing => "-",
        verdict => &verdict.code()[..1],
    }
}

fn meaning(verdict: Verdict, sign: &str) -> String {
    format!("{}{}", verdict.in_words(), if matches!(sign, "!" | "t") { ", narrowly" } else { "" })
}
