//! Names that systems, editors and build tools leave beside a student's work.

use crate::files;
use crate::language::sources::is_build_file;
use crate::text::{is_among, pattern};

/// The folder of a handout that holds its tests. Students hand it back with their work.
pub const HANDOUT_TESTS: &str = "grader-tests";
pub const HANDOUT_BINARY: &str = "grader";
pub const HANDOUT_SCRIPT: &str = "autograder.py";

/// Never looked into, at any level.
pub fn is_system_clutter(name: &str) -> bool {
    const NAMES: &str = "__macosx thumbs.db desktop.ini node_modules __pycache__ site-packages venv \
        cmakefiles lost+found";
    let name = name.to_lowercase();
    // Sites show a student who has only one name as `. Name`. A slash marks an unsafe zip entry.
    let hidden = name.starts_with('.') && !name.starts_with(". ") && !name.contains('/');
    hidden
        || is_among(&name, NAMES)
        || name == HANDOUT_TESTS
        || name.ends_with(".dsym")
        || name.starts_with("~$")
}

/// Says which of a folder's names are the programs that came with a handout.
pub fn of_handout(names: &[&str]) -> impl Fn(&str) -> bool + use<> {
    let is_handout = names.contains(&HANDOUT_TESTS);
    move |name| is_handout && [HANDOUT_BINARY, HANDOUT_SCRIPT].contains(&name)
}

/// Says what to ignore in a folder that holds these names. Some tools leave a mark in their folder, whatever it is called.
pub fn among(names: &[&str], is_top: bool) -> impl Fn(&str) -> bool + use<> {
    const BUILD_MARKS: &str = "CACHEDIR.TAG CMakeCache.txt";
    const ENVIRONMENT: &str = "pyvenv.cfg conda-meta bin lib lib64 include share etc Scripts Lib Include";
    let has = |marks: &str| names.iter().any(|name| is_among(name, marks));
    let is_built = has(BUILD_MARKS) && !is_top && !names.iter().any(|name| is_build_file(name));
    // A virtual environment may be made in the very folder of the work.
    let is_environment = has("pyvenv.cfg conda-meta");
    let is_handouts = of_handout(names);
    move |name| {
        is_built
            || is_handouts(name)
            || is_system_clutter(name)
            || is_among(name, BUILD_MARKS)
            || is_environment && is_among(name, ENVIRONMENT)
    }
}

/// Whether a compiler made the file that starts with these bytes. Some of its extensions are also those of data.
pub fn is_compiled(extension: &str, start: &[u8]) -> bool {
    // A COFF object starts with its processor: x86, x86-64, ARM64, or none for a large object.
    const COFF: [&[u8]; 4] = [b"\x4C\x01", b"\x64\x86", b"\x64\xAA", b"\0\0\xFF\xFF"];
    let is_by_product = match extension {
        "obj" => COFF.iter().any(|magic| start.starts_with(magic)),
        "exe" => start.starts_with(b"MZ"),
        "d" => pattern!(r"^\S+\.(o|obj|d)\b.*:").is_match(&String::from_utf8_lossy(start)),
        _ => is_among(extension, "gch pch pyc"),
    };
    is_by_product || files::is_compiled(start)
}

/// An editor's backup or a compiler's by-product. It may still be data that a program names.
pub fn is_leftover(name: &str) -> bool {
    const EXTENSIONS: &str = "bak orig swp swo tmp save o obj so d gch pch pdb ilk class pyc rlib iml";
    name.ends_with('~')
        || (name.starts_with('#') && name.ends_with('#'))
        || is_among(&super::names::extension(name), EXTENSIONS)
}

/// Whether a path within a student's work passes through a build tool's folder.
///
/// These names count only there, since a student may be called Bin.
pub fn is_build_output(folders: &[String], is_problem: impl Fn(&str) -> bool) -> bool {
    const NAMES: &str = "build target out bin obj debug release dist";
    let mut parent = "";
    folders.iter().any(|folder| {
        let name = folder.to_lowercase();
        // Cargo keeps programs in `src/bin`.
        let in_sources = parent == "src";
        parent = folder;
        (is_among(&name, NAMES) && !in_sources || name.starts_with("cmake-build-")) && !is_problem(folder)
    })
}

/// Whether it is a paper or a picture, of which no build makes a program.
pub fn is_document(extension: &str) -> bool {
    is_among(extension, "pdf doc docx odt rtf pages png jpg jpeg gif heic")
}

/// What a file that is no program is, in words, if it is something that students hand in by mistake.
pub fn describe(extension: &str) -> Option<&'static str> {
    Some(match extension {
        "exe" => "a Windows program, which cannot run here",
        "pdf" => "a PDF",
        "doc" | "docx" | "odt" | "rtf" | "pages" => "a word-processor document",
        "png" | "jpg" | "jpeg" | "gif" | "heic" => "a picture",
        "jar" | "class" => "compiled Java",
        "ipynb" => "a notebook",
        "ts" | "swift" | "pas" | "scala" => "in a language that is not set up",
        _ => return None,
    })
}
