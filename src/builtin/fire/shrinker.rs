//! Simpler inputs for Fire. Simpler means, in this order: fewer cases, fewer squares, fewer walls and fires, and
//! fires nearer to Joe.

use std::iter;
use std::ops::Range;
use std::rc::Rc;

use super::generator::close_race;
use super::maze::{FIRE, FLOOR, JOE, Maze, WALL, write_input};
use super::validator::read_valid;
use crate::builtin::Candidates;
use crate::builtin::rng::Rng;
use crate::builtin::shrink::{Step, candidates, line_after_cut, stretches};

/// A maze of this many squares is easily traced by hand, so the costly steps leave it alone.
const TRACEABLE: usize = 16;
/// Beyond this, pairs of a row and a column are too many to try.
const MOST_PAIRS: usize = 64;
const REDRAWS: usize = 150;

const ONE_CASE: &[Step<Maze>] = &[joe_alone, cut_lines, cut_crosses, redraw, clear_squares, close_in];
/// Cases that fail only together are not replaced by luck.
const SEVERAL_CASES: &[Step<Maze>] = &[joe_alone, cut_lines, clear_squares, cut_crosses, close_in];

pub fn smaller(input: &[u8]) -> Candidates<Vec<u8>> {
    let mazes = read_valid(input).unwrap_or_default();
    let steps = if mazes.len() == 1 { ONE_CASE } else { SEVERAL_CASES };
    candidates(mazes, steps, write_input)
}

fn joe_alone(maze: Rc<Maze>) -> Candidates<Maze> {
    Box::new((maze.squares.len() > 1).then(|| Maze::from_fn(1, 1, |_, _| JOE)).into_iter())
}

/// Cuts rows or columns, many at once before few.
fn cut_lines(maze: Rc<Maze>) -> Candidates<Maze> {
    let rows = stretches(maze.rows).filter(|rows| rows.len() < maze.rows).map(|rows| (rows, 0..0));
    let columns =
        stretches(maze.columns).filter(|columns| columns.len() < maze.columns).map(|columns| (0..0, columns));
    let mut cuts: Vec<_> = rows.chain(columns).collect();
    cuts.sort_by_key(|(rows, columns)| (maze.rows - rows.len()) * (maze.columns - columns.len()));
    Box::new(cuts.into_iter().map(move |(rows, columns)| cut(&maze, rows, columns)))
}

/// Cuts an inner row and column together, which keeps a race level where either alone would tip it.
fn cut_crosses(maze: Rc<Maze>) -> Candidates<Maze> {
    let rows = 1..maze.rows - 1;
    let columns = 1..maze.columns - 1;
    if maze.squares.len() <= TRACEABLE || rows.len() * columns.len() > MOST_PAIRS {
        return Box::new(iter::empty());
    }
    let pairs = rows.flat_map(move |row| columns.clone().map(move |column| (row, column)));
    Box::new(pairs.map(move |(row, column)| cut(&maze, row..row + 1, column..column + 1)))
}

/// The maze without those rows and columns. Joe and the fires in them step aside, to the line that takes their place.
fn cut(maze: &Maze, rows: Range<usize>, columns: Range<usize>) -> Maze {
    let old = |line: usize, gone: &Range<usize>| if line < gone.start { line } else { line + gone.len() };
    let mut result = Maze::from_fn(maze.rows - rows.len(), maze.columns - columns.len(), |row, column| {
        maze.squares[maze.index(old(row, &rows), old(column, &columns))]
    });
    for at in maze.find(FIRE).chain(maze.find(JOE)) {
        let (row, column) = maze.place(at);
        let moved = result
            .index(line_after_cut(row, &rows, result.rows), line_after_cut(column, &columns, result.columns));
        result.squares[moved] = maze.squares[at];
    }
    result
}

/// Fresh tiny mazes. A fault usually shows on one of those, even if no part of this maze shows it.
fn redraw(maze: Rc<Maze>) -> Candidates<Maze> {
    let count = if maze.squares.len() > TRACEABLE { REDRAWS } else { 0 };
    let mut rng = Rng::new(&[maze.rows as u64, maze.columns as u64]);
    let sizes = [(3, 4), (4, 4), (4, 3), (3, 5), (5, 3)].into_iter().cycle().take(count);
    Box::new(sizes.map(move |(rows, columns)| close_race(rows, columns, &mut rng)))
}

/// Turns fires, then walls, into floor.
fn clear_squares(maze: Rc<Maze>) -> Candidates<Maze> {
    Box::new([FIRE, WALL].into_iter().flat_map(move |kind| {
        let maze = Rc::clone(&maze);
        let squares: Vec<_> = maze.find(kind).collect();
        stretches(squares.len()).map(move |stretch| {
            let mut cleared = Maze::clone(&maze);
            for &at in &squares[stretch] {
                cleared.squares[at] = FLOOR;
            }
            cleared
        })
    }))
}

/// Moves Joe or a fire one step closer to the other, which frees a line for cutting.
fn close_in(maze: Rc<Maze>) -> Candidates<Maze> {
    let movers: Vec<_> = maze.find(JOE).chain(maze.find(FIRE)).collect();
    let before = spread(&maze);
    let moved = movers.into_iter().flat_map(move |from| {
        let maze = Rc::clone(&maze);
        let free: Vec<_> = maze.neighbours(from).filter(|&to| maze.squares[to] == FLOOR).collect();
        free.into_iter().map(move |to| {
            let mut moved = Maze::clone(&maze);
            moved.squares.swap(from, to);
            moved
        })
    });
    Box::new(moved.filter(move |moved| spread(moved) < before))
}

/// How far the fires are from Joe, in all.
pub fn spread(maze: &Maze) -> usize {
    maze.find(JOE).flat_map(|joe| maze.find(FIRE).map(move |fire| maze.gap(joe, fire))).sum()
}
