//! [`CommandRun`]: one run of a `command` suite's line, and the report that it left.

use std::io::{self, Read};
use std::time::Duration;

use anyhow::Result;

use super::events::CaseReport;
use super::junit_xml::{self, Case};
use super::launch::REPORT_FILE;
use super::pass::{Job, LOADING};
use crate::judge::{Judged, Judgement, Limits};
use crate::language::{BuildLimits, missing_command};
use crate::sandbox::{self, Ending, Ends, Input, Sandbox};
use crate::text::{self, printable};
use crate::units::Size;
use crate::verdict::Verdict;

const LARGEST_REPORT: Size = Size::mib(16);
/// What a line that has to compile the program gets for that, in place of the time for loading.
const COMPILING: Duration = Duration::from_secs(15);

pub struct CommandRun {
    pub cases: Vec<Case>,
    /// The result of a case that the report lacks.
    pub unreported: Judged,
    /// What went wrong that no case accounts for: a limit, a bad report, or a status without a failure.
    pub failure: Option<Judged>,
    /// Only the whole run is measured, so each case is shown with an even share of it.
    figures: Judgement,
}

impl CommandRun {
    /// The run has the time of `count` cases. `env` holds further `NAME=value` settings.
    pub fn new(job: &Job, count: u32, env: Vec<String>, sandbox: &mut Sandbox) -> Result<Self> {
        let launch = job.launch;
        let allowance = if launch.compiles { COMPILING } else { LOADING };
        let least_memory = if launch.compiles { BuildLimits::default().memory } else { Size::default() };
        let memory = job.limits.memory.max(least_memory);
        let limits = Limits { time: job.limits.time * count + allowance, memory, ..job.limits };
        let mut command =
            job.load(sandbox, sandbox::Limits { cpu: limits.time, ..limits.in_sandbox(true) })?;
        command.env.extend(env);
        let mut printed = Ends::default();
        let mut outcome = sandbox.run_merged(&command, &Input::new(io::empty())?.open()?, &mut printed)?;
        outcome.stderr = sandbox.without_own_paths(printed.into_bytes());
        let printed = text::from_output(&outcome.stderr);
        let share = |time: Duration| time.saturating_sub(allowance).max(time / 100) / count;
        let figures = Judgement {
            cpu: share(outcome.usage.cpu),
            wall: share(outcome.usage.wall),
            memory: outcome.usage.memory.min(job.limits.memory),
            ..Judgement::without_run(Verdict::Ac, "")
        };

        let mut whole = job.judge_ending(&outcome, limits);
        let has_bad_status = whole.judgement.verdict == Verdict::Rte;
        let is_over_limit = !matches!(whole.judgement.verdict, Verdict::Ac | Verdict::Rte);
        let ending = whole.judgement.message();
        let report = read_report(sandbox)?;
        let (verdict, words) = match (&report, missing_command(&launch.args[0], &printed)) {
            (Err(_), Some(name)) => {
                (Verdict::Je, format!("`run` needs `{name}`, which the sandbox cannot find; install it"))
            }
            _ if is_over_limit && count == 1 => (whole.judgement.verdict, ending.clone()),
            _ if is_over_limit => (whole.judgement.verdict, format!("the suite as a whole {ending}")),
            (Err((verdict, why)), _) if has_bad_status => (*verdict, format!("{why}; {ending}")),
            (Err(failure), _) => failure.clone(),
            (Ok(_), _) if has_bad_status => {
                (Verdict::Rte, format!("the case is not in the report; the run ended with {ending}"))
            }
            (Ok(_), _) => {
                (Verdict::Rte, "the case is not in the report, and so cannot count as passed".into())
            }
        };
        whole.judgement = if is_over_limit { whole.judgement } else { figures.clone() }.with(verdict, words);
        whole.judgement.remarks().detail.stderr = printed;

        let mut failure = (report.is_err() || is_over_limit).then(|| whole.clone());
        let cases = report.unwrap_or_default();
        match cases.iter().find(|case| case.outcome.is_failure()) {
            // Node reports a file that cannot be loaded as a case of its own.
            Some(case) => whole.judgement.remarks().detail.traceback = case.details.trim().into(),
            None if has_bad_status && failure.is_none() => {
                let words =
                    format!("no case failed, but something after one did: the run ended with {ending}");
                failure =
                    Some(Judged { judgement: whole.judgement.clone().with(Verdict::Rte, words), ..whole });
            }
            None => {}
        }
        Ok(Self { cases, unreported: whole, failure, figures })
    }

    pub fn judge(&self, case: &Case) -> Judged {
        let details = case.details.trim();
        let message = if case.message.trim().is_empty() { details } else { case.message.trim() };
        let mut judgement = CaseReport::of(case.outcome, message).judge(self.figures.clone());
        if let Some(remarks) = judgement.remarks.as_mut().filter(|_| !details.is_empty()) {
            remarks.detail.traceback = details.into();
        }
        Judged { judgement, ..self.passed() }
    }

    pub fn passed(&self) -> Judged {
        Judged { judgement: self.figures.clone(), ending: Ending::Exited(0), waited: Duration::ZERO }
    }
}

fn read_report(sandbox: &Sandbox) -> Result<Result<Vec<Case>, (Verdict, String)>> {
    let Some(mut file) = sandbox.collect(REPORT_FILE) else {
        return Ok(Err((Verdict::Rte, "the run left no report in $JUNIT_XML".into())));
    };
    let size = Size::bytes(file.metadata()?.len());
    let mut bytes = Vec::new();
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
