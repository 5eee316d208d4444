//! [`Stages`]: what each kind of part does to grade a program. Scheduling, caching and scoring are the same for all.

use anyhow::Result;

use crate::digest::Digest;
use crate::engine::{BuildLog, Engine};
use crate::fault::Fault;
use crate::judge::{Judgement, Timing};
use crate::language::{Executable, Recipe};
use crate::problem::{Code, Graded, Item, Prepared, Problem, Subject};

/// In the order in which they are called. A *batch* holds the indices, among the part's own, of items that are
/// judged and remembered together. An error that is no [`Fault`] stops the command.
pub trait Stages: Sync {
    /// The items that every program is judged on. `prepared` holds those of the earlier parts.
    fn list(&self, engine: &Engine, prepared: &mut Prepared) -> Result<Vec<Item>>;

    /// How a program is built for this part.
    fn plan(&self, engine: &Engine, problem: &Problem, code: &Code) -> Result<Plan, Fault>;

    /// An item that is due, but is in no batch, is skipped.
    fn batches(&self, _task: &Task, due: Vec<usize>) -> Vec<Vec<usize>> {
        due.into_iter().map(|item| vec![item]).collect()
    }

    /// A hash of all that the batch's results depend on, besides the recipe and the machine.
    fn key(&self, task: &Task, batch: &[usize]) -> Result<Digest, Fault>;

    fn build(&self, task: &Task) -> Result<(Executable, BuildLog), Fault> {
        task.engine.build(&task.recipe)
    }

    /// A judgement for each item of the batch.
    fn judge(&self, task: &Task, program: &Executable, batch: &[usize]) -> Result<Vec<Judgement>>;

    /// Adds what shows only in all the results together, such as hints.
    fn finish(&self, task: &Task, graded: Graded) -> Result<Graded>;
}

pub struct Plan {
    pub recipe: Recipe,
    /// How the program's files were fitted to the part.
    pub notes: Vec<String>,
}

/// One program on one part of a problem.
pub struct Task<'a> {
    pub engine: &'a Engine,
    pub subject: Subject<'a>,
    pub items: &'a [Item],
    pub recipe: Recipe,
    /// For a part that follows the runs: how the program did on each test.
    pub runs: Vec<Judgement>,
    pub options: GradingOptions,
    pub timing: Timing,
}

#[derive(Clone, Copy, Default)]
pub struct GradingOptions {
    /// The items after a program's first failure are skipped.
    pub fails_fast: bool,
    /// The first failure of a C or C++ program is run again under the memory checks, for a hint.
    pub diagnoses: bool,
    /// Each run has the machine alone and is never cached, for measuring. A time-out then ends its part.
    pub runs_alone: bool,
}

impl From<Recipe> for Plan {
    fn from(recipe: Recipe) -> Self {
        Self { recipe, notes: Vec::new() }
    }
}

impl Task<'_> {
    /// Lets an error in judging cost only this program's row.
    pub fn judge_error(&self, error: anyhow::Error) -> Result<Judgement> {
        Ok(Judgement::of_fault(&self.engine.confine(error.into())?))
    }
}
