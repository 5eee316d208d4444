//! The whole input, answer or output of one run. A report holds only excerpts, so the problem is read again.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::options::{Problems, Running};
use super::session::Session;
use crate::batch;
use crate::check::Blob;
use crate::engine::Listener;
use crate::fault::Fault;
use crate::judge::TestSpec;
use crate::language::sources::{SourceFile, Sources};
use crate::notice::{Name, Notice, Notices};
use crate::problem::{Code, Fingerprint};
use crate::results::{Grading, Report};
use crate::text::list;
use crate::units::Size;

const FILES_NAMED: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Input,
    Answer,
    Output,
}

pub struct Request<'a> {
    pub report: &'a Report,
    pub report_path: &'a PathBuf,
    pub grading: &'a Grading,
    pub test: &'a str,
    pub stream: Stream,
}

/// Also returns notices.
pub fn run(request: &Request, running: &Running, listener: &Listener) -> Result<(Blob, Notices)> {
    let Request { report, report_path, grading, test, stream } = *request;
    let test = &grading.find_run(test)?.name;
    let recorded = report.problem(&grading.problem).context("the report lacks this problem")?;
    let problems = Problems {
        paths: vec![recorded.path.clone().into()],
        only: Vec::new(),
        time_limit: Some(Duration::from_millis(recorded.time_limit_ms)),
        memory_limit: Some(Size::kib(recorded.memory_limit_kib)),
    };
    let mut session = Session::with_problems(&problems, running, listener)?;
    session.hide([report_path].into_iter().chain(&report.submissions_path.as_ref().map(PathBuf::from)));
    let problem = &session.problems[0];
    let code = (stream == Stream::Output).then(|| recorded_code(report, grading, &session)).transpose()?;
    let codes = problem.jury_programs().map(|program| &program.code).chain(&code);
    let engine = session.start(problem.languages_of(codes))?;
    let prepared = batch::prepare(&engine, problem)?;
    let is_changed = Fingerprint::is_comparable(&grading.fingerprint)
        && problem.fingerprint().problem != grading.fingerprint;
    let text = format!("{} has changed since this row was graded", recorded.path);
    let change = is_changed.then(|| Notice::new(Name::ProblemChanged, text).in_file(&recorded.path));

    let item = prepared.items.iter().find(|own| own.name == *test);
    let Some(index) = item.with_context(|| format!("{} no longer has a test {test}", recorded.path))?.test
    else {
        bail!("{test} has no input, answer or output of its own; leave out --part");
    };
    let spec = prepared.tests[index].as_ref().map_err(Fault::clone)?;
    let whole = match (&code, stream) {
        (Some(code), _) => batch::output_of(&engine, &prepared, code, index)?,
        (None, Stream::Input) => spec.invocation.input.open()?,
        (None, _) => spec.answer.open()?,
    };
    Ok((whole, change.into_iter().chain(about_other_files(spec, test, stream)).collect()))
}

/// A command test may have little or nothing on its streams, and what matters in files.
fn about_other_files(spec: &TestSpec, test: &str, stream: Stream) -> Option<Notice> {
    let (name, verb, files) = match stream {
        Stream::Input => ("input", "gives", &spec.invocation.files),
        Stream::Answer | Stream::Output => ("output", "judges", &spec.expected.files),
    };
    let names = list(files.iter().map(|(name, _)| format!("`{name}`")), FILES_NAMED);
    let text = format!("this is only the standard {name}; {test} also {verb} {names}");
    (!files.is_empty()).then(|| Notice::new(Name::MoreThanShown, text))
}

/// The program as it was graded: from the report's own copy, which the download may no longer match.
fn recorded_code(report: &Report, grading: &Grading, session: &Session) -> Result<Code> {
    let Some(language) = grading.language.clone() else {
        bail!("this row has no source to run; for a built-in, use `grader solve`")
    };
    let mut files = Vec::new();
    for file in &grading.files {
        let text = report.whole_source(file).with_context(|| {
            format!("the report does not hold all of {}, so it cannot be run again", file.name)
        })?;
        let path = session.scratch.fresh_path();
        std::fs::write(&path, text)?;
        files.push(SourceFile { name: file.name.clone(), path });
    }
    let entry = grading.files.iter().find(|file| file.is_entry).map(|file| file.name.clone());
    Ok(Code::Sources(Sources::new(&language, files, entry)))
}
