//! What a program may do to its own files and to no others: modes, owners, times, lengths, locks and sockets.

use std::ffi::OsStr;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;

use rustix::fs::{self, AtFlags, FileType, Mode, OFlags, Stat, Timespec, Timestamps};
use rustix::io::{Errno, Result};
use rustix::net::{self, AddressFamily, SocketAddrUnix, SocketFlags, SocketType};

use super::Supervisor;
use super::call::{Answer, Call, handle_of, place_of};
use crate::sandbox::helper::quota::count_entries;
use crate::sandbox::helper::syscalls::{Target, TimeUnit};

const DONE: Result<Answer> = Ok(Answer::Return(0));
const OWN_FOLDERS: [&str; 2] = ["work", "tmp"];

pub(super) struct OwnFile {
    file: OwnedFd,
    pub stat: Stat,
    /// It is one of the folders that outlast the run, so a change to it must have no effect.
    is_top: bool,
}

impl OwnFile {
    fn kind(&self) -> FileType {
        FileType::from_raw_mode(self.stat.st_mode)
    }
}

impl Supervisor {
    pub(super) fn own(&self, file: OwnedFd) -> Result<OwnFile> {
        let place = place_of(&file);
        let stat = fs::fstat(&file)?;
        let folders = OWN_FOLDERS.map(|folder| self.home.join(folder));
        // A toolchain can be mounted below /tmp, and is then on another device.
        if stat.st_dev != self.device || !folders.iter().any(|folder| place.starts_with(folder)) {
            return Err(Errno::PERM);
        }
        Ok(OwnFile { file, stat, is_top: folders.contains(&place) })
    }

    pub(super) fn change_mode(&self, call: &Call, target: Target) -> Result<Answer> {
        let own = self.own(call.file(target)?)?;
        let handle = handle_of(&own.file);
        let mode = Mode::from_raw_mode(call.int(target.next()) as u32 & 0o777);
        match own.kind() {
            _ if own.is_top => {}
            FileType::Symlink => return Err(Errno::OPNOTSUPP),
            // The quota is kept by walking the folders, so one that holds something must stay open to that.
            FileType::Directory if self.level.confines_in_place() => {
                let open = Mode::RUSR | Mode::XUSR;
                fs::chmod(&handle, mode | open)?;
                let listing = fs::open(&handle, OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?;
                fs::chmod(&handle, mode)?;
                if count_entries(&listing, 1) != Ok(0) {
                    fs::chmod(&handle, mode | open)?;
                }
            }
            _ => fs::chmod(&handle, mode)?,
        }
        DONE
    }

    /// A program can give a file to nobody else, and copying tools ask only for the owner that it had.
    pub(super) fn change_owner(&self, call: &Call, target: Target) -> Result<Answer> {
        self.own(call.file(target)?).and(DONE)
    }

    pub(super) fn change_times(&self, call: &Call, target: Target, unit: TimeUnit) -> Result<Answer> {
        let own = self.own(call.file(target)?)?;
        let mut times = [Timespec { tv_sec: 0, tv_nsec: fs::UTIME_NOW }; 2];
        if call.long(target.next()) != 0 {
            let bytes = call.bytes(target.next(), 32)?;
            let numbers: Vec<_> =
                bytes.as_chunks().0.iter().map(|bytes| i64::from_ne_bytes(*bytes)).collect();
            let time = |tv_sec, tv_nsec| Timespec { tv_sec, tv_nsec };
            times = match (unit, &numbers[..]) {
                (TimeUnit::Seconds, &[accessed, modified, ..]) => [time(accessed, 0), time(modified, 0)],
                (TimeUnit::Nanoseconds(each), &[accessed, first, modified, second]) => {
                    [time(accessed, first.saturating_mul(each)), time(modified, second.saturating_mul(each))]
                }
                _ => return Err(Errno::FAULT),
            };
        }
        if !own.is_top {
            let times = Timestamps { last_access: times[0], last_modification: times[1] };
            fs::utimensat(&own.file, "", &times, AtFlags::EMPTY_PATH)?;
        }
        DONE
    }

    pub(super) fn truncate(&self, call: &Call) -> Result<Answer> {
        let own = self.own(call.file(Target::PATH)?)?;
        let length = call.long(1);
        match own.kind() {
            FileType::Directory => Err(Errno::ISDIR),
            FileType::RegularFile if own.stat.st_mode & 0o200 == 0 => Err(Errno::ACCESS),
            FileType::RegularFile if length > self.run.with(|run| run.largest_file) => Err(Errno::FBIG),
            FileType::RegularFile => {
                let file = fs::open(handle_of(&own.file), OFlags::WRONLY | OFlags::CLOEXEC, Mode::empty())?;
                fs::ftruncate(file, length).and(DONE)
            }
            _ => Err(Errno::INVAL),
        }
    }

    /// A lock belongs to the process that takes it, so the kernel must make this call itself.
    pub(super) fn lock(&self, call: &Call) -> Result<Answer> {
        self.own(call.descriptor(call.int(0))?).and(Ok(Answer::Proceed))
    }

    /// Connects a new socket and puts it in place of the caller's, which the caller could make block.
    pub(super) fn connect(&self, call: &Call) -> Result<Answer> {
        let bytes = call.bytes(1, (call.int(2) as usize).min(size_of::<libc::sockaddr_un>()))?;
        let name = bytes.strip_prefix(&(libc::AF_UNIX as u16).to_ne_bytes()).ok_or(Errno::AFNOSUPPORT)?;
        let listener;
        let address = match name.strip_prefix(b"\0") {
            // The network namespace keeps these names apart from the machine's.
            Some(name) => SocketAddrUnix::new_abstract_name(name)?,
            None => {
                let path = OsStr::from_bytes(name.split(|&byte| byte == 0).next().unwrap_or_default());
                listener = self.own(call.resolve(libc::AT_FDCWD, path.as_ref(), true)?)?;
                SocketAddrUnix::new(handle_of(&listener.file))?
            }
        };
        let flags = call.fact(&format!("fdinfo/{}", call.int(0)), "flags:").ok_or(Errno::BADF)?;
        let flags = OFlags::from_bits_retain(u32::from_str_radix(&flags, 8).or(Err(Errno::BADF))?);
        let kind = SocketFlags::NONBLOCK | SocketFlags::CLOEXEC;
        let socket = net::socket_with(AddressFamily::UNIX, SocketType::STREAM, kind, None)?;
        net::connect(&socket, &address)?;
        fs::fcntl_setfl(&socket, flags & OFlags::NONBLOCK)?;
        call.give(socket, Some(call.int(0)), flags).and(DONE)
    }
}
