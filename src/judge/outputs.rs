//! Comparing what a run made with what is expected: its output, the files that it wrote, and standard error.

use std::io;
use std::num::NonZeroU64;

use anyhow::{Context, Result};

use super::{Judgement, RunSpec, Symptom, Worker};
use crate::check::excerpt::{Detail, Excerpt};
use crate::check::{Matcher, Output};
use crate::digest::Digest;
use crate::verdict::Verdict;

/// Leaves the judgement as it is if the output is right.
pub fn compare(
    mut judgement: Judgement,
    output: &Output,
    matcher: &Matcher,
    lines_per_case: Option<NonZeroU64>,
) -> Result<Judgement> {
    let Some(description) = matcher.mismatch(output, lines_per_case)? else { return Ok(judgement) };
    let remarks = judgement.remarks();
    remarks.place = description.place;
    remarks.hints = description.hints;
    remarks.detail.expected = Some(description.expected);
    remarks.detail.output = Some(description.output);
    remarks.detail.case = description.case;
    remarks.detail.record(matcher);
    remarks.symptom = Some(Symptom::of_output(matcher.digest(output)?));
    Ok(judgement.with(if description.only_spacing { Verdict::Pe } else { Verdict::Wa }, description.words))
}

impl RunSpec<'_> {
    /// Asked before the output is judged, since what belongs in a file is often printed instead.
    pub(super) fn judge_missing_files(
        self,
        judgement: Judgement,
        worker: &Worker,
        printed: &Output,
    ) -> Result<Judgement> {
        let mut files = self.test.expected.files.iter();
        let Some((name, answer)) = files.find(|(name, _)| worker.sandbox.collect(name).is_none()) else {
            return Ok(judgement);
        };
        let symptom = Symptom::of_output(Digest::of(name));
        let mut judgement = judgement.with(Verdict::Wa, not_written(name)).showing(Some(symptom));
        let detail = &mut judgement.remarks().detail;
        detail.part = Some(name.clone());
        detail.expected = Some(Excerpt::start_of(&answer.open()?)?);
        detail.printed = Some(Excerpt::start_of(printed)?).filter(|start| !start.text.is_empty());
        Ok(judgement)
    }

    /// For a run that has been right so far. `errors` is its standard error, if that is judged.
    pub(super) fn judge_files_and_stderr(
        self,
        judgement: Judgement,
        worker: &Worker,
        errors: Option<&Output>,
    ) -> Result<Judgement> {
        let expected = &self.test.expected;
        for (name, answer) in &expected.files {
            let matcher = expected.matcher.fitted(answer.is_binary);
            let answer = answer.open()?;
            let mut file =
                worker.sandbox.collect(name).with_context(|| format!("cannot open {name} again"))?;
            if file.metadata()?.len() > self.limits.output.as_bytes() {
                return Ok(judgement
                    .with(Verdict::Ole, format!("{name} is over the limit of {}", self.limits.output)));
            }
            let mut written = Output::new(&answer, worker.shared.scratch.path());
            io::copy(&mut file, &mut written)?;
            if let Some(failure) = failure_in(name, &judgement, &written, matcher)? {
                return Ok(failure);
            }
        }
        let matcher =
            expected.matcher.fitted(expected.stderr.as_ref().is_some_and(|answer| answer.is_binary));
        let failure = errors.map(|errors| failure_in(Detail::STDERR, &judgement, errors, matcher));
        Ok(failure.transpose()?.flatten().unwrap_or(judgement))
    }
}

pub fn not_written(name: &str) -> String {
    format!("`{name}` was not written, or is not a regular file")
}

fn failure_in(
    part: &str,
    judgement: &Judgement,
    output: &Output,
    matcher: &Matcher,
) -> Result<Option<Judgement>> {
    let mut judgement = compare(Judgement { remarks: None, ..judgement.clone() }, output, matcher, None)?;
    if judgement.verdict == Verdict::Ac {
        return Ok(None);
    }
    let remarks = judgement.remarks();
    remarks.place = Some(remarks.place.as_ref().map_or(part.into(), |place| format!("{part}, {place}")));
    remarks.detail.part = Some(part.into());
    remarks.symptom = Some(Symptom::of_output(Digest::of(&(part, &remarks.symptom))));
    // The hints are all about standard output.
    remarks.hints.clear();
    Ok(Some(judgement))
}
