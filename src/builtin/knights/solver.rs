//! Two breadth-first searches for each knight, with the monster's square closed and open. At most one knight takes
//! the open route, so each meeting square is tried with each knight as that one.

use std::collections::VecDeque;

use super::board::{Board, MAX_SIDE, Square, answer_each};
use crate::builtin::InputError;

type Distances = [[Option<u32>; MAX_SIDE]; MAX_SIDE];

pub fn solve(input: &[u8]) -> Result<Vec<u8>, InputError> {
    answer_each(input, fewest_jumps)
}

pub fn fewest_jumps(board: &Board) -> Option<u32> {
    let around = board.knights.map(|knight| distances(board, knight, Some(board.monster)));
    let through = board.knights.map(|knight| distances(board, knight, None));
    let total = |(row, column): Square, daring: usize| -> Option<u32> {
        (0..4).map(|knight| if knight == daring { &through } else { &around }[knight][row][column]).sum()
    };
    // The monster's own square drops out, because the other three cannot reach it.
    board.squares().flat_map(|meeting| (0..4).filter_map(move |daring| total(meeting, daring))).min()
}

fn distances(board: &Board, start: Square, closed: Option<Square>) -> Distances {
    let mut distances = Distances::default();
    distances[start.0][start.1] = Some(0);
    let mut queue = VecDeque::from([(start, 0)]);
    while let Some((square, jumps)) = queue.pop_front() {
        for next in board.jumps(square) {
            let distance = &mut distances[next.0][next.1];
            if distance.is_none() && Some(next) != closed {
                *distance = Some(jumps + 1);
                queue.push_back((next, jumps + 1));
            }
        }
    }
    distances
}
