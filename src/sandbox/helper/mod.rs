//! The helper process: its start-up, and the loop in which it serves runs. It has one thread.

mod filter;
mod footprint;
mod identity;
mod keeper;
mod kernel;
mod landlock;
mod mounts;
mod processes;
mod quota;
mod spawn;
mod syscalls;
mod tally;
mod watch;

use std::fs::{self, File};
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use rustix::process::{self, DumpableBehavior, Resource};

use self::filter::Filter;
use self::footprint::Footprint;
use self::identity::Identity;
use self::kernel::{close_inherited_descriptors, lower_limit, reset_signals};
use self::landlock::Rules;
use self::quota::WorkFolder;
use super::protocol::{Channel, Reply, Request, Setup};
use super::{Level, MOST_TASKS};

/// The name under which the grader's binary acts as a helper.
pub const NAME: &str = "grader-helper";

const MOST_OPEN_FILES: u64 = 256;

struct Helper {
    identity: Identity,
    filter: Filter,
    landlock: Option<Rules>,
    work: WorkFolder,
    /// What each child runs on until it executes its program.
    child_stack: Vec<u8>,
}

pub(super) fn home_as_seen(level: Level, home: &Path) -> PathBuf {
    if level == Level::Namespaces { mounts::HOME.into() } else { home.into() }
}

pub fn main() -> ExitCode {
    close_inherited_descriptors();
    let Ok(socket) = std::io::stdin().as_fd().try_clone_to_owned() else { return ExitCode::FAILURE };
    let mut channel = Channel::new(socket);
    match serve(&mut channel) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = channel.send(&Reply::Failed(format!("{error:#}")), &[]);
            ExitCode::FAILURE
        }
    }
}

fn serve(channel: &mut Channel) -> Result<()> {
    let Some((setup, _)) = channel.receive::<Setup>()? else { return Ok(()) };
    let identity = Identity::choose();
    keeper::fork_helper(setup.level, &identity)?;
    let footprint = Footprint::open();
    let (mut helper, program_folder) = Helper::set_up(&setup, identity)?;
    channel.send(&Reply::Ready, &[program_folder.as_fd(), helper.work.as_fd()])?;
    drop((setup, program_folder));
    footprint.shed();
    while let Some((request, descriptors)) = channel.receive()? {
        let reply = match request {
            Request::Quota(quota) => helper.work.set_quota(quota).map(|()| Reply::QuotaSet)?,
            Request::Run { command, grader_reads_output } => {
                let stdio = <[OwnedFd; 3]>::try_from(descriptors).ok().context("too many open files")?;
                helper.run(channel, &command, stdio, grader_reads_output)?
            }
            // The run that these were meant for has ended by itself.
            Request::Cancel | Request::TellWhenBlocked => continue,
        };
        channel.send(&reply, &[])?;
    }
    Ok(())
}

impl Helper {
    fn set_up(setup: &Setup, mut identity: Identity) -> Result<(Self, OwnedFd)> {
        let level = setup.level;
        ensure!(
            Path::new("/proc/thread-self/children").exists(),
            "this kernel does not list a process's children in /proc (CONFIG_PROC_CHILDREN)"
        );
        // If the machine runs out of memory, programs are killed before the user's own work.
        let _ = fs::write("/proc/self/oom_score_adj", "800");
        let most_tasks = task_backstop(level, &identity);
        let program_folder = match level {
            Level::Namespaces => mounts::enter_new_root(&setup.view, &setup.home)?,
            _ => File::open(setup.home.join("program"))?.into(),
        };
        let home = home_as_seen(level, &setup.home);
        let work = WorkFolder::enter(home.join("work"), level == Level::Namespaces)?;
        let landlock = (level == Level::Landlock).then(|| Rules::new(setup, &home)).transpose()?;
        identity.prepare(level)?;
        reset_signals();
        process::umask(rustix::fs::Mode::empty());
        process::set_child_subreaper(Some(process::getpid()))?;
        process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        // One byte, unlike zero, also keeps a crash from starting the system's crash reporter.
        lower_limit(Resource::Core, 1)?;
        lower_limit(Resource::Nproc, most_tasks)?;
        let filter =
            Filter::install(level, setup.landlock_abi).context("cannot install the seccomp filter")?;
        Ok((Self { identity, filter, landlock, work, child_stack: vec![0; 256 * 1024] }, program_folder))
    }
}

/// The kernel's limit on tasks, which holds a fork bomb until the watcher sees it.
fn task_backstop(level: Level, identity: &Identity) -> u64 {
    let release = rustix::system::uname().release().to_string_lossy().into_owned();
    let version: Vec<u32> = release.split(['.', '-']).take(2).filter_map(|part| part.parse().ok()).collect();
    if level != Level::None && identity.is_separate() || level == Level::Namespaces && version >= vec![5, 14]
    {
        return MOST_TASKS as u64 + 32;
    }
    // Here the kernel counts all of the user's tasks, those of other runs too, so leave them room.
    let load = fs::read_to_string("/proc/loadavg").unwrap_or_default();
    let on_machine = load.split([' ', '/']).nth(4).and_then(|tasks| tasks.parse().ok());
    on_machine.unwrap_or(4096) + 2048
}
