//! Starting a program as a command test does: under the name `./ID`, by itself or in a line for bash.

use std::io::{self, Read};

use anyhow::{Result, bail};

use super::tool::{LIMITS, how_it_failed, last_words};
use super::{CommandLine, Exit, Shell, TestSpec};
use crate::data::Data;
use crate::fault::Fault;
use crate::sandbox::{Command, Ending, Input, Limits, PROGRAM_FOLDER, Sandbox, in_system_path};
use crate::units::Size;

/// The variables that a set-up script exports must fit into a message to the sandbox.
const LARGEST_ENVIRONMENT: Size = Size::kib(32);

impl CommandLine {
    /// The paths in the working folder that it needs for itself.
    pub(super) fn paths(&self) -> Vec<String> {
        let Some(shell) = &self.shell else { return Vec::new() };
        let answers = shell
            .rewrites
            .iter()
            .flat_map(|stem| ["out", "err", "other", "rc"].map(|end| format!("{stem}.{end}")));
        [&self.program].into_iter().chain(&shell.folder).cloned().chain(answers).collect()
    }

    /// `program` is the command that starts the program itself, in a sandbox that has the test's files.
    pub(super) fn around(&self, mut program: Command, sandbox: &mut Sandbox) -> Result<Command> {
        let is_executable = program.args[0].starts_with(PROGRAM_FOLDER);
        let Some(shell) = &self.shell else {
            if is_executable && program.name.is_none() {
                program.name = Some(format!("./{}", self.program));
            }
            return Ok(program);
        };
        let Some(bash) = in_system_path("bash") else {
            bail!(Fault::problem("a shell line needs bash; install it"));
        };
        match &program.args[..] {
            [path] if is_executable => sandbox.stage_link(&self.program, path)?,
            words => {
                sandbox.stage(&self.program, &mut launcher(words, &sandbox.program_folder())?.as_bytes())?
            }
        }
        if let Some(folder) = &shell.folder {
            sandbox.stage_folder(folder)?;
        }
        let in_bash = |script: String| vec![bash.display().to_string(), "-c".into(), script, "bash".into()];
        let mut command = Command { args: in_bash(script_of(shell)?), name: None, warm: None, ..program };
        // Answers that are written anew are taken before the program can touch them, so `before` then runs earlier.
        let early = shell.rewrites.as_ref().map(|_| shlex::try_quote(&shell.before)).transpose()?;
        let early = early.map(|before| format!("set -a; eval {before}; true"));
        for setup in [shell.setup.clone()].into_iter().chain(early).filter(|setup| !setup.is_empty()) {
            // A trap, since the script may well end with `exit 0`.
            let script = format!("exec 9>&1 >&2; trap 'env -0 >&9' EXIT; eval {}", shlex::try_quote(&setup)?);
            let exported = set_up(Command { args: in_bash(script), ..command.clone() }, sandbox)?;
            // The first setting of a name counts, and the script must not switch the memory checks off.
            command.env.retain(|setting| command.may_trace && setting.contains("SAN_OPTIONS="));
            command.env.extend(exported);
        }
        Ok(command)
    }
}

impl TestSpec {
    /// The test with the answers that its set-up has just left in the sandbox, if that may write any.
    pub(super) fn with_rewritten_answers(&self, sandbox: &Sandbox) -> Result<Option<Self>> {
        let Some(stem) = self.invocation.shell().and_then(|shell| shell.rewrites.as_ref()) else {
            return Ok(None);
        };
        let read = |extension: &str| {
            let mut bytes = Vec::new();
            let file = sandbox.collect(&format!("{stem}.{extension}"));
            file.map(|mut file| file.read_to_end(&mut bytes).map(|_| bytes)).transpose()
        };
        let mut test = self.clone();
        let other = test.expected.files.first_mut().map(|(_, answer)| answer);
        for (extension, answer) in
            [("out", Some(&mut test.answer)), ("err", test.expected.stderr.as_mut()), ("other", other)]
        {
            if let Some(bytes) = read(extension)?
                && let Some(answer) = answer
            {
                *answer = Data::from_bytes(&bytes);
            }
        }
        if let Some(bytes) = read("rc")? {
            let status = String::from_utf8_lossy(&bytes).trim().parse();
            let no_status = |_| Fault::problem(format!("the set-up wrote no exit status to {stem}.rc"));
            test.expected.exit = Exit::one_of(vec![status.map_err(no_status)?]);
        }
        Ok(Some(test))
    }
}

/// A script that starts an interpreter from any folder. Each word is quoted, since a student may have chosen it.
fn launcher(words: &[String], program_folder: &str) -> Result<String> {
    let words: Vec<_> = words.iter().map(|word| word.replace(PROGRAM_FOLDER, program_folder)).collect();
    Ok(format!("#!/bin/sh\nexec {} \"$@\"\n", shlex::try_join(words.iter().map(String::as_str))?))
}

fn script_of(shell: &Shell) -> Result<String> {
    let before = if shell.rewrites.is_some() { "" } else { &shell.before };
    if before.is_empty() && shell.after.is_empty() {
        return Ok(shell.line.clone());
    }
    let [before, line, after] = [before, &shell.line, &shell.after].map(shlex::try_quote);
    let quietly = "< /dev/null > /dev/null 2>&1";
    Ok(format!("eval {} {quietly}; eval {}; set -- $?; (eval {}) {quietly}; exit $1", before?, line?, after?))
}

/// Runs the set-up script, and returns the environment that it leaves.
fn set_up(command: Command, sandbox: &mut Sandbox) -> Result<Vec<String>> {
    let command = Command { limits: Limits { output: LARGEST_ENVIRONMENT, ..LIMITS }, ..command };
    let mut printed = Vec::new();
    let outcome = sandbox.run(&command, &Input::new(io::empty())?.open()?, &mut printed)?;
    if outcome.usage.ending != Ending::Exited(0) {
        bail!(Fault::problem(format!("tests/pre {}. {}", how_it_failed(&outcome), last_words(&outcome))));
    }
    if printed.is_empty() {
        bail!(Fault::problem("tests/pre replaced its shell or its EXIT trap, so its variables are lost"));
    }
    Ok(String::from_utf8_lossy(&printed).split_terminator('\0').map(String::from).collect())
}
