//! [`Identity`]: the user that programs run as.
//!
//! Root is exempt from the limit on processes and owns the system's files, so under root each
//! helper's programs get an id of their own. Otherwise they keep the user's, without capabilities.

use std::fs;
use std::io;
use std::os::fd::AsFd;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rustix::fs::{Mode, fchmod, fchown};
use rustix::process::{Gid, Pid, Uid, getegid, geteuid};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets};

use crate::sandbox::{Level, Secrets};

/// The user and group id that programs see inside a user namespace.
const INSIDE: u32 = 1000;
/// What programs are told that their user is called.
pub const USER: &str = "student";

#[derive(Clone, Copy)]
pub struct Identity {
    /// The id to switch to, as the helper's own user namespace numbers it.
    separate: Option<u32>,
    /// The capabilities that programs keep; `None` leaves them as they are.
    kept: Option<CapabilitySet>,
}

impl Identity {
    pub fn choose(level: Level) -> Result<Self> {
        if level != Level::Account {
            return Ok(Self { separate: usable_ids().next(), kept: None });
        }
        let id = usable_ids().find(|&id| reserve(id)).context("no user id is free for programs")?;
        Ok(Self { separate: Some(id), kept: None })
    }

    pub fn is_separate(&self) -> bool {
        self.separate.is_some()
    }

    /// Under root the helper stays root, so that it can mount toolchains from root's home.
    pub fn write_maps(&self, helper: Pid) -> io::Result<()> {
        let write =
            |file: &str, text: String| fs::write(format!("/proc/{}/{file}", helper.as_raw_nonzero()), text);
        let map = |own: u32| match self.separate {
            Some(id) => format!("0 {own} 1\n{INSIDE} {id} 1\n"),
            None => format!("{INSIDE} {own} 1\n"),
        };
        if !self.is_separate() {
            write("setgroups", "deny".into())?;
        }
        write("uid_map", map(geteuid().as_raw()))?;
        write("gid_map", map(getegid().as_raw()))
    }

    /// Does once, in the helper, what need not be done for each run.
    pub fn prepare(&mut self, level: Level) -> Result<()> {
        match level {
            Level::None => self.separate = None,
            // Executing a program as other than the namespace's root drops every capability.
            Level::Namespaces => self.separate = self.separate.and(Some(INSIDE)),
            Level::Landlock if self.is_separate() => {
                self.kept = Some(pass_on_folder_access().context("cannot pass a capability on to programs")?);
            }
            Level::Landlock | Level::Account => self.kept = Some(CapabilitySet::empty()),
        }
        if self.is_separate() {
            thread::set_thread_groups(&[]).context("cannot drop root's groups")?;
        }
        Ok(())
    }

    /// The names and texts of the files in /etc that describe the programs' user. The machine's own would
    /// lack it, and give away the teacher's home folder. Called after [`Self::prepare`].
    pub fn account_files(&self, home: &Path) -> [(&'static str, String); 2] {
        let (user, group) = self.separate.map_or((geteuid().as_raw(), getegid().as_raw()), |id| (id, id));
        let passwd = format!("{USER}:x:{user}:{group}::{}:/bin/sh\n", home.join("work").display());
        [("passwd", passwd), ("group", format!("{USER}:x:{group}:\n"))]
    }

    /// Makes a folder the programs' own. Ruby, for one, refuses a temporary folder that everyone may write in.
    pub fn hand_over(&self, folder: impl AsFd) -> io::Result<()> {
        fchmod(&folder, Mode::from_raw_mode(0o755))?;
        let user = self.separate.map(Uid::from_raw);
        let group = self.separate.map(Gid::from_raw);
        Ok(fchown(&folder, user, group).or_else(|_| fchmod(&folder, Mode::from_raw_mode(0o777)))?)
    }

    /// Opens the helper's folder to its programs alone, and makes sure that they reach it and none of the secrets.
    pub fn settle_in(&self, home: &Path, secrets: &Secrets) -> Result<()> {
        let id = self.separate.context("programs have no user id of their own")?;
        std::os::unix::fs::chown(home, None, Some(id))
            .and_then(|()| fs::set_permissions(home, fs::Permissions::from_mode(0o750)))
            .context("cannot give a folder to the programs' group")?;
        self.as_program(|| {
            let unreachable =
                "other accounts cannot reach the temporary folder; set TMPDIR to one that they can";
            fs::metadata(home.join("program")).context(unreachable)?;
            secrets.ensure_closed_to(id)
        })
    }

    /// Called in the child.
    pub fn assume(&self) -> io::Result<()> {
        if let Some(id) = self.separate {
            let user = Uid::from_raw(id);
            let group = Gid::from_raw(id);
            thread::set_thread_res_gid(group, group, group)?;
            thread::set_thread_res_uid(user, user, user)?;
        }
        if let Some(kept) = self.kept {
            let sets = CapabilitySets { effective: kept, permitted: kept, inheritable: kept };
            thread::set_capabilities(None, sets)?;
        }
        Ok(())
    }

    /// Reads a program's private /proc files, which root in a container may not do as itself.
    pub fn as_program<T>(&self, read: impl FnOnce() -> T) -> T {
        let (Some(id), Some(_)) = (self.separate, self.kept) else { return read() };
        // SAFETY: these calls take and return plain numbers.
        let switch = |user, group| unsafe { (libc::setfsuid(user), libc::setfsgid(group)) };
        switch(id, id);
        let result = read();
        switch(geteuid().as_raw(), getegid().as_raw());
        result
    }
}

/// Fails unless this process can do what the `account` level needs.
pub fn ensure_can_switch_accounts() -> Result<()> {
    ensure!(
        geteuid().is_root(),
        "--sandbox account needs root, since it runs programs under other user ids; run the grader as root, or leave the flag out"
    );
    ensure!(
        usable_ids().next().is_some()
            && capabilities().contains(CapabilitySet::CHOWN | CapabilitySet::FOWNER),
        "--sandbox account cannot switch user ids here; root needs 65,536 user and group ids, and the capabilities \
         CHOWN, DAC_OVERRIDE, FOWNER, KILL, SETGID, SETPCAP and SETUID"
    );
    Ok(())
}

/// The ids that this process could give its programs, best first.
fn usable_ids() -> impl Iterator<Item = u32> {
    let needed = CapabilitySet::SETUID | CapabilitySet::SETGID | CapabilitySet::SETPCAP | CapabilitySet::KILL;
    let can_switch = geteuid().is_root() && capabilities().contains(needed | CapabilitySet::DAC_OVERRIDE);
    let maps =
        ["uid_map", "gid_map"].map(|map| fs::read_to_string(format!("/proc/self/{map}")).unwrap_or_default());
    let own = std::process::id();
    // The first lies above the ranges that distributions hand out. Rootless containers have only the others.
    let candidates =
        std::iter::once(2_000_000_000 + own).chain((own..own + 4000).map(|next| 61_000 + next % 4000));
    candidates.filter(move |&id| can_switch && maps.iter().all(|map| is_mapped(map, id)))
}

/// Where only their ids keep programs apart, no two helpers may have the same. A socket's abstract name has one
/// holder at a time, and is free again once the helper and its keeper are gone.
fn reserve(id: u32) -> bool {
    let name = SocketAddr::from_abstract_name(format!("grader-account-{id}"));
    name.and_then(|name| UnixDatagram::bind_addr(&name)).map(std::mem::forget).is_ok()
}

/// Without mounts, the way to a toolchain or the working folder may lead through a folder that only
/// root can enter. Programs keep the capability to pass; Landlock still decides what they can open.
fn pass_on_folder_access() -> io::Result<CapabilitySet> {
    let mut sets = thread::capabilities(None)?;
    let has_narrow_one = sets.permitted.contains(CapabilitySet::DAC_READ_SEARCH);
    let kept = if has_narrow_one { CapabilitySet::DAC_READ_SEARCH } else { CapabilitySet::DAC_OVERRIDE };
    sets.inheritable = kept;
    thread::set_capabilities(None, sets)?;
    thread::configure_capability_in_ambient_set(kept, true)?;
    thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP)?;
    Ok(kept)
}

fn capabilities() -> CapabilitySet {
    thread::capabilities(None).map_or(CapabilitySet::empty(), |sets| sets.effective)
}

fn is_mapped(map: &str, id: u32) -> bool {
    map.lines().any(|line| {
        let numbers: Vec<u64> = line.split_whitespace().filter_map(|number| number.parse().ok()).collect();
        matches!(numbers[..], [first, _, length] if (first..first + length).contains(&id.into()))
    })
}
