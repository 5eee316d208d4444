//! [`Data`]: a test's input or answer, fixed by its digest, and [`Inputs`], which keeps them ready.

use std::collections::{HashMap, VecDeque};
use std::fs::{File, Metadata};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};

use crate::check::Blob;
use crate::digest::Digest;
use crate::sandbox::Input;
use crate::scratch::Scratch;
use crate::text::{UTF8_BOM, utf16_encoding};
use crate::units::Size;

const BLOCK: usize = 128 * 1024;
/// Files up to this size stay in memory, which saves opening them for every run.
const TINY: u64 = 512;

#[derive(Clone, Debug)]
pub struct Data {
    pub digest: Digest,
    pub size: Size,
    place: Place,
}

#[derive(Clone, Debug)]
enum Place {
    Memory(Arc<[u8]>),
    /// With the stamp that the file had when its digest was taken.
    File(PathBuf, Stamp),
}

type Stamp = (u64, u64, i64, i64);

fn stamp(meta: &Metadata) -> Stamp {
    (meta.ino(), meta.len(), meta.mtime(), meta.mtime_nsec())
}

impl Data {
    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self {
            digest: Digest::of_bytes(bytes),
            size: Size::bytes(bytes.len() as u64),
            place: Place::Memory(bytes.into()),
        }
    }

    pub fn of_file(path: &Path) -> Result<Self> {
        Ok(scan(path)?.0)
    }

    /// Of the file as plain text, without a BOM, CRLF or UTF-16. Also says whether it had any.
    pub fn of_cleaned_file(path: &Path, scratch: &Scratch) -> Result<(Self, bool)> {
        let (data, cleaning) = scan(path)?;
        let Some(cleaning) = cleaning else { return Ok((data, false)) };
        let cleaned = scratch.fresh_path();
        cleaning
            .apply(data.open_file(path)?, &cleaned)
            .with_context(|| format!("cannot clean {}", path.display()))?;
        Ok((Self::of_file(&cleaned)?, true))
    }

    fn open_file(&self, path: &Path) -> Result<File> {
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        let is_unchanged = match &self.place {
            Place::File(_, before) => stamp(&file.metadata()?) == *before,
            Place::Memory(_) => true,
        };
        ensure!(is_unchanged, "{} changed while it was in use; grade again", path.display());
        Ok(file)
    }

    pub fn open(&self) -> Result<Blob> {
        Ok(match &self.place {
            Place::Memory(bytes) => Blob::Memory(bytes.to_vec()),
            Place::File(path, _) => Blob::File(self.open_file(path)?, self.size.as_bytes()),
        })
    }

    fn seal(&self) -> Result<Input> {
        Ok(match &self.place {
            Place::Memory(bytes) => Input::new(&bytes[..])?,
            Place::File(path, _) => Input::new(self.open_file(path)?)?,
        })
    }
}

struct Cleaning {
    encoding: Option<&'static encoding_rs::Encoding>,
    /// Whether CR by itself ends a line, as it does in a file that has no LF.
    is_classic_mac: bool,
}

/// Reads the file once, for its digest and for what a text editor may have done to it.
fn scan(path: &Path) -> Result<(Data, Option<Cleaning>)> {
    let scan = || {
        let mut file = File::open(path)?;
        let meta = file.metadata()?;
        let (mut hasher, mut block) =
            (blake3::Hasher::new(), Vec::with_capacity(BLOCK.min(meta.len() as usize + 1)));
        let (mut encoding, mut has_bom) = (None, false);
        let [mut has_cr, mut has_lf, mut has_nul] = [false; 3];
        while hasher.count() < meta.len() {
            block.clear();
            if (&mut file).take((meta.len() - hasher.count()).min(BLOCK as u64)).read_to_end(&mut block)? == 0
            {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            if hasher.count() == 0 {
                (encoding, has_bom) = (utf16_encoding(&block), block.starts_with(UTF8_BOM));
            }
            for (byte, seen) in [(b'\r', &mut has_cr), (b'\n', &mut has_lf), (0, &mut has_nul)] {
                *seen = *seen || memchr::memchr(byte, &block).is_some();
            }
            hasher.update(&block);
        }
        let place = if meta.len() <= TINY {
            Place::Memory(block.into())
        } else {
            Place::File(path.into(), stamp(&meta))
        };
        // A file with NULs is binary data, in which a CR is no line end.
        let is_unclean = encoding.is_some() || (has_bom || has_cr) && !has_nul;
        let data = Data { digest: hasher.finalize().into(), size: Size::bytes(meta.len()), place };
        io::Result::Ok((data, is_unclean.then_some(Cleaning { encoding, is_classic_mac: !has_lf })))
    };
    scan().with_context(|| format!("cannot read {}", path.display()))
}

impl Cleaning {
    fn apply(&self, mut file: File, to: &Path) -> io::Result<()> {
        let mut start = Vec::new();
        (&mut file).take(3).read_to_end(&mut start)?;
        if start != UTF8_BOM {
            file.rewind()?;
        }
        let mut decoder = self.encoding.map(|encoding| encoding.new_decoder_with_bom_removal());
        let (mut block, mut decoded) = (vec![0; BLOCK], vec![0; 2 * BLOCK]);
        let (mut cleaned, mut pending_crs) = (BufWriter::new(File::create(to)?), 0);
        loop {
            let length = file.read(&mut block)?;
            let text = match &mut decoder {
                Some(decoder) => {
                    let (_, _, written, _) =
                        decoder.decode_to_utf8(&block[..length], &mut decoded, length == 0);
                    &decoded[..written]
                }
                None => &block[..length],
            };
            for piece in text.split_inclusive(|&byte| byte == b'\r') {
                let body = piece.strip_suffix(b"\r").unwrap_or(piece);
                if body.first().is_some_and(|&byte| byte != b'\n') {
                    cleaned.write_all(&b"\r".repeat(pending_crs))?;
                }
                pending_crs = if body.is_empty() { pending_crs } else { 0 };
                cleaned.write_all(body)?;
                match body.len() < piece.len() {
                    true if self.is_classic_mac => cleaned.write_all(b"\n")?,
                    is_cr => pending_crs += usize::from(is_cr),
                }
            }
            if length == 0 {
                return cleaned.flush();
            }
        }
    }
}

/// Sealed copies of the inputs that were used last, which runs share.
#[derive(Default)]
pub struct Inputs(Mutex<Sealed>);

#[derive(Default)]
struct Sealed {
    by_digest: HashMap<Digest, Arc<Input>>,
    oldest_first: VecDeque<(Digest, u64)>,
    bytes: u64,
}

impl Inputs {
    const MOST_BYTES: u64 = 128 << 20;
    /// Each holds a descriptor, and 1,024 is a common limit.
    const MOST: usize = 600;

    /// A descriptor of its own, at the start of the data.
    pub fn open(&self, data: &Data) -> Result<File> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock().by_digest.get(&data.digest).cloned();
        if let Some(input) = known {
            return Ok(input.open()?);
        }
        let input = Arc::new(data.seal()?);
        let mut sealed = lock();
        if sealed.by_digest.insert(data.digest, input.clone()).is_none() {
            sealed.oldest_first.push_back((data.digest, data.size.as_bytes()));
            sealed.bytes += data.size.as_bytes();
        }
        while (sealed.bytes > Self::MOST_BYTES || sealed.oldest_first.len() > Self::MOST)
            && let Some((digest, bytes)) = sealed.oldest_first.pop_front()
        {
            sealed.by_digest.remove(&digest);
            sealed.bytes -= bytes;
        }
        drop(sealed);
        Ok(input.open()?)
    }
}
