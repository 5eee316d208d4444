//! [`Filter`]: the seccomp filter, which is the same at both levels.
//!
//! Loading a filter costs as much as a whole run, so the helper loads it on itself once and programs
//! inherit it. The few calls that only the helper may make carry a secret in an unused argument.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};

use anyhow::Result;
use libc::c_long;
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp};
use seccompiler::{SeccompCondition, SeccompFilter, SeccompRule};

use super::kernel::checked;
use super::landlock::SCOPED_ABI;
use super::syscalls::{ALLOWED, ALLOWED_ON_THIS_CPU, FOR_MOUNTS, SIGNALLING};
use crate::sandbox::Level;

/// An argument's number, a comparison and a value.
type Condition = (u8, SeccompCmpOp, u64);
/// A call that matches if all the conditions hold.
type Rule = (c_long, Vec<Condition>);

const SECRET_ARGUMENT: u8 = 5;

pub struct Filter {
    secret: u64,
    /// Where Landlock is too old to confine signals, each one is put to the helper here.
    pub signal_requests: Option<OwnedFd>,
}

impl Filter {
    pub fn install(level: Level, landlock_abi: i32) -> Result<Self> {
        let mut secret = [0; 8];
        rustix::rand::getrandom(&mut secret, rustix::rand::GetRandomFlags::empty())?;
        let mut filter = Self { secret: u64::from_ne_bytes(secret), signal_requests: None };
        if level == Level::None {
            return Ok(filter);
        }
        rustix::thread::set_no_new_privs(true)?;
        let by_program = (SECRET_ARGUMENT, Ne, filter.secret);
        if level == Level::Landlock && landlock_abi < SCOPED_ABI {
            let rules = SIGNALLING.iter().map(|&call| (call, vec![by_program.clone()])).collect();
            filter.signal_requests = Some(install_with_listener(rules)?);
        }
        // A run stays one process group, which one call kills. These succeed without effect.
        let mut ignored = vec![(libc::SYS_setsid, vec![]), (libc::SYS_setpgid, vec![by_program])];
        // `timeout` believes that it has a group of its own, and signals it as well as its child.
        ignored.push((libc::SYS_kill, vec![(0, Eq, 0)]));
        ignored.push((libc::SYS_utimensat, vec![(1, Eq, 0)]));
        load(&compile(ignored, SeccompAction::Errno(0), SeccompAction::Allow)?, 0)?;
        load(&compile(refused(), SeccompAction::Errno(libc::EPERM as u32), SeccompAction::Allow)?, 0)?;
        let for_mounts = if level == Level::Namespaces { FOR_MOUNTS } else { &[] };
        let allowed = [ALLOWED, ALLOWED_ON_THIS_CPU, SIGNALLING, for_mounts].concat();
        let allowed = allowed.into_iter().map(|call| (call, vec![])).collect();
        load(&compile(allowed, SeccompAction::Allow, SeccompAction::Errno(libc::ENOSYS as u32))?, 0)?;
        Ok(filter)
    }

    fn call_as_helper(&self, call: c_long, first: i32, second: i32) -> io::Result<()> {
        // SAFETY: the callers below make only calls whose arguments are plain numbers.
        checked(unsafe { libc::syscall(call, first, second, 0usize, 0usize, 0usize, self.secret) }).map(drop)
    }

    pub fn start_process_group(&self) -> io::Result<()> {
        self.call_as_helper(libc::SYS_setpgid, 0, 0)
    }

    /// A negative `target` is a process group.
    pub fn kill(&self, target: i32) {
        let _ = self.call_as_helper(libc::SYS_kill, target, libc::SIGKILL);
    }

    /// Lets one waiting signal through if it stays within the run's process group.
    pub fn answer_signal_request(&self, group: i32) {
        let Some(listener) = self.signal_requests.as_ref().map(AsRawFd::as_raw_fd) else { return };
        // SAFETY: both structures are plain numbers, for which zero is valid, and outlive the calls.
        unsafe {
            let mut request: libc::seccomp_notif = std::mem::zeroed();
            if libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &mut request) != 0 {
                return;
            }
            let mut response = libc::seccomp_notif_resp { id: request.id, val: 0, error: 0, flags: 0 };
            let target = request.data.args[0] as i32;
            match if target > 0 { libc::getpgid(target) } else { group } {
                -1 => response.error = -libc::ESRCH,
                found if found == group && (target >= 0 || target == -group) => {
                    response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
                }
                _ => response.error = -libc::EPERM,
            }
            libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response);
        }
    }
}

/// Uses of allowed calls that would reach outside the run.
fn refused() -> Vec<Rule> {
    const F_SETOWN_EX: i32 = 15;
    let mut rules = Vec::new();
    let has = |argument, bits: i32| (argument, MaskedEq(bits as u64), bits as u64);
    for flag in [libc::CLONE_NEWUSER, libc::CLONE_PARENT] {
        rules.push((libc::SYS_clone, vec![has(0, flag)]));
    }
    for on_another_process in [libc::SYS_prlimit64, libc::SYS_sched_setaffinity] {
        rules.push((on_another_process, vec![(0, Ne, 0)]));
    }
    // A datagram socket can send to any path, even when it is one of a pair.
    let is_kind = |kind: i32| (1, MaskedEq(0xF), kind as u64);
    rules.push((libc::SYS_socketpair, vec![(0, Ne, libc::AF_UNIX as u64)]));
    rules.extend([libc::SOCK_DGRAM, libc::SOCK_RAW].map(|kind| (libc::SYS_socketpair, vec![is_kind(kind)])));
    // Locks and leases are shared through system files; a descriptor's owner is sent signals.
    let locks = [libc::F_SETLK, libc::F_SETLKW, libc::F_OFD_SETLK, libc::F_OFD_SETLKW, libc::F_SETLEASE];
    for command in locks.into_iter().chain([libc::F_SETOWN, F_SETOWN_EX, libc::F_NOTIFY]) {
        rules.push((libc::SYS_fcntl, vec![(1, Eq, command as u64)]));
    }
    let harmless =
        [libc::TCGETS, libc::TCGETS2, libc::TIOCGWINSZ, libc::FIONREAD, libc::FIONBIO, libc::FIOCLEX];
    let for_listener = [libc::SECCOMP_IOCTL_NOTIF_RECV, libc::SECCOMP_IOCTL_NOTIF_SEND];
    let requests = harmless.into_iter().chain(for_listener).chain([libc::FIONCLEX]);
    rules.push((libc::SYS_ioctl, requests.map(|request| (1, Ne, u64::from(request as u32))).collect()));
    // Before ABI 3, Landlock lets a file that is not opened for writing be truncated.
    for mode in [libc::O_RDONLY, libc::O_ACCMODE] {
        let truncates = |flags| {
            vec![(flags, MaskedEq((libc::O_ACCMODE | libc::O_TRUNC) as u64), (mode | libc::O_TRUNC) as u64)]
        };
        rules.push((libc::SYS_openat, truncates(2)));
        #[cfg(target_arch = "x86_64")]
        rules.push((libc::SYS_open, truncates(1)));
    }
    // With a mode, fallocate gets round the limit on a file's size.
    rules.push((libc::SYS_fallocate, vec![(1, Ne, 0)]));
    rules.push((libc::SYS_utimensat, vec![(1, Ne, 0)]));
    rules
}

fn compile(rules: Vec<Rule>, on_match: SeccompAction, otherwise: SeccompAction) -> Result<BpfProgram> {
    let mut by_call: BTreeMap<c_long, Vec<SeccompRule>> = BTreeMap::new();
    for (call, conditions) in rules {
        let alternatives = by_call.entry(call).or_default();
        let conditions = conditions.into_iter().map(|(argument, comparison, value)| {
            // The kernel ignores the upper half of an int, so the filter must too.
            let is_wide = argument == SECRET_ARGUMENT || call == libc::SYS_utimensat;
            let width = if is_wide { SeccompCmpArgLen::Qword } else { SeccompCmpArgLen::Dword };
            SeccompCondition::new(argument, width, comparison, value)
        });
        let conditions = conditions.collect::<Result<Vec<_>, _>>()?;
        if !conditions.is_empty() {
            alternatives.push(SeccompRule::new(conditions)?);
        }
    }
    // A call made as for another architecture kills the process.
    Ok(SeccompFilter::new(by_call, otherwise, on_match, std::env::consts::ARCH.try_into()?)?.try_into()?)
}

fn load(program: &BpfProgram, flags: libc::c_ulong) -> io::Result<c_long> {
    let program = libc::sock_fprog { len: program.len() as u16, filter: program.as_ptr().cast_mut().cast() };
    // Some kernels slow every filtered process down with speculation barriers unless told not to.
    let flags = flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: seccompiler's instructions have the kernel's layout, and the kernel only copies them.
    checked(unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program) })
}

fn install_with_listener(rules: Vec<Rule>) -> Result<OwnedFd> {
    // seccompiler has no action for notifying, so another stands in for it and is then replaced.
    let mut program = compile(rules, SeccompAction::Trace(0), SeccompAction::Allow)?;
    for instruction in &mut program {
        if u32::from(instruction.code) == libc::BPF_RET && instruction.k == libc::SECCOMP_RET_TRACE {
            instruction.k = libc::SECCOMP_RET_USER_NOTIF;
        }
    }
    let listener = load(&program, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER)?;
    // SAFETY: with that flag the call returns a new descriptor, which nothing else owns.
    Ok(unsafe { OwnedFd::from_raw_fd(listener as i32) })
}
