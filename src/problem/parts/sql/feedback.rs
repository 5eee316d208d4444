//! Judging what the driver reported, in words and small tables.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::answer::{Answer, Expected};
use super::compare::{self, Difference};
use super::driver::{Report, SqlError};
use super::value::{Row, Value};
use crate::digest::Digest;
use crate::judge::{Judgement, Symptom};
use crate::text::{printable, shorten};
use crate::verdict::Verdict;

const MOST_ROWS: usize = 8;
const MOST_COLUMNS: usize = 12;
const LONGEST_VALUE: usize = 40;
const LONGEST_LINE: usize = 200;

/// `run` kept to its limits. `file` is the student's own name for theirs.
pub fn judge(run: Judgement, file: &str, answer: &Answer, report: &Report) -> Judgement {
    if let Some(error) = &report.error {
        return failed(run, file, error);
    }
    if report.is_empty {
        return run.with(Verdict::Wa, "the file has no statement");
    }
    let found = match (answer, &report.result) {
        (Answer::Rows(_), None) => return run.with(Verdict::Wa, "it has no query that gives rows"),
        (Answer::Rows(expected), Some(given)) => {
            let subject = match report.queries {
                1 => "the result".into(),
                queries => format!("the last of its {queries} results"),
            };
            compare::rows(expected, given).map(|difference| (subject, difference))
        }
        (Answer::Tables(expected), _) => compare::tables(expected, &report.tables)
            .map(|(name, difference)| (format!("the table `{}`", cell(name)), difference)),
    };
    let Some((subject, difference)) = found else { return run };
    wrong(run, &subject, &difference)
}

/// `run` gave the right rows, and `report` has what else its query could have given.
pub fn judge_orders(run: Judgement, expected: &Expected, report: &Report) -> Judgement {
    let mut differences = report.other_orders.iter().filter_map(|other| compare::rows(expected, other));
    // Without a LIMIT of its own, the reference may have chosen among tied rows by chance too.
    if let Some(own) = differences.find(|own| expected.has_limit || matches!(own, Difference::Order { .. })) {
        return wrong(run, "it needs another sort key: with its ties in another order, the result", &own);
    }
    let backwards = report.backwards.as_ref().filter(|_| expected.holds_backwards);
    match backwards.and_then(|rows| compare::rows(expected, rows)) {
        Some(own) => {
            wrong(run, "it relies on how rows are stored: with the tables backwards, the result", &own)
        }
        None => run,
    }
}

fn wrong(run: Judgement, subject: &str, difference: &Difference) -> Judgement {
    let (words, table) = describe(difference);
    let symptom = Symptom::of_output(Digest::of(&(&words, values_of(difference))));
    let mut run = run.with(Verdict::Wa, format!("{subject} {words}")).showing(Some(symptom));
    run.remarks().detail.traceback = table;
    run
}

fn failed(run: Judgement, file: &str, SqlError { message, line, text }: &SqlError) -> Judgement {
    let [message, text] =
        [message, text].map(|own| shorten(&printable(own.trim()), LONGEST_LINE).into_owned());
    let mut run = run
        .with(Verdict::Rte, format!("line {line}: {message}"))
        .showing(Some(Symptom::of_rejection(&message)));
    run.remarks().detail.traceback = format!("{file}:{line}: {message}\n    {text}\n");
    run
}

/// Equal for students who have the same wrong rows, in whatever order.
fn values_of(difference: &Difference) -> Option<Digest> {
    let Difference::Rows { missing, extra, .. } = difference else { return None };
    let keys = missing.iter().chain(extra).map(|row| row.iter().map(Value::exact_key).collect_vec());
    Some(Digest::of(&keys.sorted().collect_vec()))
}

/// The rest of a sentence, and a table.
fn describe(difference: &Difference) -> (String, String) {
    match difference {
        Difference::MissingTable => ("is missing".into(), String::new()),
        Difference::ExtraTable => ("should not be there".into(), String::new()),
        Difference::Order { given, index } => {
            let line = |at: usize| line(&format!("row {}", at + 1), &given.rows[at]);
            let lines = (index.saturating_sub(1)..given.rows.len()).take(MOST_ROWS).map(line);
            let words = format!("has the right rows in a wrong order, from row {} on", index + 1);
            (words, aligned([heading(&given.columns)].into_iter().chain(lines).collect()))
        }
        Difference::Rows { given, width, missing, extra } => {
            let amounts = [(missing.len(), "missing row"), (extra.len(), "extra row")];
            let amounts = amounts.into_iter().filter(|(count, _)| *count > 0);
            let words = match given.columns.len() {
                own if own != *width => format!("has {}, and should have {width}", counted(own, "column")),
                _ => format!("has {}", amounts.map(|(count, noun)| counted(count, noun)).join(" and ")),
            };
            let mut lines = vec![heading(&given.columns)];
            for (label, rows) in [("missing", missing), ("extra", extra)] {
                lines.extend(rows.iter().take(MOST_ROWS).map(|row| line(label, row)));
                if rows.len() > MOST_ROWS {
                    lines.push(vec![label.into(), format!("({} more)", rows.len() - MOST_ROWS)]);
                }
            }
            (words, aligned(lines))
        }
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn heading(columns: &[String]) -> Vec<String> {
    cells("", columns.iter().cloned())
}

fn line(label: &str, row: &Row) -> Vec<String> {
    cells(label, row.iter().map(Value::to_string))
}

fn cells(label: &str, texts: impl ExactSizeIterator<Item = String>) -> Vec<String> {
    let rest = (texts.len() > MOST_COLUMNS).then(|| "...".to_owned());
    [label.to_owned()]
        .into_iter()
        .chain(texts.take(MOST_COLUMNS).map(|text| cell(&text)))
        .chain(rest)
        .collect()
}

fn cell(text: &str) -> String {
    printable(&shorten(text, LONGEST_VALUE)).into_owned()
}

fn aligned(lines: Vec<Vec<String>>) -> String {
    let widest =
        |column: usize| lines.iter().filter_map(|line| line.get(column)).map(|own| own.width()).max();
    let padded = |(column, text): (usize, &String)| {
        format!("{text}{}", " ".repeat(widest(column).unwrap_or(0) - text.width()))
    };
    lines
        .iter()
        .map(|line| line.iter().enumerate().map(padded).join(" | ").trim_end().to_owned() + "\n")
        .collect()
}
