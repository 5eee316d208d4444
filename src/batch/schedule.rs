//! The order of the work on a wave of tasks. A program is run as soon as it is built, and removed after its
//! last run, so no core waits for another's build and few programs are on disk at once.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::scheduled::{Batch, Scheduled};
use crate::engine::{Engine, Event, Work};
use crate::language::{Executable, Toolchain, joint};
use crate::machine;
use crate::problem::parts::Part;

/// The most programs that may sleep without holding a job. Each has a sandbox, which is three processes and a
/// dozen descriptors.
const MOST_SLEEPERS: u64 = 64;

enum Piece<'t, 'a> {
    /// Precompiling the header that these tasks begin with.
    Header(Arc<Toolchain>, Vec<&'t Scheduled<'a>>),
    /// Building these in one start of their compiler.
    Joint(Vec<&'t Scheduled<'a>>),
    Build(&'t Scheduled<'a>),
    Run(&'t Scheduled<'a>, Arc<Executable>, &'t Batch),
}

/// So many builds and items of a part, as progress counts them.
pub fn work_on(part: &Part, builds: usize, items: usize) -> Work {
    match part.follows_runs() {
        true => Work { second_runs: items, ..Work::default() },
        false => Work { builds, runs: items, second_runs: 0 },
    }
}

pub fn build_and_run(engine: &Engine, tasks: &[Scheduled]) -> Result<()> {
    // A program that sleeps may wake up and take all that it is allowed.
    let largest = tasks.iter().map(|task| task.task.subject.limits.memory.as_bytes()).max().unwrap_or(1);
    let most_sleepers = (machine::free_memory().as_bytes() / 2 / largest.max(1)).min(MOST_SLEEPERS);
    engine
        .workers
        .queue()
        .work(first_pieces(engine, tasks), most_sleepers as usize, |piece| do_piece(engine, piece))
}

fn first_pieces<'t, 'a>(engine: &Engine, tasks: &'t [Scheduled<'a>]) -> Vec<Piece<'t, 'a>> {
    // A part that follows the runs has their recipe, and changes it as it builds.
    let (following, mut rest): (Vec<_>, Vec<_>) = tasks.iter().partition(|task| task.part.follows_runs());
    let mut pieces: Vec<_> = following.into_iter().map(Piece::Build).collect();
    let header =
        |task: &Scheduled| engine.wants_header(&task.task.recipe).filter(|_| task.needs_build()).cloned();
    let with_header = rest.iter().filter_map(|task| Some((header(task)?, *task)));
    for (_, group) in with_header.into_group_map_by(|(toolchain, _)| toolchain.identity) {
        rest.retain(|task| !group.iter().any(|(_, own)| std::ptr::eq(*own, *task)));
        pieces.push(Piece::Header(group[0].0.clone(), group.into_iter().map(|(_, task)| task).collect()));
    }
    let joint_key = |task: &Scheduled| engine.joint_key(&task.task.recipe).filter(|_| task.needs_build());
    for (key, alike) in
        &rest.into_iter().sorted_by_cached_key(|task| joint_key(task)).chunk_by(|task| joint_key(task))
    {
        let alike = alike.collect_vec();
        if key.is_none() || alike.len() < joint::FEWEST {
            pieces.extend(alike.into_iter().map(Piece::Build));
        } else {
            let size = alike.len().div_ceil(engine.workers.queue().jobs).clamp(joint::FEWEST, joint::MOST);
            pieces.extend(alike.chunks(size).map(|some| Piece::Joint(some.to_vec())));
        }
    }
    pieces
}

fn do_piece<'t, 'a>(engine: &Engine, piece: Piece<'t, 'a>) -> Result<Vec<Piece<'t, 'a>>> {
    match piece {
        Piece::Header(toolchain, tasks) => {
            engine.precompile_header(&toolchain, tasks.len());
            Ok(tasks.into_iter().map(Piece::Build).collect())
        }
        Piece::Joint(tasks) => {
            let built = engine.build_jointly(&tasks.iter().map(|task| &task.task.recipe).collect_vec());
            let next = |(task, built): (&'t Scheduled<'a>, Option<_>)| match built {
                Some(built) => Ok(runs_of(task, task.keep_build(Ok(built))?)),
                None => anyhow::Ok(vec![Piece::Build(task)]),
            };
            tasks.into_iter().zip(built).map(next).flatten_ok().collect()
        }
        Piece::Build(task) if !task.needs_build() => Ok(runs_of(task, None)),
        Piece::Build(task) => Ok(runs_of(task, task.keep_build(task.part.stages().build(&task.task))?)),
        Piece::Run(task, program, batch) => {
            task.run(&program, batch)?;
            engine.tell(Event::Did(work_on(task.part, 0, batch.items.len())));
            Ok(Vec::new())
        }
    }
}

/// In order, so that a worker keeps its installed program, and failing fast skips the most.
fn runs_of<'t, 'a>(task: &'t Scheduled<'a>, program: Option<Executable>) -> Vec<Piece<'t, 'a>> {
    let spared = if program.is_some() { 0 } else { task.batches.iter().map(|batch| batch.items.len()).sum() };
    task.task.engine.tell(Event::Did(work_on(task.part, 1, spared)));
    let Some(program) = program.map(Arc::new) else { return Vec::new() };
    task.batches.iter().map(|batch| Piece::Run(task, program.clone(), batch)).collect()
}
