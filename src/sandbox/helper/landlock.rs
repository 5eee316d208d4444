//! [`Rules`]: the files that a program can open at the `landlock` level.

use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use landlock::{ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd, Scope};
use landlock::{Ruleset, RulesetAttr, RulesetCreated, RulesetCreatedAttr};

use crate::sandbox::protocol::Setup;
use crate::sandbox::view::DEVICES;
use crate::sandbox::warm;

/// From this ABI on, Landlock keeps signals inside. Nothing newer is used.
pub const SCOPED_ABI: i32 = 6;

/// Runtimes size themselves by these.
const MACHINE_FACTS: &[&str] =
    &["/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/proc/loadavg", "/proc/uptime"];

pub struct Rules {
    abi: ABI,
    /// What a program may do in its own folder of /proc.
    own_facts: BitFlags<AccessFs>,
    allowed: Vec<(PathFd, BitFlags<AccessFs>)>,
    /// Where a template finds its file.
    warm: PathBuf,
}

impl Rules {
    pub fn new(setup: &Setup, home: &Path, is_supervised: bool) -> Result<Self> {
        let abi = ABI::from(setup.landlock_abi.min(SCOPED_ABI));
        let read = AccessFs::from_read(abi);
        let all = AccessFs::from_all(abi);
        let readable = setup.view.readable.iter().cloned().chain(MACHINE_FACTS.iter().map(PathBuf::from));
        let wanted = (readable.map(|path| (path, read)))
            .chain(DEVICES.iter().map(|path| (path.into(), all & !AccessFs::Execute)))
            .chain([(home.join("program"), read), (home.join("work"), all)]);
        let mut allowed = Vec::new();
        for (path, access) in wanted.filter(|(path, _)| path.exists()) {
            let access = if path.is_dir() { access } else { access & AccessFs::from_file(abi) };
            allowed.push((PathFd::new(&path)?, access));
        }
        // The supervisor hands out the harmless files there, and does so to every process of a run.
        let own_facts =
            if is_supervised { AccessFs::ReadDir.into() } else { AccessFs::ReadDir | AccessFs::ReadFile };
        Ok(Self { abi, own_facts, allowed, warm: home.join(warm::FOLDER) })
    }

    /// Called in the child, since only there does /proc/self mean the program.
    pub fn enforce(&self, may_trace: bool) -> Result<()> {
        self.of_program("/proc/self", may_trace)?.restrict_self()?;
        Ok(())
    }

    /// The same rules, which a copy of a template enforces on itself.
    pub fn for_copy(&self, pid: i32, may_trace: bool) -> Result<OwnedFd> {
        Option::from(self.of_program(&format!("/proc/{pid}"), may_trace)?).context("Landlock made no rules")
    }

    /// A copy's rules can only narrow its template's, and its folder of /proc is not known yet.
    pub fn enforce_on_template(&self) -> Result<()> {
        let mut ruleset = self.common()?;
        for folder in [Path::new("/proc"), &self.warm] {
            ruleset =
                ruleset.add_rule(PathBeneath::new(PathFd::new(folder)?, AccessFs::from_read(self.abi)))?;
        }
        ruleset.restrict_self()?;
        Ok(())
    }

    fn of_program(&self, own_proc: &str, may_trace: bool) -> Result<RulesetCreated> {
        let mut ruleset =
            self.common()?.add_rule(PathBeneath::new(PathFd::new(own_proc)?, self.own_facts))?;
        // A leak check lists its own threads, and under a shell its process is not known yet.
        if may_trace {
            ruleset = ruleset.add_rule(PathBeneath::new(PathFd::new("/proc")?, AccessFs::ReadDir))?;
        }
        Ok(ruleset)
    }

    fn common(&self) -> Result<RulesetCreated> {
        let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        let mut ruleset = strict.handle_access(AccessFs::from_all(self.abi))?;
        if self.abi as i32 >= SCOPED_ABI {
            ruleset = ruleset.scope(Scope::from_all(self.abi))?;
        }
        let mut ruleset = ruleset.create()?;
        for (path, access) in &self.allowed {
            ruleset = ruleset.add_rule(PathBeneath::new(path, *access))?;
        }
        Ok(ruleset)
    }
}
