//! Inputs for Knights' Nightmare, by shape.

use super::board::{Board, MAX_SIDE, MIN_SIDE, Square, write_input};
use super::solver::fewest_jumps;
use super::validator::{MAX_CASES, MAX_LABEL};
use crate::builtin::arguments::{self, Parameter, SEED, SIZE, Shape};
use crate::builtin::rng::Rng;

const SERIES: &[Parameter] =
    &[Parameter::required("SIDE", MIN_SIDE, MAX_SIDE), Parameter::required("CASES", 1, MAX_CASES), SEED];

const SHAPES: &[Shape<Board>] = &[
    Shape::new("random", &[SIZE, SEED], |numbers, rng| random(numbers[0], rng)),
    Shape::new("mixed", SERIES, |numbers, rng| series(numbers, rng, any_size)),
    Shape::new("full", SERIES, |numbers, rng| series(numbers, rng, |side, rng| any_board(side, side, rng))),
    Shape::new("thin", SERIES, |numbers, rng| series(numbers, rng, thin)),
    Shape::new("far", SERIES, |numbers, rng| series(numbers, rng, far)),
    Shape::new("every-size", &[SEED], |_, rng| every_size(rng)),
];

/// Squares tried for the monster, in the hope of one where it is in the way.
const MONSTER_TRIES: usize = 6;

pub fn generate(arguments: &[String]) -> Result<Vec<u8>, String> {
    arguments::make(SHAPES, arguments).map(|boards| write_input(&Vec::from_iter(&boards)))
}

/// A few varied boards, for the search for a counterexample. Now and then their labels do not start at 1.
fn random(size: usize, rng: &mut Rng) -> Vec<Board> {
    const CASES: usize = 10;
    let side = (MIN_SIDE + size / 4).min(MAX_SIDE);
    let first = if rng.percent(30) { rng.range(2..=MAX_LABEL - CASES) } else { 1 };
    labelled(first, (0..CASES).map(|_| any_size(side, rng)))
}

fn series(numbers: &[usize], rng: &mut Rng, board: fn(usize, &mut Rng) -> Board) -> Vec<Board> {
    labelled(1, (0..numbers[1]).map(|_| board(numbers[0], rng)))
}

fn every_size(rng: &mut Rng) -> Vec<Board> {
    let sizes =
        (MIN_SIDE..=MAX_SIDE).flat_map(|rows| (MIN_SIDE..=MAX_SIDE).map(move |columns| (rows, columns)));
    labelled(1, sizes.map(|(rows, columns)| any_board(rows, columns, rng)))
}

fn labelled(first: usize, boards: impl Iterator<Item = Board>) -> Vec<Board> {
    (first..).zip(boards).map(|(label, board)| Board { label: label.to_string(), ..board }).collect()
}

fn any_size(side: usize, rng: &mut Rng) -> Board {
    any_board(rng.range(MIN_SIDE..=side), rng.range(MIN_SIDE..=side), rng)
}

/// A strip has few routes, so the monster matters more than on a wide board.
fn thin(length: usize, rng: &mut Rng) -> Board {
    let width = rng.range(MIN_SIDE..=MIN_SIDE + 1);
    if rng.percent(50) { any_board(width, length, rng) } else { any_board(length, width, rng) }
}

/// A knight in or beside each corner, for the longest answers.
fn far(side: usize, rng: &mut Rng) -> Board {
    let mut near = |edge: usize| edge.abs_diff(usize::from(rng.percent(20)));
    let last = side - 1;
    let knights = [(0, 0), (0, last), (last, 0), (last, last)].map(|(row, column)| (near(row), near(column)));
    with_monster(side, side, knights, rng)
}

pub fn any_board(rows: usize, columns: usize, rng: &mut Rng) -> Board {
    let mut knights = [(); 4].map(|()| (rng.below(rows), rng.below(columns)));
    match rng.below(10) {
        // Together, or all but one who is a jump away: the answers 0 and 1.
        0 | 1 => {
            let board = Board { label: String::new(), rows, columns, knights, monster: (0, 0) };
            let nearby: Vec<_> = board.jumps(knights[0]).chain([knights[0]]).collect();
            knights = [knights[0]; 4];
            knights[rng.below(4)] = rng.pick(&nearby).unwrap_or(knights[0]);
        }
        // Two on one square want the same shortcut.
        2..=4 => knights[rng.below(4)] = knights[rng.below(4)],
        _ => {}
    }
    with_monster(rows, columns, knights, rng)
}

/// A monster placed at random seldom changes the answer, so this takes the worst of a few squares next to a knight.
fn with_monster(rows: usize, columns: usize, knights: [Square; 4], rng: &mut Rng) -> Board {
    let mut board = Board { label: String::new(), rows, columns, knights, monster: (0, 0) };
    let is_free = |square: &Square| !knights.contains(square);
    let anywhere: Vec<_> = board.squares().filter(is_free).collect();
    let in_reach: Vec<_> = knights.iter().flat_map(|&knight| board.jumps(knight)).filter(is_free).collect();
    board.monster = rng.pick(&anywhere).expect("four knights cannot fill nine squares");
    let tries = if rng.percent(70) { MONSTER_TRIES } else { 0 };
    let others =
        (0..tries).filter_map(|_| rng.pick(&in_reach)).map(|monster| Board { monster, ..board.clone() });
    others.max_by_key(fewest_jumps).unwrap_or(board)
}
