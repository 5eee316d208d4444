//! [`Engine`]: plans the work and drives it on rayon. It never prints; progress goes out as [`Event`]s.

mod builds;
mod cases;
mod grading;
pub mod limits;
mod probe;
mod shrink;
mod stress;
mod suite;
mod toolchains;
mod tools;
pub mod verify;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;

pub use self::grading::{Entry, Graded};
pub use self::stress::{Counterexample, Search, SearchEnd};
pub use self::suite::Suite;
use self::toolchains::Toolchains;
use crate::cache::Cache;
use crate::judge::Workers;
use crate::language::Language;
use crate::machine::Machine;
use crate::sandbox::{Level, View};
use crate::scratch::Scratch;

pub enum Event<'a> {
    /// A new part of the work, with its number of steps.
    Stage(&'a str, usize),
    Advanced(usize),
}

pub type Listener = Box<dyn Fn(Event) + Send + Sync>;

pub struct Setup {
    pub jobs: usize,
    /// `None` for the strongest that works.
    pub level: Option<Level>,
    pub cache: Cache,
    pub scratch: Arc<Scratch>,
    /// What programs must not read, even if it lies among a toolchain's files.
    pub secret: Vec<PathBuf>,
    pub listener: Listener,
}

pub struct Engine {
    pub machine: Machine,
    /// Why stronger levels were passed over.
    pub fallbacks: Vec<String>,
    pool: rayon::ThreadPool,
    workers: Workers,
    cache: Cache,
    toolchains: Toolchains,
    /// Precompiled headers, which every sandbox can read.
    headers: PathBuf,
    warnings: Mutex<BTreeSet<String>>,
    listener: Listener,
    scratch: Arc<Scratch>,
}

impl Engine {
    /// Only these languages can be used, since what a sandbox shows is fixed when it starts.
    pub fn start<'a>(setup: Setup, languages: impl IntoIterator<Item = &'a Language>) -> Result<Self> {
        let Setup { jobs, level, cache, scratch, mut secret, listener } = setup;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build()?;
        let toolchains = Toolchains::find(languages.into_iter().collect(), &pool);
        let headers = builds::make_headers_folder(&scratch)?;
        let needed: Vec<_> = toolchains
            .found()
            .flat_map(|toolchain| toolchain.needed.clone())
            .chain([headers.clone()])
            .collect();
        // Some system accounts have a folder of programs for a home.
        secret.extend(std::env::home_dir().filter(|home| !home.ends_with("bin") && !home.ends_with("sbin")));
        // The whole temporary folder, since other graders work there too.
        secret.extend(scratch.path().parent().map(PathBuf::from));
        let (workers, fallbacks) = probe::strongest(level, |level| {
            Workers::new(jobs, level, View::new(&needed, &secret), scratch.clone())
        })?;
        let (machine, warnings) = (Machine::this(), Mutex::default());
        Ok(Self {
            machine,
            fallbacks,
            pool,
            workers,
            cache,
            toolchains,
            headers,
            warnings,
            listener,
            scratch,
        })
    }

    pub fn level(&self) -> Level {
        self.workers.level()
    }

    fn tell(&self, event: Event) {
        (self.listener)(event);
    }

    /// Each warning is given once, however often it comes up.
    fn warn(&self, warning: String) {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).insert(warning);
    }

    /// Ends the work: trims the cache, and returns the warnings that came up.
    pub fn finish(&self) -> Vec<String> {
        self.cache.trim();
        let warnings = std::mem::take(&mut *self.warnings.lock().unwrap_or_else(PoisonError::into_inner));
        warnings.into_iter().chain(self.cache.take_warnings()).collect()
    }
}
