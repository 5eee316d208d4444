//! [`Supervisor`]: the helper's second thread, which decides the calls that the filter cannot.
//!
//! A filter sees only numbers, so it cannot tell a program's own file from another. Such calls stop
//! and wait for this thread. Where a wrong answer would do harm, the thread makes the call itself, on
//! a file that it holds open, so that the program cannot swap the file after the check.

mod call;
mod opening;
mod own_files;
mod signals;

use std::os::fd::OwnedFd;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use rustix::io::Errno;

use self::call::{Answer, Call};
use super::identity::Identity;
use super::syscalls::{Supervised, supervised_as};
use crate::sandbox::{Level, Refusal};

pub struct Supervisor {
    pub level: Level,
    /// Whether Landlock is too old to confine signals.
    pub confines_signals: bool,
    pub identity: Identity,
    /// The folder that holds `work` and `program`, as programs see it.
    pub home: PathBuf,
    /// The file system of the working folder.
    pub device: u64,
    pub run: SharedRun,
}

/// What the supervisor and the watcher tell each other about the current run.
#[derive(Clone, Copy, Default)]
pub struct Run {
    pub largest_file: u64,
    /// The run is being killed, so its processes must stay in their groups.
    pub is_ending: bool,
    pub may_trace: bool,
    /// The device and the inode of its terminal.
    pub terminal: Option<(u64, u64)>,
    pub has_sent_sigkill: bool,
    pub refusal: Option<Refusal>,
}

#[derive(Clone, Default)]
pub struct SharedRun(Arc<Mutex<Run>>);

impl SharedRun {
    pub fn with<T>(&self, work: impl FnOnce(&mut Run) -> T) -> T {
        work(&mut self.0.lock().unwrap_or_else(|poisoned| poisoned.into_inner()))
    }
}

impl Supervisor {
    /// Called before the filter is installed, so that the thread is free of it. It waits for the
    /// filter's listener, and ends if none comes.
    pub fn start(self) -> Result<Sender<OwnedFd>> {
        let (sender, receiver) = channel();
        let serve = move || {
            if let Ok(listener) = receiver.recv() {
                let _ = catch_unwind(AssertUnwindSafe(|| self.serve(&listener)));
                // The grader replaces a dead helper. With one that no longer answers, programs would fail for no reason.
                std::process::exit(1);
            }
        };
        std::thread::Builder::new().spawn(serve).context("cannot start a thread")?;
        Ok(sender)
    }

    fn serve(&self, listener: &OwnedFd) {
        call::hand_over_cores_directly(listener);
        loop {
            match Call::receive(listener) {
                Ok(call) => call.answer(self.identity.as_program(|| self.decide(&call))),
                // The caller was killed or interrupted meanwhile.
                Err(Errno::NOENT | Errno::INTR) => {}
                Err(_) => return,
            }
        }
    }

    fn decide(&self, call: &Call) -> Result<Answer, Errno> {
        match supervised_as(call.number()).ok_or(Errno::NOSYS)? {
            Supervised::Mode(target) => self.change_mode(call, target),
            Supervised::Owner(target) => self.change_owner(call, target),
            Supervised::Times(target, unit) => self.change_times(call, target, unit),
            Supervised::Truncate => self.truncate(call),
            Supervised::Lock => self.lock(call),
            Supervised::Connect => self.connect(call),
            // Mounts, Landlock or permissions confine these, so whatever goes wrong here is left to the kernel.
            Supervised::Open(target) => self.open(call, target).unwrap_or(Ok(Answer::Proceed)),
            Supervised::MakeFolder(target) => {
                self.note_refused_place(call, target);
                Ok(Answer::Proceed)
            }
            Supervised::Signal(signal) => self.signal(call, signal),
            Supervised::Regroup => self.regroup(call),
            Supervised::Trace => self.trace(call),
            Supervised::Refused(refusal) => {
                self.note(refusal);
                Err(Errno::PERM)
            }
        }
    }

    fn note(&self, refusal: Refusal) {
        self.run.with(|run| run.refusal = run.refusal.max(Some(refusal)));
    }
}
