//! A problem's tests as a report lists them. Only those on which some run failed are quoted.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::commands;
use super::model::{Excerpt, Report, Run, Test};
use crate::check::Content;
use crate::data::Data;
use crate::problem::{Prepared, Problem};

/// The problem's rows must be in `report` already.
pub fn describe(prepared: &Prepared, report: &Report, shows_tests: bool) -> Result<Vec<Test>> {
    let problem = prepared.problem;
    let mut failures: Vec<Vec<&Run>> = vec![Vec::new(); prepared.items.len()];
    for grading in report.gradings().filter(|grading| grading.problem == problem.id) {
        for (failures, run) in failures.iter_mut().zip(&grading.tests) {
            failures.extend(run.verdict.is_failure().then_some(run));
        }
    }
    let hidden = problem.tests.iter().filter(|test| !test.visible).map(|test| &*test.name).collect();
    let mut tests = Vec::new();
    for (item, failures) in prepared.items.iter().zip(failures) {
        let mut listed = Test {
            name: item.name.clone(),
            public_name: item.public_name.clone(),
            group: item.group.clone(),
            visible: item.visible || shows_tests,
            is_case: item.test.is_none(),
            ..Test::default()
        };
        if let Some(test) = item.test
            && let Ok(spec) = &prepared.tests[test]
            && !failures.is_empty()
        {
            let input = &spec.invocation.input;
            listed.command = commands::describe(problem, &problem.tests[test], spec, &hidden)?;
            if listed.command.is_none() || input.size.as_bytes() > 0 {
                listed.input = Some(Excerpt::start_of(&input.open()?)?);
            }
            listed.cases = failed_cases(problem, input, &failures)?;
        }
        tests.push(listed);
    }
    Ok(tests)
}

fn failed_cases(problem: &Problem, input: &Data, failures: &[&Run]) -> Result<BTreeMap<String, Excerpt>> {
    let numbers: BTreeSet<_> = failures.iter().filter_map(|run| run.detail.as_ref()?.case).collect();
    let mut excerpts = BTreeMap::new();
    if numbers.is_empty() {
        return Ok(excerpts);
    }
    let Some(setter_tools) = problem.setter_tools() else { return Ok(excerpts) };
    let bytes = input.open()?.slice(0, usize::MAX)?;
    // An input that breaks the format has no cases that can be told apart, so only its start is shown.
    for (case, number) in (setter_tools.cases)(&bytes).unwrap_or_default().into_iter().zip(1..) {
        if numbers.contains(&number) {
            excerpts.insert(number.to_string(), Excerpt::of_case(case.text, case.line)?);
        }
    }
    Ok(excerpts)
}
