//! Finding a tool on this machine: its real path behind any shim, its version, and the folders that it needs.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use itertools::Itertools;
use rayon::prelude::*;
use regex_lite::Regex;
use walkdir::WalkDir;

use super::Language;
use crate::files::children;
use crate::sandbox::{SYSTEM_PATH, is_executable};

/// What programs may read of an installation. Its other folders may be the user's own.
const INSTALLED_FOLDERS: &[&str] =
    &["bin", "lib", "lib32", "lib64", "libexec", "include", "share/zoneinfo", "ssl/openssl.cnf"];

impl Language {
    pub fn is_installed(&self) -> bool {
        self.tools.is_empty() || self.tools.iter().any(|tool| !on_path(tool).is_empty())
    }
}

#[derive(Default)]
pub(super) struct Installation {
    /// The tool's real one.
    pub path: PathBuf,
    pub version: String,
    /// What the sandbox must show of it.
    pub needed: Vec<PathBuf>,
}

pub(super) fn inspect(language: &Language, tool: &Path) -> Result<Installation, String> {
    let mut located: Vec<PathBuf> = Vec::new();
    if !language.locate.is_empty() {
        let pattern =
            Regex::new(language.locate_pattern.as_deref().unwrap_or("^(/.*)")).map_err(|e| e.to_string())?;
        let answer = ask(tool, &language.locate)?;
        located =
            answer.lines().filter_map(|line| Some(pattern.captures(line)?.get(1)?.as_str().into())).collect();
    }
    let real = match located.first() {
        Some(file) if file.is_file() => file.clone(),
        Some(folder) => Some(folder.join("bin").join(tool.file_name().unwrap_or_default()))
            .filter(|t| t.exists())
            .unwrap_or(tool.into()),
        None => tool.into(),
    };
    // Not every tool can say its version; the file's size and times then tell builds apart.
    let version = if language.version.is_empty() { Ok(String::new()) } else { ask(&real, &language.version) };
    let version = version.unwrap_or_default();
    let version =
        version.lines().find(|line| !line.is_empty() && !line.starts_with("Picked up")).unwrap_or_default();

    real.canonicalize().map_err(|error| error.to_string())?;
    let needed = installed_with(language, &real, &located);
    Ok(Installation { path: real, version: version.into(), needed })
}

/// What the sandbox must show of the installation that this tool is part of.
pub(super) fn installed_with(language: &Language, tool: &Path, located: &[PathBuf]) -> Vec<PathBuf> {
    let executables: Vec<_> = [tool.to_owned()].into_iter().chain(tool.canonicalize()).collect();
    let beside_bin =
        executables.iter().filter_map(|file| file.parent().filter(|bin| bin.ends_with("bin"))?.parent());
    let prefixes: BTreeSet<_> =
        located.iter().map(PathBuf::as_path).filter(|path| path.is_dir()).chain(beside_bin).collect();
    let mut needed: Vec<_> =
        language.reads.iter().map(PathBuf::from).filter(|path| path.is_absolute()).collect();
    for prefix in prefixes.into_iter().filter(|prefix| prefix.parent().is_some()) {
        let folders = INSTALLED_FOLDERS.iter().copied().chain(language.reads.iter().map(String::as_str));
        needed.extend(folders.map(|folder| prefix.join(folder)));
        // Where conda and cross compilers keep their C library.
        needed.extend(children(prefix).filter(|path| path.to_string_lossy().ends_with("-linux-gnu")));
    }
    // Some installations have the tool at their top.
    let folders = executables.iter().filter_map(|file| file.parent());
    needed.extend(folders.cartesian_product(&language.reads).map(|(folder, name)| folder.join(name)));
    needed.push(tool.into());
    needed.retain(|path| path.exists());
    needed
}

/// When each thing last changed that a result can depend on besides the tool's version: the tool,
/// the system's libraries, each file of the installed packages, and each that the course adds.
pub(super) fn stamps(language: &Language, tool: &Path, packages: &[PathBuf]) -> Vec<ChangeStamp> {
    let added = language.reads.iter().map(PathBuf::from).filter(|path| path.is_absolute());
    let trees: Vec<_> = packages.iter().flat_map(|folder| children(folder)).chain(added).collect();
    let mut stamps: Vec<_> = trees.par_iter().flat_map_iter(|tree| stamps_below(tree)).collect();
    let system = [tool, Path::new("/etc/ld.so.cache"), Path::new("/usr/local/include")];
    stamps.extend(system.into_iter().filter_map(change_stamp));
    stamps.sort_unstable();
    stamps
}

/// Python's compiled files and the times of folders are left out, since they change when a package is merely used.
fn stamps_below(tree: &Path) -> impl Iterator<Item = ChangeStamp> + use<> {
    let entries = WalkDir::new(tree).follow_links(true).into_iter();
    let entries = entries.filter_entry(|entry| entry.file_name() != "__pycache__").flatten();
    entries.filter(|entry| entry.file_type().is_file()).filter_map(|entry| change_stamp(entry.path()))
}

/// A file's length, and its change time in seconds and nanoseconds. Cache keys hold it.
pub(super) type ChangeStamp = (u64, i64, i64);

/// It takes the change time, which unlike the modification time cannot be set back.
pub(super) fn change_stamp(path: &Path) -> Option<ChangeStamp> {
    path.metadata().ok().map(|meta| (meta.len(), meta.ctime(), meta.ctime_nsec()))
}

/// Runs the user's own tool outside the sandbox, and returns all that it prints.
pub(super) fn ask(tool: &Path, args: &[String]) -> Result<String, String> {
    let output =
        Command::new(tool).args(args).stdin(Stdio::null()).output().map_err(|error| error.to_string())?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() { Ok(text) } else { Err(text.lines().next().unwrap_or("it fails").into()) }
}

pub(super) fn on_path(tool: &str) -> Vec<PathBuf> {
    if tool.contains('/') {
        return std::path::absolute(tool).into_iter().filter(|file| is_executable(file)).collect();
    }
    let path = std::env::var_os("PATH").unwrap_or_else(|| SYSTEM_PATH.into());
    // ccache's stand-ins would want the user's cache inside the sandbox.
    let is_usable = |folder: &PathBuf| folder.is_absolute() && !folder.to_string_lossy().contains("ccache");
    let candidates = std::env::split_paths(&path).filter(is_usable).map(|folder| folder.join(tool));
    candidates.filter(|file| is_executable(file)).collect()
}
