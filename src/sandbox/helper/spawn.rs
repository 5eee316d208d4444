//! Starting a program: vfork, a short list of steps in the child, and execve.

use std::ffi::{CString, c_char, c_void};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::process::{self, Resource, Rlimit, Signal};
use rustix::time::{ClockId, clock_gettime};

use super::identity::USER;
use super::kernel::{checked, lower_limit};
use super::templates::{FIRST_PID, Saved};
use super::{Helper, MOST_OPEN_FILES};
use crate::sandbox::{Command, SYSTEM_PATH};

const ENVIRONMENT: &[&str] = &[
    "HOME={work}",
    "TMPDIR={work}",
    "LANG=C.UTF-8",
    "LC_ALL=C.UTF-8",
    "TZ=UTC",
    "USER={user}",
    "LOGNAME={user}",
    // These hold for scripts too, whose hash tables would otherwise change their order from run to run.
    "PYTHONHASHSEED=0",
    "PERL_HASH_SEED=0",
    // Numerical libraries would start a thread for every core.
    "OMP_NUM_THREADS=1",
    // The leak check needs ptrace, which only a checked run has.
    "ASAN_OPTIONS=detect_leaks=0",
    "LSAN_OPTIONS=detect_leaks=0",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Program,
    /// It stays in the helper's process group, which no run can join or signal. Its copies set their own limit on files.
    Template,
}

pub struct Child {
    /// Also the id of the run's process group.
    pub pid: i32,
    pub pidfd: OwnedFd,
    pub started: Instant,
    /// CPU time that went into our own steps.
    pub setup_cpu: Duration,
    pub exec_error: Option<i32>,
    /// Set for a warm start.
    pub saved: Option<Saved>,
}

/// Shared with the child, which runs in the helper's memory while the helper is suspended.
struct Launch<'a> {
    helper: &'a Helper,
    command: &'a Command,
    role: Role,
    descriptors: &'a [BorrowedFd<'a>],
    path: &'a CString,
    args: Vec<*const c_char>,
    env: Vec<*const c_char>,
    started: Instant,
    setup_cpu: Duration,
    exec_error: Option<i32>,
    failure: Option<anyhow::Error>,
}

impl Helper {
    /// The child gets `descriptors` as 0, 1, 2 and so on.
    pub fn spawn(&mut self, command: &Command, descriptors: &[BorrowedFd], role: Role) -> Result<Child> {
        let mut args = c_strings(command.args.iter().cloned())?;
        let path = args[0].clone();
        if let Some(name) = &command.name {
            args[0] = CString::new(name.as_str())?;
        }
        let env = c_strings(self.environment(command).into_iter())?;
        let pointers =
            |strings: &[CString]| strings.iter().map(|s| s.as_ptr()).chain([std::ptr::null()]).collect();
        let stack_top = self.child_stack.as_mut_ptr_range().end.map_addr(|address| address & !15);
        let mut launch = Launch {
            helper: self,
            command,
            role,
            descriptors,
            path: &path,
            args: pointers(&args),
            env: pointers(&env),
            started: Instant::now(),
            setup_cpu: Duration::ZERO,
            exec_error: None,
            failure: None,
        };
        // The helper and its supervisor are 1 and 2, and a warm start needs 3 on its way.
        let last_pid = if role == Role::Template { FIRST_PID } else { 3 };
        let _ = self.last_pid.as_ref().map(|counter| counter.write_at(last_pid.to_string().as_bytes(), 0));
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_PIDFD | libc::SIGCHLD;
        let mut pidfd = -1;
        // SAFETY: the child has a stack of its own, and CLONE_VFORK suspends this thread until the child
        // has executed or exited, so the child may use `launch` and this thread's part of the allocator.
        let pid = unsafe {
            libc::clone(child_main, stack_top.cast(), flags, (&raw mut launch).cast(), &raw mut pidfd)
        };
        checked(pid.into()).context("cannot start a process")?;
        // SAFETY: CLONE_PIDFD has stored a new descriptor there, which nothing else owns.
        let pidfd = unsafe { OwnedFd::from_raw_fd(pidfd) };
        let Launch { started, setup_cpu, exec_error, failure, .. } = launch;
        failure.map_or(Ok(Child { pid, pidfd, started, setup_cpu, exec_error, saved: None }), Err)
    }

    fn environment(&self, command: &Command) -> Vec<String> {
        let path = format!("PATH={SYSTEM_PATH}");
        let work = self.work.path().to_string_lossy();
        let mut settings: Vec<String> = Vec::new();
        for setting in
            command.env.iter().chain([&path]).map(String::as_str).chain(ENVIRONMENT.iter().copied())
        {
            let name = setting.split_inclusive('=').next().unwrap_or_default();
            if !settings.iter().any(|earlier| earlier.starts_with(name)) {
                settings.push(setting.replace("{user}", USER).replace("{work}", &work));
            }
        }
        settings
    }
}

fn c_strings(strings: impl Iterator<Item = String>) -> Result<Vec<CString>> {
    strings.map(|string| CString::new(string).context("a command holds a NUL character")).collect()
}

extern "C" fn child_main(launch: *mut c_void) -> libc::c_int {
    // SAFETY: `spawn` passed its `Launch`, and does not touch it while the child runs.
    let launch = unsafe { &mut *launch.cast::<Launch>() };
    match launch.confine() {
        Ok(()) => launch.execute(),
        Err(error) => launch.failure = Some(error),
    }
    127
}

impl Launch<'_> {
    fn confine(&self) -> Result<()> {
        let helper = self.helper;
        if self.role == Role::Program {
            helper.filter.start_process_group(0).context("cannot start a process group")?;
        }
        helper.affinity.borrow().release_child().context("cannot give a program its cores")?;
        helper.identity.assume().context("cannot give up privileges")?;
        // After the change of user, which clears it.
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        if let Some(rules) = &helper.landlock {
            let enforced = match self.role {
                Role::Program => rules.enforce(self.command.may_trace),
                Role::Template => rules.enforce_on_template(),
            };
            enforced.context("cannot enforce Landlock's rules")?;
        }
        // After Landlock, whose descriptors this may replace.
        self.connect().context("cannot connect standard input and output")?;
        self.set_limits().context("cannot set resource limits")
    }

    /// The helper's own descriptors have the low numbers, so none of these is replaced before it is copied.
    fn connect(&self) -> io::Result<()> {
        for (number, descriptor) in (0..).zip(self.descriptors) {
            // SAFETY: the child has a table of descriptors of its own, and uses none of them from here on.
            checked(unsafe { libc::dup2(descriptor.as_raw_fd(), number) }.into())?;
        }
        Ok(())
    }

    fn set_limits(&self) -> rustix::io::Result<()> {
        // The hard limit stays, since programs that raise their own stack limit expect to succeed.
        let maximum = process::getrlimit(Resource::Stack).maximum;
        let stack = self.command.limits.memory.as_bytes().min(maximum.unwrap_or(u64::MAX));
        process::setrlimit(Resource::Stack, Rlimit { current: Some(stack), maximum })?;
        if self.role == Role::Program {
            lower_limit(Resource::Fsize, self.helper.work.hard_limit().as_bytes())?;
        }
        lower_limit(Resource::Nofile, MOST_OPEN_FILES)
    }

    fn execute(&mut self) {
        for _ in 0..200 {
            self.setup_cpu = clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default();
            self.started = Instant::now();
            // SAFETY: both lists end in a null pointer, and `spawn` keeps their strings alive.
            unsafe { libc::execve(self.path.as_ptr(), self.args.as_ptr(), self.env.as_ptr()) };
            let error = io::Error::last_os_error().raw_os_error();
            // A process that the grader was starting may hold the new file open for an instant.
            if error != Some(libc::ETXTBSY) {
                self.exec_error = error;
                return;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        self.failure = Some(anyhow::anyhow!("the program's file stays open for writing"));
    }
}
