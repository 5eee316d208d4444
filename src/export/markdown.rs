//! A [`Gradebook`] as Markdown tables, for a wiki or the summary page of a CI job.

use std::io::{self, Write};

use crate::gradebook::{Findings, Gradebook, Mark, ProblemTable, TableRow};
use crate::results::show_score;
use crate::text::printable;

pub fn write(book: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "# Grading report")?;
    if let Some(warning) = book.report.sandbox_warning() {
        writeln!(out, "\n> **{warning}**")?;
    }
    if !book.standings.is_empty() {
        totals(book, out)?;
    }
    let tables = book.tables();
    for table in &tables {
        problem(table, out)?;
    }
    for findings in book.findings(&tables) {
        list_findings("##", &findings, out)?;
    }
    bullets("## Warnings", &book.report.warnings.sentences(), out)
}

fn totals(book: &Gradebook, out: &mut dyn Write) -> io::Result<()> {
    let problems = book.report.columns().map(|(id, _)| id);
    let headings: Vec<_> = ["Student"].into_iter().chain(problems).chain(["Total"]).collect();
    let rows = book.standings.iter().map(|standing| {
        let cell = |mark: Mark| format!("{} {}", mark.row.grading.verdict, show_score(mark.score));
        let cells = standing.marks.iter().map(|mark| mark.map(cell).unwrap_or_default());
        let figures =
            standing.manual.iter().map(|mark| show_score(mark.score)).chain([standing.show_total()]);
        [standing.label()].into_iter().chain(cells).chain(figures).collect()
    });
    write_table(&headings, rows.collect(), out)
}

fn problem(table: &ProblemTable, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "\n## {}\n\n{}", escape(&table.problem.title()), escape(&table.problem.summary()))?;
    for (who, table_rows) in [("Student", &table.students), ("Solution", &table.solutions)] {
        if !table_rows.is_empty() {
            let headings = [who, "Verdict", "Score", "Passed", "Time", "Memory", "Remarks"];
            write_table(&headings, table_rows.iter().map(cells).collect(), out)?;
        }
    }
    list_findings("###", &table.catches(), out)
}

fn cells(table_row: &TableRow) -> Vec<String> {
    let grading = table_row.grading;
    let message = Some(grading.message.clone()).filter(|message| !message.is_empty());
    let remarks: Vec<_> =
        message.into_iter().chain(table_row.remarks()).chain(grading.notes.clone()).collect();
    let passed = format!("{}/{}", grading.passed(), grading.tests.len());
    vec![
        table_row.id.to_owned(),
        grading.verdict.to_string(),
        show_score(table_row.score),
        if grading.tests.is_empty() { String::new() } else { passed },
        grading.slowest_time().unwrap_or_default(),
        grading.peak().map(|size| size.to_string()).unwrap_or_default(),
        remarks.join("; "),
    ]
}

fn write_table(headings: &[&str], rows: Vec<Vec<String>>, out: &mut dyn Write) -> io::Result<()> {
    fn line(cells: &[impl AsRef<str>]) -> String {
        format!("| {} |", cells.iter().map(|cell| escape(cell.as_ref())).collect::<Vec<_>>().join(" | "))
    }
    writeln!(out, "\n{}\n{}|", line(headings), "|---".repeat(headings.len()))?;
    rows.into_iter().try_for_each(|cells| writeln!(out, "{}", line(&cells)))
}

fn list_findings(level: &str, findings: &Findings, out: &mut dyn Write) -> io::Result<()> {
    let sentences = findings.items.iter().map(|item| item.sentence(usize::MAX));
    bullets(&format!("{level} {}", findings.title), &Vec::from_iter(sentences), out)
}

fn bullets(heading: &str, items: &[String], out: &mut dyn Write) -> io::Result<()> {
    if !items.is_empty() {
        writeln!(out, "\n{heading}\n")?;
    }
    items.iter().try_for_each(|item| writeln!(out, "- {}", escape_start(escape(item.trim()))))
}

/// One line that renders as itself, even where addresses, `@names` and `$maths$` are markup.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in printable(text).chars() {
        let starts_link = (c == '/' && escaped.ends_with(':')) || (c == '.' && escaped.ends_with("www"));
        if starts_link || "\\`*_[]<>|&~#$@".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// Keeps a bullet that begins with `-` or `1.` from starting a list of its own.
fn escape_start(mut text: String) -> String {
    let after_digits = text.bytes().take_while(u8::is_ascii_digit).count();
    if text[after_digits..].starts_with(['-', '+', '.', ')']) {
        text.insert(after_digits, '\\');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::export::fixture::{self, assert_has, written};

    #[test]
    fn every_kind_of_row_is_in_the_tables() {
        let text = written(|out| write(&Gradebook::of(&fixture::class()), out));
        assert_has(
            &text,
            &[
                "| Student | fire | knights | Total |\n|---|---|---|---|\n",
                "| s4 (Dee Marmalade) | CE 40 | MISSING 0 | 40 |",
                "| s5 (Eli Foxglove) | JE ? | RTE 0 | ? |",
                "| builtin:fire/two-pass | AC | 100 | 4/4 | 6 ms | 3.6 MiB |  |",
                "## Warnings\n\n- secret/edges has CRLF",
            ],
        );
    }

    #[test]
    fn no_markup_comes_from_users() {
        let text = written(|out| write(&Gradebook::of(&fixture::hostile()), out));
        let unescaped = regex_lite::Regex::new(r"\\.").unwrap().replace_all(&text, "");
        assert!(!unescaped.contains(['<', '[', '&', '\x1b']) && !unescaped.contains("*a"), "{unescaped}");
        let mut rows = unescaped.lines().filter(|line| line.starts_with('|'));
        assert!(rows.all(|line| [5, 8].contains(&line.matches('|').count())));
        assert_eq!(escape_start(escape("1. see https://a")), "1\\. see https:\\//a");
    }
}
