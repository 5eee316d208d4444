//! `check`: grades a student's own work on the tests of a handout.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::grade::grade_rows;
use super::options::{Grade, Problems, Running};
use super::session::Session;
use super::worklist::Worklist;
use crate::course::Course;
use crate::engine::{Listener, NoSandbox};
use crate::export::check::{Checked, Withheld};
use crate::problem::Refused;
use crate::sandbox::Level;
use crate::submission::{HANDOUT_BINARY, HANDOUT_SCRIPT, HANDOUT_TESTS};

pub fn run(
    work: Option<PathBuf>,
    only: Vec<String>,
    running: Running,
    listener: &Listener,
) -> Result<Checked> {
    let handout = find_handout(work.as_deref())?;
    let problems =
        Problems { paths: vec![handout.join(HANDOUT_TESTS)], only, time_limit: None, memory_limit: None };
    let mut options = Grade::of_one_student(problems, work.unwrap_or(handout.clone()), running);
    match grade(&options, &handout, listener) {
        // The code is the student's own, so it may run as it would by hand.
        Err(error) if error.is::<NoSandbox>() && options.running.sandbox.is_none() => {
            options.running.sandbox = Some(Level::None);
            grade(&options, &handout, listener)
        }
        result => result,
    }
}

fn grade(options: &Grade, handout: &Path, listener: &Listener) -> Result<Checked> {
    let mut session = Session::for_course(Course::plain(handout, None), &options.running, listener)?;
    Refused::into_error(session.load(&options.problems)?)?;
    // A lone file is then taken for the chosen problem whatever its name, and so is work in that problem's folder.
    let path = options.submissions[0].canonicalize()?;
    let folder = path.strip_prefix(handout).ok().and_then(|inner| inner.iter().next());
    if session.problems.iter().any(|problem| folder == Some(problem.id.as_ref())) {
        session.problems.retain(|problem| folder == Some(problem.id.as_ref()));
    } else if path.is_file() {
        session.keep_only(&options.problems.only)?;
    }
    session.hide(&[handout.join(HANDOUT_BINARY), handout.join(HANDOUT_SCRIPT)]);
    let work = Worklist::of_one_student(options, session)?;
    let withheld = work.session.problems.iter().filter_map(|problem| {
        let known = problem.handout.as_ref()?;
        Some((problem.id.clone(), Withheld { hidden: known.hidden, left_out: known.left_out.clone() }))
    });
    Ok(Checked { withheld: withheld.collect(), report: grade_rows(&work)?.0 })
}

/// The nearest one: around the working directory, around the work, or beside this binary.
fn find_handout(work: Option<&Path>) -> Result<PathBuf> {
    let work =
        work.map(|path| path.canonicalize().with_context(|| format!("cannot find {}", path.display())));
    let work = work.transpose()?;
    let here = std::env::current_dir()?;
    let binary = std::env::current_exe().ok();
    let around = here.ancestors().chain(work.iter().flat_map(|path| path.ancestors()));
    let mut folders = around.chain(binary.as_deref().and_then(Path::parent));
    folders.find(|folder| folder.join(HANDOUT_TESTS).is_dir()).map(Path::to_owned).with_context(|| {
        format!(
            "there is no handout here; go into the folder that your teacher gave you, which holds `{HANDOUT_TESTS}`, \
             and run this again"
        )
    })
}
