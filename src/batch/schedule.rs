//! The order of the work on a wave of [`Task`]s. A program is run as soon as it is built, and removed after its
//! last run, so no core waits for another's build and few programs are on disk at once.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

use super::task::Task;
use super::{Engine, Event, Work};
use crate::language::{Executable, Toolchain, joint};
use crate::machine;

/// The most programs that may sleep without holding a job. Each has a sandbox, which is three processes and a
/// dozen descriptors.
const MOST_SLEEPERS: u64 = 64;
/// Programs with the memory checks are large, and so many for each job are on disk at once.
const CHECKED_PER_JOB: usize = 24;

enum Piece<'t, 'a> {
    /// Precompiling the header that these tasks begin with.
    Header(Arc<Toolchain>, Vec<&'t Task<'a>>),
    /// Building these in one start of their compiler.
    Joint(Vec<&'t Task<'a>>),
    Build(&'t Task<'a>),
    Test(&'t Task<'a>, Arc<Executable>, usize),
    Suite(&'t Task<'a>, Arc<Executable>, usize),
}

impl Engine {
    pub(super) fn build_and_run(&self, tasks: &[Task]) -> Result<()> {
        // A program that sleeps may wake up and take all that it is allowed.
        let largest = tasks.iter().map(|task| task.subject.limits.memory.as_bytes()).max().unwrap_or(1);
        let most_sleepers = (machine::free_memory().as_bytes() / 2 / largest.max(1)).min(MOST_SLEEPERS);
        self.workers
            .queue()
            .work(self.first_pieces(tasks), most_sleepers as usize, |piece| self.work_on(piece))
    }

    fn first_pieces<'t, 'a>(&self, tasks: &'t [Task<'a>]) -> Vec<Piece<'t, 'a>> {
        let (mut rest, mut pieces) = (Vec::from_iter(tasks), Vec::new());
        let header = |task: &Task| self.wants_header(&task.plan).filter(|_| task.needs_build()).cloned();
        let with_header = rest.iter().filter_map(|task| Some((header(task)?, *task)));
        for (_, group) in with_header.into_group_map_by(|(toolchain, _)| toolchain.identity) {
            rest.retain(|task| !group.iter().any(|(_, own)| std::ptr::eq(*own, *task)));
            pieces.push(Piece::Header(group[0].0.clone(), group.into_iter().map(|(_, task)| task).collect()));
        }
        let joint_key = |task: &Task| self.joint_key(&task.plan).filter(|_| task.needs_build());
        for (key, run) in
            &rest.into_iter().sorted_by_cached_key(|task| joint_key(task)).chunk_by(|task| joint_key(task))
        {
            let run = run.collect_vec();
            if key.is_none() || run.len() < joint::FEWEST {
                pieces.extend(run.into_iter().map(Piece::Build));
            } else {
                let size = run.len().div_ceil(self.workers.queue().jobs).clamp(joint::FEWEST, joint::MOST);
                pieces.extend(run.chunks(size).map(|some| Piece::Joint(some.to_vec())));
            }
        }
        pieces
    }

    fn work_on<'t, 'a>(&self, piece: Piece<'t, 'a>) -> Result<Vec<Piece<'t, 'a>>> {
        let runs = match piece {
            Piece::Header(toolchain, tasks) => {
                self.precompile_header(&toolchain, tasks.len());
                return Ok(tasks.into_iter().map(Piece::Build).collect());
            }
            Piece::Joint(tasks) => {
                let built = self.build_jointly(&tasks.iter().map(|task| &task.plan).collect_vec());
                let next = |(task, built): (&'t Task<'a>, Option<_>)| match built {
                    Some(built) => Ok(self.runs_of(task, task.keep_build(self, Ok(built))?)),
                    None => anyhow::Ok(vec![Piece::Build(task)]),
                };
                return tasks.into_iter().zip(built).map(next).flatten_ok().collect();
            }
            Piece::Build(task) if !task.needs_build() => return Ok(self.runs_of(task, None)),
            Piece::Build(task) => {
                return Ok(self.runs_of(task, task.keep_build(self, self.build(&task.plan))?));
            }
            Piece::Test(task, program, test) => task.run(self, &program, test).map(|()| 1)?,
            Piece::Suite(task, program, suite) => {
                task.run_cases(self, &program, suite).map(|()| task.first_runs().count())?
            }
        };
        self.tell(Event::Did(Work { runs, ..Work::default() }));
        Ok(Vec::new())
    }

    /// In order, so that a worker keeps its installed program, and failing fast skips the most.
    fn runs_of<'t, 'a>(&self, task: &'t Task<'a>, program: Option<Executable>) -> Vec<Piece<'t, 'a>> {
        let runs = if program.is_some() { 0 } else { task.first_runs().count() };
        self.tell(Event::Did(Work { builds: 1, runs, second_runs: 0 }));
        match (program.map(Arc::new), task.part) {
            (None, _) => Vec::new(),
            (Some(program), Some(suite)) => vec![Piece::Suite(task, program, suite)],
            (Some(program), None) => {
                task.first_runs().map(|test| Piece::Test(task, program.clone(), test)).collect()
            }
        }
    }

    /// The runs under the memory checks, which depend on how the first runs went.
    pub(super) fn run_all_again(&self, tasks: &mut [Task]) -> Result<()> {
        for some in tasks.chunks_mut(CHECKED_PER_JOB * self.workers.queue().jobs) {
            self.pool.install(|| self.run_some_again(some))?;
            some.iter_mut().for_each(|task| task.checked_program = None);
        }
        Ok(())
    }

    fn run_some_again(&self, tasks: &mut [Task]) -> Result<()> {
        let did = |second_runs| self.tell(Event::Did(Work { second_runs, ..Work::default() }));
        tasks.par_iter_mut().with_max_len(1).try_for_each(|task| {
            task.prepare_second_runs(self)?;
            task.diagnose(self)?;
            did(task.subject.most_work(task.part, task.options).second_runs - task.second_runs().len());
            anyhow::Ok(())
        })?;
        let due: Vec<_> = tasks
            .iter()
            .flat_map(|task| task.second_runs().into_iter().map(move |test| (task, test)))
            .collect();
        let run = |(task, test): (&Task, usize)| task.run_again(self, test).inspect(|()| did(1));
        due.into_iter().par_bridge().try_for_each(run)
    }
}
