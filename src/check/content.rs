//! [`Content`] that can be read at any offset: a [`Blob`], or a program's [`Output`].

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;

const IN_MEMORY: usize = 256 * 1024;

pub trait Content {
    fn size(&self) -> u64;

    /// Reads some bytes; none only at the end.
    fn read_some(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize>;

    /// Up to `most` bytes from `offset` on.
    fn slice(&self, offset: u64, most: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.size().saturating_sub(offset).min(most as u64) as usize];
        Reader { content: self, offset }.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    fn reader(&self) -> impl Read
    where
        Self: Sized,
    {
        Reader { content: self, offset: 0 }
    }
}

struct Reader<'a, C: ?Sized> {
    content: &'a C,
    offset: u64,
}

impl<C: Content + ?Sized> Read for Reader<'_, C> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.content.read_some(buffer, self.offset)?;
        self.offset += length as u64;
        Ok(length)
    }
}

pub enum Blob {
    Memory(Vec<u8>),
    File(File, u64),
}

impl Blob {
    pub fn of_file(file: File) -> io::Result<Self> {
        let size = file.metadata()?.len();
        Ok(Self::File(file, size))
    }
}

impl Content for Blob {
    fn size(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::File(_, size) => *size,
        }
    }

    fn read_some(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        match self {
            Self::Memory(bytes) => bytes.get(offset as usize..).unwrap_or_default().read(buffer),
            Self::File(file, _) => file.read_at(buffer, offset),
        }
    }
}

/// What a program printed. As long as that is the answer byte for byte, nothing is stored.
pub struct Output<'a> {
    pub(super) answer: &'a Blob,
    /// How many bytes it has in common with the start of the answer.
    shared: u64,
    rest: Blob,
    /// Where `rest` goes once it is too large for memory.
    pub(super) spill_folder: &'a Path,
    expected: Vec<u8>,
}

impl<'a> Output<'a> {
    pub fn new(answer: &'a Blob, spill_folder: &'a Path) -> Self {
        Self { answer, shared: 0, rest: Blob::Memory(Vec::new()), spill_folder, expected: Vec::new() }
    }

    pub(super) fn is_identical(&self) -> bool {
        self.shared == self.answer.size() && self.rest.size() == 0
    }

    /// The start of a line up to which the two are known to agree.
    pub(super) fn shared_lines(&self) -> io::Result<u64> {
        let start = self.shared.saturating_sub(64 * 1024);
        let before = self.answer.slice(start, (self.shared - start) as usize)?;
        Ok(memchr::memrchr(b'\n', &before).map_or(0, |at| start + at as u64 + 1))
    }
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.rest.size() == 0 {
            if self.expected.len() < bytes.len() {
                self.expected.resize(bytes.len(), 0);
            }
            let length = self.answer.read_some(&mut self.expected[..bytes.len()], self.shared)?;
            let agreeing = common_length(&self.expected[..length], bytes);
            self.shared += agreeing as u64;
            if agreeing > 0 {
                return Ok(agreeing);
            }
        }
        match &mut self.rest {
            Blob::Memory(kept) if kept.len() + bytes.len() <= IN_MEMORY => kept.extend(bytes),
            Blob::Memory(kept) => {
                let mut file = tempfile::tempfile_in(self.spill_folder)?;
                file.write_all(kept).and_then(|()| file.write_all(bytes))?;
                self.rest = Blob::File(file, (kept.len() + bytes.len()) as u64);
            }
            Blob::File(file, size) => {
                file.write_all(bytes)?;
                *size += bytes.len() as u64;
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Content for Output<'_> {
    fn size(&self) -> u64 {
        self.shared + self.rest.size()
    }

    fn read_some(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        match offset.checked_sub(self.shared) {
            Some(into_rest) => self.rest.read_some(buffer, into_rest),
            None => {
                let length = (self.shared - offset).min(buffer.len() as u64) as usize;
                self.answer.read_some(&mut buffer[..length], offset)
            }
        }
    }
}

/// How many bytes two slices begin with in common.
pub(super) fn common_length(left: &[u8], right: &[u8]) -> usize {
    let (left_words, right_words) = (left.as_chunks::<8>().0, right.as_chunks::<8>().0);
    if left == right {
        return left.len();
    }
    let whole = 8 * left_words.iter().zip(right_words).take_while(|(a, b)| a == b).count();
    whole + left[whole..].iter().zip(&right[whole..]).take_while(|(a, b)| a == b).count()
}
