//! Getting ready for the `account` level, at which only file permissions hide anything.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use itertools::Itertools;

use crate::language::Toolchain;
use crate::notice::{Name, Notice};
use crate::sandbox::{self, Secrets};

/// Closes the secrets, and then calls `start`. The teacher learns what was changed, even if either fails.
pub fn with_closed<T>(
    secrets: &Secrets,
    temporary: &Path,
    start: impl FnOnce() -> Result<T>,
) -> Result<(T, Option<Notice>)> {
    sandbox::helper::ensure_can_switch_accounts()?;
    let mut changed = Vec::<PathBuf>::new();
    let started = secrets.close(temporary, &mut changed).and_then(|()| start());
    if changed.is_empty() {
        return Ok((started?, None));
    }
    let text = format!(
        "--sandbox account closed these to other accounts (chmod go-rwx), and they stay closed: {}",
        changed.iter().map(|path| path.display()).join(", ")
    );
    let started = started.map_err(|error| anyhow!("{error:#}\n{text}"))?;
    Ok((started, Some(Notice::new(Name::PathsClosed, text))))
}

/// Explains a toolchain that works for root, and of which programs would only be told "permission denied".
pub fn out_of_reach(toolchain: &Toolchain) -> Option<Notice> {
    let text = format!(
        "{} is in a folder that is closed to other accounts, so it cannot run under --sandbox account; install \
         it in a place such as /usr or /opt",
        toolchain.path.display()
    );
    sandbox::is_behind_closed_folder(&toolchain.path).then(|| Notice::new(Name::SandboxLimited, text))
}
