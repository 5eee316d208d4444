//! [`show`]: one student's runs, or the excerpts of one run.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;

use super::warn_of_sandbox;
use crate::export::page::{BOLD, CAUTION, DIM, PLAIN, Page, style_of};
use crate::export::show_command::{self, ShowCommand};
use crate::gradebook::{Author, Gradebook, ManualMark, TableRow};
use crate::results::{File, Report, Run};
use crate::source::notebook::shown_name;
use crate::units::{Size, show_millis, show_run_time};
use crate::verdict::Verdict;

/// What `grader show` prints. `student` is whatever [`Gradebook::find`] takes, and `report` is the
/// place that the user gave for the report, if any.
pub fn show(
    book: &Gradebook,
    report: Option<&Path>,
    student: &str,
    problem: Option<&str>,
    test: Option<&str>,
    width: usize,
    out: &mut dyn Write,
) -> Result<()> {
    let page = &mut Page::terminal(out, width);
    let command = &ShowCommand::new(book.report, report);
    let standing = book.find_student(student).ok();
    let is_wanted = |mark: &&ManualMark| problem.is_none_or(|id| mark.part.is_called(id));
    let manual: Vec<_> = standing.iter().flat_map(|standing| &standing.manual).filter(is_wanted).collect();
    let table_rows =
        if problem.is_some() && !manual.is_empty() { Vec::new() } else { book.find(student, problem)? };
    for (index, table_row) in table_rows.iter().enumerate() {
        // Without runs there is no test to show, and the overview says why.
        let test = if table_row.grading.tests.is_empty() { None } else { test };
        let run = test.map(|test| table_row.grading.find_run(test)).transpose()?;
        if index > 0 {
            page.blank()?;
        }
        let language = table_row.grading.language.as_ref().map(|id| format!(", in {id}")).unwrap_or_default();
        page.prose(0, BOLD, &format!("{} on {}{language}", table_row.label(), table_row.grading.problem))?;
        match run {
            Some(run) => one_run(page, book, table_row, run, command)?,
            None => overview(page, book.report, table_row, command)?,
        }
    }
    if let Some(standing) = standing {
        for mark in manual {
            page.heading(&format!("{} on {}", standing.label(), mark.title()))?;
            page.explanation(&mark.explanation())?;
            mark.why_unknown().iter().try_for_each(|why| page.prose(2, CAUTION, why))?;
        }
        if problem.is_none() && book.report.assignment.is_some() {
            page.heading(&format!("Total: {}", standing.total_in_words()))?;
        }
    }
    Ok(warn_of_sandbox(page, book)?)
}

fn overview(page: &mut Page, report: &Report, table_row: &TableRow, command: &ShowCommand) -> io::Result<()> {
    let grading = table_row.grading;
    page.prose(2, style_of(grading.verdict), &table_row.outcome())?;
    page.prose_if_any(2, &grading.message)?;
    if !grading.files.is_empty() {
        let text = |file: &File| report.sources.get(&file.source).map_or("", String::as_str);
        let names: Vec<_> = grading.files.iter().map(|file| shown_name(&file.name, text(file))).collect();
        page.prose(2, PLAIN, &format!("Files: {}", names.join(", ")))?;
    }
    page.explanation(&table_row.explanation())?;
    page.circumstances(&table_row.caveats(), grading)?;
    if let Author::Student { mark, .. } = table_row.author
        && grading.verdict != Verdict::Je
    {
        mark.why_unknown().iter().try_for_each(|why| page.prose(2, CAUTION, why))?;
    }
    if !grading.tests.is_empty() {
        page.blank()?;
        page.runs(&grading.tests, |run| run.name.clone(), comment)?;
    }
    if !grading.hints.is_empty() {
        page.blank()?;
    }
    page.advice(grading, table_row.row().and_then(|row| row.counterexample.as_ref()))?;
    let Some(run) = grading.first_failure() else { return Ok(()) };
    page.blank()?;
    page.prose(0, DIM, "For the first failure:")?;
    page.unbroken(2, &command.line(table_row, &run.name, None))
}

fn one_run(
    page: &mut Page,
    book: &Gradebook,
    table_row: &TableRow,
    run: &Run,
    command: &ShowCommand,
) -> io::Result<()> {
    let outcome = format!("{}: {} ({})", run.name, run.verdict, run.verdict.in_words());
    page.prose(2, style_of(run.verdict), &outcome)?;
    let problem = book.report.problem(&table_row.grading.problem);
    if run.was_run()
        && let Some(problem) = problem
    {
        let limit = problem.time_limit_for(table_row.grading.language.as_deref());
        let limit = show_millis(limit);
        let [cpu, wall] = [run.cpu_ms, run.wall_ms].map(|time| show_run_time(time, run.was_stopped));
        let [memory, most] = [run.memory_kib, problem.memory_limit_kib].map(Size::kib);
        page.prose(2, PLAIN, &format!("CPU {cpu} of {limit}, wall {wall}, memory {memory} of {most}"))?;
    }
    page.prose_if_any(2, &comment(run))?;
    page.circumstances(&table_row.remarks(), table_row.grading)?;
    let test = problem.and_then(|problem| problem.tests.iter().find(|test| test.name == run.name));
    page.excerpts(test, run.detail.as_deref())?;
    if test.is_some_and(|test| test.is_case) {
        return Ok(());
    }
    page.blank()?;
    let lack = if run.detail.is_none() { "The report holds no excerpt of this run. " } else { "" };
    page.prose(0, DIM, &format!("{lack}For the whole data:"))?;
    let mut parts = show_command::parts(table_row).iter();
    parts.try_for_each(|part| page.unbroken(2, &command.line(table_row, &run.name, Some(part))))
}

fn comment(run: &Run) -> String {
    let close = run.close_to_limit.then_some("close to the time limit");
    let again = run.remeasured.then_some("measured again, alone");
    let message = Some(run.message.as_str()).filter(|message| !message.is_empty());
    [message, close, again].into_iter().flatten().collect::<Vec<_>>().join("; ")
}
