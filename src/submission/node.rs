//! [`Node`]: folders and zips as one tree, opened only as far as needed and never through a link.
//!
//! The message of a fault here is the rest of a sentence about the file.
//!
//! Nothing is unpacked until it is known to be part of a program, and then to a numbered file, so
//! no name in a zip ever reaches the file system.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

use super::{clutter, limits, names};
use crate::archive::{Archive, ArchiveError, Entry, EntryKind};
use crate::encoding::{Encoding, decode_names};
use crate::fault::Fault;
use crate::files::starts_as_executable;
use crate::notice::Notice;
use crate::text;
use crate::units::Size;

const LINK: &str = "is a symbolic link, which is never followed";

#[derive(Clone)]
pub struct Node {
    /// In NFC. It is empty for a student's own folder, whose name is no part of their work.
    pub name: String,
    /// The path as handed in.
    pub origin: String,
    pub body: Body,
    /// The problem that the class's layout gives it to.
    pub problem: Option<usize>,
    /// The encoding in which its name was read, if that is a guess.
    pub guess: Option<Encoding>,
}

#[derive(Clone)]
pub enum Body {
    Directory(PathBuf),
    ZippedFolder(ZippedFolder),
    /// A zip or a tar.
    Zip(Blob),
    File(Blob),
    /// It cannot or may not be opened, and the fault says why.
    Flawed(Fault),
}

/// Its nodes are made when it is opened, since a small zip can name millions of folders.
#[derive(Clone)]
pub struct ZippedFolder {
    archive: Rc<RefCell<Archive>>,
    owner: Owner,
    /// The entries below it.
    entries: Rc<[usize]>,
    depth: usize,
}

#[derive(Clone)]
pub enum Blob {
    Disk(PathBuf),
    Zipped { archive: Rc<RefCell<Archive>>, index: usize, owner: Owner },
}

/// Who made a zip, which decides what happens if it is flawed.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Course,
    Student,
}

/// Opens nodes, and holds what must be written out.
pub struct Opener<'a> {
    scratch: &'a Path,
    excluded: Vec<PathBuf>,
    written: Cell<u64>,
    /// The encoding that the teacher stated.
    pub encoding: Option<Encoding>,
    /// One for each encoding that was guessed for names.
    pub guesses: RefCell<Vec<Notice>>,
}

impl Node {
    pub fn new(name: &str, parent: &str, body: Body) -> Self {
        let origin = if parent.is_empty() { name.to_owned() } else { format!("{parent}/{name}") };
        let body = match body {
            Body::File(blob) if names::is_archive(name) => Body::Zip(blob),
            body => body,
        };
        Self { name: composed(name), origin, body, problem: None, guess: None }
    }

    fn with_guess(self, guess: Option<Encoding>) -> Self {
        if self.name.is_ascii() { self } else { Self { guess, ..self } }
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.body, Body::Directory(_) | Body::ZippedFolder(_))
    }

    pub fn is_container(&self) -> bool {
        self.is_folder() || matches!(self.body, Body::Zip(_))
    }

    /// A folder's name, or a file's without its extension. A zip may have two, as `ada.zip.txt` has.
    pub fn stem(&self) -> &str {
        let stem = names::stem(&self.name);
        match self.body {
            _ if self.is_folder() => &self.name,
            Body::Zip(_) if names::is_archive(stem) => names::stem(stem),
            _ => stem,
        }
    }

    pub fn renamed(&self, name: &str) -> Self {
        Self { name: composed(name), ..self.clone() }
    }
}

fn composed(name: &str) -> String {
    if name.is_ascii() { name.into() } else { name.nfc().collect() }
}

/// Nothing shows who damaged a zip, or what it held, so it costs nobody marks.
fn fault_of(error: ArchiveError, owner: Owner) -> Fault {
    match (&error, owner) {
        (ArchiveError::TooLarge(_) | ArchiveError::TooMany(_), _) => limits::exceeded(error),
        (ArchiveError::Damaged(_) | ArchiveError::Encrypted, Owner::Student) => {
            Fault::machine(format!("{error}; put a copy that can be read in its place, and grade again"))
        }
        _ => Fault::machine(error.to_string()),
    }
}

fn unsafe_name(subject: &str, hazard: &str) -> Fault {
    let advice = "put the program's files in its place, and grade again";
    Fault::machine(format!("is unsafe to unpack: {subject} has {hazard}; {advice}"))
}

fn unreadable(error: io::Error) -> Fault {
    Fault::machine(format!("cannot be read: {error}"))
}

impl Blob {
    pub fn size(&self) -> Result<Size, Fault> {
        match self {
            Self::Disk(path) => Ok(Size::bytes(path.symlink_metadata().map_err(unreadable)?.len())),
            Self::Zipped { archive, index, .. } => Ok(archive.borrow().entries()[*index].size),
        }
    }

    pub fn head(&self, most: Size) -> Result<Vec<u8>, Fault> {
        match self {
            Self::Disk(path) => {
                let mut bytes = Vec::new();
                open_regular(path)?.take(most.as_bytes()).read_to_end(&mut bytes).map_err(unreadable)?;
                Ok(bytes)
            }
            Self::Zipped { archive, index, owner } => {
                archive.borrow_mut().head(*index, most).map_err(|error| fault_of(error, *owner))
            }
        }
    }

    pub fn is_executable(&self) -> Result<bool, Fault> {
        Ok(starts_as_executable(&self.head(Size::bytes(4))?))
    }
}

impl<'a> Opener<'a> {
    pub fn new(scratch: &'a Path, excluded: Vec<PathBuf>, encoding: Option<Encoding>) -> Self {
        Self { scratch, excluded, written: Cell::new(0), encoding, guesses: RefCell::default() }
    }

    /// What a class's folder or zip holds, in order of name and without clutter.
    pub fn list(&self, node: &Node) -> Result<Vec<Node>, Fault> {
        let mut room = limits::NESTED_DOWNLOAD;
        self.children(node, Owner::Course, &mut room).map(without_clutter)
    }

    /// Everything directly in a folder or zip. What must be written out is taken from `room`.
    pub fn children(&self, node: &Node, owner: Owner, room: &mut Size) -> Result<Vec<Node>, Fault> {
        let nodes = match &node.body {
            Body::Directory(path) => self.read_directory(path, &node.origin)?,
            Body::ZippedFolder(folder) => folder.children(&node.origin),
            Body::Zip(blob) => {
                let archive = self.open_archive(blob, owner, room)?;
                admit(&archive, owner)?;
                let entries = (0..archive.entries().len()).collect();
                ZippedFolder { archive: Rc::new(archive.into()), owner, entries, depth: 0 }
                    .children(&node.origin)
            }
            Body::File(_) => Vec::new(),
            Body::Flawed(fault) => return Err(fault.clone()),
        };
        self.warn_of(nodes.iter().find_map(|node| node.guess), "a file's name that is not UTF-8");
        Ok(nodes)
    }

    pub fn open_archive(&self, blob: &Blob, owner: Owner, room: &mut Size) -> Result<Archive, Fault> {
        let path = self.store(blob, room)?;
        let file = open_regular(&path)?;
        if matches!(blob, Blob::Zipped { .. }) {
            fs::remove_file(path).map_err(unreadable)?;
        }
        Archive::open_any(file, limits::ENTRIES, room, self.encoding).map_err(|error| fault_of(error, owner))
    }

    pub fn warn_of(&self, guess: Option<Encoding>, what: &str) {
        let mut guesses = self.guesses.borrow_mut();
        let new = guess.map(|guess| guess.notice_about(what)).filter(|notice| !guesses.contains(notice));
        guesses.extend(new);
    }

    /// The path of a regular file that holds the blob. What must be written out is taken from `room`.
    pub fn store(&self, blob: &Blob, room: &mut Size) -> Result<PathBuf, Fault> {
        let (archive, index, owner) = match blob {
            Blob::Disk(path) => return Ok(path.clone()),
            Blob::Zipped { archive, index, owner } => (archive, *index, *owner),
        };
        // Stopping at the claimed size keeps the checks that were made on it true.
        let claimed = blob.size()?;
        let left = room.as_bytes().checked_sub(claimed.as_bytes());
        let left = left.ok_or_else(|| fault_of(ArchiveError::TooLarge(*room), owner))?;
        *room = Size::bytes(left);
        let path = self.fresh_path();
        let mut file =
            File::options().write(true).create_new(true).mode(0o755).open(&path).map_err(unreadable)?;
        let error = match archive.borrow_mut().copy(index, &mut file, claimed) {
            Ok(_) => return Ok(path),
            Err(ArchiveError::TooLarge(_)) => ArchiveError::Damaged("it is larger than its zip says".into()),
            Err(error) => error,
        };
        fs::remove_file(path).map_err(unreadable)?;
        Err(fault_of(error, owner))
    }

    /// Writes these bytes to a new file.
    pub fn keep(&self, bytes: &[u8]) -> Result<PathBuf, Fault> {
        let path = self.fresh_path();
        fs::write(&path, bytes).map_err(unreadable)?;
        Ok(path)
    }

    fn fresh_path(&self) -> PathBuf {
        let number = self.written.get();
        self.written.set(number + 1);
        self.scratch.join(number.to_string())
    }

    fn read_directory(&self, path: &Path, origin: &str) -> Result<Vec<Node>, Fault> {
        let mut entries = Vec::new();
        for entry in WalkDir::new(path).min_depth(1).max_depth(1) {
            match entry {
                Ok(_) if entries.len() == limits::ENTRIES => {
                    return Err(limits::exceeded(ArchiveError::TooMany(limits::ENTRIES)));
                }
                Ok(entry) => entries.push((entry.file_type(), entry.into_path())),
                Err(error) => return Err(unreadable(io::Error::from(error).kind().into())),
            }
        }
        entries.retain(|(_, path)| !self.excluded.contains(path));
        entries.sort_by(|a, b| a.1.cmp(&b.1));
        // Unpacking a legacy zip by hand leaves names that are not UTF-8.
        let raw_names: Vec<_> =
            entries.iter().map(|(_, path)| path.file_name().unwrap_or_default().as_encoded_bytes()).collect();
        let (names, guess) = decode_names(&raw_names, self.encoding);
        let node = |((kind, path), name): ((walkdir::FileType, PathBuf), String)| {
            let body = if kind.is_symlink() {
                Body::Flawed(Fault::missing(LINK))
            } else if kind.is_dir() {
                Body::Directory(path)
            } else if kind.is_file() {
                Body::File(Blob::Disk(path))
            } else {
                Body::Flawed(Fault::missing("is a pipe, socket or device, which is never opened"))
            };
            Node::new(&name, origin, body).with_guess(guess)
        };
        Ok(entries.into_iter().zip(names).map(node).collect())
    }
}

pub fn without_clutter(mut nodes: Vec<Node>) -> Vec<Node> {
    let is_ignored = clutter::of_handout(&Vec::from_iter(nodes.iter().map(|node| node.name.as_str())));
    nodes.retain(|node| !clutter::is_system_clutter(&node.name) && !is_ignored(&node.name));
    nodes
}

/// Neither follows nor waits, even if the file was swapped after it was listed.
fn open_regular(path: &Path) -> Result<File, Fault> {
    let flags = libc::O_NOFOLLOW | libc::O_NONBLOCK;
    File::options().read(true).custom_flags(flags).open(path).map_err(unreadable)
}

/// A student's zip is refused whole. A class's is not, since the others' marks are in it too.
fn admit(archive: &Archive, owner: Owner) -> Result<(), Fault> {
    if owner == Owner::Course {
        return match archive.repeats_names() {
            true => Err(Fault::machine("holds several files of one name, of which one would be lost")),
            false => Ok(()),
        };
    }
    let is_ignored =
        |entry: &Entry| entry.parts().take_while(|part| *part != "..").any(clutter::is_system_clutter);
    let mut opened = archive.entries().iter().filter(|entry| !is_ignored(entry));
    let first_unsafe = opened.find_map(|entry| Some((&entry.name, entry.hazard()?)));
    let Some((name, hazard)) = first_unsafe else { return Ok(()) };
    Err(unsafe_name(&format!("`{}`", text::shorten(name, 80)), hazard))
}

impl ZippedFolder {
    fn children(&self, origin: &str) -> Vec<Node> {
        let archive = self.archive.borrow();
        let node = |name: &str, body| Node::new(name, origin, body).with_guess(archive.guess);
        let mut nodes = Vec::new();
        let mut folders = BTreeMap::<_, Vec<_>>::new();
        for &index in self.entries.iter() {
            let entry = &archive.entries()[index];
            let hazard = entry.hazard();
            let mut rest = entry.parts().skip(self.depth);
            if let Some(hazard) = hazard
                && self.depth >= safe_depth(entry)
            {
                let fault = unsafe_name("it", hazard);
                nodes.push(node(&text::shorten(&entry.name, 80), Body::Flawed(fault)));
                continue;
            }
            match (rest.next(), rest.next(), entry.kind) {
                (None, ..) => {}
                (Some(name), None, EntryKind::Link) => {
                    nodes.push(node(name, Body::Flawed(Fault::missing(LINK))))
                }
                (Some(name), None, EntryKind::Unsupported) => {
                    nodes.push(node(name, Body::Flawed(fault_of(ArchiveError::Unsupported, self.owner))))
                }
                (Some(name), None, EntryKind::File) => {
                    let blob = Blob::Zipped { archive: self.archive.clone(), index, owner: self.owner };
                    nodes.push(node(name, Body::File(blob)));
                }
                (Some(folder), ..) => folders.entry(folder).or_default().push(index),
            }
        }
        for (name, entries) in folders {
            let folder = Self { entries: entries.into(), depth: self.depth + 1, ..self.clone() };
            nodes.push(node(name, Body::ZippedFolder(folder)));
        }
        nodes.sort_by(|a, b| a.origin.cmp(&b.origin));
        nodes
    }
}

/// How many folders of an unsafe name still say whose it is.
fn safe_depth(entry: &Entry) -> usize {
    let is_sound = |part: &&str| *part != ".." && part.len() <= 255 && !part.contains('\0');
    let folders = if entry.is_absolute() { 0 } else { entry.parts().count() - 1 };
    entry.parts().take(folders.min(limits::FOLDER_NESTING)).take_while(is_sound).count()
}
