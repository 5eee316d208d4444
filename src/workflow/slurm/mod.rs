//! Grading a class as shards on a Slurm cluster, and merging them.

mod array;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use self::array::{Array, check_options};
use super::grade::{Finished, publish};
use super::interrupt;
use super::options::Grade;
use super::shard::{ShardNumber, grade_shard};
use super::worklist::Worklist;
use crate::digest::Digest;
use crate::engine::{Event, Listener};
use crate::export::staging::Staging;
use crate::problem::Problem;
use crate::results;
use crate::units::Size;

/// What the login node hands to each shard.
#[derive(Serialize, Deserialize)]
struct Job {
    options: Grade,
    /// The digest that the inputs had when the job was submitted.
    inputs: String,
}

/// `sbatch` has lines of sbatch's own options.
pub fn run(options: &Grade, count: usize, sbatch: &[String], listener: &Listener) -> Result<Finished> {
    let (work, previous) = Worklist::read(options, listener)?;
    let staging = Staging::open(&options.out)?;
    let split = |line: &String| {
        shlex::split(line).with_context(|| format!("--sbatch {line} has a quote that is never closed"))
    };
    let sbatch = sbatch.iter().map(split).collect::<Result<Vec<_>>>()?.concat();
    check_options(&sbatch)?;
    let memory = memory_option(&work, &sbatch);

    let inputs = Digest::of(&work.inputs());
    // The roster may be that of the report which will be replaced.
    let roster = work.setup.roster.as_ref().and(work.roster.clone());
    let job = serde_json::to_vec(&Job {
        options: Grade { roster, ..options.clone() },
        inputs: inputs.to_string(),
    })?;
    let array = Array::new(&options.out, count, inputs)?;
    let to_cancel = array.clone();
    let to_tell = listener.clone();
    let cancel = move || match to_cancel.cancel() {
        Ok(()) => to_tell(Event::Note("cancelled the Slurm jobs")),
        Err(error) => to_tell(Event::Note(&format!("error: {error:#}"))),
    };
    listener(Event::Note(&interrupt::cancellable(|| array.submit(&job, &sbatch, memory), cancel)?));

    listener(Event::Stage("waiting for the shards", count));
    let mut done = 0;
    array.wait(|now_done| {
        if now_done > done {
            listener(Event::Advanced(now_done - done));
            listener(Event::Milestone(&format!("{now_done} of {count} shards done")));
            done = now_done;
        }
    })?;
    listener(Event::Busy("merging the shards"));
    // Shards that do not belong together never will, so they are not kept either.
    let (mut report, _) = results::merge(&array.shard_folders())
        .inspect_err(|_| array.discard())
        .context("the shards cannot be merged, so they are dropped and no marks are written")?;
    report.warnings.extend(work.session.warnings.clone());
    publish(report, work, previous, staging).inspect(|_| array.discard())
}

/// Asks for what the largest run or build may use, since many clusters give a job far less by default.
fn memory_option(work: &Worklist, sbatch: &[String]) -> Option<String> {
    /// For the grader itself, and the working folders, which are in memory.
    const SPARE: Size = Size::mib(768);
    let is_stated =
        sbatch.iter().any(|option| option.starts_with("--mem") && !option.starts_with("--mem-bind"))
            || ["NODE", "CPU", "GPU"]
                .iter()
                .any(|unit| std::env::var_os(format!("SBATCH_MEM_PER_{unit}")).is_some());
    let needs = |problem: &Problem| problem.memory_limit.max(problem.build_limits.memory);
    let largest = work.problems.iter().map(|&index| needs(&work.session.problems[index])).max();
    let each = (largest.unwrap_or_default() + SPARE).as_kib().div_ceil(1024);
    match work.options.running.jobs {
        _ if is_stated => None,
        Some(jobs) => Some(format!("--mem={}M", each * jobs as u64)),
        None => Some(format!("--mem-per-cpu={each}M")),
    }
}

/// One shard of the job in this file, on a node of the cluster.
pub fn run_job(file: &Path, number: ShardNumber, out: PathBuf, listener: &Listener) -> Result<Finished> {
    let job = std::fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    let job: Job = serde_json::from_slice(&job)?;
    // The teacher's marks go in after merging.
    let options = Grade { out, ..job.options.clone() };
    let work = Worklist::read_without_marks(&options, &[job.options.out], listener)?;
    let is_unchanged = Digest::of(&work.inputs()).to_string() == job.inputs;
    ensure!(is_unchanged, "the problems, submissions or roster have changed since this job was submitted");
    grade_shard(work, number)
}
