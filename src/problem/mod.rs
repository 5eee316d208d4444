//! [`Problem`]: all that is needed to grade a problem, whichever format it was read from.

mod admission;
mod command;
mod edit;
mod expectation;
mod folders;
mod groups;
mod kattis;
mod load;
mod manifest;
mod native;
mod package;
mod places;
mod polygon;
mod program;
mod suite;
mod test;
mod test_files;

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::admission::Admission;
pub use self::command::{Command, Exit, Shell, Text};
pub use self::edit::set_time_limit;
pub use self::expectation::{Bound, Expectation, Rule, Solution};
pub use self::folders::files_below;
pub use self::groups::{Aggregate, CustomGrading, DEFAULT_POINTS, Group, Member, VerdictRule};
pub use self::load::{Loaded, Refused, Request, load};
pub use self::manifest::Manifest;
pub use self::program::{Code, Program};
pub use self::suite::{Cases, Listed, Listing, Suite};
use self::test::is_sample;
pub use self::test::{Call, CreditRule, Origin, Test};
use crate::course::Course;
use crate::encoding::Encoding;
use crate::language::sources::{BINARY, SourceFile, Sources};
use crate::language::suite::Harness;
use crate::language::{BuildLimits, Language, Languages, OwnBuild};
use crate::units::Size;

const MANIFEST: &str = "problem.toml";

const DEFAULT_MEMORY_LIMIT: Size = Size::mib(256);

/// How many names a message lists.
const LISTED: usize = 5;

/// It serializes with its files by content and without paths, so that its digest is the same on every machine.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Problem {
    pub id: String,
    pub name: String,
    pub aliases: Vec<String>,
    /// The folder or zip that it was read from.
    #[serde(skip)]
    pub path: PathBuf,
    /// Where its manifest is, or would be; `None` for a package.
    #[serde(skip)]
    pub manifest: Option<PathBuf>,
    /// `None` if it is to be derived from the solutions, by `time_rule`.
    pub time_limit: Option<Duration>,
    pub time_rule: TimeRule,
    pub time_factor: BTreeMap<String, f64>,
    pub memory_limit: Size,
    /// `None` for the default, which grows with the answers.
    pub output_limit: Option<Size>,
    pub build_limits: BuildLimits,
    /// If set, a submission is a tree of files that this builds.
    pub build: Option<OwnBuild>,
    pub languages: Languages,
    /// The stated encoding of sources that are not Unicode.
    pub encoding: Option<Encoding>,
    /// Per language, the files that are built with each submission.
    pub supplied: BTreeMap<String, Vec<SourceFile>>,
    /// Globs of the files that are a student's program. Without any, the grader works that out.
    pub hand_in: Vec<String>,
    /// What students were given.
    pub starter: Vec<SourceFile>,
    pub admission: Admission,
    pub judging: Judging,
    /// Whether a BOM, CRLF and UTF-16 are taken out of the test files.
    pub cleans_inputs: bool,
    /// In the order in which they are run and shown.
    pub tests: Vec<Test>,
    pub suites: Vec<Suite>,
    /// The same problem with its suites' cases among its tests, once the reference has been run to list them.
    #[serde(skip)]
    pub with_cases: OnceLock<Box<Self>>,
    pub scoring: Group,
    /// A package's own program for the groups that have `custom` grading.
    pub grader: Option<Program>,
    pub max_score: f64,
    pub references: Vec<Program>,
    pub validators: Vec<Program>,
    /// A generator whose arguments hold `{size}` and `{seed}`, for finding counterexamples.
    pub stress: Option<Call>,
    /// Solutions that this machine cannot run are left out, so the list must not be hashed.
    #[serde(skip)]
    pub solutions: Vec<Solution>,
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// How a time limit should relate to the solutions' times.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct TimeRule {
    /// The limit is at least this many times the slowest accepted run.
    pub above_accepted: f64,
    /// Too-slow solutions take at least this many times the limit.
    pub below_too_slow: f64,
    /// A derived limit is a multiple of this.
    pub resolution: Duration,
}

impl Default for TimeRule {
    fn default() -> Self {
        Self { above_accepted: 2.0, below_too_slow: 1.5, resolution: Duration::from_secs(1) }
    }
}

/// How a submission is run and its output judged. With neither program, each test's comparison decides.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Judging {
    pub interactor: Option<Program>,
    /// After an interactor, it judges what the interactor wrote.
    pub checker: Option<Program>,
    pub protocol: Protocol,
    /// How many more times the checker or interactor may ask for the submission to be run.
    pub extra_passes: usize,
    /// How long the checker or interactor may take; `None` for the default.
    pub jury_time: Option<Duration>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub lines_per_case: Option<NonZeroU64>,
}

/// The convention by which a checker or interactor is called, and answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    Cms,
}

/// A problem without `[build]` or suites hashes as it did before there were any, so that its stored rows stay fresh.
#[derive(Serialize)]
struct Rules<'a, T> {
    rules: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    build: &'a Option<OwnBuild>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    suites: Vec<&'a Harness>,
}

impl Problem {
    /// A problem with every default and no tests, for a reader to fill in.
    fn new(id: String, path: PathBuf, course: &Course) -> Self {
        Self {
            name: id.clone(),
            id,
            path,
            memory_limit: DEFAULT_MEMORY_LIMIT,
            languages: course.languages.clone(),
            encoding: course.encoding,
            cleans_inputs: true,
            max_score: DEFAULT_POINTS,
            ..Self::default()
        }
    }

    /// Warns of these names, if there are any.
    fn warn_of(&mut self, remark: &str, names: &[String]) {
        if !names.is_empty() {
            self.warnings.push(format!("{remark}: {}", crate::text::list(names, LISTED)));
        }
    }

    /// What can change a mark besides the tests and the limits. Every field is named, so that a new one
    /// cannot be left out by mistake.
    pub fn rules(&self) -> impl Serialize {
        #[rustfmt::skip]
        let Self {
            time_factor, build_limits, build, languages, supplied, admission, judging, scoring, grader, suites,
            // These affect a mark only through the tests and the limits, which are hashed separately.
            tests: _, with_cases: _, references: _, solutions: _, cleans_inputs: _,
            time_limit: _, time_rule: _, memory_limit: _, output_limit: _, max_score: _,
            // This is part of how a hand-in is read, like the choice among its files.
            encoding: _, hand_in: _, starter: _,
            // These change no mark.
            id: _, name: _, aliases: _, path: _, manifest: _, validators: _, stress: _, warnings: _,
        } = self;
        let rules = (time_factor, build_limits, languages, supplied, admission, judging, scoring, grader);
        Rules { rules, build, suites: suites.iter().map(|suite| &suite.harness).collect() }
    }

    /// The generator of each generated test.
    pub fn generators(&self) -> impl Iterator<Item = &Program> {
        self.tests.iter().filter_map(|test| match &test.input {
            Origin::Generated(call) => Some(&call.program),
            Origin::File(_) | Origin::Written(_) => None,
        })
    }

    /// The programs that grading needs.
    pub fn jury_programs(&self) -> impl Iterator<Item = &Program> {
        // Without a time limit, these solutions set one.
        let sets_limit =
            |expected: &Expectation| self.time_limit.is_none() && expected.bound == Some(Bound::MustPass);
        let timed = self.solutions.iter().filter(move |solution| sets_limit(&solution.expected));
        let judging = self.judging.interactor.iter().chain(&self.judging.checker).chain(&self.grader);
        let timed = timed.map(|solution| &solution.program);
        judging.chain(&self.references).chain(self.generators()).chain(timed)
    }

    pub fn supplied_for(&self, language: &str) -> &[SourceFile] {
        self.supplied.get(language).map_or(&[], Vec::as_slice)
    }

    /// Whether every program finds this file in its working folder.
    fn supplies(&self, name: &str) -> bool {
        let built = self.build.iter().flat_map(|build| &build.supplied);
        self.supplied.values().flatten().chain(built).any(|file| file.name == name)
    }

    pub fn time_factor_of(&self, code: &Code) -> f64 {
        code.sources().and_then(|sources| self.time_factor.get(&sources.language)).copied().unwrap_or(1.0)
    }

    /// The language that runs this code. Built-ins are ready executables.
    pub fn language_of(&self, code: &Code) -> Result<&Language, String> {
        match code.sources() {
            Some(sources) => self.languages.running(sources),
            None => self.languages.get(BINARY).ok_or("there is no language `binary`".into()),
        }
    }

    /// Whether one of its references is the same code.
    pub fn is_reference(&self, code: &Code) -> bool {
        self.references.iter().any(|reference| reference.code == *code)
    }

    /// Why no counterexample can be searched for, if none can.
    pub fn lacks_for_stress(&self) -> Option<&'static str> {
        if self.stress.is_none() {
            return Some(
                "its manifest needs a `generator`, and `stress` arguments such as \"{size} {seed}\"",
            );
        }
        if self.plain_test().is_none() {
            return Some("it needs a test that has only an input and an answer");
        }
        self.references.is_empty().then_some("its manifest needs a `reference`")
    }

    /// The test whose settings a generated input takes.
    pub fn plain_test(&self) -> Option<&Test> {
        self.tests.iter().rfind(|test| test.is_plain() && test.is_first_run())
    }

    /// With their indices, the tests that are neither cases nor second runs under the memory checks.
    pub fn first_runs(&self) -> impl Iterator<Item = (usize, &Test)> + Clone {
        self.tests.iter().enumerate().filter(|(_, test)| test.is_first_run())
    }

    /// With their indices, the tests that the time limit is for: the first runs and the cases.
    pub fn timed_tests(&self) -> impl Iterator<Item = (usize, &Test)> + Clone {
        self.tests.iter().enumerate().filter(|(_, test)| test.repeats.is_none())
    }

    /// `[build]`, if it makes this code. A reference that is one file needs no Makefile of its own.
    pub fn build_for(&self, code: &Code) -> Option<&OwnBuild> {
        let is_one_file = matches!(code, Code::Sources(sources) if sources.entry.is_some());
        let stands_alone =
            |build: &&OwnBuild| is_one_file && build.supplied.is_empty() && self.is_reference(code);
        code.sources().and(self.build.as_ref().filter(|build| !stands_alone(build)))
    }

    /// Whether the reference of this name is among the solutions too.
    pub fn is_filed(&self, reference: &str) -> bool {
        let reference = self.references.iter().find(|program| program.name == reference);
        reference.is_some_and(|reference| self.solutions.iter().any(|own| own.program.code == reference.code))
    }

    /// Gives a submission the language that its extension has in this problem, which may not be the course's.
    pub fn settle_language(&self, sources: &mut Sources) {
        let found = self.languages.get(&sources.language);
        let source =
            sources.files.iter().find(|file| found.is_some_and(|language| language.has_source(&file.name)));
        if let Some(language) = source.and_then(|file| self.languages.of_file(&file.name)) {
            sources.language = language.id.clone();
        }
    }

    /// The languages of all the problem's own programs.
    pub fn all_languages(&self) -> Vec<&Language> {
        let solutions = self.solutions.iter().map(|solution| &solution.program);
        let programs = self.jury_programs().chain(self.stress_programs()).chain(solutions);
        self.languages_of(programs.map(|program| &program.code))
    }

    /// The languages that are needed to build and run this code. One that is not defined is left out.
    pub fn languages_of<'c>(&self, codes: impl IntoIterator<Item = &'c Code>) -> Vec<&Language> {
        let mut languages = Vec::from_iter(self.suites.iter().flat_map(|suite| &suite.harness.tools));
        for code in codes {
            languages.extend(self.language_of(code));
            // For a suite, even a reference of one file is built by `[build]`.
            let build = if self.suites.is_empty() { self.build_for(code) } else { self.build.as_ref() };
            if let (Some(build), Some(sources)) = (build, code.sources()) {
                languages.extend(build.languages_for(sources, &self.languages));
            }
        }
        languages
    }

    pub fn stress_programs(&self) -> impl Iterator<Item = &Program> {
        self.validators.iter().chain(self.stress.as_ref().map(|call| &call.program))
    }

    /// The problem's folder, the folders that hold its tests, and each test file that is a link.
    pub fn secret_paths(&self) -> BTreeSet<PathBuf> {
        let place = |file: &Path| if file.is_symlink() { file.into() } else { file.with_file_name("") };
        let files =
            self.tests.iter().flat_map(|test| test.input_file().into_iter().chain(test.answer_files()));
        files.map(place).chain([self.path.clone()]).collect()
    }
}
