//! [`Program`]: one student's or solution's result on one problem, as the page's script reads it.
//!
//! Runs are arrays rather than objects, because there may be a hundred thousand of them.

use std::collections::HashMap;

use serde::Serialize;

use super::code::{NamedLine, named_lines};
use crate::export::diff::{self, Pair};
use crate::export::show_command;
use crate::gradebook::{Author, Mark, ProblemTable, TableRow};
use crate::results::{
    Change, Counterexample, Detail, Entry, Excerpt, File, GroupScore, Report, Run, Test, show_score,
};
use crate::units::rounded;
use crate::verdict::Verdict;

/// The changes of score, by student and column.
pub type Changes<'a> = HashMap<(&'a str, &'a str), &'a Change>;

pub fn changes(report: &Report) -> Changes<'_> {
    report.changes.iter().map(|change| ((change.student.as_str(), change.problem.as_str()), change)).collect()
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Program<'a> {
    id: &'a str,
    name: &'a str,
    shell_words: String,
    parts: &'static [&'static str],
    /// Present for the problem's own programs.
    filed: Option<Filed<'a>>,
    language: Option<&'a str>,
    verdict: Verdict,
    score: Option<f64>,
    outcome: String,
    message: &'a str,
    slowest: Option<Slowest>,
    limit_ms: f64,
    peak_kib: Option<u64>,
    flags: Vec<&'static str>,
    remarks: Vec<String>,
    explanation: Vec<String>,
    notes: Vec<String>,
    hints: &'a [String],
    groups: &'a [GroupScore],
    findings: Vec<String>,
    compiler_output: &'a str,
    files: Vec<File>,
    named_lines: Vec<NamedLine<'a>>,
    counterexample: Option<Example<'a>>,
    runs: Vec<Option<Cell<'a>>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Filed<'a> {
    expected: &'a str,
    as_expected: bool,
}

#[derive(Serialize)]
struct Slowest {
    test: usize,
    /// The CPU time, or for an idle run the time for which it was waited for.
    ms: f64,
    idle: bool,
    /// Some run was stopped, and that one might have been slower still.
    stopped: bool,
}

#[derive(Serialize)]
struct Example<'a> {
    verdict: Verdict,
    message: &'a str,
    input: &'a str,
    diff: Option<Vec<Pair>>,
    quotes: Vec<Quote>,
}

/// A title, and the text under it.
type Quote = (String, String);

/// A run's verdict, CPU time, wall time and memory, then whatever else there is to say.
#[derive(Serialize)]
struct Cell<'a>(Verdict, f64, f64, u64, #[serde(skip_serializing_if = "Option::is_none")] Option<More<'a>>);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct More<'a> {
    message: &'a str,
    close: bool,
    remeasured: bool,
    stopped: bool,
    /// For a run that timed out while it waited: the time that stands for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    idle_ms: Option<f64>,
    /// A title, and the key of the text among the test's inputs.
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<(String, String)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    evidence: Option<Evidence<'a>>,
}

#[derive(Serialize)]
struct Evidence<'a> {
    traceback: &'a str,
    part: Option<&'a str>,
    diff: Option<Vec<Pair>>,
    /// What the diff leaves out.
    cut: Option<&'static str>,
    quotes: Vec<Quote>,
}

impl<'a> Program<'a> {
    pub fn of(
        report: &Report,
        table: &ProblemTable<'a>,
        table_row: &TableRow<'a>,
        changes: &Changes,
    ) -> Self {
        let grading = table_row.grading;
        let runs = table.cells(table_row);
        let counterexample = table_row.row().and_then(|row| row.counterexample.as_ref());
        let (filed, mut flags, change) = match table_row.author {
            Author::Setter(row) => {
                (Some(Filed { expected: &row.expected, as_expected: row.as_expected }), vec![], None)
            }
            Author::Student { mark, .. } => {
                (None, flags_of(mark), changes.get(&(table_row.id, &table.problem.id)).copied())
            }
        };
        flags.extend(change.map(|_| "changed"));
        flags.extend(grading.has_memory_error.then_some("memory error"));
        let limit_ms = table.problem.time_limit_for(grading.language.as_deref());
        let cells = runs
            .iter()
            .zip(&table.columns)
            .map(|(run, column)| run.map(|run| cell(run, column.test, limit_ms)));
        Self {
            id: table_row.id,
            name: table_row.name,
            shell_words: show_command::program_words(table_row),
            parts: show_command::parts(table_row),
            filed,
            language: grading.language.as_deref(),
            verdict: grading.verdict,
            score: table_row.score.map(rounded),
            outcome: table_row.outcome(),
            message: &grading.message,
            slowest: slowest(&runs, limit_ms),
            limit_ms,
            peak_kib: grading.peak().map(|size| size.as_kib()),
            flags,
            remarks: table_row.remarks(),
            explanation: table_row.explanation(),
            notes: [
                table_row.caveats(),
                Vec::from_iter(change.map(change_note)),
                Vec::from_iter(extension_note(report, table_row)),
                grading.notes.clone(),
            ]
            .concat(),
            hints: &grading.hints,
            groups: &grading.groups,
            findings: grading.findings.iter().map(ToString::to_string).collect(),
            compiler_output: &grading.compiler_output,
            files: grading.files.iter().map(super::sources::with_keys).collect(),
            named_lines: named_lines(report, grading),
            counterexample: counterexample.map(example),
            runs: cells.collect(),
        }
    }
}

fn flags_of(mark: Mark) -> Vec<&'static str> {
    let extension = mark.extension().map(|_| "extension");
    mark.flags().chain(extension).chain(note_flag(mark.entries)).collect()
}

pub fn note_flag(entries: &[Entry]) -> Option<&'static str> {
    entries.iter().any(|entry| !entry.note.is_empty()).then_some("note")
}

fn extension_note(report: &Report, table_row: &TableRow) -> Option<String> {
    let Author::Student { mark, .. } = table_row.author else { return None };
    Some(format!("has an extension until {}", report.assignment.as_ref()?.timezone.show(mark.extension()?)))
}

pub fn change_note(change: &Change) -> String {
    let what = if change.under_override { "the tests' score" } else { "the mark" };
    format!(
        "the last grading changed {what} from {} to {}",
        show_score(change.before),
        show_score(change.after)
    )
}

/// A program that timed out while it waited must not pass for a fast one.
fn idle_ms(run: &Run, limit_ms: f64) -> Option<f64> {
    run.is_idle(limit_ms).then(|| run.wall_ms.max(limit_ms))
}

fn slowest(runs: &[Option<&Run>], limit_ms: f64) -> Option<Slowest> {
    let stopped = runs.iter().flatten().any(|run| run.was_stopped);
    let timed = runs.iter().enumerate().filter_map(|(test, run)| {
        let run = run.filter(|run| run.was_run())?;
        let idle = idle_ms(run, limit_ms);
        Some(Slowest { test, ms: idle.unwrap_or(run.cpu_ms), idle: idle.is_some(), stopped })
    });
    timed.max_by(|a, b| a.ms.total_cmp(&b.ms))
}

fn example(example: &Counterexample) -> Example<'_> {
    let diff = diff::of_counterexample(example);
    let texts = [("One right answer", &example.expected), ("Output", &example.output)];
    let quotes = match diff {
        Some(_) => Vec::new(),
        None => texts.map(|(title, text)| (title.to_owned(), text.clone())).into(),
    };
    Example { verdict: example.verdict, message: &example.message, input: &example.input, diff, quotes }
}

fn cell<'a>(run: &'a Run, test: Option<&Test>, limit_ms: f64) -> Cell<'a> {
    let detail = run.detail.as_deref();
    let input = test.filter(|_| run.verdict.is_failure()).and_then(|test| {
        let case = detail.and_then(|detail| detail.case).map(|number| number.to_string());
        Some((
            test.input_for(detail)?.0,
            case.filter(|case| test.cases.contains_key(case)).unwrap_or_default(),
        ))
    });
    let close = run.close_to_limit;
    let remeasured = run.remeasured;
    let has_more = run.verdict.is_failure() || !run.message.is_empty() || close || remeasured;
    let more = || More {
        message: &run.message,
        close,
        remeasured,
        stopped: run.was_stopped,
        idle_ms: idle_ms(run, limit_ms),
        input,
        evidence: detail.map(evidence),
    };
    Cell(run.verdict, run.cpu_ms, run.wall_ms, run.memory_kib, has_more.then(more))
}

fn evidence(detail: &Detail) -> Evidence<'_> {
    let diff = diff::of_run(detail);
    let mut quotes = Vec::new();
    if diff.is_none() {
        let about = detail.part.as_ref().map(|part| format!(" in {part}")).unwrap_or_default();
        let quote = |title: &str, excerpt: &Excerpt| {
            (excerpt.title(&format!("{title}{about}")), excerpt.with_ellipses())
        };
        quotes.extend(detail.expected.as_ref().map(|excerpt| quote(detail.expected_title(), excerpt)));
        quotes.extend(detail.output.as_ref().map(|excerpt| quote("Output", excerpt)));
    }
    if let Some(printed) = &detail.printed {
        quotes.push((printed.title(Detail::PRINTED_TITLE), printed.with_ellipses()));
    }
    if !detail.exchange.is_empty() {
        quotes.push((Detail::EXCHANGE_TITLE.to_owned(), detail.exchange.clone()));
    }
    if !detail.stderr.is_empty() && !detail.is_about_stderr() {
        quotes.push(("Standard error".to_owned(), detail.stderr.clone()));
    }
    Evidence { traceback: &detail.traceback, part: detail.part.as_deref(), diff, cut: cut(detail), quotes }
}

fn cut(detail: &Detail) -> Option<&'static str> {
    match (detail.expected.as_ref()?.continues, detail.output.as_ref()?.continues) {
        (true, true) => Some("The diff is cut here: the answer and the output both go on."),
        (true, false) => Some("The diff is cut here: the answer goes on."),
        (false, true) => Some("The diff is cut here: the output goes on."),
        (false, false) => None,
    }
}
