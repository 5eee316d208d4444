//! [`Content`] that can be read at any offset: a [`Blob`], or a program's [`Output`].

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;

use super::agreement::{agreeing_lengths, common_length};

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
    pub(super) shared: u64,
    rest: Blob,
    /// Where `rest` goes once it is too large for memory.
    pub(super) spill_folder: &'a Path,
    /// A buffer for the next piece of the answer.
    expected: Vec<u8>,
    /// Whether blanks at the end of a line do not count, and whether they are being dropped by now.
    forgives_blanks: bool,
    is_dropping_blanks: bool,
}

impl<'a> Output<'a> {
    pub fn new(answer: &'a Blob, spill_folder: &'a Path) -> Self {
        Self {
            answer,
            shared: 0,
            rest: Blob::Memory(Vec::new()),
            spill_folder,
            expected: Vec::new(),
            forgives_blanks: false,
            is_dropping_blanks: false,
        }
    }

    /// Once a long output proves to be the answer but for blanks at the ends of lines, it is taken for the answer,
    /// and so is not stored either.
    pub fn forgive_blanks(&mut self) {
        self.forgives_blanks = true;
    }

    /// Moves what is forgiven from the rest to the shared part.
    fn drop_blanks(&mut self) -> io::Result<()> {
        let Blob::Memory(kept) = &mut self.rest else { return Ok(()) };
        self.expected.resize(self.expected.len().max(kept.len() + 16), 0);
        let mut done = 0;
        loop {
            let wanted = kept.len() - done + 16;
            let length = self.answer.read_some(&mut self.expected[..wanted], self.shared)?;
            let (in_answer, in_output) = agreeing_lengths(&self.expected[..length], &kept[done..]);
            self.shared += in_answer as u64;
            done += in_output;
            if in_output == 0 {
                kept.drain(..done);
                return Ok(());
            }
        }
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
            Blob::Memory(kept) => kept.extend(bytes),
            Blob::File(file, size) => {
                file.write_all(bytes)?;
                *size += bytes.len() as u64;
            }
        }
        self.is_dropping_blanks |= self.forgives_blanks && self.rest.size() > IN_MEMORY as u64;
        if self.is_dropping_blanks {
            self.drop_blanks()?;
        }
        if let Blob::Memory(kept) = &self.rest
            && kept.len() > IN_MEMORY
        {
            let mut file = tempfile::tempfile_in(self.spill_folder)?;
            file.write_all(kept)?;
            self.rest = Blob::File(file, kept.len() as u64);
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
