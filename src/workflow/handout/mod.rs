//! `handout`: prepares the problems, and writes the students' folder or Gradescope's zip.

mod binary;
mod folder;
mod gradescope;
mod needs;
mod options;
mod students;

use anyhow::{Result, bail};

pub use self::options::{Options, Service};
pub use self::students::Summary;
use super::session::Session;
use super::starter;
use crate::batch;
use crate::engine::Listener;
use crate::notice::Notices;

pub struct Finished {
    /// One for each problem of a students' folder.
    pub summaries: Vec<Summary>,
    /// The packages that Gradescope will install.
    pub packages: Vec<String>,
    pub warnings: Notices,
}

pub fn run(options: &Options, listener: &Listener) -> Result<Finished> {
    let mut session = Session::with_problems(&options.problems, &options.running, listener)?;
    session.keep_only(&options.problems.only)?;
    let mut warnings = Notices::default();
    let binary =
        options.needs_binary().then(|| binary::find(options.binary.as_deref(), &mut warnings)).transpose()?;
    folder::ensure_is_apart(&options.out, &session.problems)?;
    students::ensure_revealed_exist(&options.revealed, &session.problems)?;

    let starters = session.problems.iter().map(|problem| starter::code(problem, &session.scratch));
    let starters = starters.collect::<Result<Vec<_>>>()?;
    let mut languages = Vec::new();
    for (problem, starter) in session.problems.iter().zip(&starters) {
        let codes = problem.jury_programs().map(|program| &program.code);
        languages.extend(problem.languages_of(codes.chain(starter.iter().flatten())));
    }
    let engine = session.start(languages)?;
    let mut all_prepared = Vec::new();
    for problem in &session.problems {
        let prepared = batch::prepare(&engine, problem)?;
        let is_needed = |visible: bool| visible || options.service == Some(Service::Gradescope);
        let mut faults = prepared
            .items
            .iter()
            .filter(|item| is_needed(item.visible))
            .filter_map(|item| item.fault.as_ref());
        if let Some(fault) = faults.next() {
            bail!("nothing was written, since {} cannot be graded: {fault}", problem.id);
        }
        all_prepared.push(prepared);
    }

    let needs = needs::of(&session, options)?;
    let (files, summaries) = match (options.service, binary) {
        (Some(Service::Gradescope), Some(binary)) => {
            (gradescope::files(&session, options, &needs, binary, &mut warnings)?, Vec::new())
        }
        (_, binary) => {
            for (prepared, starter) in all_prepared.iter().zip(&starters) {
                students::ensure_is_no_solution(&engine, prepared, starter.as_ref())?;
            }
            students::files(&engine, &all_prepared, options, &needs, binary, &mut warnings)?
        }
    };
    let is_secret = options.service == Some(Service::Gradescope);
    folder::replace(&options.out, &files, is_secret, &mut warnings)?;
    warnings.extend(session.finish(&engine));
    let packages = needs.apt.into_iter().chain(needs.commands).chain(needs.pip).collect();
    Ok(Finished { summaries, packages, warnings })
}
