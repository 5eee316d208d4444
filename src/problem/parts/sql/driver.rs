//! [`Job`]: one run of the driver, which runs one file on a fresh copy of one database.

use std::collections::BTreeMap;
use std::fs::File;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::settings::Database;
use super::value::Row;
use crate::data::Data;
use crate::engine::Engine;
use crate::fault::Fault;
use crate::judge::{Judgement, Limits, RunSpec, TestSpec, WORK_QUOTA};
use crate::language::sources::SourceFile;
use crate::language::{BuildInput, Executable, Language, Placeholders, Recipe};
use crate::problem::Problem;
use crate::sandbox::{Command, Sandbox};
use crate::source::plain_text;
use crate::verdict::Verdict;

const MAIN: &str = ".grader/driver.py";
const DATABASE: &str = "database";
const FILES: [(&str, &str); 7] = [
    (MAIN, include_str!("python/grader_sql.py")),
    (".grader/grader_backwards.py", include_str!("python/grader_backwards.py")),
    (".grader/grader_noise.py", include_str!("python/grader_noise.py")),
    (".grader/grader_orders.py", include_str!("python/grader_orders.py")),
    (".grader/grader_rules.py", include_str!("python/grader_rules.py")),
    (".grader/grader_statements.py", include_str!("python/grader_statements.py")),
    (".grader/grader_ties.py", include_str!("python/grader_ties.py")),
];

/// What the driver is to report.
#[derive(Clone, Copy, derive_more::Display)]
#[display(rename_all = "lowercase")]
pub enum Mode {
    /// The rows of the last query. The database's own tables may not be changed.
    Rows,
    /// Other rows, or orders of them, that the last query could give just as well.
    Orders,
    /// Its rows and those others, if it would give them otherwise without the rounding error in its sort keys.
    Exact,
    /// The tables before the file has run.
    Before,
    /// The tables after it.
    Tables,
    /// For the reference: the rows of the last query, in groups that tie.
    Answer,
}

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub program: &'a Executable,
    pub file: &'a str,
    pub database: &'a Database,
    pub mode: Mode,
    pub limits: Limits,
}

/// One line of the driver's output.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Event {
    Result(Vec<String>),
    Table(String, Vec<String>),
    Rows(Vec<Row>),
    Tie(usize),
    HasLimit(bool),
    WereExact(IgnoredAny),
    OtherOrder(Vec<Row>),
    Backwards(Vec<Row>),
    Wrote(bool),
    Empty(bool),
    Error(SqlError),
    OutOfMemory(bool),
}

#[derive(Deserialize)]
pub struct SqlError {
    pub message: String,
    pub line: usize,
    /// The text of that line.
    pub text: String,
}

#[derive(Default)]
pub struct Rows {
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
    /// For an answer: where each group of rows that tie ends, and how many of them the query gives.
    pub ties: Vec<(usize, usize)>,
    /// For an answer: whether the outermost query has both ORDER BY and LIMIT.
    pub has_limit: bool,
}

#[derive(Default)]
pub struct Report {
    /// That of the last query.
    pub result: Option<Rows>,
    /// What it gives without the rounding error in its sort keys, if that makes more of them tie.
    pub exact: Option<Rows>,
    pub other_orders: Vec<Rows>,
    /// What the last query gives if the tables hold their rows in the opposite order.
    pub backwards: Option<Rows>,
    pub queries: usize,
    /// With the views, by their names in lower case.
    pub tables: BTreeMap<String, Rows>,
    pub has_written: bool,
    /// Whether the file has nothing but comments.
    pub is_empty: bool,
    pub error: Option<SqlError>,
    is_out_of_memory: bool,
}

/// The driver, with each file under the name of its question.
pub fn recipe<'a>(
    engine: &Engine,
    problem: &Problem,
    python: &Language,
    files: impl IntoIterator<Item = (&'a str, &'a SourceFile)>,
) -> Result<Recipe, Fault> {
    let mut input = BuildInput::new(engine.toolchain(python)?, problem.build_limits);
    input.files.extend(FILES.map(|(name, text)| (name.into(), Data::from_bytes(text.as_bytes()))));
    input.supplied.extend(FILES.map(|(name, _)| name.into()));
    for (name, file) in files {
        input.files.insert(name.into(), in_utf8(engine, problem, file)?);
    }
    Ok(Recipe::Files(input))
}

pub fn in_utf8(engine: &Engine, problem: &Problem, file: &SourceFile) -> Result<Data> {
    let bytes = std::fs::read(&file.path).with_context(|| format!("cannot read {}", file.name))?;
    Data::stored(plain_text(&bytes, problem.encoding).text.as_bytes(), &engine.scratch)
}

impl Job<'_> {
    /// The judgement is AC if the run kept to its limits, and only then does the report hold anything.
    /// A time-out is measured again alone, as a test's is.
    pub fn run(&self, engine: &Engine, is_alone: bool) -> Result<(Judgement, Report)> {
        if !is_alone {
            let first = engine.workers.together(|worker| self.run_in(&mut worker.sandbox))?;
            if !matches!(first.0.verdict, Verdict::Tle | Verdict::Je) {
                return Ok(first);
            }
        }
        let (judgement, report) = engine.workers.alone(|worker| self.run_in(&mut worker.sandbox))?;
        Ok((Judgement { remeasured: !is_alone, ..judgement }, report))
    }

    fn run_in(&self, sandbox: &mut Sandbox) -> Result<(Judgement, Report)> {
        let Self { program, database, limits, .. } = *self;
        let quota = WORK_QUOTA.with_room_for([(DATABASE, database.data.size)]);
        program.install(&[DATABASE.into()], sandbox, quota)?;
        sandbox.stage(DATABASE, &mut database.data.reader()?)?;
        let toolchain = &program.toolchain;
        let placeholders = &Placeholders { main: MAIN, ..Placeholders::new(limits.memory) };
        let mut args = toolchain.fill(&toolchain.language.run, placeholders);
        let form = if database.is_script { "script" } else { "file" };
        args.extend([self.mode.to_string(), self.file.into(), DATABASE.into(), form.into()]);
        let mut command = Command::new(args, toolchain.environment(placeholders), limits.in_sandbox(true));
        toolchain.allow_warm_start(&mut command, ["json", "sqlite3", "typing"].map(String::from).into(), &[]);
        let mut output = Vec::new();
        let outcome = sandbox.run(&command, &File::open("/dev/null")?, &mut output)?;
        let spec = RunSpec { test: &TestSpec::default(), limits, checker: None, interactor: None };
        let judgement = spec.judge_ending(program, &outcome, None);
        let mut report = Report::default();
        let judgement = match judgement.verdict {
            Verdict::Ac => {
                report = Report::of(&output)?;
                judgement
            }
            // The driver reports every error of the file's, so a crash is no fault of a student's.
            Verdict::Rte => {
                let words = format!("SQLite could not be run: {}", judgement.public_message());
                judgement.with(Verdict::Je, words)
            }
            _ => judgement,
        };
        if report.is_out_of_memory {
            let words = format!("SQLite ran out of memory; the limit is {}", limits.memory);
            return Ok((judgement.with(Verdict::Mle, words), Report::default()));
        }
        Ok((judgement, report))
    }
}

impl Report {
    fn of(output: &[u8]) -> Result<Self> {
        let mut report = Self::default();
        let mut table = None;
        for event in serde_json::Deserializer::from_slice(output).into_iter() {
            match event.context("the SQL driver's output cannot be read")? {
                Event::Result(columns) => {
                    report.result = Some(Rows { columns, ..Rows::default() });
                    report.exact = None;
                    report.other_orders.clear();
                    report.backwards = None;
                    report.queries += 1;
                }
                Event::Table(name, columns) => {
                    report.tables.insert(name.clone(), Rows { columns, ..Rows::default() });
                    table = Some(name);
                }
                Event::Rows(rows) => report.latest(table.as_ref())?.rows.extend(rows),
                Event::Tie(given) => {
                    let own = report.latest(None)?;
                    own.ties.push((own.rows.len(), given));
                }
                Event::HasLimit(has_limit) => report.latest(None)?.has_limit = has_limit,
                Event::WereExact(_) => {
                    let next = report.result_with(Vec::new())?;
                    report.exact = report.result.replace(next);
                }
                Event::OtherOrder(rows) => {
                    let other = report.result_with(rows)?;
                    report.other_orders.push(other);
                }
                Event::Backwards(rows) => report.backwards = Some(report.result_with(rows)?),
                Event::Wrote(has_written) => report.has_written = has_written,
                Event::Empty(is_empty) => report.is_empty = is_empty,
                Event::Error(error) => report.error = Some(error),
                Event::OutOfMemory(is_so) => report.is_out_of_memory = is_so,
            }
        }
        Ok(report)
    }

    /// The last query's columns, with other rows.
    fn result_with(&mut self, rows: Vec<Row>) -> Result<Rows> {
        Ok(Rows { columns: self.latest(None)?.columns.clone(), rows, ..Rows::default() })
    }

    fn latest(&mut self, table: Option<&String>) -> Result<&mut Rows> {
        let rows = table.map_or(self.result.as_mut(), |name| self.tables.get_mut(name));
        rows.context("the SQL driver gave rows before their columns")
    }
}
