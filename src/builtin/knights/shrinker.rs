//! Simpler inputs for Knights' Nightmare. Simpler means, in this order: fewer cases, fewer squares, pieces nearer to
//! the first square, and lower labels.

use std::ops::Range;
use std::rc::Rc;

use super::board::{Board, MIN_SIDE, Square, write_input};
use super::generator::any_board;
use super::validator::read_valid;
use crate::builtin::Candidates;
use crate::builtin::rng::Rng;
use crate::builtin::shrink::{Step, candidates, line_after_cut, stretches};

/// A board of this many squares is easily traced by hand, so the costly steps leave it alone.
const TRACEABLE: usize = 16;
const REDRAWS: usize = 150;

const ONE_CASE: &[Step<Board>] = &[lower_label, cut_lines, redraw, move_pieces];
/// Cases that fail only together are not replaced by luck.
const SEVERAL_CASES: &[Step<Board>] = &[lower_label, cut_lines, move_pieces];

pub fn smaller(input: &[u8]) -> Candidates<Vec<u8>> {
    let boards = read_valid(input).unwrap_or_default();
    let steps = if boards.len() == 1 { ONE_CASE } else { SEVERAL_CASES };
    candidates(boards, steps, write_input)
}

/// The second label is for a program that counts the cases itself, and so is right about the first.
fn lower_label(board: Rc<Board>) -> Candidates<Board> {
    let current = board.label.parse().unwrap_or(0);
    Box::new(
        (1..current.min(3))
            .map(move |label: usize| Board { label: label.to_string(), ..Board::clone(&board) }),
    )
}

/// Cuts rows or columns, many at once before few, and then one of each together.
fn cut_lines(board: Rc<Board>) -> Candidates<Board> {
    let spare = |side: usize| stretches(side).filter(move |lines| side - lines.len() >= MIN_SIDE);
    let ends = |side: usize| [0..1, side - 1..side].into_iter().filter(move |_| side > MIN_SIDE);
    let mut cuts: Vec<_> = spare(board.rows).map(|rows| (rows, 0..0)).collect();
    cuts.extend(spare(board.columns).map(|columns| (0..0, columns)));
    cuts.sort_by_key(|(rows, columns)| (board.rows - rows.len()) * (board.columns - columns.len()));
    cuts.extend(
        ends(board.rows).flat_map(|rows| ends(board.columns).map(move |columns| (rows.clone(), columns))),
    );
    Box::new(cuts.into_iter().map(move |(rows, columns)| cut(&board, rows, columns)).filter(is_legal))
}

/// The board without those rows and columns. Pieces in them step aside, to the line that takes their place.
fn cut(board: &Board, gone_rows: Range<usize>, gone_columns: Range<usize>) -> Board {
    let rows = board.rows - gone_rows.len();
    let columns = board.columns - gone_columns.len();
    let moved = |(row, column): Square| {
        (line_after_cut(row, &gone_rows, rows), line_after_cut(column, &gone_columns, columns))
    };
    let knights = board.knights.map(moved);
    let monster = moved(board.monster);
    Board { label: board.label.clone(), rows, columns, knights, monster }
}

/// Fresh tiny boards. A fault usually shows on one of those, even if no part of this board shows it.
fn redraw(board: Rc<Board>) -> Candidates<Board> {
    let count = if board.rows * board.columns > TRACEABLE { REDRAWS } else { 0 };
    let mut rng = Rng::new(&[board.rows as u64, board.columns as u64]);
    let sizes = [(3, 3), (3, 4), (3, 3), (4, 3), (4, 4)].into_iter().cycle().take(count);
    Box::new(sizes.map(move |(rows, columns)| Board {
        label: board.label.clone(),
        ..any_board(rows, columns, &mut rng)
    }))
}

/// Moves one piece towards the first square: all the way, by a jump, or by a step.
fn move_pieces(board: Rc<Board>) -> Candidates<Board> {
    let mut moved = Vec::new();
    for (piece, (row, column)) in board.knights.into_iter().chain([board.monster]).enumerate() {
        let steps = [(row.saturating_sub(1), column), (row, column.saturating_sub(1))];
        let targets = [(0, 0)].into_iter().chain(board.jumps((row, column))).chain(steps);
        for target in targets.filter(|target| target.0 + target.1 < row + column) {
            let mut board = Board::clone(&board);
            *board.knights.get_mut(piece).unwrap_or(&mut board.monster) = target;
            moved.push(board);
        }
    }
    Box::new(moved.into_iter().filter(is_legal))
}

fn is_legal(board: &Board) -> bool {
    !board.knights.contains(&board.monster)
}
