//! [`Data`]: the report as the page's script reads it. `script/data.js` has the same types.
//!
//! Totals, diffs and findings come ready-made, so that the script repeats no rule.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Serialize, Serializer};

use super::program::{self, Changes, Program};
use super::sources::Sources;
use crate::export::diff::SIGNS;
use crate::export::show_command::ShowCommand;
use crate::gradebook::{Findings, Gradebook, ProblemTable, Standing};
use crate::mistakes::{self, Group};
use crate::notice::Warning;
use crate::results::{Machine, Report, TestCommand, Toolchain, quoted};
use crate::sandbox::Level;
use crate::verdict::Verdict;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Data<'a> {
    version: &'a str,
    graded_at: &'a str,
    sandbox: Level,
    machines: &'a [Machine],
    toolchains: &'a [Toolchain],
    faults: &'a [String],
    warnings: Vec<Warning>,
    #[serde(flatten)]
    sources: Sources<'a>,
    verdicts: BTreeMap<Verdict, &'static str>,
    signs: [(char, &'static str); 3],
    show_command: String,
    max_total: f64,
    due: Option<String>,
    manual_parts: Vec<&'a str>,
    students: Vec<Student<'a>>,
    findings: Vec<Findings<'a>>,
    problems: Vec<Problem<'a>>,
}

#[derive(Serialize)]
struct Student<'a> {
    id: &'a str,
    name: &'a str,
    email: Option<&'a str>,
    group: Option<&'a str>,
    stranger: bool,
    excused: bool,
    total: Option<f64>,
    manual: Vec<Manual>,
}

#[derive(Serialize)]
struct Manual {
    title: String,
    score: Option<f64>,
    /// A mark that has been entered is unknown too while the student's lateness is.
    waiting: bool,
    flags: Vec<&'static str>,
    notes: Vec<String>,
    explanation: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Problem<'a> {
    id: &'a str,
    title: String,
    summary: String,
    memory_limit_kib: u64,
    faults: &'a [String],
    tests: Vec<Test<'a>>,
    catches: Findings<'a>,
    mistakes: Vec<Mistake>,
    programs: Programs<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Test<'a> {
    name: &'a str,
    shell_word: String,
    group: &'a str,
    visible: bool,
    is_case: bool,
    /// The text of the input's start under the key "", and that of each failed case under its number.
    inputs: BTreeMap<&'a str, String>,
    command: Option<&'a TestCommand>,
    faults: &'a [String],
    judged: usize,
    passed: usize,
}

#[derive(Serialize)]
struct Mistake {
    key: String,
    summary: String,
    students: Vec<String>,
    typical: String,
}

/// Works out one program at a time, so that the class's diffs are never all in memory.
struct Programs<'a> {
    report: &'a Report,
    table: ProblemTable<'a>,
    changes: Changes<'a>,
}

impl Serialize for Programs<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { report, table, changes } = self;
        serializer
            .collect_seq(table.table_rows().map(|table_row| Program::of(report, table, table_row, changes)))
    }
}

pub fn of<'a>(book: &'a Gradebook, report_path: &Path) -> Data<'a> {
    let report = book.report;
    let tables = book.tables();
    let mut verdicts = BTreeMap::new();
    for grading in report.gradings() {
        let used = grading.tests.iter().map(|run| run.verdict).chain([grading.verdict]);
        verdicts.extend(used.map(|verdict| (verdict, verdict.in_words())));
    }
    for example in report.results.iter().filter_map(|row| row.counterexample.as_ref()) {
        verdicts.insert(example.verdict, example.verdict.in_words());
    }
    let changes = program::changes(report);
    Data {
        version: &report.version,
        graded_at: &report.graded_at,
        sandbox: report.sandbox,
        machines: &report.machines,
        toolchains: &report.toolchains,
        faults: &report.faults,
        warnings: report.warnings.warnings(),
        sources: Sources::of(report),
        verdicts,
        signs: SIGNS,
        show_command: ShowCommand::new(report, Some(report_path)).start,
        max_total: report.max_total(),
        due: report.assignment.as_ref().and_then(|terms| Some(terms.timezone.show(terms.due?))),
        manual_parts: report.manual_parts().map(|part| part.id.as_str()).collect(),
        students: book.standings.iter().map(|standing| student(standing, &changes)).collect(),
        findings: book.findings(&tables),
        problems: tables.into_iter().map(|table| problem(book, table)).collect(),
    }
}

fn student<'a>(standing: &Standing<'a>, changes: &Changes) -> Student<'a> {
    let manual = standing.manual.iter().map(|mark| {
        let change = changes.get(&(standing.id, &mark.part.id)).copied();
        Manual {
            title: mark.title(),
            score: mark.score,
            waiting: mark.is_waiting(),
            flags: change.map(|_| "changed").into_iter().chain(program::note_flag(mark.entries)).collect(),
            notes: Vec::from_iter(change.map(program::change_note)),
            explanation: mark.explanation(),
        }
    });
    Student {
        id: standing.id,
        name: standing.name,
        email: standing.student.and_then(|student| student.email.as_deref()),
        group: standing.problem_marks().find_map(|mark| mark.row.submitted.group.as_deref()),
        stranger: standing.is_stranger(),
        excused: standing.is_excused(),
        total: standing.total(),
        manual: manual.collect(),
    }
}

fn problem<'a>(book: &Gradebook<'a>, table: ProblemTable<'a>) -> Problem<'a> {
    let tests = table.columns.iter().map(|column| {
        let start = column.test.and_then(|test| Some(("", test.input.as_ref()?)));
        let cases = column.test.iter().flat_map(|test| &test.cases).map(|(number, case)| (&**number, case));
        Test {
            name: column.name,
            shell_word: quoted(column.name),
            group: column.group,
            visible: column.test.is_some_and(|test| test.visible),
            is_case: column.test.is_some_and(|test| test.is_case),
            inputs: start.into_iter().chain(cases).map(|(key, input)| (key, input.with_ellipses())).collect(),
            command: column.test.and_then(|test| test.command.as_ref()),
            faults: column.test.map_or(&[], |test| &test.faults),
            judged: column.judged,
            passed: column.passed,
        }
    });
    let problem = table.problem;
    Problem {
        id: &problem.id,
        title: problem.title(),
        summary: problem.summary(),
        memory_limit_kib: problem.memory_limit_kib,
        faults: &problem.faults,
        tests: tests.collect(),
        catches: table.catches(),
        mistakes: mistakes::groups(book.report, &problem.id).into_iter().map(mistake).collect(),
        programs: Programs { report: book.report, table, changes: program::changes(book.report) },
    }
}

fn mistake(Group { key, summary, students, typical, .. }: Group) -> Mistake {
    Mistake { key, summary, students, typical }
}
