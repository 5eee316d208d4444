//! What the readers of packages share: their errors, and the checks on a package's files.

use std::path::Path;

use anyhow::{Error, Result};

use super::{Code, Program};
use crate::files;
use crate::language::Languages;
use crate::language::sources::{SourceFile, Sources};
use crate::settings::{Diagnostic, Diagnostics, SettingsFile};

pub fn mistake(file: &Path, message: impl Into<String>, help: &str) -> Error {
    Diagnostics(vec![Diagnostic::new(file, message, help)]).into()
}

pub fn mistake_on_line(file: &SettingsFile, line: usize, message: impl Into<String>, help: &str) -> Error {
    Diagnostics(vec![file.on_line(line, message.into(), help.into())]).into()
}

/// The first bytes of a file, as text.
pub fn start_of(path: &Path, most: u64) -> String {
    String::from_utf8_lossy(&files::start_of(path, most).unwrap_or_default()).into_owned()
}

/// Fails for what a careless checkout leaves in place of a test file, which would be judged as data.
pub fn ensure_is_data(path: &Path) -> Result<()> {
    if !path.is_file() {
        return Err(mistake(path, "this leads to no file", "fetch the whole package again"));
    }
    let start = start_of(path, 256);
    if start.starts_with("version https://git-lfs") {
        return Err(mistake(path, "this is a Git LFS pointer, not the test's data", "run `git lfs pull`"));
    }
    let target = Path::new(&start);
    let is_same_kind = target.extension().is_some() && target.extension() == path.extension();
    if is_same_kind && path.with_file_name(target).is_file() {
        let help = "check the package out, or unpack it, on a system that keeps links";
        return Err(mistake(path, format!("this was a link to {start}, and now only holds that path"), help));
    }
    Ok(())
}

/// A program that is this file and nothing beside it.
pub fn lone_file(path: &Path, name: String, language: &str) -> Program {
    let file = SourceFile::at(path.into());
    let entry = Some(file.name.clone());
    let sources = Sources::new(language, vec![file], entry);
    Program { name, code: Code::Sources(sources) }
}

/// The error says why this machine cannot run the program.
pub fn runnable(program: Program, languages: &Languages) -> Result<Program, String> {
    let Some(sources) = program.code.sources() else { return Ok(program) };
    if languages.get(&sources.language).is_none() {
        return Err(format!("its language, {}, is not defined", sources.language));
    }
    match languages.running(sources)? {
        language if language.is_installed() => Ok(program),
        language => Err(format!("{} is not installed", language.name)),
    }
}
