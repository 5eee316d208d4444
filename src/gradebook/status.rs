//! [`Status`]: how far one assignment is, and what comes next.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Serialize;

use super::standing::Gradebook;
use super::unknown::{Cause, Unknown};
use crate::notice::Notices;
use crate::results::quoted;

#[derive(Default, Serialize)]
pub struct Status {
    /// Empty for a class that was graded without an assignment.
    pub name: String,
    pub has_report: bool,
    /// Why its marks cannot be worked out.
    pub error: Option<String>,
    pub students: usize,
    /// How many have a total.
    pub known: usize,
    pub excused: usize,
    pub unknown: Vec<Gap>,
    /// The paths of work whose student or problem is not known.
    pub unmatched: Vec<String>,
    /// The ids of those who handed in, but are not on the roster.
    pub not_on_roster: Vec<String>,
    /// Whether the report's own files have other marks than today's.
    pub lags: bool,
    pub next: Option<String>,
    #[serde(flatten)]
    pub warnings: Notices,
}

/// The marks that are unknown for one reason.
#[derive(Serialize)]
pub struct Gap {
    pub cause: Cause,
    pub text: String,
    pub command: Option<String>,
    /// Problems and manual parts.
    pub problems: Vec<String>,
    pub students: Vec<String>,
}

impl Gap {
    /// `marks` has each one's column and student.
    fn of(Unknown { cause, words, mut command }: Unknown, marks: &[(&str, &str)]) -> Self {
        let students = marks.iter().map(|(_, id)| id.to_string()).dedup().collect_vec();
        // Others may resubmit before the command is run, and nobody has read their code.
        if let Some(command) = command.as_mut().filter(|_| cause == Cause::OtherCode) {
            command.extend(students.iter().map(|id| format!(" --student={}", quoted(id))));
        }
        let problems = marks.iter().map(|(column, _)| column.to_string()).unique().collect();
        Self { cause, text: words, command, problems, students }
    }
}

impl Status {
    /// `export` is the command that writes the report's own files anew.
    pub fn of(name: &str, book: &Gradebook, lags: bool, export: String) -> Self {
        let mut gaps = BTreeMap::<_, Vec<_>>::new();
        for standing in &book.standings {
            for (column, unknown) in standing.unknowns() {
                gaps.entry(unknown).or_default().push((column, standing.id));
            }
        }
        let unknown = Vec::from_iter(gaps.into_iter().map(|(unknown, marks)| Gap::of(unknown, &marks)));
        let standings = &book.standings;
        let unmatched = book.report.unmatched.iter().filter(|file| !file.superseded);
        Self {
            name: name.into(),
            has_report: true,
            students: standings.len(),
            known: standings.iter().filter(|own| own.total().is_some()).count(),
            excused: standings.iter().filter(|own| own.is_excused()).count(),
            next: unknown
                .iter()
                .find_map(|gap| gap.command.clone())
                .or((lags && unknown.is_empty()).then_some(export)),
            unknown,
            unmatched: unmatched.map(|file| file.path.clone()).collect(),
            not_on_roster: standings
                .iter()
                .filter(|own| own.is_stranger())
                .map(|own| own.id.into())
                .collect(),
            lags,
            ..Self::default()
        }
    }
}
