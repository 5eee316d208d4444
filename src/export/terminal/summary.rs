//! The student-by-problem table. Its [`Column`]s are split into as many blocks as the width needs.

use std::io;

use anstyle::Style;

use crate::export::page::{BOLD, CAUTION, DIM, Line, PLAIN, Page, elide, start_of, style_of, width_of};
use crate::gradebook::term::{self, Term, Total};
use crate::gradebook::{EXCUSED, FLAGS, Gradebook, Mark, Standing};
use crate::results::show_score;
use crate::text::printable;
use crate::units::count;

const LONGEST_NAME: usize = 36;
const LONGEST_HEADING: usize = 14;
const STRANGER: &str = "+";

fn sign(flag: &str) -> String {
    flag[..1].to_uppercase()
}

/// A heading and then a cell per student.
struct Column(Vec<Line>);

impl Column {
    fn width(&self) -> usize {
        self.0.iter().map(Line::width).max().unwrap_or(0)
    }
}

pub fn draw(page: &mut Page, book: &Gradebook) -> io::Result<()> {
    let standings = &book.standings;
    let students = count(standings.len(), "student");
    let problems = count(book.report.problems.len(), "problem");
    let most = show_score(Some(book.report.max_total()));
    page.heading(&format!("Summary ({students}, {problems}, out of {most})"))?;
    let names = names(standings, (page.width * 2 / 5).min(LONGEST_NAME));
    let problems =
        book.report.problems.iter().enumerate().map(|(at, problem)| scores(&problem.id, standings, at));
    let manual = book.report.manual_parts().enumerate().map(|(at, part)| {
        figures(&part.id, PLAIN, standings.iter().map(|standing| show_score(standing.manual[at].score)))
    });
    let totals = figures("total", BOLD, standings.iter().map(Standing::show_total));
    draw_in_blocks(page, &names, problems.chain(manual).chain([totals]))?;
    legend(page, book)
}

/// What `grader gradebook` prints.
pub fn term(term: &Term, width: usize, out: &mut dyn io::Write) -> io::Result<()> {
    let page = &mut Page::terminal(out, width);
    let lines = &term.lines;
    let longest =
        lines.iter().map(|line| name_width(&line.id, &line.name)).max().unwrap_or(0).min(LONGEST_NAME);
    let cells = lines
        .iter()
        .map(|line| name_cell(&line.id, if line.name == line.id { "" } else { &line.name }, longest));
    let names = Column([Line::new(DIM, "student")].into_iter().chain(cells).collect());
    let total = |line: &term::Line, at: usize| match line.totals[at].show() {
        shown if line.dropped.contains(&at) => format!("({shown})"),
        shown => shown,
    };
    let columns = term.columns.iter().enumerate();
    let mut columns = Vec::from_iter(
        columns.map(|(at, own)| figures(&own.name, PLAIN, lines.iter().map(|line| total(line, at)))),
    );
    columns.push(figures("total %", BOLD, lines.iter().map(|line| show_score(line.percentage))));
    if term.rules.free_days > 0 {
        columns.push(figures(
            "free days left",
            PLAIN,
            lines.iter().map(|line| show_score(term.free_days_left(line).flatten())),
        ));
    }
    draw_in_blocks(page, &names, columns.into_iter())?;
    let weight = |own: &term::Column| {
        format!("{} is out of {} and weighs {}", own.name, show_score(Some(own.max_total)), own.weight)
    };
    let mut keys = Vec::from_iter(term.columns.iter().map(weight));
    if lines.iter().any(|line| !line.dropped.is_empty()) {
        keys.push("a mark in brackets is dropped".to_owned());
    }
    if lines.iter().any(|line| line.totals.contains(&Total::Excused)) {
        keys.push(format!("{EXCUSED} is excused, and left out"));
    }
    page.prose(0, DIM, &keys.join("; "))
}

fn draw_in_blocks(page: &mut Page, names: &Column, columns: impl Iterator<Item = Column>) -> io::Result<()> {
    let mut block = names.0.clone();
    let mut used = names.width();
    for (index, column) in columns.enumerate() {
        let width = column.width();
        if index > 0 && used + 2 + width > page.width {
            block.drain(..).try_for_each(|line| page.line(line))?;
            block.clone_from(&names.0);
            page.blank()?;
            used = names.width();
        }
        let extended = block.into_iter().zip(column.0).map(|(line, cell)| {
            let padding = used + 2 - line.width().min(used);
            line.gap(padding).join(cell)
        });
        block = extended.collect();
        used += 2 + width;
    }
    block.into_iter().try_for_each(|line| page.line(line))
}

pub fn name_width(id: &str, name: &str) -> usize {
    width_of(id) + usize::from(!name.is_empty()) + width_of(name)
}

/// The id, and as much of the name as there is room for, padded to `width`.
pub fn name_cell(id: &str, name: &str, width: usize) -> Line {
    let mut cell = Line::new(PLAIN, &elide(id, width));
    let name = printable(name);
    let room = width.saturating_sub(cell.width() + 1);
    if width_of(&name) <= room && !name.is_empty() {
        cell = cell.gap(1).then(DIM, &name);
    } else if width_of(&name) > room && room > 3 {
        cell = cell.gap(1).then(DIM, start_of(&name, room - 1)).then(DIM, "…");
    }
    let padding = width.saturating_sub(cell.width());
    cell.gap(padding)
}

fn names(standings: &[Standing], most: usize) -> Column {
    let longest = standings.iter().map(|one| name_width(one.id, one.name)).max().unwrap_or(0);
    let cells = standings.iter().map(|one| {
        name_cell(one.id, one.name, longest.min(most))
            .then(CAUTION, if one.is_stranger() { STRANGER } else { "" })
    });
    Column([Line::new(DIM, "student")].into_iter().chain(cells).collect())
}

fn scores(id: &str, standings: &[Standing], problem: usize) -> Column {
    let marks = || standings.iter().map(|standing| standing.marks[problem].as_ref());
    let widest = |text: fn(&Mark) -> usize| marks().flatten().map(text).max().unwrap_or(0);
    let verdicts = widest(|mark| mark.row.grading.verdict.code().len());
    let digits = widest(|mark| show_score(mark.score).len());
    let cell = |mark: &Mark| {
        let verdict = mark.row.grading.verdict;
        let flags: String = mark.flags().map(sign).collect();
        let line = Line::default().left(style_of(verdict), verdict.code(), verdicts).gap(1);
        line.right(PLAIN, &show_score(mark.score), digits).gap(flags.len().min(1)).then(CAUTION, &flags)
    };
    let cells = marks().map(|mark| mark.map_or_else(|| Line::new(DIM, "?"), cell));
    Column([Line::new(DIM, &elide(id, LONGEST_HEADING))].into_iter().chain(cells).collect())
}

fn figures(heading: &str, style: Style, scores: impl Iterator<Item = String>) -> Column {
    let heading = elide(heading, LONGEST_HEADING);
    let scores = Vec::from_iter(scores);
    let width = scores.iter().map(String::len).fold(width_of(&heading), usize::max);
    let cells = scores.iter().map(|score| Line::default().right(style, score, width));
    Column([Line::default().right(DIM, &heading, width)].into_iter().chain(cells).collect())
}

fn legend(page: &mut Page, book: &Gradebook) -> io::Result<()> {
    let standings = &book.standings;
    let flags = FLAGS.iter().filter(|flag| book.marks().any(|mark| mark.flags().any(|own| own == **flag)));
    let mut keys: Vec<_> = flags.map(|flag| format!("{} {flag}", sign(flag))).collect();
    if standings.iter().any(Standing::is_stranger) {
        keys.push(format!("{STRANGER} not on the roster"));
    }
    if standings.iter().any(Standing::is_total_unknown) {
        keys.push("? no score yet".to_owned());
    }
    if standings.iter().any(Standing::is_excused) {
        keys.push(format!("{EXCUSED} excused"));
    }
    if keys.is_empty() { Ok(()) } else { page.prose(0, DIM, &keys.join("   ")) }
}
