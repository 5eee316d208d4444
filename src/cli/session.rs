//! [`Session`]: the flags and the first steps that all commands which run programs have in common.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use globset::{GlobBuilder, GlobMatcher};

use super::{console, interrupt};
use crate::batch::{Engine, Setup};
use crate::cache::{self, Cache};
use crate::course::Course;
use crate::language::Language;
use crate::problem::{self, Problem};
use crate::sandbox::{self, Level};
use crate::scratch::Scratch;
use crate::submission::{self, Class, ProblemNames};
use crate::units::{Size, parse_duration, parse_size};
use crate::{machine, text};

const MOST_JOBS: i64 = 512;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Running")]
pub struct Running {
    /// Runs at once [default: the physical cores that this process may use]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_JOBS))]
    jobs: Option<u16>,
    /// How programs are contained
    #[arg(long, value_name = "LEVEL", value_enum, default_value_t)]
    sandbox: Containment,
    #[command(flatten)]
    pub cache: CacheFolder,
    /// Neither read nor write the cache
    #[arg(long)]
    pub no_cache: bool,
}

#[derive(clap::Args, Clone, Default)]
pub struct CacheFolder {
    /// The cache [default: `grader` under the user's cache folder]
    #[arg(long = "cache", value_name = "DIR", env = "GRADER_CACHE", hide_env_values = true)]
    folder: Option<OsString>,
    /// How large the cache may grow [default: 4GiB]
    #[arg(long = "cache-size", value_name = "SIZE", env = "GRADER_CACHE_SIZE", hide_env_values = true, value_parser = parse_size)]
    size: Option<Size>,
}

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Limits")]
pub struct LimitOverrides {
    /// CPU time per test, such as 2s or 250ms, in place of the manifests'
    #[arg(long, value_name = "T", value_parser = parse_duration, allow_negative_numbers = true)]
    pub time_limit: Option<Duration>,
    /// Resident memory, such as 256MiB, in place of the manifests'
    #[arg(long, value_name = "M", value_parser = parse_size, allow_negative_numbers = true)]
    pub memory_limit: Option<Size>,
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
        self.folder
            .clone()
            .filter(|folder| !folder.is_empty())
            .map(PathBuf::from)
            .or_else(cache::default_folder)
    }

    pub fn limit(&self) -> Size {
        self.size.unwrap_or(cache::DEFAULT_LIMIT)
    }
}

/// `--name=value`, which cannot be mistaken for two options.
pub fn flag(name: &str, value: impl AsRef<std::ffi::OsStr>) -> OsString {
    let mut flag = OsString::from(format!("--{name}="));
    flag.push(value);
    flag
}

impl Running {
    /// These flags again, for a shard on another machine.
    pub fn to_args(&self) -> Vec<OsString> {
        let valued = [
            self.jobs.map(|jobs| flag("jobs", jobs.to_string())),
            self.sandbox.to_possible_value().map(|level| flag("sandbox", level.get_name())),
            self.cache.folder.as_ref().map(|folder| flag("cache", folder)),
            self.cache.size.map(|size| flag("cache-size", format!("{}B", size.as_bytes()))),
            self.no_cache.then(|| "--no-cache".into()),
        ];
        valued.into_iter().flatten().collect()
    }

    fn jobs(&self) -> usize {
        // Not every cluster confines a job to the cores that it was given.
        let allotted = std::env::var("SLURM_CPUS_ON_NODE")
            .ok()
            .and_then(|cpus| cpus.parse().ok())
            .filter(|cpus| *cpus > 0);
        self.jobs.map_or_else(|| machine::physical_cores().min(allotted.unwrap_or(usize::MAX)), usize::from)
    }
}

/// Globs on the command line. Without any, everything matches.
pub struct Selection(Vec<(String, GlobMatcher)>);

impl Selection {
    pub fn new(patterns: &[String]) -> Result<Self> {
        let compile = |pattern: &String| {
            let glob = |pattern: &str| GlobBuilder::new(pattern).case_insensitive(true).build();
            Ok((
                pattern.clone(),
                glob(pattern).or_else(|_| glob(&globset::escape(pattern)))?.compile_matcher(),
            ))
        };
        patterns.iter().map(compile).collect::<Result<_>>().map(Self)
    }

    pub fn is_partial(&self) -> bool {
        !self.0.is_empty()
    }

    /// A name such as `Lee [2]` finds itself, though it reads as a glob of something else.
    fn matches((pattern, glob): &(String, GlobMatcher), name: &str) -> bool {
        pattern.to_lowercase() == name.to_lowercase() || glob.is_match(name)
    }

    pub fn has(&self, name: &str) -> bool {
        !self.is_partial() || self.0.iter().any(|pattern| Self::matches(pattern, name))
    }

    /// A pattern that matches none of the names, and so is most likely mistyped.
    pub fn unmatched<'a>(&self, names: impl Iterator<Item = &'a String> + Clone) -> Option<&String> {
        self.0
            .iter()
            .find(|pattern| !names.clone().any(|name| Self::matches(pattern, name)))
            .map(|(pattern, _)| pattern)
    }

    pub fn has_problem(&self, problem: &Problem) -> bool {
        problem.aliases.iter().chain([&problem.id]).any(|name| self.has(name))
    }
}

pub struct Session {
    pub problems: Vec<Problem>,
    pub warnings: Vec<String>,
    pub course: Course,
    /// What programs must not read.
    secret: Vec<PathBuf>,
    pub scratch: Arc<Scratch>,
}

impl Session {
    pub fn new() -> Result<Self> {
        interrupt::watch()?;
        sandbox::raise_open_file_limit();
        let (course, scratch) = (Course::read(None)?, Arc::new(Scratch::new()?));
        Ok(Self { problems: Vec::new(), warnings: Vec::new(), course, secret: Vec::new(), scratch })
    }

    pub fn with_problems(path: &Path, limits: &LimitOverrides) -> Result<Self> {
        let mut session = Self::new()?;
        let LimitOverrides { time_limit, memory_limit } = *limits;
        let request = problem::Request {
            path,
            course: &session.course,
            time_limit,
            memory_limit,
            scratch: &session.scratch,
        };
        (session.problems, session.warnings) = problem::load(&request)?;
        session.secret.extend(session.problems.iter().flat_map(Problem::secret_paths).chain([path.into()]));
        Ok(session)
    }

    /// Checks that each `--problem` chose some.
    pub fn select(&self, patterns: &[String]) -> Result<Selection> {
        let selection = Selection::new(patterns)?;
        let ids: Vec<_> = self.problems.iter().map(|problem| problem.id.as_str()).collect();
        let names = self.problems.iter().flat_map(|problem| problem.aliases.iter().chain([&problem.id]));
        if let Some(pattern) = selection.unmatched(names) {
            bail!("--problem {pattern} matches none of {}", text::shorten(&ids.join(", "), 300));
        }
        Ok(selection)
    }

    pub fn keep_only(&mut self, patterns: &[String]) -> Result<()> {
        let selection = self.select(patterns)?;
        self.problems.retain(|problem| selection.has_problem(problem));
        Ok(())
    }

    pub fn hide<'a>(&mut self, paths: impl IntoIterator<Item = &'a PathBuf>) {
        self.secret.extend(paths.into_iter().cloned());
    }

    /// Call [`Self::hide`] first with the folders that may lie among the submissions but are none.
    pub fn find_class(&mut self, path: &Path, roster: Option<&Path>) -> Result<Class> {
        let names = |problem: &Problem| {
            let supplied: std::collections::BTreeSet<_> =
                problem.supplied.values().flatten().map(|file| file.name.clone()).collect();
            let imported = problem.languages.all().flat_map(|language| {
                crate::language::imported_by(language, problem.supplied_for(&language.id), &problem.id)
            });
            ProblemNames {
                imported: imported.collect(),
                id: problem.id.clone(),
                aliases: problem.aliases.clone(),
                supplied: supplied.into_iter().collect(),
            }
        };
        let problems: Vec<_> = self.problems.iter().map(names).collect();
        let mut kinds = self.course.languages.file_kinds();
        for mut kind in self.problems.iter().flat_map(|problem| problem.languages.file_kinds()) {
            kind.extensions
                .retain(|extension| kinds.iter().all(|known| !known.extensions.contains(extension)));
            kinds.extend((!kind.extensions.is_empty()).then_some(kind));
        }
        let real = path
            .canonicalize()
            .with_context(|| format!("cannot read the submissions in {}", path.display()))?;
        let exclude: Vec<_> = self
            .secret
            .iter()
            .filter_map(|path| path.canonicalize().ok())
            .filter(|path| *path != real)
            .collect();
        let scratch = &self.scratch.fresh_folder()?;
        let mut class = submission::discover(&submission::Request {
            encoding: self.course.encoding,
            path,
            problems: &problems,
            kinds: &kinds,
            roster,
            scratch,
            exclude: &exclude,
        })?;
        for submission in &mut class.submissions {
            if let Ok(sources) = &mut submission.program {
                self.problems[submission.problem].settle_language(sources);
            }
        }
        self.secret.extend([real].into_iter().chain(roster.map(Path::to_owned)));
        self.warnings.append(&mut class.warnings);
        Ok(class)
    }

    pub fn start<'a>(
        &self,
        running: &Running,
        languages: impl IntoIterator<Item = &'a Language>,
    ) -> Result<Engine> {
        let cache_folder = running.cache.path();
        let cache = cache_folder
            .as_ref()
            .filter(|_| !running.no_cache)
            .map(|folder| Cache::open(folder, running.cache.limit()));
        let setup = Setup {
            jobs: running.jobs(),
            level: match running.sandbox {
                Containment::Auto => None,
                Containment::Namespaces => Some(Level::Namespaces),
                Containment::Landlock => Some(Level::Landlock),
                Containment::None => Some(Level::None),
            },
            cache: cache.unwrap_or_default(),
            scratch: self.scratch.clone(),
            secret: self.secret.iter().cloned().chain(cache_folder).chain(cache::default_folder()).collect(),
            listener: console::progress(),
        };
        Engine::start(setup, languages)
    }

    /// Ends the engine's work, and returns every warning of the session.
    pub fn finish(&self, engine: &Engine) -> Vec<String> {
        interrupt::yield_if_interrupted();
        let unsandboxed =
            (engine.level() == Level::None).then(|| "programs ran with no sandbox (--sandbox none)".into());
        self.warnings.iter().cloned().chain(engine.finish()).chain(unsandboxed).collect()
    }
}
