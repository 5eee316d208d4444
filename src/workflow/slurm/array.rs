//! [`Array`]: the shards of one class as a Slurm job array.
//!
//! All state is on the shared file system and in Slurm's queue: a shard is done when its report
//! exists, and the array is found by its name. So the same command can always pick up the work.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use crate::digest::Digest;
use crate::files;
use crate::results::REPORT_FILE;
use crate::text::is_among;
use crate::units::count;

/// The states that a job never leaves. A requeued one is pending again instead.
const ENDED: &str = "BOOT_FAIL CANCELLED COMPLETED DEADLINE FAILED NODE_FAIL OUT_OF_MEMORY PREEMPTED \
    REVOKED TIMEOUT";
/// How long the controller may be out of reach, as it is during a restart.
const LONGEST_SILENCE: Duration = Duration::from_secs(300);
/// By default Slurm gives a cancelled job 30 seconds between SIGTERM and SIGKILL.
const LONGEST_ENDING: Duration = Duration::from_secs(40);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
/// With any of these, the array would not be where, or what, the grader looks for afterwards.
const RESERVED_OPTIONS: &str = "--array -a --job-name -J --clusters --cluster -M --wait -W --test-only \
    --wrap";

pub fn check_options(sbatch_options: &[String]) -> Result<()> {
    for option in sbatch_options {
        let name = if option.starts_with("--") { option.split('=').next() } else { option.get(..2) };
        if let Some(name) = name.filter(|name| is_among(name, RESERVED_OPTIONS)) {
            let reason = "the grader submits one array to this cluster, and follows it by name";
            bail!("--sbatch cannot take {name}: {reason}");
        }
    }
    Ok(())
}

#[derive(Clone)]
pub struct Array {
    /// Holds a folder for each set of inputs, so that a shard of older ones can never be mistaken for new.
    root: PathBuf,
    folder: PathBuf,
    name: String,
    count: usize,
}

impl Array {
    /// `inputs` is a digest of everything that the shards' results depend on.
    pub fn new(out: &Path, count: usize, inputs: Digest) -> Result<Self> {
        let root = out.canonicalize()?.join("slurm-shards");
        let name = format!("grader-{:.12}", Digest::of_bytes(root.as_os_str().as_bytes()).to_string());
        let folder = root.join(format!("{:.12}", Digest::of(&(inputs, count)).to_string()));
        Ok(Self { root, folder, name, count })
    }

    pub fn shard_folders(&self) -> Vec<PathBuf> {
        (1..=self.count).map(|index| self.folder.join(index.to_string())).collect()
    }

    fn unfinished(&self) -> Vec<usize> {
        // Listing a folder makes an NFS client look at it afresh.
        let has_report = |folder: &Path| files::children(folder).any(|path| path.ends_with(REPORT_FILE));
        let _ = fs::read_dir(&self.folder);
        (1..=self.count).filter(|index| !has_report(&self.folder.join(index.to_string()))).collect()
    }

    /// Submits the shards that are neither done nor queued, and says what it did.
    pub fn submit(&self, job: &[u8], sbatch_options: &[String], memory: Option<String>) -> Result<String> {
        let mut queued = BTreeMap::new();
        if self.folder.exists() {
            queued = self.live_states()?;
        } else if self.root.exists() {
            // The inputs have changed, so the earlier work is of no use.
            self.cancel()?;
            self.live_states()?;
            self.discard();
        }
        let unfinished = self.unfinished();
        let due: Vec<_> = unfinished.iter().copied().filter(|index| !queued.contains_key(index)).collect();
        let done = self.count - unfinished.len();
        let waiting = unfinished.len() - due.len();
        let before = format!("{done} of {} done, {waiting} in the queue", count(self.count, "shard"));
        if due.is_empty() {
            return Ok(before);
        }
        let is_new = !self.folder.exists();
        fs::create_dir_all(&self.folder)?;
        // Shards of an earlier submission may be reading the job's file, so it is replaced in one step.
        let script = self.folder.join("job.sh");
        let draft = self.folder.join("draft");
        let job_file = self.folder.join("job.json");
        let text = self.script(&job_file)?;
        let written = fs::write(&draft, job).and_then(|()| fs::rename(&draft, &job_file));
        let written = written.and_then(|()| fs::write(&script, text));
        written.with_context(|| format!("cannot write in {}", self.folder.display()))?;
        let mut output = OsString::from("--output=");
        // Slurm would read these two as patterns. The script logs by itself; this adds Slurm's own remarks.
        let is_literal = !self.folder.as_os_str().as_bytes().iter().any(|byte| b"%\\".contains(byte));
        output.push(if is_literal { self.folder.join("%a.log") } else { "/dev/null".into() });
        let sbatch = |memory: &Option<String>| {
            let mut sbatch = Command::new("sbatch");
            sbatch.env_remove("SBATCH_WAIT").env_remove("SBATCH_CLUSTERS");
            sbatch.arg(&output).args(["--open-mode=append", "--requeue"]).args(memory).args(sbatch_options);
            sbatch.args([
                "--parsable",
                &format!("--job-name={}", self.name),
                &format!("--array={}", ranges(&due)),
            ]);
            answer_of(sbatch.arg(&script))
        };
        let memory = if counts_memory() { memory } else { None };
        let mut job = sbatch(&memory);
        // A partition may allow less, and the limits are seldom all used.
        let is_about_memory = |error: &anyhow::Error| {
            ["memory", "node configuration"]
                .iter()
                .any(|sign| error.to_string().to_lowercase().contains(sign))
        };
        if let Some(memory) = &memory
            && job.as_ref().is_err_and(is_about_memory)
        {
            job = sbatch(&None).map(|job| format!("{}, without {memory}, which Slurm refused", job.trim()));
        }
        if job.is_err() && is_new {
            self.discard();
        }
        Ok(format!("{before}; submitted {} as Slurm job {}", count(due.len(), "shard"), job?.trim()))
    }

    fn script(&self, job: &Path) -> Result<Vec<u8>> {
        let quoted =
            |path: &Path| shlex::bytes::try_quote(path.as_os_str().as_bytes()).map(|word| word.into_owned());
        let shard = [quoted(&self.folder)?, b"/\"$SLURM_ARRAY_TASK_ID\"".into()].concat();
        let here = quoted(&std::env::current_dir()?)?;
        let grader = quoted(&std::env::current_exe()?)?;
        let job = quoted(job)?;
        let part = format!(" --shard \"$SLURM_ARRAY_TASK_ID/{}\"\n", self.count);
        let log = [b"#!/bin/sh\nexec >>", &shard[..], b".log 2>&1\ncd ", &here, b" || exit 2\n"].concat();
        Ok([&log[..], b"exec ", &grader, b" grade --job ", &job, b" --out ", &shard, part.as_bytes()]
            .concat())
    }

    /// A command about this user's jobs of this name, free of the defaults that the user's shell may set.
    fn about_array(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        let prefix = format!("{}_", program.to_uppercase());
        let names = std::env::vars_os().map(|(name, _)| name);
        for name in names.filter(|name| name.as_bytes().starts_with(prefix.as_bytes())) {
            command.env_remove(name);
        }
        let user = rustix::process::getuid().as_raw();
        command.args([format!("--user={user}"), format!("--name={}", self.name)]);
        command
    }

    /// The state of each shard that Slurm remembers; of several tries, the live or else the last one.
    fn states(&self) -> Result<BTreeMap<usize, String>> {
        let options = ["--noheader", "--all", "--array", "--states=all", "--format=%F %K %T"];
        let listing = answer_of(self.about_array("squeue").args(options))?;
        let jobs = listing.lines().filter_map(|line| {
            let (job, index, state) = line.split_whitespace().collect_tuple()?;
            Some((!is_among(state, ENDED), job.parse::<u64>().ok()?, index.parse::<usize>().ok()?, state))
        });
        Ok(jobs.sorted().map(|(_, _, index, state)| (index, state.to_owned())).collect())
    }

    /// Of the shards that are queued or running. One that is being killed is waited for, since it
    /// would pass for running and so not be submitted again.
    fn live_states(&self) -> Result<BTreeMap<usize, String>> {
        let started = Instant::now();
        loop {
            let mut states = self.states()?;
            states.retain(|_, state| !is_among(state, ENDED));
            if states.values().all(|state| state != "COMPLETING") || started.elapsed() > LONGEST_ENDING {
                return Ok(states);
            }
            std::thread::sleep(Duration::from_secs(1));
        }
    }

    /// Waits until Slurm has nothing more to run, telling `progress` how many shards are done.
    pub fn wait(&self, mut progress: impl FnMut(usize)) -> Result<()> {
        let started = Instant::now();
        let mut last_answer = Instant::now();
        let states = loop {
            progress(self.count - self.unfinished().len());
            match self.states() {
                Ok(states) if states.values().all(|state| is_among(state, ENDED)) => break states,
                Ok(_) => last_answer = Instant::now(),
                Err(error) if last_answer.elapsed() > LONGEST_SILENCE => {
                    return Err(error.context("the Slurm jobs are still running; run the same command again to collect their results"));
                }
                Err(_) => {}
            }
            // Slurm's manual asks scripts to go easy on the controller.
            std::thread::sleep((started.elapsed() / 20).clamp(Duration::from_millis(500), LONGEST_PAUSE));
        };
        let describe = |index: &usize| {
            let log = self.folder.join(format!("{index}.log"));
            let text = String::from_utf8_lossy(&fs::read(&log).unwrap_or_default()).into_owned();
            let last_words = text.lines().last().map(|line| format!(": {line}")).unwrap_or_default();
            let state = states.get(index).map_or("gone", String::as_str);
            format!("\n  shard {index}/{} ({state}), log {}{last_words}", self.count, log.display())
        };
        let failed = self.unfinished();
        progress(self.count - failed.len());
        let details: String = failed.iter().take(10).map(describe).collect();
        let shards = count(failed.len(), "shard");
        let advice = "Run the same command again to submit only what is missing.";
        ensure!(failed.is_empty(), "{shards} did not finish, so no marks are written{details}\n{advice}");
        Ok(())
    }

    pub fn cancel(&self) -> Result<()> {
        answer_of(&mut self.about_array("scancel")).map(drop)
    }

    /// Removes the shards, once they are merged or out of date.
    pub fn discard(&self) {
        let _ = fs::remove_dir_all(&self.root);
    }
}

/// A cluster that does not count memory lists each node as having 1 MiB. It would record a request for more as
/// a failed job.
fn counts_memory() -> bool {
    let sizes =
        answer_of(Command::new("sinfo").args(["--noheader", "--Node", "--format=%m"])).unwrap_or_default();
    sizes.trim().is_empty() || sizes.split_whitespace().any(|size| size != "1")
}

/// The error is Slurm's own message.
fn answer_of(command: &mut Command) -> Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command.stdin(Stdio::null()).output();
    let output = output.with_context(|| {
        format!("cannot run {program}; --slurm needs Slurm's commands on PATH, as on a login node")
    })?;
    if !output.status.success() {
        bail!("{program} failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

/// `1-3,7` for 1, 2, 3 and 7.
fn ranges(indices: &[usize]) -> String {
    let range = |run: &[usize]| {
        if let [first, .., last] = run { format!("{first}-{last}") } else { run[0].to_string() }
    };
    indices.chunk_by(|a, b| a + 1 == *b).map(range).join(",")
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_options_that_move_the_array_are_refused() {
        let is_taken = |option: &str| super::check_options(&[option.into()]).is_ok();
        assert!(["-c", "-t30", "-w", "-o", "--time=30", "--wait-all-nodes=1"].into_iter().all(is_taken));
        assert!(!["-a1-3", "-J", "--wait", "--array=1"].into_iter().any(is_taken));
    }
}
