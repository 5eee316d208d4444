//! Grading many programs: each [`Entry`] is built once and run on every test that has no result yet.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use rayon::prelude::*;

use super::builds::Plan;
use super::{Engine, Event, Suite};
use crate::cache::Journal;
use crate::digest::Digest;
use crate::judge::{Judgement, Limits, Timing};
use crate::language::{Executable, Obstacle};
use crate::problem::Code;
use crate::verdict::Verdict;

/// Entries are graded a wave at a time, which bounds the builds on disk and the excerpts in memory.
const RUNS_PER_WAVE: usize = 10_000;
const ENTRIES_PER_JOB: usize = 24;

pub struct Entry<'a> {
    pub suite: &'a Suite<'a>,
    pub code: &'a Code,
    pub limits: Limits,
}

#[derive(Clone)]
pub struct Graded {
    /// A judgement for each test, not yet weighed.
    pub outcome: Result<Vec<Judgement>, Obstacle>,
    /// The warnings of a build that worked.
    pub compiler_output: String,
    /// A file that the source opens, looked for if a run failed.
    pub file_it_reads: Option<String>,
}

impl Graded {
    pub fn runs(&self) -> &[Judgement] {
        self.outcome.as_deref().unwrap_or_default()
    }
}

/// What the journal holds of a build, so that a program whose results are all there is never built.
type BuildRecord = Result<String, (String, String)>;

/// One distinct program under one set of limits.
struct Contestant<'a> {
    entry: &'a Entry<'a>,
    plan: Plan,
    journal: Journal<'a>,
    program_key: Digest,
    /// Of all that a result depends on besides the program and the test.
    context: Digest,
    build: Option<Result<String, Obstacle>>,
    program: Option<Executable>,
    runs: Vec<OnceLock<Judgement>>,
    fails_fast: bool,
    first_failure: AtomicUsize,
    timing: Timing,
}

impl Engine {
    pub fn grade_all(&self, stage: &str, entries: &[Entry]) -> Result<Vec<Graded>> {
        let mut all = Vec::new();
        self.grade(stage, entries, false, |_, graded| all.push(graded))?;
        Ok(all)
    }

    /// Hands each entry's index and result to `consume`, in order.
    pub fn grade(
        &self,
        stage: &str,
        entries: &[Entry],
        fails_fast: bool,
        mut consume: impl FnMut(usize, Graded),
    ) -> Result<()> {
        let steps = |entry: &Entry| entry.suite.cases.len() + 1;
        let Some(most_steps) = entries.iter().map(steps).max() else { return Ok(()) };
        self.tell(Event::Stage(stage, entries.iter().map(steps).sum()));
        let jobs = self.pool.current_num_threads();
        let wave_size = (RUNS_PER_WAVE / most_steps).clamp(4 * jobs, ENTRIES_PER_JOB * jobs).min(256);
        for (number, wave) in entries.chunks(wave_size).enumerate() {
            let (mut contestants, places) = self.pool.install(|| self.line_up(wave, fails_fast));
            let shared_steps = wave.iter().map(steps).sum::<usize>()
                - contestants.iter().map(|c| steps(c.entry)).sum::<usize>();
            self.tell(Event::Advanced(shared_steps));
            self.pool
                .install(|| self.build_all(&mut contestants).and_then(|()| self.run_all(&contestants)))?;
            let results: Vec<_> = contestants.into_iter().map(Contestant::into_graded).collect();
            for (index, place) in places.into_iter().enumerate() {
                let unbuilt = |obstacle| Graded {
                    outcome: Err(obstacle),
                    compiler_output: String::new(),
                    file_it_reads: None,
                };
                consume(
                    number * wave_size + index,
                    place.map_or_else(unbuilt, |place| results[place].clone()),
                );
            }
        }
        Ok(())
    }

    /// The distinct contestants with what the cache knows of them, and which of them each entry is.
    fn line_up<'a>(
        &'a self,
        wave: &'a [Entry],
        fails_fast: bool,
    ) -> (Vec<Contestant<'a>>, Vec<Result<usize, Obstacle>>) {
        let enrol = |entry: &'a Entry| {
            Ok(Contestant::new(self, entry, self.plan_solver(entry.suite.problem, entry.code)?, fails_fast))
        };
        let (mut contestants, mut known) = (Vec::new(), HashMap::new());
        let mut place = |contestant: Contestant<'a>| {
            *known
                .entry((contestant.program_key, contestant.context, &contestant.entry.suite.problem.id))
                .or_insert_with(|| {
                    contestants.push(contestant);
                    contestants.len() - 1
                })
        };
        let enrolled: Vec<Result<_, Obstacle>> = wave.par_iter().map(enrol).collect();
        let places = enrolled.into_iter().map(|contestant| contestant.map(&mut place)).collect();
        (contestants, places)
    }

    fn build_all(&self, contestants: &mut [Contestant]) -> Result<()> {
        let wants_header = |contestant: &Contestant| {
            self.wants_header(&contestant.plan).filter(|_| contestant.needs_build()).cloned()
        };
        let (mut later, mut first, mut wanted) = (Vec::new(), Vec::new(), HashMap::new());
        for contestant in contestants {
            match wants_header(contestant) {
                Some(toolchain) => {
                    wanted.entry(toolchain.identity).or_insert((toolchain, 0)).1 += 1;
                    later.push(contestant);
                }
                None => first.push(contestant),
            }
        }
        let build = |some: Vec<&mut Contestant>| {
            some.into_iter().par_bridge().try_for_each(|contestant| contestant.build(self))
        };
        let precompile =
            || wanted.values().for_each(|(toolchain, sources)| self.precompile_header(toolchain, *sources));
        rayon::join(precompile, || build(first)).1?;
        build(later)
    }

    /// In order, so that a worker keeps its installed program, and failing fast skips the most.
    fn run_all(&self, contestants: &[Contestant]) -> Result<()> {
        let all = contestants
            .iter()
            .flat_map(|contestant| (0..contestant.runs.len()).map(move |test| (contestant, test)));
        all.par_bridge().try_for_each(|(contestant, test)| {
            contestant.run(self, test).inspect(|()| self.tell(Event::Advanced(1)))
        })
    }
}

impl<'a> Contestant<'a> {
    fn new(engine: &'a Engine, entry: &'a Entry, plan: Plan, fails_fast: bool) -> Self {
        let (program_key, machine) = (engine.key_of(&plan), &engine.machine);
        let context = Digest::of(&(
            entry.limits,
            entry.suite.jury_key,
            engine.level(),
            &machine.name,
            &machine.cpu,
            &machine.kernel,
        ));
        let journal = engine.cache.journal(program_key);
        let build = journal.get::<BuildRecord>(program_key);
        let build =
            build.map(|record| record.map_err(|(reason, output)| Obstacle::Rejected { reason, output }));
        let runs = entry.suite.cases.iter().map(|_| OnceLock::new()).collect();
        let (first_failure, timing) = (AtomicUsize::new(usize::MAX), Timing::default());
        let contestant = Self {
            entry,
            plan,
            journal,
            program_key,
            context,
            build,
            program: None,
            runs,
            fails_fast,
            first_failure,
            timing,
        };
        for (test, case) in entry.suite.cases.iter().enumerate() {
            let known = match case {
                Ok(case) => contestant.journal.get(Digest::of(&(context, case.key))),
                Err(fault) => Some(Judgement::without_run(Verdict::Je, fault)),
            };
            known.into_iter().for_each(|judgement| contestant.record(test, judgement));
        }
        contestant
    }

    fn record(&self, test: usize, judgement: Judgement) {
        let rule = self.entry.suite.problem.tests[test].credit;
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
        self.build
            .as_ref()
            .is_none_or(|build| build.is_ok() && (0..self.runs.len()).any(|test| self.is_due(test)))
    }

    fn build(&mut self, engine: &Engine) -> Result<()> {
        if self.needs_build() {
            let built = engine.build(&self.plan)?.map(|built| {
                self.program = Some(built.program);
                built.compiler_output
            });
            let record: Option<BuildRecord> = match built.clone() {
                Ok(warnings) => Some(Ok(warnings)),
                // A header that is missing now may be installed by the next run.
                Err(Obstacle::Rejected { reason, .. }) if reason.contains("No such file") => None,
                Err(Obstacle::Rejected { reason, output }) => Some(Err((reason, output))),
                Err(Obstacle::Unavailable(_)) => None,
            };
            if let Some(record) = record.filter(|_| self.build.is_none()) {
                self.journal.put(self.program_key, &record);
            }
            self.build = Some(built);
        }
        engine.tell(Event::Advanced(1));
        Ok(())
    }

    fn run(&self, engine: &Engine, test: usize) -> Result<()> {
        let suite = self.entry.suite;
        let (Some(program), Ok(case), true) = (&self.program, &suite.cases[test], self.is_due(test)) else {
            return Ok(());
        };
        if let Some(shared) = suite
            .first_alike
            .get(&case.key)
            .filter(|&&first| suite.cases[first].is_ok())
            .and_then(|&first| self.runs[first].get())
        {
            self.record(test, shared.clone());
            return Ok(());
        }
        let trial = suite.trial(program, self.entry.limits, &suite.problem.tests[test], case);
        let mut judgement = trial.judge(&engine.workers, &self.timing)?;
        if judgement.verdict == Verdict::Rte
            && let Some(defect) = engine.defect_of(&program.toolchain)
        {
            judgement = Judgement::without_run(Verdict::Je, defect);
        }
        if judgement.verdict != Verdict::Je {
            self.journal.put(Digest::of(&(self.context, case.key)), &judgement);
        }
        self.record(test, judgement);
        Ok(())
    }

    fn into_graded(mut self) -> Graded {
        let runs = std::mem::take(&mut self.runs).into_iter().enumerate().map(|(test, run)| {
            // What another worker had begun before the failure is dropped, so that the row is always the same.
            run.into_inner()
                .filter(|_| !self.is_skipped(test))
                .unwrap_or_else(|| Judgement::without_run(Verdict::Skip, ""))
        });
        let runs: Vec<_> = runs.collect();
        let has_failed = runs.iter().any(|run| run.verdict.is_failure());
        let file_it_reads =
            self.plan.recipe().filter(|_| has_failed).and_then(|recipe| recipe.file_it_reads());
        match self.build.take().unwrap_or(Ok(String::new())) {
            Ok(compiler_output) => Graded { outcome: Ok(runs), compiler_output, file_it_reads },
            Err(obstacle) => {
                Graded { outcome: Err(obstacle), compiler_output: String::new(), file_it_reads: None }
            }
        }
    }
}
