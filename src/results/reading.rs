//! [`Reading`]: the problems and the work as they are today, found without running anything.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::model::{Problem, Row, Submitted, Test, Unmatched};
use super::setup::Origin;
use crate::course::Dates;
use crate::digest::Digest;
use crate::people::Student;
use crate::problem::{self, Fingerprint, parts::memcheck};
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
    /// The digest of each file.
    sources: BTreeSet<String>,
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
        let mut work = HashMap::<_, HashMap<_, Vec<_>>>::new();
        for submission in class.submissions.iter().chain(&class.other_attempts) {
            let own = work.entry(class.students[submission.student].id.clone()).or_default();
            own.entry(problems[submission.problem].id.clone()).or_default().push(Work::of(submission));
        }
        let dates = class.terms.as_ref().map(|terms| terms.dates.clone()).unwrap_or_default();
        Self { students: class.students.clone(), work, dates, unmatched: class.unmatched.clone() }
    }
}

impl Work {
    fn of(submission: &Submission) -> Self {
        let programs = submission.candidates.iter().map(Program::of).collect();
        Self { submitted: submission.submitted.clone(), series: submission.series, programs }
    }

    pub fn has_program(&self) -> bool {
        self.programs.iter().any(|program| program.digest != NO_PROGRAM)
    }

    /// Whether grading it would give this row again. No rival can beat an accepted program.
    pub fn was_graded_as(&self, row: &Row) -> bool {
        let is_accepted = row.grading.verdict == Verdict::Ac;
        let Some(counted) = row.programs.first() else {
            // Before version 1.2 a row had only its files.
            let files: BTreeSet<_> = row.grading.files.iter().map(|file| file.source.clone()).collect();
            let is_there = |file: &String| self.programs.iter().any(|own| own.sources.contains(file));
            let has_no_more = is_accepted || self.programs.iter().any(|own| own.sources.is_subset(&files));
            return files.iter().all(is_there) && has_no_more;
        };
        let today: BTreeSet<_> = self.programs.iter().map(|program| &program.digest).collect();
        is_accepted && today.contains(counted) || today == row.programs.iter().collect()
    }
}

impl Program {
    fn of(candidate: &Candidate) -> Self {
        let sources = match &candidate.program {
            Ok(sources) => sources,
            Err(fault) => return Self { digest: fault.verdict().code().into(), sources: BTreeSet::new() },
        };
        let digests =
            sources.files.iter().map(|file| Digest::of_file(&file.path).ok().map(|own| own.to_string()));
        let files = BTreeMap::from_iter(sources.files.iter().map(|file| &file.name).zip(digests));
        let digest = Digest::of(&(&sources.language, &sources.entry, &files)).to_string();
        Self { digest, sources: files.into_values().flatten().collect() }
    }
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
        Self {
            id: problem.id.clone(),
            name: problem.name.clone(),
            path: std::path::absolute(&problem.path).unwrap_or_default().display().to_string(),
            time_limit_ms: problem.time_limit.map_or(0, |limit| millis(limit).round() as u64),
            memory_limit_kib: problem.memory_limit.as_kib(),
            output_limit_kib: problem.output_limit.map_or(0, |limit| limit.as_kib()),
            max_score: rounded(problem.max_score),
            time_factor: problem.time_factor.clone(),
            fingerprint,
            language_fingerprints: languages,
            faults: Vec::new(),
            tests: problem.tests.iter().map(test).collect(),
        }
    }

    /// Whether the row was graded on the problem as it is here. A fingerprint of an older version cannot be
    /// compared, so such a row stands if all that its report `stored` of the problem is as it is here.
    pub fn was_used_for(&self, row: &Row, stored: &Self) -> bool {
        let grading = &row.grading;
        if Fingerprint::is_current(&grading.fingerprint) {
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
