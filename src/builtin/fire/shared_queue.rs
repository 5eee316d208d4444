//! One breadth-first search for the fires and Joe together, in which a square belongs to whoever is there first.
//! The fires are queued ahead of Joe, so they win ties. They need not cross his squares: they could only trail him.

use super::field::{Field, OUTSIDE};
use super::maze::{FIRE, FLOOR, JOE, answer_each};
use crate::builtin::InputError;

pub fn solve(input: &[u8]) -> Result<Vec<u8>, InputError> {
    let mut field = Field::default();
    answer_each(input, |maze| {
        field.load(maze);
        escape(&mut field)
    })
}

fn escape(field: &mut Field) -> Option<u32> {
    // The queue is held a minute at a time, so no square has to store its time.
    let mut queue: Vec<u32> = field.find(FIRE).chain(field.find(JOE)).collect();
    let mut next_queue = Vec::new();
    let mut minute = 0;
    // Joe's squares always come last; once there are none, the rest of the blaze does not matter.
    while queue.last().is_some_and(|&at| field.squares[at as usize] == JOE) {
        minute += 1;
        for &at in &queue {
            let owner = field.squares[at as usize];
            for next in field.around(at) {
                if field.squares[next] == FLOOR {
                    field.squares[next] = owner;
                    next_queue.push(next as u32);
                } else if owner == JOE && field.squares[next] == OUTSIDE {
                    return Some(minute);
                }
            }
        }
        std::mem::swap(&mut queue, &mut next_queue);
        next_queue.clear();
    }
    None
}
