//! One run of the linter in the sandbox.

use std::io;
use std::time::Duration;

use anyhow::{Context, Result};

use super::output::Output;
use super::own_file::OwnFile;
use crate::hint::LintFinding;
use crate::judge::{WORK_QUOTA, how_it_failed};
use crate::language::BuildInput;
use crate::sandbox::{Command, Ending, Input, Limits, Sandbox, in_system_path};
use crate::units::Size;

/// A linter's time and memory are not the student's, so no limit of the problem's applies.
pub const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(60),
    wall: Duration::from_secs(60),
    patient: true,
    memory: Size::mib(2048),
    output: Size::mib(16),
};

/// All that it reports, or else the rest of a sentence about how it failed.
pub fn run(
    line: &str,
    env: &[String],
    input: &BuildInput,
    own: &[OwnFile],
    sandbox: &mut Sandbox,
) -> Result<Result<Vec<LintFinding>, String>> {
    sandbox.install(None)?;
    sandbox
        .clear(WORK_QUOTA.with_room_for(input.files.iter().map(|(name, data)| (name.as_str(), data.size))))?;
    for name in &input.supplied {
        sandbox.stage(name, &mut input.files[name].reader()?)?;
    }
    for file in own {
        // Some linters check that a file's mode fits its first line, and the mode here is ours.
        match file.defused.starts_with("#!") {
            true => sandbox.stage(&file.name, &mut file.defused.as_bytes())?,
            false => sandbox.stage_text(&file.name, &file.defused)?,
        }
    }
    let bash = in_system_path("bash").context("[lint] needs bash; install it")?.display().to_string();
    // Without `pipefail`, a filter after the linter would hide its crash.
    let args = [&bash, "-o", "pipefail", "-O", "globstar", "-c", line, "bash"].map(String::from).into();
    let mut stdout = Vec::new();
    let mut stderr = Vec::new();
    let nothing = Input::new(io::empty())?.open()?;
    let outcome = sandbox.run_with_errors(
        &Command::new(args, env.into(), LIMITS),
        &nothing,
        &mut stdout,
        &mut stderr,
    )?;
    let Ending::Exited(status) = outcome.usage.ending else { return Ok(Err(how_it_failed(&outcome))) };
    let output = Output {
        status,
        stdout: &String::from_utf8_lossy(&stdout),
        stderr: &String::from_utf8_lossy(&stderr),
        files: input.files.keys().map(String::as_str).collect(),
        relative: &|text| String::from_utf8_lossy(&sandbox.without_own_paths(text.into())).into(),
    };
    Ok(output.findings())
}
