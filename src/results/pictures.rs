//! [`Pictures`]: a class shares the handout's pictures and draws the same plots, so a file holds each only once.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::model::{Grading, Report};
use crate::digest::Digest;
use crate::source::notebook::{change_pictures, is_picture};

/// The `data:` address of each picture, under its digest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Pictures(BTreeMap<String, String>);

impl Pictures {
    /// Those that the cells of these rows drew.
    pub fn of<'a>(gradings: impl Iterator<Item = &'a Grading>) -> Self {
        let mut pictures = Self::default();
        let outputs = gradings.flat_map(|grading| &grading.files).flat_map(|file| &file.outputs);
        outputs.flat_map(|output| &output.pictures).for_each(|address| _ = pictures.add(address));
        pictures
    }

    /// It is empty for anything that a page must not show.
    pub fn key_of(address: &str) -> String {
        if is_picture(address) { Digest::of_bytes(address.as_bytes()).to_string() } else { String::new() }
    }

    /// Returns its key.
    pub fn add(&mut self, address: &str) -> String {
        let key = Self::key_of(address);
        if !key.is_empty() {
            self.0.entry(key.clone()).or_insert_with(|| address.into());
        }
        key
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Grading {
    pub fn pictures_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.files.iter_mut().flat_map(|file| &mut file.outputs).flat_map(|output| &mut output.pictures)
    }
}

impl<Rows> Report<Rows> {
    /// Leaves keys in place of the addresses, except in `results`, whose pictures are `of_results`.
    pub fn gather_pictures(&mut self, of_results: Pictures) {
        let mut pictures = of_results;
        self.change_pictures(|address| *address = pictures.add(address));
        self.pictures = pictures;
    }

    fn change_pictures(&mut self, mut change: impl FnMut(&mut String)) {
        let rows = self.other_attempts.iter_mut().chain(&mut self.set_aside.rows).map(|row| &mut row.grading);
        let gradings = rows.chain(self.solutions.iter_mut().map(|row| &mut row.grading));
        gradings.flat_map(Grading::pictures_mut).for_each(&mut change);
        self.sources.values_mut().for_each(|text| change_pictures(text, &mut change));
    }
}

impl Report {
    /// Puts the addresses back, so that no other code has to carry the table along with a row.
    pub(super) fn spread_pictures(&mut self) {
        let Pictures(pictures) = std::mem::take(&mut self.pictures);
        let restore = |key: &mut String| {
            if let Some(address) = pictures.get(key) {
                key.clone_from(address);
            }
        };
        self.results.iter_mut().flat_map(|row| row.grading.pictures_mut()).for_each(restore);
        self.change_pictures(restore);
    }
}
