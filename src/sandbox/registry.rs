//! The live helpers, so that an interrupt can end them all from one thread.

use std::os::fd::{AsFd, OwnedFd};
use std::process::{Child, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::net::{Shutdown, shutdown};

static HELPERS: Mutex<Vec<(Child, OwnedFd)>> = Mutex::new(Vec::new());
static SHUTTING_DOWN: AtomicBool = AtomicBool::new(false);

/// Ends its helper when dropped, and waits until nothing of it is left.
pub struct Registration(u32);

impl Registration {
    pub fn spawn(command: &mut Command, socket: impl AsFd) -> std::io::Result<Self> {
        let socket = socket.as_fd().try_clone_to_owned()?;
        let mut helpers = HELPERS.lock();
        let keeper = command.spawn()?;
        let id = keeper.id();
        helpers.push((keeper, socket));
        Ok(Self(id))
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        let mut helpers = HELPERS.lock();
        let own = helpers.extract_if(.., |(keeper, _)| keeper.id() == self.0).collect();
        end(own, Duration::from_secs(10));
    }
}

fn end(helpers: Vec<(Child, OwnedFd)>, patience: Duration) {
    let deadline = Instant::now() + patience;
    for (_, socket) in &helpers {
        let _ = shutdown(socket, Shutdown::Write);
    }
    for (mut keeper, socket) in helpers {
        // The keeper holds the other end until every process below it is dead.
        let left = Timespec::try_from(deadline.saturating_duration_since(Instant::now())).ok();
        let hang_up = || poll(&mut [PollFd::new(&socket, PollFlags::empty())], left.as_ref());
        if rustix::io::retry_on_intr(hang_up) == Ok(1) {
            let _ = keeper.wait();
        }
    }
}

/// Kills every run and lets no other start. The process must exit afterwards.
pub fn shut_down() {
    SHUTTING_DOWN.store(true, Ordering::SeqCst);
    let mut helpers = HELPERS.lock();
    end(std::mem::take(&mut *helpers), Duration::from_millis(600));
    // Threads that would start or end a helper now wait for the exit.
    std::mem::forget(helpers);
}

pub fn is_shutting_down() -> bool {
    SHUTTING_DOWN.load(Ordering::SeqCst)
}
