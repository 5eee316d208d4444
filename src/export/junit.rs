//! A [`Gradebook`] as JUnit XML, which CI services display: a suite per submission, a case per run.

use std::io::Write;
use std::time::Duration;

use anyhow::Result;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use crate::gradebook::{Author, Gradebook, TableRow};
use crate::results::{Run, show_score};
use crate::text::{printable, printable_lines};
use crate::verdict::Verdict;

pub fn write(book: &Gradebook, out: &mut dyn Write) -> Result<()> {
    let name = if book.report.sandbox_warning().is_some() { "grader (without a sandbox)" } else { "grader" };
    let mut document = quick_junit::Report::new(name);
    for table in book.tables() {
        document.add_test_suites(table.table_rows().map(|table_row| suite(book, table_row)));
    }
    Ok(document.serialize(out)?)
}

fn suite(book: &Gradebook, table_row: &TableRow) -> TestSuite {
    let grading = table_row.grading;
    let name = printable(&format!("{}/{}", grading.problem, table_row.id)).into_owned();
    let mut suite = TestSuite::new(&name);
    suite.add_property(("sandbox", &*book.report.sandbox.to_string()));
    suite.add_property(("score", &*show_score(table_row.score)));
    if let Some(warning) = book.report.sandbox_warning() {
        suite.set_system_err(warning);
    }
    let cases = match table_row.author {
        // A wrong solution is meant to fail its tests, so only a surprise may turn a CI job red.
        Author::Setter(row) => {
            let message =
                format!("filed under {}, got {}. {}", row.expected, grading.verdict, grading.message);
            let success = TestCaseStatus::success();
            let failure = failure(grading.verdict, &message, "");
            vec![TestCase::new("as expected", if row.as_expected { success } else { failure })]
        }
        Author::Student { .. } if grading.tests.is_empty() => {
            let status = status(grading.verdict, &grading.message, &grading.compiler_output);
            vec![TestCase::new("submission", status)]
        }
        Author::Student { .. } => grading.tests.iter().map(case).collect(),
    };
    suite.set_time(cases.iter().filter_map(|case| case.time).fold(Duration::ZERO, Duration::saturating_add));
    for mut case in cases {
        case.set_classname(&name);
        suite.add_test_case(case);
    }
    suite
}

fn case(run: &Run) -> TestCase {
    let stderr = run.detail.as_ref().map(|detail| [&*detail.traceback, &detail.stderr].join("\n"));
    let stderr = stderr.as_deref().unwrap_or_default().trim_start_matches('\n');
    let mut case = TestCase::new(printable(&run.name), status(run.verdict, &run.message, stderr));
    case.set_time(Duration::try_from_secs_f64(run.cpu_ms / 1000.0).unwrap_or_default());
    case
}

fn status(verdict: Verdict, message: &str, log: &str) -> TestCaseStatus {
    match verdict {
        Verdict::Ac => TestCaseStatus::success(),
        Verdict::Skip => TestCaseStatus::skipped(),
        _ => failure(verdict, message, log),
    }
}

fn failure(verdict: Verdict, message: &str, log: &str) -> TestCaseStatus {
    let kind = if verdict == Verdict::Je { NonSuccessKind::Error } else { NonSuccessKind::Failure };
    let message = printable(if message.is_empty() { verdict.in_words() } else { message });
    let mut status = TestCaseStatus::non_success(kind);
    // Some services show only the element's body, so it repeats the message.
    status.set_description(format!("{message}\n{}", printable_lines(log)).trim_end());
    status.set_type(verdict.code()).set_message(message);
    status
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::export::fixture::{self, written};
    use crate::results::Report;

    /// The `type` of every element called `tag`, or else its text.
    fn found(report: &Report, tag: &str) -> Vec<String> {
        let text = written(|out| write(&Gradebook::of(report), out));
        let document = roxmltree::Document::parse(&text).unwrap();
        let elements = document.descendants().filter(|node| node.has_tag_name(tag));
        elements.map(|node| node.attribute("type").or(node.text()).unwrap_or_default().to_owned()).collect()
    }

    #[test]
    fn failures_errors_and_skips_are_told_apart_whatever_the_text() {
        for report in [fixture::class(), fixture::hostile()] {
            let failures = ["WA", "TLE", "PE", "RTE", "MLE", "CE", "TLE", "MISSING", "RTE"];
            assert_eq!(found(&report, "failure"), failures);
            assert_eq!(found(&report, "error"), ["JE"]);
            assert_eq!(found(&report, "skipped").len(), 1);
        }
    }

    #[test]
    fn a_solution_fails_only_if_it_is_not_as_filed() {
        assert_eq!(found(&fixture::verification(), "testcase").len(), 3);
        assert_eq!(found(&fixture::verification(), "failure"), ["WA"]);
    }
}
