//! A test whose output is compared with the answer.

use std::num::NonZeroU64;

use anyhow::Result;

use crate::check::{Content, Matcher};
use crate::hint::Hint;
use crate::judge::run::{Judged, Runner};
use crate::judge::{Worker, outputs};
use crate::verdict::Verdict;

pub fn judge(
    runner: &Runner,
    worker: &mut Worker,
    matcher: &Matcher,
    lines_per_case: Option<NonZeroU64>,
) -> Result<Judged> {
    let matcher = matcher.fitted(runner.spec.test.answer.is_binary);
    let invocation = &runner.spec.test.invocation;
    runner.run_and_judge(worker, &invocation.input, |_, judgement, _, output| {
        let mut judgement = outputs::compare(judgement, output, matcher, lines_per_case)?;
        if let Some(name) = &invocation.output_file
            && judgement.verdict != Verdict::Ac
            && output.size() == 0
        {
            let remarks = judgement.remarks();
            remarks.hints.push(Hint::WriteFile(name.clone()));
            remarks.words = format!("nothing was written to {name}");
        }
        Ok(judgement)
    })
}
