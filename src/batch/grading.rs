//! Grading many programs: each [`Subject`] is built once and run on every test that has no result yet.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use rayon::prelude::*;

use super::builds::Plan;
use super::graded::BuildLog;
use super::{Engine, Event, Graded, Prepared};
use crate::cache::Journal;
use crate::diagnosis::{self, Given};
use crate::digest::Digest;
use crate::fault::Fault;
use crate::judge::{Judgement, Limits, TestSpec, Timing};
use crate::language::Executable;
use crate::problem::Code;
use crate::verdict::Verdict;

/// Subjects are graded a wave at a time, which bounds the builds on disk and the excerpts in memory.
const RUNS_PER_WAVE: usize = 10_000;
const SUBJECTS_PER_JOB: usize = 24;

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
struct Task<'a> {
    subject: &'a Subject<'a>,
    plan: Plan,
    journal: Journal<'a>,
    program_key: Digest,
    /// A hash of the machine and the sandbox level, on which a result depends besides the program and its spec.
    host: Digest,
    /// The journal holds this too, so that a program whose results are all there is never built.
    build: Option<Result<BuildLog, Fault>>,
    program: Option<Executable>,
    runs: Vec<OnceLock<Judgement>>,
    fails_fast: bool,
    first_failure: AtomicUsize,
    timing: Timing,
}

/// The index of a subject's task, or why it has none.
type Place = Result<usize, Fault>;

impl Engine {
    pub fn grade_all(&self, stage: &str, subjects: &[Subject]) -> Result<Vec<Graded>> {
        let mut all = Vec::new();
        self.grade(stage, subjects, false, |_, graded| all.push(graded))?;
        Ok(all)
    }

    /// Hands each subject's index and result to `consume`, in order.
    pub fn grade(
        &self,
        stage: &str,
        subjects: &[Subject],
        fails_fast: bool,
        mut consume: impl FnMut(usize, Graded),
    ) -> Result<()> {
        let steps = |subject: &Subject| subject.prepared.tests.len() + 1;
        let Some(most_steps) = subjects.iter().map(steps).max() else { return Ok(()) };
        self.tell(Event::Stage(stage, subjects.iter().map(steps).sum()));
        let jobs = self.pool.current_num_threads();
        let wave_size = (RUNS_PER_WAVE / most_steps).clamp(4 * jobs, SUBJECTS_PER_JOB * jobs).min(256);
        for (number, wave) in subjects.chunks(wave_size).enumerate() {
            let (mut tasks, places) = self.pool.install(|| self.tasks(wave, fails_fast))?;
            let shared_steps =
                wave.iter().map(steps).sum::<usize>() - tasks.iter().map(|c| steps(c.subject)).sum::<usize>();
            self.tell(Event::Advanced(shared_steps));
            self.pool.install(|| self.build_all(&mut tasks).and_then(|()| self.run_all(&tasks)))?;
            let results: Vec<_> = tasks.into_iter().map(Task::into_graded).collect();
            for (index, place) in places.into_iter().enumerate() {
                let graded = place.map_or_else(Graded::from, |place| results[place].clone());
                consume(number * wave_size + index, graded);
            }
        }
        Ok(())
    }

    /// A task for each distinct program, with what the cache knows of it, and each subject's place.
    fn tasks<'a>(&'a self, wave: &'a [Subject], fails_fast: bool) -> Result<(Vec<Task<'a>>, Vec<Place>)> {
        let plan = |subject: &'a Subject| {
            let plan = self.plan_solver(subject.prepared.problem, subject.code);
            plan.map(|plan| Task::new(self, subject, plan, fails_fast))
        };
        let (mut tasks, mut places, mut known) = (Vec::new(), Vec::new(), HashMap::new());
        for planned in wave.par_iter().map(plan).collect::<Vec<_>>() {
            places.push(match planned {
                Err(fault) => Err(self.confine(fault)?),
                Ok(task) => {
                    let Subject { prepared, limits, .. } = task.subject;
                    let key = Digest::of(&(task.program_key, limits, &prepared.problem.id));
                    Ok(*known.entry(key).or_insert_with(|| {
                        tasks.push(task);
                        tasks.len() - 1
                    }))
                }
            });
        }
        Ok((tasks, places))
    }

    fn build_all(&self, tasks: &mut [Task]) -> Result<()> {
        let (mut later, mut first, mut wanted) = (Vec::new(), Vec::new(), HashMap::new());
        for task in tasks {
            match task.needs_build().then(|| self.wants_header(&task.plan).cloned()).flatten() {
                Some(toolchain) => {
                    wanted.entry(toolchain.identity).or_insert((toolchain, 0)).1 += 1;
                    later.push(task);
                }
                None => first.push(task),
            }
        }
        let build =
            |some: Vec<&mut Task>| some.into_iter().par_bridge().try_for_each(|task| task.build(self));
        let precompile =
            || wanted.values().for_each(|(toolchain, sources)| self.precompile_header(toolchain, *sources));
        rayon::join(precompile, || build(first)).1?;
        build(later)
    }

    /// In order, so that a worker keeps its installed program, and failing fast skips the most.
    fn run_all(&self, tasks: &[Task]) -> Result<()> {
        let all = tasks.iter().flat_map(|task| (0..task.runs.len()).map(move |test| (task, test)));
        all.par_bridge()
            .try_for_each(|(task, test)| task.run(self, test).inspect(|()| self.tell(Event::Advanced(1))))
    }
}

impl<'a> Task<'a> {
    fn new(engine: &'a Engine, subject: &'a Subject, plan: Plan, fails_fast: bool) -> Self {
        let (program_key, machine) = (engine.key_of(&plan), &engine.machine);
        let host = Digest::of(&(engine.level(), &machine.name, &machine.cpu, &machine.kernel));
        let journal = engine.cache.journal(program_key);
        let (build, runs) =
            (journal.get(program_key), subject.prepared.tests.iter().map(|_| OnceLock::new()).collect());
        let (first_failure, timing) = (AtomicUsize::new(usize::MAX), Timing::default());
        let task = Self {
            subject,
            plan,
            journal,
            program_key,
            host,
            build,
            program: None,
            runs,
            fails_fast,
            first_failure,
            timing,
        };
        for (index, test) in subject.prepared.tests.iter().enumerate() {
            let known = match test {
                Ok(test) => task.journal.get(task.result_key(test)),
                Err(fault) => Some(Judgement::of_fault(fault)),
            };
            known.into_iter().for_each(|judgement| task.record(index, judgement));
        }
        task
    }

    fn result_key(&self, test: &TestSpec) -> Digest {
        Digest::of(&(self.host, self.subject.prepared.run_spec(test, self.subject.limits)))
    }

    fn record(&self, test: usize, judgement: Judgement) {
        let rule = self.subject.prepared.problem.tests[test].credit;
        // The row is JE by now, and waiting for a hanging checker on every test would take hours.
        let is_hopeless = judgement.remarks.as_ref().is_some_and(|remarks| remarks.jury_is_stuck);
        if is_hopeless || self.fails_fast && judgement.clone().weighed(rule).1.verdict.is_failure() {
            self.first_failure.fetch_min(test, Ordering::Relaxed);
        }
        let _ = self.runs[test].set(judgement);
    }

    fn is_skipped(&self, test: usize) -> bool {
        test > self.first_failure.load(Ordering::Relaxed)
    }

    fn is_due(&self, test: usize) -> bool {
        self.runs[test].get().is_none() && !self.is_skipped(test)
    }

    fn needs_build(&self) -> bool {
        let has_work = (0..self.runs.len()).any(|test| self.is_due(test));
        self.build.as_ref().is_none_or(|build| build.is_ok() && has_work)
    }

    fn build(&mut self, engine: &Engine) -> Result<()> {
        if self.needs_build() {
            let build = match engine.build(&self.plan) {
                Ok((program, log)) => {
                    self.program = Some(program);
                    Ok(log)
                }
                Err(fault) => Err(engine.confine(fault)?),
            };
            let lasts = build.as_ref().err().is_none_or(|fault| fault.is_submissions() && !fault.may_go_away);
            if lasts && self.build.is_none() {
                self.journal.put(self.program_key, &build);
            }
            self.build = Some(build);
        }
        engine.tell(Event::Advanced(1));
        Ok(())
    }

    fn run(&self, engine: &Engine, index: usize) -> Result<()> {
        let prepared = self.subject.prepared;
        let (Some(program), Ok(test), true) = (&self.program, &prepared.tests[index], self.is_due(index))
        else {
            return Ok(());
        };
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
        if judgement.verdict != Verdict::Je {
            self.journal.put(self.result_key(test), &judgement);
        }
        self.record(index, judgement);
        Ok(())
    }

    fn into_graded(mut self) -> Graded {
        let build = match self.build.take().unwrap_or(Ok(BuildLog::default())) {
            Ok(log) => log,
            Err(fault) => {
                let recipe = self.plan.recipe().filter(|_| fault.is_submissions());
                let hints = recipe.map(|recipe| diagnosis::of_build(recipe, &fault.compiler_output));
                return Graded { hints: hints.unwrap_or_default(), ..fault.into() };
            }
        };
        let runs = std::mem::take(&mut self.runs).into_iter().enumerate().map(|(test, run)| {
            match run.into_inner() {
                // What another worker had begun before the failure is dropped, so that the row is always the same.
                Some(judgement) if !self.is_skipped(test) => judgement,
                _ => Judgement::without_run(Verdict::Skip, ""),
            }
        });
        let runs: Vec<_> = runs.collect();
        let problem = self.subject.prepared.problem;
        let others = problem.tests.iter().flat_map(|test| &test.files).map(|file| &file.name).collect();
        let given = Given { input_file: problem.judging.input_file.as_ref(), others };
        let hints = diagnosis::of_runs(self.plan.recipe(), &build.warnings, &runs, &given);
        Graded { outcome: Ok(runs), build, hints }
    }
}
