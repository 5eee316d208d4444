//! [`Searcher`]: searching for a small input on which a program fails, and shrinking it.

use std::collections::{BTreeSet, HashSet};
use std::io::{BufRead, BufReader};
use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::shrink;
use crate::check::Leniency;
use crate::data::Data;
use crate::digest::Digest;
use crate::engine::{Engine, Event};
use crate::fault::Fault;
use crate::judge::{Judgement, Limits, RunSpec, TestSpec, Timing};
use crate::language::Executable;
use crate::problem::{Call, Code, Prepared, Program, Test, Tool, recipes};
use crate::text::from_output;
use crate::verdict::Verdict;

/// Shrinking may take this many times the search's budget.
const SHRINKING_ALLOWANCE: u32 = 3;
const LONGEST_OUTPUT: usize = 1 << 20;

/// A small input, made afresh, on which a submission fails. Students may see it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Counterexample {
    /// The program's verdict on this input.
    pub verdict: Verdict,
    /// Why it did not pass.
    pub message: String,
    /// The input on which it fails.
    pub input: String,
    /// The answer to that input.
    pub expected: String,
    /// The start of what the program printed.
    pub output: String,
    /// What the comparison forgave.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub leniency: Option<Leniency>,
    /// The output was searched, or judged by the problem's own checker, so it need not be like `expected`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_differ: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SearchOptions {
    pub seed: u64,
    pub budget: Duration,
    pub max_size: u64,
    /// Whether the result goes to a student: it is then never a hidden test, nor about a limit.
    pub is_for_feedback: bool,
}

#[derive(Serialize, Deserialize)]
pub enum SearchEnd {
    Found(Counterexample),
    /// After this many inputs.
    NoneFound(u64),
    /// The program does not compile.
    Unbuilt(Fault),
}

/// A problem's programs, ready for any number of searches.
pub struct Searcher<'a> {
    engine: &'a Engine,
    prepared: &'a Prepared<'a>,
    /// Lends its comparison and its arguments to every generated input.
    test: &'a Test,
    generator: Tool,
    call: &'a Call,
    validators: Vec<Tool>,
    references: Vec<(&'a Program, Executable)>,
    /// By [`tokens_of`].
    hidden_inputs: BTreeSet<Digest>,
    fingerprint: String,
    /// What the problem gives every test.
    files: Vec<(String, Data)>,
}

struct Failure {
    input: Vec<u8>,
    answer: Vec<u8>,
    spec: TestSpec,
    judgement: Judgement,
}

/// The fault says what the problem lacks, or which of its programs cannot be built.
pub fn searcher<'a>(engine: &'a Engine, prepared: &'a Prepared) -> Result<Searcher<'a>, Fault> {
    let problem = prepared.problem;
    if let Some(lack) = problem.lacks_for_stress() {
        return Err(Fault::problem(lack));
    }
    let Some((stress, test)) = problem.stress.as_ref().zip(problem.plain_test()) else {
        return Err(Fault::problem("it has no tests"));
    };
    if let Some(fault) = &prepared.fault {
        return Err(fault.clone());
    }
    let build_reference =
        |program: &'a Program| Ok((program, recipes::build_solver(engine, problem, program)?));
    let references = || problem.references.iter().map(build_reference).collect::<Result<_, Fault>>();
    let (generator, (validators, references)) = engine.pool.join(
        || Tool::new(engine, problem, &stress.program),
        || rayon::join(|| Tool::validators(engine, problem), references),
    );
    let hidden = problem.tests.iter().zip(&prepared.tests).filter(|(test, _)| !test.visible);
    let hidden = hidden.filter_map(|(_, spec)| Some(tokens_of(&spec.as_ref().ok()?.invocation.input)));
    Ok(Searcher {
        engine,
        prepared,
        test,
        references: references?,
        generator: generator?,
        call: stress,
        validators: validators?,
        files: problem
            .files
            .iter()
            .map(|file| Ok((file.name.clone(), Data::of_file(&file.path)?)))
            .collect::<Result<_>>()?,
        fingerprint: problem.fingerprint().problem.clone(),
        hidden_inputs: hidden.collect::<Result<_>>()?,
    })
}

impl Searcher<'_> {
    /// A fault is that of the problem's own programs, or of the machine.
    pub fn search(&self, subject: &Program, options: SearchOptions) -> Result<SearchEnd, Fault> {
        let engine = self.engine;
        let code = &subject.code;
        let journal = match recipes::of_solver(engine, self.prepared.problem, code) {
            Ok(recipe) if options.is_for_feedback => Some(engine.cache.journal(engine.key_of(&recipe))),
            _ => None,
        };
        let key = self.key(code, options);
        if let Some(known) = journal.as_ref().and_then(|journal| journal.get(key)) {
            return Ok(known);
        }
        let program = match recipes::build_solver(engine, self.prepared.problem, subject) {
            Ok(program) => program,
            Err(fault) => return Ok(SearchEnd::Unbuilt(fault.unless_machines()?)),
        };
        // Among many searches, the caller shows how many are left.
        if !options.is_for_feedback {
            engine.tell(Event::Search(&format!("{}: searching for a counterexample", subject.name)));
        }
        let limits =
            self.prepared.with_wall(self.prepared.limits_for(code), self.prepared.problem.wall_limit);
        let search = Search { searcher: self, program, limits, timing: Timing::default(), options };
        let end = engine.pool.install(|| search.run())?;
        if let Some(journal) = &journal {
            journal.put(key, &end);
        }
        Ok(end)
    }

    fn key(&self, code: &Code, options: SearchOptions) -> Digest {
        let tools = self.validators.iter().chain([&self.generator]).map(|tool| tool.key);
        let programs: Vec<_> = tools.chain(self.references.iter().map(|(_, built)| built.key)).collect();
        let limits = self.prepared.limits_for(code);
        Digest::of(&(
            "counterexample",
            programs,
            &self.call.args,
            &self.fingerprint,
            limits,
            options,
            &self.hidden_inputs,
        ))
    }

    fn objection_to(&self, input: &Data) -> Result<Option<String>> {
        let invocation = &self.prepared.test_spec(self.test, input.clone(), Vec::new()).invocation;
        Tool::first_objection(self.engine, &self.validators, self.test, invocation)
    }

    /// Runs a program for its output, in the jury's sandbox so that the program under test stays installed.
    fn output_of(&self, program: &Executable, spec: RunSpec) -> Result<(Judgement, Vec<u8>)> {
        self.engine.workers.together(|worker| {
            let mut output = Vec::new();
            Ok((worker.with_roles_swapped(|worker| spec.produce(program, worker, &mut output))?, output))
        })
    }
}

/// The `{size}` of a search's input of this number. Sizes rise by one every four inputs, then by a quarter, and start
/// again once they are too large.
pub fn size_of(number: u64, largest: u64) -> u64 {
    let next = |&size: &u64| (size < largest).then(|| (size + (size / 4).max(1)).min(largest));
    let sizes: Vec<_> = std::iter::successors(Some(1), next).collect();
    sizes[(number / 4) as usize % sizes.len()]
}

type Shrinker = fn(&[u8]) -> Box<dyn Iterator<Item = Vec<u8>>>;

/// Gives smaller versions of an input, which these validators must still check.
pub fn shrinker_of(validators: &[Tool]) -> Shrinker {
    validators
        .iter()
        .find_map(Tool::setter_tools)
        .map_or(shrink::smaller, |setter_tools| setter_tools.smaller)
}

/// A digest that is equal for inputs which differ only in spacing.
fn tokens_of(input: &Data) -> Result<Digest> {
    let mut hasher = blake3::Hasher::new();
    for line in BufReader::new(input.reader()?).split(b'\n') {
        for token in line?.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()) {
            hasher.update(token).update(b" ");
        }
    }
    Ok(hasher.finalize().into())
}

/// One search, for one program.
struct Search<'a> {
    searcher: &'a Searcher<'a>,
    program: Executable,
    limits: Limits,
    timing: Timing,
    options: SearchOptions,
}

impl Search<'_> {
    fn run(&self) -> Result<SearchEnd, Fault> {
        let started = Instant::now();
        let step = 2 * rayon::current_num_threads() as u64;
        let mut tried = 0;
        let failure = loop {
            // The first in order is taken, so the result does not depend on the number of jobs.
            let tries = (tried..tried + step).into_par_iter().map(|number| self.try_generated(number));
            let found = tries.find_first(|tried| !matches!(tried, Ok(None)));
            match found.transpose()?.flatten() {
                Some(failure) => break failure,
                None => tried += step,
            }
            if !self.options.is_for_feedback {
                self.searcher.engine.tell(Event::Advanced(step as usize));
            }
            if started.elapsed() > self.options.budget {
                return Ok(SearchEnd::NoneFound(tried));
            }
        };
        let failure = if self.searcher.validators.is_empty() { failure } else { self.shrink(failure)? };
        self.present(failure)
    }

    fn try_generated(&self, number: u64) -> Result<Option<Failure>, Fault> {
        let SearchOptions { seed, max_size, .. } = self.options;
        let args = self.searcher.call.args_for(size_of(number, max_size), seed, number);
        let input = self.searcher.generator.generate(self.searcher.engine, &args, || Ok(Vec::new()))?;
        let tried = match self.searcher.objection_to(&Data::from_bytes(&input))? {
            Some(why) => Err(Fault::problem(format!("the generator made an invalid input: {why}"))),
            None => self.try_input(input),
        };
        tried.map_err(|fault| fault.about(format!("with the arguments `{}`,", args.join(" "))))
    }

    fn try_input(&self, input: Vec<u8>) -> Result<Option<Failure>, Fault> {
        let Searcher { engine, prepared, test, references, hidden_inputs, .. } = self.searcher;
        let mut spec = prepared.test_spec(test, Data::from_bytes(&input), self.searcher.files.clone());
        if self.options.is_for_feedback && hidden_inputs.contains(&tokens_of(&spec.invocation.input)?) {
            return Ok(None);
        }
        let (reference, built) = &references[0];
        let (run, answer) =
            self.searcher.output_of(built, prepared.run_spec(&spec, prepared.generous_limits()))?;
        if run.verdict != Verdict::Ac {
            let name = &reference.name;
            let verdict = run.verdict;
            return Err(Fault::problem(format!(
                "the reference solution {name} gets {verdict}: {}",
                run.message()
            )));
        }
        spec.answer = Data::from_bytes(&answer);
        let judgement =
            prepared.run_spec(&spec, self.limits).judge(&self.program, &engine.workers, &self.timing)?;
        let (judgement, _) = judgement.weighed(test.credit);
        match judgement.verdict {
            Verdict::Je => Err(Fault::problem(judgement.message())),
            Verdict::Ac => Ok(None),
            Verdict::Tle | Verdict::Mle | Verdict::Ole if self.options.is_for_feedback => Ok(None),
            _ => Ok(Some(Failure { input, answer, spec, judgement })),
        }
    }

    fn shrink(&self, mut best: Failure) -> Result<Failure> {
        let setter_tools = self.searcher.validators.iter().find_map(Tool::setter_tools);
        let smaller = shrinker_of(&self.searcher.validators);
        let deadline = Instant::now() + self.options.budget * SHRINKING_ALLOWANCE;
        let mut seen = HashSet::new();
        let mut resume_at = 0;
        'smaller: loop {
            let verdict = best.judgement.verdict;
            let still_fails = |(position, input): (usize, Vec<u8>)| {
                if self.searcher.objection_to(&Data::from_bytes(&input))?.is_some() {
                    return Ok(None);
                }
                // A reference may fail on an input that only a lax validator lets through.
                let failure = self.try_input(input).or_else(|fault| fault.unless_machines().map(|_| None))?;
                let same_failure = failure.filter(|failure| failure.judgement.verdict == verdict);
                Ok(same_failure.map(|failure| (position, failure)))
            };
            // Going on from the last success, and only then from the start, saves most of the tries.
            let all = || smaller(&best.input).enumerate();
            let is_new = |(_, input): &(usize, Vec<u8>)| !seen.contains(&Digest::of_bytes(input));
            let mut candidates = all().skip(resume_at).chain(all().take(resume_at)).filter(is_new);
            let mut rejected = Vec::new();
            while Instant::now() < deadline
                && let batch @ [_, ..] =
                    &candidates.by_ref().take(rayon::current_num_threads()).collect::<Vec<_>>()[..]
            {
                let found: Option<Result<_>> =
                    batch.par_iter().cloned().map(still_fails).find_first(|tried| !matches!(tried, Ok(None)));
                if let Some((position, failure)) = found.transpose()?.flatten() {
                    drop(candidates);
                    seen.extend(rejected);
                    best = failure;
                    resume_at = if setter_tools.is_some() { 0 } else { position };
                    continue 'smaller;
                }
                rejected.extend(batch.iter().map(|(_, input)| Digest::of_bytes(input)));
            }
            drop(candidates);
            return Ok(best);
        }
    }

    /// Every reference must pass the input before a program is blamed for it.
    fn present(&self, failure: Failure) -> Result<SearchEnd, Fault> {
        let Searcher { engine, prepared, test, references, .. } = self.searcher;
        for (program, built) in references {
            let spec = prepared.run_spec(&failure.spec, prepared.generous_limits());
            let (run, _) = spec.judge_quickly(built, &engine.workers)?.weighed(test.credit);
            if run.verdict != Verdict::Ac {
                let input = crate::text::shorten(&from_output(&failure.input), 500).into_owned();
                let name = &program.name;
                let verdict = run.verdict;
                let message = run.message();
                return Err(Fault::problem(format!(
                    "the reference solution {name} gets {verdict} ({message}) on this input:\n{input}"
                )));
            }
        }
        let mut output =
            self.searcher.output_of(&self.program, prepared.run_spec(&failure.spec, self.limits))?.1;
        output.truncate(LONGEST_OUTPUT);
        let [input, expected, output] =
            [&failure.input, &failure.answer, &output].map(|bytes| from_output(bytes));
        let judgement = &failure.judgement;
        let verdict = failure.judgement.verdict;
        let message =
            if self.options.is_for_feedback { judgement.public_message() } else { judgement.message() };
        let detail = judgement.remarks.as_ref().map(|remarks| &remarks.detail);
        let leniency = detail.and_then(|detail| detail.leniency);
        let may_differ = detail.is_some_and(|detail| detail.searched || detail.by_checker);
        Ok(SearchEnd::Found(Counterexample {
            verdict,
            message,
            input,
            expected,
            output,
            leniency,
            may_differ,
        }))
    }
}
