//! [`Input`]: standard input that a program can seek, map and reopen, but not change or trace back.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsRawFd;

use rustix::fs::{MemfdFlags, Mode, SealFlags, fchmod, fcntl_add_seals, memfd_create};

/// A sealed file in memory, which any number of runs can share.
pub struct Input(File);

impl Input {
    pub fn new(mut content: impl Read) -> io::Result<Self> {
        let mut file = File::from(memfd_create("input", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
        io::copy(&mut content, &mut file)?;
        fchmod(&file, Mode::from_raw_mode(0o444))?;
        fcntl_add_seals(&file, SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL)?;
        Ok(Self(file))
    }

    /// A read-only descriptor with a position of its own.
    pub fn open(&self) -> io::Result<File> {
        File::open(format!("/proc/self/fd/{}", self.0.as_raw_fd()))
    }
}
