//! [`Pass`]: what one start of a framework showed.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;

use super::launch::{CASES_FILE, Launch};
use super::listing::Listing;
use crate::judge::{Judged, Judgement, Limits, RunSpec, TestSpec, WORK_QUOTA};
use crate::language::Executable;
use crate::sandbox::{self, Command, Ending, Outcome, Sandbox};
use crate::units::Size;
use crate::verdict::Verdict;

/// What loading the tests and the student's code may take, on top of the time limit.
pub const LOADING: Duration = Duration::from_secs(3);
pub const MOST_CASES: usize = 10_000;
/// How often a notebook is started again because a cell had to be stopped.
pub const MOST_STOPS: usize = 16;
/// What a cell that is interrupted may take to give way.
pub const GIVING_WAY: Duration = Duration::from_secs(1);
/// In the working folder: what `grader_watch.py` must know.
const CELLS_FILE: &str = ".grader/cells";

pub struct Job<'a> {
    pub program: &'a Executable,
    pub launch: &'a Launch,
    /// The ids of the cases to run. With `None`, every case is run and listed.
    pub wanted: Option<&'a [&'a str]>,
    pub limits: Limits,
    /// The cell of a notebook in which each earlier pass ended, where one did.
    pub stopped: &'a [String],
}

#[derive(Default)]
pub struct Pass {
    /// The results of wanted cases, by their ids. The cases that lack one are run in another pass.
    pub results: HashMap<String, Judged>,
    /// This and `failure` are filled instead of `results` when the job is to list the cases.
    pub listing: Listing,
    /// Why the listing is not whole.
    pub failure: Option<Judgement>,
    /// The process ended between two cases, which fails the first. This is the result that it had before, and gets
    /// back if the next pass shows that setting up the second was the cause.
    pub before_teardown: Option<(String, Judged)>,
    /// The process ended while its first case was set up.
    pub ended_in_set_up: bool,
    /// It ended in this cell of a notebook, which the next pass then spares.
    pub stopped_cell: Option<String>,
}

impl Job<'_> {
    /// Readies the sandbox.
    pub fn load(&self, sandbox: &mut Sandbox, limits: sandbox::Limits) -> Result<Command> {
        let list = self.wanted.unwrap_or_default().join("\n");
        let quota = WORK_QUOTA.with_room_for([(CASES_FILE, Size::bytes(list.len() as u64))]);
        self.program.install(&[], sandbox, quota)?;
        let mut command = self.launch.command(limits)?;
        command.env.extend(self.program.library_path());
        sandbox.stage_folder(CASES_FILE.split('/').next().unwrap_or_default())?;
        if self.wanted.is_some() {
            sandbox.stage(CASES_FILE, &mut list.as_bytes())?;
        }
        if self.launch.has_notebook {
            let seconds = (self.limits.in_sandbox(true).cpu + LOADING).as_secs_f64();
            let settings = serde_json::json!({ "seconds": seconds, "stopped": self.stopped });
            sandbox.stage(CELLS_FILE, &mut settings.to_string().as_bytes())?;
        }
        Ok(command)
    }

    pub fn limits_of_cell(&self) -> sandbox::Limits {
        lap_limits(self.limits, LOADING + GIVING_WAY)
    }

    /// The verdict that follows from how a run or a lap ended, under these limits.
    pub fn judge_ending(&self, outcome: &Outcome, limits: Limits) -> Judged {
        let spec = RunSpec { test: &TestSpec::default(), limits, checker: None, interactor: None };
        Judged {
            judgement: spec.judge_ending(self.program, outcome, None),
            ending: outcome.usage.ending,
            waited: outcome.usage.waited,
        }
    }
}

impl Judgement {
    /// How the reference fails a case, if it does.
    pub(super) fn as_failure(&self) -> Option<String> {
        (self.verdict != Verdict::Ac).then(|| format!("gets {}: {}", self.verdict, self.message()))
    }
}

/// For a lap that may take `more` than the limits. Waiting for a core never counts, since a stop would cost the later
/// laps their process too.
pub fn lap_limits(limits: Limits, more: Duration) -> sandbox::Limits {
    let limits = limits.in_sandbox(true);
    sandbox::Limits { cpu: limits.cpu + more, wall: limits.wall + more, ..limits }
}

/// For a case that the framework passed over in silence.
pub fn not_run() -> Judged {
    let judgement =
        Judgement::without_run(Verdict::Rte, "the case was not run, and so cannot count as passed");
    Judged { judgement, ending: Ending::Exited(0), waited: Duration::ZERO }
}

/// The words for a case that did not pass because it was skipped.
pub fn skipped(reason: &str) -> String {
    format!("the case was skipped, which is not a pass: {reason}").trim_end_matches([':', ' ']).into()
}
