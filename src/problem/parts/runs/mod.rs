//! The program is run on each of the problem's tests, and what it prints and writes is judged.

mod cleaning;
mod test_data;

use std::time::Duration;

use anyhow::Result;

use super::{Plan, Stages, Task, memcheck};
use crate::diagnosis::{self, Given};
use crate::digest::Digest;
use crate::engine::Engine;
use crate::fault::Fault;
use crate::judge::{Judgement, Limits};
use crate::language::Executable;
use crate::language::notebook::Notebooks;
use crate::problem::{Code, Graded, Item, Prepared, Problem, Test, recipes};
use crate::units::Size;
use crate::verdict::Verdict;

const IPYTHON_TIME: Duration = Duration::from_secs(1);
const IPYTHON_MEMORY: Size = Size::mib(64);

pub struct Runs;

impl Stages for Runs {
    fn list(&self, engine: &Engine, prepared: &mut Prepared) -> Result<Vec<Item>> {
        prepared.tests = match &prepared.fault {
            Some(fault) => vec![Err(fault.clone()); prepared.problem.tests.len()],
            None => test_data::make_tests(engine, prepared)?,
        };
        let item = |(index, test): (usize, &Test)| Item {
            name: test.name.clone(),
            public_name: None,
            id: test.name.clone(),
            group: test.group.clone(),
            visible: test.visible,
            credit: test.credit,
            test: Some(index),
            fault: prepared.tests[index].as_ref().err().cloned(),
        };
        Ok(prepared.problem.tests.iter().enumerate().map(item).collect())
    }

    fn plan(&self, engine: &Engine, problem: &Problem, code: &Code) -> Result<Plan, Fault> {
        recipes::of_solver(engine, problem, code).map(Plan::from)
    }

    fn key(&self, task: &Task, batch: &[usize]) -> Result<Digest, Fault> {
        Ok(Digest::of(&task.subject.prepared.run_spec_of(batch[0], limits_of(task))?))
    }

    fn judge(&self, task: &Task, program: &Executable, batch: &[usize]) -> Result<Vec<Judgement>> {
        let spec = task.subject.prepared.run_spec_of(batch[0], limits_of(task))?;
        let judged = match task.options.runs_alone {
            true => spec.judge_alone(program, &task.engine.workers),
            false => spec.judge(program, &task.engine.workers, &task.timing),
        };
        Ok(vec![match judged {
            Ok(crashed) if crashed.verdict == Verdict::Rte => {
                task.engine.defect_of(&program.toolchain).map_or(crashed, Judgement::of_fault)
            }
            Ok(judgement) => judgement,
            Err(error) => {
                // A test that can no longer be read would fail everyone.
                spec.test.data().try_for_each(|data| data.open().map(drop))?;
                task.judge_error(error)?
            }
        }])
    }

    fn finish(&self, task: &Task, mut graded: Graded) -> Result<Graded> {
        let Ok(runs) = &graded.outcome else { return Ok(graded) };
        let problem = task.subject.prepared.problem;
        let given = Given {
            input_file: problem.judging.input_file.as_ref(),
            others: problem.tests.iter().flat_map(|test| &test.files).map(|file| &file.name).collect(),
            has_commands: problem.tests.iter().any(|test| test.command.is_some()),
        };
        graded.hints.extend(memcheck::diagnose(task, runs)?);
        graded.hints.extend(diagnosis::of_runs(&task.recipe, &graded.build.warnings, runs, &given));
        Ok(graded)
    }
}

/// Starting IPython is no work of the student's.
fn limits_of(task: &Task) -> Limits {
    let limits = task.subject.limits;
    match task.recipe.input().notebooks {
        Notebooks::WithIpython => {
            Limits { time: limits.time + IPYTHON_TIME, memory: limits.memory + IPYTHON_MEMORY, ..limits }
        }
        Notebooks::None | Notebooks::Plain => limits,
    }
}
