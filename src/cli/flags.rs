//! The flags that several commands have, as they are typed.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::cache;
use crate::course::{Assignment, Course, Layout};
use crate::encoding::Encoding;
use crate::sandbox::Level;
use crate::units::{Size, parse_duration, parse_size};
use crate::workflow::options::{self, Grade, RowOptions};

const MOST_JOBS: i64 = 512;

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub struct Running {
    /// How many programs to run at once [default: the number of physical cores available]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_JOBS))]
    jobs: Option<u16>,
    /// Which sandbox to run programs in
    #[arg(long, value_name = "LEVEL", value_enum, default_value_t)]
    sandbox: SandboxChoice,
    #[command(flatten)]
    cache: CacheFolder,
    /// Build and run everything again, without reading or writing the cache
    #[arg(long)]
    no_cache: bool,
    #[command(flatten)]
    pub text: Text,
}

#[derive(clap::Args)]
pub struct CacheFolder {
    /// The folder that keeps builds and results for later runs [default: `grader` in the user's cache folder]
    #[arg(long = "cache", value_name = "DIR", env = "GRADER_CACHE", hide_env_values = true)]
    folder: Option<OsString>,
    /// How large the cache may grow [default: 4GiB]
    #[arg(long = "cache-size", value_name = "SIZE", env = "GRADER_CACHE_SIZE", hide_env_values = true, value_parser = parse_size)]
    size: Option<Size>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct LimitOverrides {
    /// The CPU time limit for each test, such as 2s or 250ms; it replaces the limit in each manifest
    #[arg(long, value_name = "T", value_parser = parse_duration, allow_negative_numbers = true)]
    time_limit: Option<Duration>,
    /// The memory limit for each test, such as 256MiB; it replaces the limit in each manifest
    #[arg(long, value_name = "M", value_parser = parse_size, allow_negative_numbers = true)]
    memory_limit: Option<Size>,
}

#[derive(clap::Args)]
pub struct Text {
    /// The encoding of files that are not Unicode, such as big5 [default: `encoding` in grader.toml; without that, it is guessed]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Encoding>,
}

#[derive(clap::Args)]
pub struct WhichAssignment {
    /// Use the assignment NAME from grader.toml; its report is kept in report/NAME
    #[arg(short, long, value_name = "NAME")]
    assignment: Option<String>,
}

impl WhichAssignment {
    pub fn read(&self, encoding: Option<Encoding>) -> Result<Option<Assignment>> {
        self.assignment.as_ref().map(|name| Course::read(encoding)?.assignment(name).cloned()).transpose()
    }
}

/// Where a class's problems and work are.
#[derive(clap::Args)]
pub struct ClassPaths {
    /// A problem, or a folder of problems [default: problems]
    problems: Option<PathBuf>,
    /// The submissions: a folder, a zip such as a course site's download, or one file [default: submissions]
    submissions: Option<PathBuf>,
    #[command(flatten)]
    which: WhichAssignment,
}

#[derive(clap::Args)]
pub struct ClassFlags {
    /// Take only the problems whose id matches; a report keeps its results on the others
    #[arg(long, value_name = "GLOB")]
    problem: Vec<String>,
    /// How the submissions' folders and files are named, such as '{id}/{attempt}/*'. A pattern may also use {name}, {email} and {problem}
    #[arg(long, value_name = "PATTERN")]
    layout: Option<Layout>,
    /// The list of students: a CSV, xlsx or ods file, which may be a course site's export
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
}

impl ClassPaths {
    /// The options of a plain `grade`. What no flag gives is the assignment's.
    pub fn read(
        self,
        command: &str,
        class: ClassFlags,
        limits: LimitOverrides,
        running: Running,
    ) -> Result<Grade> {
        let assignment = self.which.read(running.text.encoding)?;
        let own = assignment.as_ref();
        if own.is_none()
            && let Some(path) = &self.problems
        {
            ensure_is_no_assignment(command, path, running.text.encoding)?;
        }
        let problems = self.problems.map(|path| vec![path]).or(own.map(|own| own.problems.clone()));
        let submissions = self.submissions.map(|path| vec![path]).or(own.map(|own| own.submissions.clone()));
        Ok(Grade {
            problems: limits.on(problems.unwrap_or(vec!["problems".into()]), class.problem),
            submissions: submissions.unwrap_or(vec!["submissions".into()]),
            students: Vec::new(),
            roster: class.roster,
            overrides: None,
            out: own.map_or("report".into(), Assignment::report_folder),
            layout: class.layout.or(own.and_then(|own| own.layout.clone())),
            assignment,
            rows: RowOptions::default(),
            debug: false,
            running: running.into(),
        })
    }
}

/// It is easy to leave out the `-a` of `grader grade -a hw1`.
pub fn ensure_is_no_assignment(command: &str, problems: &Path, encoding: Option<Encoding>) -> Result<()> {
    let name = problems.to_string_lossy();
    let is_assignment = !problems.exists() && Course::read(encoding)?.assignment(&name).is_ok();
    ensure!(
        !is_assignment,
        "there is no folder {name}; to {command} the assignment of that name, pass -a {name}"
    );
    Ok(())
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum SandboxChoice {
    /// The strongest sandbox that works on this machine; never `none`
    #[default]
    Auto,
    /// The strongest sandbox, which uses Linux namespaces and seccomp
    Namespaces,
    /// Landlock and seccomp, for machines that do not allow user namespaces
    Landlock,
    /// Another user id and seccomp, for root in a container that has neither namespaces nor Landlock
    Account,
    /// No sandbox at all; use it only for code that you trust
    None,
}

impl SandboxChoice {
    pub fn level(self) -> Option<Level> {
        match self {
            Self::Auto => None,
            Self::Namespaces => Some(Level::Namespaces),
            Self::Landlock => Some(Level::Landlock),
            Self::Account => Some(Level::Account),
            Self::None => Some(Level::None),
        }
    }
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
        let sandbox = sandbox.level();
        let jobs = jobs.map(usize::from);
        let encoding = text.encoding;
        Self { jobs, sandbox, cache: cache.path(), cache_size: cache.limit(), no_cache, encoding }
    }
}

impl LimitOverrides {
    pub fn on(self, paths: Vec<PathBuf>, only: Vec<String>) -> options::Problems {
        options::Problems { paths, only, time_limit: self.time_limit, memory_limit: self.memory_limit }
    }
}
