//! [`Rules`]: the files that a program can open at the `landlock` level.

use std::path::{Path, PathBuf};

use anyhow::Result;
use landlock::{ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd, Scope};
use landlock::{Ruleset, RulesetAttr, RulesetCreatedAttr};

use crate::sandbox::protocol::Setup;
use crate::sandbox::view::DEVICES;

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
}

impl Rules {
    pub fn new(setup: &Setup, home: &Path, is_supervised: bool) -> Result<Self> {
        let abi = ABI::from(setup.landlock_abi.min(SCOPED_ABI));
        let (read, all) = (AccessFs::from_read(abi), AccessFs::from_all(abi));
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
        Ok(Self { abi, own_facts, allowed })
    }

    /// Called in the child, since only there does /proc/self mean the program.
    pub fn enforce(&self, may_trace: bool) -> Result<()> {
        let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        let mut ruleset = strict.handle_access(AccessFs::from_all(self.abi))?;
        if self.abi as i32 >= SCOPED_ABI {
            ruleset = ruleset.scope(Scope::from_all(self.abi))?;
        }
        let own_proc = PathBeneath::new(PathFd::new("/proc/self")?, self.own_facts);
        let mut ruleset = ruleset.create()?.add_rule(own_proc)?;
        for (path, access) in &self.allowed {
            ruleset = ruleset.add_rule(PathBeneath::new(path, *access))?;
        }
        // A leak check lists its own threads, and under a shell its process is not known yet.
        if may_trace {
            ruleset = ruleset.add_rule(PathBeneath::new(PathFd::new("/proc")?, AccessFs::ReadDir))?;
        }
        ruleset.restrict_self()?;
        Ok(())
    }
}
