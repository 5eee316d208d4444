//! How a report trades its pictures for keys when it is written, and back when it is read.

use super::model::{Grading, Report};
use super::pictures::Pictures;
use crate::source::notebook::change_pictures;

impl Pictures {
    /// Those that the cells of these rows drew.
    pub fn of<'a>(gradings: impl Iterator<Item = &'a Grading>) -> Self {
        let mut pictures = Self::default();
        let outputs = gradings.flat_map(|grading| &grading.files).flat_map(|file| &file.outputs);
        for address in outputs.flat_map(|output| &output.pictures) {
            pictures.add(address);
        }
        pictures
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
        let pictures = std::mem::take(&mut self.pictures);
        let restore = |key: &mut String| {
            if let Some(address) = pictures.get(key) {
                key.clone_from(address);
            }
        };
        self.results.iter_mut().flat_map(|row| row.grading.pictures_mut()).for_each(restore);
        self.change_pictures(restore);
    }
}
