//! [`Scheduled`]: a [`Task`] with its build and its results as they come, from the cache or from runs.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use parking_lot::Mutex;

use crate::cache::Journal;
use crate::digest::Digest;
use crate::engine::BuildLog;
use crate::fault::Fault;
use crate::judge::Judgement;
use crate::language::Executable;
use crate::problem::Graded;
use crate::problem::parts::{Part, Task, fit_for_students};
use crate::verdict::Verdict;

pub struct Scheduled<'a> {
    pub part: &'a Part,
    pub task: Task<'a>,
    pub program_key: Digest,
    pub batches: Vec<Batch>,
    journal: Journal<'a>,
    build_key: Digest,
    /// The journal holds this too, so that a program whose results are all there is never built.
    build: Mutex<Option<Result<BuildLog, Fault>>>,
    results: Vec<OnceLock<Judgement>>,
    first_failure: AtomicUsize,
}

pub struct Batch {
    pub items: Vec<usize>,
    key: Digest,
    /// The first batch with this key. Packages share tests between groups, and one run serves them all.
    first_alike: usize,
}

impl<'a> Scheduled<'a> {
    /// `due` has the items that are to be run.
    pub fn new(part: &'a Part, task: Task<'a>, due: Vec<usize>) -> Result<Self, Fault> {
        let program_key = task.engine.key_of(&task.recipe);
        let host = task.engine.host();
        let journal = task.engine.cache.journal(program_key);
        let mut firsts = HashMap::new();
        let mut batches = Vec::new();
        for items in part.stages().batches(&task, due) {
            let key = Digest::of(&(host, part.stages().key(&task, &items)?));
            batches.push(Batch { items, key, first_alike: *firsts.entry(key).or_insert(batches.len()) });
        }
        let build_key = Digest::of(&(program_key, part.name()));
        let build = Mutex::new(journal.get(build_key));
        let results = task.items.iter().map(|_| OnceLock::new()).collect();
        let first_failure = AtomicUsize::new(usize::MAX);
        let scheduled =
            Self { part, task, program_key, batches, journal, build_key, build, results, first_failure };
        for (index, item) in scheduled.task.items.iter().enumerate() {
            item.fault.iter().for_each(|fault| scheduled.record(&[index], vec![Judgement::of_fault(fault)]));
        }
        for batch in scheduled.batches.iter().filter(|_| !scheduled.task.options.runs_alone) {
            scheduled.record(&batch.items, scheduled.journal.get(batch.key).unwrap_or_default());
        }
        Ok(scheduled)
    }

    fn record(&self, items: &[usize], judgements: Vec<Judgement>) {
        for (&item, judgement) in items.iter().zip(judgements) {
            let has_failed =
                || judgement.clone().weighed(self.task.items[item].credit).1.verdict.is_failure();
            // The row is JE by now, and waiting for a hanging checker on every test would take hours.
            let is_hopeless = judgement.remarks.as_ref().is_some_and(|remarks| remarks.jury_is_stuck);
            let ends_measuring = self.task.options.runs_alone && judgement.verdict == Verdict::Tle;
            if is_hopeless || ends_measuring || self.task.options.fails_fast && has_failed() {
                self.first_failure.fetch_min(item, Ordering::Relaxed);
            }
            let _ = self.results[item].set(judgement);
        }
    }

    fn is_skipped(&self, item: usize) -> bool {
        item > self.first_failure.load(Ordering::Relaxed)
    }

    fn is_due(&self, batch: &Batch) -> bool {
        batch.items.iter().any(|&item| self.results[item].get().is_none() && !self.is_skipped(item))
    }

    pub fn needs_build(&self) -> bool {
        let has_work = self.batches.iter().any(|batch| self.is_due(batch));
        !self.batches.is_empty() && self.build.lock().as_ref().is_none_or(|build| build.is_ok() && has_work)
    }

    /// Records how the build went, and hands the program back.
    pub fn keep_build(&self, built: Result<(Executable, BuildLog), Fault>) -> Result<Option<Executable>> {
        let (program, build) = match built {
            Ok((program, log)) => (Some(program), Ok(log)),
            Err(fault) => (None, Err(self.task.engine.confine(fault)?)),
        };
        let lasts = build.as_ref().err().is_none_or(|fault| fault.is_submissions() && !fault.may_go_away);
        let mut known = self.build.lock();
        if lasts && known.is_none() {
            self.journal.put(self.build_key, &build);
        }
        *known = Some(build);
        Ok(program)
    }

    /// The cache remembers the results, unless a fault among them may be gone next time.
    pub fn run(&self, program: &Executable, batch: &Batch) -> Result<()> {
        if !self.is_due(batch) {
            return Ok(());
        }
        let alike =
            self.batches[batch.first_alike].items.iter().map(|&item| self.results[item].get().cloned());
        if let Some(shared) = alike.collect() {
            self.record(&batch.items, shared);
            return Ok(());
        }
        let judgements = self.part.stages().judge(&self.task, program, &batch.items)?;
        if !self.task.options.runs_alone
            && judgements.iter().all(|judgement| judgement.verdict != Verdict::Je)
        {
            self.journal.put(batch.key, &judgements);
        }
        self.record(&batch.items, judgements);
        Ok(())
    }

    pub fn finish(mut self) -> Result<Graded> {
        // What another worker had begun before the failure is dropped, so that the row is always the same.
        let results = std::mem::take(&mut self.results).into_iter().enumerate().map(|(item, result)| {
            let result = result.into_inner().filter(|_| !self.is_skipped(item));
            result.unwrap_or_else(|| Judgement::without_run(Verdict::Skip, ""))
        });
        let results: Vec<_> = results.collect();
        let graded = match self.build.into_inner().transpose() {
            Ok(build) => Graded { build: build.unwrap_or_default(), ..results.into() },
            Err(fault) => Graded::not_built(&self.task.recipe, fault),
        };
        let mut graded = self.part.stages().finish(&self.task, graded)?;
        fit_for_students(&self.task, &mut graded)?;
        Ok(graded)
    }
}
