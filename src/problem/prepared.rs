//! [`Prepared`]: a problem made ready to judge, with its programs built and its tests made and checked.

use std::collections::HashMap;
use std::ops::Range;
use std::time::Duration;

use parking_lot::Mutex;

use super::parts::Part;
use super::{Code, Graded, Item, Judging, Problem, Test};
use crate::data::Data;
use crate::digest::Digest;
use crate::fault::Fault;
use crate::judge::{CommandLine, Expected, Invocation, JuryCall, Kind, Limits, RunSpec, TestSpec, WallLimit};
use crate::language::Executable;
use crate::score::{Group, Outcome};
use crate::units::Size;

/// The time that a solution gets while the limit is still to be derived.
pub const TIME_WITHOUT_LIMIT: Duration = Duration::from_secs(60);
const GENEROUS_MEMORY: Size = Size::mib(2048);
const GENEROUS_OUTPUT: Size = Size::mib(1024);

pub struct Prepared<'a> {
    pub problem: &'a Problem,
    pub limits: Limits,
    /// One for each of the problem's tests. A fault says why it could not be made.
    pub tests: Vec<Result<TestSpec, Fault>>,
    /// Each of the problem's parts, with the place of its items among `items`.
    pub parts: Vec<(&'a Part, Range<usize>)>,
    /// The tests come first, so that each has the index here that it has in the problem.
    pub items: Vec<Item>,
    /// How the items add up.
    pub scoring: Group,
    /// By the item's name, how long the reference sleeps or waits there.
    pub waits: HashMap<String, Duration>,
    /// How the references did.
    pub references: Vec<Graded>,
    pub checker: Option<Executable>,
    pub interactor: Option<Executable>,
    pub grader: Option<Executable>,
    /// What the grader has answered. Most students get the same few lists of verdicts.
    pub graded_groups: Mutex<HashMap<Digest, Result<Outcome, Fault>>>,
    /// Why nothing at all can be judged.
    pub fault: Option<Fault>,
}

/// A program to grade, on a problem and under limits.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub prepared: &'a Prepared<'a>,
    pub code: &'a Code,
    pub limits: Limits,
    /// The indices of the items to run, in rising order. `None` for all.
    pub only: Option<&'a [usize]>,
}

impl<'a> Subject<'a> {
    /// On every item, under the problem's own limits.
    pub fn new(prepared: &'a Prepared<'a>, code: &'a Code) -> Self {
        Self { prepared, code, limits: prepared.limits_for(code), only: None }
    }
}

impl Prepared<'_> {
    pub fn limits_for(&self, code: &Code) -> Limits {
        let problem = self.problem;
        // A solution is filed under its verdict, and a package's own grader may give points by the verdict.
        let is_own =
            problem.is_reference(code) || problem.solutions.iter().any(|own| own.program.code == *code);
        let stops_hopeless = problem.output_limit.is_none() && problem.grader.is_none() && !is_own;
        Limits { time: self.limits.time.mul_f64(problem.time_factor_of(code)), stops_hopeless, ..self.limits }
    }

    /// Of what only preparing shows, and so may differ between machines.
    pub fn digest(&self) -> Digest {
        let tests = Vec::from_iter(self.tests.iter().map(|test| test.as_ref().ok()));
        let items =
            Vec::from_iter(self.items.iter().map(|item| (&item.name, item.credit, item.fault.is_some())));
        Digest::of(&(tests, items, self.limits.time))
    }

    /// For the problem's own solvers, which should finish even if the limits are set too low.
    pub fn generous_limits(&self) -> Limits {
        let time = self.problem.time_limit.map(|limit| (limit * 10).max(Duration::from_secs(20)));
        let memory = self.problem.memory_limit.max(GENEROUS_MEMORY);
        Limits::new(time.unwrap_or(TIME_WITHOUT_LIMIT), memory, self.limits.output.max(GENEROUS_OUTPUT))
    }

    /// The item's wall limit under the problem's own time limit, unless that is the usual one.
    pub fn wall_of(&self, item: &Item) -> Option<Duration> {
        let stated =
            item.test.and_then(|test| self.problem.tests[test].wall_limit).or(self.problem.wall_limit);
        stated.or_else(|| Some(self.limits.wall() + *self.waits.get(&item.name)? * 2))
    }

    /// `limits`, with a wall limit that was stated for the problem's own time limit.
    pub fn with_wall(&self, limits: Limits, wall: Option<Duration>) -> Limits {
        Limits { own_wall: wall.map(|wall| WallLimit { wall, time: self.limits.time }), ..limits }
    }

    /// The indices of the items that the time limit is for.
    pub fn timed_items(&self) -> Vec<usize> {
        let timed = self.parts.iter().filter(|(part, _)| !part.follows_runs());
        timed.flat_map(|(_, items)| items.clone()).collect()
    }

    /// How the problem has `test` run and judged on this input. What it expects in files is left empty.
    pub fn test_spec(&self, test: &Test, input: Data, files: Vec<(String, Data)>) -> TestSpec {
        let judging = &self.problem.judging;
        let command = test.command.as_deref();
        let Judging { protocol, extra_passes, jury_time: time, lines_per_case, .. } = *judging;
        let call = JuryCall { protocol, args: test.checker_args.clone(), time, extra_passes };
        let kind = match (&judging.interactor, &judging.checker) {
            (Some(_), _) => Kind::Interactive(call),
            _ if command.is_some_and(|command| command.ignores_stdout) => Kind::Unread,
            (None, Some(_)) if command.is_none_or(|command| !command.has_own_checker) => {
                Kind::ByChecker(call)
            }
            (None, _) => Kind::Compared { matcher: test.matcher.clone(), lines_per_case },
        };
        let input_file = judging.input_file.clone();
        let output_file = judging.output_file.clone();
        let matcher = command.map(|command| command.matcher.clone()).unwrap_or_default();
        let command = command.map(|command| CommandLine {
            program: self.problem.program.clone(),
            shell: command.shell.clone(),
        });
        let args = test.args.clone();
        let prompts = test.prompts.or(judging.prompts);
        let invocation = Invocation { args, input, input_file, output_file, files, command, prompts };
        let expected = Expected { exit: test.exit.clone(), matcher, ..Expected::default() };
        TestSpec { invocation, answer: Data::default(), kind, expected }
    }

    /// For the problem's test of this index.
    pub fn run_spec_of(&self, test: usize, limits: Limits) -> Result<RunSpec<'_>, Fault> {
        let spec = self.tests[test].as_ref().map_err(Fault::clone)?;
        Ok(self.run_spec(spec, self.with_wall(limits, self.wall_of(&self.items[test]))))
    }

    pub fn run_spec<'t>(&'t self, test: &'t TestSpec, limits: Limits) -> RunSpec<'t> {
        RunSpec { test, limits, checker: self.checker.as_ref(), interactor: self.interactor.as_ref() }
    }
}
