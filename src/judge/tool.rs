//! Running one of the problem's own programs, under limits that no honest one reaches.

use std::io::Write;
use std::time::Duration;

use anyhow::Result;

use super::{WORK_QUOTA, Worker, crash};
use crate::data::Data;
use crate::language::Executable;
use crate::sandbox::{Ending, Limits, Outcome, Stop};
use crate::text::{from_output, printable, shorten};
use crate::units::{Size, show_duration};

/// The limits of generators and validators. Checkers have less time.
pub const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(60),
    wall: Duration::from_secs(60),
    patient: true,
    memory: Size::mib(2048),
    output: Size::mib(1024),
};

pub fn how_it_failed(outcome: &Outcome) -> String {
    match outcome.usage.ending {
        Ending::Stopped(Stop::Cpu | Stop::Wall | Stop::Starved) => {
            format!("hung, and was stopped after {}", show_duration(outcome.usage.wall))
        }
        Ending::Stopped(Stop::Memory) => format!("used more than {} of memory", LIMITS.memory),
        Ending::Stopped(Stop::Killed) => "was killed, most likely because memory ran out".into(),
        Ending::Stopped(Stop::Output | Stop::Disk) => "wrote too much".into(),
        Ending::Stopped(Stop::Tasks | Stop::Cancelled) => "started too many processes".into(),
        ending => format!("failed with {}", crash::describe(ending)),
    }
}

/// The last line of standard error that is not blank.
pub fn last_words(outcome: &Outcome) -> String {
    let stderr = from_output(&outcome.stderr);
    let line = stderr.lines().rfind(|line| !line.trim().is_empty()).unwrap_or_default();
    shorten(&printable(line), 300).into_owned()
}

/// How a generator or validator ended.
pub struct ToolRun {
    /// `None` if it did not exit by itself.
    pub status: Option<i32>,
    /// What to say if that is a failure.
    pub words: String,
}

/// Runs a generator, a validator or a grader in the jury's sandbox, with `files` in its working folder.
pub fn run_tool(
    worker: &mut Worker,
    tool: &Executable,
    args: &[String],
    input: &Data,
    files: &[(String, Data)],
    output: &mut dyn Write,
) -> Result<ToolRun> {
    let stdin = worker.shared.inputs.open(input)?;
    let sandbox = worker.jury()?;
    let quota = WORK_QUOTA.with_room_for(files.iter().map(|(name, data)| (name.as_str(), data.size)));
    let command = tool.load(sandbox, quota, args, LIMITS)?;
    for (name, data) in files {
        sandbox.stage(name, &mut data.reader()?)?;
    }
    let outcome = sandbox.run(&command, &stdin, output)?;
    let status = if let Ending::Exited(status) = outcome.usage.ending { Some(status) } else { None };
    let words = format!("{}. {}", how_it_failed(&outcome), last_words(&outcome));
    Ok(ToolRun { status, words: words.trim_end().into() })
}
