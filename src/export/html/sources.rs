//! [`Sources`]: the students' files as the pages' scripts read them, with each text and each picture once.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;

use super::cells::{self, ShownCell};
use crate::results::{File, Pictures, Report};
use crate::source::notebook::is_notebook;

#[derive(Serialize)]
pub struct Sources<'a> {
    sources: BTreeMap<&'a str, &'a str>,
    notebooks: BTreeMap<&'a str, Vec<ShownCell>>,
    /// Only what is safe to show gets in, and a script draws no other address.
    pictures: Pictures,
}

impl<'a> Sources<'a> {
    pub fn of(report: &'a Report) -> Self {
        let texts = report.sources.iter().map(|(key, text)| (key.as_str(), text.as_str()));
        let (notebooks, sources): (BTreeMap<_, _>, _) =
            texts.partition(|(_, text)| is_notebook(text.as_bytes()));
        let mut notebooks: BTreeMap<_, _> =
            notebooks.into_par_iter().filter_map(|(key, text)| Some((key, cells::of(text)?))).collect();
        let mut pictures = Pictures::of(report.gradings());
        for address in notebooks.values_mut().flatten().flat_map(|cell| &mut cell.pictures) {
            *address = pictures.add(address);
        }
        Self { sources, notebooks, pictures }
    }
}

/// A copy that has keys in place of its pictures.
pub fn with_keys(file: &File) -> File {
    let mut file = file.clone();
    for address in file.outputs.iter_mut().flat_map(|output| &mut output.pictures) {
        *address = Pictures::key_of(address);
    }
    file
}
