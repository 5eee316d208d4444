//! [`Store`]: an attempt's files on disk. Each is unpacked once, however many programs have it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;

use super::item::Item;
use super::limits;
use super::node::Opener;
use crate::fault::Fault;
use crate::language::sources::SourceFile;
use crate::units::Size;

pub struct Store<'a> {
    pub opener: &'a Opener<'a>,
    room: RefCell<Size>,
    paths: RefCell<HashMap<usize, Result<PathBuf, Fault>>>,
}

impl<'a> Store<'a> {
    pub fn new(opener: &'a Opener<'a>) -> Self {
        Self { opener, room: limits::STUDENT_UNPACKED.into(), paths: RefCell::default() }
    }

    pub fn path_of(&self, index: usize, item: &Item) -> Result<PathBuf, Fault> {
        let blob = item.blob.as_ref().ok_or(Fault::missing("cannot be read"))?;
        let store = || self.opener.store(blob, &mut self.room.borrow_mut());
        self.paths.borrow_mut().entry(index).or_insert_with(store).clone()
    }

    pub fn stored(&self, index: usize) -> Option<PathBuf> {
        self.paths.borrow().get(&index)?.clone().ok()
    }

    /// Each item under its path below the first `depth` folders.
    pub fn files(&self, items: &[Item], indices: &[usize], depth: usize) -> Result<Vec<SourceFile>, Fault> {
        let total = indices.iter().fold(Size::default(), |total, &index| total + items[index].size());
        if total > limits::PROGRAM {
            let message = format!("the program's files come to more than the limit of {}", limits::PROGRAM);
            return Err(limits::exceeded(message));
        }
        let file = |&index: &usize| {
            let item = &items[index];
            let path =
                self.path_of(index, item).map_err(|fault| fault.about(format!("`{}`", item.path())))?;
            Ok(SourceFile { name: item.path_below(depth), path })
        };
        indices.iter().map(file).collect()
    }
}
