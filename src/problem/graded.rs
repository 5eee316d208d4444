//! [`Graded`]: what building one program and running it on every test gave.

use crate::diagnosis;
use crate::engine::BuildLog;
use crate::fault::Fault;
use crate::hint::Hint;
use crate::judge::Judgement;
use crate::language::Recipe;
use crate::source::notebook::CellOutput;
use crate::verdict::Verdict;

#[derive(Clone)]
pub struct Graded {
    /// A judgement for each item, not yet weighed.
    pub outcome: Result<Vec<Judgement>, Fault>,
    pub build: BuildLog,
    pub hints: Vec<Hint>,
    /// How its files were fitted to a suite.
    pub notes: Vec<String>,
    /// Reasons for the teacher to read the program, such as a possible use of a forbidden name.
    pub doubts: Vec<String>,
    /// What the cells of the notebook in which it starts showed.
    pub cells: Vec<CellOutput>,
}

impl Graded {
    /// For a program that could not be built, with the hints that its compiler's words allow.
    pub fn not_built(recipe: &Recipe, fault: Fault) -> Self {
        let hints = fault.is_submissions().then(|| diagnosis::of_build(recipe, &fault.compiler_output));
        Self { hints: hints.unwrap_or_default(), ..Fault { is_from_build: true, ..fault }.into() }
    }

    /// Lets the passes count that waited for the teacher to read the code. Returns whether there were any.
    pub fn confirm_passes(&mut self) -> bool {
        let mut is_any = false;
        for run in self.outcome.iter_mut().flatten() {
            if run.remarks.take_if(|remarks| remarks.is_unsure).is_some() {
                run.verdict = Verdict::Ac;
                is_any = true;
            }
        }
        is_any
    }

    pub fn runs(&self) -> &[Judgement] {
        self.outcome.as_deref().unwrap_or_default()
    }
}

impl From<Fault> for Graded {
    fn from(fault: Fault) -> Self {
        Self { outcome: Err(fault), ..Vec::new().into() }
    }
}

impl From<Vec<Judgement>> for Graded {
    fn from(runs: Vec<Judgement>) -> Self {
        Self {
            outcome: Ok(runs),
            build: BuildLog::default(),
            hints: Vec::new(),
            notes: Vec::new(),
            doubts: Vec::new(),
            cells: Vec::new(),
        }
    }
}
