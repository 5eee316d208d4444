//! A test whose output the problem's checker judges.

use anyhow::{Context, Result};

use crate::check::Comparison;
use crate::judge::jury::{JuryRun, in_passes};
use crate::judge::run::{Judged, Runner};
use crate::judge::{JuryCall, Symptom, Worker};

pub fn judge(runner: &Runner, worker: &mut Worker, call: &JuryCall) -> Result<Judged> {
    let checker = runner.spec.checker.context("the checker is not built")?;
    in_passes(call, &runner.spec.test.invocation.input, |input, feedback| {
        runner.run_and_judge(worker, input, |worker, judgement, answer, output| {
            let jury_run = JuryRun { call, input: &input.open()?, answer };
            let judgement = jury_run.check(worker.jury()?, checker, output, feedback)?.apply_to(judgement);
            if judgement.symptom().is_none() {
                return Ok(judgement);
            }
            // A checker may say the same of quite different outputs.
            Ok(judgement.showing(Some(Symptom::of_output(Comparison::default().digest(output)?))))
        })
    })
}
