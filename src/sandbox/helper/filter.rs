//! [`Filter`]: the seccomp filter.
//!
//! Loading a filter costs as much as a whole run, so the helper loads it on itself once and programs
//! inherit it. The few calls that only the helper may make carry a secret in an unused argument.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use anyhow::Result;
use libc::c_long;
use seccompiler::SeccompCmpOp::{Eq, Ge, MaskedEq, Ne};
use seccompiler::{BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp};
use seccompiler::{SeccompCondition, SeccompFilter, SeccompRule};

use super::kernel::checked;
use super::syscalls::{
    ALLOWED, ALLOWED_IN_NAMESPACES, ALLOWED_ON_THIS_CPU, ATTRIBUTES, Supervised, WITHOUT_EFFECT, supervised,
};
use super::templates;
use crate::sandbox::{Level, Refusal};

/// An argument's number, a comparison and a value.
type Condition = (u8, SeccompCmpOp, u64);
/// A call that matches if all the conditions hold.
type Rule = (c_long, Vec<Condition>);

const SECRET_ARGUMENT: u8 = 5;

pub struct Filter {
    secret: u64,
    level: Level,
    /// Whether Landlock is too old to confine signals, so that each one is put to the supervisor.
    confines_signals: bool,
    /// Whether calls on a program's own files are put to the supervisor. If not, most have no effect.
    pub is_supervised: bool,
}

impl Filter {
    /// Also returns the listener, on which calls wait for the supervisor.
    pub fn install(
        level: Level,
        confines_signals: bool,
        can_supervise: bool,
    ) -> Result<(Self, Option<OwnedFd>)> {
        let mut secret = [0; 8];
        rustix::rand::getrandom(&mut secret, rustix::rand::GetRandomFlags::empty())?;
        let secret = u64::from_ne_bytes(secret);
        let mut filter = Self { secret, level, confines_signals, is_supervised: can_supervise };
        if level == Level::None {
            return Ok((filter, None));
        }
        rustix::thread::set_no_new_privs(true)?;
        let listener = match install_with_listener(filter.put_to_supervisor()) {
            Ok(listener) => Some(listener),
            // A process can have only one listener, and some containers hold it.
            Err(_) if !confines_signals => None,
            Err(error) => return Err(error),
        };
        filter.is_supervised &= listener.is_some();

        let attributes = ATTRIBUTES.iter().map(|&call| (call, vec![])).collect();
        for (rules, error) in [
            (filter.without_effect(), 0),
            (filter.refused(), libc::EPERM),
            // Libraries expect these two errors, and carry on.
            (attributes, libc::EOPNOTSUPP),
            (vec![other_ioctls()], libc::ENOTTY),
        ] {
            load(&compile(rules, SeccompAction::Errno(error as u32), SeccompAction::Allow)?, 0)?;
        }
        let in_namespaces = if level == Level::Namespaces { ALLOWED_IN_NAMESPACES } else { &[] };
        // Of two filters that give an error the later one wins, so this one lets through what the others answer.
        let answered = [ATTRIBUTES, WITHOUT_EFFECT].concat();
        let allowed = [ALLOWED, ALLOWED_ON_THIS_CPU, in_namespaces, &answered].concat().into_iter();
        let allowed = allowed.chain(supervised().map(|(call, _)| call)).map(|call| (call, vec![])).collect();
        load(&compile(allowed, SeccompAction::Allow, SeccompAction::Errno(libc::ENOSYS as u32))?, 0)?;
        Ok((filter, listener))
    }

    fn call_as_helper(&self, call: c_long, first: i32, second: i32) -> io::Result<()> {
        // SAFETY: the callers below make only calls whose arguments are plain numbers.
        checked(unsafe { libc::syscall(call, first, second, 0usize, 0usize, 0usize, self.secret) }).map(drop)
    }

    /// A `leader` of 0 is the caller.
    pub fn start_process_group(&self, leader: i32) -> io::Result<()> {
        self.call_as_helper(libc::SYS_setpgid, leader, 0)
    }

    /// A negative `target` is a process group.
    pub fn kill(&self, target: i32) {
        let _ = self.call_as_helper(libc::SYS_kill, target, libc::SIGKILL);
    }

    /// The uses of supervised calls that need a decision, for the kinds that `chosen` accepts.
    fn uses(&self, chosen: impl Fn(Supervised) -> bool) -> Vec<Rule> {
        let rules_of = |(call, kind)| self.conditions(call, kind).into_iter().map(move |all| (call, all));
        supervised().filter(|(_, kind)| chosen(*kind)).flat_map(rules_of).collect()
    }

    /// Any one of the lists makes the call need a decision.
    fn conditions(&self, call: c_long, kind: Supervised) -> Vec<Vec<Condition>> {
        let by_program = (SECRET_ARGUMENT, Ne, self.secret);
        match kind {
            Supervised::Lock if call == libc::SYS_fcntl => {
                let commands = [libc::F_SETLK, libc::F_SETLKW, libc::F_OFD_SETLK, libc::F_OFD_SETLKW];
                commands.map(|command| vec![(1, Eq, command as u64)]).into()
            }
            Supervised::Open(target) if self.level.confines_in_place() => {
                // Compilers open their many headers with O_NOCTTY, and the watcher does so to stay quick.
                let flags = target.next() as u8;
                let passing = libc::O_NOCTTY | libc::O_DIRECTORY | libc::O_PATH;
                let is_plain = (flags, MaskedEq(passing as u64), 0);
                vec![vec![is_plain], vec![has(flags, libc::O_CREAT)], vec![has(flags, libc::O_TMPFILE)]]
            }
            Supervised::Open(target) => vec![vec![has(target.next() as u8, libc::O_CREAT)]],
            Supervised::Signal(signal) if !self.confines_signals => {
                let kills = vec![by_program.clone(), (signal as u8, Eq, libc::SIGKILL as u64)];
                // The comparison has no sign, so it also takes -1, which means every process.
                let may_reach_template = vec![by_program, (0, Ge, templates::FIRST_PID as u64)];
                if self.level == Level::Namespaces { vec![kills, may_reach_template] } else { vec![kills] }
            }
            Supervised::Signal(_) => vec![vec![by_program]],
            Supervised::Regroup if call == libc::SYS_setpgid => vec![vec![by_program]],
            Supervised::Refused(Refusal::Network) => vec![vec![(0, Ne, libc::AF_UNIX as u64)]],
            // Mounts and the network namespace confine the names of sockets.
            Supervised::Refused(Refusal::NamedSocket) if self.level == Level::Namespaces => Vec::new(),
            _ => vec![Vec::new()],
        }
    }

    fn put_to_supervisor(&self) -> Vec<Rule> {
        self.uses(|kind| self.is_supervised || matches!(kind, Supervised::Signal(_)))
    }

    /// Calls that succeed and do nothing.
    fn without_effect(&self) -> Vec<Rule> {
        let mut rules: Vec<_> = WITHOUT_EFFECT.iter().map(|&call| (call, vec![])).collect();
        if !self.is_supervised {
            use Supervised::{Lock, Mode, Owner, Regroup, Times};
            rules.extend(self.uses(|kind| matches!(kind, Mode(_) | Owner(_) | Times(..) | Lock | Regroup)));
            // `timeout` believes that it has a group of its own, and signals it as well as its child.
            rules.push((libc::SYS_kill, vec![(0, Eq, 0)]));
        }
        rules
    }

    /// Uses of allowed calls that would reach outside the run.
    fn refused(&self) -> Vec<Rule> {
        const F_SETOWN_EX: i32 = 15;
        let mut rules = self.uses(|kind| match kind {
            Supervised::Connect => !self.is_supervised || self.level != Level::Namespaces,
            Supervised::Truncate | Supervised::Trace | Supervised::Refused(_) => !self.is_supervised,
            _ => false,
        });
        for flag in [libc::CLONE_NEWUSER, libc::CLONE_PARENT] {
            rules.push((libc::SYS_clone, vec![has(0, flag)]));
        }
        for on_another_process in [libc::SYS_prlimit64, libc::SYS_sched_setaffinity] {
            rules.push((on_another_process, vec![(0, Ne, 0)]));
        }
        rules.push((libc::SYS_setpriority, vec![(1, Ne, 0)]));
        // A datagram socket can send to any path, even when it is one of a pair.
        let is_kind = |kind: i32| (1, MaskedEq(0xF), kind as u64);
        let is_local = (0, Eq, libc::AF_UNIX as u64);
        rules.push((libc::SYS_socketpair, vec![(0, Ne, libc::AF_UNIX as u64)]));
        for kind in [libc::SOCK_DGRAM, libc::SOCK_RAW] {
            rules.push((libc::SYS_socketpair, vec![is_kind(kind)]));
            rules.push((libc::SYS_socket, vec![is_local.clone(), is_kind(kind)]));
        }
        // Leases are shared through system files; a descriptor's owner is sent signals.
        for command in [libc::F_SETLEASE, libc::F_SETOWN, F_SETOWN_EX, libc::F_NOTIFY] {
            rules.push((libc::SYS_fcntl, vec![(1, Eq, command as u64)]));
        }
        // Before ABI 3, Landlock lets a file that is not opened for writing be truncated.
        for mode in [libc::O_RDONLY, libc::O_ACCMODE] {
            let truncates = |flags| {
                vec![(
                    flags,
                    MaskedEq((libc::O_ACCMODE | libc::O_TRUNC) as u64),
                    (mode | libc::O_TRUNC) as u64,
                )]
            };
            rules.push((libc::SYS_openat, truncates(2)));
            #[cfg(target_arch = "x86_64")]
            rules.push((libc::SYS_open, truncates(1)));
        }
        // With a mode, fallocate gets round the limit on a file's size.
        rules.push((libc::SYS_fallocate, vec![(1, Ne, 0)]));
        // With a listener of its own, a program that outlived its helper could be its own supervisor.
        rules.push((libc::SYS_seccomp, vec![has(1, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER as i32)]));
        rules
    }
}

fn has(argument: u8, bits: i32) -> Condition {
    (argument, MaskedEq(bits as u64), bits as u64)
}

fn other_ioctls() -> Rule {
    let harmless = [
        libc::TCGETS,
        libc::TCGETS2,
        // The only terminal that a program can reach is the one that was made for its run.
        libc::TCSETS,
        libc::TCSETSW,
        libc::TCSETSF,
        libc::TCSETS2,
        libc::TCSETSW2,
        libc::TCSETSF2,
        libc::TCFLSH,
        libc::TIOCGWINSZ,
        libc::FIONREAD,
        libc::FIONBIO,
        libc::FIOCLEX,
        libc::FIONCLEX,
    ];
    (libc::SYS_ioctl, harmless.map(|request| (1, Ne, u64::from(request as u32))).into())
}

fn compile(rules: Vec<Rule>, on_match: SeccompAction, otherwise: SeccompAction) -> Result<BpfProgram> {
    let mut by_call: BTreeMap<c_long, Vec<SeccompRule>> = BTreeMap::new();
    for (call, conditions) in rules {
        let alternatives = by_call.entry(call).or_default();
        let conditions = conditions.into_iter().map(|(argument, comparison, value)| {
            // The kernel ignores the upper half of an int, so the filter must too.
            let is_wide = argument == SECRET_ARGUMENT;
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
