//! [`Signature`]: all that two programs must have in common to be in one group.

use serde::Serialize;

use crate::check::{Blob, Comparison, Spacing};
use crate::digest::Digest;
use crate::judge::Symptom;
use crate::results::{Detail, Row, Run};
use crate::verdict::Verdict;

#[derive(PartialEq, Eq, Hash, Serialize)]
pub enum Signature<'a> {
    Failures(Vec<Failure<'a>>),
    NotBuilt(Symptom),
    /// In an earlier report nothing but our message says why it was turned away, so only copies of it are known to be alike.
    Files(Vec<&'a str>),
}

#[derive(PartialEq, Eq, Hash, Serialize)]
pub struct Failure<'a> {
    pub test: &'a str,
    pub verdict: Verdict,
    /// `None` where the verdict says it all, as it does of a limit.
    pub symptom: Option<Symptom>,
}

impl<'a> Signature<'a> {
    pub fn of(row: &'a Row) -> Self {
        let grading = &row.grading;
        let failures: Vec<_> = grading.failures().map(Failure::of).collect();
        if !failures.is_empty() {
            Self::Failures(failures)
        } else if let Some(symptom) = &grading.symptom {
            Self::NotBuilt(symptom.clone())
        } else if !grading.compiler_output.trim().is_empty() {
            Self::NotBuilt(Symptom::of_compiler(&grading.compiler_output))
        } else if grading.files.is_empty() {
            Self::Files(vec![&row.student])
        } else {
            Self::Files(grading.files.iter().map(|file| file.source.as_str()).collect())
        }
    }

    /// Markers' files store it, so it is taken from the JSON, in which no variant is known by its position.
    pub fn key(&self, problem: &str) -> String {
        let json = serde_json::to_vec(&(problem, self)).expect("a signature holds only plain data");
        Digest::of_bytes(&json).to_string()[..16].into()
    }

    pub fn failures(&self) -> &[Failure<'a>] {
        match self {
            Self::Failures(failures) => failures,
            Self::NotBuilt(_) | Self::Files(_) => &[],
        }
    }

    pub fn tests(&self) -> Vec<&'a str> {
        self.failures().iter().map(|failure| failure.test).collect()
    }
}

impl<'a> Failure<'a> {
    fn of(run: &'a Run) -> Self {
        let symptom = run.symptom.clone().or_else(|| shown_by(run.verdict, run.detail.as_deref()?));
        Self { test: &run.name, verdict: run.verdict, symptom }
    }
}

/// As much of a symptom as the excerpts show, for a run that records none.
fn shown_by(verdict: Verdict, detail: &Detail) -> Option<Symptom> {
    // A traceback's frames are indented, and the framework's message follows them.
    let frames = detail.traceback.split_inclusive('\n').take_while(|line| line.starts_with("  "));
    let said = &detail.traceback[frames.map(str::len).sum()..];
    match verdict {
        Verdict::Wa | Verdict::Pe | Verdict::Pc if said.is_empty() => shown_by_output(detail),
        Verdict::Wa | Verdict::Pe | Verdict::Pc => Some(Symptom::of_rejection(said)),
        Verdict::Rte if said.is_empty() => Symptom::of_stderr(&detail.stderr),
        Verdict::Rte => Symptom::of_stderr(said),
        Verdict::Ce if !said.is_empty() => Some(Symptom::of_compiler(said)),
        _ => None,
    }
}

/// An excerpt that is the whole output gives the digest that a run would record.
fn shown_by_output(detail: &Detail) -> Option<Symptom> {
    let excerpt = detail.output.as_ref()?;
    let leniency = detail.leniency.unwrap_or_default();
    let rules = Comparison {
        spacing: if leniency.ignores_spacing { Spacing::Ignored } else { Spacing::Lines },
        ignore_case: leniency.ignores_case,
        tolerance: leniency.tolerance,
        keeps_bom: false,
    };
    let digest = rules.digest(&Blob::Memory(excerpt.text.clone().into())).ok()?;
    let is_whole =
        excerpt.line == 1 && !excerpt.starts_mid_line && !excerpt.continues && detail.part.is_none();
    Some(Symptom::of_output(if is_whole {
        digest
    } else {
        Digest::of(&(digest, excerpt.line, &detail.part))
    }))
}
