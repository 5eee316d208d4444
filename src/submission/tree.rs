//! [`Node`]: folders and zips as one tree, opened only as far as needed and never through a link.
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
use crate::archive::{Archive, Entry, EntryKind, Fault};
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
}

#[derive(Clone)]
pub enum Body {
    Directory(PathBuf),
    ZippedFolder(Rc<[Node]>),
    Zip(Blob),
    File(Blob),
    Flawed(Flaw),
}

#[derive(Clone)]
pub enum Blob {
    Disk(PathBuf),
    Zipped { archive: Rc<RefCell<Archive>>, index: usize, owner: Owner },
}

/// Who made a zip, which decides its limits and whose fault its damage is.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Course,
    Student,
}

/// Why a file cannot be used, as the rest of a sentence about it.
#[derive(Clone)]
pub enum Flaw {
    /// Because of what was handed in.
    Refused(String),
    /// Because of something on our side.
    Unreadable(String),
}

/// Opens nodes, and holds what must be written out.
pub struct Tree<'a> {
    scratch: &'a Path,
    excluded: Vec<PathBuf>,
    written: Cell<u64>,
}

impl Node {
    pub fn new(name: &str, parent: &str, body: Body) -> Self {
        let origin = if parent.is_empty() { name.to_owned() } else { format!("{parent}/{name}") };
        let body = match body {
            Body::File(blob) if names::extension(name) == "zip" => Body::Zip(blob),
            body => body,
        };
        Self { name: name.nfc().collect(), origin, body, problem: None }
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.body, Body::Directory(_) | Body::ZippedFolder(_))
    }

    pub fn is_container(&self) -> bool {
        self.is_folder() || matches!(self.body, Body::Zip(_))
    }

    /// A folder's name, or a file's without its extension.
    pub fn stem(&self) -> &str {
        if self.is_folder() { &self.name } else { names::stem(&self.name) }
    }

    pub fn renamed(&self, name: &str) -> Self {
        Self { name: name.nfc().collect(), ..self.clone() }
    }
}

impl Flaw {
    pub fn reason(&self) -> &str {
        let (Self::Refused(reason) | Self::Unreadable(reason)) = self;
        reason
    }

    fn of(fault: Fault, owner: Owner) -> Self {
        match (&fault, owner) {
            (Fault::System(_) | Fault::Unsupported, _)
            | (Fault::Damaged(_) | Fault::Encrypted, Owner::Course) => Self::Unreadable(fault.to_string()),
            _ => Self::Refused(fault.to_string()),
        }
    }
}

impl From<io::Error> for Flaw {
    fn from(error: io::Error) -> Self {
        Self::Unreadable(format!("cannot be read: {error}"))
    }
}

impl Blob {
    pub fn size(&self) -> Result<Size, Flaw> {
        match self {
            Self::Disk(path) => Ok(Size::bytes(path.symlink_metadata()?.len())),
            Self::Zipped { archive, index, .. } => Ok(archive.borrow().entries()[*index].size),
        }
    }

    pub fn head(&self, most: Size) -> Result<Vec<u8>, Flaw> {
        match self {
            Self::Disk(path) => {
                let mut bytes = Vec::new();
                open_regular(path)?.take(most.as_bytes()).read_to_end(&mut bytes)?;
                Ok(bytes)
            }
            Self::Zipped { archive, index, owner } => {
                archive.borrow_mut().head(*index, most).map_err(|fault| Flaw::of(fault, *owner))
            }
        }
    }

    /// Whether it is an ELF or `#!` file.
    pub fn is_executable(&self) -> Result<bool, Flaw> {
        let head = self.head(Size::bytes(4))?;
        Ok(head.starts_with(b"\x7FELF") || head.starts_with(b"#!"))
    }
}

impl<'a> Tree<'a> {
    pub fn new(scratch: &'a Path, excluded: Vec<PathBuf>) -> Self {
        Self { scratch, excluded, written: Cell::new(0) }
    }

    /// What a class's folder or zip holds, in order of name and without clutter.
    pub fn list(&self, node: &Node) -> Result<Vec<Node>, Flaw> {
        self.children(node, Owner::Course, &mut limits::NESTED_DOWNLOAD.clone()).map(without_clutter)
    }

    /// Everything directly in a folder or zip. What must be written out is taken from `room`.
    pub fn children(&self, node: &Node, owner: Owner, room: &mut Size) -> Result<Vec<Node>, Flaw> {
        let most = if owner == Owner::Course { limits::CLASS_ENTRIES } else { limits::STUDENT_ENTRIES };
        match &node.body {
            Body::Directory(path) => self.read_directory(path, &node.origin, most),
            Body::ZippedFolder(children) => Ok(children.to_vec()),
            Body::Zip(blob) => {
                let path = self.store(blob, room)?;
                let file = open_regular(&path)?;
                if matches!(blob, Blob::Zipped { .. }) {
                    fs::remove_file(path)?;
                }
                let archive = Archive::open(file, most).map_err(|fault| Flaw::of(fault, owner))?;
                admit(&archive, owner)?;
                Ok(zip_contents(archive, &node.origin, owner))
            }
            Body::File(_) => Ok(Vec::new()),
            Body::Flawed(flaw) => Err(flaw.clone()),
        }
    }

    /// A regular file with these bytes. What must be written out is taken from `room`.
    pub fn store(&self, blob: &Blob, room: &mut Size) -> Result<PathBuf, Flaw> {
        let (archive, index, owner) = match blob {
            Blob::Disk(path) => return Ok(path.clone()),
            Blob::Zipped { archive, index, owner } => (archive, *index, *owner),
        };
        // Stopping at the claimed size keeps the checks that were made on it true.
        let claimed = blob.size()?;
        let left = room.as_bytes().checked_sub(claimed.as_bytes());
        let left = left.ok_or_else(|| Flaw::of(Fault::TooLarge(*room), owner))?;
        *room = Size::bytes(left);
        let path = self.scratch.join(self.written.replace(self.written.get() + 1).to_string());
        let mut file = File::options().write(true).create_new(true).mode(0o755).open(&path)?;
        let fault = match archive.borrow_mut().copy(index, &mut file, claimed) {
            Ok(_) => return Ok(path),
            Err(Fault::TooLarge(_)) => Fault::Damaged("it is larger than its zip says".into()),
            Err(fault) => fault,
        };
        fs::remove_file(path)?;
        Err(Flaw::of(fault, owner))
    }

    fn read_directory(&self, path: &Path, origin: &str, most: usize) -> Result<Vec<Node>, Flaw> {
        let mut entries = Vec::new();
        for entry in WalkDir::new(path).min_depth(1).max_depth(1) {
            match entry {
                Ok(_) if entries.len() == most => {
                    return Err(Flaw::Refused(Fault::TooMany(most).to_string()));
                }
                Ok(entry) => entries.push((entry.file_type(), entry.into_path())),
                Err(error) => return Err(io::Error::from(io::Error::from(error).kind()).into()),
            }
        }
        entries.retain(|(_, path)| !self.excluded.contains(path));
        entries.sort_by(|a, b| a.1.cmp(&b.1));
        let node = |(kind, path): (walkdir::FileType, PathBuf)| {
            let name = file_name(&path);
            let body = if kind.is_symlink() {
                Body::Flawed(Flaw::Refused(LINK.into()))
            } else if kind.is_dir() {
                Body::Directory(path)
            } else if kind.is_file() {
                Body::File(Blob::Disk(path))
            } else {
                Body::Flawed(Flaw::Refused("is a pipe, socket or device, which is never opened".into()))
            };
            Node::new(&name, origin, body)
        };
        Ok(entries.into_iter().map(node).collect())
    }
}

pub fn without_clutter(mut nodes: Vec<Node>) -> Vec<Node> {
    nodes.retain(|node| !clutter::is_system_clutter(&node.name));
    nodes
}

/// Unpacking a legacy zip by hand leaves names that are not UTF-8.
pub fn file_name(path: &Path) -> String {
    text::decode(path.file_name().unwrap_or_default().as_encoded_bytes()).into_owned()
}

/// Neither follows nor waits, even if the file was swapped after it was listed.
fn open_regular(path: &Path) -> io::Result<File> {
    File::options().read(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path)
}

/// A student's zip is refused whole. A class's is not, since the others' marks are in it too.
fn admit(archive: &Archive, owner: Owner) -> Result<(), Flaw> {
    if owner == Owner::Course {
        return match archive.repeats_names() {
            true => {
                Err(Flaw::Unreadable("holds several files of one name, of which one would be lost".into()))
            }
            false => Ok(()),
        };
    }
    if archive.size() > limits::STUDENT_UNPACKED {
        return Err(Flaw::of(Fault::TooLarge(limits::STUDENT_UNPACKED), owner));
    }
    match archive.entries().iter().find_map(|entry| Some((entry, entry.hazard()?))) {
        Some((entry, hazard)) => Err(Flaw::Refused(format!(
            "is unsafe to unpack: `{}` has {hazard}",
            text::shorten(&entry.name, 80)
        ))),
        None => Ok(()),
    }
}

/// A folder in a zip while its entries are being sorted into place.
#[derive(Default)]
struct Branch {
    folders: BTreeMap<String, Branch>,
    files: Vec<(String, Body)>,
}

impl Branch {
    fn into_nodes(self, origin: &str) -> Vec<Node> {
        let mut nodes: Vec<_> =
            self.files.into_iter().map(|(name, body)| Node::new(&name, origin, body)).collect();
        for (name, branch) in self.folders {
            let mut folder = Node::new(&name, origin, Body::ZippedFolder(Rc::new([])));
            folder.body = Body::ZippedFolder(branch.into_nodes(&folder.origin).into());
            nodes.push(folder);
        }
        nodes.sort_by(|a, b| a.origin.cmp(&b.origin));
        nodes
    }
}

fn zip_contents(archive: Archive, origin: &str, owner: Owner) -> Vec<Node> {
    let archive = Rc::new(RefCell::new(archive));
    let mut top = Branch::default();
    for (index, entry) in archive.borrow().entries().iter().enumerate() {
        let mut folders: Vec<_> = entry.parts().collect();
        let file = match (entry.hazard(), entry.kind) {
            (Some(hazard), _) => {
                folders.truncate(safe_depth(entry));
                let flaw = Flaw::Refused(format!("is unsafe to unpack: it has {hazard}"));
                Some((text::shorten(&entry.name, 80).into_owned(), Body::Flawed(flaw)))
            }
            (None, EntryKind::Folder) => None,
            (None, EntryKind::Link) => {
                folders.pop().map(|name| (name.into(), Body::Flawed(Flaw::Refused(LINK.into()))))
            }
            (None, EntryKind::File) => folders.pop().map(|name| {
                (name.into(), Body::File(Blob::Zipped { archive: archive.clone(), index, owner }))
            }),
        };
        let branch =
            folders.into_iter().fold(&mut top, |branch, name| branch.folders.entry(name.into()).or_default());
        branch.files.extend(file);
    }
    top.into_nodes(origin)
}

/// How many folders of an unsafe name still say whose it is.
fn safe_depth(entry: &Entry) -> usize {
    let is_sound = |part: &&str| *part != ".." && part.len() <= 255 && !part.contains('\0');
    let folders = if entry.is_absolute() { 0 } else { entry.parts().count() - 1 };
    entry.parts().take(folders.min(limits::FOLDER_NESTING)).take_while(is_sound).count()
}
