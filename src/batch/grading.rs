//! Grading many programs: each [`Subject`] is built once and run on every test that has no result yet.

use std::collections::HashMap;

use anyhow::Result;
use rayon::prelude::*;

use super::parts::Part;
use super::task::{GradingOptions, Subject, Task};
use super::{Engine, Event, Graded, Work, forbidden};
use crate::digest::Digest;
use crate::fault::Fault;

/// Subjects are graded a wave at a time, which bounds the excerpts in memory and the open journals.
const RUNS_PER_WAVE: usize = 10_000;
const MOST_PER_WAVE: usize = 256;

/// Where a subject's results for one part come from.
struct PlannedPart {
    part: Part,
    /// The index of its task, or why it has none.
    task: Result<usize, Fault>,
    /// Notes and doubts are kept here, since they can differ between subjects that share a task.
    notes: Vec<String>,
    doubts: Vec<String>,
}

impl Subject<'_> {
    /// What grading one part takes if nothing is cached or skipped.
    pub(super) fn most_work(&self, part: Part, options: GradingOptions) -> Work {
        let tests = || self.prepared.tests_in(part);
        let runs = tests().filter(|&test| self.prepared.problem.tests[test].repeats.is_none()).count();
        Work { builds: 1, runs, second_runs: tests().count() - runs + usize::from(options.diagnoses) }
    }
}

impl Engine {
    pub fn grade_all(&self, stage: &str, subjects: &[Subject]) -> Result<Vec<Graded>> {
        let mut all = Vec::new();
        self.grade(stage, subjects, GradingOptions::default(), |_, graded| all.push(graded))?;
        Ok(all)
    }

    /// Hands each subject's index and result to `consume`, in order.
    pub fn grade(
        &self,
        stage: &str,
        subjects: &[Subject],
        options: GradingOptions,
        mut consume: impl FnMut(usize, Graded),
    ) -> Result<()> {
        let work_on = |subject: &Subject| -> Work {
            subject.prepared.parts().into_iter().map(|part| subject.most_work(part, options)).sum()
        };
        let Some(most_steps) = subjects.iter().map(|subject| work_on(subject).steps()).max() else {
            return Ok(());
        };
        self.tell(Event::Grading(stage, subjects.iter().map(work_on).sum()));
        let jobs = self.pool.current_num_threads();
        let wave_size = (RUNS_PER_WAVE / most_steps.max(1)).max(4 * jobs).min(MOST_PER_WAVE);
        for (number, wave) in subjects.chunks(wave_size).enumerate() {
            let (mut tasks, planned_parts) = self.pool.install(|| self.tasks(wave, options))?;
            let needed = tasks.iter().map(|task| task.subject.most_work(task.part, options)).sum();
            self.tell(Event::Did(wave.iter().map(work_on).sum::<Work>().without(needed)));
            self.build_and_run(&tasks)?;
            self.run_all_again(&mut tasks)?;
            let finish =
                |task: Task| if task.part.is_some() { task.into_graded_suite() } else { task.into_graded() };
            let results: Vec<_> = self.pool.install(|| tasks.into_par_iter().map(finish).collect());
            let graded = |PlannedPart { part, task, notes, doubts }| {
                let own = task.map_or_else(Graded::from, |task| results[task].clone());
                (part, Graded { notes, doubts: [doubts, own.doubts].concat(), ..own })
            };
            for (index, (subject, planned_parts)) in wave.iter().zip(planned_parts).enumerate() {
                let parts = planned_parts.into_iter().map(graded).collect();
                consume(number * wave_size + index, subject.prepared.joined(parts, options.fails_fast));
            }
        }
        Ok(())
    }

    /// A task for each distinct program, with what the cache knows of it, and each subject's parts.
    fn tasks<'a>(
        &'a self,
        wave: &'a [Subject],
        options: GradingOptions,
    ) -> Result<(Vec<Task<'a>>, Vec<Vec<PlannedPart>>)> {
        let plan = |subject: &'a Subject, part: Part| {
            let (problem, code) = (subject.prepared.problem, subject.code);
            let (plan, notes) = match part {
                Some(suite) => self.plan_for_suite(problem, &problem.suites[suite], code)?,
                None => (self.plan_solver(problem, code)?, Vec::new()),
            };
            let doubts = forbidden::check(problem, code, &plan)?;
            Ok((Task::new(self, subject, part, plan, options), notes, doubts))
        };
        let plan_all = |subject: &'a Subject| {
            Vec::from_iter(subject.prepared.parts().into_iter().map(|part| (part, plan(subject, part))))
        };
        let (mut tasks, mut known) = (Vec::new(), HashMap::new());
        let mut assign = |(part, planned): (Part, Result<(Task<'a>, _, _), Fault>)| match planned {
            Err(fault) => Ok(PlannedPart {
                part,
                task: Err(self.confine(fault)?),
                notes: Vec::new(),
                doubts: Vec::new(),
            }),
            Ok((task, notes, doubts)) => {
                let Subject { prepared, limits, .. } = task.subject;
                let key = Digest::of(&(task.program_key, limits, &prepared.problem.id, part));
                let index = known.entry(key).or_insert_with(|| {
                    tasks.push(task);
                    tasks.len() - 1
                });
                Ok(PlannedPart { part, task: Ok(*index), notes, doubts })
            }
        };
        let planned: Vec<_> = wave.par_iter().map(plan_all).collect();
        let planned_parts = planned.into_iter().map(|parts| parts.into_iter().map(&mut assign).collect());
        let planned_parts = planned_parts.collect::<Result<_>>()?;
        Ok((tasks, planned_parts))
    }
}
