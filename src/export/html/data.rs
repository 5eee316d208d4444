//! [`Data`]: the report as the page's script reads it. `script/data.js` has the same types.
//!
//! Totals, diffs and findings are worked out here, so that the script repeats no rule. Runs are
//! arrays rather than objects, because there may be a hundred thousand of them.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use crate::export::diff::{self, Pair, SIGNS};
use crate::gradebook::{Author, Findings, Gradebook, ProblemTable, TableRow};
use crate::results::{
    Counterexample, Detail, Excerpt, File, GroupScore, Machine, Run, TestCommand, Toolchain,
};
use crate::sandbox::Level;
use crate::units::rounded;
use crate::verdict::Verdict;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Data<'a> {
    version: &'a str,
    graded_at: &'a str,
    sandbox: Level,
    machines: &'a [Machine],
    toolchains: &'a [Toolchain],
    warnings: &'a [String],
    sources: &'a BTreeMap<String, String>,
    verdicts: BTreeMap<Verdict, &'static str>,
    signs: [(char, &'static str); 3],
    max_total: f64,
    assignment: Option<&'a str>,
    manual_parts: Vec<&'a str>,
    students: Vec<Student<'a>>,
    findings: Vec<Findings<'a>>,
    problems: Vec<Problem<'a>>,
}

#[derive(Serialize)]
struct Student<'a> {
    id: &'a str,
    name: &'a str,
    stranger: bool,
    total: Option<f64>,
    manual: Vec<Manual>,
}

#[derive(Serialize)]
struct Manual {
    title: String,
    score: Option<f64>,
    explanation: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Problem<'a> {
    id: &'a str,
    title: String,
    terms: String,
    memory_limit_kib: u64,
    tests: Vec<Test<'a>>,
    catches: Findings<'a>,
    #[serde(rename = "entries", serialize_with = "table_rows")]
    table_rows: ProblemTable<'a>,
}

#[derive(Serialize)]
struct Test<'a> {
    name: &'a str,
    group: &'a str,
    visible: bool,
    is_case: bool,
    input: Option<&'a Excerpt>,
    command: Option<&'a TestCommand>,
    judged: usize,
    passed: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Program<'a> {
    id: &'a str,
    name: &'a str,
    /// Present for the problem's own programs.
    filed: Option<Filed<'a>>,
    language: Option<&'a str>,
    verdict: Verdict,
    score: Option<f64>,
    outcome: String,
    message: &'a str,
    slowest_ms: Option<f64>,
    limit_ms: f64,
    peak_kib: Option<u64>,
    flags: Vec<&'static str>,
    explanation: Vec<String>,
    notes: Vec<String>,
    hints: &'a [String],
    groups: &'a [GroupScore],
    compiler_output: &'a str,
    files: &'a [File],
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
struct Example<'a> {
    verdict: Verdict,
    message: &'a str,
    input: &'a str,
    diff: Vec<Pair>,
}

/// A run's verdict, CPU time, wall time and memory, then whatever else there is to say.
#[derive(Serialize)]
struct Cell<'a>(Verdict, f64, f64, u64, #[serde(skip_serializing_if = "Option::is_none")] Option<More<'a>>);

#[derive(Serialize)]
struct More<'a> {
    message: &'a str,
    close: bool,
    remeasured: bool,
    #[serde(flatten)]
    excerpts: Option<Excerpts<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Excerpts<'a> {
    Compared {
        diff: Vec<Pair>,
        stderr: &'a str,
        part: Option<&'a str>,
    },
    /// With only one side, or after a search, there is nothing to compare.
    Plain(&'a Detail),
}

pub fn of<'a>(book: &'a Gradebook) -> Data<'a> {
    let tables = book.tables();
    let mut verdicts = BTreeMap::new();
    for grading in tables.iter().flat_map(ProblemTable::table_rows).map(|table_row| table_row.grading) {
        let used = grading.tests.iter().map(|run| run.verdict).chain([grading.verdict]);
        verdicts.extend(used.map(|verdict| (verdict, verdict.in_words())));
    }
    for example in book.report.results.iter().filter_map(|row| row.counterexample.as_ref()) {
        verdicts.insert(example.verdict, example.verdict.in_words());
    }
    let students = book.standings.iter().map(|standing| Student {
        id: standing.id,
        name: standing.name,
        stranger: standing.is_stranger(),
        total: standing.total(),
        manual: (standing.manual.iter())
            .map(|mark| Manual { title: mark.title(), score: mark.score, explanation: mark.explanation() })
            .collect(),
    });
    Data {
        version: &book.report.version,
        graded_at: &book.report.graded_at,
        sandbox: book.report.sandbox,
        machines: &book.report.machines,
        toolchains: &book.report.toolchains,
        warnings: &book.report.warnings,
        sources: &book.report.sources,
        verdicts,
        signs: SIGNS,
        max_total: book.report.max_total(),
        assignment: book.report.assignment.as_ref().map(|terms| terms.name.as_str()),
        manual_parts: book.report.manual_parts().iter().map(|part| part.id.as_str()).collect(),
        students: students.collect(),
        findings: book.findings(&tables),
        problems: tables.into_iter().map(problem).collect(),
    }
}

fn problem(table: ProblemTable<'_>) -> Problem<'_> {
    let tests = table.columns.iter().map(|column| Test {
        name: column.name,
        group: column.group,
        visible: column.test.is_some_and(|test| test.visible),
        is_case: column.test.is_some_and(|test| test.is_case),
        input: column.test.and_then(|test| test.input.as_ref()),
        command: column.test.and_then(|test| test.command.as_ref()),
        judged: column.judged,
        passed: column.passed,
    });
    Problem {
        id: &table.problem.id,
        title: table.problem.title(),
        terms: table.problem.terms(),
        memory_limit_kib: table.problem.memory_limit_kib,
        tests: tests.collect(),
        catches: table.catches(),
        table_rows: table,
    }
}

/// Works out one program at a time, so that the class's diffs are never all in memory.
fn table_rows<S: Serializer>(table: &ProblemTable, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(table.table_rows().map(|table_row| program(table, table_row)))
}

fn program<'a>(table: &ProblemTable<'a>, table_row: &TableRow<'a>) -> Program<'a> {
    let grading = table_row.grading;
    let (filed, flags) = match table_row.author {
        Author::Setter(row) => {
            (Some(Filed { expected: &row.expected, as_expected: row.as_expected }), vec![])
        }
        Author::Student { mark, .. } => (None, mark.flags().collect()),
    };
    Program {
        id: table_row.id,
        name: table_row.name,
        filed,
        language: grading.language.as_deref(),
        verdict: grading.verdict,
        score: table_row.score.map(rounded),
        outcome: table_row.outcome(),
        message: &grading.message,
        slowest_ms: grading.slowest().map(|run| run.cpu_ms),
        limit_ms: table.problem.time_limit_for(grading.language.as_deref()),
        peak_kib: grading.peak().map(|size| size.as_kib()),
        flags,
        explanation: table_row.explanation(),
        notes: [table_row.caveats(), grading.notes.clone()].concat(),
        hints: &grading.hints,
        groups: &grading.groups,
        compiler_output: &grading.compiler_output,
        files: &grading.files,
        counterexample: table_row.row().and_then(|row| row.counterexample.as_ref()).map(example),
        runs: table.cells(table_row).into_iter().map(|run| run.map(cell)).collect(),
    }
}

fn example(example: &Counterexample) -> Example<'_> {
    let diff = diff::compare_whole(&example.expected, &example.output);
    Example { verdict: example.verdict, message: &example.message, input: &example.input, diff }
}

fn cell(run: &Run) -> Cell<'_> {
    let excerpts = run.detail.as_deref().map(|detail| match (&detail.expected, &detail.output) {
        (Some(expected), Some(output)) if !detail.searched => {
            let stderr = if detail.is_about_stderr() { "" } else { &detail.stderr };
            Excerpts::Compared { diff: diff::compare(expected, output), stderr, part: detail.part.as_deref() }
        }
        _ => Excerpts::Plain(detail),
    });
    let has_more = !run.message.is_empty() || run.close_to_limit || run.remeasured || excerpts.is_some();
    let more =
        More { message: &run.message, close: run.close_to_limit, remeasured: run.remeasured, excerpts };
    Cell(run.verdict, run.cpu_ms, run.wall_ms, run.memory_kib, has_more.then_some(more))
}
