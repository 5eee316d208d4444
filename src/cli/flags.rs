//! The flags that several commands have, as they are typed.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::ValueEnum;

use crate::cache;
use crate::course::{Assignment, Course};
use crate::encoding::Encoding;
use crate::sandbox::Level;
use crate::units::{Size, parse_duration, parse_size};
use crate::workflow::options;

const MOST_JOBS: i64 = 512;

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub struct Running {
    /// Runs that use a core at once [default: the physical cores that this process may use]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_JOBS))]
    jobs: Option<u16>,
    /// How programs are contained
    #[arg(long, value_name = "LEVEL", value_enum, default_value_t)]
    sandbox: Containment,
    #[command(flatten)]
    cache: CacheFolder,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
    #[command(flatten)]
    pub text: Text,
}

#[derive(clap::Args)]
pub struct CacheFolder {
    /// The cache [default: `grader` under the user's cache folder]
    #[arg(long = "cache", value_name = "DIR", env = "GRADER_CACHE", hide_env_values = true)]
    folder: Option<OsString>,
    /// How large the cache may grow [default: 4GiB]
    #[arg(long = "cache-size", value_name = "SIZE", env = "GRADER_CACHE_SIZE", hide_env_values = true, value_parser = parse_size)]
    size: Option<Size>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitOverrides {
    /// CPU time per test, such as 2s or 250ms, in place of the manifests'
    #[arg(long, value_name = "T", value_parser = parse_duration, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
    /// Resident memory, such as 256MiB, in place of the manifests'
    #[arg(long, value_name = "M", value_parser = parse_size, allow_negative_numbers = true)]
    memory_limit: Option<Size>,
}

#[derive(clap::Args)]
pub struct Text {
    /// The encoding of files that are not Unicode, such as big5 [default: grader.toml's, else a guess]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Encoding>,
}

#[derive(clap::Args)]
pub struct WhichAssignment {
    /// An assignment of grader.toml, whose report is in report/NAME
    #[arg(short, long, value_name = "NAME")]
    assignment: Option<String>,
}

impl WhichAssignment {
    pub fn read(&self, encoding: Option<Encoding>) -> Result<Option<Assignment>> {
        self.assignment.as_ref().map(|name| Course::read(encoding)?.assignment(name).cloned()).transpose()
    }
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Containment {
    /// The strongest that works, and never `none`
    #[default]
    Auto,
    /// Namespaces and seccomp
    Namespaces,
    /// Landlock and seccomp, for where user namespaces are refused
    Landlock,
    /// No containment at all, for code that you trust
    None,
}

impl CacheFolder {
    pub fn path(&self) -> Option<PathBuf> {
        self.folder.clone().filter(|folder| !folder.is_empty()).map(PathBuf::from)
    }

    pub fn limit(&self) -> Size {
        self.size.unwrap_or(cache::DEFAULT_LIMIT)
    }
}

impl From<Running> for options::Running {
    fn from(Running { jobs, sandbox, cache, no_cache, text }: Running) -> Self {
        let sandbox = match sandbox {
            Containment::Auto => None,
            Containment::Namespaces => Some(Level::Namespaces),
            Containment::Landlock => Some(Level::Landlock),
            Containment::None => Some(Level::None),
        };
        let (jobs, encoding) = (jobs.map(usize::from), text.encoding);
        Self { jobs, sandbox, cache: cache.path(), cache_size: cache.limit(), no_cache, encoding }
    }
}

impl LimitOverrides {
    pub fn on(self, paths: Vec<PathBuf>, only: Vec<String>) -> options::Problems {
        options::Problems { paths, only, time_limit: self.time_limit, memory_limit: self.memory_limit }
    }
}
