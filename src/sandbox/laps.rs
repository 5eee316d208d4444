//! [`Laps`]: one run that is measured and limited in parts, such as the cases of a suite.
//!
//! The program's standard input is a socket. It ends a lap by writing a line there, and then waits for a
//! byte. So all that it printed and used before the line belongs to that lap, and nothing after it does.

use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;

use anyhow::Result;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::affinity::Affinity;
use super::capture::{Ends, Pipe, wait_for};
use super::protocol::{Reply, Request};
use super::{Command, Ending, Limits, Outcome, Sandbox, Stop, Usage};

const LONGEST_LINE: usize = 1 << 20;

pub struct Laps<'a> {
    sandbox: &'a mut Sandbox,
    socket: UnixStream,
    /// The program's end stays open here too, so that only data wakes the grader.
    _theirs: UnixStream,
    received: Vec<u8>,
    /// Standard output and standard error, with what came through each in this lap.
    streams: [(Pipe, Ends); 2],
    output_limit: u64,
    ended: Option<Usage>,
    affinity: Affinity,
}

/// If the run goes on, the ending is `Exited(0)`.
pub struct Lap {
    pub outcome: Outcome,
    /// The start and the end of standard output.
    pub stdout: Vec<u8>,
    pub is_last: bool,
}

impl<'a> Laps<'a> {
    pub fn start(sandbox: &'a mut Sandbox, command: &Command) -> Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        socket.set_nonblocking(true)?;
        let stdout = Pipe::new()?;
        let stderr = Pipe::new()?;
        sandbox.launch(command, true, [theirs.as_fd(), stdout.writer.as_fd(), stderr.writer.as_fd()])?;
        let streams = [stdout, stderr].map(|pipe| (pipe, Ends::default()));
        let received = Vec::new();
        let output_limit = command.limits.output.as_bytes();
        let affinity = Affinity::of_this_thread();
        Ok(Self { sandbox, socket, _theirs: theirs, received, streams, output_limit, ended: None, affinity })
    }

    /// The next line that the program writes, or `None` once the run is over.
    pub fn line(&mut self) -> Result<Option<Vec<u8>>> {
        while self.ended.is_none() {
            if let Some(end) = memchr::memchr(b'\n', &self.received) {
                return Ok(Some(self.sandbox.without_own_paths(self.received.drain(..=end).collect())));
            }
            let [replied, has_line, has_output, has_errors] = wait_for([
                PollFd::new(&self.sandbox.channel, PollFlags::IN),
                PollFd::new(&self.socket, PollFlags::IN),
                PollFd::new(&self.streams[0].0.reader, PollFlags::IN),
                PollFd::new(&self.streams[1].0.reader, PollFlags::IN),
            ])?;
            for ((pipe, ends), is_ready) in self.streams.iter_mut().zip([has_output, has_errors]) {
                if is_ready {
                    self.affinity.keep_to(None);
                    pipe.pump(&mut self.sandbox.buffer, ends)?;
                }
            }
            let mut is_broken = false;
            if has_line {
                match self.socket.read(&mut self.sandbox.buffer) {
                    Ok(length @ 1..) => self.received.extend(&self.sandbox.buffer[..length]),
                    Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                    _ => is_broken = true,
                }
            }
            if replied {
                self.ended = self.sandbox.usage_if_finished()?;
            } else if is_broken || self.has_printed_too_much() || self.received.len() > LONGEST_LINE {
                self.stop()?;
            }
        }
        Ok(None)
    }

    /// Ends the lap. Unless the run is over, it goes on under the limits `next`.
    pub fn finish_lap(&mut self, next: Limits) -> Result<Lap> {
        // A thread that is left behind may print all the while.
        for index in 0..self.streams.len() {
            while !self.has_printed_too_much() && self.pump(index)? {}
        }
        if self.has_printed_too_much() {
            self.stop()?;
        }
        let mut usage = match self.ended {
            Some(usage) => usage,
            None => self.ask_for_lap(next)?,
        };
        let has_own_cause = matches!(usage.ending, Ending::Stopped(stop) if stop != Stop::Cancelled);
        if self.has_printed_too_much() && !has_own_cause {
            usage.ending = Ending::Stopped(Stop::Output);
        }
        let [stdout, stderr] = self.streams.each_mut().map(|(pipe, ends)| {
            pipe.total = 0;
            std::mem::take(ends)
        });
        let outcome = self.sandbox.outcome(usage, stderr);
        Ok(Lap { outcome, stdout: stdout.into_bytes(), is_last: self.ended.is_some() })
    }

    /// Lets the program go on. One that does not read this is soon stopped for idling.
    pub fn resume(&mut self) {
        let _ = self.socket.write(b"\n");
    }

    /// Lets the program go on, with a line for it to read. One that takes none of it for a while is stopped.
    pub fn resume_with(&mut self, line: &[u8]) -> Result<()> {
        let mut rest = line;
        while !rest.is_empty() {
            let mut room = [PollFd::new(&self.socket, PollFlags::OUT)];
            if rustix::io::retry_on_intr(|| poll(&mut room, Some(&Timespec { tv_sec: 30, tv_nsec: 0 })))? == 0
            {
                return self.stop();
            }
            match self.socket.write(rest) {
                Ok(written) => rest = &rest[written..],
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                Err(_) => return self.stop(),
            }
        }
        Ok(())
    }

    /// The sandbox can be used again only once the run is over.
    pub fn stop(&mut self) -> Result<()> {
        if self.ended.is_none() {
            self.ended = Some(self.sandbox.cancel()?);
        }
        Ok(())
    }

    fn ask_for_lap(&mut self, next: Limits) -> Result<Usage> {
        let core = rustix::thread::sched_getcpu();
        self.affinity.keep_to(Some(core));
        self.sandbox.send(&Request::Lap(next, core))?;
        loop {
            let reply = self.sandbox.reply()?;
            self.sandbox.sleep.report(self.sandbox.sleep.is_asleep);
            match reply {
                Reply::Lap(usage) => return Ok(usage),
                Reply::Finished { usage, .. } => return Ok(*self.ended.insert(usage)),
                _ => {}
            }
        }
    }

    fn pump(&mut self, stream: usize) -> io::Result<bool> {
        let (pipe, ends) = &mut self.streams[stream];
        pipe.pump(&mut self.sandbox.buffer, ends)
    }

    fn has_printed_too_much(&self) -> bool {
        self.streams.iter().any(|(pipe, _)| pipe.total > self.output_limit)
    }
}
