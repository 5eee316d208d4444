//! Grading many programs: each [`Subject`] is built once and run on every test that has no result yet.

use std::collections::HashMap;

use anyhow::Result;
use rayon::prelude::*;

use super::task::{Manner, Subject, Task};
use super::{Engine, Event, Graded, forbidden};
use crate::digest::Digest;
use crate::fault::Fault;

/// Subjects are graded a wave at a time, which bounds the builds on disk and the excerpts in memory.
const RUNS_PER_WAVE: usize = 10_000;
const SUBJECTS_PER_JOB: usize = 24;

/// The index of a subject's task and its doubts about `forbid`, or why it has no task.
type Place = Result<(usize, Vec<String>), Fault>;

impl Engine {
    pub fn grade_all(&self, stage: &str, subjects: &[Subject]) -> Result<Vec<Graded>> {
        let mut all = Vec::new();
        self.grade(stage, subjects, Manner::default(), |_, graded| all.push(graded))?;
        Ok(all)
    }

    /// Hands each subject's index and result to `consume`, in order.
    pub fn grade(
        &self,
        stage: &str,
        subjects: &[Subject],
        manner: Manner,
        mut consume: impl FnMut(usize, Graded),
    ) -> Result<()> {
        let steps = |subject: &Subject| subject.prepared.tests.len() + 1;
        let Some(most_steps) = subjects.iter().map(steps).max() else { return Ok(()) };
        self.tell(Event::Stage(stage, subjects.iter().map(steps).sum()));
        let jobs = self.pool.current_num_threads();
        let wave_size = (RUNS_PER_WAVE / most_steps).clamp(4 * jobs, SUBJECTS_PER_JOB * jobs).min(256);
        for (number, wave) in subjects.chunks(wave_size).enumerate() {
            let (mut tasks, places) = self.pool.install(|| self.tasks(wave, manner))?;
            let shared_steps =
                wave.iter().map(steps).sum::<usize>() - tasks.iter().map(|c| steps(c.subject)).sum::<usize>();
            self.tell(Event::Advanced(shared_steps));
            self.pool.install(|| self.build_all(&mut tasks).and_then(|()| self.run_all(&tasks)))?;
            self.pool.install(|| self.run_all_again(&mut tasks))?;
            let results: Vec<_> = tasks.into_iter().map(Task::into_graded).collect();
            for (index, place) in places.into_iter().enumerate() {
                let graded = place
                    .map_or_else(Graded::from, |(task, doubts)| Graded { doubts, ..results[task].clone() });
                consume(number * wave_size + index, graded);
            }
        }
        Ok(())
    }

    /// A task for each distinct program, with what the cache knows of it, and each subject's place.
    fn tasks<'a>(&'a self, wave: &'a [Subject], manner: Manner) -> Result<(Vec<Task<'a>>, Vec<Place>)> {
        let plan = |subject: &'a Subject| {
            let plan = self.plan_solver(subject.prepared.problem, subject.code)?;
            let doubts = forbidden::check(subject.prepared.problem, subject.code, &plan)?;
            Ok((Task::new(self, subject, plan, manner), doubts))
        };
        let (mut tasks, mut places, mut known) = (Vec::new(), Vec::new(), HashMap::new());
        for planned in wave.par_iter().map(plan).collect::<Vec<_>>() {
            places.push(match planned {
                Err(fault) => Err(self.confine(fault)?),
                Ok((task, doubts)) => {
                    let Subject { prepared, limits, .. } = task.subject;
                    let key = Digest::of(&(task.program_key, limits, &prepared.problem.id));
                    let index = known.entry(key).or_insert_with(|| {
                        tasks.push(task);
                        tasks.len() - 1
                    });
                    Ok((*index, doubts))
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
        let all = tasks
            .iter()
            .flat_map(|task| task.subject.prepared.problem.first_runs().map(move |(test, _)| (task, test)));
        all.par_bridge()
            .try_for_each(|(task, test)| task.run(self, test).inspect(|()| self.tell(Event::Advanced(1))))
    }

    /// The runs under the memory checks, which depend on how the first runs went.
    fn run_all_again(&self, tasks: &mut [Task]) -> Result<()> {
        tasks
            .par_iter_mut()
            .with_max_len(1)
            .try_for_each(|task| task.prepare_second_runs(self).and_then(|()| task.diagnose(self)))?;
        let due: Vec<_> = tasks
            .iter()
            .flat_map(|task| task.second_runs().into_iter().map(move |test| (task, test)))
            .collect();
        let all =
            tasks.iter().map(|task| task.runs.len() - task.subject.prepared.problem.first_runs().count());
        self.tell(Event::Advanced(all.sum::<usize>() - due.len()));
        let run = |(task, test): (&Task, usize)| {
            task.run_again(self, test).inspect(|()| self.tell(Event::Advanced(1)))
        };
        due.into_iter().par_bridge().try_for_each(run)
    }
}
