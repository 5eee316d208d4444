//! Signals, tracing and process groups. Their arguments are plain numbers, which cannot change after the check.

use rustix::io::{Errno, Result};

use super::Supervisor;
use super::call::{Answer, Call};
use crate::sandbox::helper::processes::{descendants, group_of, helpers_group, is_template};
use crate::sandbox::{Level, MOST_TASKS};

impl Supervisor {
    /// `signal` is the argument that holds the signal's number.
    pub(super) fn signal(&self, call: &Call, signal: usize) -> Result<Answer> {
        if self.confines_signals {
            ensure_within_run(call)?;
        }
        if call.int(signal) == libc::SIGKILL {
            self.run.with(|run| run.has_sent_sigkill = true);
        }
        match call.int(0) {
            target if is_template(target) => Err(Errno::SRCH),
            -1 if self.level == Level::Namespaces && call.number() == libc::SYS_kill => {
                signal_the_others(call, call.int(signal))
            }
            _ => Ok(Answer::Proceed),
        }
    }

    /// Allows what a leak check needs: stopping a thread, reading its registers and letting it go. The PID
    /// namespace, Landlock or the run's own user id keeps that within the run.
    pub(super) fn trace(&self, call: &Call) -> Result<Answer> {
        const GETREGS: u64 = 12;
        let is_needed = [libc::PTRACE_ATTACH, libc::PTRACE_DETACH, libc::PTRACE_CONT, libc::PTRACE_GETREGSET]
            .map(|request| request as u64)
            .contains(&call.long(0));
        let may_trace = self.run.with(|run| run.may_trace);
        if may_trace && (is_needed || call.long(0) == GETREGS) {
            Ok(Answer::Proceed)
        } else {
            Err(Errno::NOSYS)
        }
    }

    /// A run is ended by killing each of its groups, which a fork bomb cannot outrun if it cannot leave them.
    pub(super) fn regroup(&self, call: &Call) -> Result<Answer> {
        let joins_helper = call.number() == libc::SYS_setpgid && Some(call.int(1)) == helpers_group();
        if joins_helper || self.run.with(|run| run.is_ending) {
            Err(Errno::PERM)
        } else {
            Ok(Answer::Proceed)
        }
    }
}

/// Does what the kernel would do with a signal for every process, if there were no templates.
fn signal_the_others(call: &Call, signal: i32) -> Result<Answer> {
    let caller = call.fact("status", "Tgid:").and_then(|id| id.parse::<i32>().ok()).ok_or(Errno::SRCH)?;
    let mut answer = Err(Errno::SRCH);
    for process in descendants(MOST_TASKS).iter().filter(|process| process.pid != caller) {
        // SAFETY: the call takes and returns plain numbers.
        if unsafe { libc::kill(process.pid, signal) } == 0 {
            answer = Ok(Answer::Return(0));
        }
    }
    answer
}

/// A group that holds one of the run's processes holds no others.
fn ensure_within_run(call: &Call) -> Result<()> {
    let group = match call.int(0) {
        0 => return Ok(()),
        -1 | i32::MIN => return Err(Errno::PERM),
        negated @ ..0 => -negated,
        process => group_of(process).ok_or(Errno::SRCH)?,
    };
    let is_in_group = |process: i32| group_of(process) == Some(group);
    if is_in_group(call.thread()) || descendants(MOST_TASKS).iter().any(|process| is_in_group(process.pid)) {
        return Ok(());
    }
    Err(if call.int(0) < 0 { Errno::SRCH } else { Errno::PERM })
}
