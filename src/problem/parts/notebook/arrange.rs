//! [`Arrangement`]: the steps that run a student's cells with the teacher's, whatever the student did to the notebook.

use std::collections::HashMap;

use itertools::Itertools;
use serde::Serialize;

use super::outline::{Role, Slot, digest_of};
use crate::source::notebook::{Cell, CellKind};
use crate::text::list;

const LISTED: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Step {
    /// The student's cell of this index.
    Own {
        cell: usize,
        only_defines: bool,
    },
    /// The teacher's code, with the index of the student's cell that it stands for.
    Teachers {
        text: String,
        cell: Option<usize>,
    },
    Tests {
        question: String,
        cell: Option<usize>,
    },
}

pub struct Arrangement {
    /// In the teacher's order. If the student's order differs, that comes second, and the better counts.
    pub orders: Vec<Vec<Step>>,
    pub notes: Vec<String>,
}

/// Under otter a student's own checks run too, and cells may be tagged to be left out.
pub fn arrange(outline: &[Slot], cells: &[Cell], is_otter: bool) -> Arrangement {
    let mut notes = Vec::new();
    let digests = cells.iter().map(|cell| digest_of(&cell.text)).collect_vec();
    let (anchors, copies) = anchors(outline, cells, &digests);
    let slot_of: HashMap<_, _> =
        anchors.iter().enumerate().filter_map(|(slot, cell)| Some(((*cell)?, slot))).collect();
    let runs = |cell: usize| {
        let is_left_out = if is_otter { cells[cell].labels.is_ignored } else { copies.contains(&cell) };
        cells[cell].kind == CellKind::Code && !is_left_out
    };
    let own = |cell: usize| Step::Own { cell, only_defines: false };
    // A cell that the teacher does not have stays after the cell that it follows.
    let followers = |after: Option<usize>| {
        let later = after.map_or(0, |cell| cell + 1)..cells.len();
        later.take_while(|cell| !slot_of.contains_key(cell)).filter(|cell| runs(*cell)).map(own).collect_vec()
    };

    let mut steps = followers(None);
    let mut has_spare_code = !steps.is_empty();
    let mut lacks_answer = false;
    let mut changed = Vec::new();
    let mut put_back = 0;
    for (slot, &cell) in outline.iter().zip(&anchors) {
        let mut after = cell.map(|cell| followers(Some(cell))).unwrap_or_default();
        let brings_code = !after.is_empty();
        if matches!(slot.role, Role::Locked(_) | Role::Tests(_)) {
            put_back += usize::from(cell.is_none());
            if let Some(cell) = cell.filter(|&cell| digests[cell] != slot.digest && runs(cell)) {
                changed.push(cells[cell].number.to_string());
                // An answer may have been written into it. Running it whole could use up what the tests need.
                steps.push(Step::Own { cell, only_defines: !is_otter });
            }
        }
        match &slot.role {
            Role::Tests(question) => {
                // The answer can only be in a new cell after the test.
                if lacks_answer && !has_spare_code {
                    steps.append(&mut after);
                }
                steps.push(Step::Tests { question: question.clone(), cell });
                lacks_answer = false;
            }
            Role::Locked(text) => {
                // New cells before a locked one that was deleted may well need it.
                let new_cells = steps.iter().rev().take_while(|step| is_new(step, &slot_of)).count();
                let place = steps.len() - if cell.is_none() { new_cells } else { 0 };
                steps.insert(place, Step::Teachers { text: text.clone(), cell });
            }
            Role::Given(text) if cell.is_none() && !has_spare_code => {
                steps.push(Step::Teachers { text: text.clone(), cell });
            }
            Role::Answer if cell.is_none() => lacks_answer = true,
            Role::Text | Role::Answer | Role::Given(_) => {
                steps.extend(cell.filter(|cell| runs(*cell)).map(own))
            }
        }
        if cell.is_some() {
            has_spare_code = brings_code;
        }
        steps.append(&mut after);
    }

    if !changed.is_empty() {
        let cells = list(&changed, LISTED);
        notes.push(format!(
            "The teacher's tests and locked cells ran in place of what was changed in cell {cells}."
        ));
    }
    if put_back > 0 {
        notes.push(format!(
            "The teacher's tests and locked cells that were missing ({put_back}) were put back."
        ));
    }
    if !copies.is_empty() && !is_otter {
        let cells = list(copies.iter().map(|&cell| cells[cell].number.to_string()), LISTED);
        notes.push(format!("Cell {cells} is an unchanged copy of another, and was not run."));
    }
    let mut orders = vec![steps];
    if !anchors.iter().flatten().is_sorted() {
        notes.push(
            "The cells are not in the teacher's order. Both orders were tried, and the better counts.".into(),
        );
        orders.push(as_handed_in(&orders[0]));
    }
    Arrangement { orders, notes }
}

fn is_new(step: &Step, slot_of: &HashMap<usize, usize>) -> bool {
    matches!(step, Step::Own { cell, .. } if !slot_of.contains_key(cell))
}

/// The teacher's code, the student's cells from top to bottom, and then the tests.
fn as_handed_in(steps: &[Step]) -> Vec<Step> {
    let place = |step: &&Step| match **step {
        Step::Teachers { cell, .. } => cell.map_or(0, |cell| 2 * cell + 2),
        Step::Own { cell, .. } => 2 * cell + 1,
        Step::Tests { .. } => usize::MAX,
    };
    steps.iter().sorted_by_key(place).cloned().collect()
}

/// The student's cell for each slot, and the cells that only repeat what students were given.
fn anchors(outline: &[Slot], cells: &[Cell], digests: &[String]) -> (Vec<Option<usize>>, Vec<usize>) {
    let by = |key: &dyn Fn(&Slot) -> Option<&String>| {
        let slots = outline.iter().enumerate().filter_map(|(index, slot)| Some((key(slot)?.clone(), index)));
        let mut unique = slots.into_group_map();
        unique.retain(|_, slots| slots.len() == 1);
        unique
    };
    let by_grade_id = by(&|slot| slot.grade_id.as_ref());
    let by_id = by(&|slot| slot.id.as_ref());
    let by_digest = by(&|slot| Some(&slot.digest));
    let mut claims = vec![Vec::new(); outline.len()];
    for (index, cell) in cells.iter().enumerate() {
        let text = Some(&digests[index]).filter(|_| !cell.text.trim().is_empty());
        let keys = [
            (&by_grade_id, cell.labels.grade_id.as_ref()),
            (&by_id, cell.labels.id.as_ref()),
            (&by_digest, text),
        ];
        if let Some(slots) = keys.into_iter().find_map(|(known, key)| known.get(key?)) {
            claims[slots[0]].push(index);
        }
    }
    let mut copies = Vec::new();
    let choose = |(slot, claims): (&Slot, Vec<usize>)| {
        let (same, changed): (Vec<_>, Vec<_>) =
            claims.into_iter().partition(|&cell| digests[cell] == slot.digest);
        // An answer is what was changed, and a test is what was not.
        let is_teachers = matches!(slot.role, Role::Locked(_) | Role::Tests(_));
        let chosen =
            if is_teachers { same.first().or(changed.last()) } else { changed.first().or(same.first()) };
        let can_be_copied = is_teachers || slot.role == Role::Answer;
        copies.extend(same.iter().filter(|cell| Some(*cell) != chosen && can_be_copied));
        chosen.copied()
    };
    (outline.iter().zip(claims).map(choose).collect(), copies)
}
