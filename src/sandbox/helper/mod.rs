//! The helper process: its start-up, and the loop in which it serves runs.

mod filter;
mod footprint;
mod identity;
mod keeper;
mod kernel;
mod landlock;
mod mounts;
mod processes;
mod quota;
mod sleep_detector;
mod spawn;
mod supervisor;
mod syscalls;
mod tally;
mod templates;
mod wait_detector;
mod warm_spawn;
mod watch;

use std::cell::RefCell;
use std::fs::{self, File};
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use rustix::process::{self, DumpableBehavior, Resource};

use self::filter::Filter;
use self::footprint::Footprint;
use self::identity::Identity;
pub use self::identity::ensure_can_switch_accounts;
use self::kernel::{can_read_children, close_inherited_descriptors, fix_addresses, lower_limit};
use self::kernel::{raise_inherited_limits, reset_signals};
use self::landlock::{Rules, SCOPED_ABI};
use self::quota::WorkFolder;
use self::supervisor::{SharedRun, Supervisor};
use self::templates::Templates;
use super::affinity::Affinity;
use super::protocol::{Channel, Reply, Request, Setup};
use super::{Abilities, Level, MOST_TASKS, WhyCold, warm};

/// The name under which the grader's binary acts as a helper.
pub const NAME: &str = "grader-helper";

const MOST_OPEN_FILES: u64 = 256;

struct Helper {
    identity: Identity,
    filter: Filter,
    landlock: Option<Rules>,
    work: WorkFolder,
    run: SharedRun,
    /// The PID namespace's own counter, which is set back so that every run has the same process ids.
    last_pid: Option<File>,
    /// What each child runs on until it executes its program.
    child_stack: Vec<u8>,
    affinity: RefCell<Affinity>,
    templates: Templates,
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
    let identity = Identity::choose(setup.level)?;
    keeper::fork_helper(setup.level, &identity)?;
    let footprint = Footprint::open();
    let (mut helper, program_folder) = Helper::set_up(&setup, identity)?;
    let abilities = Abilities { fixes_addresses: fix_addresses(), supervises: helper.filter.is_supervised };
    channel.send(&Reply::Ready(abilities), &[program_folder.as_fd(), helper.work.as_fd()])?;
    drop((setup, program_folder));
    footprint.shed();
    while let Some((request, descriptors)) = channel.receive()? {
        let reply = match request {
            Request::Quota(quota) => helper.work.set_quota(quota).map(|()| Reply::QuotaSet)?,
            Request::Run { command, grader_reads_output, core } => {
                helper.affinity.borrow_mut().keep_to(core);
                let stdio = <[OwnedFd; 3]>::try_from(descriptors).ok().context("too many open files")?;
                helper.run(channel, &command, stdio, grader_reads_output)?
            }
            // The run that these were meant for has ended by itself.
            Request::Cancel
            | Request::TellWhenBlocked
            | Request::TellWhenWaiting { .. }
            | Request::Lap(..) => continue,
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
        let is_in_namespaces = level == Level::Namespaces;
        let can_supervise = level == Level::None || can_read_children(is_in_namespaces);
        let open_counter = || File::options().write(true).open("/proc/sys/kernel/ns_last_pid").ok();
        let last_pid = is_in_namespaces.then(open_counter).flatten();
        identity.prepare(level)?;
        if level == Level::Account {
            identity.settle_in(&setup.home, &setup.secrets)?;
        }
        let home = home_as_seen(level, &setup.home);
        let program_folder = match level {
            Level::Namespaces => {
                mounts::enter_new_root(&setup.view, &setup.home, &identity.account_files(&home))?
            }
            _ => File::open(setup.home.join("program"))?.into(),
        };
        let work = WorkFolder::enter(&home, is_in_namespaces)?;
        identity.hand_over(&work)?;
        reset_signals();
        raise_inherited_limits();
        process::umask(rustix::fs::Mode::from_raw_mode(0o022));
        process::set_child_subreaper(Some(process::getpid()))?;
        process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;

        let run = SharedRun::default();
        let device = work.device()?;
        let confines_signals = level == Level::Landlock && setup.landlock_abi < SCOPED_ABI;
        let supervisor =
            Supervisor { level, confines_signals, identity, home: home.clone(), device, run: run.clone() }
                .start()?;
        // One byte, unlike zero, also keeps a crash from starting the system's crash reporter.
        lower_limit(Resource::Core, 1)?;
        lower_limit(Resource::Nproc, most_tasks)?;
        ensure!(
            level != Level::Landlock || setup.landlock_abi > 0,
            "this kernel has no Landlock, or has it switched off"
        );
        let (filter, listener) = Filter::install(level, confines_signals, can_supervise)
            .context("cannot install the seccomp filter")?;
        listener.map(|listener| supervisor.send(listener)).transpose()?;
        let landlock =
            (level == Level::Landlock).then(|| Rules::new(setup, &home, filter.is_supervised)).transpose()?;
        let child_stack = vec![0; 256 * 1024];
        let affinity = Affinity::of_this_thread().into();
        let templates = Templates::new(match level {
            _ if setup.starts_cold => Err(WhyCold::SwitchedOff),
            Level::Namespaces if filter.is_supervised && last_pid.is_some() => Ok(mounts::WARM.into()),
            Level::Landlock if filter.is_supervised => Ok(home.join(warm::FOLDER).display().to_string()),
            _ => Err(WhyCold::Sandbox),
        });
        let helper =
            Self { identity, filter, landlock, work, run, last_pid, child_stack, affinity, templates };
        Ok((helper, program_folder))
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
