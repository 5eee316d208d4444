//! [`Tool`]: a generator or a validator, built in or built from a problem's files.

use std::io::{self, Read, Write};

use anyhow::Result;

use super::Engine;
use crate::builtin::{self, Kit};
use crate::check::Content;
use crate::digest::Digest;
use crate::judge::{Data, run_tool};
use crate::language::Executable;
use crate::problem::{Code, Problem, Program};

pub struct Tool {
    name: String,
    pub key: Digest,
    body: Body,
}

enum Body {
    /// The grader's own code needs no sandbox.
    Kit(&'static Kit),
    Built(Executable),
}

impl Engine {
    pub(super) fn tool(&self, problem: &Problem, program: &Program) -> Result<Result<Tool, String>> {
        let tool = |body, key| Tool { name: program.name.clone(), key, body };
        if let Code::Kit(name) = program.code
            && let Some(kit) = builtin::kit(name)
        {
            return Ok(Ok(tool(Body::Kit(kit), Digest::of(&name))));
        }
        Ok(self.build_own(problem, program, false)?.map(|(built, key)| tool(Body::Built(built), key)))
    }

    pub(super) fn validators(&self, problem: &Problem) -> Result<Result<Vec<Tool>, String>> {
        Ok(problem
            .validators
            .iter()
            .map(|program| self.tool(problem, program))
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .collect())
    }
}

impl Tool {
    pub fn kit(&self) -> Option<&'static Kit> {
        match self.body {
            Body::Kit(kit) => Some(kit),
            Body::Built(_) => None,
        }
    }

    /// `open` gives an empty place for the input, anew if the run has to be repeated.
    pub fn generate<W: Write>(
        &self,
        engine: &Engine,
        args: &[String],
        open: impl Fn() -> io::Result<W>,
    ) -> Result<Result<W, String>> {
        let generated = engine.workers.together(|worker| {
            let mut output = open()?;
            let failure = match &self.body {
                Body::Kit(kit) => match (kit.generate)(args) {
                    Ok(input) => output.write_all(&input).map(|()| None)?,
                    Err(cause) => Some(format!("failed: {cause}")),
                },
                Body::Built(program) => {
                    let run = run_tool(worker, program, args, &Data::from_bytes(b""), &mut output)?;
                    (run.status != Some(0)).then_some(run.words)
                }
            };
            Ok(failure.map_or(Ok(output), Err))
        })?;
        Ok(generated
            .map_err(|words| format!("the generator {}, given `{}`, {words}", self.name, args.join(" "))))
    }

    /// The error is the validator's objection.
    pub fn validate(&self, engine: &Engine, args: &[String], input: &Data) -> Result<Result<(), String>> {
        let objection = match &self.body {
            Body::Kit(kit) => {
                let mut bytes = Vec::new();
                input.open()?.reader().read_to_end(&mut bytes)?;
                (kit.validate)(&bytes).err().map(|error| format!("says: {error}"))
            }
            Body::Built(program) => {
                let run = engine
                    .workers
                    .together(|worker| run_tool(worker, program, args, input, &mut io::sink()))?;
                (!matches!(run.status, Some(0 | 42))).then_some(run.words)
            }
        };
        Ok(objection.map_or(Ok(()), |words| Err(format!("the validator {} {words}", self.name))))
    }
}
