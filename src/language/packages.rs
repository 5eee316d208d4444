//! The packages that are installed beside an interpreter.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::files::{children, name_of};
use crate::text::pattern;

/// The folders of packages that `tool` can import from. `needed` has the folders of its installation.
pub(super) fn folders(tool: &Path, needed: &[PathBuf]) -> Vec<PathBuf> {
    let (prefix, names) = match name_of(tool) {
        name if name.starts_with("py") => ("py", ["site-packages", "dist-packages"]),
        name if name.starts_with("ruby") => ("ruby", ["gems", "site_ruby"]),
        _ => return Vec::new(),
    };
    let mut libraries: Vec<_> =
        needed.iter().filter(|path| path.ends_with("lib") || path.ends_with("lib64")).cloned().collect();
    if let Some(environment) = closed_environment(tool) {
        libraries.retain(|library| library.starts_with(environment));
    } else if libraries.contains(&"/usr/lib".into()) {
        libraries.extend(["/usr/local/lib".into(), "/usr/local/lib64".into()]);
    }
    let versions = libraries.iter().flat_map(|library| children(library));
    let versions = versions.filter(|version| name_of(version).starts_with(prefix));
    let folders = versions.flat_map(|version| names.map(|name| version.join(name)));
    folders.filter_map(|folder| folder.canonicalize().ok()).unique().collect()
}

/// The virtual environment that holds `tool`, if that hides the packages of the Python that it was made from.
fn closed_environment(tool: &Path) -> Option<&Path> {
    let environment = tool.parent()?.parent()?;
    let settings = fs::read_to_string(environment.join("pyvenv.cfg")).ok()?;
    pattern!(r"(?im)^include-system-site-packages\s*=\s*false").is_match(&settings).then_some(environment)
}
