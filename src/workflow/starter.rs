//! What a problem's `starter` earns when it is handed in as it is.

use std::fs;

use anyhow::{Context, Result};

use super::problem_names;
use crate::batch;
use crate::engine::Engine;
use crate::fault::Fault;
use crate::notice::{Name, Notice};
use crate::problem::{Code, Problem, Subject};
use crate::results::{Report, RowBuilder, SolutionRow};
use crate::scratch::Scratch;
use crate::submission::{self, Request};
use crate::units::rounded;

const STARTER: &str = "starter";

/// It is read as a student's hand-in would be. `None` if the problem has none.
pub fn code(problem: &Problem, scratch: &Scratch) -> Result<Option<Result<Code, Fault>>> {
    if problem.starter.is_empty() {
        return Ok(None);
    }
    let class = scratch.fresh_folder()?;
    for file in &problem.starter {
        let path = class.join(&file.name);
        fs::create_dir_all(path.parent().unwrap_or(&class))?;
        fs::copy(&file.path, path).with_context(|| format!("cannot read {}", file.path.display()))?;
    }
    let request = Request {
        paths: &[class],
        problems: &problem_names::of(&[problem]),
        kinds: &problem.languages.file_kinds(),
        roster: None,
        layout: None,
        is_one_student: true,
        terms: None,
        dates: None,
        encoding: problem.encoding,
        scratch: &scratch.fresh_folder()?,
        exclude: &[],
    };
    let submissions = submission::discover(&request)?.submissions;
    Ok(submissions.first().map(|only| only.program().clone().map(Code::Sources)))
}

/// Adds its row among the solutions.
pub fn add_row(
    engine: &Engine,
    builder: &RowBuilder,
    report: &mut Report,
    code: &Result<Code, Fault>,
) -> Result<()> {
    let problem = builder.prepared.problem;
    let grading = match code {
        Ok(code) => {
            let stage = format!("{}: the starter", problem.id);
            let graded = batch::grade_all(engine, &stage, &[Subject::new(builder.prepared, code)])?.remove(0);
            builder.grading(report, None, code, graded).0
        }
        Err(fault) => builder.of_fault(fault.clone()),
    };
    if let Some(score) = grading.score.filter(|score| *score > 0.0) {
        let text = format!("the starter earns {score} of {} as it is", rounded(problem.max_score));
        report.warnings.push(Notice::new(Name::StarterEarns, text).in_problem(&problem.id));
    }
    report.solutions.push(SolutionRow {
        solution: STARTER.into(),
        grading,
        expected: STARTER.into(),
        as_expected: true,
    });
    Ok(())
}
