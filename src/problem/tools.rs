//! [`Tool`]: a generator or a validator, built in or built from a problem's files.

use std::io::{self, Read, Write};

use anyhow::{Result, ensure};

use super::{Code, Problem, Program, Test, recipes};
use crate::builtin::{self, SetterTools};
use crate::data::Data;
use crate::digest::Digest;
use crate::engine::Engine;
use crate::fault::Fault;
use crate::judge::{Invocation, run_tool};
use crate::language::Executable;

pub struct Tool {
    name: String,
    pub key: Digest,
    body: Body,
}

enum Body {
    /// The grader's own code needs no sandbox.
    SetterTools(&'static SetterTools),
    Built(Box<Executable>),
}

impl Tool {
    pub fn new(engine: &Engine, problem: &Problem, program: &Program) -> Result<Tool, Fault> {
        let name = program.name.clone();
        if let Code::SetterTools(setter_tools) = program.code
            && let Some(setter_tools) = builtin::setter_tools(setter_tools)
        {
            return Ok(Tool {
                name,
                key: Digest::of(&setter_tools.name),
                body: Body::SetterTools(setter_tools),
            });
        }
        let built = recipes::build_tool(engine, problem, program)?;
        Ok(Tool { name, key: built.key, body: Body::Built(Box::new(built)) })
    }

    pub fn validators(engine: &Engine, problem: &Problem) -> Result<Vec<Tool>, Fault> {
        problem.validators.iter().map(|program| Self::new(engine, problem, program)).collect()
    }

    pub fn setter_tools(&self) -> Option<&'static SetterTools> {
        match self.body {
            Body::SetterTools(setter_tools) => Some(setter_tools),
            Body::Built(_) => None,
        }
    }

    /// `open` gives an empty place for the input, anew if the run has to be repeated.
    pub fn generate<W: Write>(
        &self,
        engine: &Engine,
        args: &[String],
        open: impl Fn() -> io::Result<W>,
    ) -> Result<W, Fault> {
        let failed = |words: String| {
            Fault::problem(format!("the generator {}, given `{}`, {words}", self.name, args.join(" ")))
        };
        Ok(engine.workers.together(|worker| {
            let mut output = open()?;
            match &self.body {
                Body::SetterTools(setter_tools) => output.write_all(
                    &(setter_tools.generate)(args).map_err(|cause| failed(format!("failed: {cause}")))?,
                )?,
                Body::Built(program) => {
                    let run = run_tool(worker, program, args, &Data::default(), &[], &mut output)?;
                    ensure!(run.status == Some(0), failed(run.words));
                }
            }
            Ok(output)
        })?)
    }

    /// Why one of a problem's validators rejects this input, if it stood in this test.
    pub fn first_objection(
        engine: &Engine,
        validators: &[Tool],
        test: &Test,
        invocation: &Invocation,
    ) -> Result<Option<String>> {
        for (number, validator) in validators.iter().enumerate() {
            let args = test.validator_args.get(number).map_or(&[][..], Vec::as_slice);
            if let Some(objection) = validator.objection(engine, args, invocation)? {
                return Ok(Some(objection));
            }
        }
        Ok(None)
    }

    /// Why the validator rejects the input, if it does.
    pub fn objection(
        &self,
        engine: &Engine,
        args: &[String],
        invocation: &Invocation,
    ) -> Result<Option<String>> {
        let Invocation { input, files, .. } = invocation;
        let objection = match &self.body {
            Body::SetterTools(setter_tools) => {
                let mut bytes = Vec::new();
                input.reader()?.read_to_end(&mut bytes)?;
                (setter_tools.validate)(&bytes).err().map(|error| format!("says: {error}"))
            }
            Body::Built(program) => {
                let validate =
                    |worker: &mut _| run_tool(worker, program, args, input, files, &mut io::sink());
                let run = engine.workers.together(validate)?;
                (!matches!(run.status, Some(0 | 42))).then_some(run.words)
            }
        };
        Ok(objection.map(|words| format!("the validator {} {words}", self.name)))
    }
}
