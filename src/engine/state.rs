//! [`Engine`]: the workers, toolchains and cache that all work shares. Progress goes out as [`Event`]s.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use parking_lot::Mutex;

use super::progress::{Event, Listener};
use super::toolchains::{Toolchains, make_public};
use super::{closing, probe};
use crate::cache::Cache;
use crate::digest::Digest;
use crate::fault::{Blame, Fault};
use crate::judge::Workers;
use crate::language::{HomeFiles, Language, Toolchain};
use crate::machine::{Machine, home_folder};
use crate::notice::{Name, Notice, Notices};
use crate::sandbox::{Abilities, Level, Secrets, View};
use crate::scratch::Scratch;

const UNSUPERVISED: &str = "this machine does not let the sandbox supervise system calls, so chmod, file times, \
    locks and process groups have no effect in it, and a program that depends on them can fail though it is right";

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

/// Work that is done by the first thread that needs it, while the others wait.
type Once<T> = Arc<OnceLock<Result<T, Fault>>>;

pub struct Engine {
    pub machine: Machine,
    /// Why stronger levels were passed over.
    pub fallbacks: Vec<String>,
    pub pool: rayon::ThreadPool,
    pub workers: Workers,
    pub cache: Cache,
    pub toolchains: Toolchains,
    /// Precompiled headers and libraries, which every sandbox can read.
    pub prebuilt: PathBuf,
    /// What importing a module leaves, by the key of the program that imports it.
    pub(super) first_use: Mutex<HashMap<Digest, Once<HomeFiles>>>,
    notices: Mutex<HashSet<Notice>>,
    listener: Listener,
    pub scratch: Arc<Scratch>,
    /// Holds `prebuilt` at the `account` level, where programs cannot enter `scratch`.
    _passage: Option<Scratch>,
}

impl Engine {
    /// Only these languages can be used, since what a sandbox shows is fixed when it starts.
    pub fn start<'a>(setup: Setup, languages: impl IntoIterator<Item = &'a Language>) -> Result<Self> {
        let Setup { jobs, level, cache, scratch, mut secret, listener } = setup;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build()?;
        let toolchains = Toolchains::find(languages.into_iter().collect(), &pool);
        let is_account = level == Some(Level::Account);
        let passage = is_account.then(|| scratch.passage_beside()).transpose()?;
        let prebuilt = passage.as_ref().unwrap_or(&scratch).fresh_folder()?;
        make_public(&prebuilt)?;
        let mut needed: Vec<_> = toolchains.found().flat_map(|toolchain| toolchain.needed.clone()).collect();
        needed.push(prebuilt.clone());
        // Some system accounts have a folder of programs for a home.
        secret.extend(home_folder().filter(|home| !home.ends_with("bin") && !home.ends_with("sbin")));
        // The whole temporary folder, since other graders work there too. Permissions cannot close that, and
        // each grader's own folder in it is private already.
        secret.push(if is_account { scratch.path() } else { scratch.parent() }.into());
        let secrets = if is_account { Secrets::new(&secret) } else { Secrets::default() };
        let workers_at =
            |level| Workers::new(jobs, level, View::new(&needed, &secret), secrets.clone(), scratch.clone());
        let start = || probe::strongest(level, workers_at);
        let ((workers, fallbacks), closed) = if is_account {
            closing::with_closed(&secrets, scratch.parent(), start)?
        } else {
            (start()?, None)
        };
        Ok(Self {
            machine: Machine::this(),
            fallbacks,
            pool,
            workers,
            cache,
            toolchains,
            prebuilt,
            first_use: Mutex::default(),
            notices: Mutex::new(closed.into_iter().collect()),
            listener,
            scratch,
            _passage: passage,
        })
    }

    pub fn abilities(&self) -> Result<Abilities> {
        self.workers.together(|worker| Ok(worker.sandbox.abilities))
    }

    /// Warns of what this machine's sandbox lacks, where that can change a mark.
    pub fn check_sandbox<'a>(&self, problems: impl Iterator<Item = &'a Path>) -> Result<()> {
        if !self.abilities()?.supervises {
            self.warn(Notice::new(Name::SandboxLimited, UNSUPERVISED));
        }
        if self.level() == Level::Account {
            self.toolchains()
                .filter_map(|toolchain| closing::out_of_reach(toolchain))
                .for_each(|notice| self.warn(notice));
        }
        // The course is the working directory, if it holds a problem and is not simply the home folder.
        let course = std::env::current_dir()?;
        let home = home_folder().unwrap_or_default();
        let mut problems = problems.filter_map(|path| path.canonicalize().ok());
        let is_course = !home.starts_with(&course) && problems.any(|path| path.starts_with(&course));
        let is_in_course = |toolchain: &&Arc<Toolchain>| is_course && toolchain.path.starts_with(&course);
        if self.level() == Level::Landlock
            && let Some(toolchain) = self.toolchains().find(is_in_course)
        {
            let text = format!(
                "{} is inside the course's folder, so under `landlock` programs can find the course and learn the size of \
                 each answer; move it out of the course's folder",
                toolchain.path.display()
            );
            self.warn(Notice::new(Name::SandboxLimited, text));
        }
        Ok(())
    }

    pub fn level(&self) -> Level {
        self.workers.level()
    }

    pub fn toolchains(&self) -> impl Iterator<Item = &Arc<Toolchain>> {
        self.toolchains.found()
    }

    pub fn toolchain(&self, language: &Language) -> Result<Arc<Toolchain>, Fault> {
        self.toolchains.slot(language).found.clone().map_err(Fault::machine)
    }

    /// Lets a fault that came up with one program cost only that program's row. If the machine itself has
    /// stopped working, every later row would fail too, and so the command stops.
    pub fn confine(&self, fault: Fault) -> Result<Fault> {
        if fault.blame == Blame::Machine {
            self.scratch.ensure_has_room()?;
            self.workers.together(|worker| probe::try_out(worker, &self.scratch))?;
        }
        Ok(fault)
    }

    pub fn tell(&self, event: Event) {
        (self.listener)(event);
    }

    /// Each notice is kept once, however often it comes up.
    pub fn warn(&self, notice: Notice) {
        self.notices.lock().insert(notice);
    }

    /// Ends the work: trims the cache, and returns the notices that came up.
    pub fn finish(&self) -> Notices {
        self.cache.trim();
        let mut notices = self.cache.take_notices();
        notices.extend(self.notices.lock().drain());
        notices.put_in_order();
        notices
    }
}
