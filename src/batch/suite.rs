//! [`Suite`]: a problem made ready to judge, with its programs built and its tests made and checked.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Error, Result};

use super::cases::Case;
use super::{Engine, Entry, Event, Graded};
use crate::check::Blob;
use crate::digest::Digest;
use crate::judge::{Jury, Limits, Trial};
use crate::language::Executable;
use crate::problem::{Bound, Code, Problem, Program, Test};
use crate::units::{Size, show_duration};
use crate::verdict::Verdict;

const DEFAULT_OUTPUT_LIMIT: Size = Size::mib(64);
/// The time that a solution gets while the limit is still to be derived.
const TIME_WITHOUT_LIMIT: Duration = Duration::from_secs(60);
const GENEROUS_MEMORY: Size = Size::mib(2048);
const GENEROUS_OUTPUT: Size = Size::mib(1024);

pub struct Suite<'a> {
    pub problem: &'a Problem,
    pub limits: Limits,
    /// One for each test. An error is the problem's fault, and makes that test JE for everyone.
    pub cases: Vec<Result<Case, String>>,
    /// The first test with each key. Packages share tests between groups, and one run serves them all.
    pub(super) first_alike: HashMap<Digest, usize>,
    /// How the references did.
    pub references: Vec<Graded>,
    pub(super) jury: Jury,
    /// Of the jury's programs and of how they are called.
    pub(super) jury_key: Digest,
    /// Why nothing at all can be judged.
    pub(super) fault: Option<String>,
}

impl Suite<'_> {
    pub fn limits_for(&self, code: &Code) -> Limits {
        Limits { time: self.limits.time.mul_f64(self.problem.time_factor_of(code)), ..self.limits }
    }

    /// For the problem's own solvers, which should finish even if the limits are set too low.
    pub fn generous_limits(&self) -> Limits {
        let time = self
            .problem
            .time_limit
            .map_or(TIME_WITHOUT_LIMIT, |limit| (limit * 10).max(Duration::from_secs(20)));
        Limits {
            time,
            memory: self.limits.memory.max(GENEROUS_MEMORY),
            output: self.limits.output.max(GENEROUS_OUTPUT),
        }
    }

    pub(super) fn trial<'t>(
        &'t self,
        program: &'t Executable,
        limits: Limits,
        test: &'t Test,
        case: &'t Case,
    ) -> Trial<'t> {
        Trial {
            program,
            limits,
            test,
            input: &case.input,
            answer: &case.answer,
            judging: &self.problem.judging,
            jury: &self.jury,
        }
    }

    /// Changes with whatever could change a mark, and is the same on every machine.
    pub fn fingerprint(&self) -> Digest {
        let (problem, judging) = (self.problem, &self.problem.judging);
        let tests = problem
            .tests
            .iter()
            .zip(&self.cases)
            .map(|(test, case)| (&test.name, test.credit, case.as_ref().ok().map(|case| case.key)));
        let jury =
            judging.checker.iter().chain(&judging.interactor).filter_map(|program| program.code.sources());
        let files = jury.flat_map(|sources| &sources.files).chain(problem.supplied.values().flatten());
        let files: Vec<_> = files.map(|file| (&file.name, Digest::of_file(&file.path).ok())).collect();
        let languages: Vec<_> = problem.languages.all().collect();
        Digest::of(&(
            tests.collect::<Vec<_>>(),
            files,
            judging,
            self.limits,
            &problem.time_factor,
            &problem.scoring,
            &problem.admission,
            languages,
        ))
    }
}

impl Engine {
    /// With the checker and interactor built, but without tests.
    pub fn bare_suite<'a>(&self, problem: &'a Problem) -> Result<Suite<'a>> {
        let build = |program: &Option<Program>| {
            program.as_ref().map(|program| self.build_own(problem, program, false)).transpose()
        };
        let (checker, interactor) =
            self.pool.join(|| build(&problem.judging.checker), || build(&problem.judging.interactor));
        let (checker, interactor) = (checker?.transpose(), interactor?.transpose());
        let fault = checker.as_ref().err().or(interactor.as_ref().err()).cloned();
        let [(checker, checker_key), (interactor, interactor_key)] =
            [checker, interactor].map(|built| built.ok().flatten().unzip());
        let limits = Limits {
            time: problem.time_limit.unwrap_or(TIME_WITHOUT_LIMIT),
            memory: problem.memory_limit,
            output: problem.output_limit.unwrap_or(DEFAULT_OUTPUT_LIMIT),
        };
        let jury_key = Digest::of(&(checker_key, interactor_key, &problem.judging));
        Ok(Suite {
            problem,
            limits,
            cases: Vec::new(),
            first_alike: HashMap::new(),
            references: Vec::new(),
            jury: Jury { checker, interactor },
            jury_key,
            fault,
        })
    }

    pub fn suite<'a>(&self, problem: &'a Problem) -> Result<Suite<'a>> {
        problem.warnings.iter().for_each(|warning| self.warn(format!("{}: {warning}", problem.id)));
        self.tell(Event::Stage(&format!("{}: tests", problem.id), problem.tests.len()));
        let mut suite = self.bare_suite(problem)?;
        suite.cases = match &suite.fault {
            Some(fault) => vec![Err(fault.clone()); problem.tests.len()],
            None => self.make_cases(&suite)?,
        };
        let keys =
            suite.cases.iter().enumerate().filter_map(|(test, case)| Some((case.as_ref().ok()?.key, test)));
        suite.first_alike = keys.rev().collect();
        let largest_answer =
            suite.cases.iter().flatten().map(|case| case.answer.size).max().unwrap_or_default();
        suite.limits.output =
            problem.output_limit.unwrap_or(DEFAULT_OUTPUT_LIMIT.max(largest_answer + largest_answer));
        if largest_answer > suite.limits.output {
            self.warn(format!("{}: an answer of {largest_answer} is over the output limit", problem.id));
        }
        if problem.time_limit.is_none() {
            self.derive_time_limit(&mut suite)?;
        }
        self.cross_check(&mut suite)?;
        for fault in suite.cases.iter().filter_map(|case| case.as_ref().err()).take(5) {
            self.warn(format!("{}: {fault}", problem.id));
        }
        Ok(suite)
    }

    /// All that a program prints on one test.
    pub fn output_of(&self, suite: &Suite, code: &Code, test: usize) -> Result<Blob> {
        let program = Program { name: "the program".into(), code: code.clone() };
        let (built, _) = self.build_own(suite.problem, &program, true)?.map_err(Error::msg)?;
        let case = suite.cases[test].as_ref().map_err(|fault| Error::msg(fault.clone()))?;
        let trial = suite.trial(&built, suite.limits_for(code), &suite.problem.tests[test], case);
        self.workers.together(|worker| {
            let mut file = tempfile::tempfile_in(self.scratch.path())?;
            trial.produce(worker, &mut file)?;
            Ok(Blob::of_file(file)?)
        })
    }

    fn grade_generously<'p>(
        &self,
        suite: &Suite,
        stage: &str,
        programs: impl Iterator<Item = &'p Program>,
    ) -> Result<Vec<Graded>> {
        let entries: Vec<_> = programs
            .map(|program| Entry { suite, code: &program.code, limits: suite.generous_limits() })
            .collect();
        self.grade_all(&format!("{}: {stage}", suite.problem.id), &entries)
    }

    fn derive_time_limit(&self, suite: &mut Suite) -> Result<()> {
        let problem = suite.problem;
        let solutions =
            problem.solutions.iter().filter(|solution| solution.expected.bound == Some(Bound::MustPass));
        let (whole, partial): (Vec<_>, Vec<_>) =
            solutions.partition(|solution| solution.expected.timed_tests.is_none());
        let stage = "timing solutions";
        let mut graded =
            self.grade_generously(suite, stage, whole.iter().map(|solution| &solution.program))?;
        for solution in partial {
            // On its other tests it may run for as long as it is let, so they are put aside.
            let all = suite.cases.clone();
            let others =
                suite.cases.iter_mut().enumerate().filter(|(test, _)| !solution.expected.is_timed_on(*test));
            others.for_each(|(_, case)| *case = Err("not timed".into()));
            graded.extend(self.grade_generously(suite, stage, [&solution.program].into_iter())?);
            suite.cases = all;
        }
        let runs = graded
            .iter()
            .flat_map(|graded| graded.runs())
            .filter(|run| !matches!(run.verdict, Verdict::Tle | Verdict::Je));
        let Some(slowest) = runs.map(|run| run.cpu).max() else {
            let fault = "no accepted solution runs, so the time limit cannot be derived; pass --time-limit";
            suite.cases.iter_mut().filter(|case| case.is_ok()).for_each(|case| *case = Err(fault.into()));
            return Ok(());
        };
        let rule = problem.time_rule;
        suite.limits.time = rule
            .resolution
            .mul_f64(slowest.mul_f64(rule.above_accepted).div_duration_f64(rule.resolution).ceil().max(1.0));
        let (limit, factor) = (show_duration(suite.limits.time), rule.above_accepted);
        self.warn(format!("{}: no time limit is stated, so it is {limit}: {factor} times the slowest accepted run, rounded up", problem.id));
        Ok(())
    }

    /// A test on which a reference fails cannot be trusted to mark anyone.
    fn cross_check(&self, suite: &mut Suite) -> Result<()> {
        let problem = suite.problem;
        suite.references = self.grade_generously(suite, "references", problem.references.iter())?;
        let mut faults = vec![None; problem.tests.len()];
        for (program, graded) in problem.references.iter().zip(&suite.references) {
            let name = &program.name;
            let slowest = graded.runs().iter().zip(&problem.tests).max_by_key(|(run, _)| run.cpu);
            if let Some((_, test)) = slowest.filter(|(run, _)| run.cpu > suite.limits_for(&program.code).time)
            {
                self.warn(format!(
                    "{}: the reference {name} is slower than the time limit on {}",
                    problem.id, test.name
                ));
            }
            if graded.runs().iter().any(|run| run.memory > suite.limits.memory) {
                self.warn(format!("{}: the reference {name} needs more than the memory limit", problem.id));
            }
            for (index, (test, fault)) in problem.tests.iter().zip(&mut faults).enumerate() {
                let found = match &graded.outcome {
                    Ok(runs) => Some(runs[index].clone().weighed(test.credit).0)
                        .filter(|run| run.verdict != Verdict::Ac)
                        .map(|run| {
                            format!(
                                "the reference {name} gets {} on {}",
                                run.verdict,
                                run.message_about(&test.name)
                            )
                        }),
                    Err(obstacle) => {
                        Some(format!("the reference {name} cannot be built: {}", obstacle.reason()))
                    }
                };
                *fault = fault.take().or(found);
            }
        }
        for (case, fault) in suite.cases.iter_mut().zip(faults).filter(|(case, _)| case.is_ok()) {
            if let Some(fault) = fault {
                *case = Err(fault);
            }
        }
        Ok(())
    }
}
