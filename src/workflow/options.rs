//! The options that workflows share. They serialize, so that a job on a cluster gets exactly the same.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_with::{As, FromInto};

use crate::cache;
use crate::course::{Assignment, Layout};
use crate::encoding::Encoding;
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
    #[serde(with = "As::<Option<AnyPath>>")]
    pub roster: Option<PathBuf>,
    #[serde(with = "As::<Option<AnyPath>>")]
    pub overrides: Option<PathBuf>,
    #[serde(with = "As::<AnyPath>")]
    pub out: PathBuf,
    pub layout: Option<Layout>,
    /// The paths above are already taken from it, where no flag gave them.
    pub assignment: Option<Assignment>,
    pub rows: RowOptions,
    /// Whether to say what became of each file. A job on a cluster need not repeat that.
    #[serde(skip)]
    pub debug: bool,
    pub running: Running,
}

/// The options that change what a row holds, and on which all shards must therefore agree.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct RowOptions {
    pub fail_fast: bool,
    pub show_tests: bool,
    pub counterexamples: bool,
    pub diagnose: bool,
}

impl Running {
    /// For a command that runs no program.
    pub fn only_reading(encoding: Option<Encoding>) -> Self {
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
