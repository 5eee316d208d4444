//! [`Today`]: all that was read for one report, and where a student's work lies in it.

use itertools::Itertools;

use super::model::Row;
use super::reading::{Reading, Work};
use super::setup::Origin;
use crate::people::Student;
use crate::verdict::Verdict;

/// A reading for each of a report's origins. The assignment's own comes first.
pub struct Today(pub Vec<Reading>);

impl Today {
    pub(super) fn of(&self, origin: &Origin) -> Option<&Reading> {
        self.0.iter().find(|reading| reading.origin == *origin)
    }

    pub fn students(&self) -> impl Iterator<Item = &Student> + Clone {
        let classes = self.0.iter().filter_map(|reading| reading.class.as_ref());
        classes.flat_map(|class| &class.students).unique_by(|student| &student.id)
    }

    pub(super) fn is_class_gone(&self, row: &Row) -> bool {
        self.of(&row.origin).is_none_or(|reading| reading.class.is_none())
    }

    /// Where the work lies that counts for a student's problem. Work anywhere goes before a place without any,
    /// since a run may have been pointed at only a part of the class.
    pub(super) fn place_of<'a>(&'a self, student: &str, problem: &str, rows: &[Row]) -> Option<Place<'a>> {
        let in_reading = |reading: &'a Reading| Some(Place::Found(reading, reading.work(student, problem)?));
        let of_row = |row: &Row| match self.is_class_gone(row) {
            true => Some((Place::Gone(row.origin.clone()), row.grading.verdict != Verdict::Missing)),
            false => self.of(&row.origin).and_then(in_reading).map(Place::with_has_program),
        };
        let others = self.0.iter().filter_map(in_reading).map(Place::with_has_program);
        let places = rows.iter().filter_map(of_row).chain(others);
        let is_own =
            |place: &Place| matches!(place, Place::Found(reading, _) if reading.origin.is_assignments());
        // Among the places without work, the assignment's own comes first.
        places
            .min_by_key(|(place, has_program)| (!has_program, !has_program && !is_own(place)))
            .map(|(place, _)| place)
    }
}

pub(super) enum Place<'a> {
    Found(&'a Reading, &'a [Work]),
    Gone(Origin),
}

impl Place<'_> {
    fn with_has_program(self) -> (Self, bool) {
        let has_program = matches!(self, Self::Found(_, work) if work.iter().any(Work::has_program));
        (self, has_program)
    }
}
