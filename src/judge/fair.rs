//! Fair timing: a result that a busy machine could have caused is measured again, alone.
//!
//! Sharing cores and caches only ever makes a program slower. So a pass stands, and a time-out
//! stands only if it also happens with nothing else running, or if no other run can have caused it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;

use super::run::{Judged, OVERRUN, Runner};
use super::{Judgement, Limits, RunSpec, Worker, Workers, kinds};
use crate::language::Executable;
use crate::sandbox::{Ending, HelperDied, Stop};
use crate::units::Size;
use crate::verdict::Verdict;

/// Within this share of the limit, on either side, a result is marked as close.
const CLOSE: f64 = 0.15;
/// Up to this many times the limit, other programs on the machine could still be the cause.
const NOISE: f64 = 1.3;
pub const MOST_RUNS_ALONE: usize = 5;
/// These are little more than the memory of a program that does nothing.
const SMALL_PROGRAM: Size = Size::mib(3);
const SMALL_SCRIPT: Size = Size::mib(16);
const NOTICEABLE: Duration = Duration::from_millis(50);

/// What is known of one program's speed, across its tests.
#[derive(Default)]
pub struct Timing {
    is_confirmed_too_slow: AtomicBool,
    /// It has been stopped on a core of its own, and was small then.
    is_small: AtomicBool,
}

impl Judgement {
    pub fn is_close_to(&self, limit: Duration) -> bool {
        self.verdict != Verdict::Skip && (self.cpu.div_duration_f64(limit) - 1.0).abs() <= CLOSE
    }
}

impl RunSpec<'_> {
    pub fn judge(self, program: &Executable, workers: &Workers, timing: &Timing) -> Result<Judgement> {
        let limit = self.limits.time;
        let patiently = |worker: &mut Worker| self.judge_patiently(program, worker);
        let judge = || {
            let run = |limits| {
                let runner = Runner { program, spec: Self { limits, ..self }, patient: false };
                workers.together(|worker| kinds::judge(&runner, worker))
            };
            let first = match timing.shortened(self.limits, workers).map(run).transpose()? {
                Some(judged) if !was_stopped_too_soon(&judged, program) => judged,
                _ => run(self.limits)?,
            };
            timing.note(&first, program, workers);
            let is_doubtful = || timing.doubts(&first, limit) || self.was_kept_waiting(&first);
            if !is_doubtful() {
                return Ok(first.judgement);
            }
            workers.alone(|worker| {
                // Another test may have settled it while this one waited at the gate.
                if !is_doubtful() {
                    return Ok(first.judgement.clone());
                }
                let mut best = patiently(worker)?;
                for _ in 1..MOST_RUNS_ALONE {
                    if is_within_noise(&best, limit) {
                        best = std::cmp::min_by_key(best, patiently(worker)?, |judgement| judgement.cpu);
                    }
                }
                timing.settle(&best, limit);
                Ok(Judgement { remeasured: true, ..best })
            })
        };
        judge().or_else(judge_error_if_helper_died)
    }

    /// One run with nothing beside it, whatever comes of it.
    pub fn judge_alone(self, program: &Executable, workers: &Workers) -> Result<Judgement> {
        workers.alone(|worker| self.judge_patiently(program, worker)).or_else(judge_error_if_helper_died)
    }

    /// One run beside others, for when a time-out is of no interest.
    pub fn judge_quickly(self, program: &Executable, workers: &Workers) -> Result<Judgement> {
        workers.together(|worker| self.judge_patiently(program, worker))
    }

    /// A shell line, or a program that pauses, may go by the clock, and so fail when sleepers wake and crowd the cores.
    fn was_kept_waiting(self, Judged { judgement, waited, .. }: &Judged) -> bool {
        let has_paused = judgement.wall > judgement.cpu + *waited + NOTICEABLE;
        let may_use_clock = has_paused || self.test.invocation.shell().is_some();
        may_use_clock
            && *waited > NOTICEABLE
            && matches!(judgement.verdict, Verdict::Wa | Verdict::Pe | Verdict::Rte)
    }

    pub fn judge_patiently(self, program: &Executable, worker: &mut Worker) -> Result<Judgement> {
        Ok(kinds::judge(&Runner { program, spec: self, patient: true }, worker)?.judgement)
    }
}

impl Timing {
    /// Once a small program is known to be too slow, it runs on only by as much as other jobs can slow it, or until it
    /// is no longer close to the limit.
    pub fn shortened(&self, limits: Limits, workers: &Workers) -> Option<Limits> {
        let is_known =
            self.is_confirmed_too_slow.load(Ordering::Relaxed) && self.is_small.load(Ordering::Relaxed);
        let overrun = is_known.then(|| workers.slowdown().max(1.0 + CLOSE))?;
        (overrun < OVERRUN).then_some(Limits { overrun: Some(overrun), ..limits })
    }

    /// Takes note of a result that was measured beside others. A small program that was stopped well past the limit, on
    /// a core of its own, would be too slow alone too, unless the cores slow each other.
    pub fn note(&self, judged: &Judged, program: &Executable, workers: &Workers) {
        if judged.ending == Ending::Stopped(Stop::Cpu) && is_undisturbed(judged, program) {
            self.is_small.store(true, Ordering::Relaxed);
            self.is_confirmed_too_slow.fetch_or(workers.slowdown() <= NOISE, Ordering::Relaxed);
        }
    }

    /// Takes note of a result that was measured alone.
    pub fn settle(&self, judgement: &Judgement, limit: Duration) {
        let is_too_slow = judgement.verdict == Verdict::Tle && judgement.cpu > limit;
        self.is_confirmed_too_slow.fetch_or(is_too_slow, Ordering::Relaxed);
    }

    /// Whether a busy machine could have caused this result.
    pub fn doubts(&self, judged: &Judged, limit: Duration) -> bool {
        match judged.ending {
            Ending::Stopped(Stop::Starved) => true,
            Ending::Stopped(Stop::Cpu) => !self.is_confirmed_too_slow.load(Ordering::Relaxed),
            // Other runs may have taken the machine's memory.
            Ending::Stopped(Stop::Killed) => true,
            _ => judged.judgement.verdict == Verdict::Tle && judged.judgement.cpu > limit,
        }
    }
}

/// Whether a run under [`Timing::shortened`] limits must be made again under the usual ones.
pub fn was_stopped_too_soon(judged: &Judged, program: &Executable) -> bool {
    judged.ending == Ending::Stopped(Stop::Cpu) && !is_undisturbed(judged, program)
}

/// Whether the run had a core to itself, and was too small to need the caches and the memory that the cores share.
fn is_undisturbed(Judged { judgement, waited, .. }: &Judged, program: &Executable) -> bool {
    let is_interpreted = program.toolchain.language.is_script() && !program.starts_own_file();
    let is_small = judgement.memory <= if is_interpreted { SMALL_SCRIPT } else { SMALL_PROGRAM };
    is_small && *waited < judgement.cpu / 10
}

pub fn is_within_noise(judgement: &Judgement, limit: Duration) -> bool {
    judgement.cpu > limit && judgement.cpu <= limit.mul_f64(NOISE)
}

fn judge_error_if_helper_died(error: anyhow::Error) -> Result<Judgement> {
    let died = error.downcast::<HelperDied>()?;
    Ok(Judgement::without_run(Verdict::Je, format!("{died} each time that this test was run")))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::sandbox::Level;
    use crate::scratch::Scratch;

    #[test]
    fn only_a_small_program_that_is_known_to_be_too_slow_is_stopped_sooner() {
        let scratch = Arc::new(Scratch::new().unwrap());
        let workers = Workers::new(1, Level::None, Default::default(), Default::default(), scratch);
        let limits = Limits::new(Duration::from_secs(2), Size::mib(64), Size::mib(1));
        let stop_ms = |is_slow: bool, is_small: bool| {
            let timing = Timing { is_confirmed_too_slow: is_slow.into(), is_small: is_small.into() };
            let cpu = timing.shortened(limits, &workers).unwrap_or(limits).in_sandbox(false).cpu;
            (cpu.as_secs_f64() * 1000.0).round()
        };
        assert_eq!(
            [stop_ms(true, true), stop_ms(true, false), stop_ms(false, true)],
            [2300.0, 3000.0, 3000.0]
        );
    }
}
