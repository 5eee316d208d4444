//! [`Reading`]: the problems and the work as they are today, found without running anything.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::model::{File, Problem, Row, Submitted, Test, Unmatched};
use super::setup::Origin;
use crate::course::Dates;
use crate::digest::Digest;
use crate::encoding::Encoding;
use crate::language::sources::{SourceFile, Sources, extension_of};
use crate::people::Student;
use crate::problem::parts::{Part, memcheck};
use crate::problem::{self, Fingerprint};
use crate::source;
use crate::submission::{Candidate, Class, Submission};
use crate::units::{millis, rounded};
use crate::verdict::Verdict;

/// What lies at the paths of one origin. `None` stands for what is gone.
#[derive(Clone, Default)]
pub struct Reading {
    pub origin: Origin,
    pub problems: Option<Vec<Problem>>,
    pub class: Option<HandIns>,
}

#[derive(Clone)]
pub struct HandIns {
    pub students: Vec<Student>,
    /// By student and then by problem: each attempt that may count, the latest first.
    pub work: HashMap<String, HashMap<String, Vec<Work>>>,
    pub dates: BTreeMap<String, Dates>,
    pub unmatched: Vec<Unmatched>,
}

/// What one attempt has for one problem.
#[derive(Clone)]
pub struct Work {
    pub submitted: Submitted,
    pub series: usize,
    /// In the order of the submission's candidates.
    pub programs: Vec<Program>,
}

#[derive(Clone)]
pub struct Program {
    /// Rows store it, so what goes into it must not change.
    pub digest: String,
    files: Vec<ProgramFile>,
}

#[derive(Clone)]
struct ProgramFile {
    name: String,
    digest: Option<String>,
    /// It only came along, and neither the program nor the tests name it.
    is_spare: bool,
}

const NO_PROGRAM: &str = "MISSING";

impl Reading {
    pub fn problem(&self, id: &str) -> Option<&Problem> {
        self.problems.iter().flatten().find(|problem| problem.id == id)
    }

    pub fn work(&self, student: &str, problem: &str) -> Option<&[Work]> {
        self.class.as_ref()?.work.get(student)?.get(problem).map(Vec::as_slice)
    }
}

impl HandIns {
    /// `problems` are those whose indices the submissions have.
    pub fn of(class: &Class, problems: &[problem::Problem]) -> Self {
        let tests: Vec<_> = problems.iter().map(text_of_suites).collect();
        let mut work = HashMap::<_, HashMap<_, Vec<_>>>::new();
        for submission in class.submissions.iter().chain(&class.other_attempts) {
            let own = work.entry(class.students[submission.student].id.clone()).or_default();
            let problem = &problems[submission.problem];
            let found = Work::of(submission, problem, &tests[submission.problem]);
            own.entry(problem.id.clone()).or_default().push(found);
        }
        let dates = class.terms.as_ref().map(|terms| terms.dates.clone()).unwrap_or_default();
        Self { students: class.students.clone(), work, dates, unmatched: class.unmatched.clone() }
    }
}

impl Work {
    fn of(submission: &Submission, problem: &problem::Problem, tests: &[Vec<u8>]) -> Self {
        let programs = submission.candidates.iter().map(|own| Program::of(own, problem, tests)).collect();
        Self { submitted: submission.submitted.clone(), series: submission.series, programs }
    }

    pub fn has_program(&self) -> bool {
        self.programs.iter().any(|program| program.digest != NO_PROGRAM)
    }

    /// Whether grading it would give this row again. No rival can beat an accepted program.
    pub fn was_graded_as(&self, row: &Row) -> bool {
        let Some(counted) = row.programs.first() else { return self.has_files_of(row) };
        let today: BTreeSet<_> = self.programs.iter().map(|program| &program.digest).collect();
        row.grading.verdict == Verdict::Ac && today.contains(counted)
            || today == row.programs.iter().collect()
    }

    /// Before version 1.2 a row had only its files, among them notes that no program has now.
    fn has_files_of(&self, row: &Row) -> bool {
        let stored = &row.grading.files;
        let today = || self.programs.iter().flat_map(|program| &program.files);
        let is_same = |own: &ProgramFile, file: &File| own.digest.as_ref() == Some(&file.source);
        let was_graded = |program: &Program| {
            let mut files = program.files.iter().filter(|own| !own.is_spare);
            program.files.is_empty() == stored.is_empty()
                && files.all(|own| stored.iter().any(|file| is_same(own, file)))
        };
        let is_source = |file: &&File| {
            today().any(|own| !own.is_spare && extension_of(&own.name) == extension_of(&file.name))
        };
        self.programs.iter().any(was_graded)
            && stored.iter().filter(is_source).all(|file| today().any(|own| is_same(own, file)))
    }
}

impl Program {
    /// `tests` are the files of the problem's suites.
    fn of(candidate: &Candidate, problem: &problem::Problem, tests: &[Vec<u8>]) -> Self {
        let sources = match &candidate.program {
            Ok(sources) => sources,
            Err(fault) => return Self { digest: fault.verdict().code().into(), files: Vec::new() },
        };
        let is_named = |name: &str| {
            let name = name.rsplit('/').next().unwrap_or(name);
            tests.iter().any(|text| memchr::memmem::find(text, name.as_bytes()).is_some())
        };
        let file = |file: &SourceFile| ProgramFile {
            name: file.name.clone(),
            digest: Digest::of_file(&file.path).ok().map(|digest| digest.to_string()),
            is_spare: candidate.spare_data.contains(&file.name) && !is_named(&file.name),
        };
        let files: Vec<_> = sources.files.iter().map(file).collect();
        // A spare file in a higher folder changes the names within the program, but not those in the hand-in.
        let in_hand_in = |name: &String| format!("{}{name}", candidate.folder);
        let used = files.iter().filter(|own| !own.is_spare).map(|own| (in_hand_in(&own.name), &own.digest));
        let facts = (&sources.language, sources.entry.as_ref().map(in_hand_in), BTreeMap::from_iter(used));
        let digest = match deciding_encoding(sources, problem) {
            Some(encoding) => Digest::of(&(facts, encoding)),
            None => Digest::of(&facts),
        };
        Self { digest: digest.to_string(), files }
    }

    pub fn is_spare(&self, name: &str) -> bool {
        self.files.iter().any(|own| own.is_spare && own.name == name)
    }
}

/// The stated encoding, if it makes other code of these bytes than the guess would.
fn deciding_encoding(sources: &Sources, problem: &problem::Problem) -> Option<Encoding> {
    let stated = problem.encoding?;
    let language = problem.languages.get(&sources.language)?;
    let code = sources.files.iter().filter(|file| language.has_code(&file.name));
    let mut contents = code.filter_map(|file| std::fs::read(&file.path).ok());
    let differs =
        |bytes: Vec<u8>| source::decode(&bytes, Some(stated)).text != source::decode(&bytes, None).text;
    contents.any(differs).then_some(stated)
}

fn text_of_suites(problem: &problem::Problem) -> Vec<Vec<u8>> {
    let files = problem.parts.iter().flat_map(Part::files);
    let commands =
        problem.parts.iter().filter_map(Part::as_suite).map(|suite| suite.harness.run.clone().into_bytes());
    files.filter_map(|file| std::fs::read(&file.path).ok()).chain(commands).collect()
}

impl Problem {
    /// As far as its files say. A limit that only a run would settle is 0, and a suite's cases are not listed.
    pub fn stated(problem: &problem::Problem) -> Self {
        let Fingerprint { problem: fingerprint, languages } = problem.fingerprint().clone();
        let test = |test: &problem::Test| Test {
            name: test.name.clone(),
            group: test.group.clone(),
            ..Test::default()
        };
        let tests = problem.tests.iter().filter(|test| test.visible).map(|test| &test.name);
        let suites =
            problem.parts.iter().filter_map(Part::as_suite).filter(|own| own.is_visible).map(|own| &own.name);
        Self {
            id: problem.id.clone(),
            name: problem.name.clone(),
            path: std::path::absolute(&problem.path).unwrap_or_default().display().to_string(),
            time_limit_ms: problem.time_limit.map_or(0, |limit| millis(limit).round() as u64),
            memory_limit_kib: problem.memory_limit.as_kib(),
            output_limit_kib: problem.output_limit.map_or(0, |limit| limit.as_kib()),
            max_score: rounded(problem.max_score),
            manual: problem.manual.clone(),
            time_factor: problem.time_factor.clone(),
            fingerprint,
            language_fingerprints: languages,
            stated_visible: tests.chain(suites).cloned().collect(),
            faults: Vec::new(),
            tests: problem.tests.iter().map(test).collect(),
        }
    }

    /// Hides the tests that the problem has stopped showing. Returns whether there were any.
    pub(super) fn hide_as(&mut self, today: &Self) -> bool {
        // A manifest with a mistake says nothing.
        let hidden = self
            .stated_visible
            .extract_if(.., |name| !today.fingerprint.is_empty() && !today.stated_visible.contains(name));
        let hidden: BTreeSet<_> = hidden.collect();
        for test in &mut self.tests {
            let repeated = test.name.strip_prefix(memcheck::NAME).and_then(|rest| rest.strip_prefix('/'));
            let name = if test.is_case { &test.group } else { repeated.unwrap_or(&test.name) };
            test.visible &= !hidden.contains(name);
        }
        !hidden.is_empty()
    }

    /// Whether the row was graded on the problem as it is here. A fingerprint of an older version cannot be
    /// compared, so such a row stands if all that its report `stored` of the problem is as it is here.
    pub fn was_used_for(&self, row: &Row, stored: &Self) -> bool {
        let grading = &row.grading;
        if Fingerprint::is_comparable(&grading.fingerprint) {
            let is_same = |(id, own): (&String, &String)| self.language_fingerprints.get(id) == Some(own);
            return self.fingerprint == grading.fingerprint
                && grading.language_fingerprints.iter().all(is_same);
        }
        let lists_cases = self.tests.iter().any(|test| test.is_case);
        let facts = |own: &Self| {
            let tests = own
                .tests
                .iter()
                .filter(|test| (lists_cases || !test.is_case) && test.group != memcheck::NAME);
            let factor = grading.language.as_ref().and_then(|id| own.time_factor.get(id).copied());
            (Vec::from_iter(tests.map(|test| test.name.clone())), own.memory_limit_kib, factor)
        };
        grading.fingerprint == stored.fingerprint
            && grading.max_score == self.max_score
            && facts(stored) == facts(self)
            && [0, stored.time_limit_ms].contains(&self.time_limit_ms)
            && [0, stored.output_limit_kib].contains(&self.output_limit_kib)
    }
}
