//! The options that workflows share. They serialize, so that a job on a cluster gets exactly the same.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_with::{As, FromInto};

use crate::cache;
use crate::course::{Assignment, Layout};
use crate::encoding::Encoding;
use crate::results::{GivenSheet, Origin, Setup};
use crate::sandbox::Level;
use crate::units::Size;

/// serde refuses a path that is not UTF-8, but takes any `OsString`.
type AnyPath = FromInto<OsString>;

/// How files are read and programs run. What is `None` is settled on the machine that does the work.
#[derive(Clone, Serialize, Deserialize)]
pub struct Running {
    pub jobs: Option<usize>,
    pub sandbox: Option<Level>,
    #[serde(with = "As::<Option<AnyPath>>")]
    pub cache: Option<PathBuf>,
    pub cache_size: Size,
    pub no_cache: bool,
    pub encoding: Option<Encoding>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Problems {
    #[serde(with = "As::<Vec<AnyPath>>")]
    pub paths: Vec<PathBuf>,
    /// Globs that choose among them. Without any, all are chosen.
    pub only: Vec<String>,
    /// These two replace the manifests' own.
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<Size>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Grade {
    pub problems: Problems,
    #[serde(with = "As::<Vec<AnyPath>>")]
    pub submissions: Vec<PathBuf>,
    /// Globs that choose among the students. Without any, all are chosen.
    pub students: Vec<String>,
    /// These two are only what the flags gave.
    #[serde(with = "As::<Option<AnyPath>>")]
    pub roster: Option<PathBuf>,
    #[serde(with = "As::<Option<AnyPath>>")]
    pub overrides: Option<PathBuf>,
    #[serde(with = "As::<AnyPath>")]
    pub out: PathBuf,
    pub layout: Option<Layout>,
    /// The problems, submissions, layout and `out` are already taken from it, where no flag gave them.
    pub assignment: Option<Assignment>,
    pub rows: RowOptions,
    /// Whether to say what became of each file. A job on a cluster need not repeat that.
    #[serde(skip)]
    pub debug: bool,
    pub running: Running,
}

/// The options that change what a row holds, and on which all shards must therefore agree.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct RowOptions {
    pub fail_fast: bool,
    pub show_tests: bool,
    pub counterexamples: bool,
    pub diagnose: bool,
    pub confirm_marks: bool,
}

impl Grade {
    /// For one student's work, of which no report is written.
    pub fn of_one_student(problems: Problems, work: PathBuf, running: Running) -> Self {
        Self {
            problems,
            submissions: vec![work],
            students: Vec::new(),
            roster: None,
            overrides: None,
            out: PathBuf::new(),
            layout: None,
            assignment: None,
            rows: RowOptions::default(),
            debug: false,
            running,
        }
    }

    /// Whether only a part of the class is chosen.
    pub fn is_selection(&self) -> bool {
        !self.students.is_empty() || !self.problems.only.is_empty()
    }

    pub fn marks_sheets(&self) -> Vec<PathBuf> {
        let own = || self.assignment.as_ref().map(|own| own.marks.clone()).unwrap_or_default();
        self.overrides.clone().map_or_else(own, |path| vec![path])
    }

    /// What a report records of them: all that the assignment does not say itself.
    pub fn setup(&self) -> io::Result<Setup> {
        let own = self.assignment.as_ref();
        let text = |path: &PathBuf| path.to_string_lossy().into_owned();
        let texts = |paths: &[PathBuf]| Vec::from_iter(paths.iter().map(text));
        let has_own_submissions = own.is_some_and(|own| are_same(&own.submissions, &self.submissions));
        let has_own_problems =
            has_own_submissions && own.is_some_and(|own| are_same(&own.problems, &self.problems.paths));
        let origin = Origin {
            problems: if has_own_problems { Vec::new() } else { texts(&self.problems.paths) },
            submissions: if has_own_submissions { Vec::new() } else { texts(&self.submissions) },
            layout: self
                .layout
                .clone()
                .filter(|layout| own.is_none_or(|own| own.layout.as_ref() != Some(layout))),
            time_limit_ns: self.problems.time_limit.map(|limit| limit.as_nanos() as u64),
            memory_limit_bytes: self.problems.memory_limit.map(|limit| limit.as_bytes()),
        };
        let is_own_roster = own.is_some_and(|own| are_same(own.roster.as_slice(), self.roster.as_slice()));
        let is_own_sheet = own.is_some_and(|own| are_same(&own.marks, self.overrides.as_slice()));
        let sheet = |path: &PathBuf| GivenSheet {
            path: if path.is_file() { text(path) } else { String::new() },
            digest: String::new(),
        };
        Ok(Setup {
            folder: text(&std::env::current_dir()?),
            report: String::new(),
            all_problems_of: (own.is_none() && self.problems.only.is_empty()).then(|| origin.clone()),
            all_students_of: (own.is_none() && self.students.is_empty()).then(|| origin.clone()),
            origin,
            own_submissions: own
                .filter(|_| has_own_submissions)
                .map(|own| texts(&own.submissions))
                .unwrap_or_default(),
            roster: self.roster.as_ref().filter(|_| !is_own_roster).map(text),
            overrides: self.overrides.as_ref().filter(|_| !is_own_sheet).map(sheet),
            encoding: self.running.encoding,
            cache: self.running.cache.as_ref().map(text),
        })
    }
}

fn are_same(one: &[PathBuf], other: &[PathBuf]) -> bool {
    let real = |path: &PathBuf| path.canonicalize().unwrap_or(path.clone());
    one.iter().map(real).eq(other.iter().map(real))
}

impl Running {
    /// For a command that runs no program, or that must leave nothing behind.
    pub fn without_cache(encoding: Option<Encoding>) -> Self {
        Self {
            jobs: None,
            sandbox: None,
            cache: None,
            cache_size: cache::DEFAULT_LIMIT,
            no_cache: true,
            encoding,
        }
    }

    pub fn cache_folder(&self) -> Option<PathBuf> {
        self.cache.clone().or_else(cache::default_folder)
    }
}
