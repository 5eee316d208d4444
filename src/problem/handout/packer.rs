//! [`Packer`]: collects the files of one problem's handout.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::data::Data;
use crate::files;
use crate::language::sources::SourceFile;

/// A file that programs are given.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredFile {
    /// What programs know it by.
    pub name: String,
    /// From the problem's folder in the handout.
    pub path: String,
}

#[derive(Default)]
pub struct Packer {
    /// By their paths from the problem's folder in the handout.
    pub files: BTreeMap<String, Data>,
    /// The teacher's own files among them, for the teacher to look over.
    pub given: BTreeSet<String>,
    /// Those that students need beside their work too, to run it by themselves.
    pub beside_starter: Vec<StoredFile>,
    /// The files that were kept back, as `--reveal` names them.
    pub kept_back: BTreeSet<String>,
}

impl Packer {
    /// Returns its path, which is the wanted one unless other data lies there.
    pub fn put(&mut self, wanted: &str, data: &Data) -> String {
        let parts = wanted.split('/').map(|part| if matches!(part, "" | "." | "..") { "_" } else { part });
        let wanted = Vec::from_iter(parts).join("/");
        let is_free = |path: &String| match self.files.get(path) {
            Some(other) => other.digest == data.digest,
            None => !self.is_in_the_way(path),
        };
        let others = (2..).map(|number| format!("{number}/{wanted}"));
        let path = [wanted.clone()].into_iter().chain(others).find(is_free).expect("the numbers do not end");
        self.files.insert(path.clone(), data.clone());
        path
    }

    fn is_in_the_way(&self, path: &str) -> bool {
        let below = self.files.range(format!("{path}/")..).next();
        below.is_some_and(|(other, _)| files::collide(other, path))
            || path.match_indices('/').any(|(at, _)| self.files.contains_key(&path[..at]))
    }

    pub fn give(&mut self, name: &str, data: &Data) -> StoredFile {
        self.given.insert(name.into());
        StoredFile { name: name.into(), path: self.put(&format!("files/{name}"), data) }
    }

    pub fn give_all<'a>(&mut self, all: impl IntoIterator<Item = &'a SourceFile>) -> Result<Vec<StoredFile>> {
        all.into_iter().map(|file| Ok(self.give(&file.name, &Data::of_file(&file.path)?))).collect()
    }
}

pub fn opened(all: &[StoredFile], folder: &Path) -> Vec<SourceFile> {
    all.iter().map(|file| SourceFile { name: file.name.clone(), path: folder.join(&file.path) }).collect()
}
