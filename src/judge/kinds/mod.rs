//! Each kind of test has a file here, which runs the program and judges it.

mod by_checker;
mod compared;
mod interactive;

use std::io::{self, Write};

use anyhow::Result;

use super::run::{Judged, Runner, with_evidence};
use super::{Judgement, Kind, RunSpec, Worker, outputs};
use crate::language::Executable;
use crate::verdict::Verdict;

pub fn judge(runner: &Runner, worker: &mut Worker) -> Result<Judged> {
    match &runner.spec.test.kind {
        Kind::Compared { matcher, lines_per_case } => {
            compared::judge(runner, worker, matcher, *lines_per_case)
        }
        Kind::ByChecker(call) => by_checker::judge(runner, worker, call),
        Kind::Interactive(call) => interactive::judge(runner, worker, call),
        Kind::Unread => {
            runner
                .run_and_judge(worker, &runner.spec.test.invocation.input, |_, judgement, _, _| Ok(judgement))
        }
    }
}

impl RunSpec<'_> {
    /// Runs the program for its output alone. The judgement is AC if it ended well.
    pub fn produce(self, program: &Executable, worker: &mut Worker, to: &mut dyn Write) -> Result<Judgement> {
        let runner = Runner { program, spec: self, patient: true };
        if let Kind::Interactive(call) = &self.test.kind {
            return Ok(interactive::produce(&runner, worker, call, to)?.judgement);
        }
        let input = &self.test.invocation.input;
        let command = runner.load(&mut worker.sandbox, input)?;
        let (outcome, _) = runner.execute(worker, &command, input, to, None)?;
        with_evidence(runner.judge_ending(&outcome, &worker.sandbox), &outcome, None)
    }

    /// The same, for a file that the program writes.
    pub fn produce_file(
        self,
        name: &str,
        program: &Executable,
        worker: &mut Worker,
        to: &mut dyn Write,
    ) -> Result<Judgement> {
        let judgement = self.produce(program, worker, &mut io::sink())?;
        match worker.sandbox.collect(name) {
            Some(mut file) => io::copy(&mut file, to).map(|_| Ok(judgement))?,
            None if judgement.verdict == Verdict::Ac => {
                Ok(judgement.with(Verdict::Wa, outputs::not_written(name)))
            }
            None => Ok(judgement),
        }
    }
}
