//! [`Workers`]: a warm sandbox for each thread at work, and the gate that lets one run go alone.

use std::sync::{Arc, OnceLock};
use std::thread::{self, ThreadId};

use anyhow::Result;
use parking_lot::{Mutex, RwLock};

use super::inputs::Inputs;
use super::queue::WorkQueue;
use crate::machine;
use crate::sandbox::{HelperDied, Level, Sandbox, Secrets, View};
use crate::scratch::Scratch;

/// A run is repeated this many times if its helper dies.
const MOST_REPLACEMENTS: usize = 5;

pub struct Workers {
    shared: Arc<Shared>,
    /// Each with the thread that used it last, whose program it most likely still holds.
    idle: Mutex<Vec<(ThreadId, Worker)>>,
    gate: RwLock<()>,
    queue: Arc<WorkQueue>,
    /// How many times as slow a core is while all jobs run, once that has been measured.
    slowdown: OnceLock<f64>,
}

pub struct Shared {
    level: Level,
    view: View,
    secrets: Secrets,
    pub scratch: Arc<Scratch>,
    pub inputs: Inputs,
}

pub struct Worker {
    pub sandbox: Sandbox,
    /// The problem's own programs run here, so that they can run beside a submission and never see its files.
    jury: Option<Sandbox>,
    pub(super) shared: Arc<Shared>,
}

impl Shared {
    fn start(&self) -> Result<Sandbox> {
        Sandbox::start(self.level, &self.view, &self.secrets, &self.scratch)
    }
}

impl Worker {
    /// The jury's sandbox is started when it is first needed.
    pub fn jury(&mut self) -> Result<&mut Sandbox> {
        Ok(self.sandbox_and_jury()?.1)
    }

    pub fn sandbox_and_jury(&mut self) -> Result<(&mut Sandbox, &mut Sandbox)> {
        let jury = match &mut self.jury {
            Some(jury) => jury,
            empty => empty.insert(self.shared.start()?),
        };
        Ok((&mut self.sandbox, jury))
    }

    fn sandboxes(&mut self) -> impl Iterator<Item = &mut Sandbox> {
        std::iter::once(&mut self.sandbox).chain(&mut self.jury)
    }

    fn cold<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.sandboxes().for_each(|own| own.starts_cold = true);
        let result = work(self);
        for own in self.sandboxes() {
            own.starts_cold = false;
            own.needs_cold_start = false;
        }
        result
    }

    /// Lets two programs take turns without either being installed again.
    pub fn with_roles_swapped<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let swap = |worker: &mut Self| {
            worker.sandbox_and_jury().map(|(sandbox, jury)| std::mem::swap(sandbox, jury))
        };
        swap(self)?;
        let result = work(self)?;
        swap(self).map(|()| result)
    }
}

impl Workers {
    pub fn new(jobs: usize, level: Level, view: View, secrets: Secrets, scratch: Arc<Scratch>) -> Self {
        let shared = Arc::new(Shared { level, view, secrets, scratch, inputs: Inputs::default() });
        Self {
            shared,
            idle: Mutex::default(),
            gate: RwLock::default(),
            queue: Arc::new(WorkQueue::new(jobs)),
            slowdown: OnceLock::new(),
        }
    }

    pub fn queue(&self) -> &WorkQueue {
        &self.queue
    }

    /// Two jobs may share a physical core or its power, whatever the system says of its processors.
    pub(super) fn slowdown(&self) -> f64 {
        *self.slowdown.get_or_init(|| {
            let _shut = self.gate.write();
            machine::slowdown_of(self.queue.jobs)
        })
    }

    pub fn level(&self) -> Level {
        self.shared.level
    }

    pub fn scratch(&self) -> &Scratch {
        &self.shared.scratch
    }

    /// Does `work` beside whatever else is running. It must not start parallel work of its own. It is done again
    /// if a warm start could have decided a verdict on memory.
    pub fn together<T>(&self, mut work: impl FnMut(&mut Worker) -> Result<T>) -> Result<T> {
        let _open = self.gate.read();
        self.with_worker(|worker| {
            let result = work(worker)?;
            if worker.sandboxes().any(|own| own.needs_cold_start) {
                worker.cold(&mut work)
            } else {
                Ok(result)
            }
        })
    }

    /// Does `work` once every other worker has finished its run, and keeps them waiting meanwhile. Programs start
    /// cold, since what a warm start is charged is an estimate.
    pub fn alone<T>(&self, mut work: impl FnMut(&mut Worker) -> Result<T>) -> Result<T> {
        let _shut = self.gate.write();
        self.with_worker(|worker| worker.cold(&mut work))
    }

    fn take_idle(&self) -> Option<Worker> {
        let mut idle = self.idle.lock();
        let this = thread::current().id();
        let index = idle.iter().rposition(|(user, _)| *user == this).or(idle.len().checked_sub(1))?;
        Some(idle.remove(index).1)
    }

    fn start_worker(&self) -> Result<Worker> {
        let mut sandbox = self.shared.start()?;
        let queue = self.queue.clone();
        sandbox.sleep.listener = Some(Arc::new(move |is_asleep| queue.note_sleep(is_asleep)));
        Ok(Worker { sandbox, jury: None, shared: self.shared.clone() })
    }

    fn with_worker<T>(&self, mut work: impl FnMut(&mut Worker) -> Result<T>) -> Result<T> {
        let mut attempt = || {
            let mut worker = self.take_idle().map_or_else(|| self.start_worker(), Ok)?;
            // After an error the worker may be in the middle of a run, so it is not used again.
            let result = work(&mut worker)?;
            self.idle.lock().push((thread::current().id(), worker));
            anyhow::Ok(result)
        };
        for _ in 0..MOST_REPLACEMENTS {
            match attempt() {
                Err(error) if error.is::<HelperDied>() => {}
                result => return result,
            }
        }
        attempt()
    }
}
