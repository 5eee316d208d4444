//! The system calls that programs may make. Any other fails with ENOSYS, those of future kernels too.
//!
//! These are left out on purpose: access to another process's memory, keyrings, io_uring, BPF, inotify and new
//! namespaces. So is memfd, since resident size does not count its memory. `clone3` and `openat2` hide their flags
//! from the filter, and libraries fall back to the older calls.

use libc::*;

use self::Supervised::*;
use self::TimeUnit::Nanoseconds;
use crate::sandbox::Refusal;

#[rustfmt::skip]
pub const ALLOWED: &[c_long] = &[
    // Descriptors
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2,
    SYS_ioctl, SYS_fsync, SYS_fdatasync, SYS_ftruncate, SYS_fallocate, SYS_splice, SYS_tee,
    SYS_copy_file_range, SYS_readahead,
    // Files, as far as mounts, Landlock or permissions allow
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat,
    SYS_faccessat2, SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir,
    SYS_mknodat, SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_umask,
    // Memory
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_mlock, SYS_mlock2, SYS_mlockall, SYS_munlock, SYS_munlockall, SYS_membarrier, SYS_get_mempolicy,
    // Processes and threads
    SYS_clone, SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid,
    SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_futex, SYS_prctl, SYS_personality,
    SYS_prlimit64, SYS_getrusage, SYS_times, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_sched_setaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_min,
    SYS_sched_get_priority_max, SYS_getpriority, SYS_getcpu, SYS_getpid, SYS_getppid, SYS_gettid,
    SYS_getpgid, SYS_getsid, SYS_pidfd_open, SYS_sched_rr_get_interval,
    // Signals to oneself
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4, SYS_restart_syscall,
    // Waiting and time
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2,
    SYS_eventfd2, SYS_nanosleep, SYS_clock_nanosleep, SYS_clock_gettime, SYS_clock_getres,
    SYS_gettimeofday, SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime,
    SYS_timer_gettime, SYS_timer_getoverrun, SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime,
    SYS_timerfd_gettime,
    // Connected pairs of sockets, which runtimes use as pipes
    SYS_socketpair, SYS_sendmsg, SYS_recvmsg, SYS_sendto, SYS_recvfrom, SYS_shutdown, SYS_getsockopt,
    SYS_setsockopt, SYS_getsockname, SYS_getpeername,
    // Facts
    SYS_uname, SYS_sysinfo, SYS_getrandom, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_capget,
    // Steps of starting a program, which can only take rights away from one that has none
    SYS_setuid, SYS_setgid, SYS_setreuid, SYS_setregid, SYS_setresuid, SYS_setresgid, SYS_setfsuid,
    SYS_setfsgid, SYS_capset, SYS_seccomp,
    SYS_landlock_create_ruleset, SYS_landlock_add_rule, SYS_landlock_restrict_self,
];

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
pub const ALLOWED_ON_THIS_CPU: &[c_long] = &[
    SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_sync_file_range,
    SYS_mknod, SYS_rmdir, SYS_unlink, SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_dup2, SYS_pipe,
    SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_eventfd, SYS_signalfd, SYS_fork,
    SYS_vfork, SYS_getpgrp, SYS_arch_prctl, SYS_alarm, SYS_pause, SYS_time, SYS_getrlimit, SYS_setrlimit,
    SYS_sendfile, SYS_fadvise64,
];

/// renameat, sendfile, getrlimit, setrlimit and fadvise64, which libc does not name everywhere.
#[cfg(not(target_arch = "x86_64"))]
pub const ALLOWED_ON_THIS_CPU: &[c_long] = &[38, 71, 163, 164, 223];

/// `mount` is for the helper to resize the working folder; programs lack the capability.
pub const ALLOWED_IN_NAMESPACES: &[c_long] = &[SYS_mount, SYS_listen, SYS_accept, SYS_accept4];

/// These succeed and do nothing. A sync would slow other runs, and a program that lowered its priority would
/// seem starved. They cannot simply fail: Mono gives up if it cannot set a thread's priority.
pub const WITHOUT_EFFECT: &[c_long] =
    &[SYS_sync, SYS_syncfs, SYS_setpriority, SYS_sched_setscheduler, SYS_sched_setparam];

/// Extended attributes, which programs are told that the file system lacks.
#[rustfmt::skip]
pub const ATTRIBUTES: &[c_long] = &[
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr, SYS_listxattr,
    SYS_llistxattr, SYS_flistxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr,
];

/// What the supervisor is asked to decide. The filter says for which arguments it is asked.
#[derive(Clone, Copy)]
pub enum Supervised {
    Mode(Target),
    Owner(Target),
    Times(Target, TimeUnit),
    Truncate,
    Lock,
    Connect,
    Open(Target),
    MakeFolder(Target),
    /// With the argument that holds the signal. The first argument says whom it is for.
    Signal(usize),
    Regroup,
    Trace,
    Refused(Refusal),
}

/// Which of a call's arguments name its file.
#[derive(Clone, Copy)]
pub struct Target {
    /// The file itself, or the folder in which the path starts.
    pub descriptor: Option<usize>,
    pub path: Option<usize>,
    pub flags: Option<usize>,
    pub follows_links: bool,
}

#[derive(Clone, Copy)]
pub enum TimeUnit {
    Seconds,
    /// Each time has seconds and a fraction, whose unit is this many nanoseconds.
    Nanoseconds(i64),
}

impl Target {
    pub const PATH: Self = Self { descriptor: None, path: Some(0), flags: None, follows_links: true };
    const DESCRIPTOR: Self = Self { descriptor: Some(0), path: None, ..Self::PATH };
    const AT: Self = Self { descriptor: Some(0), path: Some(1), ..Self::PATH };

    const fn with_flags(argument: usize) -> Self {
        Self { flags: Some(argument), ..Self::AT }
    }

    /// The argument after those that name the file.
    pub fn next(self) -> usize {
        self.path.unwrap_or(0) + 1
    }
}

/// It has this number on every processor, though libc does not name it on all.
const FCHMODAT2: c_long = 452;

const SUPERVISED: &[(c_long, Supervised)] = &[
    (SYS_openat, Open(Target::AT)),
    (SYS_mkdirat, MakeFolder(Target::AT)),
    (SYS_fchmod, Mode(Target::DESCRIPTOR)),
    (SYS_fchmodat, Mode(Target::AT)),
    (FCHMODAT2, Mode(Target::with_flags(3))),
    (SYS_fchown, Owner(Target::DESCRIPTOR)),
    (SYS_fchownat, Owner(Target::with_flags(4))),
    (SYS_utimensat, Times(Target::with_flags(3), Nanoseconds(1))),
    (SYS_truncate, Truncate),
    (SYS_flock, Lock),
    (SYS_fcntl, Lock),
    (SYS_connect, Connect),
    (SYS_kill, Signal(1)),
    (SYS_tkill, Signal(1)),
    (SYS_tgkill, Signal(2)),
    (SYS_rt_sigqueueinfo, Signal(1)),
    (SYS_rt_tgsigqueueinfo, Signal(2)),
    (SYS_setpgid, Regroup),
    (SYS_setsid, Regroup),
    (SYS_ptrace, Trace),
    (SYS_socket, Refused(Refusal::Network)),
    (SYS_bind, Refused(Refusal::NamedSocket)),
    // These outlive a run, and resident size would miss their memory.
    (SYS_shmget, Refused(Refusal::KernelIpc)),
    (SYS_semget, Refused(Refusal::KernelIpc)),
    (SYS_msgget, Refused(Refusal::KernelIpc)),
    (SYS_mq_open, Refused(Refusal::KernelIpc)),
];

#[cfg(target_arch = "x86_64")]
const SUPERVISED_ON_THIS_CPU: &[(c_long, Supervised)] = &[
    (SYS_open, Open(Target::PATH)),
    (SYS_mkdir, MakeFolder(Target::PATH)),
    (SYS_chmod, Mode(Target::PATH)),
    (SYS_chown, Owner(Target::PATH)),
    (SYS_lchown, Owner(Target { follows_links: false, ..Target::PATH })),
    (SYS_utime, Times(Target::PATH, TimeUnit::Seconds)),
    (SYS_utimes, Times(Target::PATH, Nanoseconds(1000))),
    (SYS_futimesat, Times(Target::AT, Nanoseconds(1000))),
];

#[cfg(not(target_arch = "x86_64"))]
const SUPERVISED_ON_THIS_CPU: &[(c_long, Supervised)] = &[];

pub fn supervised() -> impl Iterator<Item = (c_long, Supervised)> {
    SUPERVISED.iter().chain(SUPERVISED_ON_THIS_CPU).copied()
}

pub fn supervised_as(call: c_long) -> Option<Supervised> {
    supervised().find_map(|(number, kind)| (number == call).then_some(kind))
}
