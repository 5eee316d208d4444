//! One run from start to end: waiting on it, sampling it against its limits, and clearing up.

use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::Helper;
use super::processes::{self, Process};
use super::sleep_detector::SleepDetector;
use super::spawn::{Child, Role};
use super::supervisor::Run;
use super::tally::Tally;
use super::wait_detector::{Wait, WaitDetector};
use crate::sandbox::protocol::{Channel, Reply, Request};
use crate::sandbox::{Command, Ending, Limits, MOST_TASKS, Stop, Usage};
use crate::units::Size;

const SAMPLE_EVERY: Duration = Duration::from_millis(5);
/// Dozens of programs may sleep at once, and watching them must not take the cores that they gave up.
const SAMPLE_SLEEPER_EVERY: Duration = Duration::from_millis(20);
/// A patient run is given up as starved after this many times its wall limit.
const PATIENCE: u32 = 20;

struct Watch<'a> {
    helper: &'a Helper,
    child: &'a Child,
    limits: Limits,
    /// The program's output, where a full pipe is the grader's fault.
    output: Option<&'a OwnedFd>,
    tally: Tally,
    last_sample: Instant,
    /// Most runs are one lap.
    lap_started: Instant,
    cpu_before_lap: Duration,
    /// The start-up that a warm start has saved. The first lap is charged for it, so that limits mean the same.
    saved_time: Duration,
    /// Time in which the program wanted to run.
    active: Duration,
    /// How many samples in a row found it waiting for input.
    blocked_samples: u32,
    /// Its CPU time when that was last checked.
    cpu_at_last_check: Duration,
    sleep: SleepDetector,
    /// Set while the grader wants to know when the program waits at its terminal.
    wait: Option<WaitDetector>,
    /// Time in which the program waited for a line to be typed, and the start of such a wait that is not over.
    typing: Duration,
    typing_since: Option<Instant>,
}

impl Helper {
    pub fn run(
        &mut self,
        channel: &mut Channel,
        command: &Command,
        stdio: [OwnedFd; 3],
        grader_reads_output: bool,
    ) -> Result<Reply> {
        let largest_file = self.work.hard_limit().as_bytes();
        let may_trace = command.may_trace;
        let terminal =
            rustix::termios::isatty(&stdio[0]).then(|| rustix::fs::fstat(&stdio[0])).transpose()?;
        let terminal = terminal.map(|stat| (stat.st_dev, stat.st_ino));
        self.run.with(|run| *run = Run { largest_file, may_trace, terminal, ..Run::default() });
        self.work.ensure_disk_has_room()?;
        let warm = match &command.warm {
            Some(Ok(warm)) => Some(self.spawn_warm(command, warm, &stdio)?),
            Some(Err(why)) => Some(Err(*why)),
            None => None,
        };
        let why_cold = warm.as_ref().and_then(|warm| warm.as_ref().err().copied());
        let child = match warm {
            Some(Ok(child)) => child,
            _ => self.spawn(command, &stdio.each_ref().map(AsFd::as_fd), Role::Program)?,
        };
        let [input, output, errors] = stdio;
        drop((input, errors));
        // Any other copy would keep the reader of the output from seeing it closed.
        let output = grader_reads_output.then_some(output);
        let mut watch = Watch {
            helper: self,
            child: &child,
            limits: command.limits,
            output: output.as_ref(),
            tally: Tally::default(),
            last_sample: child.started,
            lap_started: child.started,
            cpu_before_lap: child.setup_cpu,
            saved_time: child.saved.unwrap_or_default().cpu,
            active: Duration::ZERO,
            blocked_samples: 0,
            cpu_at_last_check: Duration::ZERO,
            sleep: SleepDetector::new(command.limits.wall),
            wait: None,
            typing: Duration::ZERO,
            typing_since: None,
        };
        let stop = watch.until_it_ends(channel);
        let wall = watch.wall();
        let sampled = watch.tally.memory;
        let status = watch.kill_and_reap_all();
        // The kernel's peak is at least the helper's own size, and a run this long has been sampled well.
        if matches!(stop, Ok(Some(Stop::Cpu))) {
            watch.tally.memory = sampled;
        }
        let left_files = !self.work.is_empty()?;
        let left_temporary = self.work.has_temporary_files()?;
        let has_sent_sigkill = self.run.with(|run| run.has_sent_sigkill);
        let ending = match (child.exec_error, stop?) {
            (Some(error), _) => Ending::NotStarted(error),
            (_, Some(stop)) => Ending::Stopped(stop),
            _ if (left_files || left_temporary) && self.work.is_over_quota(&[]) => {
                Ending::Stopped(Stop::Disk)
            }
            _ if libc::WIFEXITED(status) => Ending::Exited(libc::WEXITSTATUS(status)),
            _ if libc::WTERMSIG(status) == libc::SIGXFSZ => Ending::Stopped(Stop::Disk),
            _ if libc::WTERMSIG(status) == libc::SIGKILL && !has_sent_sigkill => {
                Ending::Stopped(Stop::Killed)
            }
            _ => Ending::Signalled(libc::WTERMSIG(status)),
        };
        if left_temporary {
            self.work.remove_temporary_files()?;
        }
        self.work.ensure_disk_has_room()?;
        Ok(Reply::Finished { usage: Usage { wall, why_cold, ..watch.usage(ending) }, left_files })
    }
}

impl Watch<'_> {
    fn cpu(&self) -> Duration {
        self.tally.cpu().saturating_sub(self.cpu_before_lap) + self.saved_time
    }

    fn wall(&self) -> Duration {
        let elapsed = self.typing_since.unwrap_or_else(Instant::now) - self.lap_started;
        elapsed.saturating_sub(self.typing) + self.saved_time
    }

    fn waited(&self) -> Duration {
        (self.active + self.saved_time).saturating_sub(self.cpu())
    }

    fn usage(&self, ending: Ending) -> Usage {
        let wall = self.wall();
        let refusal = self.helper.run.with(|run| run.refusal.take());
        let memory = self.tally.memory;
        let needs_cold_start =
            self.child.saved.is_some_and(|saved| memory + saved.memory > self.limits.memory);
        Usage {
            ending,
            cpu: self.cpu(),
            wall,
            waited: self.waited(),
            memory,
            refusal,
            why_cold: None,
            needs_cold_start,
        }
    }

    fn start_lap(&mut self, limits: Limits) {
        self.limits = limits;
        self.lap_started = Instant::now();
        self.cpu_before_lap = self.tally.cpu();
        self.active = Duration::ZERO;
        self.saved_time = Duration::ZERO;
        self.tally.memory = Size::default();
        self.sleep.limit_to(limits.wall);
    }

    /// Returns when the first process exits, or with the reason to stop it.
    fn until_it_ends(&mut self, channel: &mut Channel) -> Result<Option<Stop>> {
        let mut tell_when_blocked = false;
        let mut next_sample = self.child.started + SAMPLE_EVERY;
        loop {
            let mut watched = [self.child.pidfd.as_fd(), channel.as_fd()]
                .map(|descriptor| PollFd::from_borrowed_fd(descriptor, PollFlags::IN));
            let next_step = self.wait.as_ref().map_or(next_sample, |wait| wait.next_look().min(next_sample));
            let timeout = Timespec::try_from(next_step.saturating_duration_since(Instant::now()))?;
            rustix::io::retry_on_intr(|| poll(&mut watched, Some(&timeout)))?;
            let [exited, has_request] = watched.map(|entry| !entry.revents().is_empty());
            if exited {
                return Ok(None);
            }
            if has_request {
                match channel.receive()? {
                    Some((Request::TellWhenBlocked, _)) => {
                        tell_when_blocked = true;
                        self.blocked_samples = 0;
                    }
                    Some((Request::TellWhenWaiting { stops_clock }, mut terminal)) => {
                        self.typing +=
                            self.typing_since.take().map_or(Duration::ZERO, |since| since.elapsed());
                        self.wait = terminal.pop().map(|terminal| WaitDetector::new(terminal, stops_clock));
                    }
                    Some((Request::Lap(next, core), _)) => {
                        self.helper.affinity.borrow_mut().keep_to(Some(core));
                        self.helper.work.ensure_disk_has_room()?;
                        if let Some(stop) = self.sample(false) {
                            return Ok(Some(stop));
                        }
                        channel.send(&Reply::Lap(self.usage(Ending::Exited(0))), &[])?;
                        self.start_lap(next);
                        next_sample = Instant::now() + SAMPLE_EVERY;
                    }
                    _ => return Ok(Some(Stop::Cancelled)),
                }
            }
            self.tell_if_waiting(channel)?;
            if Instant::now() >= next_sample {
                // The run is not a short one, and the helper must not have to wait for the program's core.
                self.helper.affinity.borrow_mut().keep_to(None);
                self.helper.work.ensure_disk_has_room()?;
                if let Some(stop) = self.sample(tell_when_blocked) {
                    return Ok(Some(stop));
                }
                if tell_when_blocked && self.blocked_samples >= 3 {
                    channel.send(&Reply::Blocked, &[])?;
                    tell_when_blocked = false;
                }
                if let Some(is_asleep) = self.sleep.change() {
                    channel.send(&Reply::Asleep(is_asleep), &[])?;
                }
                next_sample = Instant::now()
                    + if self.sleep.is_still_asleep() { SAMPLE_SLEEPER_EVERY } else { SAMPLE_EVERY };
            }
        }
    }

    fn tell_if_waiting(&mut self, channel: &mut Channel) -> Result<()> {
        let Some(detector) = self.wait.as_mut().filter(|own| Instant::now() >= own.next_look()) else {
            return Ok(());
        };
        if let Some(wait) = detector.look(&self.helper.identity) {
            self.typing_since = detector.stops_clock.then_some(detector.last_look);
            self.wait = None;
            channel
                .send(if wait == Wait::AtTerminal { &Reply::Waiting } else { &Reply::WaitsUnseen }, &[])?;
        }
        Ok(())
    }

    fn sample(&mut self, look_for_blocking: bool) -> Option<Stop> {
        let Helper { identity, work, .. } = self.helper;
        let processes = processes::descendants(MOST_TASKS);
        let living = || processes.iter().filter(|process| !process.is_dead);
        if living().map(|process| process.threads).sum::<usize>() > MOST_TASKS {
            return Some(Stop::Tasks);
        }
        self.tally.sample(&processes, self.limits.memory, identity);
        for orphan in processes.iter().filter(|p| p.is_dead && p.parent.is_none() && p.pid != self.child.pid)
        {
            let _ = self.tally.reap(orphan.pid, libc::WNOHANG);
        }
        let is_active = processes::is_any_active(&processes);
        let since_last = std::mem::replace(&mut self.last_sample, Instant::now()).elapsed();
        if is_active || self.output.is_some_and(is_full) {
            self.active += since_last;
        }
        self.sleep.sample(is_active, self.tally.cpu(), since_last);
        if look_for_blocking {
            let on_timer = |process: &Process| identity.as_program(|| processes::is_on_timer(process.pid));
            let is_blocked = !is_active && self.cpu() == self.cpu_at_last_check && !living().any(on_timer);
            self.blocked_samples = if is_blocked { self.blocked_samples + 1 } else { 0 };
            self.cpu_at_last_check = self.cpu();
        }
        if self.cpu() > self.limits.cpu {
            Some(Stop::Cpu)
        } else if self.tally.memory > self.limits.memory {
            Some(Stop::Memory)
        } else if identity.as_program(|| work.is_over_quota(&processes)) {
            Some(Stop::Disk)
        } else {
            self.wall_stop()
        }
    }

    fn wall_stop(&self) -> Option<Stop> {
        let elapsed = self.wall();
        let limit = self.limits.wall;
        let waited = self.waited();
        if self.limits.patient {
            let is_over = elapsed.saturating_sub(waited) > limit;
            is_over.then_some(Stop::Wall).or((elapsed > limit * PATIENCE).then_some(Stop::Starved))
        } else {
            (elapsed > limit).then_some(if waited > limit / 10 { Stop::Starved } else { Stop::Wall })
        }
    }

    /// Returns the first process's wait status.
    fn kill_and_reap_all(&mut self) -> i32 {
        let filter = &self.helper.filter;
        let first = self.child.pid;
        self.helper.run.with(|run| run.is_ending = true);
        // Until a process is reaped, no other group can have the id of its group.
        filter.kill(-first);
        filter.kill(first);
        // A tracer can hold back the end of its tracee, so nothing is waited for while one may be alive.
        let may_trace = self.helper.run.with(|run| run.may_trace);
        while may_trace && processes::descendants(MOST_TASKS).iter().any(|process| !process.is_dead) {
            self.kill_children();
            std::thread::sleep(Duration::from_millis(1));
        }
        let status = self.tally.reap(first, 0).ok().flatten().unwrap_or(libc::SIGKILL);
        // A process's children become the helper's before it can be reaped, so the next round finds them.
        while processes::has_children() {
            let killed = self.kill_children();
            if killed.is_empty() {
                break;
            }
            for pid in killed {
                let _ = self.tally.reap(pid, 0);
            }
        }
        status
    }

    fn kill_children(&self) -> Vec<i32> {
        let children = processes::own_children();
        for &pid in &children {
            if let Some(group) =
                processes::group_of(pid).filter(|group| Some(*group) != processes::helpers_group())
            {
                self.helper.filter.kill(-group);
            }
            self.helper.filter.kill(pid);
        }
        children
    }
}

fn is_full(pipe: &OwnedFd) -> bool {
    poll(&mut [PollFd::new(pipe, PollFlags::OUT)], Some(&Timespec::default())) == Ok(0)
}
