//! [`Session`]: the first and last steps of every workflow that runs programs.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use itertools::Itertools;

use super::options::{Problems, Running};
use super::selection::Selection;
use super::{interrupt, problem_names};
use crate::cache::{self, Cache};
use crate::course::{Assignment, Course, DatesSheet, Layout};
use crate::engine::{Engine, Event, Listener, Setup};
use crate::language::Language;
use crate::language::sources::BINARY;
use crate::notice::{Name, Notice, Notices};
use crate::problem::{self, Loaded, Problem, Refused};
use crate::sandbox::{self, Level};
use crate::scratch::Scratch;
use crate::submission::{self, Class};
use crate::{machine, text};

/// For problems that are read but not run, so that none is refused for lacking a limit.
pub const ANY_TIME_LIMIT: Duration = Duration::from_secs(1);

pub struct Session {
    pub problems: Vec<Problem>,
    /// Those that have mistakes and were not chosen, as far as they can be read. They still claim their files.
    pub unusable: Vec<Problem>,
    pub warnings: Notices,
    pub course: Course,
    /// What programs must not read.
    secret: Vec<PathBuf>,
    pub scratch: Arc<Scratch>,
    running: Running,
    listener: Listener,
}

/// Where a class's work is, and how to read it.
pub struct ClassLocation<'a> {
    pub paths: &'a [PathBuf],
    pub roster: Option<&'a Path>,
    pub layout: Option<&'a Layout>,
    pub assignment: Option<&'a Assignment>,
    pub dates: Option<&'a DatesSheet>,
    pub is_one_student: bool,
}

impl<'a> ClassLocation<'a> {
    pub fn at(path: &'a PathBuf) -> Self {
        Self {
            paths: std::slice::from_ref(path),
            roster: None,
            layout: None,
            assignment: None,
            dates: None,
            is_one_student: false,
        }
    }
}

impl Session {
    pub fn new(running: &Running, listener: &Listener) -> Result<Self> {
        Self::for_course(Course::read(running.encoding)?, running, listener)
    }

    pub fn for_course(course: Course, running: &Running, listener: &Listener) -> Result<Self> {
        interrupt::watch(listener)?;
        sandbox::raise_open_file_limit();
        Self::in_course(course, running, listener)
    }

    /// For a command that runs no program and shows no progress.
    pub fn only_reading(course: Course) -> Result<Self> {
        let running = Running::without_cache(course.encoding);
        Self::in_course(course, &running, &(Arc::new(|_: Event| {}) as Listener))
    }

    fn in_course(course: Course, running: &Running, listener: &Listener) -> Result<Self> {
        Ok(Self {
            problems: Vec::new(),
            unusable: Vec::new(),
            warnings: Notices::default(),
            course,
            secret: Vec::from_iter(running.cache_folder()),
            scratch: Arc::new(Scratch::new()?),
            running: running.clone(),
            listener: listener.clone(),
        })
    }

    /// Reads all of them. [`Self::keep_only`] then drops those that are not chosen.
    pub fn with_problems(problems: &Problems, running: &Running, listener: &Listener) -> Result<Self> {
        let (session, refused) = Self::with_usable_problems(problems, running, listener)?;
        Refused::into_error(refused).map(|()| session)
    }

    /// Also returns the problems that are refused.
    pub fn with_usable_problems(
        problems: &Problems,
        running: &Running,
        listener: &Listener,
    ) -> Result<(Self, Vec<Refused>)> {
        let mut session = Self::new(running, listener)?;
        let mut refused = session.load(problems)?;
        if !problems.only.is_empty() && session.select(&problems.only).is_ok() {
            let selection = Selection::new(&problems.only)?;
            session.do_without(problems, &mut refused, |problem| !selection.has_problem(problem))?;
        }
        Ok((session, refused))
    }

    /// Returns the problems that are refused.
    pub fn load(&mut self, problems: &Problems) -> Result<Vec<Refused>> {
        self.tell(Event::Busy("reading the problems"));
        let Loaded { problems: loaded, warnings, refused } = problem::load(&self.request(problems))?;
        self.problems = loaded;
        self.warnings.extend(warnings);
        self.secret.extend(
            self.problems.iter().flat_map(Problem::secret_paths).chain(problems.paths.iter().cloned()),
        );
        Ok(refused)
    }

    /// Moves the problems that can be spared from `refused` to `unusable`.
    pub fn do_without(
        &mut self,
        problems: &Problems,
        refused: &mut Vec<Refused>,
        can_spare: impl Fn(&Problem) -> bool,
    ) -> Result<()> {
        if refused.is_empty() {
            return Ok(());
        }
        let request = problem::Request { time_limit: Some(ANY_TIME_LIMIT), ..self.request(problems) };
        let mut readable = problem::load(&request)?.problems;
        refused.retain(|Refused { id, .. }| {
            let blank = || Problem { id: id.clone(), max_score: f64::INFINITY, ..Problem::default() };
            let problem = readable.extract_if(.., |own| own.id == *id).next().unwrap_or_else(blank);
            let is_spared = !id.is_empty() && can_spare(&problem);
            self.unusable.extend(is_spared.then_some(problem));
            !is_spared
        });
        Ok(())
    }

    fn request<'a>(&'a self, problems: &'a Problems) -> problem::Request<'a> {
        let Problems { ref paths, time_limit, memory_limit, .. } = *problems;
        problem::Request {
            paths,
            course: &self.course,
            time_limit,
            memory_limit,
            scratch: &self.scratch,
            needs_tests: true,
        }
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
        self.unusable.clear();
        Ok(())
    }

    pub fn tell(&self, event: Event) {
        (self.listener)(event);
    }

    pub fn hide<'a>(&mut self, paths: impl IntoIterator<Item = &'a PathBuf>) {
        self.secret.extend(paths.into_iter().cloned());
    }

    /// Call [`Self::hide`] first with the folders that may lie among the submissions, but are not submissions.
    /// Without any problem, each student has one submission, which is all their sources.
    pub fn find_class(&mut self, location: &ClassLocation) -> Result<Class> {
        self.tell(Event::Busy("reading the submissions"));
        let ClassLocation { paths, roster, layout, assignment, dates, is_one_student } = *location;
        let others = if assignment.is_some() { self.other_problems_in(paths) } else { Vec::new() };
        let problems = &mut problem_names::of(&Vec::from_iter(
            self.problems.iter().chain(&self.unusable).chain(&others),
        ));
        problems.iter_mut().rev().take(others.len()).for_each(|names| names.is_foreign = true);
        let mut kinds = self.course.languages.file_kinds();
        for mut kind in self.problems.iter().flat_map(|problem| problem.languages.file_kinds()) {
            kind.extensions
                .retain(|extension| kinds.iter().all(|known| !known.extensions.contains(extension)));
            kinds.extend((!kind.extensions.is_empty()).then_some(kind));
        }
        let find = |path: &PathBuf| {
            path.canonicalize().with_context(|| format!("cannot read the submissions in {}", path.display()))
        };
        let real: Vec<_> = paths.iter().map(find).try_collect()?;
        let secret = self.secret.iter().filter_map(|path| path.canonicalize().ok());
        let exclude = &Vec::from_iter(secret.filter(|path| !real.contains(path)));
        let scratch = &self.scratch.fresh_folder()?;
        let encoding = self.course.encoding;
        let kinds = &kinds;
        let terms = assignment.map(|assignment| &assignment.terms);
        let request = submission::Request {
            paths,
            problems,
            kinds,
            roster,
            layout,
            is_one_student,
            terms,
            dates,
            encoding,
            scratch,
            exclude,
        };
        let mut class = submission::discover(&request)?;
        if class.is_sorted_by_assignment && !others.is_empty() {
            // Another assignment's problem must then not claim a file that has its name.
            let problems = &problem_names::of(&Vec::from_iter(self.problems.iter().chain(&self.unusable)));
            class = submission::discover(&submission::Request {
                problems,
                scratch: &self.scratch.fresh_folder()?,
                ..request
            })?;
        }
        class.submissions.retain(|submission| submission.problem < self.problems.len().max(1));
        class.other_attempts.retain(|submission| submission.problem < self.problems.len());
        for submission in class.submissions.iter_mut().chain(&mut class.other_attempts) {
            let Some(problem) = self.problems.get(submission.problem) else { continue };
            let programs = submission.candidates.iter_mut().flat_map(|candidate| &mut candidate.program);
            programs.for_each(|sources| problem.settle_language(sources));
        }
        self.secret.extend(real.into_iter().chain(roster.map(Path::to_owned)));
        self.warnings.extend(std::mem::take(&mut class.notices));
        Ok(class)
    }

    /// The problems of the other assignments that are handed in at this path. Their names keep their files
    /// from being graded for this one. One that cannot be read yet is no reason to stop.
    fn other_problems_in(&self, submissions: &[PathBuf]) -> Vec<Problem> {
        let course = &self.course;
        let scratch = &self.scratch;
        let real =
            |paths: &[PathBuf]| Vec::from_iter(paths.iter().filter_map(|path| path.canonicalize().ok()));
        let here = real(submissions);
        let is_here = |other: &&Assignment| real(&other.submissions).iter().any(|path| here.contains(path));
        let is_own = |path: &&PathBuf| self.secret.contains(path);
        let paths = course
            .assignments
            .iter()
            .filter(is_here)
            .flat_map(|other| &other.problems)
            .filter(|path| !is_own(path));
        let load = |path: &PathBuf| {
            let paths = std::slice::from_ref(path);
            let time_limit = Some(ANY_TIME_LIMIT);
            problem::load(&problem::Request {
                paths,
                course,
                time_limit,
                memory_limit: None,
                scratch,
                needs_tests: true,
            })
            .ok()
        };
        let others = paths.unique().filter_map(load).flat_map(|loaded| loaded.problems);
        others
            .filter(|other| self.problems.iter().all(|own| own.id != other.id))
            .unique_by(|other| other.id.clone())
            .collect()
    }

    pub fn start<'a>(&'a self, languages: impl IntoIterator<Item = &'a Language>) -> Result<Engine> {
        self.tell(Event::Busy("starting the sandbox"));
        let running = &self.running;
        let cache = match running.cache_folder() {
            Some(folder) if !running.no_cache => Cache::open(&folder, running.cache_size),
            _ => Cache::for_one_command(&self.scratch),
        };
        // Not every cluster confines a job to the cores that it was given.
        let allotted = std::env::var("SLURM_CPUS_ON_NODE").ok().and_then(|cpus| cpus.parse().ok());
        let cores = || machine::physical_cores().min(allotted.filter(|cpus| *cpus > 0).unwrap_or(usize::MAX));
        let setup = Setup {
            jobs: running.jobs.unwrap_or_else(cores),
            level: running.sandbox,
            cache,
            scratch: self.scratch.clone(),
            secret: self.secret.iter().cloned().chain(cache::default_folder()).collect(),
            listener: self.listener.clone(),
        };
        // A problem without a reference is proved with an empty script.
        let scripts = self.problems.iter().filter_map(|problem| problem.languages.get(BINARY));
        let engine = Engine::start(setup, languages.into_iter().chain(scripts))?;
        engine.check_sandbox(self.problems.iter().map(|problem| problem.path.as_path()))?;
        Ok(engine)
    }

    /// Ends the engine's work, and returns every notice of the session.
    pub fn finish(&self, engine: &Engine) -> Notices {
        interrupt::yield_if_interrupted();
        let mut notices = self.warnings.clone();
        notices.extend(engine.finish());
        if engine.level() == Level::None {
            notices.push(Notice::new(Name::NoSandbox, "programs ran with no sandbox (--sandbox none)"));
        }
        notices
    }
}
