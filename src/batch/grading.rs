//! Grading many programs: each [`Subject`] is built once and run on every test that has no result yet.

use std::collections::HashMap;

use anyhow::Result;
use rayon::prelude::*;

use super::parts::Part;
use super::task::{Manner, Subject, Task};
use super::{Engine, Event, Graded, forbidden};
use crate::digest::Digest;
use crate::fault::Fault;

/// Subjects are graded a wave at a time, which bounds the builds on disk and the excerpts in memory.
const RUNS_PER_WAVE: usize = 10_000;
const SUBJECTS_PER_JOB: usize = 24;

/// Where a subject's results for one part come from.
struct Place {
    part: Part,
    /// The index of its task, or why it has none.
    task: Result<usize, Fault>,
    /// These two depend on more than the program, which others may have handed in too.
    notes: Vec<String>,
    doubts: Vec<String>,
}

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
        let steps_in = |subject: &Subject, part| subject.prepared.tests_in(part).count() + 1;
        let steps = |subject: &Subject| -> usize {
            subject.prepared.parts().into_iter().map(|part| steps_in(subject, part)).sum()
        };
        let Some(most_steps) = subjects.iter().map(steps).max() else { return Ok(()) };
        self.tell(Event::Stage(stage, subjects.iter().map(steps).sum()));
        let jobs = self.pool.current_num_threads();
        let wave_size = (RUNS_PER_WAVE / most_steps.max(1)).clamp(4 * jobs, SUBJECTS_PER_JOB * jobs).min(256);
        for (number, wave) in subjects.chunks(wave_size).enumerate() {
            let (mut tasks, places) = self.pool.install(|| self.tasks(wave, manner))?;
            let own_steps: usize = tasks.iter().map(|task| steps_in(task.subject, task.part)).sum();
            self.tell(Event::Advanced(wave.iter().map(steps).sum::<usize>() - own_steps));
            self.pool.install(|| self.build_all(&mut tasks).and_then(|()| self.run_all(&tasks)))?;
            self.pool.install(|| self.run_all_again(&mut tasks))?;
            let results: Vec<_> = tasks
                .into_iter()
                .map(|task| if task.part.is_some() { task.into_graded_suite() } else { task.into_graded() })
                .collect();
            let graded = |Place { part, task, notes, doubts }| {
                let own = task.map_or_else(Graded::from, |task| results[task].clone());
                (part, Graded { notes, doubts: [doubts, own.doubts].concat(), ..own })
            };
            for (index, (subject, places)) in wave.iter().zip(places).enumerate() {
                let parts = places.into_iter().map(graded).collect();
                consume(number * wave_size + index, subject.prepared.joined(parts, manner.fails_fast));
            }
        }
        Ok(())
    }

    /// A task for each distinct program, with what the cache knows of it, and each subject's places.
    fn tasks<'a>(&'a self, wave: &'a [Subject], manner: Manner) -> Result<(Vec<Task<'a>>, Vec<Vec<Place>>)> {
        let plan = |subject: &'a Subject, part: Part| {
            let (problem, code) = (subject.prepared.problem, subject.code);
            let (plan, notes) = match part {
                Some(suite) => self.plan_for_suite(problem, &problem.suites[suite], code)?,
                None => (self.plan_solver(problem, code)?, Vec::new()),
            };
            let doubts = forbidden::check(problem, code, &plan)?;
            Ok((Task::new(self, subject, part, plan, manner), notes, doubts))
        };
        let plan_all = |subject: &'a Subject| {
            Vec::from_iter(subject.prepared.parts().into_iter().map(|part| (part, plan(subject, part))))
        };
        let (mut tasks, mut known) = (Vec::new(), HashMap::new());
        let mut place = |(part, planned): (Part, Result<(Task<'a>, _, _), Fault>)| match planned {
            Err(fault) => {
                Ok(Place { part, task: Err(self.confine(fault)?), notes: Vec::new(), doubts: Vec::new() })
            }
            Ok((task, notes, doubts)) => {
                let Subject { prepared, limits, .. } = task.subject;
                let key = Digest::of(&(task.program_key, limits, &prepared.problem.id, part));
                let index = known.entry(key).or_insert_with(|| {
                    tasks.push(task);
                    tasks.len() - 1
                });
                Ok(Place { part, task: Ok(*index), notes, doubts })
            }
        };
        let planned: Vec<_> = wave.par_iter().map(plan_all).collect();
        let places = planned.into_iter().map(|parts| parts.into_iter().map(&mut place).collect());
        let places = places.collect::<Result<_>>()?;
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
        let all = tasks.iter().flat_map(|task| {
            let first_runs = task.subject.prepared.problem.first_runs().map(|(test, _)| test);
            // A suite is one piece of work, which its own index stands for.
            let pieces = first_runs.filter(|_| task.part.is_none()).chain(task.part);
            pieces.map(move |piece| (task, piece))
        });
        all.par_bridge().try_for_each(|(task, piece)| {
            let steps = match task.part {
                Some(_) => {
                    task.run_cases(self, piece).map(|()| task.subject.prepared.tests_in(task.part).count())
                }
                None => task.run(self, piece).map(|()| 1),
            };
            steps.map(|steps| self.tell(Event::Advanced(steps)))
        })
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
        let all = tasks
            .iter()
            .filter(|task| task.part.is_none())
            .flat_map(|task| &task.subject.prepared.problem.tests);
        self.tell(Event::Advanced(all.filter(|test| test.repeats.is_some()).count() - due.len()));
        let run = |(task, test): (&Task, usize)| {
            task.run_again(self, test).inspect(|()| self.tell(Event::Advanced(1)))
        };
        due.into_iter().par_bridge().try_for_each(run)
    }
}
