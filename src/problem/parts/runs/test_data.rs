//! A test's input and answer, read from files or made by the problem's programs.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result};
use itertools::Itertools;
use parking_lot::Mutex;
use rayon::prelude::*;

use super::cleaning::read_cleaned;
use crate::cache;
use crate::check::{Comparison, Content};
use crate::data::Data;
use crate::digest::Digest;
use crate::engine::{Engine, Event};
use crate::fault::Fault;
use crate::judge::{Kind, RunSpec, TestSpec, Worker, without_controls};
use crate::language::Executable;
use crate::language::sources::SourceFile;
use crate::notice::{Name, Notice};
use crate::problem::{Call, Origin, Prepared, Program, Test, Text, Tool, recipes};
use crate::units::count;
use crate::verdict::Verdict;

pub fn make_tests(engine: &Engine, prepared: &Prepared) -> Result<Vec<Result<TestSpec, Fault>>> {
    let problem = prepared.problem;
    let generators: Vec<_> = problem.generators().unique_by(|program| &program.name).collect();
    let needs_answers = problem.tests.iter().any(Test::lacks_any_answer);
    let reference = if needs_answers { problem.references.first() } else { None };
    let (generators, reference) = engine.pool.join(
        || generators.into_par_iter().map(|program| (program, Tool::new(engine, problem, program))).collect(),
        || reference.map(|program| recipes::build_solver(engine, problem, program)),
    );
    let maker = TestMaker {
        engine,
        prepared,
        generators,
        reference,
        cleaned: AtomicUsize::new(0),
        given: Mutex::default(),
    };
    let make = |test| {
        let made = maker.make(test);
        engine.tell(Event::Advanced(1));
        match made {
            Ok(spec) => Ok(Ok(spec)),
            Err(fault) => fault.unless_machines().map(Err),
        }
    };
    let specs: Vec<_> = engine.pool.install(|| problem.tests.par_iter().map(make).collect::<Result<_>>())?;
    // Polygon's own judges convert line ends, and a package has no manifest in which to say otherwise.
    let cleaned = maker.cleaned.into_inner();
    if cleaned > 0 && problem.manifest.is_some() {
        let files = count(cleaned, "input file");
        let text = format!(
            "{files} had a byte-order mark (BOM), CRLF line ends or UTF-16, and programs get plain UTF-8 text instead; `clean_inputs = false` turns this off"
        );
        engine.warn(Notice::new(Name::InputsCleaned, text).in_problem(&problem.id));
    }

    let mut made = problem.tests.iter().zip(&specs).filter(|(test, _)| is_text(test));
    if let Some((test, _)) = made.find(|(_, spec)| {
        spec.as_ref().is_ok_and(|spec| !spec.answer.is_binary && !is_utf8_text(&spec.answer))
    }) {
        let text = format!(
            "the answer of {} is not UTF-8, so a correct program that prints the same text in UTF-8 fails; save the tests as UTF-8",
            test.name
        );
        engine.warn(Notice::new(Name::AnswerNotUtf8, text).in_problem(&problem.id));
    }
    Ok(specs)
}

fn is_text(test: &Test) -> bool {
    test.matcher.comparison != Comparison::BYTES
        && test.command.as_ref().is_none_or(|command| !command.keeps_bytes)
}

/// Judged by its start. Sources are converted to UTF-8, but answers cannot be: a program may echo its input.
fn is_utf8_text(answer: &Data) -> bool {
    let start = answer.open().ok().and_then(|blob| blob.slice(0, 16 * 1024).ok()).unwrap_or_default();
    str::from_utf8(&start).err().is_none_or(|error| error.error_len().is_none())
}

fn ensure_answers_can_judge(test: &str, spec: &TestSpec) -> Result<(), Fault> {
    let expected = &spec.expected;
    let files = expected.files.iter().map(|(name, answer)| (name.as_str(), answer));
    let others = files.chain(expected.stderr.iter().map(|answer| ("standard error", answer)));
    let mut answers: Vec<_> =
        others.map(|(part, answer)| (format!(" for {part}"), answer, &expected.matcher)).collect();
    if let Kind::Compared { matcher, .. } = &spec.kind {
        answers.insert(0, (String::new(), &spec.answer, matcher));
    }
    for (part, answer, matcher) in answers.into_iter().filter(|(.., matcher)| !matcher.is_literal()) {
        if let Some(why) = matcher.objection_to(&answer.open()?)? {
            return Err(Fault::problem(format!("the answer of {test}{part} {why}")));
        }
    }
    Ok(())
}

struct TestMaker<'a> {
    engine: &'a Engine,
    prepared: &'a Prepared<'a>,
    generators: Vec<(&'a Program, Result<Tool, Fault>)>,
    reference: Option<Result<Executable, Fault>>,
    cleaned: AtomicUsize,
    /// Many tests may be given one file, which is then read once. With whether it was to be cleaned.
    given: Mutex<HashMap<(PathBuf, bool), Data>>,
}

impl TestMaker<'_> {
    fn make(&self, test: &Test) -> Result<TestSpec, Fault> {
        let command = test.command.as_deref();
        let cleans = self.prepared.problem.cleans_inputs && is_text(test);
        let input = match &test.input {
            Origin::Written(text) => Data::from_bytes(text.as_bytes()),
            Origin::File(path) => self.read_input(path, cleans)?,
            Origin::Generated(call) => self.read_input(&self.generated(call)?, cleans)?,
        };
        let given =
            test.files.iter().chain(command.into_iter().flat_map(|command| &command.shared_files[..]));
        // A package's files are for its programs to interpret.
        let read = |file: &SourceFile| {
            Ok((file.name.clone(), self.given_file(&file.path, cleans && command.is_some())?))
        };
        let files = given.unique_by(|file| &file.name).map(read).collect::<Result<_>>()?;
        let blank = self.prepared.test_spec(test, input, files);
        let read = |text: &Text| match text {
            Text::Written(text) => Ok(Data::from_bytes(text.as_bytes())),
            Text::File(path) => self.read(path, cleans).map(|(data, _)| data),
        };
        let mut spec = blank.clone();
        let written = command.and_then(|command| command.stdout.clone()).map(Text::Written);
        if let Some(answer) = written.or(test.answer.clone().map(Text::File)) {
            spec.answer = read(&answer)?;
            if spec.invocation.prompts.is_some() && spec.invocation.output_file.is_none() {
                spec.answer = Data::from_bytes(&without_controls(&spec.answer.open()?.slice(0, usize::MAX)?));
            }
        } else if test.lacks_answer() && self.reference.is_some() {
            spec.answer = self.references_answer(test, &blank, None)?;
        }
        spec.expected.stderr = command.and_then(|command| command.stderr.as_ref()).map(read).transpose()?;
        for (name, answer) in command.into_iter().flat_map(|command| &command.expected_files) {
            let answer = match answer {
                Some(answer) => read(answer)?,
                None => self.references_answer(test, &blank, Some(name))?,
            };
            spec.expected.files.push((name.clone(), answer));
        }
        ensure_answers_can_judge(&test.name, &spec).map(|()| spec)
    }

    fn read_input(&self, path: &Path, cleans: bool) -> Result<Data> {
        let (data, was_cleaned) = self.read(path, cleans)?;
        self.cleaned.fetch_add(was_cleaned.into(), Ordering::Relaxed);
        Ok(data)
    }

    fn given_file(&self, path: &Path, cleans: bool) -> Result<Data> {
        let mut given = self.given.lock();
        Ok(match given.entry((path.into(), cleans)) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(place) => place.insert(self.read_input(path, cleans)?).clone(),
        })
    }

    fn read(&self, path: &Path, cleans: bool) -> Result<(Data, bool)> {
        if cleans { read_cleaned(path, &self.engine.scratch) } else { Ok((Data::of_file(path)?, false)) }
    }

    fn generated(&self, call: &Call) -> Result<PathBuf, Fault> {
        let (_, tool) =
            self.generators.iter().find(|(program, _)| **program == call.program).context("no generator")?;
        let tool = tool.as_ref().map_err(|fault| fault.clone().about("the generator"))?;
        self.cached(Digest::of(&("input", tool.key, &call.args)), |path| {
            tool.generate(self.engine, &call.args, || File::create(path)).map(drop)
        })
    }

    /// What the first reference prints, or writes to `file`.
    fn references_answer(&self, test: &Test, spec: &TestSpec, file: Option<&str>) -> Result<Data, Fault> {
        let reference = self.reference.as_ref().context("there is no reference")?;
        let reference = reference.as_ref().map_err(|fault| fault.clone().about("the reference"))?;
        let mut spec = spec.clone();
        // Only an interactor takes part in making an answer, so a new checker does not redo this.
        if !matches!(spec.kind, Kind::Interactive(_)) {
            spec.kind = Kind::default();
        }
        spec.expected.allows_uncaught = true;
        let limits = self
            .prepared
            .with_wall(self.prepared.generous_limits(), test.wall_limit.or(self.prepared.problem.wall_limit));
        let spec = RunSpec { checker: None, ..self.prepared.run_spec(&spec, limits) };
        let path = self.cached(Digest::of(&("answer", reference, spec, file)), |path| {
            let produce = |worker: &mut Worker| match file {
                Some(name) => spec.produce_file(name, reference, worker, &mut File::create(path)?),
                None => spec.produce(reference, worker, &mut File::create(path)?),
            };
            let run = self.engine.workers.together(produce)?;
            if run.verdict == Verdict::Ac {
                return Ok(());
            }
            let name = &self.prepared.problem.references[0].name;
            let message = run.message_about(&test.name);
            Err(Fault::problem(format!("the reference solution {name} gets {} on {message}", run.verdict)))
        })?;
        Ok(Data::of_file(&path)?)
    }

    fn cached(&self, key: Digest, make: impl FnOnce(&Path) -> Result<(), Fault>) -> Result<PathBuf, Fault> {
        let folder = self.engine.scratch.fresh_folder()?;
        let path = folder.join("data");
        self.engine.cache.folder(cache::Kind::Tests, key, &folder, || make(&path))?;
        Ok(path)
    }
}
