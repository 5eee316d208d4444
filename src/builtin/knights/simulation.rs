//! Two more ways to the answer: the game itself, played jump by jump, and sums of distances that may hold one typical
//! [`Mistake`].

use std::collections::HashSet;

use super::board::{Board, Square};

fn is_jump(from: Square, to: Square) -> bool {
    from.0.abs_diff(to.0) * from.1.abs_diff(to.1) == 2
}

/// Searches the positions of all four knights together, so it suits only small boards.
pub fn play(board: &Board) -> Option<u32> {
    let mut seen = HashSet::new();
    let mut positions = vec![(board.knights, false)];
    let mut minute = 0;
    while !positions.is_empty() {
        if positions.iter().any(|(knights, _)| *knights == [knights[0]; 4]) {
            return Some(minute);
        }
        for (knights, awake) in std::mem::take(&mut positions) {
            for mover in 0..4 {
                for to in board.squares().filter(|&to| is_jump(knights[mover], to)) {
                    let mut moved = knights;
                    moved[mover] = to;
                    // Knights are alike, so their order need not be told apart.
                    moved.sort_unstable();
                    let position = (moved, awake || to == board.monster);
                    if !(awake && to == board.monster) && seen.insert(position) {
                        positions.push(position);
                    }
                }
            }
        }
        minute += 1;
    }
    None
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mistake {
    MonsterIsWall,
    FirstKnightOnly,
    EveryKnightPasses,
    MeetOnMonster,
    Simultaneous,
    ZeroIsUnreached,
}
use Mistake::*;

pub const MISTAKES: [Mistake; 6] =
    [MonsterIsWall, FirstKnightOnly, EveryKnightPasses, MeetOnMonster, Simultaneous, ZeroIsUnreached];

pub fn add_up(board: &Board, mistake: Option<Mistake>) -> Option<u32> {
    let tables = board.knights.map(|knight| [false, true].map(|passes| rings(board, knight, passes)));
    let total = |meeting: Square, daring: usize| {
        let trips = (0..4).map(|knight| {
            let passes = match mistake {
                Some(MonsterIsWall) => false,
                Some(FirstKnightOnly) => knight == 0,
                Some(EveryKnightPasses) => meeting != board.monster,
                Some(MeetOnMonster) if meeting == board.monster => true,
                _ => knight == daring,
            };
            let trip = tables[knight][usize::from(passes)].iter().position(|ring| ring.contains(&meeting))?;
            (trip > 0 || mistake != Some(ZeroIsUnreached)).then_some(trip as u32)
        });
        let trips = trips.collect::<Option<Vec<_>>>()?.into_iter();
        if mistake == Some(Simultaneous) { trips.max() } else { Some(trips.sum()) }
    };
    board.squares().flat_map(|meeting| (0..4).filter_map(move |daring| total(meeting, daring))).min()
}

/// The squares that are 0, 1, 2... jumps from `start`.
fn rings(board: &Board, start: Square, passes: bool) -> Vec<Vec<Square>> {
    let mut left: Vec<_> =
        board.squares().filter(|&to| to != start && (passes || to != board.monster)).collect();
    let next = |ring: &Vec<Square>| {
        let next: Vec<_> = left.extract_if(.., |to| ring.iter().any(|&from| is_jump(from, *to))).collect();
        (!next.is_empty()).then_some(next)
    };
    std::iter::successors(Some(vec![start]), next).collect()
}
