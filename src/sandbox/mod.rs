//! [`Sandbox`] runs a command and returns facts. It knows nothing of problems or verdicts.
//!
//! ```text
//! grader thread ──socket──▶ helper ──vfork──▶ program and whatever it starts
//!       └────starts────▶ keeper ──forks──┘
//! ```
//!
//! The *helper* is this binary, executed again so that it is small: a child reports its parent's
//! peak memory as its own. It sets up namespaces, mounts and the seccomp filter once. For each run
//! it receives a command and three descriptors, starts the program, watches it, kills and reaps
//! all that is left, and replies with the figures. When the socket closes it does the same and
//! exits. Its second thread, the *supervisor*, decides the calls that are allowed only on a run's own
//! files. The *keeper* only waits for the helper, and kills what a dead helper left behind. A Python program
//! may start as a copy of a [`Warm`] interpreter instead.
//!
//! The grader's thread reads the program's output pipes. It reaches the helper's two folders,
//! `program` (read-only inside) and `work`, through descriptors that the helper sends at the start.

#![allow(unsafe_code, reason = "this module is where the grader talks to the kernel")]

mod affinity;
mod capture;
mod dialogue;
mod handle;
pub mod helper;
mod input;
mod laps;
mod protocol;
mod registry;
mod secrets;
mod shared_places;
mod sleep;
mod terminal;
mod view;
mod warm;

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::capture::{Ends, wants_no_more};
pub use self::dialogue::converse;
pub use self::handle::{HelperDied, Sandbox};
pub use self::input::Input;
pub use self::laps::{Lap, Laps};
pub use self::registry::{is_shutting_down, shut_down};
pub use self::secrets::{Secrets, is_behind_closed_folder};
pub use self::shared_places::SharedPlaces;
pub use self::terminal::{LONGEST_TYPED, Typist};
pub use self::view::{SYSTEM_PATH, View, in_system_path, is_executable, is_in_system_folder};
pub use self::warm::{Loaded, Warm, WhyCold, starts_cold};
use crate::units::Size;

/// The installed program's folder, as seen from the working folder at every level.
pub const PROGRAM_FOLDER: &str = "../program";

/// Processes and threads together.
pub const MOST_TASKS: usize = 256;
/// The files and folders that a program may add to its working folder.
const MOST_FILES: u64 = 4096;

/// How much the working folder may hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Quota {
    pub size: Size,
    pub files: u64,
}

impl Quota {
    pub const fn of(size: Size) -> Self {
        Self { size, files: MOST_FILES }
    }

    /// Adds room for files that the grader itself puts there, and for their folders.
    pub fn with_room_for<'a>(mut self, files: impl IntoIterator<Item = (&'a str, Size)>) -> Self {
        let mut folders = std::collections::HashSet::new();
        for (name, size) in files {
            folders.extend(name.match_indices('/').map(|(at, _)| &name[..at]));
            self.size =
                self.size + Size::bytes(size.as_bytes().next_multiple_of(rustix::param::page_size() as u64));
            self.files += 1;
        }
        Self { files: self.files + folders.len() as u64, ..self }
    }
}

/// How programs are contained, weakest first.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    derive_more::Display,
)]
#[serde(rename_all = "lowercase")]
#[display(rename_all = "lowercase")]
pub enum Level {
    None,
    Account,
    Landlock,
    #[default]
    Namespaces,
}

impl Level {
    /// Whether programs are confined among the machine's own mounts, sockets and accounts.
    fn confines_in_place(self) -> bool {
        matches!(self, Self::Account | Self::Landlock)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Command {
    /// The first is the path of the executable.
    pub args: Vec<String>,
    /// `NAME=value`, where `{work}` stands for the working folder. They replace the defaults.
    pub env: Vec<String>,
    pub limits: Limits,
    /// What the program is told that it is called, if not its path.
    pub name: Option<String>,
    /// Whether the run's processes may stop each other and read each other's registers, as a leak check does.
    pub may_trace: bool,
    /// Set for a Python program: how it can start warm, or why it cannot.
    pub warm: Option<Result<Warm, WhyCold>>,
}

impl Command {
    pub fn new(args: Vec<String>, env: Vec<String>, limits: Limits) -> Self {
        Self { args, env, limits, name: None, may_trace: false, warm: None }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    pub cpu: Duration,
    pub wall: Duration,
    /// If set, time spent waiting for a core does not count against the wall limit, up to a bound.
    pub patient: bool,
    pub memory: Size,
    pub output: Size,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    Stopped(Stop),
    /// `execve` failed with this error number.
    NotStarted(i32),
}

/// Why the sandbox ended a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Wall,
    /// The wall limit passed while the program waited for a core, which says nothing about it.
    Starved,
    Memory,
    Output,
    /// The working folder's quota.
    Disk,
    Tasks,
    /// By a SIGKILL that the run did not send. The kernel sends one when memory runs out.
    Killed,
    /// The grader had no more use for the run.
    Cancelled,
}

/// Something that works outside the sandbox and was refused in it. If a run meets several, the one listed
/// last here is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Refusal {
    /// Some runtimes ask for this by themselves, to see what the machine has.
    Network,
    /// System V's shared memory, semaphores and queues, and POSIX queues.
    KernelIpc,
    /// Writing beside the program's own source.
    ProgramFolder,
    /// These three are refused under `landlock`, and named sockets under `account` too.
    TemporaryFolder,
    NamedSocket,
    SharedMemory,
}

/// What this machine lets a sandbox do, beyond containing programs.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Abilities {
    /// Whether a program's addresses are the same in every run.
    pub fixes_addresses: bool,
    /// Whether a program can change the modes and times of its own files, lock them, and form process groups.
    pub supervises: bool,
}

/// What the helper measured.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Usage {
    pub ending: Ending,
    pub cpu: Duration,
    pub wall: Duration,
    /// The part of `wall` in which the program could have run but had no core.
    pub waited: Duration,
    pub memory: Size,
    pub refusal: Option<Refusal>,
    pub why_cold: Option<WhyCold>,
    /// It started warm, and a cold start might end on the other side of the memory limit.
    pub needs_cold_start: bool,
}

#[derive(Debug)]
pub struct Outcome {
    pub usage: Usage,
    /// The start and the end of standard error.
    pub stderr: Vec<u8>,
}

/// The Landlock ABI that runs get, or 0 without one. `GRADER_LANDLOCK_ABI` lowers it, so that the
/// code for older kernels can be tested on a new one.
pub fn landlock_abi() -> i32 {
    const ASK_FOR_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory, and only returns a number.
    let abi = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_FOR_VERSION) };
    let cap = std::env::var("GRADER_LANDLOCK_ABI").ok().and_then(|cap| cap.parse().ok());
    (abi as i32).min(cap.unwrap_or(i32::MAX)).max(0)
}

/// Lets this process keep many inputs open.
pub fn raise_open_file_limit() {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    let maximum = getrlimit(Resource::Nofile).maximum;
    let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
}
