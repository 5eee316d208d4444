//! Choosing a sandbox level, by really running a program in it.

use std::io;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::judge::{WORK_QUOTA, Worker, Workers};
use crate::sandbox::{Command, Ending, Input, Level, Limits, PROGRAM_FOLDER, is_executable};
use crate::scratch::Scratch;
use crate::units::Size;

const SHELL: &str = "/bin/sh";

#[derive(Debug, derive_more::Display)]
#[display("cannot execute a program from {}", _0.display())]
struct CannotExecute(std::path::PathBuf);

/// No level that `auto` tries works on this machine.
#[derive(Debug, derive_more::Display, derive_more::Error)]
#[display("no sandbox works {details}")]
pub struct NoSandbox {
    details: String,
}

/// Starts the level that was asked for, or else the strongest that works. Also returns why each stronger level
/// was passed over.
pub fn strongest(
    asked: Option<Level>,
    workers_at: impl Fn(Level) -> Workers,
) -> Result<(Workers, Vec<String>)> {
    for (folder, file) in [("/proc", "/proc/self/exe"), ("/dev", "/dev/null")] {
        ensure!(Path::new(file).exists(), "no program can be run without {file}; mount {folder}");
    }
    let levels = asked.map_or(vec![Level::Namespaces, Level::Landlock], |level| vec![level]);
    let mut refusals = Vec::new();
    for level in levels {
        let workers = workers_at(level);
        match workers.together(|worker| try_out(worker, workers.scratch())) {
            Ok(()) => return Ok((workers, refusals)),
            Err(cause) => {
                refusals.push(format!("{level}: {cause:#}. {}", remedy(level, &cause, workers.scratch())))
            }
        }
    }
    let for_root = if asked.is_none() && rustix::process::geteuid().is_root() {
        "As root, --sandbox account runs programs under other user ids, which is a weaker sandbox.\n"
    } else {
        ""
    };
    let details = format!(
        "here, so nothing was run\n  {}\n{for_root}For code that you trust, --sandbox none runs without one.",
        refusals.join("\n  ")
    );
    ensure!(asked.is_none(), "that sandbox does not work {details}");
    bail!(NoSandbox { details })
}

/// The program is installed as a submission would be, which shows up a folder that forbids executing.
pub fn try_out(worker: &mut Worker, scratch: &Scratch) -> Result<()> {
    let folder = scratch.fresh_folder()?;
    let mut args = vec![format!("{PROGRAM_FOLDER}/probe")];
    let (name, status) = if is_executable(Path::new(SHELL)) {
        std::fs::write(folder.join("probe"), format!("#!{SHELL}\nexit 7\n"))?;
        (SHELL, 7)
    } else {
        // Ready executables need no shell. The grader's own binary is slower to copy, but is always there.
        std::os::unix::fs::symlink("/proc/self/exe", folder.join("probe"))?;
        args.push("--version".into());
        ("the grader's own binary", 0)
    };
    worker.sandbox.install(Some(&folder))?;
    worker.sandbox.clear(WORK_QUOTA)?;
    let time = Duration::from_secs(10);
    let limits =
        Limits { cpu: time, wall: time, patient: true, memory: Size::mib(64), output: Size::kib(64) };
    let command = Command::new(args, Vec::new(), limits);
    let outcome = worker.sandbox.run(&command, &Input::new(io::empty())?.open()?, &mut io::sink())?;
    let ending = outcome.usage.ending;
    let said = String::from_utf8_lossy(&outcome.stderr);
    if let Ending::NotStarted(code) = ending {
        return Err(io::Error::from_raw_os_error(code)).context(CannotExecute(scratch.path().into()));
    }
    ensure!(ending == Ending::Exited(status), "{name} does not run ({ending:?}) {}", said.trim());
    Ok(())
}

fn remedy(level: Level, cause: &anyhow::Error, scratch: &Scratch) -> &'static str {
    let setting = |name: &str| {
        std::fs::read_to_string(format!("/proc/sys/{name}")).unwrap_or_default().trim().to_owned()
    };
    match level {
        _ if scratch.ensure_has_room().is_err() => "Free some space, or set TMPDIR to another disk.",
        _ if cause.is::<CannotExecute>() => "Set TMPDIR to a folder that is not mounted noexec.",
        Level::Namespaces if setting("user/max_user_namespaces") == "0" => {
            "Allow them with `sysctl user.max_user_namespaces=10000`."
        }
        Level::Namespaces if setting("kernel/apparmor_restrict_unprivileged_userns") == "1" => {
            "Allow them with `sysctl kernel.apparmor_restrict_unprivileged_userns=0`, or with an AppArmor profile."
        }
        Level::Namespaces if setting("kernel/unprivileged_userns_clone") == "0" => {
            "Allow them with `sysctl kernel.unprivileged_userns_clone=1`."
        }
        Level::Namespaces => "In a container, allow user namespaces and an unmasked /proc.",
        Level::Landlock => "It needs Linux 5.13 or later, with `landlock` in the kernel's `lsm=` list.",
        Level::Account => {
            "That level needs a temporary folder that every account can reach, and secrets that only root can."
        }
        Level::None => "The grader needs Linux 5.13 or later, with /proc mounted.",
    }
}
