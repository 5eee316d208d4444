//! [`Pipe`] from a program, and [`Ends`], which keeps the start and end of what comes through one.

use std::io::{self, Write};
use std::os::fd::OwnedFd;

use rustix::event::{PollFd, poll};
use rustix::fs::{Mode, OFlags, fchmod, fcntl_setfl};
use rustix::io::{Errno, retry_on_intr};
use rustix::pipe::{PipeFlags, fcntl_setpipe_size, pipe_with};

/// The size of a new pipe, and so of one read.
pub const CHUNK: usize = 64 * 1024;

/// The grader keeps the writing end too, so that only data wakes it.
pub struct Pipe {
    pub reader: OwnedFd,
    pub writer: OwnedFd,
    /// How many bytes have been read.
    pub total: u64,
    /// The sink wants no more, as it says by [`io::ErrorKind::FileTooLarge`].
    pub is_refused: bool,
    is_widened: bool,
}

impl Pipe {
    pub fn new() -> io::Result<Self> {
        let (reader, writer) = pipe_with(PipeFlags::CLOEXEC)?;
        // Programs reopen /dev/stdout, perhaps under another user id.
        fchmod(&writer, Mode::from_raw_mode(0o222))?;
        fcntl_setfl(&reader, OFlags::NONBLOCK)?;
        Ok(Self::between(reader, writer))
    }

    /// Reading must not block.
    pub fn between(reader: OwnedFd, writer: OwnedFd) -> Self {
        Self { reader, writer, total: 0, is_refused: false, is_widened: false }
    }

    /// Passes on one chunk, and says whether there may be more.
    pub fn pump(&mut self, buffer: &mut [u8], sink: &mut dyn Write) -> io::Result<bool> {
        let length = match retry_on_intr(|| rustix::io::read(&self.reader, &mut *buffer)) {
            Err(Errno::AGAIN) => 0,
            other => other?,
        };
        self.total += length as u64;
        match sink.write_all(&buffer[..length]) {
            Err(error) if wants_no_more(&error) => self.is_refused = true,
            result => result?,
        }
        if !self.is_widened && self.total > CHUNK as u64 {
            // Fewer wake-ups for a large output. The kernel may refuse, which costs only speed.
            let _ = fcntl_setpipe_size(&self.reader, 8 * CHUNK);
            self.is_widened = true;
        }
        Ok(length == buffer.len())
    }

    /// Passes on all that is left, once nothing can write any more.
    pub fn drain(&mut self, buffer: &mut [u8], sink: &mut dyn Write) -> io::Result<()> {
        while self.pump(buffer, sink)? {}
        Ok(())
    }
}

/// Whether a sink gave this error on purpose. The system's own of that kind is the machine's fault, and has a number.
pub fn wants_no_more(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::FileTooLarge && error.raw_os_error().is_none()
}

/// Waits until some of the descriptors have an event, and says which.
pub fn wait_for<const N: usize>(mut watched: [PollFd; N]) -> io::Result<[bool; N]> {
    retry_on_intr(|| poll(&mut watched, None))?;
    Ok(watched.map(|entry| !entry.revents().is_empty()))
}

/// Where standard error goes: its ends are kept, and a test that judges it gets the whole.
pub struct Errors<'a> {
    pub ends: Ends,
    pub whole: Option<&'a mut dyn Write>,
    pub passed_on: u64,
}

impl Write for Errors<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(whole) = &mut self.whole {
            whole.write_all(bytes)?;
            self.passed_on += bytes.len() as u64;
        }
        self.ends.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Clone, Default)]
pub struct Ends {
    start: Vec<u8>,
    end: Vec<u8>,
    left_out: u64,
}

impl Ends {
    const KEPT: usize = 2048;

    pub fn into_bytes(mut self) -> Vec<u8> {
        if self.left_out > 0 {
            self.start.extend(format!("\n[{} bytes left out]\n", self.left_out).bytes());
        }
        self.start.extend(self.end);
        self.start
    }
}

impl Write for Ends {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (start, rest) = bytes.split_at(bytes.len().min(Self::KEPT - self.start.len()));
        self.start.extend(start);
        self.end.extend(rest);
        let excess = self.end.len().saturating_sub(Self::KEPT);
        self.end.drain(..excess);
        self.left_out += excess as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
