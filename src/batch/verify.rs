//! What `verify` checks of a problem besides running its solutions, and whether one ran as expected.

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

use crate::digest::Digest;
use crate::engine::{Engine, Event};
use crate::judge::Invocation;
use crate::notice::{Name, Notice};
use crate::problem::{Expectation, Origin, Prepared, Rule, Tool};
use crate::score::Score;
use crate::units::rounded;
use crate::verdict::Verdict;

/// Runs the validators on every input, warns of duplicate tests, and returns what does not hold.
/// Each fault comes with the index of its test, if it is about one.
pub fn check_inputs(engine: &Engine, prepared: &Prepared) -> Result<Vec<(Option<usize>, String)>> {
    let problem = prepared.problem;
    warn_of_duplicates(engine, prepared);
    // A command without input has nothing for a validator to read.
    let inputs: Vec<_> = problem.tests.iter().positions(|test| test.has_input()).collect();
    if problem.validators.is_empty() && inputs.iter().any(|&index| problem.tests[index].is_plain()) {
        engine.warn(
            Notice::new(Name::UncheckedTests, "there is no validator, so the inputs are not checked")
                .in_problem(&problem.id),
        );
    }
    engine.tell(Event::Stage(&format!("{}: validating", problem.id), inputs.len()));
    let validators = match Tool::validators(engine, problem) {
        Ok(validators) => validators,
        Err(fault) => return Ok(vec![(None, format!("the validator {}", fault.unless_machines()?))]),
    };
    let check = |index: usize| {
        let test = &problem.tests[index];
        let mut objections = Vec::new();
        let Ok(spec) = &prepared.tests[index] else { return Ok(objections) };
        for (number, validator) in validators.iter().enumerate() {
            let args = test.validator_args.get(number).map_or(&[][..], Vec::as_slice);
            let objection = validator.objection(engine, args, &spec.invocation)?;
            objections
                .extend(objection.map(|why| (Some(index), format!("{} is not valid: {why}", test.name))));
        }
        engine.tell(Event::Advanced(1));
        Ok(objections)
    };
    let objections: Result<Vec<_>> = engine.pool.install(|| inputs.into_par_iter().map(check).collect());
    Ok(objections?.concat())
}

fn warn_of_duplicates(engine: &Engine, prepared: &Prepared) {
    let mut by_input: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for (test, spec) in prepared.problem.tests.iter().zip(&prepared.tests) {
        // Packages share a test between groups on purpose.
        let shares = matches!(&test.input, Origin::File(path) if path.is_symlink());
        if !shares && let Ok(spec) = spec {
            let Invocation { input, args, command, files, .. } = &spec.invocation;
            let files = command.as_ref().map(|_| files);
            by_input
                .entry(Digest::of(&(input, args, spec.invocation.shell(), files)))
                .or_default()
                .push(&test.name);
        }
    }
    for names in by_input.values().filter(|names| names.len() > 1) {
        let id = &prepared.problem.id;
        let text = format!("duplicate tests, with the same input: {}", names.join(", "));
        engine.warn(Notice::new(Name::DuplicateTests, text).in_problem(id));
    }
}

/// Why a solution is not what it is filed as, if it is not. It has no `score` if it did not compile.
pub fn mismatch(
    prepared: &Prepared,
    expected: &Expectation,
    verdict: Verdict,
    score: Option<&Score>,
    messages: &[String],
) -> Option<String> {
    let Some(score) = score.filter(|_| verdict != Verdict::Je) else {
        return (!expected.overall.contains(&verdict)).then(|| format!("it gets {verdict}"));
    };
    let earned = &score.earned;
    if !expected.overall.is_empty() && !expected.overall.contains(&score.overall) {
        return Some(format!("it gets {}, not {}", score.overall, expected.overall.iter().join(" or ")));
    }
    if expected.is_partial && score.total.is_none_or(|total| total >= rounded(prepared.problem.max_score)) {
        return Some("it gets the full score".into());
    }
    for rule in &expected.rules {
        let tests = rule.tests.clone().unwrap_or_else(|| (0..earned.len()).collect());
        let is_forbidden =
            |test: &&usize| !rule.permitted.is_empty() && !rule.permitted.contains(&earned[**test].verdict);
        if let Some(&test) = tests.iter().find(is_forbidden) {
            return Some(format!("it gets {} on {}", earned[test].verdict, prepared.items[test].name));
        }
        let gets_required = |&test: &usize| rule.required.contains(&earned[test].verdict);
        if !rule.required.is_empty() && !tests.iter().any(gets_required) {
            return Some(format!("no test gives it {}", rule.required[0]));
        }
        // A checker's message is kept with its spacing collapsed.
        let wanted = rule.message.as_ref().map(|message| message.split_whitespace().join(" "));
        let is_unsaid = |wanted: &String| !tests.iter().any(|&test| messages[test].contains(wanted));
        if let Some(wanted) = wanted.filter(is_unsaid) {
            return Some(format!("the checker never says `{wanted}`"));
        }
        if let Some(why) = score_mismatch(rule, score) {
            return Some(why);
        }
    }
    None
}

fn score_mismatch(rule: &Rule, score: &Score) -> Option<String> {
    let (low, high) = rule.score.map(|(low, high)| (rounded(low), rounded(high)))?;
    let groups = score.groups.iter().filter(|(name, _)| rule.groups.contains(name));
    let whole = rule.groups.is_empty().then(|| (String::new(), score.total));
    let mut scores = groups.map(|(name, points)| (format!(" in {name}"), *points)).chain(whole);
    let wanted = if low == high { low.to_string() } else { format!("{low} to {high}") };
    scores.find_map(|(place, points)| {
        let points = points.filter(|points| !(low..=high).contains(points))?;
        Some(format!("it scores {points}{place}, not {wanted}"))
    })
}
