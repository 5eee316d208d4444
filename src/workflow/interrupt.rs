//! Ctrl-C, SIGTERM and a hang-up: every run is killed and every temporary file removed.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use parking_lot::Mutex;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::engine::{Event, Listener};
use crate::{sandbox, scratch};

const EXIT_STATUS: u8 = 130;

type Cancel = Box<dyn FnOnce() + Send>;

static CANCEL: Mutex<Option<Cancel>> = Mutex::new(None);

/// Only the first call does anything.
pub fn watch(listener: &Listener) -> Result<()> {
    static IS_WATCHING: AtomicBool = AtomicBool::new(false);
    if IS_WATCHING.swap(true, Ordering::Relaxed) {
        return Ok(());
    }
    let listener = listener.clone();
    let mut signals =
        Signals::new([SIGINT, SIGTERM].into_iter().chain((!is_under_nohup()).then_some(SIGHUP)))?;
    std::thread::spawn(move || {
        let Some(signal) = signals.forever().next() else { return };
        sandbox::shut_down();
        listener(Event::Note("interrupted"));
        // A lost login must not cost a cluster's work.
        if let Some(cancel) = CANCEL.lock().take()
            && signal != SIGHUP
        {
            cancel();
        }
        scratch::remove_all_and_exit(EXIT_STATUS.into());
    });
    Ok(())
}

/// Does `start`, and has `cancel` undo it if the user interrupts, even meanwhile.
pub fn cancellable<T>(start: impl FnOnce() -> T, cancel: impl FnOnce() + Send + 'static) -> T {
    let mut slot = CANCEL.lock();
    *slot = Some(Box::new(cancel));
    start()
}

/// Never returns after an interrupt. Work that was cut short fails with misleading errors, which must not be shown.
pub fn yield_if_interrupted() {
    while sandbox::is_shutting_down() {
        std::thread::park();
    }
}

fn is_under_nohup() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored =
        status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.is_some_and(|mask| mask & 1 << (SIGHUP - 1) != 0)
}
