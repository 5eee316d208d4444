//! [`Templates`]: the helper's warm interpreters.

use std::os::fd::OwnedFd;
use std::time::Duration;

use rustix::fs::FileType;

use crate::sandbox::{Loaded, WhyCold};
use crate::units::Size;

/// In a PID namespace templates have ids from here on, so that the filter knows which signals may be meant for one.
pub const FIRST_PID: i32 = 20_000;

pub struct Templates {
    /// Where `template.py` lies, or why this sandbox has no templates.
    pub folder: Result<String, WhyCold>,
    /// In the order of their last use. A failure is kept too, so that it is not tried for every run.
    pub started: Vec<(Key, Result<Template, WhyCold>)>,
}

/// All that an interpreter takes in as it starts.
#[derive(PartialEq)]
pub struct Key {
    pub loaded: Loaded,
    pub env: Vec<String>,
    /// It sets the size of the stack.
    pub memory: Size,
    /// The kind of standard input, and the size of its blocks.
    pub input: (FileType, u64),
}

pub struct Template {
    pub pid: i32,
    pub pidfd: OwnedFd,
    pub copies: OwnedFd,
    pub runs: OwnedFd,
    pub saved: Saved,
}

/// What a cold start would have used besides.
#[derive(Clone, Copy, Default)]
pub struct Saved {
    pub cpu: Duration,
    /// At most this much.
    pub memory: Size,
}

impl Templates {
    pub fn new(folder: Result<String, WhyCold>) -> Self {
        Self { folder, started: Vec::new() }
    }
}
