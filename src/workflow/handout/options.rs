//! [`Options`]: what a handout is made of, and whom it is for.

use std::path::PathBuf;

use crate::workflow::options::{Problems, Running};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Service {
    Gradescope,
    Classroom50,
    Github,
}

pub struct Options {
    pub problems: Problems,
    pub running: Running,
    pub out: PathBuf,
    /// `None` for the students' folder alone.
    pub service: Option<Service>,
    pub with_binary: bool,
    pub binary: Option<PathBuf>,
    /// The files that students may get, though they may give the answer away.
    pub revealed: Vec<PathBuf>,
    /// The ids of the languages that students may use. Without any, those of the problems' solutions.
    pub languages: Vec<String>,
    /// More of Debian's packages.
    pub apt: Vec<String>,
}

impl Options {
    pub fn needs_binary(&self) -> bool {
        self.with_binary || self.binary.is_some() || self.service.is_some()
    }
}
