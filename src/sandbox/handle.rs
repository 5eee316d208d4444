//! [`Sandbox`]: the grader's end of one helper.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{self, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use derive_more::{Display, Error};
use rustix::event::{PollFd, PollFlags};
use rustix::fs::{Mode, OFlags, ResolveFlags, Uid};
use rustix::net::{AddressFamily, SocketFlags, SocketType, socketpair};
use walkdir::WalkDir;

use super::affinity::Affinity;
use super::capture::{CHUNK, Ends, Errors, Pipe, wait_for};
use super::protocol::{Channel, Reply, Request, Setup};
use super::registry::Registration;
use super::sleep::Sleep;
use super::{Abilities, Command, Ending, Level, Outcome, Quota, Secrets, Stop, Usage, View, helper, warm};
use crate::scratch::{self, Scratch};

/// After a run this short, the next shares one core with its helper. See [`Affinity`].
const BRIEF: Duration = Duration::from_millis(4);

/// The run has no result, and the sandbox must be replaced.
#[derive(Debug, Display, Error)]
#[display("the sandbox's helper process died")]
pub struct HelperDied;

pub struct Sandbox {
    pub abilities: Abilities,
    pub sleep: Sleep,
    /// Whether programs start cold for now.
    pub starts_cold: bool,
    /// Set once a run has had [`Usage::needs_cold_start`].
    pub needs_cold_start: bool,
    pub(super) channel: Channel,
    pub(super) buffer: Vec<u8>,
    program: Folder,
    work: Folder,
    /// The helper's folder as programs see it, which is cut out of their messages.
    seen_as: String,
    installed: Option<PathBuf>,
    quota: Quota,
    has_files: bool,
    /// Whether the last run was brief, in which case the next most likely is too.
    was_brief: bool,
    level: Level,
    /// The id that programs run under, as the grader sees it.
    pub(super) programs_owner: Uid,
    _registration: Registration,
    /// Holds the helper's folder at the `account` level. It is last, so that it is removed after the helper ends.
    _passage: Option<Scratch>,
}

impl Sandbox {
    pub fn start(level: Level, view: &View, secrets: &Secrets, scratch: &Scratch) -> Result<Self> {
        let passage = (level == Level::Account).then(|| scratch.passage_beside()).transpose()?;
        let home = home_of_steady_length(level, passage.as_ref().unwrap_or(scratch))?;
        for (folder, mode) in [("program", 0o755), ("work", 0o777), (warm::FOLDER, 0o755)] {
            fs::create_dir(home.join(folder))?;
            fs::set_permissions(home.join(folder), Permissions::from_mode(mode))?;
        }
        let template = home.join(warm::FOLDER).join(warm::FILE.0);
        fs::write(&template, warm::FILE.1)?;
        fs::set_permissions(template, Permissions::from_mode(0o644))?;
        let (ours, theirs) =
            socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None)?;
        let mut command = process::Command::new("/proc/self/exe");
        command.arg0(helper::NAME).env_clear().stdin(theirs).stdout(Stdio::null()).stderr(Stdio::null());
        let registration =
            Registration::spawn(&mut command, &ours).context("cannot start a helper process")?;
        drop(command);

        let seen_as = helper::home_as_seen(level, &home).display().to_string();
        let mut channel = Channel::new(ours);
        let view = view.clone();
        let secrets = secrets.clone();
        let setup = Setup {
            level,
            landlock_abi: super::landlock_abi(),
            view,
            secrets,
            home,
            starts_cold: warm::starts_cold(),
        };
        channel.send(&setup, &[]).map_err(lost_helper)?;
        let (Reply::Ready(abilities), folders) = receive(&mut channel)? else { bail!(HelperDied) };
        let [program, work] =
            <[OwnedFd; 2]>::try_from(folders).ok().context("too many open files")?.map(Folder);
        let programs_owner = Uid::from_raw(rustix::fs::fstat(&work.0)?.st_uid);
        Ok(Self {
            abilities,
            sleep: Sleep::default(),
            starts_cold: false,
            needs_cold_start: false,
            channel,
            buffer: vec![0; CHUNK],
            program,
            work,
            seen_as,
            installed: None,
            quota: Quota::default(),
            has_files: false,
            was_brief: false,
            level,
            programs_owner,
            _registration: registration,
            _passage: passage,
        })
    }

    /// Makes a copy of `folder` the program folder, or empties it. A folder that is installed already is not
    /// copied again, so its files must never change.
    pub fn install(&mut self, folder: Option<&Path>) -> Result<()> {
        if self.installed.as_deref() != folder {
            self.installed = None;
            self.program.empty()?;
            if let Some(folder) = folder {
                for entry in WalkDir::new(folder).min_depth(1).sort_by_file_name() {
                    let path = entry?.into_path();
                    if !path.is_dir() {
                        self.program.add(path.strip_prefix(folder)?, &mut File::open(&path)?, 0o755)?;
                    }
                }
            }
            self.installed = folder.map(Path::to_owned);
        }
        Ok(())
    }

    /// Adds a file to the installed program's folder, unless it is there already.
    pub fn install_beside(&mut self, name: &str, mut content: &[u8]) -> Result<()> {
        if !self.program.path().join(name).exists() {
            self.program.add(Path::new(name), &mut content, 0o755)?;
        }
        Ok(())
    }

    /// Empties the working folder, and sets how much it may hold. Every run begins with this.
    pub fn clear(&mut self, quota: Quota) -> Result<()> {
        if self.has_files {
            self.work.empty().context("cannot empty the sandbox's working folder")?;
            self.has_files = false;
        }
        if self.quota != quota {
            self.send(&Request::Quota(quota))?;
            receive(&mut self.channel)?;
            self.quota = quota;
        }
        Ok(())
    }

    /// Puts a file into the working folder.
    pub fn stage(&mut self, name: &str, content: &mut impl Read) -> Result<()> {
        self.has_files = true;
        self.work.add(Path::new(name), content, 0o777)
    }

    /// The same, for a file that cannot be executed.
    pub fn stage_text(&mut self, name: &str, text: &str) -> Result<()> {
        self.stage(name, &mut text.as_bytes())?;
        Ok(fs::set_permissions(self.work.path().join(name), Permissions::from_mode(0o666))?)
    }

    /// Puts a symbolic link there. `target` is a path from the working folder.
    pub fn stage_link(&mut self, name: &str, target: &str) -> Result<()> {
        self.has_files = true;
        self.work.make_folders(Path::new(name).parent().unwrap_or(Path::new("")), 0o777)?;
        let target = "../".repeat(name.matches('/').count()) + target;
        rustix::fs::symlinkat(target, &self.work.0, name)
            .with_context(|| format!("cannot link {name} in the sandbox"))
    }

    /// The installed program's folder, as programs see it from anywhere.
    pub fn program_folder(&self) -> String {
        format!("{}/program", self.seen_as)
    }

    pub fn stage_folder(&mut self, name: &str) -> Result<()> {
        self.has_files = true;
        Ok(self.work.make_folders(Path::new(name), 0o777)?)
    }

    /// Opens a regular file that the last run left. Links are never followed, nor FIFOs waited on.
    pub fn collect(&self, name: &str) -> Option<File> {
        let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let mut opened = self.work.0.try_clone().ok()?;
        for part in name.split('/') {
            opened = rustix::fs::openat(&opened, part, flags, Mode::empty()).ok()?;
        }
        self.if_collectable(opened.into())
    }

    /// The same, but a link may lead to it from within the working folder.
    pub fn collect_through_links(&self, name: &str) -> Option<File> {
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let opened =
            rustix::fs::openat2(&self.work.0, name, flags, Mode::empty(), ResolveFlags::BENEATH).ok()?;
        self.if_collectable(opened.into())
    }

    /// Where `fs.protected_hardlinks` is off, an account can link to a file that it cannot read. The grader must not
    /// read that file on its behalf.
    fn if_collectable(&self, file: File) -> Option<File> {
        let meta = file.metadata().ok()?;
        let is_readable = self.level != Level::Account
            || meta.uid() == self.programs_owner.as_raw()
            || meta.mode() & 0o004 != 0;
        (meta.is_file() && is_readable).then_some(file)
    }

    /// The names of the regular files that the last run left.
    pub fn files_left(&self) -> Vec<String> {
        self.left(|entry| entry.file_type().is_file())
    }

    pub fn links_left(&self) -> Vec<String> {
        self.left(|entry| entry.file_type().is_symlink())
    }

    fn left(&self, is_wanted: fn(&walkdir::DirEntry) -> bool) -> Vec<String> {
        let root = self.work.path();
        let entries = WalkDir::new(&root).into_iter().flatten().filter(is_wanted);
        entries
            .filter_map(|entry| Some(entry.path().strip_prefix(&root).ok()?.to_str()?.to_owned()))
            .collect()
    }

    /// Runs the command, passing its standard output to `output` as it comes.
    pub fn run(&mut self, command: &Command, input: &File, output: &mut dyn Write) -> Result<Outcome> {
        self.run_with(command, input, output, Some(Pipe::new()?), None)
    }

    /// Like [`Self::run`], and passes all of standard error on too. It then counts against the output limit.
    pub fn run_with_errors(
        &mut self,
        command: &Command,
        input: &File,
        output: &mut dyn Write,
        errors: &mut dyn Write,
    ) -> Result<Outcome> {
        self.run_with(command, input, output, Some(Pipe::new()?), Some(errors))
    }

    /// Like [`Self::run`], with standard error as a part of the output.
    pub fn run_merged(&mut self, command: &Command, input: &File, output: &mut dyn Write) -> Result<Outcome> {
        self.run_with(command, input, output, None, None)
    }

    fn run_with(
        &mut self,
        command: &Command,
        input: &File,
        output: &mut dyn Write,
        mut stderr: Option<Pipe>,
        whole_errors: Option<&mut dyn Write>,
    ) -> Result<Outcome> {
        let mut stdout = Pipe::new()?;
        let mut errors = Errors { ends: Ends::default(), whole: whole_errors, passed_on: 0 };
        let limit = command.limits.output.as_bytes();
        let error_writer = stderr.as_ref().unwrap_or(&stdout).writer.as_fd();
        let mut affinity = Affinity::of_this_thread();
        let core = self.was_brief.then(rustix::thread::sched_getcpu);
        affinity.keep_to(core);
        let request = Request::Run { command: self.as_started(command), grader_reads_output: true, core };
        self.channel
            .send(&request, &[input.as_fd(), stdout.writer.as_fd(), error_writer])
            .map_err(lost_helper)?;
        let usage = loop {
            let [replied, has_output, has_errors] = wait_for([
                PollFd::new(&self.channel, PollFlags::IN),
                PollFd::new(&stdout.reader, PollFlags::IN),
                PollFd::new(&stderr.as_ref().unwrap_or(&stdout).reader, PollFlags::IN),
            ])?;
            if replied && let Some(usage) = self.usage_if_finished()? {
                break usage;
            }
            if stdout.total > CHUNK as u64 {
                affinity.keep_to(None);
            }
            if has_output {
                stdout.pump(&mut self.buffer, output)?;
            }
            if stdout.total.max(errors.passed_on) > limit || stdout.is_refused {
                break self.cancel()?;
            }
            if has_errors && let Some(stderr) = &mut stderr {
                stderr.pump(&mut self.buffer, &mut errors)?;
            }
        };
        self.was_brief = usage.wall < BRIEF;
        stdout.drain(&mut self.buffer, output)?;
        if let Some(stderr) = &mut stderr {
            stderr.drain(&mut self.buffer, &mut errors)?;
        }
        Ok(self.outcome_within(limit, usage, &stdout, errors))
    }

    /// `limit` is on the output, all of which has been read.
    pub(super) fn outcome_within(
        &self,
        limit: u64,
        mut usage: Usage,
        stdout: &Pipe,
        errors: Errors,
    ) -> Outcome {
        // Whether it exited just before the cancellation came is a race, and must not matter.
        let has_own_cause = matches!(usage.ending, Ending::Stopped(stop) if stop != Stop::Cancelled);
        if stdout.is_refused || stdout.total.max(errors.passed_on) > limit && !has_own_cause {
            usage.ending = Ending::Stopped(Stop::Output);
        }
        self.outcome(usage, errors.ends)
    }

    /// Starts the command, and leaves it to the caller to wait for its end.
    pub(super) fn launch(
        &mut self,
        command: &Command,
        grader_reads_output: bool,
        stdio: [BorrowedFd; 3],
    ) -> Result<()> {
        let request = Request::Run { command: self.as_started(command), grader_reads_output, core: None };
        self.channel.send(&request, &stdio).map_err(lost_helper)
    }

    fn as_started(&self, command: &Command) -> Box<Command> {
        let mut command = Box::new(command.clone());
        command.warm.take_if(|_| self.starts_cold);
        command
    }

    pub(super) fn send(&mut self, request: &Request) -> Result<()> {
        self.send_with(request, &[])
    }

    pub(super) fn send_with(&mut self, request: &Request, descriptors: &[BorrowedFd]) -> Result<()> {
        self.channel.send(request, descriptors).map_err(lost_helper)
    }

    /// Reads the helper's next reply, and returns the run's figures if it is over.
    pub(super) fn usage_if_finished(&mut self) -> Result<Option<Usage>> {
        let reply = self.reply()?;
        self.sleep.report(self.sleep.is_asleep);
        Ok(if let Reply::Finished { usage, .. } = reply { Some(usage) } else { None })
    }

    /// Ends the run, and waits for its figures.
    pub(super) fn cancel(&mut self) -> Result<Usage> {
        self.send(&Request::Cancel)?;
        loop {
            if let Some(usage) = self.usage_if_finished()? {
                return Ok(usage);
            }
        }
    }

    pub(super) fn reply(&mut self) -> Result<Reply> {
        let (reply, _) = receive(&mut self.channel)?;
        if let Reply::Finished { usage, .. } | Reply::Lap(usage) = &reply {
            self.needs_cold_start |= usage.needs_cold_start;
        }
        match reply {
            Reply::Finished { left_files, .. } => {
                self.has_files = left_files;
                self.sleep.is_asleep = false;
            }
            Reply::Asleep(is_asleep) => self.sleep.is_asleep = is_asleep,
            _ => {}
        }
        Ok(reply)
    }

    pub(super) fn outcome(&self, usage: Usage, errors: Ends) -> Outcome {
        Outcome { usage, stderr: self.without_own_paths(errors.into_bytes()) }
    }

    /// Cuts the sandbox's folders out of a message, so that it reads the same wherever it ran.
    pub fn without_own_paths(&self, mut message: Vec<u8>) -> Vec<u8> {
        for folder in ["/work/../program/", "/program/", "/work/"] {
            let path = format!("{}{folder}", self.seen_as);
            while let Some(at) = memchr::memmem::find(&message, path.as_bytes()) {
                message.drain(at..at + path.len());
            }
        }
        message
    }
}

/// Pads the name of the helper's folder. Without mounts its path is in a program's environment, where a change of
/// length would move the stack.
fn home_of_steady_length(level: Level, scratch: &Scratch) -> Result<PathBuf> {
    // A socket's path is short. Without a sandbox one can be made there, and under `account` Python's pools must get
    // as far as asking for one, so that the student is told why they fail.
    let step = match level {
        Level::Landlock => 200,
        Level::Account => 64,
        Level::None | Level::Namespaces => 16,
    };
    let mut home = scratch.fresh_path().into_os_string();
    home.push("-".repeat(home.len().next_multiple_of(step) - home.len()));
    fs::create_dir(&home).with_context(|| format!("cannot write in {}", scratch.path().display()))?;
    Ok(home.into())
}

fn receive(channel: &mut Channel) -> Result<(Reply, Vec<OwnedFd>)> {
    match channel.receive()?.ok_or(HelperDied)? {
        (Reply::Failed(cause), _) => bail!(cause),
        reply => Ok(reply),
    }
}

fn lost_helper(error: io::Error) -> anyhow::Error {
    match error.kind() {
        io::ErrorKind::BrokenPipe | io::ErrorKind::ConnectionReset => HelperDied.into(),
        _ => error.into(),
    }
}

/// A folder that may exist only in the helper's mount namespace.
struct Folder(OwnedFd);

impl Folder {
    fn path(&self) -> PathBuf {
        format!("/proc/self/fd/{}/.", self.0.as_raw_fd()).into()
    }

    fn empty(&self) -> io::Result<()> {
        fs::read_dir(self.path())?.try_for_each(|entry| scratch::remove(&entry?.path()))
    }

    fn make_folders(&self, relative: &Path, mode: u32) -> io::Result<()> {
        let mut path = self.path();
        for part in relative {
            path.push(part);
            if fs::create_dir(&path).is_ok() {
                fs::set_permissions(&path, Permissions::from_mode(mode))?;
            }
        }
        Ok(())
    }

    fn add(&self, name: &Path, content: &mut impl Read, mode: u32) -> Result<()> {
        let mut add = || {
            self.make_folders(name.parent().unwrap_or(Path::new("")), mode)?;
            let mut file = File::create(self.path().join(name))?;
            file.set_permissions(Permissions::from_mode(mode))?;
            io::copy(content, &mut file).map(drop)
        };
        add().with_context(|| format!("cannot copy {} into the sandbox", name.display()))
    }
}
