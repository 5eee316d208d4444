//! `grader grade --slurm`: the same command as shards on a cluster, merged.

use std::ffi::OsString;

use anyhow::{Context, Result};

use super::Args;
use super::inputs::Inputs;
use super::roll::Roll;
use crate::batch::Event;
use crate::cli::session::{Session, flag};
use crate::cli::{Exit, console, interrupt};
use crate::cluster::slurm::{self, Array};
use crate::digest::Digest;
use crate::report::merge::merge;
use crate::report::model::Report;

pub fn over_slurm(
    args: &Args,
    count: usize,
    session: &Session,
    roll: &Roll,
    publish: impl FnOnce(Report) -> Result<Exit>,
) -> Result<Exit> {
    let options = args
        .sbatch
        .iter()
        .map(|line| shlex::split(line).with_context(|| format!("--sbatch {line} has an open quote")));
    let options = options.collect::<Result<Vec<_>>>()?.concat();
    slurm::check_options(&options)?;
    let inputs = Inputs::new(args, &session.problems, roll).digest();
    let array = Array::new(&args.out, count, inputs)?;
    let to_cancel = array.clone();
    let cancel = move || {
        to_cancel
            .cancel()
            .map_or_else(|error| console::error(&error), |()| console::note("cancelled the Slurm jobs"))
    };
    let rechecked = roll.rechecked_problems.iter().map(|&index| session.problems[index].id.as_str());
    let shard_args = shard_args(args, inputs, rechecked);
    console::note(&interrupt::cancellable(|| array.submit(&shard_args, &options), cancel)?);

    let (progress, mut done) = (console::progress(), 0);
    progress(Event::Stage("shards", count));
    array.wait(|now_done| {
        if now_done > done {
            progress(Event::Advanced(now_done - done));
            console::log_progress(&format!("{now_done} of {count} shards done"));
            done = now_done;
        }
    })?;
    // Shards that do not belong together never will, so they are not kept either.
    let (mut report, _) = merge(&array.shard_folders())
        .inspect_err(|_| array.discard())
        .context("the shards cannot be merged, so they are dropped and no marks are written")?;
    report.warnings.extend(
        session
            .warnings
            .iter()
            .filter(|warning| !report.warnings.contains(warning))
            .cloned()
            .collect::<Vec<_>>(),
    );
    publish(report).inspect(|_| array.discard())
}

/// The teacher's marks are left out: they go in after merging.
fn shard_args<'a>(args: &Args, inputs: Digest, rechecked: impl Iterator<Item = &'a str>) -> Vec<OsString> {
    let switches = [
        ("--fail-fast", args.fail_fast),
        ("--show-tests", args.show_tests),
        ("--counterexamples", args.counterexamples),
    ];
    let mut words: Vec<_> =
        switches.into_iter().filter(|(_, is_on)| *is_on).map(|(switch, _)| switch.into()).collect();
    words.extend(args.running.to_args());
    words.push(flag("submitted-inputs", inputs.to_string()));
    words.extend(args.overrides.iter().chain([&args.out]).map(|path| flag("private", path)));
    words.extend(args.student.iter().map(|glob| flag("student", glob)));
    words.extend(args.problem.iter().map(|glob| flag("problem", glob)));
    words.extend(rechecked.map(|id| flag("recheck", id)));
    words.extend(args.roster.iter().map(|roster| flag("roster", roster)));
    words.extend(args.limits.time_limit.map(|time| flag("time-limit", time.as_secs_f64().to_string())));
    words.extend(args.limits.memory_limit.map(|size| flag("memory-limit", format!("{}B", size.as_bytes()))));
    words.extend(["--".into(), args.problems.clone().into(), args.submissions.clone().into()]);
    words
}
