//! [`SuiteSpec`]: the cases to run, and the passes that it takes to give each a fair result.

use std::collections::HashMap;

use anyhow::Result;
use itertools::Itertools;
use serde::Serialize;

use super::cases::Listing;
use super::launch::Launch;
use super::pass::{Job, Pass, not_run};
use super::{Framework, driven, reported};
use crate::judge::fair::{MOST_RUNS_ALONE, is_beyond_doubt, is_within_noise};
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
        self.in_passes(program, |job| Ok(workers.alone(|worker| pass(job, worker))?.results))
    }

    fn in_passes(
        &self,
        program: &Executable,
        run: impl Fn(&Job) -> Result<HashMap<String, Judged>>,
    ) -> Result<Vec<Judgement>> {
        let (mut results, mut pending) = (HashMap::new(), self.cases.iter().copied().unique().collect_vec());
        while !pending.is_empty() {
            let new =
                run(&Job { program, launch: &self.launch, wanted: Some(&pending), limits: self.limits })?;
            if new.is_empty() {
                break;
            }
            pending.retain(|id| !new.contains_key(*id));
            results.extend(new);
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
    let job = Job { program: reference, launch, wanted: None, limits };
    let Pass { listing, failure, .. } = workers.together(|worker| pass(&job, worker))?;
    Ok(failure.map_or(Ok(listing), Err))
}

fn pass(job: &Job, worker: &mut Worker) -> Result<Pass> {
    match job.launch.framework {
        Framework::Command => reported::run(job, &mut worker.sandbox),
        _ => driven::run(job, &mut worker.sandbox),
    }
}

/// A doubtful time-out is measured again alone, as a test's is. The whole pass is repeated for that, since the
/// cases before may have filled a cache or warmed the JVM up.
fn fair_pass(job: &Job, workers: &Workers, timing: &Timing) -> Result<HashMap<String, Judged>> {
    let limit = job.limits.time;
    let mut results = workers.together(|worker| pass(job, worker))?.results;
    let is_doubtful = |judged: &Judged| match judged.judgement.remeasured {
        true => is_within_noise(&judged.judgement, limit),
        false => timing.doubts(judged, limit) && !is_beyond_doubt(judged, job.program, workers),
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
    Ok(results)
}
