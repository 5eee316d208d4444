//! `grader grade --slurm`: the same command as shards on a cluster, merged.

use std::ffi::OsString;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::Args;
use super::roll::Roll;
use crate::batch::Event;
use crate::cli::session::{Session, flag};
use crate::cli::{Exit, console, interrupt};
use crate::cluster::slurm::Array;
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
    let deciding_args = deciding_args(args);
    let array = Array::new(
        &args.out,
        count,
        Digest::of(&(
            &deciding_args,
            problems_digest(args, session)?,
            roll.digest(),
            env!("CARGO_PKG_VERSION"),
        )),
    )?;
    let to_cancel = array.clone();
    let cancel = move || {
        to_cancel
            .cancel()
            .map_or_else(|error| console::error(&error), |()| console::note("cancelled the Slurm jobs"))
    };
    console::note(&interrupt::cancellable(
        || array.submit(&[args.running.to_args(), deciding_args].concat(), &options),
        cancel,
    )?);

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
    let (mut report, _) = merge(&array.shard_folders()).inspect_err(|_| array.discard())?;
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

/// The arguments that a shard's rows depend on.
fn deciding_args(args: &Args) -> Vec<OsString> {
    let switches = [
        ("--fail-fast", args.fail_fast),
        ("--show-tests", args.show_tests),
        ("--counterexamples", args.counterexamples),
    ];
    let mut words: Vec<_> =
        switches.into_iter().filter(|(_, is_on)| *is_on).map(|(switch, _)| switch.into()).collect();
    words.extend(args.student.iter().map(|glob| flag("student", glob)));
    words.extend(args.problem.iter().map(|glob| flag("problem", glob)));
    words.extend(args.roster.iter().map(|roster| flag("roster", roster)));
    words.extend(args.limits.time_limit.map(|time| flag("time-limit", time.as_secs_f64().to_string())));
    words.extend(args.limits.memory_limit.map(|size| flag("memory-limit", format!("{}B", size.as_bytes()))));
    words.extend(["--".into(), args.problems.clone().into(), args.submissions.clone().into()]);
    words
}

/// Of the problems' files as they lie, since nothing is built or run on a login node.
fn problems_digest(args: &Args, session: &Session) -> Result<Digest> {
    let (out, mut files) = (args.out.canonicalize()?, Vec::new());
    for problem in &session.problems {
        let walk =
            WalkDir::new(problem.path.canonicalize()?).follow_links(true).sort_by_file_name().into_iter();
        let found = walk
            .filter_entry(|entry| entry.path() != out)
            .flatten()
            .filter(|entry| entry.file_type().is_file());
        files.extend(
            found.map(|entry| (entry.path().as_os_str().to_owned(), Digest::of_file(entry.path()).ok())),
        );
    }
    Ok(Digest::of(&(files, session.languages.all().collect::<Vec<_>>())))
}
