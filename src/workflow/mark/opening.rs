//! Starts the marker's browser.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::scratch::Scratch;

/// Every account can read a process's arguments, so the browser is given a private file that leads to the address.
/// It may wait until the browser is closed.
pub fn open_in_browser(address: &str) -> Result<()> {
    let folder = Scratch::new()?;
    let file = folder.path().join("mark.html");
    fs::write(&file, format!("<!doctype html><meta http-equiv=\"refresh\" content=\"0; url={address}\">\n"))?;
    // The browser reads the file at a time of its own. An interrupt removes the folder.
    std::mem::forget(folder);
    let mut command = Command::new("xdg-open");
    command.arg(file).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // In a group of its own, the browser outlives Ctrl-C.
    let status = command.process_group(0).status().context("xdg-open cannot be started")?;
    ensure!(status.success(), "xdg-open could not start one");
    Ok(())
}
