//! [`Workers`]: a warm sandbox for each thread, and the gate that lets one run go alone.

use std::sync::Arc;

use anyhow::Result;
use parking_lot::{Mutex, RwLock};

use super::inputs::Inputs;
use crate::sandbox::{HelperDied, Level, Sandbox, View};
use crate::scratch::Scratch;

/// A run is repeated this many times if its helper dies.
const MOST_REPLACEMENTS: usize = 5;

pub struct Workers {
    shared: Arc<Shared>,
    slots: Vec<Mutex<Option<Worker>>>,
    gate: RwLock<()>,
}

pub struct Shared {
    level: Level,
    view: View,
    pub scratch: Arc<Scratch>,
    pub inputs: Inputs,
}

pub struct Worker {
    pub sandbox: Sandbox,
    /// For the problem's own programs, which so run beside a submission and never meet its files.
    jury: Option<Sandbox>,
    pub(super) shared: Arc<Shared>,
}

impl Shared {
    fn start(&self) -> Result<Sandbox> {
        Sandbox::start(self.level, &self.view, &self.scratch)
    }
}

impl Worker {
    /// The submission's sandbox and the jury's.
    pub fn both(&mut self) -> Result<(&mut Sandbox, &mut Sandbox)> {
        let jury = match &mut self.jury {
            Some(jury) => jury,
            empty => empty.insert(self.shared.start()?),
        };
        Ok((&mut self.sandbox, jury))
    }

    /// Lets two programs take turns without either being installed again.
    pub fn with_roles_swapped<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let swap = |worker: &mut Self| worker.both().map(|(sandbox, jury)| std::mem::swap(sandbox, jury));
        swap(self)?;
        let result = work(self)?;
        swap(self).map(|()| result)
    }
}

impl Workers {
    pub fn new(count: usize, level: Level, view: View, scratch: Arc<Scratch>) -> Self {
        let shared = Arc::new(Shared { level, view, scratch, inputs: Inputs::default() });
        Self { shared, slots: (0..count).map(|_| Mutex::default()).collect(), gate: RwLock::default() }
    }

    pub fn level(&self) -> Level {
        self.shared.level
    }

    pub fn scratch(&self) -> &Scratch {
        &self.shared.scratch
    }

    /// Does `work` beside whatever else is running. It must not start parallel work of its own.
    pub fn together<T>(&self, work: impl FnMut(&mut Worker) -> Result<T>) -> Result<T> {
        let _open = self.gate.read();
        self.with_worker(work)
    }

    /// Does `work` once every other worker has finished its run, and keeps them waiting meanwhile.
    pub fn alone<T>(&self, work: impl FnMut(&mut Worker) -> Result<T>) -> Result<T> {
        let _shut = self.gate.write();
        self.with_worker(work)
    }

    fn with_worker<T>(&self, mut work: impl FnMut(&mut Worker) -> Result<T>) -> Result<T> {
        let slot = &self.slots[rayon::current_thread_index().unwrap_or(0) % self.slots.len()];
        let mut slot = slot.lock();
        let mut attempt = || {
            let start = || {
                self.shared.start().map(|sandbox| Worker { sandbox, jury: None, shared: self.shared.clone() })
            };
            let mut worker = slot.take().map_or_else(start, Ok)?;
            // After an error the worker may be in the middle of a run, so it is not used again.
            let result = work(&mut worker)?;
            *slot = Some(worker);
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
