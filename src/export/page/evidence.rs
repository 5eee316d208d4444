//! How a [`Page`] draws the [`Block`]s of one submission: its runs, inputs, diffs, hints and counterexample.

use std::io;

use anstyle::Style;

use super::blocks::{self, Block, Comparison, RunLine};
use super::{BAD, BOLD, CAUTION, DIM, GOOD, Line, PLAIN, Page, elide, end_of, style_of, width_of};
use crate::export::diff::{Likeness, Side};
use crate::results::{Counterexample, Detail, Grading, Run, Test};
use crate::text::printable_lines;

/// The indent, verdict and memory around a test's name.
const RUN_FIGURES_WIDTH: usize = 19;
const LEAST_TIME_WIDTH: usize = 9;
const LONGEST_TEST_NAME: usize = 60;

impl Page<'_> {
    pub fn blocks(&mut self, blocks: &[Block]) -> io::Result<()> {
        blocks.iter().try_for_each(|block| self.block(block))
    }

    pub fn runs(
        &mut self,
        runs: &[Run],
        name: impl Fn(&Run) -> String,
        comment: impl Fn(&Run) -> String,
    ) -> io::Result<()> {
        self.block(&blocks::runs(runs, name, comment))
    }

    pub fn circumstances(&mut self, remarks: &[String], grading: &Grading) -> io::Result<()> {
        self.blocks(&blocks::circumstances(remarks, grading))
    }

    pub fn advice(&mut self, grading: &Grading, counterexample: Option<&Counterexample>) -> io::Result<()> {
        self.blocks(&blocks::advice(grading, counterexample))
    }

    pub fn counterexample(&mut self, example: &Counterexample) -> io::Result<()> {
        self.prose(0, BOLD, &blocks::counterexample_title(example))?;
        self.blocks(&blocks::counterexample_data(example))
    }

    pub fn excerpts(&mut self, test: Option<&Test>, detail: Option<&Detail>) -> io::Result<()> {
        self.blocks(&blocks::excerpts(test, detail))
    }

    /// How a mark came about.
    pub fn explanation(&mut self, lines: &[String]) -> io::Result<()> {
        for line in lines {
            // A teacher's note keeps its lines, set in so that none passes for a line of the mark.
            line.lines()
                .enumerate()
                .try_for_each(|(at, own)| self.prose(if at == 0 { 2 } else { 4 }, PLAIN, own))?;
        }
        Ok(())
    }

    fn block(&mut self, block: &Block) -> io::Result<()> {
        match block {
            Block::Heading(text) => self.heading(text),
            Block::Prose(text) => self.prose(2, PLAIN, text),
            Block::Note(text) => self.hanging(Line::new(CAUTION, "  Note: "), PLAIN, text),
            Block::Hint(text) => self.hanging(Line::new(BOLD, "  Hint: "), PLAIN, text),
            Block::Explanation(lines) => self.explanation(lines),
            Block::Quote(title, text) => {
                self.heading(title)?;
                if text.is_empty() { self.prose(2, DIM, "(empty)") } else { self.verbatim(text) }
            }
            // Its lines have no bar before them, so that they can be pasted.
            Block::Command(script) => {
                self.heading("Command")?;
                printable_lines(script).lines().try_for_each(|line| self.unbroken(2, line))
            }
            Block::Comparison(comparison) => self.comparison(comparison),
            Block::Runs(runs) => self.run_lines(runs),
            Block::Failure(name, verdict) => self.heading(&format!("-- {name}: {} --", verdict.in_words())),
        }
    }

    fn run_lines(&mut self, runs: &[RunLine]) -> io::Result<()> {
        let time_width = runs.iter().map(|run| width_of(&run.time)).fold(LEAST_TIME_WIDTH, usize::max);
        let room = self.width.saturating_sub(RUN_FIGURES_WIDTH + time_width).max(8);
        let longest = runs.iter().map(|run| width_of(&run.name)).max().unwrap_or(0);
        for run in runs {
            let name = elide(&run.name, room);
            let mut line =
                Line::default().gap(2).left(PLAIN, &name, longest.min(room).min(LONGEST_TEST_NAME));
            line = line.gap(2).left(style_of(run.verdict), run.verdict.code(), 4);
            if !run.time.is_empty() {
                line = line.right(PLAIN, &run.time, time_width);
                line = line.right(PLAIN, &run.memory, 11);
            }
            let comment = &run.comment;
            if comment.is_empty() || line.width() + 2 + width_of(comment) <= self.width {
                self.line(line.gap(2).then(PLAIN, comment))?;
            } else {
                self.line(line)?;
                self.prose(6, PLAIN, comment)?;
            }
        }
        Ok(())
    }

    fn comparison(&mut self, comparison: &Comparison) -> io::Result<()> {
        self.heading(&format!("Expected (-) and output (+){}", comparison.about))?;
        let digits = comparison.sides().map(|side| side.0.to_string().len()).max().unwrap_or(1);
        for pair in &comparison.pairs {
            if pair.likeness == Likeness::Different {
                for (side, sign, style) in [(&pair.expected, '-', GOOD), (&pair.output, '+', BAD)] {
                    side.iter().try_for_each(|side| self.diff_line(side, sign, style, digits))?;
                }
            } else if let Some(side) = pair.output.as_ref().or(pair.expected.as_ref()) {
                self.diff_line(side, if pair.likeness == Likeness::Same { ' ' } else { '~' }, DIM, digits)?;
            }
        }
        let legend = comparison.legend();
        if legend.is_empty() { Ok(()) } else { self.prose(2, DIM, &format!("({legend})")) }
    }

    fn diff_line(&mut self, side: &Side, sign: char, style: Style, digits: usize) -> io::Result<()> {
        let Side(number, before, changed, after) = side;
        let mut line = Line::new(style, &format!("  {sign} {number:>digits$} | "));
        let room = self.width.saturating_sub(line.width());
        let is_marked = matches!(sign, '-' | '+');
        // A long line is cut at its start too, so that the difference stays in view.
        if is_marked && width_of(before) > room / 2 && width_of(&format!("{before}{changed}{after}")) > room {
            line = line.then(style, "…").then(style, end_of(before, room / 2));
        } else {
            line = line.then(style, before);
        }
        let column = line.width();
        self.line(line.then(style.invert(), changed).then(style, after))?;
        // Carets say without colour what inverse video says with it.
        if is_marked && !changed.is_empty() && !(before.is_empty() && after.is_empty()) {
            let carets = "^".repeat(width_of(changed).min(self.width.saturating_sub(column)));
            self.line(Line::default().gap(column).then(style, &carets))?;
        }
        Ok(())
    }
}
