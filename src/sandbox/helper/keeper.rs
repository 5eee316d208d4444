//! The keeper: the helper's parent, which makes its namespaces and outlives it.

use std::io::{Read, Write};

use anyhow::{Context, Result};
use rustix::process::{self, Pid, Signal, WaitOptions};

use super::identity::Identity;
use super::kernel::checked;
use super::processes;
use crate::sandbox::Level;

const NAMESPACES: libc::c_int = libc::CLONE_NEWUSER
    | libc::CLONE_NEWNS
    | libc::CLONE_NEWPID
    | libc::CLONE_NEWNET
    | libc::CLONE_NEWIPC
    | libc::CLONE_NEWUTS;

/// Returns in the helper. The calling process stays behind as its keeper.
pub fn fork_helper(level: Level, identity: &Identity) -> Result<()> {
    // Out of reach of the terminal, and of signals meant for the grader's process group.
    process::setsid()?;
    process::set_child_subreaper(Some(process::getpid()))?;
    for (signal, action) in
        [(libc::SIGTERM, libc::SIG_IGN), (libc::SIGINT, libc::SIG_IGN), (libc::SIGCHLD, libc::SIG_DFL)]
    {
        // SAFETY: neither action runs code of ours.
        unsafe { libc::signal(signal, action) };
    }
    let (mut mapped, mut tell_mapped) = std::io::pipe()?;
    let flags = libc::SIGCHLD | if level == Level::Namespaces { NAMESPACES } else { 0 };
    // SAFETY: without CLONE_VM this is fork, and the only thread is the one that is copied.
    let forked =
        checked(unsafe { libc::syscall(libc::SYS_clone, flags as usize, 0usize, 0usize, 0usize, 0usize) });
    let cause = if level == Level::Namespaces { "user namespaces are refused" } else { "cannot fork" };
    let Some(helper) = Pid::from_raw(forked.context(cause)? as i32) else {
        drop(tell_mapped);
        if mapped.read(&mut [0])? == 0 {
            // The keeper reports why.
            std::process::exit(1);
        }
        return Ok(());
    };
    if level == Level::Namespaces {
        identity.write_maps(helper).context("cannot map user ids in a user namespace")?;
    }
    tell_mapped.write_all(&[1])?;
    let _ = rustix::io::retry_on_intr(|| process::waitpid(Some(helper), WaitOptions::empty()));
    kill_orphans();
    std::process::exit(0)
}

fn kill_orphans() {
    loop {
        for orphan in processes::own_children().into_iter().filter_map(Pid::from_raw) {
            // Killing the group is atomic, so a fork bomb cannot outrun it.
            if let Some(group) =
                process::getpgid(Some(orphan)).ok().filter(|group| *group != process::getpgrp())
            {
                let _ = process::kill_process_group(group, Signal::KILL);
            }
            let _ = process::kill_process(orphan, Signal::KILL);
        }
        if rustix::io::retry_on_intr(|| process::wait(WaitOptions::empty())).is_err() {
            return;
        }
    }
}
