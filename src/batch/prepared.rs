//! [`Prepared`]: a problem made ready to judge, with its programs built and its tests made and checked.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;
use parking_lot::Mutex;

use super::Graded;
use crate::data::Data;
use crate::digest::Digest;
use crate::fault::Fault;
use crate::judge::{Invocation, JuryCall, Kind, Limits, RunSpec, TestSpec};
use crate::language::Executable;
use crate::problem::{Code, Judging, Problem, Test};
use crate::score::Outcome;
use crate::units::Size;

/// The time that a solution gets while the limit is still to be derived.
pub const TIME_WITHOUT_LIMIT: Duration = Duration::from_secs(60);
const GENEROUS_MEMORY: Size = Size::mib(2048);
const GENEROUS_OUTPUT: Size = Size::mib(1024);

pub struct Prepared<'a> {
    pub problem: &'a Problem,
    pub limits: Limits,
    /// One for each of the problem's tests. A fault makes that test JE for everyone.
    pub tests: Vec<Result<TestSpec, Fault>>,
    /// For each test, the first that equals it. Packages share tests between groups, and one run serves them all.
    pub(super) first_alike: Vec<usize>,
    /// How the references did.
    pub references: Vec<Graded>,
    pub(super) checker: Option<Executable>,
    pub(super) interactor: Option<Executable>,
    pub(super) grader: Option<Executable>,
    /// What the grader has answered. Most students get the same few lists of verdicts.
    pub(super) graded_groups: Mutex<HashMap<Digest, Result<Outcome, Fault>>>,
    /// Why nothing at all can be judged.
    pub(super) fault: Option<Fault>,
}

impl Prepared<'_> {
    pub fn limits_for(&self, code: &Code) -> Limits {
        Limits { time: self.limits.time.mul_f64(self.problem.time_factor_of(code)), ..self.limits }
    }

    /// For the problem's own solvers, which should finish even if the limits are set too low.
    pub fn generous_limits(&self) -> Limits {
        let Limits { memory, output, .. } = self.limits;
        let time = self.problem.time_limit.map(|limit| (limit * 10).max(Duration::from_secs(20)));
        let time = time.unwrap_or(TIME_WITHOUT_LIMIT);
        Limits { time, memory: memory.max(GENEROUS_MEMORY), output: output.max(GENEROUS_OUTPUT) }
    }

    /// How the problem has `test` run and judged on this input. The answer is left empty.
    pub(super) fn test_spec(&self, test: &Test, input: Data) -> Result<TestSpec> {
        let judging = &self.problem.judging;
        let Judging { protocol, extra_passes, jury_time: time, lines_per_case, .. } = *judging;
        let call = JuryCall { protocol, args: test.checker_args.clone(), time, extra_passes };
        let kind = match (&judging.interactor, &judging.checker) {
            (Some(_), _) => Kind::Interactive(call),
            (None, Some(_)) => Kind::Checked(call),
            (None, None) => Kind::Compared { comparison: test.comparison, lines_per_case },
        };
        let files = test.files.iter().map(|file| Ok((file.name.clone(), Data::of_file(&file.path)?)));
        let files = files.collect::<Result<_>>()?;
        let (input_file, output_file) = (judging.input_file.clone(), judging.output_file.clone());
        let invocation = Invocation { args: test.args.clone(), input, input_file, output_file, files };
        Ok(TestSpec { invocation, answer: Data::default(), kind })
    }

    pub(super) fn run_spec<'t>(&'t self, test: &'t TestSpec, limits: Limits) -> RunSpec<'t> {
        RunSpec { test, limits, checker: self.checker.as_ref(), interactor: self.interactor.as_ref() }
    }

    /// Changes with whatever could change a mark, and is the same on every machine.
    pub fn fingerprint(&self) -> Digest {
        let tests = self.problem.tests.iter().zip(&self.tests);
        let tests: Vec<_> = tests.map(|(test, spec)| (&test.name, test.credit, spec.as_ref().ok())).collect();
        Digest::of(&(tests, self.limits, self.problem.rules()))
    }

    /// The fingerprint as version 1.0 took it, so that the rows of its reports do not all pass for stale.
    pub fn fingerprint_of_1_0(&self) -> Digest {
        let (problem, judging) = (self.problem, &self.problem.judging);
        let key = |test: &Test, TestSpec { invocation, answer, .. }: &TestSpec| {
            let Invocation { input, files, .. } = invocation;
            Digest::of(&(input, answer, test.comparison, &test.args, &test.checker_args, files))
        };
        let tests = problem.tests.iter().zip(&self.tests);
        let tests = tests
            .map(|(test, spec)| (&test.name, test.credit, spec.as_ref().ok().map(|spec| key(test, spec))));
        let jury =
            judging.checker.iter().chain(&judging.interactor).filter_map(|program| program.code.sources());
        let languages = problem.languages.as_in_1_0();
        let supplied = languages.iter().flat_map(|language| problem.supplied_for(&language.id));
        let files = jury.flat_map(|sources| &sources.files).chain(supplied);
        let calling = (judging.protocol, judging.extra_passes, judging.jury_time);
        let streams = (&judging.input_file, &judging.output_file, judging.lines_per_case);
        let rules = (self.limits, &problem.time_factor, &problem.scoring, &problem.admission);
        Digest::of(&(Vec::from_iter(tests), Vec::from_iter(files), calling, streams, rules, languages))
    }
}
