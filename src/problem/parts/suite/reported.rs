//! A pass under a `command`, which runs all its cases at once and then leaves a report of them.
//!
//! One mistake costs one case, and no failure is free.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::command_run::CommandRun;
use super::events::CaseOutcome;
use super::junit_xml::Case;
use super::listing::Listed;
use super::pass::{Job, Pass};
use crate::judge::{Judged, Judgement};
use crate::sandbox::Sandbox;
use crate::text::printable;
use crate::verdict::Verdict;

/// While the cases are not known yet, a run gets the time of so many.
const CASES_ASSUMED: u32 = 10;

/// A case of the reference's report. Its id is this, as JSON.
#[derive(Serialize, Deserialize)]
struct ListedCase {
    name: String,
    own_name: String,
    /// Its place among the cases of this name, from 0, and their number.
    index: usize,
    namesakes: usize,
    /// Another case that `run_case` runs along with this one.
    companion: Option<String>,
}

pub fn run(job: &Job, sandbox: &mut Sandbox) -> Result<Pass> {
    let Some(ids) = job.wanted else { return list(job, sandbox) };
    let known: Vec<ListedCase> = ids.iter().map(|id| serde_json::from_str(id)).try_collect()?;
    let whole = CommandRun::new(job, ids.len() as u32, Vec::new(), sandbox)?;
    let reported = Reported::of(&whole);
    let mut results = Vec::new();
    // A failure outside the cases is paid for if it kept one from running.
    let mut is_paid_for = false;
    for case in &known {
        let result = match reported.result_of(case) {
            Some(result) => result,
            None if job.launch.run_case.is_empty() => whole.unreported.clone(),
            None => result_alone(case, &run_alone(job, case, sandbox)?),
        };
        is_paid_for |= !has_passed(&result) && !reported.has_run(case);
        results.push(result);
    }
    if !is_paid_for {
        charge_unknown_cases(&whole, &known, &mut results, job.launch.may_hold_own_tests);
        if let Some(failure) = &whole.failure {
            charge(&mut results, known.len(), failure.clone());
        }
    }
    Ok(Pass { results: ids.iter().map(|id| id.to_string()).zip(results).collect(), ..Pass::default() })
}

fn list(job: &Job, sandbox: &mut Sandbox) -> Result<Pass> {
    let whole = CommandRun::new(job, CASES_ASSUMED, Vec::new(), sandbox)?;
    let mut pass = Pass { failure: whole.failure.clone().map(|own| own.judgement), ..Pass::default() };
    let counts = whole.cases.iter().counts_by(|case| &case.name);
    let mut seen = HashMap::new();
    for case in &whole.cases {
        let index = *seen.entry(&case.name).and_modify(|index| *index += 1).or_insert(0);
        if case.outcome == CaseOutcome::Skipped {
            pass.listing.skipped.push(case.name.clone());
            continue;
        }
        let name = case.name.clone();
        let own_name = case.own_name.clone();
        let mut known = ListedCase { name, own_name, index, namesakes: counts[&case.name], companion: None };
        let failure = whole.judge(case).judgement.as_failure();
        // A line that cannot run a case would fail it for each student who loops in another.
        if !job.launch.run_case.is_empty() && failure.is_none() && pass.failure.is_none() {
            let alone = run_alone(job, &known, sandbox)?;
            known.companion = companion_of(&known, &alone);
            pass.failure = result_alone(&known, &alone).judgement.as_failure().map(|failure| {
                let name = printable(&case.name);
                let words =
                    format!("under its `run_case`, with CASE set to `{name}`, the reference {failure}");
                Judgement::without_run(Verdict::Je, words)
            });
        }
        let id = serde_json::to_string(&known)?;
        let listed = Listed { id, name: known.name, name_holds_data: true, failure, ..Listed::default() };
        pass.listing.cases.push(listed);
    }
    Ok(pass)
}

/// The name goes in by the environment, so the shell never reads it as code.
fn run_alone(job: &Job, case: &ListedCase, sandbox: &mut Sandbox) -> Result<CommandRun> {
    let mut launch = job.launch.clone();
    launch.args = vec![launch.run_case.clone()];
    let env = vec![
        format!("CASE={}", case.name),
        format!("CASE_NAME={}", case.own_name),
        format!("CASE_REGEX=^{}$", regex_lite::escape(&case.own_name)),
    ];
    CommandRun::new(&Job { launch: &launch, ..*job }, 1, env, sandbox)
}

fn companion_of(case: &ListedCase, alone: &CommandRun) -> Option<String> {
    let mut ran = alone.cases.iter().filter(|own| own.outcome != CaseOutcome::Skipped);
    ran.find(|own| own.name != case.name).map(|own| own.name.clone())
}

fn result_alone(case: &ListedCase, alone: &CommandRun) -> Judged {
    let mut result = match Reported::of(alone).result_of(case) {
        Some(result) if has_passed(&result) => alone.failure.clone().unwrap_or(result),
        Some(result) => return result,
        None => alone.unreported.clone(),
    };
    if let Some(other) = case.companion.as_ref().filter(|_| !has_passed(&result)) {
        let words = format!(
            "`run_case` runs `{}` along with this case, so it is unknown which of them failed; give each case a \
             name of its own, or make the line run only one",
            printable(other)
        );
        result.judgement = result.judgement.with(Verdict::Je, words);
    }
    result
}

/// A run's cases by their names.
struct Reported<'a> {
    run: &'a CommandRun,
    by_name: HashMap<&'a str, Vec<&'a Case>>,
    around_failures: HashSet<&'a str>,
}

impl<'a> Reported<'a> {
    fn of(run: &'a CommandRun) -> Self {
        let by_name = run.cases.iter().into_group_map_by(|case| case.name.as_str());
        let failures = run.cases.iter().filter(|case| case.outcome.is_failure());
        Self { run, by_name, around_failures: failures.flat_map(|case| cases_around(&case.name)).collect() }
    }

    fn result_of(&self, case: &ListedCase) -> Option<Judged> {
        let Some(namesakes) = self.by_name.get(&*case.name) else {
            // Catch2 3 leaves out a case whose last section fails, unless it fails by itself too.
            return self.around_failures.contains(&*case.name).then(|| self.run.passed());
        };
        // With a student's own test among them, their places no longer tell them apart.
        let failed = || namesakes.iter().find(|own| own.outcome.is_failure());
        let deciding = if namesakes.len() == case.namesakes { None } else { failed() };
        Some(self.run.judge(deciding.or(namesakes.get(case.index))?))
    }

    fn has_run(&self, case: &ListedCase) -> bool {
        let reported = self.by_name.get(&*case.name).and_then(|namesakes| namesakes.get(case.index));
        reported.is_some_and(|reported| reported.outcome != CaseOutcome::Skipped)
    }
}

/// A section is named `CASE/SECTION`. The innermost comes first.
fn cases_around(name: &str) -> impl Iterator<Item = &str> {
    name.rmatch_indices('/').map(|(slash, _)| &name[..slash])
}

/// Catch2 reports a case or section without assertions only when it fails, so the reference's report lacks it.
fn charge_unknown_cases(run: &CommandRun, known: &[ListedCase], results: &mut [Judged], may_be_own: bool) {
    let places: HashMap<_, _> = known.iter().enumerate().map(|(place, case)| (&*case.name, place)).collect();
    let mut before = 0;
    for case in &run.cases {
        if let Some(&place) = places.get(&*case.name) {
            before = place;
        } else if case.outcome.is_failure() {
            let around = cases_around(&case.name).find_map(|name| places.get(name).copied());
            let mut failure = run.judge(case);
            let name = printable(&case.name);
            failure.judgement = match may_be_own && around.is_none() && !case.own_name.is_empty() {
                true => failure.judgement.with(
                    Verdict::Je,
                    format!(
                        "`{name}` fails, which the reference's report lacks; if it is your case, give it an \
                         assertion, and if it is the student's own, have only your test files built and run"
                    ),
                ),
                false => {
                    let words = format!(
                        "`{name}` fails, and counts against this case: {}",
                        failure.judgement.message()
                    );
                    failure.judgement.clone().with(failure.judgement.verdict, words)
                }
            };
            charge(results, around.unwrap_or(before), failure);
        }
    }
}

/// Fails the last case up to this place that has passed, or else the first after it.
fn charge(results: &mut [Judged], place: usize, failure: Judged) {
    let before = results.iter().take(place + 1).rposition(has_passed);
    if let Some(index) = before.or_else(|| results.iter().position(has_passed)) {
        results[index] = failure;
    }
}

fn has_passed(result: &Judged) -> bool {
    result.judgement.verdict == Verdict::Ac
}
