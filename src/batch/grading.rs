//! Grading many programs: each [`Subject`] is built once for each part, and run on every item that has no result yet.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

use super::forbidden::{self, Inspection};
use super::joining::join;
use super::schedule::{build_and_run, work_on};
use super::scheduled::Scheduled;
use crate::digest::Digest;
use crate::engine::{Engine, Event, Work};
use crate::fault::Fault;
use crate::judge::{Judgement, Timing};
use crate::problem::parts::{GradingOptions, Part, Plan, Task};
use crate::problem::{Graded, Item, Subject};
use crate::verdict::Verdict;

/// Subjects are graded a wave at a time, which bounds the excerpts in memory and the open journals.
const RUNS_PER_WAVE: usize = 10_000;
const MOST_PER_WAVE: usize = 256;

/// One subject on one part.
struct Request<'a> {
    subject: Subject<'a>,
    part: &'a Part,
    items: Range<usize>,
    /// For a part that follows the runs: how those went.
    runs: Option<&'a Graded>,
}

pub fn grade_all(engine: &Engine, stage: &str, subjects: &[Subject]) -> Result<Vec<Graded>> {
    grade_with(engine, stage, subjects, GradingOptions::default())
}

pub(super) fn grade_with(
    engine: &Engine,
    stage: &str,
    subjects: &[Subject],
    options: GradingOptions,
) -> Result<Vec<Graded>> {
    let mut all = Vec::new();
    grade(engine, stage, subjects, options, |_, graded| all.push(graded))?;
    Ok(all)
}

/// Hands each subject's index and result to `consume`, in order.
pub fn grade(
    engine: &Engine,
    stage: &str,
    subjects: &[Subject],
    options: GradingOptions,
    mut consume: impl FnMut(usize, Graded),
) -> Result<()> {
    let Some(most_steps) = subjects.iter().map(|subject| most_work(subject).steps()).max() else {
        return Ok(());
    };
    engine.tell(Event::Grading(stage, subjects.iter().map(most_work).sum()));
    let jobs = engine.pool.current_num_threads();
    let wave_size = (RUNS_PER_WAVE / most_steps.max(1)).max(4 * jobs).min(MOST_PER_WAVE);
    for (number, wave) in subjects.chunks(wave_size).enumerate() {
        for (index, graded) in grade_admitted(engine, wave, options)?.into_iter().enumerate() {
            consume(number * wave_size + index, graded);
        }
    }
    Ok(())
}

fn most_work(subject: &Subject) -> Work {
    subject.prepared.parts.iter().map(|(part, items)| work_on(part, 1, items.len())).sum()
}

/// Grades a wave, and holds it to the problems' `forbid`.
fn grade_admitted(engine: &Engine, wave: &[Subject], options: GradingOptions) -> Result<Vec<Graded>> {
    let inspect = |own: &Subject| {
        forbidden::inspect(engine, own.prepared.problem, own.code).unwrap_or_else(Inspection::from)
    };
    let inspections: Vec<_> = engine.pool.install(|| wave.par_iter().map(inspect).collect());
    let mut subjects = Vec::new();
    for (subject, inspection) in wave.iter().zip(&inspections) {
        match inspection.fault {
            Some(_) => engine.tell(Event::Did(most_work(subject))),
            None => subjects.push(*subject),
        }
        subjects.extend(inspection.reduced.iter().map(|(code, _)| Subject { code, ..*subject }));
    }
    let mut results = grade_wave(engine, &subjects, options)?.into_iter();
    let mut next = || results.next().expect("each subject has a result");
    let result = |(subject, Inspection { fault, doubts, reduced }): (&Subject, Inspection)| {
        let mut graded = match fault {
            Some(fault) => engine.confine(fault)?.into(),
            None => next(),
        };
        if let Some((_, fault)) = reduced {
            graded = forbidden::settle(subject.prepared, graded, &next(), fault);
        }
        graded.doubts.extend(doubts);
        Ok(graded)
    };
    wave.iter().zip(inspections).map(result).collect()
}

/// The parts that follow the runs have a second round.
fn grade_wave(engine: &Engine, wave: &[Subject], options: GradingOptions) -> Result<Vec<Graded>> {
    // Each subject has its results by the number of their part.
    let mut results: Vec<BTreeMap<usize, Graded>> = vec![BTreeMap::new(); wave.len()];
    for follows_runs in [false, true] {
        let mut requests = Vec::new();
        let mut places = Vec::new();
        for (index, &subject) in wave.iter().enumerate() {
            for (number, (part, items)) in subject.prepared.parts.iter().enumerate() {
                if part.follows_runs() != follows_runs {
                    continue;
                }
                // The runs are a problem's first part.
                requests.push(Request { subject, part, items: items.clone(), runs: results[index].get(&0) });
                places.push((index, number));
            }
        }
        for ((index, number), graded) in places.into_iter().zip(grade_requests(engine, &requests, options)?) {
            results[index].insert(number, graded);
        }
    }
    let joined = |(subject, parts): (&Subject, BTreeMap<_, _>)| {
        join(subject.prepared, parts.into_values().collect(), options.fails_fast)
    };
    Ok(wave.iter().zip(results).map(joined).collect())
}

/// Equal programs share a task. Their notes can still differ.
fn grade_requests(engine: &Engine, requests: &[Request], options: GradingOptions) -> Result<Vec<Graded>> {
    let planned: Vec<_> =
        engine.pool.install(|| requests.par_iter().map(|own| own.plan(engine, options)).collect());
    let mut tasks = Vec::new();
    let mut known = HashMap::new();
    let mut outlines = Vec::new();
    for (request, planned) in requests.iter().zip(planned) {
        let Subject { prepared, limits, only, .. } = request.subject;
        let (task, outline) = planned.or_else(|fault| anyhow::Ok((None, engine.confine(fault)?.into())))?;
        let index = task.map(|task| {
            let key =
                Digest::of(&(task.program_key, limits, only, &prepared.problem.id, request.items.start));
            *known.entry(key).or_insert_with(|| {
                tasks.push(task);
                tasks.len() - 1
            })
        });
        outlines.push((index, outline));
    }
    let most: Work = requests.iter().map(|own| work_on(own.part, 1, own.items.len())).sum();
    let needed =
        tasks.iter().map(|own| work_on(own.part, 1, own.batches.iter().map(|batch| batch.items.len()).sum()));
    engine.tell(Event::Did(most.without(needed.sum())));
    build_and_run(engine, &tasks)?;
    let results: Vec<_> =
        engine.pool.install(|| tasks.into_par_iter().map(Scheduled::finish).collect::<Result<_>>())?;
    let graded = |(index, outline): (Option<usize>, Graded)| match index.map(|index| results[index].clone()) {
        Some(own) => Graded { notes: [outline.notes, own.notes].concat(), ..own },
        None => outline,
    };
    Ok(outlines.into_iter().map(graded).collect())
}

impl<'a> Request<'a> {
    /// Its task if it needs one, and what is known of its result without a run.
    fn plan(
        &self,
        engine: &'a Engine,
        options: GradingOptions,
    ) -> Result<(Option<Scheduled<'a>>, Graded), Fault> {
        let Subject { prepared, code, only, .. } = self.subject;
        let items = &prepared.items[self.items.clone()];
        let runs = self.runs.map(|runs| runs.outcome.clone()).transpose()?.unwrap_or_default();
        let is_chosen =
            |index: &usize| only.is_none_or(|only| only.binary_search(&(self.items.start + index)).is_ok());
        let has_stopped = options.fails_fast && runs.iter().any(|run| run.verdict.is_failure());
        let due: Vec<_> =
            items.iter().positions(|item| item.fault.is_none() && !has_stopped).filter(is_chosen).collect();
        // A part that can mark no one is not built, since its fault may be why a build fails.
        if due.is_empty() {
            let unrun = |item: &Item| {
                item.fault.as_ref().map_or(Judgement::without_run(Verdict::Skip, ""), Judgement::of_fault)
            };
            return Ok((None, items.iter().map(unrun).collect_vec().into()));
        }
        if let Some(reason) = code.sources().and_then(|sources| prepared.problem.admission.objection(sources))
        {
            return Err(Fault::rejected(reason));
        }
        let Plan { recipe, notes } = self.part.stages().plan(engine, prepared.problem, code)?;
        let task =
            Task { engine, subject: self.subject, items, recipe, runs, options, timing: Timing::default() };
        Ok((Some(Scheduled::new(self.part, task, due)?), Graded { notes, ..Vec::new().into() }))
    }
}
