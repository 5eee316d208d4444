//! [`Account`]: running the grader as root or as an ordinary user; and looking at processes in /proc.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use rustix::process::{Pid, Signal, geteuid, kill_process};

use crate::support::{Course, GRADER};

const NOBODY: u32 = 65534;
const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Account {
    Root,
    /// The user who runs the tests, or `nobody` if that is root.
    Ordinary,
}

impl Account {
    fn is_nobody(self) -> bool {
        self == Self::Ordinary && geteuid().is_root()
    }

    /// Whether it can use the toolchains on the PATH that the tests were started with.
    pub fn has_own_path(self) -> bool {
        !self.is_nobody()
    }

    pub fn path(self) -> std::ffi::OsString {
        if self.is_nobody() { SYSTEM_PATH.into() } else { std::env::var_os("PATH").unwrap() }
    }

    pub fn needs(self, tool: &str) {
        let is_there = std::env::split_paths(&self.path()).any(|folder| folder.join(tool).is_file());
        assert!(is_there, "this test needs {tool} on a PATH that its account can use");
    }

    pub fn program(self, course: &Course, program: impl AsRef<OsStr>) -> Command {
        assert!(self == Self::Ordinary || geteuid().is_root(), "this test needs root");
        let mut command = course.program(program);
        // Shims find their toolchains from the home folder, unless they are told.
        for (variable, folder) in [("RUSTUP_HOME", ".rustup"), ("PYENV_ROOT", ".pyenv")] {
            let in_home = || Some(Path::new(&std::env::var_os("HOME")?).join(folder).into());
            command.envs(std::env::var_os(variable).or_else(in_home).map(|path| (variable, path)));
        }
        command.env("PATH", self.path()).env("HOME", course.path("home"));
        if self.is_nobody() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    /// Hands the course over to this account, with a copy of the binary that it can reach.
    pub fn grader(self, course: &Course) -> Command {
        if !self.is_nobody() {
            return self.program(course, GRADER);
        }
        let copy = course.path("grader");
        // `cp` makes the copy, since a file that this process writes stays busy while another test forks.
        assert!(Command::new("cp").arg(GRADER).arg(&copy).status().unwrap().success());
        assert!(
            Command::new("chown")
                .args(["-Rh", &format!("{NOBODY}:{NOBODY}")])
                .arg(course.path(""))
                .status()
                .unwrap()
                .success()
        );
        self.program(course, copy)
    }
}

/// Each living process's id, name and parent.
fn all() -> Vec<(u32, String, u32)> {
    let read = |entry: fs::DirEntry| {
        let stat = fs::read_to_string(entry.path().join("stat")).ok()?;
        let ((pid, name), rest) =
            stat.rsplit_once(") ").and_then(|(start, rest)| Some((start.split_once(" (")?, rest)))?;
        let parent = rest.split(' ').nth(1)?.parse().ok()?;
        (!rest.starts_with('Z')).then_some((pid.parse().ok()?, name.to_owned(), parent))
    };
    fs::read_dir("/proc").unwrap().flatten().filter_map(read).collect()
}

pub fn named(wanted: &str) -> Vec<u32> {
    all().into_iter().filter(|(_, name, _)| name == wanted).map(|(pid, ..)| pid).collect()
}

/// Parents come before their children.
pub fn descendants(root: u32) -> Vec<u32> {
    let (all, mut found, mut next) = (all(), vec![root], 0);
    while let Some(&parent) = found.get(next) {
        found.extend(all.iter().filter(|process| process.2 == parent).map(|process| process.0));
        next += 1;
    }
    found.split_off(1)
}

pub fn is_alive(pid: u32) -> bool {
    all().iter().any(|process| process.0 == pid)
}

pub fn signal(pid: u32, signal: Signal) {
    kill_process(Pid::from_raw(pid as i32).unwrap(), signal).unwrap();
}
