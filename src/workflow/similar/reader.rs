//! [`Reader`]: reads sources as text to compare, and remembers the files that it leaves out.

use itertools::Itertools;
use parking_lot::Mutex;

use crate::encoding::Encoding;
use crate::language::sources::SourceFile;
use crate::notice::{Name, Notice, Notices};
use crate::similarity::File;
use crate::units::{Size, count};
use crate::{files, source};

/// Nobody types this much.
const LARGEST_FILE: Size = Size::kib(256);
const LARGEST_PROGRAM: Size = Size::mib(4);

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
        let (mut files, mut room) = (Vec::new(), LARGEST_PROGRAM.as_bytes() as usize);
        for SourceFile { name, path } in sources {
            let why = match files::start_of(path, LARGEST_FILE.as_bytes() + 1) {
                Err(error) => format!("it cannot be read ({error})"),
                Ok(bytes) if bytes.len() as u64 > LARGEST_FILE.as_bytes() => {
                    format!("it is over {LARGEST_FILE}")
                }
                Ok(bytes) if bytes.len() > room => format!("the program's files are over {LARGEST_PROGRAM}"),
                Ok(bytes) => match source::plain_text(&bytes, self.encoding).text {
                    text if is_binary(&bytes, &text) => "it is not text".into(),
                    text => {
                        room -= bytes.len();
                        files.push(File { name: name.clone(), text: text.into() });
                        continue;
                    }
                },
            };
            self.left_out.lock().push((why, owner.into(), name.clone()));
        }
        files
    }

    /// One notice for each reason that files were left out.
    pub fn into_notices(self) -> Notices {
        let mut notices = Notices::default();
        let left_out = self.left_out.into_inner().into_iter().sorted();
        for (why, files) in &left_out.chunk_by(|(why, ..)| why.clone()) {
            let files = Vec::from_iter(files.map(|(_, owner, name)| format!("{owner}: `{name}`")));
            let (how_many, files) = (count(files.len(), "file"), files.join("; "));
            let notice = Notice::new(Name::NotCompared, format!("a file is left out, since {why}"));
            notices.push(notice.with_detail(format!("{how_many}: {files}")));
        }
        notices
    }
}

/// UTF-16 has NULs too, but code in it is mostly ASCII once it is decoded.
fn is_binary(bytes: &[u8], text: &str) -> bool {
    let plain = || text.chars().filter(|c| c.is_ascii_graphic() || c.is_ascii_whitespace()).count();
    text.contains('\0') || bytes.contains(&0) && 2 * plain() < text.chars().count()
}
