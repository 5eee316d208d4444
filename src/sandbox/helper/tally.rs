//! [`Tally`]: the CPU time and memory of a whole run, from samples and from reaped processes.
//!
//! Each figure is the largest of several lower bounds, so a program is never charged too much.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::identity::Identity;
use super::processes::{self, Process};
use crate::sandbox::MOST_TASKS;
use crate::units::Size;

#[derive(Default)]
pub struct Tally {
    reaped_cpu: Duration,
    /// The last CPU time seen of each process. The kernel forgets those whose parent ignores SIGCHLD.
    seen_cpu: BTreeMap<(i32, u64), Duration>,
    seen_total: Duration,
    /// The last sample's sum, which has the children that lived between two samples.
    live_total: Duration,
    pub memory: Size,
    /// When shared pages may next be divided among their processes. That is slow, so it is done seldom.
    next_division: Option<Instant>,
}

impl Tally {
    pub fn cpu(&self) -> Duration {
        self.reaped_cpu.max(self.seen_total).max(self.live_total)
    }

    /// Reaps one process and returns its status.
    pub fn reap(&mut self, pid: i32, options: i32) -> std::io::Result<Option<i32>> {
        let mut status = 0;
        // SAFETY: `rusage` is plain numbers, and the call only writes to the two variables.
        let (reaped, usage) = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            (libc::wait4(pid, &mut status, options | libc::__WALL, &mut usage), usage)
        };
        if super::kernel::checked(reaped.into())? == 0 {
            return Ok(None);
        }
        for time in [usage.ru_utime, usage.ru_stime] {
            self.reaped_cpu += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        }
        self.memory = self.memory.max(Size::kib(usage.ru_maxrss as u64));
        Ok(Some(status))
    }

    pub fn sample(&mut self, processes: &[Process], memory_limit: Size, identity: &Identity) {
        let mut live = self.reaped_cpu;
        for process in processes {
            let before = self.seen_cpu.insert((process.pid, process.start_time), process.cpu);
            self.seen_total += process.cpu.saturating_sub(before.unwrap_or_default());
            // Parents are read before their children, so no child is in its parent's sum as well.
            live += process.cpu + process.reaped_children_cpu;
        }
        self.live_total = live;

        let sizes = || processes.iter().map(|process| process.resident);
        let largest = sizes().max().unwrap_or_default();
        let sum = sizes().fold(Size::default(), |a, b| a + b);
        self.memory = self.memory.max(largest);
        let is_due = self.next_division.is_none_or(|due| Instant::now() >= due);
        if self.memory <= memory_limit && (sum > memory_limit || is_due && sum > self.memory + Size::mib(16))
        {
            let started = Instant::now();
            // Twice, since shares shift when a process forks or exits during the count.
            let shared = identity.as_program(|| without_double_counting().min(without_double_counting()));
            self.memory = self.memory.max(shared);
            self.next_division = Some(Instant::now() + started.elapsed() * 20);
        }
    }
}

/// The memory of all processes, in which a page that several of them share counts once.
fn without_double_counting() -> Size {
    let processes = processes::descendants(MOST_TASKS);
    // Between vfork and execve a child lives in its parent's memory, and reports that as its own.
    let borrows_memory = |child: &Process| {
        let parent = child.parent.map(|index| &processes[index]);
        !child.has_executed
            && parent.is_some_and(|p| p.is_suspended && p.address_space == child.address_space)
    };
    let size = |process: &Process| {
        let still_resident = || processes::resident_size(process.pid).min(process.resident);
        processes::proportional_size(process.pid).unwrap_or_else(still_resident)
    };
    processes.iter().filter(|process| !borrows_memory(process)).map(size).fold(Size::default(), |a, b| a + b)
}
