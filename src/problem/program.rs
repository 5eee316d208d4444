//! [`Program`]: one of a problem's own programs, which is either built in or made of files.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;
use serde::Serialize;

use super::folders::files_below;
use crate::files;
use crate::language::sources::{BINARY, SourceFile, Sources};
use crate::language::{Language, Languages};
use crate::scratch::Scratch;
use crate::source::graph::Link;
use crate::source::ipynb;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Program {
    /// What reports call it.
    pub name: String,
    pub code: Code,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Code {
    /// The name of a built-in solver.
    Solver(&'static str),
    /// The name of a built-in problem's generator and validator.
    SetterTools(&'static str),
    Sources(Sources),
    /// A folder whose script `build` makes or prepares `run`.
    Scripted(Sources),
}

impl Program {
    /// Reads a file or a folder. The error says why it is no program.
    pub fn at(path: &Path, name: String, languages: &Languages) -> Result<Self, String> {
        let code = match path.is_dir() {
            true => folder_code(files_below(path), languages),
            false if path.is_file() => {
                file_sources(SourceFile::at(path.into()), path, languages).map(Code::Sources)
            }
            false => return Err(format!("there is no file `{name}`")),
        };
        code.ok_or(format!("`{name}` is in no known language")).map(|code| Self { name, code })
    }

    /// As [`Self::at`], and a notebook too. Its source is kept in `scratch`.
    pub(super) fn at_or_notebook(
        path: &Path,
        name: String,
        languages: &Languages,
        scratch: &Scratch,
    ) -> Result<Self, String> {
        if !ipynb::is_ipynb(&name) || !path.is_file() {
            return Self::at(path, name, languages);
        }
        let unreadable = |error: std::io::Error| format!("`{name}` cannot be read: {error}");
        let source = ipynb::convert(&std::fs::read(path).map_err(unreadable)?)
            .map_err(|why| format!("`{name}` {why}"))?;
        let file = SourceFile {
            name: files::name_of(&path.with_extension(source.extension)),
            path: scratch.fresh_path(),
        };
        std::fs::write(&file.path, source.text).map_err(unreadable)?;
        let sources =
            file_sources(file, path, languages).ok_or(format!("`{name}` is in no known language"))?;
        Ok(Self { name, code: Code::Sources(sources) })
    }

    /// A manifest's program: a path, or `builtin:NAME` for one of `built_in`. The error comes with advice.
    pub(super) fn named(
        written: &str,
        folder: &Path,
        languages: &Languages,
        scratch: &Scratch,
        built_in: Vec<(&str, Code)>,
    ) -> Result<Self, (String, String)> {
        let Some(name) = written.strip_prefix("builtin:") else {
            let advice = "give the path of a source or an executable, from the problem's folder";
            return Self::at_or_notebook(
                &folder.join(written.replace('\\', "/")),
                written.into(),
                languages,
                scratch,
            )
            .map_err(|cause| (cause, advice.into()));
        };
        let Some((_, code)) = built_in.iter().find(|(known, _)| *known == name).cloned() else {
            let known: String = built_in.iter().map(|(name, _)| format!("builtin:{name} or ")).collect();
            return Err((
                format!("`{written}` is not a built-in that can be used here"),
                format!("use {known}a path"),
            ));
        };
        Ok(Self { name: written.into(), code })
    }
}

impl Code {
    pub fn sources(&self) -> Option<&Sources> {
        match self {
            Self::Sources(sources) | Self::Scripted(sources) => Some(sources),
            Self::Solver(_) | Self::SetterTools(_) => None,
        }
    }
}

fn folder_code(files: Vec<SourceFile>, languages: &Languages) -> Option<Code> {
    let has = |name: &str| files.iter().any(|file| file.name == name);
    if has("build") || has("run") {
        let entry = Some(if has("run") { "run" } else { "build" }.into());
        let code = if has("build") { Code::Scripted } else { Code::Sources };
        return Some(code(Sources::new(BINARY, files, entry)));
    }
    let counts =
        files.iter().filter_map(|file| languages.of_file(&file.name)).counts_by(|language| &language.id);
    // A C++ compiler can take C files along, but not the other way round.
    let (language, _) = counts.into_iter().max_by_key(|(id, count)| (*count, *id == "cpp", *id))?;
    Some(Code::Sources(Sources::new(language, files, None)))
}

/// The file, with the headers beside `path` and the modules there that it imports.
fn file_sources(file: SourceFile, path: &Path, languages: &Languages) -> Option<Sources> {
    let name = file.name.clone();
    let mut files = vec![file];
    let Some(language) = languages.of_file(&name) else {
        let start = files::start_of(path, 4).ok().filter(|start| start.len() == 4)?;
        return files::starts_as_executable(&start).then(|| Sources::new(BINARY, files, Some(name)));
    };
    let mut neighbours: Vec<_> = files::children(path.parent()?).map(SourceFile::at).collect();
    neighbours.retain(|file| file.name != name && language.has_code(&file.name) && file.path.is_file());
    neighbours.sort_by(|a, b| a.name.cmp(&b.name));
    files.extend(neighbours);
    let all = Sources::new(&language.id, files, Some(name.clone()));
    let files = all
        .reach(&language.file_kind(), |file| file.name == name, Link::Import)
        .into_iter()
        .cloned()
        .collect();
    Some(Sources { files, ..all })
}

/// Sorts files out by language: each gets its own sources, and the files that are in no language.
pub fn by_language(files: &[SourceFile], languages: &Languages) -> BTreeMap<String, Vec<SourceFile>> {
    let for_language = |language: &Language| {
        let belongs =
            |file: &&SourceFile| languages.of_file(&file.name).is_none() || language.has_source(&file.name);
        (language.id.clone(), files.iter().filter(belongs).cloned().collect())
    };
    languages.all().filter(|language| language.id != BINARY).map(for_language).collect()
}
