//! [`WaitDetector`]: telling whether a run waits for input at its terminal, from what the kernel says of its threads.
//!
//! It waits if all that was typed has been read, no thread can run, and one is blocked on the terminal. Nothing here
//! goes by the clock, so a busy machine only delays the answer.

use std::fs::{self, File};
use std::os::fd::OwnedFd;
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt};
use std::time::{Duration, Instant};

use itertools::Itertools;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::MOST_OPEN_FILES;
use super::identity::Identity;
use super::processes::{self, read_text};
use crate::sandbox::MOST_TASKS;

const SOONEST: Duration = Duration::from_micros(100);
const LATEST: Duration = Duration::from_millis(5);

const READS: &[libc::c_long] = &[libc::SYS_read, libc::SYS_readv, libc::SYS_splice];
const POLLS: &[libc::c_long] = &[
    libc::SYS_ppoll,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_poll,
];
const SELECTS: &[libc::c_long] = &[
    libc::SYS_pselect6,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_select,
];
const EPOLLS: &[libc::c_long] = &[
    libc::SYS_epoll_pwait,
    libc::SYS_epoll_pwait2,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_epoll_wait,
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    AtTerminal,
    /// The kernel does not say what the threads are blocked in.
    Unseen,
}

pub struct WaitDetector {
    terminal: File,
    asked: Instant,
    /// When the run was last found not to wait.
    pub last_look: Instant,
    pub stops_clock: bool,
}

impl WaitDetector {
    pub fn new(terminal: OwnedFd, stops_clock: bool) -> Self {
        Self { terminal: terminal.into(), asked: Instant::now(), last_look: Instant::now(), stops_clock }
    }

    /// Most programs wait again at once, and looking must not slow the others down.
    pub fn next_look(&self) -> Instant {
        self.last_look + ((self.last_look - self.asked) / 8).clamp(SOONEST, LATEST)
    }

    pub fn look(&mut self, identity: &Identity) -> Option<Wait> {
        let now = Instant::now();
        let wait = self.wait(identity);
        if wait.is_none() {
            self.last_look = now;
        }
        wait
    }

    fn wait(&self, identity: &Identity) -> Option<Wait> {
        // Polling also makes the kernel deliver the keys that are still on their way.
        if poll(&mut [PollFd::new(&self.terminal, PollFlags::IN)], Some(&Timespec::default())) != Ok(0) {
            return None;
        }
        let before = cpu_times_at_rest()?;
        let threads = before.iter().flat_map(|(pid, _)| processes::thread_paths(*pid));
        let wait = identity.as_program(|| {
            let mut calls =
                threads.filter_map(|path| Some((read_text(format!("{path}/syscall"))?, path))).peekable();
            match calls.peek() {
                None => Some(Wait::Unseen),
                Some(_) => {
                    calls.any(|(call, thread)| self.is_awaited_by(&thread, &call)).then_some(Wait::AtTerminal)
                }
            }
        })?;
        // The threads were read one by one. If none has run since, that is how they all stand now.
        (cpu_times_at_rest()? == before).then_some(wait)
    }

    fn is_awaited_by(&self, thread: &str, call: &str) -> bool {
        let Ok(terminal) = self.terminal.metadata() else { return false };
        let is_terminal = |number: u64| {
            let file = fs::metadata(format!("{thread}/fd/{number}"));
            file.is_ok_and(|file| (file.dev(), file.ino()) == (terminal.dev(), terminal.ino()))
        };
        awaited_descriptors(thread, call).into_iter().flatten().any(is_terminal)
    }
}

/// Of each living process. It is `None` if one is active, or none is left.
fn cpu_times_at_rest() -> Option<Vec<(i32, Duration)>> {
    let all = processes::descendants(MOST_TASKS);
    let living =
        all.iter().filter(|process| !process.is_dead).map(|process| (process.pid, process.cpu)).collect_vec();
    (!living.is_empty() && !processes::is_any_active(&all)).then_some(living)
}

/// `call` is the number of the call that the thread is blocked in, and then its arguments in hex.
fn awaited_descriptors(thread: &str, call: &str) -> Option<Vec<u64>> {
    let (number, first, second) = call.split(' ').next_tuple()?;
    let number = number.parse().ok()?;
    let first = hex(first)?;
    let second = hex(second)?;
    // A descriptor is an int, and the upper half of its register may hold anything.
    let as_int = |argument: u64| u64::from(argument as u32);
    if READS.contains(&number) {
        Some(vec![as_int(first)])
    } else if POLLS.contains(&number) {
        let entries = memory(thread, first, as_int(second).min(MOST_OPEN_FILES) * 8)?;
        let entries = entries.as_chunks::<8>().0.iter();
        let reading = entries.filter(|entry| i16::from_ne_bytes([entry[4], entry[5]]) & libc::POLLIN != 0);
        Some(reading.map(|&[a, b, c, d, ..]| u32::from_ne_bytes([a, b, c, d]).into()).collect())
    } else if SELECTS.contains(&number) {
        let count = as_int(first).min(MOST_OPEN_FILES);
        let bits = memory(thread, second, count.div_ceil(8))?;
        Some((0..count).filter(|own| bits[*own as usize / 8] >> (own % 8) & 1 == 1).collect())
    } else if EPOLLS.contains(&number) {
        let watched = |line: &str| {
            let (descriptor, _, events) = line.strip_prefix("tfd:")?.split_whitespace().next_tuple()?;
            descriptor
                .parse()
                .ok()
                .filter(|_| hex(events).is_some_and(|events| events & libc::EPOLLIN as u64 != 0))
        };
        Some(read_text(format!("{thread}/fdinfo/{}", as_int(first)))?.lines().filter_map(watched).collect())
    } else {
        None
    }
}

fn hex(text: &str) -> Option<u64> {
    u64::from_str_radix(text.trim_start_matches("0x"), 16).ok()
}

fn memory(thread: &str, address: u64, length: u64) -> Option<Vec<u8>> {
    let file = File::options().read(true).custom_flags(libc::O_NOCTTY).open(format!("{thread}/mem")).ok()?;
    let mut bytes = vec![0; length as usize];
    file.read_exact_at(&mut bytes, address).ok().and(Some(bytes))
}
