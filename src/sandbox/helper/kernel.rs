//! Small steps for which the helper calls the kernel directly.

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

/// The result of a raw system call.
pub fn checked(result: libc::c_long) -> std::io::Result<libc::c_long> {
    if result < 0 { Err(std::io::Error::last_os_error()) } else { Ok(result) }
}
