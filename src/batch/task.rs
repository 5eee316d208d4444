//! [`Task`]: one distinct program on one part of a problem, with its build and a result for each test as they come.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use itertools::Itertools;
use parking_lot::Mutex;

use super::builds::Plan;
use super::graded::BuildLog;
use super::parts::Part;
use super::{Engine, Graded, Prepared};
use crate::cache::Journal;
use crate::diagnosis::{self, Given};
use crate::digest::Digest;
use crate::fault::Fault;
use crate::hint::{Hint, without_place};
use crate::judge::{Judgement, Limits, TestSpec, Timing};
use crate::language::Executable;
use crate::problem::Code;
use crate::verdict::Verdict;

/// So many kinds of finding of the memory checks become hints.
const MOST_FINDINGS: usize = 3;

#[derive(Clone, Copy, Default)]
pub struct GradingOptions {
    /// The tests after a program's first failure are skipped.
    pub fails_fast: bool,
    /// The first failure of a C or C++ program is run again under the memory checks, for a hint.
    pub diagnoses: bool,
    /// The second runs of `[memcheck]` are of no interest, and are skipped.
    pub only_first_runs: bool,
}

/// A program to grade, on a problem and under limits.
pub struct Subject<'a> {
    pub prepared: &'a Prepared<'a>,
    pub code: &'a Code,
    pub limits: Limits,
}

impl<'a> Subject<'a> {
    /// Under the problem's own limits.
    pub fn new(prepared: &'a Prepared<'a>, code: &'a Code) -> Self {
        Self { prepared, code, limits: prepared.limits_for(code) }
    }
}

/// One distinct program under one set of limits.
pub struct Task<'a> {
    pub subject: &'a Subject<'a>,
    pub part: Part,
    pub plan: Plan,
    pub journal: Journal<'a>,
    pub program_key: Digest,
    pub host: Digest,
    /// The journal holds this too, so that a program whose results are all there is never built.
    pub build: Mutex<Option<Result<BuildLog, Fault>>>,
    /// One for each of the problem's tests, of which only its own part's are filled.
    pub runs: Vec<OnceLock<Judgement>>,
    /// The same program with the memory checks, if a run needs that.
    pub checked_program: Option<Executable>,
    /// What diagnosing found, once that is known.
    pub finding: Option<Option<Hint>>,
    pub options: GradingOptions,
    first_failure: AtomicUsize,
    pub timing: Timing,
}

impl<'a> Task<'a> {
    pub fn new(
        engine: &'a Engine,
        subject: &'a Subject,
        part: Part,
        plan: Plan,
        options: GradingOptions,
    ) -> Self {
        let (program_key, host) = (engine.key_of(&plan), engine.host());
        let journal = engine.cache.journal(program_key);
        let (build, runs) = (
            Mutex::new(journal.get(program_key)),
            subject.prepared.tests.iter().map(|_| OnceLock::new()).collect(),
        );
        let (first_failure, timing) = (AtomicUsize::new(usize::MAX), Timing::default());
        let task = Self {
            subject,
            part,
            plan,
            journal,
            program_key,
            host,
            build,
            runs,
            checked_program: None,
            finding: None,
            options,
            first_failure,
            timing,
        };
        for index in subject.prepared.tests_in(part) {
            let known = match &subject.prepared.tests[index] {
                Ok(_) if part.is_some() => None,
                Ok(test) => task.journal.get(task.result_key(test, task.is_second_run(index))),
                Err(fault) => Some(Judgement::of_fault(fault)),
            };
            known.into_iter().for_each(|judgement| task.record(index, judgement));
        }
        part.into_iter().for_each(|suite| task.recall_cases(suite));
        task
    }

    pub fn result_key(&self, test: &TestSpec, is_checked: bool) -> Digest {
        Digest::of(&(self.host, self.subject.prepared.run_spec(test, self.subject.limits), is_checked))
    }

    fn is_second_run(&self, test: usize) -> bool {
        self.subject.prepared.problem.tests[test].repeats.is_some()
    }

    /// Records a new result, and has the cache remember it unless the fault may be gone next time.
    pub fn keep(&self, index: usize, test: &TestSpec, judgement: Judgement) {
        if judgement.verdict != Verdict::Je {
            self.journal.put(self.result_key(test, self.is_second_run(index)), &judgement);
        }
        self.record(index, judgement);
    }

    pub fn record(&self, test: usize, judgement: Judgement) {
        let rule = self.subject.prepared.problem.tests[test].credit;
        // The row is JE by now, and waiting for a hanging checker on every test would take hours.
        let is_hopeless = judgement.remarks.as_ref().is_some_and(|remarks| remarks.jury_is_stuck);
        if is_hopeless || self.options.fails_fast && judgement.clone().weighed(rule).1.verdict.is_failure() {
            self.first_failure.fetch_min(test, Ordering::Relaxed);
        }
        let _ = self.runs[test].set(judgement);
    }

    fn is_skipped(&self, test: usize) -> bool {
        test > self.first_failure.load(Ordering::Relaxed)
            || self.subject.prepared.problem.tests[test].suite() != self.part
            || self.options.only_first_runs && self.is_second_run(test)
    }

    pub fn is_due(&self, test: usize) -> bool {
        self.runs[test].get().is_none() && !self.is_skipped(test)
    }

    /// The tests of its part, but for the second runs.
    pub fn first_runs(&self) -> impl Iterator<Item = usize> {
        self.subject.prepared.tests_in(self.part).filter(|test| !self.is_second_run(*test))
    }

    pub fn needs_build(&self) -> bool {
        let has_work = self.first_runs().any(|test| self.is_due(test));
        self.build.lock().as_ref().is_none_or(|build| build.is_ok() && has_work)
    }

    /// Records how the build went, and hands the program back.
    pub fn keep_build(
        &self,
        engine: &Engine,
        built: Result<(Executable, BuildLog), Fault>,
    ) -> Result<Option<Executable>> {
        let (program, build) = match built {
            Ok((program, log)) => (Some(program), Ok(log)),
            Err(fault) => (None, Err(engine.confine(fault)?)),
        };
        let lasts = build.as_ref().err().is_none_or(|fault| fault.is_submissions() && !fault.may_go_away);
        let mut known = self.build.lock();
        if lasts && known.is_none() {
            self.journal.put(self.program_key, &build);
        }
        *known = Some(build);
        Ok(program)
    }

    pub fn run(&self, engine: &Engine, program: &Executable, index: usize) -> Result<()> {
        let prepared = self.subject.prepared;
        let (Ok(test), true) = (&prepared.tests[index], self.is_due(index)) else { return Ok(()) };
        let first = prepared.first_alike[index];
        if prepared.tests[first].is_ok()
            && let Some(shared) = self.runs[first].get()
        {
            self.record(index, shared.clone());
            return Ok(());
        }
        let spec = prepared.run_spec(test, self.subject.limits);
        let judgement = match spec.judge(program, &engine.workers, &self.timing) {
            Ok(crashed) if crashed.verdict == Verdict::Rte => {
                engine.defect_of(&program.toolchain).map_or(crashed, Judgement::of_fault)
            }
            Ok(judgement) => judgement,
            Err(error) => {
                // A test that can no longer be read would fail everyone.
                test.data().try_for_each(|data| data.open().map(drop))?;
                Judgement::of_fault(&engine.confine(error.into())?)
            }
        };
        self.keep(index, test, judgement);
        Ok(())
    }

    pub fn not_built(&self, fault: Fault) -> Graded {
        let recipe = self.plan.recipe().filter(|_| fault.is_submissions());
        let hints = recipe.map(|recipe| diagnosis::of_build(recipe, &fault.compiler_output));
        Graded { hints: hints.unwrap_or_default(), ..fault.into() }
    }

    /// Takes the build's log and the results, unless there is no program.
    pub fn finish(&mut self) -> Result<(BuildLog, Vec<Judgement>), Box<Graded>> {
        let build = self
            .build
            .get_mut()
            .take()
            .unwrap_or(Ok(BuildLog::default()))
            .map_err(|fault| self.not_built(fault))?;
        let runs = std::mem::take(&mut self.runs).into_iter().enumerate().map(|(test, run)| {
            match run.into_inner() {
                // What another worker had begun before the failure is dropped, so that the row is always the same.
                Some(judgement) if !self.is_skipped(test) => judgement,
                _ => Judgement::without_run(Verdict::Skip, ""),
            }
        });
        Ok((build, runs.collect()))
    }

    pub fn into_graded(mut self) -> Graded {
        let (build, runs) = match self.finish() {
            Ok(finished) => finished,
            Err(graded) => return *graded,
        };
        let problem = self.subject.prepared.problem;
        let others = problem.tests.iter().flat_map(|test| &test.files).map(|file| &file.name).collect();
        let has_commands = problem.tests.iter().any(|test| test.command.is_some());
        let given = Given { input_file: problem.judging.input_file.as_ref(), others, has_commands };
        let (first_runs, second_runs) = runs.split_at(problem.first_runs().count());
        let findings = second_runs.iter().filter_map(Judgement::finding).chain(self.finding.iter().flatten());
        let mut hints: Vec<_> = findings
            .unique_by(|hint| without_place(&hint.to_string()).to_owned())
            .take(MOST_FINDINGS)
            .cloned()
            .collect();
        hints.extend(diagnosis::of_runs(self.plan.recipe(), &build.warnings, first_runs, &given));
        Graded { build, hints, ..runs.into() }
    }
}
