//! [`Affinity`]: keeping the grader's thread and its helper on one core during a short run.
//!
//! The two only ever take turns. Left alone, the kernel wakes each on whichever core is idle, and waking a core
//! can take a third as long as a whole tiny run. The program itself may always use every core.

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

/// It acts on the calling thread. If the kernel refuses, that costs only speed.
pub struct Affinity {
    all: Option<CpuSet>,
    core: Option<usize>,
}

impl Affinity {
    pub fn of_this_thread() -> Self {
        Self { all: sched_getaffinity(None).ok(), core: None }
    }

    /// `None` lets the thread run on any core again.
    pub fn keep_to(&mut self, core: Option<usize>) {
        let Some(mut cores) = self.all.filter(|_| self.core != core) else { return };
        if let Some(core) = core.filter(|core| *core < CpuSet::MAX_CPU) {
            cores = CpuSet::new();
            cores.set(core);
        }
        if sched_setaffinity(None, &cores).is_ok() {
            self.core = core;
        }
    }

    /// For a new process, which would otherwise inherit the one core.
    pub fn release_child(&self) -> rustix::io::Result<()> {
        self.all.filter(|_| self.core.is_some()).map_or(Ok(()), |all| sched_setaffinity(None, &all))
    }
}

impl Drop for Affinity {
    fn drop(&mut self) {
        self.keep_to(None);
    }
}
