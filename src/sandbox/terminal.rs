//! Running a program at a terminal, where a [`Typist`] reads the screen and types whenever the program waits.

use std::io::{self, Write};
use std::os::fd::{AsFd, OwnedFd};

use anyhow::{Context, Result, bail};
use rustix::event::{PollFd, PollFlags};
use rustix::fs::{OFlags, Uid};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{
    self, InputModes, LocalModes, OptionalActions, OutputModes, SpecialCodeIndex, Winsize,
};

use super::capture::{Ends, Errors, Pipe, wait_for};
use super::protocol::{Reply, Request};
use super::{Command, Outcome, Sandbox, Usage};

/// A terminal drops what comes after 4,095 bytes of a line.
pub const LONGEST_TYPED: usize = 4000;
/// Ctrl-D hands over what was typed so far. If that is nothing, the input ends.
const CTRL_D: u8 = 4;

const WAITS_UNSEEN: &str =
    "this machine does not show what a program waits for (/proc/PID/syscall), which `prompts` needs";

/// What the program prints is written to it.
pub trait Typist: Write {
    /// At most [`LONGEST_TYPED`] bytes, or none for the end of the input. `will_echo` is whether they will be printed.
    fn type_next(&mut self, will_echo: bool) -> io::Result<Vec<u8>>;
}

impl Sandbox {
    /// Standard error is no part of the screen. `whole_errors` gets all of it.
    pub fn run_at_terminal(
        &mut self,
        command: &Command,
        typist: &mut dyn Typist,
        whole_errors: Option<&mut dyn Write>,
    ) -> Result<Outcome> {
        let mut screen = open_terminal(self.programs_owner).context("cannot open a terminal")?;
        let mut stderr = Pipe::new()?;
        let mut errors = Errors { ends: Ends::default(), whole: whole_errors, passed_on: 0 };
        let limit = command.limits.output.as_bytes();
        self.launch(command, true, [screen.writer.as_fd(), screen.writer.as_fd(), stderr.writer.as_fd()])?;
        self.ask_for_wait(&screen.writer, true)?;
        let usage: Usage = loop {
            let [replied, has_output, has_errors] = wait_for([
                PollFd::new(&self.channel, PollFlags::IN),
                PollFd::new(&screen.reader, PollFlags::IN),
                PollFd::new(&stderr.reader, PollFlags::IN),
            ])?;
            let reply = replied.then(|| self.reply()).transpose()?;
            self.sleep.report(self.sleep.is_asleep);
            match reply {
                Some(Reply::Finished { usage, .. }) => break usage,
                Some(Reply::Waiting) => {
                    self.read_screen(&mut screen, typist, limit)?;
                    let has_typed = type_into(&screen, typist)?;
                    self.ask_for_wait(&screen.writer, has_typed)?;
                }
                Some(Reply::WaitsUnseen) => {
                    self.cancel()?;
                    bail!(WAITS_UNSEEN);
                }
                _ if has_output => drop(screen.pump(&mut self.buffer, typist)?),
                _ => {}
            }
            if has_errors {
                stderr.pump(&mut self.buffer, &mut errors)?;
            }
            if screen.total.max(errors.passed_on) > limit || screen.is_refused {
                break self.cancel()?;
            }
        };
        self.read_screen(&mut screen, typist, limit)?;
        stderr.drain(&mut self.buffer, &mut errors)?;
        Ok(self.outcome_within(limit, usage, &screen, errors))
    }

    fn ask_for_wait(&mut self, terminal: &OwnedFd, stops_clock: bool) -> Result<()> {
        self.send_with(&Request::TellWhenWaiting { stops_clock }, &[terminal.as_fd()])
    }

    /// A short read does not mean that a terminal is empty.
    fn read_screen(&mut self, screen: &mut Pipe, typist: &mut dyn Typist, limit: u64) -> io::Result<()> {
        loop {
            let before = screen.total;
            screen.pump(&mut self.buffer, typist)?;
            if screen.total == before || screen.total > limit {
                return Ok(());
            }
        }
    }
}

/// The writing end is the program's. No key has a meaning but Enter and Ctrl-D, so that a test's input is only text.
fn open_terminal(owner: Uid) -> Result<Pipe> {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let ours = pty::openpt(flags)?;
    pty::unlockpt(&ours)?;
    let theirs = pty::ioctl_tiocgptpeer(&ours, flags)?;
    rustix::fs::fcntl_setfl(&ours, OFlags::NONBLOCK)?;
    // Programs reopen /dev/stdin, perhaps under another user id.
    rustix::fs::fchown(&theirs, Some(owner), None)?;
    let mut modes = termios::tcgetattr(&theirs)?;
    modes.input_modes = InputModes::IUTF8;
    modes.output_modes = OutputModes::empty();
    modes.local_modes = LocalModes::ICANON | LocalModes::ECHO;
    modes.special_codes[SpecialCodeIndex::VERASE] = 0;
    modes.special_codes[SpecialCodeIndex::VKILL] = 0;
    termios::tcsetattr(&theirs, OptionalActions::Now, &modes)?;
    termios::tcsetwinsize(&theirs, Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 })?;
    Ok(Pipe::between(ours, theirs))
}

/// Says whether there was anything left to type.
fn type_into(screen: &Pipe, typist: &mut dyn Typist) -> Result<bool> {
    let modes = termios::tcgetattr(&screen.writer)?.local_modes;
    let is_by_line = modes.contains(LocalModes::ICANON);
    // A line editor takes the keys one by one, and prints them itself.
    let mut keys = typist.type_next(modes.contains(LocalModes::ECHO) || !is_by_line)?;
    let has_typed = !keys.is_empty();
    if !has_typed || is_by_line && !keys.ends_with(b"\n") {
        keys.push(CTRL_D);
    }
    // The terminal is empty, so it has room for all of them.
    std::fs::File::from(screen.reader.try_clone()?)
        .write_all(&keys)
        .context("cannot type at the terminal")?;
    Ok(has_typed)
}
