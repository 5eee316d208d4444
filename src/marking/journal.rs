//! A marker's own file: one action on each line, only ever added to.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::action::{Action, FORMAT};
use crate::digest::Digest;
use crate::encoding::UTF8_BOM;
use crate::files::{self, Stamp};
use crate::notice::{Name, Notice};

const EXTENSION: &str = "jsonl";
const LONGEST_NAME: usize = 60;
/// So many bytes before the place where reading stopped must be unchanged for it to go on there.
const OVERLAP: u64 = 512;

/// How far a file has been read.
#[derive(Clone, Default)]
pub struct Journal {
    stamp: Option<Stamp>,
    /// Of the whole lines.
    length: u64,
    lines: usize,
    /// The last bytes of those. They hold a line's random id.
    ending: Vec<u8>,
    /// Whether a half-written line follows.
    is_torn: bool,
}

pub fn is_journal(path: &Path) -> bool {
    path.extension().is_some_and(|end| end == EXTENSION) && !files::name_of(path).starts_with('.')
}

/// A name that is not plain gets a digest, so that no two markers share a file on any system.
pub fn file_name(marker: &str) -> String {
    let is_plain = |c: &char| c.is_ascii_lowercase() || c.is_ascii_digit() || matches!(c, '-' | '_');
    let plain: String = marker.to_lowercase().chars().filter(is_plain).take(LONGEST_NAME).collect();
    match plain == marker {
        true => format!("{plain}.{EXTENSION}"),
        false => format!("{plain}~{}.{EXTENSION}", &Digest::of_bytes(marker.as_bytes()).to_string()[..8]),
    }
}

impl Journal {
    pub fn is_rewritten(&self, path: &Path) -> bool {
        let stamp = files::stamp_of(path);
        if stamp == self.stamp {
            return false;
        }
        let has_grown = stamp
            .zip(self.stamp)
            .is_some_and(|(now, then)| now.inode == then.inode && (now.length > then.length || self.is_torn));
        let mut ending = vec![0; self.ending.len()];
        let read = File::open(path)
            .and_then(|file| file.read_exact_at(&mut ending, self.length - self.ending.len() as u64));
        !(has_grown && read.is_ok() && ending == self.ending)
    }

    /// The actions that have been added.
    pub fn read_on(&mut self, path: &Path) -> Result<Vec<Action>> {
        let read = || {
            let file = File::open(path)?;
            let stamp = files::stamp(&file.metadata()?);
            let unread = if Some(stamp) == self.stamp { 0 } else { stamp.length.saturating_sub(self.length) };
            let mut bytes = vec![0; unread as usize];
            file.read_exact_at(&mut bytes, self.length).map(|()| (stamp, bytes))
        };
        let (stamp, bytes) = read().with_context(|| format!("cannot read {}", path.display()))?;
        if self.stamp == Some(stamp) {
            return Ok(Vec::new());
        }
        self.stamp = Some(stamp);
        let mut actions = Vec::new();
        self.is_torn = false;
        for line in bytes.split_inclusive(|byte| *byte == b'\n') {
            let action = parse(line);
            if !line.ends_with(b"\n") {
                // An editor may have dropped the last line end. Either way the line is read again next time.
                self.is_torn = action.is_err();
                actions.extend(action.ok().flatten());
                break;
            }
            self.lines += 1;
            actions.extend(
                action.with_context(|| format!("cannot use {}, line {}", path.display(), self.lines))?,
            );
            self.length += line.len() as u64;
            self.ending = line[line.len().saturating_sub(OVERLAP as usize)..].to_vec();
        }
        Ok(actions)
    }

    pub fn notice(&self, path: &Path) -> Option<Notice> {
        let text = format!(
            "the last line of {} is half written, and is left out; the page never showed that action as done",
            path.display()
        );
        self.is_torn
            .then(|| Notice::new(Name::HalfWrittenAction, text).at_line(path.display(), self.lines + 1))
    }
}

/// `None` for an empty line.
fn parse(line: &[u8]) -> Result<Option<Action>> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    let line = line.strip_prefix(UTF8_BOM).unwrap_or(line).trim_ascii();
    if line.is_empty() {
        return Ok(None);
    }
    let action = serde_json::from_slice::<Action>(line);
    let stated = || serde_json::from_slice::<Header>(line).map_or(FORMAT, |header| header.format);
    let format = action.as_ref().map_or_else(|_| stated(), |action| action.format);
    ensure!(
        format <= FORMAT,
        "it has format {format}, and this grader reads up to {FORMAT}; use a newer one"
    );
    match action {
        Ok(action) => Ok(Some(action)),
        Err(error) => {
            bail!("it is no marker's action ({error}); mend or delete that line, and keep all the others")
        }
    }
}

/// Keeps the marker's other commands out of the file while it lives.
pub struct Writer(File);

impl Writer {
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            let is_new = !path.exists();
            let file = File::options().read(true).append(true).create(true).open(path)?;
            // Where locks do not work, an append is still one write.
            let _ = file.lock();
            if is_new {
                File::open(path.with_file_name(""))?.sync_all()?;
            }
            io::Result::Ok(Self(file))
        };
        open().with_context(|| format!("cannot write to {}", path.display()))
    }

    /// All of them are on disk afterwards, or none is.
    pub fn append(&mut self, actions: &[Action]) -> io::Result<()> {
        let mut bytes = self.end_last_line()?;
        for action in actions {
            serde_json::to_writer(&mut bytes, action)?;
            bytes.push(b'\n');
        }
        let length = self.0.metadata()?.len();
        self.0.write_all(&bytes).and_then(|()| self.0.sync_data()).inspect_err(|_| _ = self.0.set_len(length))
    }

    /// Cuts off a half-written last line. Returns the line end that a whole one still lacks.
    fn end_last_line(&mut self) -> io::Result<Vec<u8>> {
        let length = self.0.metadata()?.len();
        let mut last = [b'\n'];
        if length > 0 {
            self.0.read_exact_at(&mut last, length - 1)?;
        }
        if last == *b"\n" {
            return Ok(Vec::new());
        }
        let mut bytes = vec![0; length as usize];
        self.0.read_exact_at(&mut bytes, 0)?;
        let start = memchr::memrchr(b'\n', &bytes).map_or(0, |end| end + 1);
        if parse(&bytes[start..]).is_ok() {
            return Ok(b"\n".to_vec());
        }
        self.0.set_len(start as u64).map(|()| Vec::new())
    }
}
