//! A manifest's `[memcheck]`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Leaks, Memcheck, NAME};
use crate::problem::parts::Part;
use crate::problem::reader::Reader;
use crate::problem::values::Points;

/// Runs each test of a C or C++ program again, checked for bad accesses, undefined behaviour and leaks.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Memcheck")]
pub struct Table {
    /// What those runs earn, out of the problem's points.
    pub points: Option<Points>,
    /// What counts as a leak.
    #[serde(default)]
    pub leaks: Leaks,
}

pub fn read(reader: &mut Reader, table: Option<Table>) {
    let Some(table) = table else { return };
    if table.points.is_none() {
        let help = "add `points = 20`, or `points = 0` to report memory errors without taking off points";
        reader.mistake(&[NAME], "[memcheck] has no points", help);
    }
    let points = table.points.map_or(0.0, |points| points.0);
    reader.problem.parts.push(Part::Memcheck(Memcheck { points, leaks: table.leaks }));
}

pub fn settle(reader: &mut Reader) {
    if !reader.problem.parts.iter().any(|part| matches!(part, Part::Memcheck(_))) {
        return;
    }
    reader.claim_name(&[NAME], NAME);
    if reader.problem.tests.is_empty() && reader.problem.parts.len() > 1 {
        let help = "remove it, and put -fsanitize=address into the suite's own build";
        reader.mistake(&[NAME], "[memcheck] runs tests again, and this problem has only suites", help);
    }
}
