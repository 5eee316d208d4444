//! Grading queries: each question's file runs on one database after another, until it fails.

use anyhow::{Context, Result};
use itertools::Itertools;

use super::answer::{Answer, Expected};
use super::driver::{self, Job, Mode, Report};
use super::settings::{Case, Database, Question, Sql};
use super::{compare, feedback};
use crate::digest::Digest;
use crate::engine::Engine;
use crate::fault::Fault;
use crate::files;
use crate::judge::{Judgement, Limits, Remarks};
use crate::language::Executable;
use crate::language::sources::{SourceFile, stem_of};
use crate::problem::parts::{Plan, Stages, Task};
use crate::problem::{Code, Graded, Item, Prepared, Problem};
use crate::score::CreditRule;
use crate::text::printable;
use crate::verdict::Verdict;

impl Stages for Sql {
    fn list(&self, engine: &Engine, prepared: &mut Prepared) -> Result<Vec<Item>> {
        let ready = match self.ready.get() {
            Some(ready) => Ok(ready),
            None => self.prepare(engine, prepared).map(|ready| self.ready.get_or_init(|| ready)),
        };
        let total: f64 = self.questions.iter().map(|question| question.weight).sum();
        let item = |(index, question): (usize, &Question)| {
            let case = ready.clone().and_then(|ready| ready.cases[index].as_ref().map_err(Fault::clone));
            let points = if question.weight > 0.0 { self.points * question.weight / total } else { 0.0 };
            Ok(Item {
                name: format!("{}/{}", self.name, printable(stem_of(&question.file))),
                public_name: None,
                id: question.file.clone(),
                group: self.name.clone(),
                visible: self.is_visible,
                credit: CreditRule::UpTo(points),
                test: None,
                fault: case.err().map(|fault| engine.confine(fault)).transpose()?,
            })
        };
        self.questions.iter().enumerate().map(item).collect()
    }

    fn plan(&self, engine: &Engine, problem: &Problem, code: &Code) -> Result<Plan, Fault> {
        let files = self.questions.iter().filter_map(|own| Some((own.file.as_str(), file_for(own, code)?)));
        let mut plan = Plan::from(driver::recipe(engine, problem, &self.python, files)?);
        if self.withheld > 0 {
            plan.notes.push("Grading also runs each query on other data, in tables of the same kind.".into());
        }
        Ok(plan)
    }

    fn key(&self, task: &Task, batch: &[usize]) -> Result<Digest, Fault> {
        let question = &self.questions[batch[0]];
        let own_name = file_for(question, task.subject.code).map(|file| &file.name);
        let (databases, case) = self.case(batch[0])?;
        Ok(Digest::of(&(&question.file, own_name, databases, case.digest, limits_of(task, batch[0], case))))
    }

    fn judge(&self, task: &Task, program: &Executable, batch: &[usize]) -> Result<Vec<Judgement>> {
        let judge =
            |&item: &usize| self.judge_case(task, program, item).or_else(|error| task.judge_error(error));
        batch.iter().map(judge).collect()
    }

    fn finish(&self, _: &Task, graded: Graded) -> Result<Graded> {
        Ok(graded)
    }
}

impl Sql {
    pub(super) fn case(&self, index: usize) -> Result<(&[Database], &Case)> {
        let ready = self.ready.get().context("the suite's answers are not worked out")?;
        Ok((&ready.databases, ready.cases[index].as_ref().map_err(Fault::clone)?))
    }

    fn judge_case(&self, task: &Task, program: &Executable, index: usize) -> Result<Judgement> {
        let question = &self.questions[index];
        let Some(own) = file_for(question, task.subject.code) else {
            return Ok(Judgement::without_run(Verdict::Wa, format!("`{}` was not handed in", question.file)));
        };
        let (databases, case) = self.case(index)?;
        let mut passes = Vec::new();
        for (database, answer) in databases.iter().zip(&case.answers) {
            let mode = match answer {
                Answer::Rows(_) => Mode::Rows,
                Answer::Tables(_) => Mode::Tables,
            };
            let job =
                Job { program, file: &question.file, database, mode, limits: limits_of(task, index, case) };
            let (mut run, report) = job.run(task.engine, task.options.runs_alone)?;
            if run.verdict == Verdict::Ac {
                run = judge_report(task, job, &own.name, answer, run, &report)?;
            }
            match run.verdict {
                Verdict::Ac => passes.push(run),
                _ if passes.is_empty() => return Ok(run),
                _ => return Ok(withheld(run, &databases[0], database)),
            }
        }
        let memory = passes.iter().map(|run| run.memory).max().unwrap_or_default();
        let slowest = passes.into_iter().sorted_by_key(|run| run.cpu).next_back();
        Ok(Judgement { memory, ..slowest.context("the suite has no database")? })
    }
}

/// `run` kept to its limits. `file` is the student's own name for theirs.
fn judge_report(
    task: &Task,
    job: Job,
    file: &str,
    answer: &Answer,
    run: Judgement,
    report: &Report,
) -> Result<Judgement> {
    let mut judged = feedback::judge(run.clone(), file, answer, report);
    let expected = match answer {
        Answer::Rows(expected) if expected.is_ordered() => expected,
        _ => return Ok(judged),
    };
    if judged.verdict == Verdict::Ac {
        judged = check_order(task, job, expected, judged)?;
    }
    let is_right = judged.verdict == Verdict::Wa && is_right_if_exact(task, job, expected, &run)?;
    Ok(if is_right { run } else { judged })
}

/// Rounding error in a student's sort key may part rows that tie, so that their next key is never used.
fn is_right_if_exact(task: &Task, job: Job, expected: &Expected, run: &Judgement) -> Result<bool> {
    let limits = task.subject.prepared.generous_limits();
    let (_, report) = Job { mode: Mode::Exact, limits, ..job }.run(task.engine, task.options.runs_alone)?;
    let has_rows = report.exact.as_ref().is_some_and(|rows| compare::rows(expected, rows).is_none());
    Ok(has_rows
        && report.error.is_none()
        && feedback::judge_orders(run.clone(), expected, &report).verdict == Verdict::Ac)
}

/// The rows may be in the right order by chance. Finding out is our work, so it is not on the student's time.
fn check_order(task: &Task, job: Job, expected: &Expected, run: Judgement) -> Result<Judgement> {
    let limits = task.subject.prepared.generous_limits();
    let (check, report) =
        Job { mode: Mode::Orders, limits, ..job }.run(task.engine, task.options.runs_alone)?;
    if check.verdict != Verdict::Ac || report.error.is_some() {
        let words = "its rows are right, but it failed when it ran again to show whether it fixes their order; read \
            the query, and give a `score`";
        return Ok(run.with(Verdict::Je, words));
    }
    Ok(feedback::judge_orders(run, expected, &report))
}

/// Of the files with the question's name, the one nearest to the top.
fn file_for<'a>(question: &Question, code: &'a Code) -> Option<&'a SourceFile> {
    let has_name =
        |file: &&SourceFile| files::name_of(file.name.as_ref()).eq_ignore_ascii_case(&question.file);
    let order = |file: &&SourceFile| (file.name.matches('/').count(), !file.name.ends_with(&question.file));
    code.sources()?.files.iter().filter(has_name).min_by_key(order)
}

/// Rows, and errors that quote a value, would give a later database away. Staff still read what went wrong.
fn withheld(run: Judgement, first: &Database, database: &Database) -> Judgement {
    let remarks = Remarks {
        words: format!("it is right on {}, but not on a hidden database", first.name),
        private_words: format!("on {}, {}", database.name, run.message()),
        symptom: run.symptom().cloned(),
        ..Remarks::default()
    };
    Judgement { remarks: Some(remarks.into()), ..run }
}

/// The output limit grows with the answers, since the driver prints whole tables.
fn limits_of(task: &Task, item: usize, case: &Case) -> Limits {
    let prepared = task.subject.prepared;
    let limits = prepared.with_wall(task.subject.limits, prepared.wall_of(&task.items[item]));
    Limits { output: limits.output.max(case.size + case.size), ..limits }
}
