//! A test's input and answer, read from files or made by the problem's programs.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result};
use itertools::Itertools;
use rayon::prelude::*;

use super::cleaning::read_cleaned;
use super::tools::Tool;
use super::{Engine, Event, Prepared};
use crate::cache;
use crate::check::Content;
use crate::data::Data;
use crate::digest::Digest;
use crate::fault::Fault;
use crate::judge::{Kind, RunSpec, TestSpec, Worker};
use crate::language::Executable;
use crate::problem::{Origin, Program, Test};
use crate::units::count;
use crate::verdict::Verdict;

impl Engine {
    pub(super) fn make_tests(&self, prepared: &Prepared) -> Result<Vec<Result<TestSpec, Fault>>> {
        let problem = prepared.problem;
        let generators: Vec<_> = problem.generators().unique_by(|program| &program.name).collect();
        let needs_answers = problem.tests.iter().any(|test| test.answer.is_none());
        let reference = if needs_answers { problem.references.first() } else { None };
        let (generators, reference) = self.pool.join(
            || generators.into_par_iter().map(|program| (program, self.tool(problem, program))).collect(),
            || reference.map(|program| self.build_own(problem, program, true)),
        );
        let maker = TestMaker { engine: self, prepared, generators, reference, cleaned: AtomicUsize::new(0) };
        let make = |test| {
            let made = maker.make(test);
            self.tell(Event::Advanced(1));
            match made {
                Ok(spec) => Ok(Ok(spec)),
                Err(fault) => fault.unless_machines().map(Err),
            }
        };
        let specs: Vec<_> =
            self.pool.install(|| problem.tests.par_iter().map(make).collect::<Result<_>>())?;
        // Polygon's own judges convert line ends, and a package has no manifest in which to say otherwise.
        if let (cleaned @ 1.., Some(_)) = (maker.cleaned.into_inner(), &problem.manifest) {
            let files = count(cleaned, "input file");
            self.warn(format!("{}: programs get {files} as plain text, without the BOM, CRLF or UTF-16 in which it was saved; `clean_inputs = false` turns this off", problem.id));
        }
        let mut made = problem.tests.iter().zip(&specs);
        if let Some((test, _)) =
            made.find(|(_, spec)| spec.as_ref().is_ok_and(|spec| !is_utf8_text(&spec.answer)))
        {
            self.warn(format!("{}: the answer of {} is not UTF-8, so a program that prints its letters from its own source fails; save the tests as UTF-8", problem.id, test.name));
        }
        Ok(specs)
    }
}

/// Judged by its start. Sources are converted to UTF-8, but answers cannot be: a program may echo its input.
fn is_utf8_text(answer: &Data) -> bool {
    let start = answer.open().ok().and_then(|blob| blob.slice(0, 16 * 1024).ok()).unwrap_or_default();
    !start.contains(&0) && str::from_utf8(&start).err().is_none_or(|error| error.error_len().is_none())
}

struct TestMaker<'a> {
    engine: &'a Engine,
    prepared: &'a Prepared<'a>,
    generators: Vec<(&'a Program, Result<Tool, Fault>)>,
    reference: Option<Result<Executable, Fault>>,
    cleaned: AtomicUsize,
}

impl TestMaker<'_> {
    fn make(&self, test: &Test) -> Result<TestSpec, Fault> {
        let (input, was_cleaned) = self.read(&self.input_file(test)?, self.prepared.problem.cleans_inputs)?;
        self.cleaned.fetch_add(was_cleaned.into(), Ordering::Relaxed);
        let mut spec = self.prepared.test_spec(test, input)?;
        if let Some(path) = &test.answer {
            spec.answer = self.read(path, self.prepared.problem.cleans_inputs)?.0;
        } else if let Some(reference) = &self.reference {
            let reference = reference.as_ref().map_err(|fault| fault.clone().about("the reference"))?;
            spec.answer = Data::of_file(&self.answer_file(&test.name, spec.clone(), reference)?)?;
        }
        Ok(spec)
    }

    fn read(&self, path: &Path, cleans: bool) -> Result<(Data, bool)> {
        if cleans { read_cleaned(path, &self.engine.scratch) } else { Ok((Data::of_file(path)?, false)) }
    }

    fn input_file(&self, test: &Test) -> Result<PathBuf, Fault> {
        let call = match &test.input {
            Origin::File(path) => return Ok(path.clone()),
            Origin::Generated(call) => call,
        };
        let (_, tool) =
            self.generators.iter().find(|(program, _)| **program == call.program).context("no generator")?;
        let tool = tool.as_ref().map_err(|fault| fault.clone().about("the generator"))?;
        self.cached(Digest::of(&("input", tool.key, &call.args)), |path| {
            tool.generate(self.engine, &call.args, || File::create(path)).map(drop)
        })
    }

    fn answer_file(&self, test: &str, mut spec: TestSpec, reference: &Executable) -> Result<PathBuf, Fault> {
        // Only an interactor takes part in making an answer, so a new checker does not redo this.
        if !matches!(spec.kind, Kind::Interactive(_)) {
            spec.kind = Kind::default();
        }
        let spec =
            RunSpec { checker: None, ..self.prepared.run_spec(&spec, self.prepared.generous_limits()) };
        self.cached(Digest::of(&("answer", reference, spec)), |path| {
            let produce = |worker: &mut Worker| spec.produce(reference, worker, &mut File::create(path)?);
            let run = self.engine.workers.together(produce)?;
            if run.verdict == Verdict::Ac {
                return Ok(());
            }
            let (name, message) = (&self.prepared.problem.references[0].name, run.message_about(test));
            Err(Fault::problem(format!("the reference {name} gets {} on {message}", run.verdict)))
        })
    }

    fn cached(&self, key: Digest, make: impl FnOnce(&Path) -> Result<(), Fault>) -> Result<PathBuf, Fault> {
        let folder = self.engine.scratch.fresh_folder()?;
        let path = folder.join("data");
        self.engine.cache.folder(cache::Kind::Tests, key, &folder, || make(&path))?;
        Ok(path)
    }
}
