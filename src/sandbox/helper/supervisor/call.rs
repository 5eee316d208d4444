//! [`Call`]: a system call that waits for the supervisor, and what its arguments point to.

use std::ffi::OsString;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags, ResolveFlags};
use rustix::io::{Errno, Result};

use crate::sandbox::helper::syscalls::Target;

pub struct Call<'a> {
    listener: &'a OwnedFd,
    notification: libc::seccomp_notif,
}

pub enum Answer {
    /// The kernel makes the call as it was asked.
    Proceed,
    Return(i32),
}

fn control<T>(listener: &OwnedFd, request: libc::Ioctl, argument: &mut T) -> Result<i32> {
    // SAFETY: each caller passes the structure that its request reads or writes, and it outlives the call.
    match unsafe { libc::ioctl(listener.as_raw_fd(), request, std::ptr::from_mut(argument)) } {
        -1 => Err(Errno::from_io_error(&std::io::Error::last_os_error()).unwrap_or(Errno::IO)),
        result => Ok(result),
    }
}

/// From Linux 6.6 the caller and the supervisor can take turns on one core, which is several times as fast.
pub fn hand_over_cores_directly(listener: &OwnedFd) {
    const SYNC_WAKE_UP: usize = 1;
    // SAFETY: this request takes a plain number.
    unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS, SYNC_WAKE_UP) };
}

impl<'a> Call<'a> {
    pub fn receive(listener: &'a OwnedFd) -> Result<Self> {
        // SAFETY: the structure is plain numbers, and the kernel wants it zeroed.
        let mut notification = unsafe { std::mem::zeroed() };
        control(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &mut notification)?;
        Ok(Self { listener, notification })
    }

    pub fn answer(&self, answer: Result<Answer>) {
        let mut response = libc::seccomp_notif_resp { id: self.notification.id, val: 0, error: 0, flags: 0 };
        match answer {
            Ok(Answer::Proceed) => response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            Ok(Answer::Return(value)) => response.val = value.into(),
            Err(error) => response.error = -error.raw_os_error(),
        }
        let _ = control(self.listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response);
    }

    /// Gives the caller a copy of `file`, under a new number or in place of one. Returns the number.
    pub fn give(&self, file: impl AsFd, in_place_of: Option<i32>, flags: OFlags) -> Result<i32> {
        let mut request = libc::seccomp_notif_addfd {
            id: self.notification.id,
            flags: in_place_of.map_or(0, |_| libc::SECCOMP_ADDFD_FLAG_SETFD as u32),
            srcfd: file.as_fd().as_raw_fd() as u32,
            newfd: in_place_of.unwrap_or(0) as u32,
            newfd_flags: (flags & OFlags::CLOEXEC).bits(),
        };
        control(self.listener, libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut request)
    }

    pub fn number(&self) -> libc::c_long {
        self.notification.data.nr.into()
    }

    pub fn thread(&self) -> i32 {
        self.notification.pid as i32
    }

    pub fn long(&self, argument: usize) -> u64 {
        self.notification.data.args[argument]
    }

    /// The kernel ignores the upper half of an int.
    pub fn int(&self, argument: usize) -> i32 {
        self.long(argument) as i32
    }

    /// What an argument points to. It is shorter than `most` if the caller's memory ends there.
    pub fn bytes(&self, argument: usize, most: usize) -> Result<Vec<u8>> {
        let path = format!("/proc/{}/mem", self.thread());
        let memory = rustix::fs::open(path, OFlags::RDONLY | OFlags::CLOEXEC, Mode::empty())?;
        let mut bytes = vec![0; most];
        let length = rustix::io::pread(memory, &mut bytes[..], self.long(argument)).or(Err(Errno::FAULT))?;
        bytes.truncate(length);
        Ok(bytes)
    }

    pub fn path(&self, argument: usize) -> Result<PathBuf> {
        let mut bytes = self.bytes(argument, libc::PATH_MAX as usize)?;
        bytes.truncate(memchr::memchr(0, &bytes).ok_or(Errno::NAMETOOLONG)?);
        Ok(OsString::from_vec(bytes).into())
    }

    /// A field of a file such as `status`, in the caller's folder of /proc.
    pub fn fact(&self, file: &str, field: &str) -> Option<String> {
        let text = std::fs::read(format!("/proc/{}/{file}", self.thread())).ok()?;
        String::from_utf8_lossy(&text).lines().find_map(|line| Some(line.strip_prefix(field)?.trim().into()))
    }

    /// The file behind one of the caller's descriptors, or its current folder for `AT_FDCWD`.
    pub fn descriptor(&self, number: i32) -> Result<OwnedFd> {
        let name = if number == libc::AT_FDCWD { "cwd".into() } else { format!("fd/{number}") };
        let path = format!("/proc/{}/{name}", self.thread());
        rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()).or(Err(Errno::BADF))
    }

    /// The descriptor from which the target's path starts.
    pub fn start_of(&self, target: Target) -> i32 {
        target.descriptor.map_or(libc::AT_FDCWD, |argument| self.int(argument))
    }

    /// The file that the call is about.
    pub fn file(&self, target: Target) -> Result<OwnedFd> {
        let start = self.start_of(target);
        let Some(argument) = target.path else { return self.descriptor(start) };
        if self.long(argument) == 0 && start != libc::AT_FDCWD {
            return self.descriptor(start);
        }
        let path = self.path(argument)?;
        let flags = target.flags.map_or(0, |argument| self.int(argument));
        if flags & libc::AT_EMPTY_PATH != 0 && path.as_os_str().is_empty() {
            return self.descriptor(start);
        }
        self.resolve(start, &path, target.follows_links && flags & libc::AT_SYMLINK_NOFOLLOW == 0)
    }

    pub fn resolve(&self, start: i32, path: &Path, follows_links: bool) -> Result<OwnedFd> {
        // The C library reaches some files this way, and for this thread `self` would be the helper.
        if let Some(number) = path.to_str().and_then(|path| path.strip_prefix("/proc/self/fd/")?.parse().ok())
        {
            return self.descriptor(number);
        }
        let start = self.descriptor(if path.is_absolute() { libc::AT_FDCWD } else { start })?;
        let mut flags = OFlags::PATH | OFlags::CLOEXEC;
        flags.set(OFlags::NOFOLLOW, !follows_links);
        // The links in /proc would lead this thread to places that the caller cannot see.
        rustix::fs::openat2(start, path, flags, Mode::empty(), ResolveFlags::NO_MAGICLINKS)
    }
}

/// A path that leads to this very file, whatever has become of its name.
pub fn handle_of(file: &OwnedFd) -> String {
    format!("/proc/self/fd/{}", file.as_raw_fd())
}

/// Where the file lies now.
pub fn place_of(file: &OwnedFd) -> PathBuf {
    std::fs::read_link(handle_of(file)).unwrap_or_default()
}
