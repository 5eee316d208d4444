//! What a [`Page`] shows of one submission: its runs, inputs, diffs, hints and counterexample.

use std::io;

use anstyle::Style;
use itertools::Itertools;

use super::{BAD, BOLD, CAUTION, DIM, GOOD, Line, PLAIN, Page, elide, end_of, style_of, width_of};
use crate::export::diff::{self, Likeness, Pair, SIGNS, Side};
use crate::results::{Counterexample, Detail, Excerpt, Grading, Run, Test, TestCommand, score_of};
use crate::text::printable_lines;
use crate::units::{Size, show_millis};

/// The indent, verdict, time and memory around a test's name.
const RUN_FIGURES_WIDTH: usize = 28;
const LONGEST_TEST_NAME: usize = 60;

impl Page<'_> {
    /// A line per run: name, verdict, time, memory, and whatever `comment` allows.
    pub fn runs(
        &mut self,
        runs: &[Run],
        name: impl Fn(&Run) -> String,
        comment: impl Fn(&Run) -> String,
    ) -> io::Result<()> {
        let room = self.width.saturating_sub(RUN_FIGURES_WIDTH).max(8);
        let longest = runs.iter().map(|run| width_of(&name(run))).max().unwrap_or(0);
        for run in runs {
            let name = elide(&name(run), room);
            let mut line =
                Line::default().gap(2).left(PLAIN, &name, longest.min(room).min(LONGEST_TEST_NAME));
            line = line.gap(2).left(style_of(run.verdict), run.verdict.code(), 4);
            if run.was_run() {
                line = line.right(PLAIN, &show_millis(run.cpu_ms), 9);
                line = line.right(PLAIN, &Size::kib(run.memory_kib).to_string(), 11);
            }
            let comment = comment(run);
            if comment.is_empty() || line.width() + 2 + width_of(&comment) <= self.width {
                self.line(line.gap(2).then(PLAIN, &comment))?;
            } else {
                self.line(line)?;
                self.prose(6, PLAIN, &comment)?;
            }
        }
        Ok(())
    }

    /// Remarks, notes and the points per group.
    pub fn circumstances(&mut self, remarks: &[String], grading: &Grading) -> io::Result<()> {
        for note in remarks.iter().chain(&grading.notes) {
            self.hanging(Line::new(CAUTION, "  Note: "), PLAIN, note)?;
        }
        for group in &grading.groups {
            let points = score_of(group.score, group.max_score);
            self.prose(2, PLAIN, &format!("Group {}: {points}", group.name))?;
        }
        Ok(())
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

    /// What helps a student mend a program, none of which quotes a test.
    pub fn advice(&mut self, grading: &Grading, counterexample: Option<&Counterexample>) -> io::Result<()> {
        for hint in &grading.hints {
            self.hanging(Line::new(BOLD, "  Hint: "), PLAIN, hint)?;
        }
        self.quote("Compiler output", &grading.compiler_output)?;
        if let Some(counterexample) = counterexample {
            self.blank()?;
            self.counterexample(counterexample)?;
        }
        Ok(())
    }

    pub fn counterexample(&mut self, example: &Counterexample) -> io::Result<()> {
        let verdict = example.verdict;
        self.prose(0, BOLD, &format!("Counterexample: {verdict} ({})", verdict.in_words()))?;
        self.prose_if_any(2, &example.message)?;
        self.heading("Input")?;
        self.contents(&example.input)?;
        let Some(pairs) = diff::of_counterexample(example) else {
            for (title, text) in [("One right answer", &example.expected), ("Output", &example.output)] {
                self.heading(title)?;
                self.contents(text)?;
            }
            return Ok(());
        };
        self.comparison("", &pairs)
    }

    /// The excerpts that the report holds of one run.
    pub fn excerpts(&mut self, test: Option<&Test>, detail: Option<&Detail>) -> io::Result<()> {
        if let Some(command) = test.and_then(|test| test.command.as_ref()) {
            self.command(command)?;
        }
        if let Some((title, input)) = test.and_then(|test| test.input_for(detail)) {
            self.heading(&title)?;
            self.contents(&input.text)?;
        }
        let Some(detail) = detail else { return Ok(()) };
        self.quote("Failure", &detail.traceback)?;
        let about = detail.part.as_ref().map(|part| format!(" in {part}")).unwrap_or_default();
        match diff::of_run(detail) {
            Some(pairs) => self.comparison(&about, &pairs)?,
            None => {
                for (title, excerpt) in
                    [(detail.expected_title(), &detail.expected), ("Output", &detail.output)]
                {
                    if let Some(excerpt) = excerpt {
                        self.excerpt(&format!("{title}{about}"), excerpt)?;
                    }
                }
            }
        }
        if detail.is_about_stderr() { Ok(()) } else { self.quote("Standard error", &detail.stderr) }
    }

    /// Its lines have no bar before them, so that they can be pasted.
    fn command(&mut self, command: &TestCommand) -> io::Result<()> {
        self.prose_if_any(2, &command.description.split_whitespace().join(" "))?;
        self.heading("Command")?;
        printable_lines(&command.script).lines().try_for_each(|line| self.unbroken(2, line))?;
        command.files.iter().try_for_each(|file| self.excerpt(&format!("File {}", file.name), &file.start))
    }

    fn quote(&mut self, title: &str, text: &str) -> io::Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        self.heading(title)?;
        self.verbatim(text)
    }

    fn excerpt(&mut self, title: &str, excerpt: &Excerpt) -> io::Result<()> {
        self.heading(&excerpt.title(title))?;
        self.contents(&excerpt.text)
    }

    fn contents(&mut self, text: &str) -> io::Result<()> {
        if text.is_empty() { self.prose(2, DIM, "(empty)") } else { self.verbatim(text) }
    }

    fn comparison(&mut self, about: &str, pairs: &[Pair]) -> io::Result<()> {
        if pairs.is_empty() {
            return Ok(());
        }
        self.heading(&format!("Expected (-) and output (+){about}"))?;
        let sides = || pairs.iter().flat_map(|pair| [&pair.expected, &pair.output]).flatten();
        let digits = sides().map(|side| side.0.to_string().len()).max().unwrap_or(1);
        for pair in pairs {
            if pair.likeness == Likeness::Different {
                for (side, sign, style) in [(&pair.expected, '-', GOOD), (&pair.output, '+', BAD)] {
                    side.iter().try_for_each(|side| self.diff_line(side, sign, style, digits))?;
                }
            } else if let Some(side) = pair.output.as_ref().or(pair.expected.as_ref()) {
                self.diff_line(side, if pair.likeness == Likeness::Same { ' ' } else { '~' }, DIM, digits)?;
            }
        }
        let is_used = |sign| sides().any(|Side(_, a, b, c)| [a, b, c].iter().any(|text| text.contains(sign)));
        let signs = SIGNS.iter().filter(|(sign, _)| is_used(*sign));
        let mut legend: Vec<_> = signs.map(|(sign, meaning)| format!("{sign} is {meaning}")).collect();
        if pairs.iter().any(|pair| pair.likeness == Likeness::Ending) {
            legend.push("~ marks a line that differs only in blank space at its end".to_owned());
        }
        if pairs.iter().all(|pair| pair.output.is_none()) {
            legend.push("the program printed nothing here".to_owned());
        }
        if legend.is_empty() { Ok(()) } else { self.prose(2, DIM, &format!("({})", legend.join("; "))) }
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
