//! [`Tester`]: runs a problem's references and the class's accepted programs on new inputs.

use std::time::{Duration, Instant};

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

use super::accepted::Accepted;
use super::trial::{Candidate, Outcome, Trial};
use crate::data::Data;
use crate::engine::Engine;
use crate::fault::Fault;
use crate::judge::{Exit, Judgement, Limits, TestSpec, WallLimit, Worker, is_within_noise};
use crate::language::Executable;
use crate::problem::{Prepared, Test, Tool, recipes};
use crate::text::from_output;
use crate::units::Size;
use crate::vary::Input;
use crate::verdict::Verdict;

/// While searching, a program is stopped after this time, plus so many times its slowest test and the reference's run.
const LEAST_PATIENCE: Duration = Duration::from_millis(60);
const TIMES_ITS_SLOWEST: u32 = 4;
const TIMES_THE_REFERENCE: u32 = 20;
/// Of what a wrong program prints, this much is kept.
const OUTPUT_KEPT: usize = 4 << 10;

pub struct Tester<'a> {
    pub engine: &'a Engine,
    prepared: &'a Prepared<'a>,
    /// Lends its settings to every new input.
    pub model: &'a Test,
    model_spec: &'a TestSpec,
    pub validators: Vec<Tool>,
    pub references: Vec<Program>,
    /// The distinct accepted programs.
    pub programs: Vec<Program>,
    /// No run of a search is longer.
    longest_run: Duration,
}

pub struct Program {
    /// Indices among the accepted.
    pub students: Vec<usize>,
    built: Executable,
    limits: Limits,
    /// Its longest CPU time on a test, and its longest wait.
    slowest: Duration,
    longest_wait: Duration,
}

impl Program {
    fn new(built: Executable, limits: Limits, runs: &[Judgement]) -> Self {
        let slowest = runs.iter().map(|run| run.cpu).max().unwrap_or_default();
        let longest_wait = runs.iter().map(|run| run.wall.saturating_sub(run.cpu)).max().unwrap_or_default();
        Self { students: Vec::new(), built, limits, slowest, longest_wait }
    }
}

impl<'a> Tester<'a> {
    /// `model` is the index of a test.
    pub fn new(
        engine: &'a Engine,
        prepared: &'a Prepared<'a>,
        model: usize,
        accepted: &[Accepted],
        longest_run: Duration,
    ) -> Result<Self, Fault> {
        let problem = prepared.problem;
        let on_tests = |runs: &[Judgement]| runs[..runs.len().min(problem.tests.len())].to_vec();
        let limits =
            |code| prepared.with_wall(prepared.limits_for(code), prepared.wall_of(&prepared.items[model]));
        let mut references = Vec::new();
        for (program, graded) in problem.references.iter().zip(&prepared.references) {
            let built = recipes::build_solver(engine, problem, program)?;
            references.push(Program::new(built, limits(&program.code), &on_tests(graded.runs())));
        }
        let all: Vec<_> =
            accepted.iter().map(|own| recipes::of_solver(engine, problem, own.code)).try_collect()?;
        let alike = (0..all.len()).into_group_map_by(|index| engine.key_of(&all[*index]));
        let build = |students: Vec<usize>| {
            let first = &accepted[students[0]];
            let built = engine.build(&all[students[0]])?.0;
            Ok(Program { students, ..Program::new(built, limits(first.code), &on_tests(&first.runs)) })
        };
        let alike = alike.into_values().sorted().collect_vec();
        Ok(Self {
            engine,
            prepared,
            model: &problem.tests[model],
            model_spec: prepared.tests[model].as_ref().map_err(Fault::clone)?,
            validators: Tool::validators(engine, problem)?,
            references,
            programs: engine
                .pool
                .install(|| alike.into_par_iter().map(build).collect::<Result<_, Fault>>())?,
            longest_run,
        })
    }

    pub fn has_validator(&self) -> bool {
        !self.validators.is_empty()
    }

    /// How many students handed in these programs.
    pub fn students_of(&self, programs: impl IntoIterator<Item = usize>) -> usize {
        programs.into_iter().map(|index| self.programs[index].students.len()).sum()
    }

    fn spec_of(&self, input: &Input, answer: Data) -> TestSpec {
        let mut spec = TestSpec { answer, ..self.model_spec.clone() };
        spec.invocation.args.clone_from(&input.args);
        spec.invocation.input = Data::from_bytes(input.text.as_bytes());
        spec
    }

    /// Limits that a right program keeps, and at which one that hangs wastes little of the budget.
    fn short_limits(&self, program: &Program, references_cpu: Duration) -> Limits {
        let patience =
            LEAST_PATIENCE + program.slowest * TIMES_ITS_SLOWEST + references_cpu * TIMES_THE_REFERENCE;
        let time = patience.min(self.longest_run).min(program.limits.time);
        let wall = (time * 3 + program.longest_wait * 2).min(program.limits.wall());
        Limits { time, own_wall: Some(WallLimit { wall, time }), ..program.limits }
    }

    fn judge(&self, program: &Program, spec: &TestSpec, limits: Limits) -> Result<Judgement> {
        let run = self.prepared.run_spec(spec, limits).judge_quickly(&program.built, &self.engine.workers)?;
        Ok(run.weighed(self.model.credit).0)
    }

    fn produce(&self, program: &Program, spec: &TestSpec, limits: Limits) -> Result<(Judgement, Vec<u8>)> {
        self.engine.workers.together(|worker| {
            let mut output = Vec::new();
            let run = self.prepared.run_spec(spec, limits).produce(&program.built, worker, &mut output)?;
            Ok((run, output))
        })
    }

    /// Whether the reference gives this answer on this input, or else one of the first few programs does.
    pub fn gives(&self, input: &Input, answer: &Data) -> bool {
        let spec = self.spec_of(input, answer.clone());
        let passes = |own: &Program| {
            let run = self.judge(own, &spec, self.short_limits(own, Duration::ZERO));
            run.is_ok_and(|run| run.verdict == Verdict::Ac)
        };
        self.references.first().map_or_else(|| self.programs.iter().take(3).any(passes), passes)
    }

    /// A trial that no program has taken yet. `None` unless the input is valid, and `solver` ends cleanly on it with an
    /// answer that it gives again.
    pub fn answered(&self, candidate: Candidate, solver: &Program) -> Result<Option<Trial>> {
        let mut spec = self.spec_of(candidate.input(), Data::default());
        if Tool::first_objection(self.engine, &self.validators, self.model, &spec.invocation)?.is_some() {
            return Ok(None);
        }
        // A microsecond for each byte lets a solver finish an input that is far larger than the tests.
        let reading = Duration::from_micros(candidate.input().text.len() as u64) / TIMES_THE_REFERENCE;
        spec.expected.exit = Exit::Zero;
        let limits = self.short_limits(solver, reading);
        // In the jury's sandbox, the solver stays installed while the programs take their turns.
        let solve = |worker: &mut Worker| {
            let mut output = Vec::new();
            let first = self.prepared.run_spec(&spec, limits).produce(&solver.built, worker, &mut output)?;
            let Some(answer) = String::from_utf8(output).ok().filter(|_| first.verdict == Verdict::Ac) else {
                return Ok(None);
            };
            let answered = TestSpec { answer: Data::from_bytes(answer.as_bytes()), ..spec.clone() };
            let second = self.prepared.run_spec(&answered, limits).judge_patiently(&solver.built, worker)?;
            let is_same = second.weighed(self.model.credit).0.verdict == Verdict::Ac;
            Ok(is_same.then_some((answer, answered, first.cpu)))
        };
        let solved = self.engine.workers.together(|worker| worker.with_roles_swapped(solve))?;
        let Some((answer, mut spec, cpu)) = solved else { return Ok(None) };
        spec.expected.exit = self.model.exit.clone();
        let outcomes = vec![Outcome::Unrun; self.programs.len()];
        Ok(Some(Trial { candidate, answer, spec, cpu, outcomes }))
    }

    pub fn is_passed_by_other_references(&self, trial: &Trial) -> Result<bool> {
        for reference in self.references.iter().skip(1) {
            if self.judge(reference, &trial.spec, self.short_limits(reference, trial.cpu))?.verdict
                != Verdict::Ac
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn run(&self, program: usize, trial: &Trial) -> Result<Outcome> {
        let program = &self.programs[program];
        let limits = self.short_limits(program, trial.cpu);
        let run = self.judge(program, &trial.spec, limits)?;
        Ok(match run.verdict {
            Verdict::Ac => Outcome::Passed,
            Verdict::Je => Outcome::Unknown,
            Verdict::Tle if run.cpu > limits.time => Outcome::Slow(program.limits.in_sandbox(true).cpu),
            Verdict::Tle => Outcome::Slow(program.limits.wall()),
            _ => Outcome::Failed(run.symptom().cloned()),
        })
    }

    /// Runs these programs on the trials that they have not taken, each in turn so that it is installed once. A program
    /// stops at its first time-out, and all stop at the deadline.
    pub fn run_all(&self, programs: &[usize], trials: &mut [Trial], deadline: Instant) -> Result<()> {
        let take_all = |&program: &usize| {
            let mut outcomes = Vec::new();
            for (index, trial) in trials.iter().enumerate().take_while(|_| Instant::now() < deadline) {
                if matches!(trial.outcomes[program], Outcome::Unrun) {
                    let outcome = self.run(program, trial)?;
                    let is_slow = outcome.is_slow();
                    outcomes.push((index, program, outcome));
                    if is_slow {
                        break;
                    }
                }
            }
            Ok(outcomes)
        };
        let all: Vec<_> =
            self.engine.pool.install(|| programs.par_iter().map(take_all).collect::<Result<_>>())?;
        for (index, program, outcome) in all.into_iter().flatten() {
            trials[index].outcomes[program] = outcome;
        }
        Ok(())
    }

    /// Runs a program that failed again, and takes down what it prints.
    pub fn confirm_failure(&self, index: usize, trial: &Trial) -> Result<Outcome> {
        let program = &self.programs[index];
        let limits = self.short_limits(program, trial.cpu);
        let run = self.judge(program, &trial.spec, limits)?;
        if matches!(run.verdict, Verdict::Ac | Verdict::Tle | Verdict::Je) {
            return Ok(Outcome::Unknown);
        }
        let output = Size::bytes(OUTPUT_KEPT as u64).min(limits.output);
        let (_, printed) = self.produce(program, &trial.spec, Limits { output, ..limits })?;
        Ok(Outcome::Confirmed(Box::new(run), from_output(&printed[..printed.len().min(OUTPUT_KEPT)])))
    }

    /// Runs a program that was slow under its real limits, with nothing beside it.
    pub fn confirm_time_out(&self, index: usize, trial: &Trial) -> Result<Outcome> {
        let Program { built, limits, .. } = &self.programs[index];
        let run = self.prepared.run_spec(&trial.spec, *limits).judge_alone(built, &self.engine.workers)?;
        let run = run.weighed(self.model.credit).0;
        Ok(match run.verdict {
            Verdict::Ac => Outcome::Passed,
            _ if run.verdict == Verdict::Je || is_within_noise(&run, limits.time) => Outcome::Unknown,
            _ => Outcome::Confirmed(Box::new(run), String::new()),
        })
    }
}
