//! Working the answers out, by running the reference's files.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

use super::answer::{Answer, Expected, Tie};
use super::compare;
use super::driver::{self, Job, Mode, Report, Rows};
use super::settings::{AnswerSource, Case, Database, Question, Ready, Sql};
use crate::data::Data;
use crate::digest::Digest;
use crate::engine::Engine;
use crate::fault::Fault;
use crate::files;
use crate::language::sources::{SourceFile, extension_of};
use crate::problem::{Prepared, Problem};
use crate::text::printable;
use crate::units::Size;
use crate::verdict::Verdict;

const SQLITE_HEADER: &[u8] = b"SQLite format 3\0";

impl From<Rows> for Expected {
    fn from(Rows { columns, rows, mut ties, has_limit }: Rows) -> Self {
        if ties.is_empty() {
            ties.push((rows.len(), rows.len()));
        }
        let mut rows = rows.into_iter();
        let mut start = 0;
        let tie = |(end, count): (usize, usize)| {
            let size = end - std::mem::replace(&mut start, end);
            Tie { rows: rows.by_ref().take(size).collect(), count }
        };
        Self {
            width: columns.len(),
            ties: ties.into_iter().map(tie).collect(),
            has_limit,
            holds_backwards: false,
            exact: None,
        }
    }
}

impl Sql {
    pub(super) fn prepare(&self, engine: &Engine, prepared: &Prepared) -> Result<Ready, Fault> {
        let problem = prepared.problem;
        let databases: Vec<_> =
            self.databases.iter().map(|file| database(engine, problem, file)).try_collect()?;
        let queries = self.questions.iter().filter_map(|question| match &question.source {
            AnswerSource::Query(file) => Some((question.file.as_str(), file)),
            AnswerSource::WorkedOut(_) => None,
        });
        let recipe = driver::recipe(engine, problem, &self.python, queries)?;
        let built = OnceLock::new();
        let answers = |question: &Question| -> Result<Vec<Answer>, Fault> {
            if let AnswerSource::WorkedOut(file) = &question.source {
                return Ok(serde_json::from_slice(&std::fs::read(&file.path)?).map_err(std::io::Error::from)?);
            }
            let key = Digest::of(&("answers", engine.key_of(&recipe), &question.file, &databases));
            if let Some(answers) = engine.cache.recall(key) {
                return Ok(answers);
            }
            let (program, _) = built.get_or_init(|| engine.build(&recipe)).as_ref().map_err(Fault::clone)?;
            let limits = prepared.generous_limits();
            let job = |database| Job { program, file: &question.file, database, mode: Mode::Answer, limits };
            let answers = work_out(engine, &databases.iter().map(job).collect_vec())?;
            engine.cache.remember(key, &answers);
            Ok(answers)
        };
        let case = |question| {
            let answers = answers(question)?;
            let json = serde_json::to_vec(&answers).map_err(std::io::Error::from)?;
            Ok(Case { answers, digest: Digest::of_bytes(&json), size: Size::bytes(json.len() as u64) })
        };
        let cases = engine.pool.install(|| self.questions.par_iter().map(case).collect());
        Ok(Ready { databases, cases })
    }
}

fn database(engine: &Engine, problem: &Problem, file: &SourceFile) -> Result<Database, Fault> {
    let is_script = files::start_of(&file.path, SQLITE_HEADER.len() as u64)? != SQLITE_HEADER;
    if is_script && extension_of(&file.name) != "sql" {
        return Err(Fault::problem(format!(
            "`{}` is neither a SQLite database nor a .sql script",
            file.name
        )));
    }
    for end in ["wal", "journal"] {
        let mut beside = file.path.clone().into_os_string();
        beside.push(format!("-{end}"));
        if std::fs::metadata(beside).is_ok_and(|beside| beside.len() > 0) {
            return Err(Fault::problem(format!(
                "`{0}` may lack changes that are still in `{0}-{end}`; close the program that has it open, or open and close it once",
                file.name
            )));
        }
    }
    let data = if is_script { driver::in_utf8(engine, problem, file)? } else { Data::of_file(&file.path)? };
    Ok(Database { name: file.name.clone(), data, is_script })
}

/// `jobs` has one file on each database. If it changes the tables of any, then it is judged by the tables of all.
fn work_out(engine: &Engine, jobs: &[Job]) -> Result<Vec<Answer>, Fault> {
    let reports: Vec<_> = jobs.iter().map(|job| report_of(engine, *job)).try_collect()?;
    if reports.iter().any(|report| report.has_written) {
        let mut answers = Vec::new();
        let mut has_changed = false;
        let mut only_adds = true;
        for job in jobs {
            let after = report_of(engine, Job { mode: Mode::Tables, ..*job })?.tables;
            let after = after.into_iter().map(|(name, rows)| (name, Expected::from(rows)));
            let before = report_of(engine, Job { mode: Mode::Before, ..*job })?.tables;
            let (mut kept, added): (BTreeMap<_, _>, _) =
                after.partition(|(name, _)| before.contains_key(name));
            only_adds &= compare::tables(&kept, &before).is_none();
            has_changed |= !only_adds || !added.is_empty();
            kept.extend(added);
            answers.push(Answer::Tables(kept));
        }
        if has_changed && only_adds && reports.iter().any(|report| report.result.is_some()) {
            return Err(Fault::problem(format!(
                "the reference's {} creates a table or view and has a query too, so either could be the answer; \
                 write CREATE TEMP for a helper, or else remove the query",
                jobs[0].file
            )));
        }
        if has_changed {
            return Ok(answers);
        }
    }
    let answers = reports.into_iter().map(|report| {
        let mut expected = Expected::from(report.result?);
        expected.exact = report.exact.map(|rows| Box::new(rows.into()));
        expected.holds_backwards =
            report.backwards.is_some_and(|own| compare::rows(&expected, &own).is_none());
        Some(Answer::Rows(expected))
    });
    answers.collect::<Option<_>>().ok_or_else(|| {
        Fault::problem(format!(
            "the reference's {} is no query and changes no table's rows, so nothing can be compared",
            jobs[0].file
        ))
    })
}

fn report_of(engine: &Engine, job: Job) -> Result<Report, Fault> {
    let (judgement, report) = job.run(engine, false)?;
    let why = match &report.error {
        Some(error) => format!("line {}: {}", error.line, printable(&error.message)),
        None if judgement.verdict != Verdict::Ac => judgement.message(),
        None => return Ok(report),
    };
    Err(Fault::problem(format!("the reference's {} fails on {}: {why}", job.file, job.database.name)))
}
