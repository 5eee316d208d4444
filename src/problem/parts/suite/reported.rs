//! A pass under a `command`, which runs all its cases at once and then leaves a report of them.

use std::collections::HashMap;
use std::io::{self, Read};
use std::time::Duration;

use anyhow::Result;

use super::cases::Listed;
use super::events::{CaseOutcome, CaseReport};
use super::junit_xml::{self, Case};
use super::launch::REPORT_FILE;
use super::pass::{Job, LOADING, Pass};
use crate::judge::{Judged, Judgement, Limits};
use crate::language::{BuildLimits, missing_command};
use crate::sandbox::{self, Ending, Ends, Input, Sandbox};
use crate::text::{self, printable};
use crate::units::Size;
use crate::verdict::Verdict;

const LARGEST_REPORT: Size = Size::mib(16);
/// What a line that has to compile the program gets for that, in place of the time for loading.
const COMPILING: Duration = Duration::from_secs(15);

pub fn run(job: &Job, sandbox: &mut Sandbox) -> Result<Pass> {
    let launch = job.launch;
    let count = job.wanted.map_or(10, <[_]>::len) as u32;
    let (allowance, least_memory) =
        if launch.compiles { (COMPILING, BuildLimits::default().memory) } else { (LOADING, Size::default()) };
    let memory = job.limits.memory.max(least_memory);
    let limits = Limits { time: job.limits.time * count + allowance, memory, ..job.limits };
    let command = job.load(sandbox, sandbox::Limits { cpu: limits.time, ..limits.in_sandbox(true) })?;
    let mut printed = Ends::default();
    let mut outcome = sandbox.run_merged(&command, &Input::new(io::empty())?.open()?, &mut printed)?;
    outcome.stderr = sandbox.without_own_paths(printed.into_bytes());
    let (mut whole, printed) = (job.judge_ending(&outcome, limits), text::from_output(&outcome.stderr));
    let is_over_limit = !matches!(whole.judgement.verdict, Verdict::Ac | Verdict::Rte);
    // Only the whole run is measured, so each case is shown with an even share of it.
    let share = |time: Duration| time.saturating_sub(allowance).max(time / 100) / count;
    let (cpu, wall) = (share(outcome.usage.cpu), share(outcome.usage.wall));
    let figures = Judgement {
        cpu,
        wall,
        memory: outcome.usage.memory.min(job.limits.memory),
        ..Judgement::without_run(Verdict::Ac, "")
    };

    let report = read_report(sandbox)?;
    let (verdict, words) = match (&report, missing_command(&launch.args[0], &printed)) {
        (Err(_), Some(name)) => {
            (Verdict::Je, format!("`run` needs `{name}`, which the sandbox cannot find; install it"))
        }
        _ if is_over_limit => {
            (whole.judgement.verdict, format!("the suite as a whole {}", whole.judgement.message()))
        }
        (Err((verdict, why)), _) if whole.judgement.verdict == Verdict::Rte => {
            (*verdict, format!("{why}; {}", whole.judgement.message()))
        }
        (Err(failure), _) => failure.clone(),
        (Ok(_), _) if whole.judgement.verdict == Verdict::Rte => (
            Verdict::Rte,
            format!("the case is not in the report; the run ended with {}", whole.judgement.message()),
        ),
        (Ok(_), _) => (Verdict::Rte, "the case is not in the report, and so cannot count as passed".into()),
    };
    let (has_failed, has_bad_status) =
        (report.is_err() || is_over_limit, whole.judgement.verdict == Verdict::Rte);
    whole.judgement = if is_over_limit { whole.judgement } else { figures.clone() }.with(verdict, words);
    whole.judgement.remarks().detail.stderr = printed;

    let (mut pass, cases) = (Pass::default(), report.unwrap_or_default());
    let Some(wanted) = job.wanted else {
        pass.failure = has_failed.then_some(whole.judgement);
        list(cases, &figures, &mut pass);
        return Ok(pass);
    };
    // Node reports a file that cannot be loaded as a case of its own.
    let failure = cases.iter().find(|case| case.outcome.is_failure());
    whole.judgement.remarks().detail.traceback =
        failure.map(|case| case.details.trim().into()).unwrap_or_default();
    let reported = by_id(cases);
    for id in wanted {
        let judge = |case| Judged {
            judgement: judge(case, &figures),
            ending: Ending::Exited(0),
            waited: Duration::ZERO,
        };
        pass.results.insert(id.to_string(), reported.get(*id).map_or_else(|| whole.clone(), judge));
    }
    if has_bad_status && pass.results.values().all(|judged| judged.judgement.verdict == Verdict::Ac) {
        pass.note_failure_outside_cases();
    }
    Ok(pass)
}

fn read_report(sandbox: &Sandbox) -> Result<Result<Vec<Case>, (Verdict, String)>> {
    let Some(mut file) = sandbox.collect(REPORT_FILE) else {
        return Ok(Err((Verdict::Rte, "the run left no report in $JUNIT_XML".into())));
    };
    let (size, mut bytes) = (Size::bytes(file.metadata()?.len()), Vec::new());
    if size > LARGEST_REPORT {
        return Ok(Err((
            Verdict::Ole,
            format!("the report in $JUNIT_XML is {size}; the limit is {LARGEST_REPORT}"),
        )));
    }
    file.read_to_end(&mut bytes)?;
    let cases = junit_xml::read(&crate::encoding::decode(&bytes, None).text);
    let in_sandbox = |text: &mut String| {
        *text = String::from_utf8_lossy(&sandbox.without_own_paths(text.clone().into())).into()
    };
    let mut cases =
        cases.map_err(|why| (Verdict::Rte, format!("the report in $JUNIT_XML {}", printable(&why))));
    cases.iter_mut().flatten().flat_map(|case| [&mut case.message, &mut case.details]).for_each(in_sandbox);
    Ok(cases)
}

fn judge(case: &Case, figures: &Judgement) -> Judgement {
    let message = if case.message.trim().is_empty() { &case.details } else { &case.message };
    let mut judgement = CaseReport::of(case.outcome, message.trim()).judge(figures.clone());
    if let (Some(remarks), false) = (&mut judgement.remarks, case.details.trim().is_empty()) {
        remarks.detail.traceback = case.details.trim().into();
    }
    judgement
}

/// The second case of a name has the id `2 NAME`, and so on.
fn numbered(cases: Vec<Case>) -> impl Iterator<Item = (String, Case)> {
    let mut counts = HashMap::new();
    cases.into_iter().map(move |case| {
        let count = counts.entry(case.name.clone()).and_modify(|count| *count += 1).or_insert(1);
        (format!("{count} {}", case.name), case)
    })
}

/// A student's own test may have the name of the teacher's. Cases of one name cannot be told apart, so they
/// pass only together.
fn by_id(cases: Vec<Case>) -> HashMap<String, Case> {
    let failed = cases.iter().filter(|case| case.outcome.is_failure());
    let failed: HashMap<_, _> = failed.map(|case| (case.name.clone(), case.clone())).collect();
    numbered(cases).map(|(id, case)| (id, failed.get(&case.name).cloned().unwrap_or(case))).collect()
}

fn list(cases: Vec<Case>, figures: &Judgement, pass: &mut Pass) {
    for (id, case) in numbered(cases) {
        let judgement = judge(&case, figures);
        match case.outcome {
            CaseOutcome::Skipped => pass.listing.skipped.push(case.name),
            _ => pass.listing.cases.push(Listed {
                id,
                name: case.name,
                failure: judgement.as_failure(),
                ..Listed::default()
            }),
        }
    }
}
