//! A test file as plain text, without the BOM, CRLF or UTF-16 that an editor may have given it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;

use anyhow::{Context, Result};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::data::Data;
use crate::scratch::Scratch;

/// Also says whether the file needed cleaning.
pub fn read_cleaned(path: &Path, scratch: &Scratch) -> Result<(Data, bool)> {
    let mut marked = None;
    let mut has_cr = false;
    let mut has_lf = false;
    let mut has_nul = false;
    let data = Data::inspecting(path, |block| {
        marked.get_or_insert_with(|| Encoding::for_bom(block));
        for (byte, seen) in [(b'\r', &mut has_cr), (b'\n', &mut has_lf), (0, &mut has_nul)] {
            *seen = *seen || memchr::memchr(byte, block).is_some();
        }
    })?;
    // Apart from UTF-16, a file with NULs is binary data, in which a CR is no line end.
    let is_unclean = match marked.flatten() {
        Some((encoding, _)) => encoding != UTF_8 || !has_nul,
        None => has_cr && !has_nul,
    };
    if !is_unclean {
        return Ok((data, false));
    }
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(data.reader()?);
    let cleaned = scratch.fresh_path();
    write_lines(text, if has_lf { b'\n' } else { b'\r' }, &cleaned)
        .with_context(|| format!("cannot clean {}", path.display()))?;
    Ok((Data::of_file(&cleaned)?, true))
}

/// Writes each line that `line_end` ends with a plain LF in its place.
fn write_lines(text: impl Read, line_end: u8, to: &Path) -> io::Result<()> {
    let mut text = BufReader::new(text);
    let mut out = BufWriter::new(File::create(to)?);
    let mut line = Vec::new();
    while text.read_until(line_end, &mut line)? > 0 {
        let is_ended = line.pop_if(|last| *last == line_end).is_some();
        while line.pop_if(|last| *last == b'\r').is_some() {}
        line.extend(is_ended.then_some(b'\n'));
        out.write_all(&line)?;
        line.clear();
    }
    out.flush()
}
