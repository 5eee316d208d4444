//! Small steps for which the helper calls the kernel directly.

use std::io::Read;
use std::os::unix::fs::OpenOptionsExt;

use rustix::process::{self, Resource, Rlimit};

pub fn lower_limit(resource: Resource, value: u64) -> rustix::io::Result<()> {
    let value = Some(value.min(process::getrlimit(resource).maximum.unwrap_or(u64::MAX)));
    process::setrlimit(resource, Rlimit { current: value, maximum: value })
}

/// Whoever started the grader may have left descriptors open, and programs must not get them.
pub fn close_inherited_descriptors() {
    // SAFETY: this runs first, so nothing in the process owns a descriptor above standard error.
    unsafe { libc::syscall(libc::SYS_close_range, 3u32, u32::MAX, 0u32) };
}

/// Programs inherit ignored and blocked signals. And with no handler, PID 1 takes none from them.
pub fn reset_signals() {
    // SAFETY: a zeroed set is empty, the default action runs no code of ours, and there is one thread.
    unsafe {
        for signal in 1..=libc::SIGRTMAX() {
            libc::signal(signal, libc::SIG_DFL);
        }
        libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), std::ptr::null_mut());
    }
}

/// The user's own `ulimit` must not decide a verdict.
pub fn raise_inherited_limits() {
    for resource in [Resource::As, Resource::Data, Resource::Cpu, Resource::Rss] {
        let maximum = process::getrlimit(resource).maximum;
        let _ = process::setrlimit(resource, Rlimit { current: maximum, maximum });
    }
}

/// Turns address randomisation off for the programs to come, unless a container's filter forbids that.
pub fn fix_addresses() -> bool {
    // SAFETY: the call takes and returns a plain number.
    unsafe { libc::personality(libc::ADDR_NO_RANDOMIZE as libc::c_ulong) != -1 }
}

/// Whether the kernel lets a process read its children's memory, which the Yama module can forbid.
pub fn can_read_children(is_capable: bool) -> bool {
    match std::fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope").unwrap_or_default().trim() {
        "2" => is_capable,
        scope => scope != "3",
    }
}

/// Reads a file without waiting for the supervisor, which a program can keep busy.
pub fn read_directly(path: String) -> Option<Vec<u8>> {
    let mut file = std::fs::File::options().read(true).custom_flags(libc::O_NOCTTY).open(path).ok()?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).ok().and(Some(bytes))
}

/// The result of a raw system call.
pub fn checked(result: libc::c_long) -> std::io::Result<libc::c_long> {
    if result < 0 { Err(std::io::Error::last_os_error()) } else { Ok(result) }
}
