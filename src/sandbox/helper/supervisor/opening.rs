//! Opening files. The kernel confines that by itself. The supervisor stands in for what `namespaces`
//! has as mounts and the other levels lack, and notes where a program was not allowed to write.

use std::os::fd::OwnedFd;
use std::path::{Component, Path};

use rustix::fs::{self, Mode, OFlags};
use rustix::io::{Errno, Result};

use super::Supervisor;
use super::call::{Answer, Call, handle_of, place_of};
use crate::sandbox::helper::syscalls::Target;
use crate::sandbox::{Input, Level, Refusal};

/// The lists of mounts are left out, since they may give away where the problems lie.
const OWN_FACTS: &[&str] =
    &["auxv", "cmdline", "comm", "environ", "limits", "maps", "smaps", "stat", "statm", "status"];

impl Supervisor {
    /// `None` leaves the call to the kernel.
    pub(super) fn open(&self, call: &Call, target: Target) -> Option<Result<Answer>> {
        let flags = OFlags::from_bits_retain(call.int(target.next()) as u32);
        if flags.contains(OFlags::CREATE) {
            self.note_refused_place(call, target);
        }
        if !self.level.confines_in_place() {
            return None;
        }
        let path = call.path(target.path?).ok()?;
        if let Some(file) = self.stand_in(call, &path, flags) {
            return Some(call.give(file, None, flags).map(Answer::Return));
        }
        self.is_closed_to_owner(call, target, &path, flags).then_some(Err(Errno::ACCESS))
    }

    fn stand_in(&self, call: &Call, path: &Path, flags: OFlags) -> Option<OwnedFd> {
        // C's `tmpfile` ignores TMPDIR.
        if flags.contains(OFlags::TMPFILE) && path == Path::new("/tmp") {
            let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
            return fs::open(self.home.join("work"), flags, Mode::RUSR | Mode::WUSR).ok();
        }
        if let Some(terminal) = self.own_terminal(call, path, flags) {
            return Some(terminal);
        }
        if flags.intersects(OFlags::WRONLY | OFlags::RDWR) {
            return None;
        }
        if let Ok(name) = path.strip_prefix("/etc") {
            let mut files = self.identity.account_files(&self.home).into_iter();
            let (_, text) = files.find(|(own, _)| name == Path::new(own))?;
            return Some(Input::new(text.as_bytes()).ok()?.open().ok()?.into());
        }
        let (process, name) = path.to_str()?.strip_prefix("/proc/")?.split_once('/')?;
        let own_id = call.fact("status", "Tgid:")?;
        let is_own_fact = (process == "self" || process == own_id) && OWN_FACTS.contains(&name);
        is_own_fact.then(|| std::fs::File::open(format!("/proc/{own_id}/{name}")).ok())?.map(Into::into)
    }

    /// A terminal, unlike a pipe, is a file that Landlock would not let a program open again.
    fn own_terminal(&self, call: &Call, path: &Path, flags: OFlags) -> Option<OwnedFd> {
        let terminal = self.run.with(|run| run.terminal)?;
        let file = call.descriptor(match path.to_str()? {
            "/dev/stdin" | "/dev/fd/0" | "/proc/self/fd/0" => 0,
            "/dev/stdout" | "/dev/fd/1" | "/proc/self/fd/1" => 1,
            _ => return None,
        });
        let is_it = |file: &OwnedFd| fs::fstat(file).is_ok_and(|stat| (stat.st_dev, stat.st_ino) == terminal);
        let flags = flags & (OFlags::ACCMODE | OFlags::NONBLOCK) | OFlags::NOCTTY | OFlags::CLOEXEC;
        fs::open(handle_of(&file.ok().filter(is_it)?), flags, Mode::empty()).ok()
    }

    /// Under root, the capability that lets programs reach a toolchain would also override their own files' modes.
    fn is_closed_to_owner(&self, call: &Call, target: Target, path: &Path, flags: OFlags) -> bool {
        if !self.identity.is_separate() || path.is_absolute() && !path.starts_with(&self.home) {
            return false;
        }
        let needed = match flags & OFlags::ACCMODE {
            OFlags::RDONLY => 0o400,
            OFlags::WRONLY => 0o200,
            _ => 0o600,
        };
        let file = call.resolve(call.start_of(target), path, true).and_then(|file| self.own(file));
        !flags.contains(OFlags::EXCL) && file.is_ok_and(|own| own.stat.st_mode & needed != needed)
    }

    /// Notes an attempt to make a file in a place where that would work without the sandbox.
    pub(super) fn note_refused_place(&self, call: &Call, target: Target) -> Option<()> {
        let path = call.path(target.path?).ok()?;
        if path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return None;
        }
        let start = call.start_of(target);
        // Making a folder along with its parents asks for those that are there, too.
        if call.resolve(start, &path, true).is_ok_and(|file| self.home.starts_with(place_of(&file))) {
            return None;
        }
        let folder = place_of(&call.resolve(start, path.parent()?, true).ok()?);
        let is_outside = self.level == Level::Landlock && !folder.starts_with(&self.home);
        if folder.starts_with(self.home.join("program")) {
            self.note(Refusal::ProgramFolder);
        } else if is_outside && folder.starts_with("/dev/shm") {
            self.note(Refusal::SharedMemory);
        } else if is_outside && (folder.starts_with("/tmp") || folder.starts_with("/var/tmp")) {
            self.note(Refusal::TemporaryFolder);
        }
        Some(())
    }
}
