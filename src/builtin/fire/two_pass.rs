//! Two breadth-first searches: when each square ignites, then how soon Joe could be there if nothing burned.
//! Comparing the two on the border is enough, as a fire that cuts his route can follow it to its end.

use std::ops::ControlFlow;

use super::field::{Field, OUTSIDE};
use super::maze::{FIRE, FLOOR, JOE, WALL, answer_each};
use crate::builtin::InputError;

const NEVER: u32 = u32::MAX;

pub fn solve(input: &[u8]) -> Result<Vec<u8>, InputError> {
    let mut field = Field::default();
    let mut ignition = Vec::new();
    answer_each(input, |maze| {
        field.load(maze);
        ignition.clear();
        ignition.resize(field.squares.len(), NEVER);
        flood(&mut field, FIRE, |at, minute| {
            ignition[at] = minute;
            ControlFlow::Continue(())
        });
        field.load(maze);
        flood(&mut field, JOE, |at, minute| {
            if minute < ignition[at] { ControlFlow::Break(minute + 1) } else { ControlFlow::Continue(()) }
        })
    })
}

/// Spreads from every square of the kind `source`, using the field up. Tells `on_border` of each border square and
/// the minute it is reached, earliest first, until that breaks with an answer.
fn flood(
    field: &mut Field,
    source: u8,
    mut on_border: impl FnMut(usize, u32) -> ControlFlow<u32>,
) -> Option<u32> {
    let mut front: Vec<u32> = field.find(source).collect();
    let mut next_front = Vec::new();
    // Fire crosses Joe's start. He need not cross a fire's: whatever lies beyond it burns before he comes.
    let also_open = if source == FIRE { JOE } else { FLOOR };
    let mut minute = 0;
    while !front.is_empty() {
        for &at in &front {
            for next in field.around(at) {
                let square = field.squares[next];
                if square == FLOOR || square == also_open {
                    field.squares[next] = WALL;
                    next_front.push(next as u32);
                } else if square == OUTSIDE
                    && let ControlFlow::Break(answer) = on_border(at as usize, minute)
                {
                    return Some(answer);
                }
            }
        }
        std::mem::swap(&mut front, &mut next_front);
        next_front.clear();
        minute += 1;
    }
    None
}
