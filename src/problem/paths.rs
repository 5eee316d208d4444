//! The paths that a manifest gives for the working folder, and for files that must be the problem's own.

use std::path::PathBuf;

use super::reader::Reader;
use crate::language::sources::SourceFile;
use crate::problem::folders::files_below;

pub(super) fn is_plain_file_name(name: &str) -> bool {
    !name.contains(['/', '\0']) && !matches!(name, "" | "." | "..")
}

impl Reader<'_> {
    /// A path that stays within a folder, with `/` between its parts and no `.` among them.
    pub(super) fn inner_path(&mut self, keys: &[&str], written: &str, folder: &str) -> Option<String> {
        let parts: Vec<_> = written.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
        let message = if written.starts_with(['/', '\\']) || parts.contains(&"..") {
            format!("`{written}` leaves {folder}")
        } else if parts.is_empty() || parts.iter().any(|part| part.len() > 255 || part.contains('\0')) {
            format!("`{written}` cannot be a file's name")
        } else {
            return Some(parts.join("/"));
        };
        self.mistake(keys, message, "write a path such as \"data/in.txt\"");
        None
    }

    /// The file or the files of the folder, each under its path from the problem's folder.
    pub(super) fn own_files(&mut self, keys: &[&str], written: &str) -> Vec<SourceFile> {
        let Some(name) = self.inner_path(keys, written, "the problem's folder") else { return Vec::new() };
        let path = self.folder.join(&name);
        let mut files = Vec::new();
        if path.is_file() {
            files.push(SourceFile { name, path });
        } else if path.is_dir() {
            let below = files_below(&path).into_iter();
            files.extend(below.map(|file| SourceFile { name: format!("{name}/{}", file.name), ..file }));
        }
        let home = self.folder.canonicalize().unwrap_or_default();
        let is_outside =
            |file: &&SourceFile| !file.path.canonicalize().is_ok_and(|real| real.starts_with(&home));
        if let Some(file) = files.iter().find(is_outside) {
            let message = format!("`{}` is a link that leaves the problem's folder", file.name);
            self.mistake(keys, message, "put a copy of the file there");
        } else if files.is_empty() {
            self.mistake(
                keys,
                format!("there is no file `{written}`"),
                "give its path from the problem's folder",
            );
        }
        files
    }

    /// The files of a `files` key, and those of them that came with a folder and were not named themselves.
    pub(super) fn given_files(
        &mut self,
        keys: &[&str],
        written: Vec<String>,
    ) -> (Vec<SourceFile>, Vec<SourceFile>) {
        let mut files = Vec::new();
        let mut in_folders = Vec::new();
        for path in written {
            let found = self.own_files(keys, &path);
            if self.folder.join(&path).is_dir() {
                in_folders.extend(found.iter().cloned());
            }
            files.extend(found);
        }
        (files, in_folders)
    }

    pub(super) fn own_file(&mut self, keys: &[&str], written: &str) -> Option<PathBuf> {
        if self.folder.join(written).is_dir() && !written.starts_with(['/', '.']) {
            self.mistake(keys, format!("`{written}` is a folder"), "name each file in it");
            return None;
        }
        self.own_files(keys, written).pop().map(|file| file.path)
    }
}
