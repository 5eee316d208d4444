//! [`Sources`]: the files of one program, before it is built.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use globset::{GlobBuilder, GlobMatcher};
use serde::Serialize;

use crate::digest;
use crate::source::graph::{self, Graph, Kind, Link};

/// The id of the language whose programs are ready to run: ELF and `#!` files.
pub const BINARY: &str = "binary";

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Sources {
    pub language: String,
    /// Everything that is copied to the build: sources, headers and data.
    pub files: Vec<SourceFile>,
    /// The name of the file to start from. Without one, the build works it out.
    pub entry: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<Project>,
    #[serde(skip)]
    pub graph: SharedGraph,
}

/// A layout that may need its own tool, so that the compiler's errors prove nothing about the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, derive_more::Display)]
pub enum Project {
    #[display("a Cargo project")]
    Cargo,
    #[display("a Go module with packages of its own")]
    GoModule,
}

/// The graph of the hand-in that a program is from, and the node of each of the program's files.
/// A program that came without one gets its own when it is first asked.
#[derive(Clone, Default)]
pub struct SharedGraph(OnceLock<(Arc<Graph>, HashMap<PathBuf, usize>)>);

impl SharedGraph {
    pub fn new(graph: Arc<Graph>, nodes: HashMap<PathBuf, usize>) -> Self {
        Self((graph, nodes).into())
    }
}

/// It follows from the files, so it makes no two programs differ.
impl PartialEq for SharedGraph {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for SharedGraph {}

impl std::fmt::Debug for SharedGraph {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("..")
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct SourceFile {
    /// The path within the program, with `/` between folders, as its author named it.
    pub name: String,
    /// Where the bytes are: a regular file, never a link.
    #[serde(serialize_with = "digest::by_content")]
    pub path: PathBuf,
}

impl Sources {
    pub fn new(language: &str, files: Vec<SourceFile>, entry: Option<String>) -> Self {
        Self { language: language.into(), files, entry, project: None, graph: SharedGraph::default() }
    }

    /// The files that `is_start` picks, and then those that they refer to, directly or through each other.
    pub fn reach(
        &self,
        kind: &FileKind,
        is_start: impl Fn(&SourceFile) -> bool,
        loosest: Link,
    ) -> Vec<&SourceFile> {
        let (graph, nodes) = self.graph.0.get_or_init(|| {
            let files =
                self.files.iter().map(|file| kind.graph_file(file.name.clone(), || Some(file.path.clone())));
            let nodes = self.files.iter().map(|file| file.path.clone()).zip(0..);
            (Graph::new(files.collect(), None).into(), nodes.collect())
        });
        let own: HashMap<_, _> =
            self.files.iter().filter_map(|file| Some((*nodes.get(&file.path)?, file))).collect();
        let starts = self.files.iter().filter(|file| is_start(file));
        let mut reached = Vec::from_iter(starts.clone());
        let starts = Vec::from_iter(starts.filter_map(|file| nodes.get(&file.path).copied()));
        let further =
            graph.reach(starts.clone(), loosest, |node| own.contains_key(&node)).split_off(starts.len());
        reached.extend(further.iter().map(|node| own[node]));
        reached
    }
}

impl SourceFile {
    /// Under its own name, without a folder.
    pub fn at(path: PathBuf) -> Self {
        Self { name: crate::files::name_of(&path), path }
    }
}

/// A name or a glob that fits a file, or a folder above it, wherever that lies. Letter case does not count.
#[derive(Clone, Debug)]
pub struct FilePattern {
    pub written: String,
    matcher: GlobMatcher,
}

impl FilePattern {
    pub fn new(written: &str) -> Result<Self, globset::Error> {
        let glob = GlobBuilder::new(&format!("**/{written}"))
            .literal_separator(true)
            .case_insensitive(true)
            .build()?;
        Ok(Self { written: written.into(), matcher: glob.compile_matcher() })
    }

    pub fn matches(&self, path: &str) -> bool {
        Path::new(path).ancestors().any(|path| !path.as_os_str().is_empty() && self.matcher.is_match(path))
    }

    /// Whether it has no wildcard.
    pub fn is_name(&self) -> bool {
        !self.written.contains(['*', '?', '[', '{'])
    }

    /// Without its folders.
    pub fn name(&self) -> &str {
        self.written.rsplit('/').next().unwrap_or_default()
    }
}

/// What is needed of a language to recognise its files.
#[derive(Clone, Debug)]
pub struct FileKind {
    pub language: String,
    /// In lower case, without the dot.
    pub extensions: Vec<String>,
    /// Extensions of files that belong with the sources but are no program alone, such as headers.
    pub headers: Vec<String>,
    /// Matches a source in which a program can start, such as one that defines `main`.
    pub entry: Option<regex_lite::Regex>,
    /// Whether files are classes, which use each other by name even if each has an entry point.
    pub has_classes: bool,
}

impl FileKind {
    /// What the graph is told of a file, if it is this language's. `path` is called only for code.
    pub fn graph_file(&self, name: String, path: impl FnOnce() -> Option<PathBuf>) -> graph::File {
        let extension = extension_of(&name);
        let is_source = self.extensions.contains(&extension);
        let kind =
            if is_source { self.entry.clone().map_or(Kind::Script, Kind::Compiled) } else { Kind::Other };
        let code = (is_source || self.headers.contains(&extension)).then(path).flatten();
        graph::File { name, code, kind }
    }
}

/// Whether it is the file from which make, CMake, Cargo or Go start.
pub fn is_build_file(name: &str) -> bool {
    let base = name.rsplit('/').next().unwrap_or_default();
    matches!(base, "Makefile" | "makefile" | "GNUmakefile" | "CMakeLists.txt" | "Cargo.toml" | "go.mod")
}

/// Whether two paths are equal, or are two of the names under which make looks for its file.
pub fn is_same_file(one: &str, other: &str) -> bool {
    let folder = |path| {
        let path = Path::new(path);
        ["Makefile", "makefile", "GNUmakefile"].iter().any(|name| path.ends_with(name)).then(|| path.parent())
    };
    one == other || folder(one).is_some() && folder(one) == folder(other)
}

/// In lower case, without the dot; empty if there is none.
pub fn extension_of(name: &str) -> String {
    Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn stem_of(name: &str) -> &str {
    Path::new(name).file_stem().and_then(|stem| stem.to_str()).unwrap_or(name)
}
