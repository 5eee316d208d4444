//! [`Item`]: one file of a hand-in, with what it is and which problem it is for.

use itertools::Itertools;

use super::clutter;
use super::names::{self, Catalog};
use super::node::Blob;
use crate::fault::Fault;
use crate::source::ipynb;
use crate::units::Size;

#[derive(Clone)]
pub struct Item {
    /// Within the hand-in. A zip counts as a folder.
    pub folders: Vec<String>,
    pub name: String,
    pub origin: String,
    pub role: Role,
    pub blob: Option<Blob>,
    pub problem: Option<usize>,
    /// Whether a name says which problem, where otherwise it is only the default.
    pub named: bool,
    /// How many of `folders` lead to the one that is called after the problem.
    pub home: Option<usize>,
    /// Whether it lies in a build tool's folder.
    pub generated: bool,
    /// Whether it is a file of the starter, unchanged.
    pub is_untouched: bool,
    /// Whether it is a zip whose files are items as well.
    pub is_unpacked_too: bool,
    /// Its name in the hand-in, if it is graded under another.
    pub handed_in_as: Option<String>,
    /// Its folders in the hand-in, if it is graded in others.
    pub handed_in_at: Option<Vec<String>>,
}

#[derive(Clone)]
pub enum Role {
    /// In the language of this index.
    Source(usize),
    Header,
    Executable,
    Other,
    Leftover,
    /// The problem's `hand_in` or `starter` rules it out, as this says.
    Unwanted(&'static str),
    /// It cannot or may not be read.
    Flawed {
        fault: Fault,
        /// Whether it could have been, or held, part of a program.
        may_be_code: bool,
    },
}

impl Item {
    pub fn stem(&self) -> &str {
        names::stem(&self.name)
    }

    /// The path as its author knows it.
    pub fn path(&self) -> String {
        self.path_below(0)
    }

    pub fn path_as_handed_in(&self) -> String {
        let folders = self.handed_in_at.as_ref().unwrap_or(&self.folders);
        folders.iter().chain([self.handed_in_as.as_ref().unwrap_or(&self.name)]).join("/")
    }

    /// As notes call it.
    pub fn quoted(&self) -> String {
        format!("`{}`", self.path_as_handed_in())
    }

    pub fn rename(&mut self, name: &str) {
        if self.name != name {
            let former = std::mem::replace(&mut self.name, name.into());
            self.handed_in_as.get_or_insert(former);
        }
    }

    pub fn move_to(&mut self, folders: &[String]) {
        if self.folders != folders {
            let former = std::mem::replace(&mut self.folders, folders.into());
            self.handed_in_at.get_or_insert(former);
            self.home = self.home.filter(|&home| home <= folders.len());
        }
    }

    /// The name of which its own is a copy or a version, as `util.py` for `util (1).py`.
    pub fn plain_name(&self) -> String {
        format!("{}{}", names::undecorated(self.stem()), &self.name[self.stem().len()..])
    }

    pub fn unwanted(&self, reason: &'static str) -> Self {
        Self { role: Role::Unwanted(reason), blob: None, ..self.clone() }
    }

    /// Whether its code is that of a notebook's cells.
    pub fn is_notebook(&self) -> bool {
        self.handed_in_as.as_deref().is_some_and(ipynb::is_ipynb)
    }

    /// What its author is told if it is graded.
    pub fn note(&self) -> Option<String> {
        if self.handed_in_at.is_some() {
            return Some(format!("{} was graded as `{}`.", self.quoted(), self.path()));
        }
        let former = self.handed_in_as.as_ref()?;
        let is_as_handed_in = self.is_notebook() && self.name == format!("{}.py", names::stem(former));
        (!is_as_handed_in).then(|| format!("`{former}` was graded as `{}`.", self.name))
    }

    pub fn is_compiled(&self) -> bool {
        let start = self.blob.as_ref().and_then(|blob| blob.head(Size::bytes(256)).ok());
        start.is_some_and(|start| clutter::is_compiled(&names::extension(&self.name), &start))
    }

    /// Whether it is a source, a header or an executable.
    pub fn is_code(&self) -> bool {
        matches!(self.role, Role::Source(_) | Role::Header | Role::Executable)
    }

    /// Whether a program could open it as data.
    pub fn is_data(&self) -> bool {
        matches!(self.role, Role::Other) || matches!(self.role, Role::Leftover) && !self.is_compiled()
    }

    pub fn size(&self) -> Size {
        self.blob.as_ref().and_then(|blob| blob.size().ok()).unwrap_or_default()
    }

    pub fn path_below(&self, depth: usize) -> String {
        self.folders[depth..].iter().chain([&self.name]).join("/")
    }

    /// Whether these folders lead into it, as into a zip.
    pub fn holds(&self, folders: &[String]) -> bool {
        folders.starts_with(&self.folders) && folders.get(self.folders.len()) == Some(&self.name)
    }

    /// How many folders it has in common with `other`.
    pub fn shared_depth(&self, other: &Self) -> usize {
        self.folders.iter().zip(&other.folders).take_while(|(a, b)| a == b).count()
    }

    pub fn language(&self) -> Option<usize> {
        if let Role::Source(language) = self.role { Some(language) } else { None }
    }

    /// Whether its name or a folder's marks it as a draft or a test.
    pub fn is_draft(&self, catalog: &Catalog) -> bool {
        self.is_in_draft_folder(catalog)
            || names::is_draft(self.stem()) && catalog.exact(self.stem()).is_none()
    }

    pub fn is_in_draft_folder(&self, catalog: &Catalog) -> bool {
        let mut stems = self.folders.iter().map(|folder| folder_stem(folder));
        stems.any(|stem| names::is_draft(stem) && catalog.exact(stem).is_none())
    }
}

pub fn folder_stem(folder: &str) -> &str {
    if names::is_archive(folder) { names::stem(folder) } else { folder }
}
