//! Each kind of test has a file here, which runs the program and judges it.

mod checked;
mod compared;
mod interactive;

use std::io::Write;

use anyhow::Result;

use super::run::{Judged, Runner, with_evidence};
use super::{Judgement, Kind, RunSpec, Worker, Workers};
use crate::language::Executable;
use crate::problem::CreditRule;
use crate::verdict::Verdict;

pub fn judge(runner: &Runner, worker: &mut Worker) -> Result<Judged> {
    match &runner.spec.test.kind {
        Kind::Compared { comparison, lines_per_case } => {
            compared::judge(runner, worker, comparison, *lines_per_case)
        }
        Kind::Checked(call) => checked::judge(runner, worker, call),
        Kind::Interactive(call) => interactive::judge(runner, worker, call),
    }
}

impl RunSpec<'_> {
    /// Whether the checker gives full marks for no output at all.
    pub fn accepts_nothing(self, rule: CreditRule, workers: &Workers) -> Result<bool> {
        let Kind::Checked(call) = &self.test.kind else { return Ok(false) };
        let judgement = workers.together(|worker| checked::judge_nothing(self, worker, call))?;
        // Where any number of points is a pass, a pass says nothing.
        Ok(call.extra_passes == 0
            && rule != CreditRule::Unbounded
            && judgement.weighed(rule).0.verdict == Verdict::Ac)
    }

    /// Runs the program for its output alone. The judgement is AC if it ended well.
    pub fn produce(self, program: &Executable, worker: &mut Worker, to: &mut dyn Write) -> Result<Judgement> {
        let runner = Runner { program, spec: self, patient: true };
        if let Kind::Interactive(call) = &self.test.kind {
            return Ok(interactive::produce(&runner, worker, call, to)?.judgement);
        }
        let outcome = runner.execute(worker, &self.test.invocation.input, to)?;
        with_evidence(runner.judge_ending(&outcome), &outcome, None)
    }
}
