//! Having Python note whether a program died of an exception, which its standard error does not tell.

use anyhow::Result;

use super::{Exit, Expected};
use crate::language::{Executable, OWN_FOLDER};
use crate::sandbox::{Command, Sandbox};

/// `sitecustomize.py` leaves these in the working folder.
const UNCAUGHT: &str = ".grader-uncaught";
const ENDED: &str = ".grader-ended";

/// Whether an uncaught exception could give a right exit status, and must then fail the test.
pub fn matters(expected: &Expected) -> bool {
    !expected.allows_uncaught && !matches!(expected.exit, Exit::Zero | Exit::Any)
}

pub fn is_watched(program: &Executable, expected: &Expected) -> bool {
    matters(expected) && is_python_3(program)
}

pub fn is_python_3(program: &Executable) -> bool {
    program.toolchain.language.is_python() && program.toolchain.version.starts_with("Python 3")
}

/// The watcher lies beside the installed program, so that the working folder holds only what the test put there.
pub fn watch(command: &mut Command, sandbox: &mut Sandbox) -> Result<()> {
    sandbox.install_beside(&format!("{OWN_FOLDER}/sitecustomize.py"), include_bytes!("sitecustomize.py"))?;
    let mut path = format!("PYTHONPATH={}/{OWN_FOLDER}", sandbox.program_folder());
    if let Some(usual) = command.env.iter().find_map(|setting| setting.strip_prefix("PYTHONPATH=")) {
        path = format!("{path}:{usual}");
    }
    command.env.splice(..0, [path, "GRADER_WORK={work}".into()]);
    Ok(())
}

/// Whether the last run died of an exception. There is no note after `python3 -I`, `os._exit` or a hook of its own.
pub fn noted(sandbox: &Sandbox) -> Option<bool> {
    match sandbox.collect(UNCAUGHT) {
        Some(_) => Some(true),
        None => sandbox.collect(ENDED).map(|_| false),
    }
}
