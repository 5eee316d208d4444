//! [`converse`]: two programs, each reading the other's output through a direct pipe.
//!
//! The grader keeps both reading ends, so neither program gets SIGPIPE. It also keeps the solution's
//! writing end, so the interactor sees its input end only when the grader allows it. That is what
//! makes the result free of races.

use std::io;
use std::os::fd::{AsFd, OwnedFd};

use anyhow::Result;
use rustix::event::{PollFd, PollFlags};
use rustix::fs::{Mode, fchmod};
use rustix::pipe::{PipeFlags, pipe_with};

use super::capture::{Ends, Pipe, wait_for};
use super::protocol::{Reply, Request};
use super::{Command, Ending, Outcome, Sandbox, Stop, Usage};

pub struct Dialogue {
    pub solution: Outcome,
    pub interactor: Outcome,
    /// The interactor ended without having seen the end of the solution's output.
    pub interactor_decided_alone: bool,
}

struct Party<'a> {
    sandbox: &'a mut Sandbox,
    input: OwnedFd,
    /// Closing it shows the other party the end of its input.
    output: Option<OwnedFd>,
    stderr: Pipe,
    errors: Ends,
    usage: Option<Usage>,
    /// Bytes sent to it after it ended.
    unread: u64,
    input_ended: bool,
}

impl<'a> Party<'a> {
    fn start(sandbox: &'a mut Sandbox, command: &Command, input: OwnedFd, output: OwnedFd) -> Result<Self> {
        let stderr = Pipe::new()?;
        sandbox.launch(command, false, [input.as_fd(), output.as_fd(), stderr.writer.as_fd()])?;
        let output = Some(output);
        let errors = Ends::default();
        Ok(Self { sandbox, input, output, stderr, errors, usage: None, unread: 0, input_ended: false })
    }

    /// While it runs, its helper's reply; afterwards its input, so that the other never blocks.
    fn next_event(&self) -> PollFd<'_> {
        match self.usage {
            Some(_) if !self.input_ended => PollFd::new(&self.input, PollFlags::IN),
            _ => PollFd::new(&self.sandbox.channel, PollFlags::IN),
        }
    }

    /// Handles that event, and says whether the run has ended or is blocked.
    fn step(&mut self) -> Result<bool> {
        if self.usage.is_none() || self.input_ended {
            let reply = self.sandbox.reply()?;
            if let Reply::Finished { usage, .. } = reply {
                self.usage = Some(usage);
            }
            return Ok(!matches!(reply, Reply::Asleep(_)));
        }
        let length =
            rustix::io::retry_on_intr(|| rustix::io::read(&self.input, &mut self.sandbox.buffer[..]))?;
        self.unread += length as u64;
        self.input_ended = length == 0;
        Ok(false)
    }

    fn pump_errors(&mut self) -> io::Result<bool> {
        self.stderr.pump(&mut self.sandbox.buffer, &mut self.errors)
    }

    fn outcome(&mut self, usage: Usage) -> Result<Outcome> {
        while self.pump_errors()? {}
        Ok(self.sandbox.outcome(usage, self.errors.clone()))
    }
}

/// Runs both to their end. If the interactor ends without `accepting`, the solution is stopped.
pub fn converse(
    (solution_box, solution_command): (&mut Sandbox, &Command),
    (interactor_box, interactor_command): (&mut Sandbox, &Command),
    accepting: impl Fn(&Outcome) -> bool,
) -> Result<Dialogue> {
    let (solution_input, interactor_output) = shared_pipe()?;
    let (interactor_input, solution_output) = shared_pipe()?;
    let mut interactor =
        Party::start(interactor_box, interactor_command, interactor_input, interactor_output)?;
    // An interactor may close its output, to show a solution that there is no more input.
    interactor.output = None;
    let mut solution = Party::start(solution_box, solution_command, solution_input, solution_output)?;
    let output_limit = solution_command.limits.output.as_bytes();
    let mut interactor_decided_alone = false;
    loop {
        // While the interactor thinks, the two do use a core.
        let is_idle = |party: &Party| party.sandbox.sleep.is_asleep || party.usage.is_some();
        let is_asleep = solution.sandbox.sleep.is_asleep && is_idle(&interactor);
        solution.sandbox.sleep.report(is_asleep);
        if let (Some(mut solution_usage), Some(interactor_usage)) = (solution.usage, interactor.usage) {
            if interactor.unread > output_limit {
                solution_usage.ending = Ending::Stopped(Stop::Output);
            }
            let solution = solution.outcome(solution_usage)?;
            let interactor = interactor.outcome(interactor_usage)?;
            return Ok(Dialogue { solution, interactor, interactor_decided_alone });
        }
        let [solution_event, interactor_event, solution_errors, interactor_errors] = wait_for([
            solution.next_event(),
            interactor.next_event(),
            PollFd::new(&solution.stderr.reader, PollFlags::IN),
            PollFd::new(&interactor.stderr.reader, PollFlags::IN),
        ])?;
        if solution_errors {
            solution.pump_errors()?;
        }
        if interactor_errors {
            interactor.pump_errors()?;
        }
        if interactor_event && interactor.step()? {
            match interactor.usage {
                // It has read all that the failed solution wrote, and wants more.
                None => solution.output = None,
                Some(usage) => {
                    interactor_decided_alone = solution.output.is_some();
                    if !accepting(&interactor.outcome(usage)?) {
                        solution.sandbox.send(&Request::Cancel)?;
                    }
                }
            }
        } else if interactor_event && interactor.unread > output_limit {
            solution.sandbox.send(&Request::Cancel)?;
        }
        if solution_event && solution.step()? {
            match solution.usage {
                Some(Usage { ending: Ending::Exited(0), .. }) => solution.output = None,
                // A rejection of what it wrote outranks its failure, however the two were timed.
                _ => interactor.sandbox.send(&Request::TellWhenBlocked)?,
            }
        }
    }
}

fn shared_pipe() -> io::Result<(OwnedFd, OwnedFd)> {
    let (reader, writer) = pipe_with(PipeFlags::CLOEXEC)?;
    // One side may reopen it as /dev/stdin and the other as /dev/stdout, under other user ids.
    fchmod(&writer, Mode::from_raw_mode(0o666))?;
    Ok((reader, writer))
}
