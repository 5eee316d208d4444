//! [`SuiteSpec`]: the cases to run, and the passes that it takes to give each a fair result.

use std::collections::HashMap;

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;

use super::launch::Launch;
use super::listing::Listing;
use super::pass::{Job, Pass, not_run};
use super::{Framework, driven, reported};
use crate::judge::fair::{MOST_RUNS_ALONE, is_within_noise, was_stopped_too_soon};
use crate::judge::{Judged, Judgement, Limits, Timing, Worker, Workers};
use crate::language::Executable;
use crate::verdict::Verdict;

/// The cache hashes it whole. The suite's files are part of the program.
#[derive(Serialize)]
pub struct SuiteSpec<'a> {
    /// Their ids, in the order in which they run.
    pub cases: Vec<&'a str>,
    pub launch: Launch,
    pub limits: Limits,
}

impl SuiteSpec<'_> {
    /// A judgement for each case.
    pub fn judge(&self, program: &Executable, workers: &Workers, timing: &Timing) -> Result<Vec<Judgement>> {
        self.in_passes(program, |job| fair_pass(job, workers, timing))
    }

    /// With nothing beside it, whatever comes of it.
    pub fn judge_alone(&self, program: &Executable, workers: &Workers) -> Result<Vec<Judgement>> {
        self.in_passes(program, |job| workers.alone(|worker| pass(job, worker)))
    }

    fn in_passes(&self, program: &Executable, run: impl Fn(&Job) -> Result<Pass>) -> Result<Vec<Judgement>> {
        let mut results = HashMap::new();
        let mut pending = self.cases.iter().copied().unique().collect_vec();
        let mut before_teardown = None;
        let mut stopped = Vec::new();
        while !pending.is_empty() {
            let launch = &self.launch;
            let limits = self.limits;
            let new = run(&Job { program, launch, wanted: Some(&pending), limits, stopped: &stopped })?;
            if new.results.is_empty() && new.stopped_cell.is_none() {
                break;
            }
            stopped.extend(new.stopped_cell);
            pending.retain(|id| !new.results.contains_key(*id));
            results.extend(before_teardown.filter(|_| new.ended_in_set_up));
            results.extend(new.results);
            before_teardown = new.before_teardown;
        }
        Ok(self.cases.iter().map(|id| results.get(*id).cloned().unwrap_or_else(not_run).judgement).collect())
    }
}

/// Runs every case with the reference. The judgement says what kept it from getting through them.
pub fn list_cases(
    reference: &Executable,
    launch: &Launch,
    limits: Limits,
    workers: &Workers,
) -> Result<Result<Listing, Judgement>> {
    let list = |launch: &Launch| -> Result<Result<Listing, Judgement>> {
        let job = Job { program: reference, launch, wanted: None, limits, stopped: &[] };
        let Pass { listing, failure, .. } = workers.together(|worker| pass(&job, worker))?;
        Ok(failure.map_or(Ok(Listing { needs_plugins: launch.loads_plugins, ..listing }), Err))
    };
    let plain = list(launch)?;
    let is_whole = |own: &Listing| own.skipped.is_empty() && own.passed() == own.cases.len().max(1);
    if launch.framework != Framework::Pytest || plain.as_ref().is_ok_and(is_whole) {
        return Ok(plain);
    }
    // A plugin that is merely installed can slow every run down or break it, so they are loaded only if that helps.
    let mut launch = launch.clone();
    launch.loads_plugins = true;
    let with_plugins = list(&launch)?;
    let passed = |listing: &Result<Listing, Judgement>| listing.as_ref().ok().map(Listing::passed);
    Ok(if plain.is_err() || passed(&with_plugins) > passed(&plain) { with_plugins } else { plain })
}

fn pass(job: &Job, worker: &mut Worker) -> Result<Pass> {
    match job.launch.framework {
        Framework::Command => reported::run(job, &mut worker.sandbox),
        _ => driven::run(job, &mut worker.sandbox),
    }
}

/// A doubtful time-out is measured again alone, as a test's is. The whole pass is repeated for that, since the
/// cases before may have filled a cache or warmed the JVM up.
fn fair_pass(job: &Job, workers: &Workers, timing: &Timing) -> Result<Pass> {
    let limit = job.limits.time;
    let run = |limits| workers.together(|worker| pass(&Job { limits, ..*job }, worker));
    let is_too_soon = |judged: &Judged| was_stopped_too_soon(judged, job.program);
    // A cell of a notebook that is interrupted changes what the later ones do, so its time must never vary.
    let shortened = timing.shortened(job.limits, workers).filter(|_| !job.launch.has_notebook);
    let mut first_pass = match shortened.map(run).transpose()? {
        Some(own) if !own.results.values().any(is_too_soon) => own,
        _ => run(job.limits)?,
    };
    let results = &mut first_pass.results;
    results.values().for_each(|judged| timing.note(judged, job.program, workers));
    let is_doubtful = |judged: &Judged| match judged.judgement.remeasured {
        true => is_within_noise(&judged.judgement, limit),
        false => timing.doubts(judged, limit),
    };
    for _ in 0..MOST_RUNS_ALONE {
        if !results.values().any(is_doubtful) {
            break;
        }
        for (id, mut again) in workers.alone(|worker| pass(job, worker))?.results {
            again.judgement.remeasured = again.judgement.verdict == Verdict::Tle || results.contains_key(&id);
            let is_better =
                |first: &Judged| !first.judgement.remeasured || again.judgement.cpu < first.judgement.cpu;
            if results.get(&id).is_none_or(|first| is_doubtful(first) && is_better(first)) {
                results.insert(id, again);
            }
        }
    }
    for judged in results.values().filter(|judged| judged.judgement.remeasured) {
        timing.settle(&judged.judgement, limit);
    }
    Ok(first_pass)
}
