//! [`Sources`]: the files of one program, before it is built.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::digest;

/// The id of the language whose programs are ready to run: ELF and `#!` files.
pub const BINARY: &str = "binary";

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Sources {
    pub language: String,
    /// Everything that is copied to the build: sources, headers and data.
    pub files: Vec<SourceFile>,
    /// The name of the file to start from. Without one, the build works it out.
    pub entry: Option<String>,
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
        Self { language: language.into(), files, entry }
    }
}

impl SourceFile {
    /// Under its own name, without a folder.
    pub fn at(path: PathBuf) -> Self {
        Self { name: crate::files::name_of(&path), path }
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

/// Whether it is the file from which make, CMake, Cargo or Go start.
pub fn is_build_file(name: &str) -> bool {
    let base = name.rsplit('/').next().unwrap_or_default();
    matches!(base, "Makefile" | "makefile" | "GNUmakefile" | "CMakeLists.txt" | "Cargo.toml" | "go.mod")
}

/// In lower case, without the dot; empty if there is none.
pub fn extension_of(name: &str) -> String {
    Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn stem_of(name: &str) -> &str {
    Path::new(name).file_stem().and_then(|stem| stem.to_str()).unwrap_or(name)
}
