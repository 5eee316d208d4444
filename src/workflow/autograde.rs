//! What `autograder.zip` runs on Gradescope: its own check while the image is built, and then each hand-in.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::grade::grade_rows;
use super::options::{Grade, Problems, Running};
use super::session::Session;
use super::worklist::Worklist;
use crate::course::Course;
use crate::encoding::Encoding;
use crate::engine::{Listener, NoSandbox};
use crate::export::gradescope;
use crate::gradebook::Gradebook;
use crate::language::{Changes, Languages};
use crate::notice::Notices;
use crate::problem::Refused;
use crate::results::Report;
use crate::sandbox::{Level, SharedPlaces};
use crate::submission::ONE_STUDENT;
use crate::units::Size;
use crate::{batch, cache, fault};

pub const SETTINGS_FILE: &str = "autograder.json";

/// What the course file said. Only the binary of the same zip reads it.
#[derive(Serialize, Deserialize)]
pub struct Settings {
    /// From the zip's top.
    pub problems: Vec<PathBuf>,
    pub languages: Changes,
    pub encoding: Option<Encoding>,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<Size>,
}

/// Fails unless every problem can be judged here. It leaves the tests and the references' runs in the cache.
pub fn prepare(source: &Path, listener: &Listener) -> Result<Notices> {
    in_some_sandbox(|level| {
        let (session, _) = open(source, PathBuf::new(), level, listener)?;
        let problems = session.problems.iter();
        let languages =
            problems.flat_map(|own| own.languages_of(own.jury_programs().map(|program| &program.code)));
        let engine = session.start(languages)?;
        for problem in &session.problems {
            let prepared = batch::prepare(&engine, problem)?;
            if let Some(fault) = prepared.items.iter().find_map(|item| item.fault.as_ref()) {
                bail!("{} cannot be graded here: {fault}", problem.id);
            }
        }
        Ok(session.finish(&engine))
    })
}

/// Writes the results whatever happens. Returns what only the staff may read.
pub fn run(source: &Path, work: &Path, results: &Path, listener: &Listener) -> Result<Vec<String>> {
    let folder = results.parent().unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    let write = |bytes: &[u8]| {
        std::fs::write(results, bytes).with_context(|| format!("cannot write {}", results.display()))
    };
    // It stays if this process is killed.
    write(&gradescope::not_graded(None)?)?;
    let graded = in_some_sandbox(|level| {
        let (mut session, options) = open(source, work.into(), level, listener)?;
        // Gradescope's own file holds the results of earlier attempts.
        let metadata = Some(source.with_file_name("submission_metadata.json")).filter(|path| path.exists());
        session.hide([folder.to_owned()].iter().chain(&metadata));
        let _closed = (level == Some(Level::Account)).then(SharedPlaces::close).transpose()?;
        Ok(grade_rows(&Worklist::of_one_student(&options, session)?)?.0)
    });
    let mut report: Report = match graded {
        Ok(report) => report,
        Err(error) => return Ok(vec![fault::describe(&error)]),
    };
    report.leave_out_cells_marked_by_hand();
    let book = Gradebook::of(&report);
    let mut for_staff = report.warnings.sentences();
    let mut bytes = Vec::new();
    if let Err(error) = gradescope::write(&book, ONE_STUDENT, &mut bytes) {
        for_staff.push(fault::describe(&error));
        for_staff.extend(report.results.iter().map(|row| row.grading.message.clone()));
        bytes = gradescope::not_graded(Some((&book, ONE_STUDENT)))?;
    }
    write(&bytes).map(|()| for_staff)
}

fn in_some_sandbox<T>(work: impl Fn(Option<Level>) -> Result<T>) -> Result<T> {
    match work(None) {
        Err(error) if error.is::<NoSandbox>() => work(Some(Level::Account)),
        result => result,
    }
}

fn open(
    source: &Path,
    work: PathBuf,
    sandbox: Option<Level>,
    listener: &Listener,
) -> Result<(Session, Grade)> {
    let path = source.join(SETTINGS_FILE);
    let text = std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
    let Settings { problems, languages, encoding, time_limit, memory_limit } = serde_json::from_slice(&text)?;
    let running = Running {
        // The container has half a core, though it sees all of the machine's.
        jobs: Some(1),
        sandbox,
        cache: Some(source.join("cache")),
        cache_size: cache::DEFAULT_LIMIT,
        no_cache: false,
        encoding,
    };
    let course =
        Course { languages: Languages::with_changes(&languages)?, ..Course::plain(source, encoding) };
    let paths = problems.iter().map(|path| source.join(path)).collect();
    let problems = Problems { paths, only: Vec::new(), time_limit, memory_limit };
    let mut session = Session::for_course(course, &running, listener)?;
    Refused::into_error(session.load(&problems)?)?;
    session.hide([&source.to_owned()]);
    Ok((session, Grade::of_one_student(problems, work, running)))
}
