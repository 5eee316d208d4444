//! Grading many programs: each [`Subject`] is built once for each part, and run on every item that has no result yet.

use std::collections::HashMap;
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

impl Engine {
    pub fn grade_all(&self, stage: &str, subjects: &[Subject]) -> Result<Vec<Graded>> {
        let mut all = Vec::new();
        self.grade(stage, subjects, GradingOptions::default(), |_, graded| all.push(graded))?;
        Ok(all)
    }

    /// Hands each subject's index and result to `consume`, in order.
    pub fn grade(
        &self,
        stage: &str,
        subjects: &[Subject],
        options: GradingOptions,
        mut consume: impl FnMut(usize, Graded),
    ) -> Result<()> {
        let Some(most_steps) = subjects.iter().map(|subject| most_work(subject).steps()).max() else {
            return Ok(());
        };
        self.tell(Event::Grading(stage, subjects.iter().map(most_work).sum()));
        let jobs = self.pool.current_num_threads();
        let wave_size = (RUNS_PER_WAVE / most_steps.max(1)).max(4 * jobs).min(MOST_PER_WAVE);
        for (number, wave) in subjects.chunks(wave_size).enumerate() {
            for (index, graded) in grade_admitted(self, wave, options)?.into_iter().enumerate() {
                consume(number * wave_size + index, graded);
            }
        }
        Ok(())
    }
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
        subjects.extend(inspection.trial.iter().map(|(code, _)| Subject { code, ..*subject }));
    }
    let mut results = grade_wave(engine, &subjects, options)?.into_iter();
    let mut next = || results.next().expect("each subject has a result");
    let result = |(subject, Inspection { fault, doubts, trial }): (&Subject, Inspection)| {
        let mut graded = match fault {
            Some(fault) => engine.confine(fault)?.into(),
            None => next(),
        };
        if let Some((_, fault)) = trial {
            graded = forbidden::settle(subject.prepared, graded, &next(), fault);
        }
        graded.doubts.extend(doubts);
        Ok(graded)
    };
    wave.iter().zip(inspections).map(result).collect()
}

fn grade_wave(engine: &Engine, wave: &[Subject], options: GradingOptions) -> Result<Vec<Graded>> {
    let first = grade_parts(engine, wave, None, options)?;
    let following = grade_parts(engine, wave, Some(&first), options)?;
    let joined = |(subject, first, following): (&Subject, Vec<Option<Graded>>, Vec<_>)| {
        let parts = first.into_iter().zip(following).filter_map(|(first, following)| first.or(following));
        join(subject.prepared, parts.collect(), options.fails_fast)
    };
    Ok(itertools::izip!(wave, first, following).map(joined).collect())
}

/// For each subject and each of its problem's parts, the result if that part has been graded.
type Results = Vec<Vec<Option<Graded>>>;

/// Grades the parts that follow the runs if the `first` results are given, and else the others.
fn grade_parts(
    engine: &Engine,
    wave: &[Subject],
    first: Option<&Results>,
    options: GradingOptions,
) -> Result<Results> {
    let is_now = |part: &Part| part.follows_runs() == first.is_some();
    let mut requests = Vec::new();
    for (index, &subject) in wave.iter().enumerate() {
        let parts = &subject.prepared.parts;
        let of_runs = parts.iter().position(|(part, _)| matches!(part, Part::Runs));
        let runs = first.zip(of_runs).and_then(|(first, of_runs)| first[index][of_runs].as_ref());
        let parts = parts.iter().filter(|(part, _)| is_now(part));
        requests.extend(parts.map(|(part, items)| Request { subject, part, items: items.clone(), runs }));
    }
    let mut results = grade_requests(engine, &requests, options)?.into_iter();
    let mut of_subject = |subject: &Subject| {
        subject
            .prepared
            .parts
            .iter()
            .map(|(part, _)| if is_now(part) { results.next() } else { None })
            .collect()
    };
    Ok(wave.iter().map(&mut of_subject).collect())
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
