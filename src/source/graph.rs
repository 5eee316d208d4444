//! [`Graph`]: which file of a hand-in imports, includes or names which, and which can start.
//!
//! A file is read when a question first needs it, and never again.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::OnceLock;

use itertools::Itertools;
use parking_lot::Mutex;
use regex_lite::Regex;

use super::syntax::PARSED_BYTES;
use super::{Dialect, Parser, Source, plain_text};
use crate::encoding::Encoding;
use crate::files;

/// A name leads to at most so many files, which keeps a walk linear.
const MOST_NAMESAKES: usize = 64;
/// Among more files, searching one for each of their names would cost more than parsing it.
const MOST_SEARCHED_FOR: usize = 16;

/// How one file refers to another, from the surest to the loosest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Link {
    /// An import, `require`, `mod` or `#include`.
    Import,
    /// It names a class that the other declares, or includes the header that the other implements.
    Use,
    /// It has the other's name in quotes.
    Quote,
    /// It has the other's stem as a word.
    Mention,
}

pub enum Kind {
    Script,
    /// With the pattern of an entry point.
    Compiled(Regex),
    /// A header, or data.
    Other,
}

pub struct File {
    /// With `/` between its folders.
    pub name: String,
    /// Where its code is. Data has none, and refers to nothing.
    pub code: Option<PathBuf>,
    pub kind: Kind,
}

/// What one file holds.
#[derive(Default)]
pub struct Node {
    pub can_start: bool,
    /// Java's top-level types, a script's functions and classes, or the signatures that other files can call.
    pub defines: Vec<String>,
    only_defines: bool,
    requests: Vec<(Link, String)>,
}

pub struct Graph {
    files: Vec<File>,
    nodes: Vec<OnceLock<Node>>,
    /// Whether each file is known to refer to no other, without being parsed.
    stands_alone: Vec<OnceLock<bool>>,
    /// By name and by stem, in lower case.
    named: Index,
    /// The compiled sources, by their stems and by what they define.
    declared: OnceLock<Index>,
    parser: Mutex<Parser>,
    encoding: Option<Encoding>,
}

/// For each name and folder, the files of that name at or below the folder.
type Index = HashMap<String, HashMap<String, Vec<usize>>>;

impl Graph {
    pub fn new(files: Vec<File>, encoding: Option<Encoding>) -> Self {
        let named = index(&files, |file| {
            let name = files[file].name.to_lowercase();
            spellings(&name).map(|path| base(path).into()).into()
        });
        let nodes = files.iter().map(|_| OnceLock::new()).collect();
        let stands_alone = files.iter().map(|_| OnceLock::new()).collect();
        Self {
            files,
            nodes,
            stands_alone,
            named,
            declared: OnceLock::new(),
            parser: Mutex::default(),
            encoding,
        }
    }

    pub fn node(&self, file: usize) -> &Node {
        self.nodes[file].get_or_init(|| self.read(&self.files[file]).unwrap_or_default())
    }

    /// Whether running it would do anything. A script may only define things, and so may those that it imports.
    pub fn runs(&self, file: usize) -> bool {
        let acts = |file: usize| self.node(file).can_start && !self.node(file).only_defines;
        self.node(file).can_start && (acts(file) || self.links(file, Link::Import).into_iter().any(acts))
    }

    /// The files that this one refers to, by `loosest` or more surely.
    pub fn links(&self, file: usize, loosest: Link) -> Vec<usize> {
        if self.stands_alone(file) {
            return Vec::new();
        }
        let requests = self.node(file).requests.iter().filter(|(link, _)| *link <= loosest);
        requests.flat_map(|(link, name)| self.resolve(file, *link, name)).collect()
    }

    /// How many folders lead to the one from which a script's imports are written, if that is above its own.
    pub fn import_root(&self, file: usize) -> Option<usize> {
        if self.stands_alone(file) {
            return None;
        }
        let imports = self.node(file).requests.iter().filter(|(link, _)| *link == Link::Import);
        let root = |(link, name): &(Link, String)| {
            let module = *self.resolve(file, *link, name).first()?;
            let path = self.files[module].name.to_lowercase();
            let spelling = spellings(&path).into_iter().find(|spelling| spelling.ends_with(name))?;
            // An import of a file beside or above it names no folder, or is relative.
            name.contains('/').then(|| spelling[..spelling.len() - name.len()].matches('/').count())
        };
        imports.filter_map(root).min().filter(|&root| root < depth(&self.files[file]))
    }

    /// `starts`, and then what they refer to, directly or through other files that are admitted.
    pub fn reach(
        &self,
        starts: impl IntoIterator<Item = usize>,
        loosest: Link,
        mut admits: impl FnMut(usize) -> bool,
    ) -> Vec<usize> {
        let mut reached = Vec::from_iter(starts);
        let mut seen: HashSet<_> = reached.iter().copied().collect();
        let mut next = 0;
        while let Some(&file) = reached.get(next) {
            let links = self.links(file, loosest).into_iter();
            reached.extend(links.filter(|&other| seen.insert(other) && admits(other)));
            next += 1;
        }
        reached
    }

    /// Parsing takes far longer than a search, and most files have no other file's name anywhere in them.
    fn stands_alone(&self, file: usize) -> bool {
        let search = || {
            // A class is used by its own name, whatever its file is called.
            if is_java(&self.files[file]) && self.files.iter().filter(|other| is_java(other)).count() > 1 {
                return false;
            }
            let text = self.text_of(&self.files[file]).unwrap_or_default().to_lowercase();
            let is_anothers = |by_folder: &HashMap<String, Vec<usize>>| by_folder[""] != [file];
            !self.named.iter().any(|(name, by_folder)| is_anothers(by_folder) && has_whole(&text, name))
        };
        let is_worth_it = self.files.len() <= MOST_SEARCHED_FOR && self.nodes[file].get().is_none();
        self.files.len() == 1 || is_worth_it && *self.stands_alone[file].get_or_init(search)
    }

    /// The files that a name stands for, in the nearest folder that has any.
    fn resolve(&self, from: usize, link: Link, name: &str) -> Vec<usize> {
        let index = if link == Link::Use { self.declared() } else { &self.named };
        let Some(by_folder) = index.get(base(name)) else { return Vec::new() };
        let is_script = matches!(self.files[from].kind, Kind::Script);
        let fits = |file: usize, folder: &str| {
            let path = self.files[file].name[folder.len()..].to_lowercase();
            // A script's import is of the standard library, unless the file is just where it says.
            let is_it = |path: &str| path == name || !is_script && path.ends_with(&format!("/{name}"));
            file != from && (link != Link::Import || spellings(&path).into_iter().any(is_it))
        };
        for folder in folders_above(&self.files[from].name) {
            let below = by_folder.get(folder).into_iter().flatten().copied();
            let found = below.filter(|&file| fits(file, folder)).collect_vec();
            if !found.is_empty() {
                // Of two files that declare a class, the one with its name is the original.
                let rank = |&file: &usize| {
                    let file = &self.files[file];
                    (link <= Link::Use).then(|| (depth(file), base(without_extension(&file.name)) != name))
                };
                return found.into_iter().min_set_by_key(rank);
            }
        }
        Vec::new()
    }

    fn declared(&self) -> &Index {
        let names = |file: usize| match self.files[file].kind {
            Kind::Compiled(_) => {
                let stem = base(without_extension(&self.files[file].name)).to_owned();
                self.node(file).defines.iter().cloned().chain([stem]).collect()
            }
            _ => Vec::new(),
        };
        self.declared.get_or_init(|| index(&self.files, names))
    }

    fn text_of(&self, file: &File) -> Option<String> {
        let bytes = files::start_of(file.code.as_ref()?, PARSED_BYTES as u64).ok()?;
        Some(plain_text(&bytes, self.encoding).text.into())
    }

    fn read(&self, file: &File) -> Option<Node> {
        let text = self.text_of(file)?;
        let is_script = matches!(file.kind, Kind::Script);
        let parser = self.parser.lock();
        let source = Source::new(&parser, &file.name, text, is_script);
        let is_java = is_java(file);

        let imports = source.imported_paths();
        let mut requests = Vec::from_iter(imports.iter().map(|path| (Link::Import, path.to_lowercase())));
        if is_java {
            // Its own nested `Node` hides one in another file.
            let own = source.declared_types();
            let foreign = source.identifiers().unique().filter(|word| !own.iter().any(|name| name == word));
            requests.extend(foreign.map(|word| (Link::Use, word.to_owned())));
        } else if !is_script {
            requests.extend(imports.iter().map(|path| (Link::Use, without_extension(path).to_owned())));
        }
        let quoted = source.quoted_files().map(|name| (Link::Quote, name));
        let stems = source.quoted_files().map(without_extension).chain(source.words());
        let loose = quoted.chain(stems.map(|stem| (Link::Mention, stem))).unique();
        let loose = loose.map(|(link, name)| (link, name.to_lowercase()));
        requests.extend(loose.filter(|(_, name)| self.named.contains_key(name)));

        let (can_start, defines) = match &file.kind {
            Kind::Compiled(entry) if is_java => (source.has_entry_point(entry), source.top_level_types()),
            Kind::Compiled(entry) => (source.has_entry_point(entry), source.signatures()),
            Kind::Script => (true, source.top_level_names()),
            Kind::Other => (false, Vec::new()),
        };
        Some(Node { can_start, defines, only_defines: is_script && source.only_defines(), requests })
    }
}

fn index(files: &[File], names: impl Fn(usize) -> Vec<String>) -> Index {
    let mut index = Index::new();
    for file in (0..files.len()).sorted_by_key(|&file| depth(&files[file])) {
        for name in names(file).into_iter().unique() {
            let by_folder = index.entry(name).or_default();
            for folder in folders_above(&files[file].name) {
                let namesakes = by_folder.entry(folder.into()).or_default();
                namesakes.extend((namesakes.len() < MOST_NAMESAKES).then_some(file));
            }
        }
    }
    index
}

/// Whether `name` stands in `text` with no letter or digit next to it.
fn has_whole(text: &str, name: &str) -> bool {
    let is_part = |c: char| c.is_ascii_alphanumeric();
    let is_whole =
        |at: usize| !text[..at].ends_with(is_part) && !text[at + name.len()..].starts_with(is_part);
    memchr::memmem::find_iter(text.as_bytes(), name).any(|at| name.is_empty() || is_whole(at))
}

/// The nearest first. Each ends with `/`, but for the top, which is empty.
fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(at, _)| &path[..=at]).chain([""])
}

fn is_java(file: &File) -> bool {
    Dialect::of_file(&file.name, false) == Some(Dialect::Java)
}

fn depth(file: &File) -> usize {
    file.name.matches('/').count()
}

fn base(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(path, |(stem, _)| stem)
}

/// The paths by which a file can be imported. Some files stand for their folder.
fn spellings(path: &str) -> [&str; 3] {
    let folder = ["/__init__.py", "/index.js", "/mod.rs"].iter().find_map(|name| path.strip_suffix(name));
    [path, without_extension(path), folder.unwrap_or(path)]
}
