//! Starting a template, and making a copy of one into a run. See [`crate::sandbox::Warm`].

use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{FileType, fstat};
use rustix::net::{self, AddressFamily, RecvFlags, SocketFlags, SocketType, socketpair};
use rustix::process::{Pid, PidfdFlags, WaitOptions, pidfd_open, waitpid};

use super::spawn::{Child, Role};
use super::templates::{FIRST_PID, Key, Saved, Template};
use super::{Helper, processes};
use crate::sandbox::protocol::send_bytes;
use crate::sandbox::{Command, Limits, Warm, WhyCold};
use crate::units::Size;

/// A build, a suite and a few sets of libraries. The one that was used longest ago makes room.
const MOST_TEMPLATES: usize = 6;
const LONGEST_WAIT: Timespec = Timespec { tv_sec: 60, tv_nsec: 0 };
const READY: &[u8] = b"ready";
/// The first is fixed so that every start has the same seed, and the others only set up the streams.
const HARMLESS_SETTINGS: [&str; 4] =
    ["PYTHONHASHSEED=0", "PYTHONUNBUFFERED=", "PYTHONIOENCODING=", "PYTHONUTF8="];

impl Helper {
    /// Nothing of the run's has been read or run if this gives a reason instead.
    pub fn spawn_warm(
        &mut self,
        command: &Command,
        warm: &Warm,
        stdio: &[OwnedFd; 3],
    ) -> Result<Result<Child, WhyCold>> {
        let folder = match &self.templates.folder {
            Ok(folder) => folder.clone(),
            Err(why) => return Ok(Err(*why)),
        };
        let kind_of = |file: &OwnedFd| fstat(file).map(|stat| FileType::from_raw_mode(stat.st_mode));
        let has_pipes = kind_of(&stdio[1])? == FileType::Fifo && kind_of(&stdio[2])? == FileType::Fifo;
        if !has_pipes || rustix::termios::isatty(&stdio[0]) {
            return Ok(Err(WhyCold::Terminal));
        }
        if command.env.iter().any(|setting| changes_start(setting)) {
            return Ok(Err(WhyCold::Environment));
        }
        let key = Key {
            loaded: warm.loaded.clone(),
            env: command.env.clone(),
            memory: command.limits.memory,
            input: (kind_of(&stdio[0])?, fstat(&stdio[0])?.st_blksize as u64),
        };
        let template = match self.templates.started.iter().position(|(own, _)| *own == key) {
            Some(index) => self.templates.started.remove(index).1,
            None => {
                self.make_room();
                self.start_template(&key, &folder, command.limits, &stdio[0])?
            }
        };
        let child = match &template {
            Ok(template) => self.copy(template, command, warm, stdio)?,
            Err(why) => Err(*why),
        };
        match (template, &child) {
            // It may have been killed for its memory, so the next run starts another.
            (Ok(broken), Err(WhyCold::Interpreter)) => self.end_template(broken),
            (template, _) => self.templates.started.push((key, template)),
        }
        Ok(child)
    }

    fn make_room(&mut self) {
        if self.templates.started.len() >= MOST_TEMPLATES
            && let (_, Ok(oldest)) = self.templates.started.remove(0)
        {
            self.end_template(oldest);
        }
    }

    fn start_template(
        &mut self,
        key: &Key,
        folder: &str,
        limits: Limits,
        input: &OwnedFd,
    ) -> Result<Result<Template, WhyCold>> {
        let pair = || socketpair(AddressFamily::UNIX, SocketType::SEQPACKET, SocketFlags::CLOEXEC, None);
        let (copies, their_copies) = pair()?;
        let (runs, their_runs) = pair()?;
        let (printed, output) = rustix::pipe::pipe_with(rustix::pipe::PipeFlags::CLOEXEC)?;
        let loading = [&[key.loaded.folder.clone().unwrap_or_default()], &key.loaded.modules[..]].concat();
        send_bytes(&copies, (loading.join("\0") + "\0").as_bytes(), &[])?;

        // Each copy writes its own script's path over this one, which names no file.
        let placeholder = format!("/{}", "-".repeat(1024));
        let args = [&key.loaded.interpreter[..], &[placeholder]].concat();
        // The user's own packages would lie in the working folder, among a student's files.
        let own_settings = [format!("PYTHONPATH={folder}"), format!("PYTHONUSERBASE={folder}")];
        let command = Command::new(args, [&key.env[..], &own_settings].concat(), limits);
        let descriptors = [input, &output, &output, &their_copies, &their_runs].map(AsFd::as_fd);
        let Child { pid, pidfd, .. } = self.spawn(&command, &descriptors, Role::Template)?;
        drop((their_copies, their_runs));
        processes::note_template(pid);

        let answer = answer(&copies, &pidfd)?;
        let saved = savings_in(&answer);
        let template = Template { pid, pidfd, copies, runs, saved: saved.unwrap_or_default() };
        self.run.with(|run| run.refusal = None);
        let has_printed = rustix::io::ioctl_fionread(&printed)? > 0;
        let why = match saved {
            Some(_) if self.last_pid.is_some() && pid < FIRST_PID => WhyCold::Sandbox,
            Some(_) if !has_printed => return Ok(Ok(template)),
            None if answer.is_empty() => WhyCold::Interpreter,
            _ => WhyCold::SideEffects,
        };
        self.end_template(template);
        Ok(Err(why))
    }

    fn copy(
        &self,
        template: &Template,
        command: &Command,
        warm: &Warm,
        stdio: &[OwnedFd; 3],
    ) -> Result<Result<Child, WhyCold>> {
        // The middle process takes the id before the one that a cold start gets.
        let _ = self.last_pid.as_ref().map(|counter| counter.write_at(b"2", 0));
        let is_forked = send_bytes(&template.copies, b"!", &[]).is_ok()
            && answer(&template.copies, &template.pidfd)? == READY;
        let Some(pid) = processes::own_children().pop().filter(|_| is_forked) else {
            return Ok(Err(WhyCold::Interpreter));
        };
        let pidfd = pidfd_open(Pid::from_raw(pid).context("a process has no id")?, PidfdFlags::empty())?;
        self.filter.start_process_group(pid).context("cannot start a process group")?;
        let ruleset =
            self.landlock.as_ref().map(|rules| rules.for_copy(pid, command.may_trace)).transpose()?;
        let descriptors = Vec::from_iter(stdio.iter().chain(&ruleset).map(AsFd::as_fd));
        let settings = [self.work.hard_limit().as_bytes().to_string(), warm.searched.join("\n")];
        let message = [&settings[..], &warm.argv].concat().join("\0");
        let setup_cpu = processes::cpu_time(pid).unwrap_or_default();
        let started = Instant::now();
        let is_sent = send_bytes(&template.runs, message.as_bytes(), &descriptors).is_ok();
        let why = match &(if is_sent { answer(&template.runs, &pidfd)? } else { Vec::new() })[..] {
            READY => {
                return Ok(Ok(Child {
                    pid,
                    pidfd,
                    started,
                    setup_cpu,
                    exec_error: None,
                    saved: Some(template.saved),
                }));
            }
            b"hidden" => WhyCold::HiddenModule,
            _ => WhyCold::Interpreter,
        };
        self.end(pid);
        Ok(Err(why))
    }

    /// Also ends whatever it has forked, so no run may be under way.
    fn end_template(&self, template: Template) {
        self.end(template.pid);
        processes::forget_template(template.pid);
        while let Some(orphan) = processes::own_children().pop() {
            self.end(orphan);
        }
    }

    fn end(&self, pid: i32) {
        self.filter.kill(pid);
        let _ = rustix::io::retry_on_intr(|| waitpid(Pid::from_raw(pid), WaitOptions::empty()));
    }
}

/// Such a setting may name a student's files, which a template must never load.
fn changes_start(setting: &str) -> bool {
    let is_harmless = HARMLESS_SETTINGS.iter().any(|harmless| setting.starts_with(harmless));
    setting.starts_with("LD_") || setting.starts_with("PYTHON") && !is_harmless
}

/// A template that is ready tells its nanoseconds of CPU time and its pages of mapped files.
fn savings_in(answer: &[u8]) -> Option<Saved> {
    let (nanoseconds, pages) = str::from_utf8(answer).ok()?.split_once(' ')?;
    let memory = Size::bytes(pages.parse::<u64>().ok()? * rustix::param::page_size() as u64);
    Some(Saved { cpu: Duration::from_nanos(nanoseconds.parse().ok()?), memory })
}

/// The next message on the socket. It is empty if the process that should send it has ended, or is stuck.
fn answer(socket: &OwnedFd, process: &OwnedFd) -> Result<Vec<u8>> {
    let mut watched = [socket, process].map(|descriptor| PollFd::new(descriptor, PollFlags::IN));
    rustix::io::retry_on_intr(|| poll(&mut watched, Some(&LONGEST_WAIT)))?;
    let mut message = [0; 64];
    let length = net::recv(socket, &mut message, RecvFlags::DONTWAIT).map_or(0, |(length, _)| length);
    Ok(message[..length].to_vec())
}
