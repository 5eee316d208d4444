//! Searching for a smallest input on which one program fails.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use super::options::{Problems, Running};
use super::session::Session;
use crate::batch::{self, SearchEnd, SearchOptions};
use crate::engine::Listener;
use crate::export::staging::Staging;
use crate::fault::Fault;
use crate::notice::Notices;
use crate::problem::Program;
use crate::sandbox::Level;

const FILES: [&str; 3] = ["counterexample.in", "counterexample.ans", "counterexample.out"];

pub struct Options {
    /// One problem, by its path or by its id in `problems`.
    pub problems: Problems,
    pub source: PathBuf,
    pub out: PathBuf,
    pub search: SearchOptions,
    pub running: Running,
}

pub struct Finished {
    pub problem: String,
    pub sandbox: Level,
    /// The fault is the problem's.
    pub end: Result<SearchEnd, Fault>,
    pub written: Vec<PathBuf>,
    pub warnings: Notices,
}

pub fn run(options: Options, listener: &Listener) -> Result<Finished> {
    let Options { mut problems, source, out, search, running } = options;
    let by_id = Path::new("problems").join(&problems.paths[0]);
    if !problems.paths[0].exists() && by_id.exists() {
        problems.paths[0] = by_id;
    }
    let mut session = Session::with_problems(&problems, &running, listener)?;
    session.hide([&out]);
    let [problem] = &session.problems[..] else {
        bail!("{} holds several problems; name one of them", problems.paths[0].display())
    };
    if let Some(lack) = problem.lacks_for_stress() {
        bail!("{} cannot be searched: {lack}", problem.path.display());
    }
    let subject = Program::at(&source, source.display().to_string(), &problem.languages)
        .map_err(|cause| anyhow!(cause))?;
    let programs = problem.jury_programs().chain(problem.stress_programs()).chain([&subject]);
    let mut staging = Staging::open(&out)?;
    let engine = session.start(problem.languages_of(programs.map(|program| &program.code)))?;
    let prepared = batch::prepare_jury(&engine, problem)?;
    let end = match batch::searcher(&engine, &prepared).and_then(|searcher| searcher.search(&subject, search))
    {
        Err(fault) => Err(fault.unless_machines()?),
        end => end,
    };
    let warnings = session.finish(&engine);

    match &end {
        Ok(SearchEnd::Found(example)) => {
            let texts = [&example.input, &example.expected, &example.output];
            FILES.iter().zip(texts).try_for_each(|(name, text)| staging.add_bytes(name, text.as_bytes()))?;
        }
        Ok(SearchEnd::NoneFound(_)) => FILES.iter().for_each(|name| staging.withdraw(name)),
        _ => {}
    }
    let written = staging.deliver()?;
    Ok(Finished { problem: problem.id.clone(), sandbox: engine.level(), end, written, warnings })
}
