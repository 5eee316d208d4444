//! [`Channel`] and the messages that the grader and a helper exchange over it.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::PathBuf;

use rustix::io::retry_on_intr;
use rustix::net::{self, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags};
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Abilities, Command, Level, Limits, Quota, Secrets, Usage, View};

/// The first message to a helper.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub level: Level,
    pub landlock_abi: i32,
    pub view: View,
    /// Empty except at the `account` level.
    pub secrets: Secrets,
    /// A folder of the helper's own, which holds empty folders `program` and `work`, and the template's file.
    pub home: PathBuf,
    pub starts_cold: bool,
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Sets how much the working folder may hold.
    Quota(Quota),
    /// Comes with standard input, output and error.
    Run {
        command: Box<Command>,
        /// If so, a full output pipe is the grader's delay and not the program's idleness.
        grader_reads_output: bool,
        /// The core that the grader's thread keeps to, for the helper to share.
        core: Option<usize>,
    },
    Cancel,
    /// Asks for [`Reply::Blocked`] once the running program can do no more without input.
    TellWhenBlocked,
    /// Comes with the program's terminal, and asks for [`Reply::Waiting`] once it waits for input there.
    TellWhenWaiting {
        /// If so, the time from that wait to the next of these requests does not count against the wall limit.
        stops_clock: bool,
    },
    /// Asks for the figures since the last lap. They then start from nothing, under these limits. The number is
    /// the grader's core, as for a run.
    Lap(Limits, usize),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    /// Comes with the program folder and the working folder.
    Ready(Abilities),
    QuotaSet,
    Blocked,
    Waiting,
    /// The kernel does not say what the program waits for.
    WaitsUnseen,
    /// The program has used no core for a while, or uses one again.
    Asleep(bool),
    Lap(Usage),
    Finished {
        usage: Usage,
        left_files: bool,
    },
    Failed(String),
}

const LONGEST_MESSAGE: usize = 128 * 1024;

pub struct Channel {
    socket: OwnedFd,
    buffer: Vec<u8>,
}

impl Channel {
    /// Takes one end of a `SOCK_SEQPACKET` pair.
    pub fn new(socket: OwnedFd) -> Self {
        Self { socket, buffer: vec![0; LONGEST_MESSAGE] }
    }

    pub fn send(&mut self, message: &impl Serialize, descriptors: &[BorrowedFd]) -> io::Result<()> {
        let bytes = postcard::to_slice(message, &mut self.buffer).map_err(io::Error::other)?;
        send_bytes(&self.socket, bytes, descriptors)
    }

    /// The next message and its descriptors, or `None` once the other side is gone.
    pub fn receive<T: DeserializeOwned>(&mut self) -> io::Result<Option<(T, Vec<OwnedFd>)>> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let received = retry_on_intr(|| {
            let buffers = &mut [IoSliceMut::new(&mut self.buffer)];
            net::recvmsg(&self.socket, buffers, &mut control, RecvFlags::CMSG_CLOEXEC)
        });
        let length = match received {
            Ok(message) if message.bytes > 0 => message.bytes,
            Ok(_) | Err(rustix::io::Errno::CONNRESET) => return Ok(None),
            Err(error) => return Err(error.into()),
        };
        let mut descriptors = Vec::new();
        for item in control.drain() {
            if let RecvAncillaryMessage::ScmRights(rights) = item {
                descriptors.extend(rights);
            }
        }
        let message = postcard::from_bytes(&self.buffer[..length]).map_err(io::Error::other)?;
        Ok(Some((message, descriptors)))
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}

/// Sends one message, with up to four descriptors.
pub fn send_bytes(socket: &OwnedFd, bytes: &[u8], descriptors: &[BorrowedFd]) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(4))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(descriptors));
    }
    retry_on_intr(|| net::sendmsg(socket, &[IoSlice::new(bytes)], &mut control, SendFlags::NOSIGNAL))?;
    Ok(())
}
