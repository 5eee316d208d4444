//! [`Reader`]: reads sources as text to compare, and remembers the files that it leaves out.

use std::path::Path;

use itertools::Itertools;
use parking_lot::Mutex;

use crate::encoding::Encoding;
use crate::language::sources::SourceFile;
use crate::notice::{Name, Notice, Notices};
use crate::similarity::File;
use crate::source::{ipynb, notebook};
use crate::units::{Size, count};
use crate::{files, source};

/// Nobody types this much.
const LARGEST_FILE: Size = Size::kib(256);
const LARGEST_PROGRAM: Size = Size::mib(4);
/// Most of one is stored outputs, which are not compared.
const LARGEST_NOTEBOOK: Size = Size::mib(256);

pub struct Reader {
    encoding: Option<Encoding>,
    /// Why each file is left out, whose it is, and its name.
    left_out: Mutex<Vec<(String, String, String)>>,
}

impl Reader {
    pub fn new(encoding: Option<Encoding>) -> Self {
        Self { encoding, left_out: Mutex::default() }
    }

    pub fn read<'a>(&self, owner: &str, sources: impl Iterator<Item = &'a SourceFile>) -> Vec<File> {
        let mut files = Vec::new();
        let mut room = LARGEST_PROGRAM.as_bytes() as usize;
        for file in sources {
            let why = match written_part(file) {
                Err(why) => why,
                Ok((_, bytes)) if bytes.len() as u64 > LARGEST_FILE.as_bytes() => {
                    format!("it is over {LARGEST_FILE}")
                }
                Ok((_, bytes)) if bytes.len() > room => {
                    format!("the program's files are over {LARGEST_PROGRAM}")
                }
                Ok((name, bytes)) => match source::plain_text(&bytes, self.encoding).text {
                    text if is_binary(&bytes, &text) => "it is not text".into(),
                    text => {
                        room -= bytes.len();
                        files.push(File { name, text: text.into() });
                        continue;
                    }
                },
            };
            self.left_out.lock().push((why, owner.into(), file.name.clone()));
        }
        files
    }

    /// One notice for each reason that files were left out.
    pub fn into_notices(self) -> Notices {
        let mut notices = Notices::default();
        let left_out = self.left_out.into_inner().into_iter().sorted();
        for (why, files) in &left_out.chunk_by(|(why, ..)| why.clone()) {
            let files = Vec::from_iter(files.map(|(_, owner, name)| format!("{owner}: `{name}`")));
            let how_many = count(files.len(), "file");
            let files = files.join("; ");
            let notice = Notice::new(Name::NotCompared, format!("a file is left out, since {why}"));
            notices.push(notice.with_detail(format!("{how_many}: {files}")));
        }
        notices
    }
}

/// The file's name and bytes as a source, without a notebook's pictures. The error says why it is left out.
fn written_part(SourceFile { name, path }: &SourceFile) -> Result<(String, Vec<u8>), String> {
    let read =
        |most: u64| files::start_of(path, most).map_err(|error| format!("it cannot be read ({error})"));
    let without_pictures = |text: &str| notebook::split_off_pictures(text).0.as_bytes().to_vec();
    // Starter code is still Jupyter's own file, where a hand-in has become a source already.
    if ipynb::is_ipynb(name) {
        let source =
            ipynb::convert(&read(LARGEST_NOTEBOOK.as_bytes())?).map_err(|why| format!("it {why}"))?;
        let name = Path::new(name).with_extension(source.extension).display().to_string();
        return Ok((name, without_pictures(&source.text)));
    }
    let mut bytes = read(LARGEST_FILE.as_bytes() + 1)?;
    if notebook::is_notebook(&bytes) {
        bytes = without_pictures(&String::from_utf8_lossy(&read(LARGEST_PROGRAM.as_bytes())?));
    }
    Ok((name.clone(), bytes))
}

/// UTF-16 has NULs too, but code in it is mostly ASCII once it is decoded.
fn is_binary(bytes: &[u8], text: &str) -> bool {
    let plain = || text.chars().filter(|c| c.is_ascii_graphic() || c.is_ascii_whitespace()).count();
    text.contains('\0') || bytes.contains(&0) && 2 * plain() < text.chars().count()
}
