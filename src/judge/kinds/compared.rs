//! A test whose output is compared with the answer.

use std::num::NonZeroU64;

use anyhow::Result;

use crate::check::{Comparison, Content};
use crate::hint::Hint;
use crate::judge::Worker;
use crate::judge::run::{Judged, Runner};
use crate::verdict::Verdict;

pub fn judge(
    runner: &Runner,
    worker: &mut Worker,
    comparison: &Comparison,
    lines_per_case: Option<NonZeroU64>,
) -> Result<Judged> {
    let invocation = &runner.spec.test.invocation;
    runner.run_and_judge(worker, &invocation.input, |_, mut judgement, _, output| {
        let Some(difference) = comparison.compare(output)? else { return Ok(judgement) };
        let description = difference.describe(output, comparison, lines_per_case)?;
        let remarks = judgement.remarks();
        (remarks.place, remarks.hints) = (Some(description.place), description.hints);
        (remarks.detail.expected, remarks.detail.output) =
            (Some(description.expected), Some(description.output));
        let words = match &invocation.output_file {
            Some(name) if output.size() == 0 => {
                remarks.hints.push(Hint::WriteFile(name.clone()));
                format!("nothing was written to {name}")
            }
            _ => description.words,
        };
        Ok(judgement.with(if difference.only_spacing { Verdict::Pe } else { Verdict::Wa }, words))
    })
}
