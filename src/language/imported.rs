//! Which of the installed packages a program imports.

use std::path::PathBuf;

use itertools::Itertools;

use super::{BuildInput, Toolchain};
use crate::source::Parser;
use crate::text::pattern;
use crate::units::Size;

const MOST_SOURCES: usize = 200;
const LARGEST_SOURCE: Size = Size::mib(1);
const MOST_MODULES: usize = 32;

/// The installed Python modules that these files import, such as `matplotlib.pyplot`.
pub fn imported_modules(input: &BuildInput, toolchain: &Toolchain) -> Vec<String> {
    if toolchain.packages.is_empty() || !toolchain.language.is_python() {
        return Vec::new();
    }
    let parser = Parser::default();
    let files =
        input.files.iter().filter(|(name, data)| name.ends_with(".py") && data.size <= LARGEST_SOURCE);
    let sources = files.take(MOST_SOURCES).filter_map(|(name, _)| input.source(&parser, name).ok());
    let is_installed = |path: &String| {
        let holds =
            |folder: &PathBuf| folder.join(path).is_dir() || folder.join(format!("{path}.py")).is_file();
        pattern!(r"^\w+(/\w+)*$").is_match(path) && toolchain.packages.iter().any(holds)
    };
    let paths = sources.flat_map(|source| source.imported_paths()).unique();
    let paths: Vec<_> = paths.filter(is_installed).take(MOST_MODULES).collect();
    // Importing a module imports the packages that hold it.
    let holds_another = |path: &String| paths.iter().any(|other| other.starts_with(&format!("{path}/")));
    paths.iter().filter(|path| !holds_another(path)).map(|path| path.replace('/', ".")).collect()
}
