//! A pass under a driver, which reports each case as it begins and ends. Each case is a lap with its own limits.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;

use super::events::{CaseOutcome, CaseReport, Event};
use super::listing::Listed;
use super::pass::{Job, LOADING, MOST_CASES, MOST_STOPS, Pass, lap_limits, not_run};
use crate::check::excerpt::Excerpt;
use crate::hint::{Hint, Place};
use crate::judge::{Judged, Judgement, with_evidence};
use crate::sandbox::{self, Ending, Lap, Laps, Sandbox, Stop};
use crate::text;
use crate::verdict::Verdict;

/// What the framework may take to start, and between two cases, on top of the time limit.
const STARTING: Duration = Duration::from_secs(30);
const BETWEEN_CASES: Duration = Duration::from_secs(1);

#[derive(Clone)]
enum Phase {
    Starting,
    /// With the start of the ids of the cases that need what is being loaded, if that is known.
    Loading(Option<String>),
    Case(String),
    BetweenCases,
}

struct Driven<'a> {
    job: &'a Job<'a>,
    pass: Pass,
    wanted: HashSet<&'a str>,
    phase: Phase,
    /// How many cases have ended in this process.
    ended: usize,
    /// The id of the last of them.
    last: Option<String>,
    /// The time outside cases that is past its allowance. It counts against the next case.
    excess: Duration,
    /// Where the student's file does work of its own when it is imported, for a hint if that fails.
    on_import: Option<Place>,
    /// The cell of a notebook that is running.
    cell: Option<String>,
}

pub fn run(job: &Job, sandbox: &mut Sandbox) -> Result<Pass> {
    let wanted: HashSet<_> = job.wanted.into_iter().flatten().copied().collect();
    // Each event starts the clock anew, so their number is bounded.
    let most_events =
        if job.launch.has_notebook { 5000 } else { 1000 } + 4 * job.wanted.map_or(MOST_CASES, <[_]>::len);
    let mut driven = Driven {
        job,
        pass: Pass::default(),
        wanted,
        phase: Phase::Starting,
        ended: 0,
        last: None,
        excess: Duration::ZERO,
        on_import: None,
        cell: None,
    };
    let command = job.load(sandbox, driven.limits_in(&Phase::Starting))?;
    let mut laps = Laps::start(sandbox, &command)?;
    for count in 0.. {
        let event =
            laps.line()?.and_then(|line| serde_json::from_slice(&line).ok()).filter(|_| count < most_events);
        if let Some(Event::Cell { id }) = &event
            && job.launch.has_notebook
        {
            let limits = if id.is_some() { job.limits_of_cell() } else { driven.limits_in(&driven.phase) };
            let lap = laps.finish_lap(limits)?;
            if lap.is_last {
                driven.take_last_lap(lap)?;
                break;
            }
            driven.cell.clone_from(id);
            laps.resume();
            continue;
        }
        let next = event.as_ref().map(|event| driven.phase_after(event));
        if next.is_none() {
            laps.stop()?;
        }
        let lap = laps.finish_lap(driven.limits_in(next.as_ref().unwrap_or(&Phase::BetweenCases)))?;
        let Some((event, next)) = event.zip(next).filter(|_| !lap.is_last) else {
            driven.take_last_lap(lap)?;
            break;
        };
        if !driven.take(event, lap)? {
            break;
        }
        driven.phase = next;
        laps.resume();
    }
    laps.stop()?;
    Ok(driven.pass)
}

impl Phase {
    fn allowance(&self) -> Duration {
        match self {
            Self::Starting => STARTING,
            Self::Loading(_) => LOADING,
            Self::Case(_) => Duration::ZERO,
            Self::BetweenCases => BETWEEN_CASES,
        }
    }
}

impl Driven<'_> {
    fn limits_in(&self, phase: &Phase) -> sandbox::Limits {
        lap_limits(self.job.limits, phase.allowance())
    }

    fn phase_after(&self, event: &Event) -> Phase {
        match event {
            Event::Ready { .. } => Phase::Loading(None),
            Event::Load { prefix } => Phase::Loading(prefix.clone()),
            Event::Begin { id, .. } => Phase::Case(id.clone()),
            Event::End(_) => Phase::BetweenCases,
            Event::Unusable { .. } | Event::Cell { .. } | Event::Broken { .. } | Event::Done { .. } => {
                self.phase.clone()
            }
        }
    }

    /// Records an event and the lap that it ended. Returns whether the process is to go on.
    fn take(&mut self, event: Event, mut lap: Lap) -> Result<bool> {
        let usage = &mut lap.outcome.usage;
        usage.cpu = usage.cpu.saturating_sub(self.phase.allowance()) + std::mem::take(&mut self.excess);
        match (event, self.phase.clone()) {
            (Event::Unusable { message }, phase)
                if matches!(phase, Phase::Starting) || self.job.wanted.is_none() =>
            {
                self.fail_all(
                    "",
                    Judged { judgement: Judgement::without_run(Verdict::Je, message), ..not_run() },
                );
                return Ok(false);
            }
            (Event::End(report), Phase::Case(id)) => return self.end_case(id, &report, &lap),
            (Event::Broken { prefix, report }, _) => return self.break_cases(&prefix, &report, &lap),
            (Event::Done { is_cut_short, names }, phase) => {
                self.pass.listing.names = names;
                if is_cut_short && self.job.wanted.is_none() || matches!(phase, Phase::Case(_)) {
                    self.take_last_lap(lap)?;
                } else if self.job.wanted.is_some() && self.pass.results.is_empty() {
                    self.fail_all("", not_run());
                }
                return Ok(false);
            }
            (Event::Ready { on_import }, Phase::Starting) => self.on_import = on_import,
            (Event::Begin { id, file, name, weight, visible, name_holds_data, source }, _)
                if self.job.wanted.is_none() =>
            {
                self.pass.listing.cases.push(Listed {
                    id,
                    file,
                    name,
                    weight,
                    visible,
                    name_holds_data,
                    source,
                    ..Listed::default()
                });
            }
            _ => {}
        }
        self.excess = lap.outcome.usage.cpu;
        Ok(true)
    }

    fn end_case(&mut self, id: String, report: &CaseReport, lap: &Lap) -> Result<bool> {
        let mut judged = self.judge(lap, Some(report))?;
        let verdict = judged.judgement.verdict;
        if self.job.wanted.is_none() {
            self.list(report, &judged.judgement);
            return Ok(true);
        }
        if report.outcome == CaseOutcome::Timeout {
            // The framework goes by the clock, so a busy machine may be the cause.
            judged.ending = Ending::Stopped(Stop::Starved);
        }
        if let Some(class) = &report.equals_anything
            && verdict == Verdict::Ac
            && !self.job.launch.wildcard_cases.contains(&id)
        {
            let words = format!(
                "the case compares a `{}`, which says that it is equal to everything",
                text::printable(class)
            );
            judged.judgement = judged.judgement.with(Verdict::Wa, words);
            judged.judgement.checker_score = None;
            judged.judgement.remarks().hints.push(Hint::EqualsEverything);
        }
        if verdict != Verdict::Mle || self.ended == 0 {
            self.record(id.clone(), judged);
        }
        self.last = Some(id);
        self.ended += 1;
        // What is left of such a case would slow the others down, or take their memory.
        let leaves_mess = report.leaves_threads && report.outcome != CaseOutcome::Passed;
        Ok(verdict != Verdict::Mle && !leaves_mess)
    }

    fn list(&mut self, report: &CaseReport, judgement: &Judgement) {
        let listing = &mut self.pass.listing;
        if report.outcome == CaseOutcome::Skipped {
            listing.skipped.extend(listing.cases.pop().map(|case| case.name));
        } else if let Some(case) = listing.cases.last_mut() {
            case.failure = judgement.as_failure();
            case.reads.clone_from(&report.reads);
            case.takes_wildcard = report.equals_anything.is_some();
        }
    }

    fn break_cases(&mut self, prefix: &str, report: &CaseReport, lap: &Lap) -> Result<bool> {
        if self.job.wanted.is_none() && report.outcome == CaseOutcome::Skipped {
            self.pass.listing.skipped.push(prefix.trim_end_matches([':', '.', '#']).into());
            return Ok(true);
        }
        let before = self.pass.results.len();
        let judged = self.judge(lap, Some(report))?;
        self.fail_all(prefix, judged.clone());
        let has_failed_none = self.pass.results.len() == before;
        if has_failed_none && self.last.as_ref().is_some_and(|last| last.starts_with(prefix)) {
            self.fail_teardown(judged);
        }
        // Once a case has run, its teardown may be still to come.
        Ok(self.ended > 0 || self.pass.results.len() < self.wanted.len())
    }

    /// Fails the case that ended last, unless it has failed by itself. Returns the result that it had.
    fn fail_teardown(&mut self, mut judged: Judged) -> Option<(String, Judged)> {
        let id = self.last.clone()?;
        let earlier = self.pass.results.get_mut(&id).filter(|own| own.judgement.verdict == Verdict::Ac)?;
        judged.judgement.remarks().words.insert_str(0, "in the teardown after the case: ");
        Some((id, std::mem::replace(earlier, judged)))
    }

    /// The process is gone, or must go. What it was doing says whose result that is.
    fn take_last_lap(&mut self, mut lap: Lap) -> Result<()> {
        let is_machines = matches!(lap.outcome.usage.ending, Ending::Stopped(Stop::Starved | Stop::Killed));
        if self.cell.is_some()
            && !is_machines
            && self.job.wanted.is_some()
            && self.job.stopped.len() < MOST_STOPS
        {
            self.pass.stopped_cell = self.cell.take();
            return Ok(());
        }
        let usage = &mut lap.outcome.usage;
        usage.cpu = usage.cpu.saturating_sub(self.phase.allowance());
        let mut judged = self.judge(&lap, None)?;
        let (verdict, words) = match (judged.judgement.verdict, judged.judgement.message()) {
            (Verdict::Ac, _) => (Verdict::Rte, "the program exited before the case was over".into()),
            other => other,
        };
        // An earlier case may have left memory, files or a thread behind, so this one gets a process of its own.
        let may_be_inherited =
            matches!(verdict, Verdict::Mle | Verdict::Ole) || judged.ending == Ending::Stopped(Stop::Tasks);
        let is_first = self.ended == 0 || self.job.wanted.is_none();
        match self.phase.clone() {
            Phase::Starting => {
                let said = text::from_output(&lap.outcome.stderr);
                let said = said.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
                let words = format!("the framework does not start ({words}) {}", text::printable(said));
                self.fail_all(
                    "",
                    Judged { judgement: judged.judgement.with(Verdict::Je, words.trim_end()), ..judged },
                );
            }
            Phase::Loading(Some(prefix)) => {
                judged.judgement = judged.judgement.with(verdict, format!("while it was imported: {words}"));
                judged.judgement.remarks().hints.extend(self.on_import.take().map(Hint::WorkOnImport));
                self.fail_all(&prefix, judged);
            }
            Phase::Case(id) if is_first || !may_be_inherited => {
                judged.judgement = judged.judgement.with(verdict, words);
                self.record(id, judged);
            }
            Phase::Loading(None) | Phase::BetweenCases if is_first => {
                judged.judgement =
                    judged.judgement.with(verdict, format!("while the case was set up: {words}"));
                self.record(self.next_case().unwrap_or_default(), judged);
                self.pass.ended_in_set_up = true;
            }
            Phase::BetweenCases if !may_be_inherited || self.next_case().is_none() => {
                judged.judgement = judged.judgement.with(verdict, words);
                self.pass.before_teardown = self.fail_teardown(judged);
            }
            _ => {}
        }
        Ok(())
    }

    fn judge(&self, lap: &Lap, report: Option<&CaseReport>) -> Result<Judged> {
        let Judged { mut judgement, ending, waited } = self.job.judge_ending(&lap.outcome, self.job.limits);
        if let Some(report) = report
            && judgement.verdict == Verdict::Ac
        {
            judgement = report.judge(judgement);
        }
        let may_quote_hidden = self.job.launch.hides_loading && matches!(self.phase, Phase::Loading(Some(_)));
        if may_quote_hidden {
            judgement.remarks.iter_mut().for_each(|remarks| remarks.quote.clear());
        } else if report.is_none_or(|report| !report.hides_output) {
            judgement = with_evidence(judgement, &lap.outcome, None)?;
            if !lap.stdout.is_empty()
                && let Some(remarks) = &mut judgement.remarks
            {
                remarks.detail.output =
                    Some(Excerpt { text: text::from_output(&lap.stdout), line: 1, ..Excerpt::default() });
            }
        }
        Ok(Judged { judgement, ending, waited })
    }

    fn next_case(&self) -> Option<String> {
        self.job.wanted?.iter().find(|id| !self.pass.results.contains_key(**id)).map(|id| id.to_string())
    }

    /// Where a framework gives two cases one id, both must pass.
    fn record(&mut self, id: String, judged: Judged) {
        if self.job.wanted.is_none() {
            let case = self.pass.listing.cases.last().filter(|case| case.id == id);
            let words =
                case.map_or(judged.judgement.message(), |case| judged.judgement.message_about(&case.name));
            self.pass.failure.get_or_insert(judged.judgement.clone().with(judged.judgement.verdict, words));
        } else if self.wanted.contains(&*id)
            && self.pass.results.get(&id).is_none_or(|earlier| earlier.judgement.verdict == Verdict::Ac)
        {
            self.pass.results.insert(id, judged);
        }
    }

    /// Gives this result to all cases that have none yet, and whose ids start with `prefix`.
    fn fail_all(&mut self, prefix: &str, judged: Judged) {
        let Some(wanted) = self.job.wanted else {
            self.pass.failure.get_or_insert(judged.judgement);
            return;
        };
        for id in wanted.iter().filter(|id| id.starts_with(prefix)) {
            self.pass.results.entry(id.to_string()).or_insert_with(|| judged.clone());
        }
    }
}
