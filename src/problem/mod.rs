//! [`Problem`]: all that is needed to grade a problem, whichever format it was read from.

mod admission;
mod arguments;
mod command;
mod edit;
mod expectation;
mod facts;
mod fingerprint;
mod folders;
mod graded;
pub mod handout;
mod item;
mod kattis;
mod load;
mod manifest;
mod native;
mod new_tests;
mod own_code;
mod package;
pub mod parts;
mod paths;
mod places;
mod polygon;
mod prepared;
mod program;
mod reader;
pub mod recipes;
mod test;
mod test_files;
mod tools;
mod values;

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use serde::Serialize;

use self::admission::Admission;
pub use self::command::{Command, Text};
pub use self::edit::set_time_limit;
pub use self::expectation::{Bound, Expectation, Rule, Solution};
pub use self::fingerprint::Fingerprint;
pub use self::folders::files_below;
pub use self::graded::Graded;
pub use self::item::Item;
pub use self::load::{Loaded, Refused, Request, load};
pub use self::manifest::Manifest;
pub use self::new_tests::{NEW_TESTS_FOLDER, NewTest, Placement};
use self::parts::Part;
pub use self::prepared::{Prepared, Subject, TIME_WITHOUT_LIMIT};
pub use self::program::{Code, Program};
use self::test::is_sample;
pub use self::test::{Call, Origin, Test};
pub use self::tools::Tool;
use crate::builtin::{self, SetterTools};
use crate::course::{Course, ManualPart};
use crate::encoding::Encoding;
use crate::judge::{Prompts, Protocol};
use crate::language::sources::{BINARY, SourceFile, Sources};
use crate::language::{BuildLimits, Language, Languages, OwnBuild};
use crate::notice::{Name, Notice, Notices};
use crate::score::{DEFAULT_POINTS, Group};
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
    /// Tests call the program `./PROGRAM`.
    pub program: String,
    /// The folder or zip that it was read from.
    #[serde(skip)]
    pub path: PathBuf,
    /// Where its files are, which for a zip is a temporary folder.
    #[serde(skip)]
    pub folder: PathBuf,
    /// Set if it was read from a handout, which has no reference.
    #[serde(skip)]
    pub handout: Option<handout::Known>,
    /// Where its manifest is, or would be; `None` for a package.
    #[serde(skip)]
    pub manifest: Option<PathBuf>,
    /// `None` if it is to be derived from the solutions, by `time_rule`.
    pub time_limit: Option<Duration>,
    /// For each item that states none of its own. `None` for the default.
    pub wall_limit: Option<Duration>,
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
    /// The files that every test gets. Each test holds them too.
    pub files: Vec<SourceFile>,
    pub admission: Admission,
    pub judging: Judging,
    /// Whether a BOM, CRLF and UTF-16 are taken out of the test files.
    pub cleans_inputs: bool,
    /// The kinds of check that it makes, in the order in which they are shown.
    pub parts: Vec<Part>,
    /// Those with an input and an answer, in the order in which they are run and shown.
    pub tests: Vec<Test>,
    /// How those add up. Each other part adds a group of its own when it is prepared.
    pub scoring: Group,
    /// `None` if no test can be added to it.
    #[serde(skip)]
    pub placement: Option<Placement>,
    /// A package's own program for the groups that have `custom` grading.
    pub grader: Option<Program>,
    /// Without the manual parts.
    pub max_score: f64,
    /// The cells of its notebook that are marked by hand.
    #[serde(skip)]
    pub manual: Vec<ManualPart>,
    pub references: Vec<Program>,
    pub validators: Vec<Program>,
    /// A generator whose arguments hold `{size}` and `{seed}`, for finding counterexamples.
    pub stress: Option<Call>,
    /// Solutions that this machine cannot run are left out, so the list must not be hashed.
    #[serde(skip)]
    pub solutions: Vec<Solution>,
    #[serde(skip)]
    pub warnings: Notices,
    #[serde(skip)]
    pub fingerprint: OnceLock<Fingerprint>,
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
    pub prompts: Option<Prompts>,
    pub lines_per_case: Option<NonZeroU64>,
}

impl Problem {
    /// A problem with every default and no tests, for a reader to fill in.
    fn new(id: String, path: PathBuf, course: &Course) -> Self {
        Self {
            name: id.clone(),
            program: id.clone(),
            id,
            folder: path.clone(),
            path,
            memory_limit: DEFAULT_MEMORY_LIMIT,
            languages: course.languages.clone(),
            encoding: course.encoding,
            cleans_inputs: true,
            max_score: DEFAULT_POINTS,
            ..Self::default()
        }
    }

    fn warn(&mut self, name: Name, text: impl Into<String>) {
        self.warnings.push(Notice::new(name, text));
    }

    /// Warns of these names, if there are any.
    fn warn_of(&mut self, name: Name, remark: &str, names: &[String]) {
        if !names.is_empty() {
            self.warn(name, format!("{remark}: {}", crate::text::list(names, LISTED)));
        }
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

    /// The files that are built with a program in this language, whether or not `[build]` makes it.
    pub fn built_with(&self, language: &str) -> &[SourceFile] {
        self.build.as_ref().map_or(self.supplied_for(language), |build| &build.supplied)
    }

    /// The files that are built with a program, in whichever language.
    fn all_supplied(&self) -> impl Iterator<Item = &SourceFile> {
        let built = self.build.iter().flat_map(|build| &build.supplied);
        self.supplied.values().flatten().chain(built)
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
        self.tests
            .iter()
            .rfind(|test| test.is_plain() && (test.command.is_none() || test.files.len() == self.files.len()))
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
        let mut languages = Vec::from_iter(self.parts.iter().flat_map(Part::tools));
        for code in codes {
            languages.extend(self.language_of(code));
            if let Some(build) = &self.build
                && let Some(sources) = code.sources()
            {
                languages.extend(build.languages_for(sources, &self.languages));
            }
        }
        languages
    }

    pub fn stress_programs(&self) -> impl Iterator<Item = &Program> {
        self.validators.iter().chain(self.stress.as_ref().map(|call| &call.program))
    }

    /// The built-in problem that the manifest names as its validator or reference, if it counts cases as that does.
    pub fn setter_tools(&self) -> Option<&'static SetterTools> {
        let found =
            self.validators.iter().chain(&self.references).find_map(|program| match program.code {
                Code::SetterTools(name) => builtin::setter_tools(name),
                Code::Solver(name) => builtin::setter_tools(builtin::solver(name)?.setter_tools),
                Code::Sources(_) | Code::Scripted(_) => None,
            })?;
        (self.judging.lines_per_case?.get() == found.lines_per_case).then_some(found)
    }

    /// The problem's folder, the folders that hold its tests, and each test file that is a link.
    pub fn secret_paths(&self) -> BTreeSet<PathBuf> {
        let place = |file: &Path| if file.is_symlink() { file.into() } else { file.with_file_name("") };
        let files =
            self.tests.iter().flat_map(|test| test.input_file().into_iter().chain(test.answer_files()));
        files.map(place).chain([self.path.clone()]).collect()
    }
}
