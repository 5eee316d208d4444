//! [`Block`]: what is said of one submission, apart from how it is drawn as text or as HTML.

use itertools::Itertools;

use crate::export::diff::{self, Likeness, Pair, SIGNS, Side};
use crate::results::{Counterexample, Detail, Excerpt, Grading, Run, Test, TestCommand, score_of};
use crate::units::Size;
use crate::verdict::Verdict;

pub enum Block {
    Heading(String),
    Prose(String),
    Note(String),
    Hint(String),
    /// How a mark came about.
    Explanation(Vec<String>),
    /// A program's or a test's text, under a title.
    Quote(String, String),
    /// Lines for a shell.
    Command(String),
    Comparison(Comparison),
    Runs(Vec<RunLine>),
    /// The heading of a failed test, by its name.
    Failure(String, Verdict),
}

pub struct Comparison {
    /// ` in FILE`, unless it is of standard output.
    pub about: String,
    pub pairs: Vec<Pair>,
}

pub struct RunLine {
    pub name: String,
    pub verdict: Verdict,
    /// Both are empty if the test was not run.
    pub time: String,
    pub memory: String,
    pub comment: String,
}

impl Comparison {
    pub fn sides(&self) -> impl Iterator<Item = &Side> {
        self.pairs.iter().flat_map(|pair| [&pair.expected, &pair.output]).flatten()
    }

    /// What its signs mean. It is empty if there are none.
    pub fn legend(&self) -> String {
        let is_used =
            |sign| self.sides().any(|Side(_, a, b, c)| [a, b, c].iter().any(|text| text.contains(sign)));
        let signs = SIGNS.iter().filter(|(sign, _)| is_used(*sign));
        let mut legend: Vec<_> = signs.map(|(sign, meaning)| format!("{sign} is {meaning}")).collect();
        if self.pairs.iter().any(|pair| pair.likeness == Likeness::Ending) {
            legend.push("~ marks a line that differs only in blank space at its end".to_owned());
        }
        if self.pairs.iter().all(|pair| pair.output.is_none()) {
            legend.push("the program printed nothing here".to_owned());
        }
        legend.join("; ")
    }
}

pub fn prose_if_any(text: String) -> Option<Block> {
    (!text.is_empty()).then_some(Block::Prose(text))
}

/// A line per run: name, verdict, time, memory, and whatever `comment` allows.
pub fn runs(runs: &[Run], name: impl Fn(&Run) -> String, comment: impl Fn(&Run) -> String) -> Block {
    let line = |run: &Run| RunLine {
        name: name(run),
        verdict: run.verdict,
        time: if run.was_run() { run.cpu_time() } else { String::new() },
        memory: if run.was_run() { Size::kib(run.memory_kib).to_string() } else { String::new() },
        comment: comment(run),
    };
    Block::Runs(runs.iter().map(line).collect())
}

/// Remarks, notes and the points per group.
pub fn circumstances(remarks: &[String], grading: &Grading) -> Vec<Block> {
    let mut blocks = remarks.iter().chain(&grading.notes).cloned().map(Block::Note).collect_vec();
    for group in &grading.groups {
        blocks.push(Block::Prose(format!(
            "Group {}: {}",
            group.name,
            score_of(group.score, group.max_score)
        )));
    }
    blocks
}

/// What helps a student mend a program, none of which quotes a test.
pub fn advice(grading: &Grading, counterexample: Option<&Counterexample>) -> Vec<Block> {
    let mut blocks = grading.hints.iter().cloned().map(Block::Hint).collect_vec();
    blocks.extend(quote_if_any("The linter's findings", &grading.findings.iter().join("\n")));
    blocks.extend(quote_if_any("Compiler output", &grading.compiler_output));
    if let Some(example) = counterexample {
        blocks.push(Block::Heading(counterexample_title(example)));
        blocks.extend(counterexample_data(example));
    }
    blocks
}

pub fn counterexample_title(example: &Counterexample) -> String {
    format!("Counterexample: {} ({})", example.verdict, example.verdict.in_words())
}

pub fn counterexample_data(example: &Counterexample) -> Vec<Block> {
    let mut blocks = Vec::from_iter(prose_if_any(example.message.clone()));
    blocks.push(Block::Quote("Input".into(), example.input.clone()));
    match diff::of_counterexample(example) {
        Some(pairs) => blocks.extend(comparison(String::new(), pairs)),
        None => {
            blocks.push(Block::Quote("One right answer".into(), example.expected.clone()));
            blocks.push(Block::Quote("Output".into(), example.output.clone()));
        }
    }
    blocks
}

/// The excerpts that the report holds of one run.
pub fn excerpts(test: Option<&Test>, detail: Option<&Detail>) -> Vec<Block> {
    let mut blocks = test.and_then(|test| test.command.as_ref()).map(command).unwrap_or_default();
    if let Some((title, input)) = test.and_then(|test| test.input_for(detail)) {
        blocks.push(Block::Quote(title, input.text.clone()));
    }
    let Some(detail) = detail else { return blocks };
    blocks.extend(quote_if_any(Detail::EXCHANGE_TITLE, &detail.exchange));
    blocks.extend(quote_if_any("Failure", &detail.traceback));
    let about = detail.part.as_ref().map(|part| format!(" in {part}")).unwrap_or_default();
    match diff::of_run(detail) {
        Some(pairs) => blocks.extend(comparison(about, pairs)),
        None => {
            for (title, side) in [(detail.expected_title(), &detail.expected), ("Output", &detail.output)] {
                blocks.extend(side.as_ref().map(|side| excerpt(&format!("{title}{about}"), side)));
            }
        }
    }
    blocks.extend(detail.printed.as_ref().map(|printed| excerpt(Detail::PRINTED_TITLE, printed)));
    if !detail.is_about_stderr() {
        blocks.extend(quote_if_any("Standard error", &detail.stderr));
    }
    blocks
}

fn command(command: &TestCommand) -> Vec<Block> {
    let mut blocks = Vec::from_iter(prose_if_any(command.description.split_whitespace().join(" ")));
    blocks.push(Block::Command(command.script.clone()));
    blocks.extend(command.files.iter().map(|file| excerpt(&format!("File {}", file.name), &file.start)));
    blocks
}

fn quote_if_any(title: &str, text: &str) -> Option<Block> {
    (!text.is_empty()).then(|| Block::Quote(title.into(), text.into()))
}

fn excerpt(title: &str, excerpt: &Excerpt) -> Block {
    Block::Quote(excerpt.title(title), excerpt.text.clone())
}

fn comparison(about: String, pairs: Vec<Pair>) -> Option<Block> {
    (!pairs.is_empty()).then_some(Block::Comparison(Comparison { about, pairs }))
}
