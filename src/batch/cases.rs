//! [`Case`]: a test's input and answer, read from files or made by the problem's programs.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::tools::Tool;
use super::{Engine, Event, Suite};
use crate::cache::Kind;
use crate::check::Content;
use crate::digest::Digest;
use crate::judge::Data;
use crate::language::Executable;
use crate::problem::{Origin, Program, Test};
use crate::units::count;
use crate::verdict::Verdict;

#[derive(Clone)]
pub struct Case {
    pub input: Data,
    pub answer: Data,
    /// Of all in the test that a run's result depends on.
    pub(super) key: Digest,
}

impl Case {
    pub(super) fn new(test: &Test, input: Data, answer: Data) -> Result<Self> {
        let files = test
            .files
            .iter()
            .map(|file| Ok((&file.name, Digest::of_file(&file.path)?)))
            .collect::<Result<Vec<_>>>()?;
        let key = Digest::of(&(
            input.digest,
            answer.digest,
            test.comparison,
            &test.args,
            &test.checker_args,
            files,
        ));
        Ok(Self { input, answer, key })
    }
}

impl Engine {
    pub(super) fn make_cases(&self, suite: &Suite) -> Result<Vec<Result<Case, String>>> {
        let problem = suite.problem;
        let mut generators: Vec<&Program> = Vec::new();
        for test in &problem.tests {
            if let Origin::Generated(call) = &test.input
                && !generators.contains(&&call.program)
            {
                generators.push(&call.program);
            }
        }
        let needs_answers = problem.tests.iter().any(|test| test.answer.is_none());
        let reference = problem.references.first().filter(|_| needs_answers);
        let (tools, reference) = self.pool.join(
            || generators.par_iter().map(|program| self.tool(problem, program)).collect::<Result<Vec<_>>>(),
            || reference.map(|program| self.build_own(problem, program, true)).transpose(),
        );
        let maker = CaseMaker {
            engine: self,
            suite,
            generators: generators.into_iter().zip(tools?).collect(),
            reference: reference?,
            cleaned: AtomicUsize::new(0),
        };
        let make = |test| maker.make(test).inspect(|_| self.tell(Event::Advanced(1)));
        let cases: Vec<_> =
            self.pool.install(|| problem.tests.par_iter().map(make).collect::<Result<_>>())?;
        // Polygon's own judges convert line ends, and a package has no manifest in which to say otherwise.
        if let (cleaned @ 1.., Some(_)) = (maker.cleaned.into_inner(), &problem.manifest) {
            let files = count(cleaned, "input file");
            self.warn(format!("{}: programs get {files} as plain text, without the BOM, CRLF or UTF-16 in which it was saved; `clean_inputs = false` turns this off", problem.id));
        }
        let mut made = problem.tests.iter().zip(&cases);
        if let Some((test, _)) =
            made.find(|(_, case)| case.as_ref().is_ok_and(|case| is_in_a_code_page(&case.answer)))
        {
            self.warn(format!("{}: the answer of {} is not UTF-8, so a program that prints its letters from its own source fails; save the tests as UTF-8", problem.id, test.name));
        }
        Ok(cases)
    }
}

/// Judged by its start. Sources are converted to UTF-8, but answers cannot be: a program may echo its input.
fn is_in_a_code_page(answer: &Data) -> bool {
    let start = answer.open().ok().and_then(|blob| blob.slice(0, 16 * 1024).ok()).unwrap_or_default();
    !start.contains(&0) && str::from_utf8(&start).is_err_and(|error| error.error_len().is_some())
}

struct CaseMaker<'a> {
    engine: &'a Engine,
    suite: &'a Suite<'a>,
    generators: Vec<(&'a Program, Result<Tool, String>)>,
    reference: Option<Result<(Executable, Digest), String>>,
    cleaned: AtomicUsize,
}

impl CaseMaker<'_> {
    fn make(&self, test: &Test) -> Result<Result<Case, String>> {
        let input = match self.input_file(test)? {
            Ok(path) => self.read(&path, self.suite.problem.cleans_inputs)?,
            Err(fault) => return Ok(Err(fault)),
        };
        self.cleaned.fetch_add(input.1.into(), Ordering::Relaxed);
        let case = Case::new(test, input.0, Data::from_bytes(b""))?;
        let answer = match (&test.answer, &self.reference) {
            (Some(path), _) => self.read(path, !test.comparison.keeps_bom)?.0,
            (None, Some(Ok((reference, key)))) => match self.answer_file(test, &case, reference, *key)? {
                Ok(path) => Data::of_file(&path)?,
                Err(fault) => return Ok(Err(fault)),
            },
            (None, Some(Err(fault))) => return Ok(Err(format!("the reference {fault}"))),
            (None, None) => return Ok(Ok(case)),
        };
        Case::new(test, case.input, answer).map(Ok)
    }

    fn read(&self, path: &Path, cleans: bool) -> Result<(Data, bool)> {
        if cleans {
            Data::of_cleaned_file(path, &self.engine.scratch)
        } else {
            Ok((Data::of_file(path)?, false))
        }
    }

    fn input_file(&self, test: &Test) -> Result<Result<PathBuf, String>> {
        let call = match &test.input {
            Origin::File(path) => return Ok(Ok(path.clone())),
            Origin::Generated(call) => call,
        };
        match self
            .generators
            .iter()
            .find(|(program, _)| **program == call.program)
            .map(|(_, tool)| tool)
            .context("no generator")?
        {
            Ok(tool) => self.cached_file(Digest::of(&("input", tool.key, &call.args)), |path| {
                Ok(tool.generate(self.engine, &call.args, || File::create(path))?.map(drop))
            }),
            Err(fault) => Ok(Err(format!("the generator {fault}"))),
        }
    }

    fn answer_file(
        &self,
        test: &Test,
        case: &Case,
        reference: &Executable,
        key: Digest,
    ) -> Result<Result<PathBuf, String>> {
        let trial = self.suite.trial(reference, self.suite.generous_limits(), test, case);
        // Only an interactor takes part in making an answer, so a new checker does not redo this.
        let judging = &self.suite.problem.judging;
        let interactor = judging.interactor.as_ref().map(|_| self.suite.jury_key);
        let key = Digest::of(&(
            "answer",
            key,
            case.input.digest,
            &test.args,
            interactor,
            &judging.input_file,
            &judging.output_file,
        ));
        self.cached_file(key, |path| {
            let run =
                self.engine.workers.together(|worker| trial.produce(worker, &mut File::create(path)?))?;
            let name = &self.suite.problem.references[0].name;
            Ok((run.verdict == Verdict::Ac).then_some(()).ok_or_else(|| {
                format!("the reference {name} gets {} on {}", run.verdict, run.message_about(&test.name))
            }))
        })
    }

    fn cached_file(
        &self,
        key: Digest,
        make: impl FnOnce(&Path) -> Result<Result<(), String>>,
    ) -> Result<Result<PathBuf, String>> {
        let folder = self.engine.scratch.fresh_folder()?;
        let path = folder.join("data");
        let made = self.engine.cache.folder(Kind::Tests, key, &folder, || make(&path));
        Ok(made.with_context(|| format!("cannot make a test in {}", folder.display()))?.map(|()| path))
    }
}
