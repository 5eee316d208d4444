//! What of a problem can be audited.

use crate::digest::Digest;
use crate::judge::Exit;
use crate::problem::parts::Part;
use crate::problem::{NEW_TESTS_FOLDER, Problem, Test};
use crate::text::list;

/// Without a reference, fewer programs than this cannot vouch for an answer.
pub const SMALLEST_MAJORITY: usize = 5;
/// `grade` mentions `audit` for at most this many tests, and at least this many accepted programs.
const FEW_TESTS: usize = 10;
const MANY_ACCEPTED: usize = 10;
const NAMES_LISTED: usize = 5;

/// Whether a test in ordinary files, with a program's whole output as its answer, would be judged as this one is.
fn is_ordinary(problem: &Problem, test: &Test) -> bool {
    let is_simple = test.command.as_ref().is_none_or(|command| {
        let judges_more = command.stderr.is_some() || !command.expected_files.is_empty();
        command.shell.is_none() && !judges_more && !command.has_own_checker && !command.ignores_stdout
    });
    let is_compared = test.matcher.search.is_none() || test.lacks_answer();
    let ends_well = matches!(test.exit, Exit::Zero | Exit::Any);
    is_simple && is_compared && ends_well && test.files.len() == problem.files.len()
}

/// The indices of the tests that can be varied. The last lends its settings to every new input.
pub fn variable_tests(problem: &Problem) -> Vec<usize> {
    let settings =
        |test: &Test| Digest::of(&(&test.matcher, &test.checker_args, &test.validator_args, test.prompts));
    let ordinary = || problem.tests.iter().enumerate().filter(|(_, test)| is_ordinary(problem, test));
    let Some(last) = ordinary().next_back().map(|(_, test)| settings(test)) else { return Vec::new() };
    let alike = ordinary().filter(|(_, test)| settings(test) == last && problem.judging.interactor.is_none());
    alike.map(|(index, _)| index).collect()
}

/// A sentence about each part or test that cannot be varied.
pub fn left_out(problem: &Problem) -> Vec<String> {
    let variable = variable_tests(problem);
    let others = problem.tests.iter().enumerate().filter(|(index, _)| !variable.contains(index));
    let others = list(others.map(|(_, test)| &test.name), NAMES_LISTED);
    let about = |part: &Part| match part {
        Part::Runs if others.is_empty() => None,
        Part::Runs if problem.judging.interactor.is_some() => {
            Some("the tests, since they are interactive".into())
        }
        Part::Runs => Some(format!(
            "{others}, since only an input and arguments are varied, and only a whole output is compared"
        )),
        Part::Memcheck(_) => Some("the memory checks".into()),
        Part::Lint(_) => Some("the linter, since it runs no program".into()),
        Part::Suite(_) | Part::Notebook(_) | Part::Sql(_) => {
            Some(format!("the suite `{}`, since its cases are code", part.name()))
        }
    };
    problem.parts.iter().filter_map(about).collect()
}

/// Whether it has few tests for so many accepted programs, and none from an audit.
pub fn is_worth_auditing(problem: &Problem, accepted: usize) -> bool {
    let has_audit = problem.tests.iter().any(|test| test.name.split('/').next() == Some(NEW_TESTS_FOLDER));
    accepted >= MANY_ACCEPTED
        && problem.tests.len() <= FEW_TESTS
        && !has_audit
        && !variable_tests(problem).is_empty()
}
