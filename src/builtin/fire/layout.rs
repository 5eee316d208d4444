//! Floor plans, as yet without Joe or fire. Each is at least 3 by 3, walled all round, and has floor at row 1,
//! column 1.

use super::maze::{FLOOR, Maze, WALL};
use crate::builtin::rng::Rng;

fn walled(rows: usize, columns: usize, mut is_floor: impl FnMut(usize, usize) -> bool) -> Maze {
    Maze::from_fn(rows, columns, |row, column| {
        let inside = (1..rows - 1).contains(&row) && (1..columns - 1).contains(&column);
        if (row, column) == (1, 1) || (inside && is_floor(row, column)) { FLOOR } else { WALL }
    })
}

/// One room, in which about `rubble` squares in a hundred are walls.
pub fn hall(rows: usize, columns: usize, rubble: usize, rng: &mut Rng) -> Maze {
    walled(rows, columns, |_, _| !rng.percent(rubble))
}

/// One corridor that winds inwards.
pub fn spiral(side: usize) -> Maze {
    walled(side, side, |row, column| {
        let ring = row.min(column).min(side - 1 - row).min(side - 1 - column);
        // Rings are floor and wall in turn. Flipping one square of each joins it to the next.
        let flipped = ring > 0 && (row, column) == (ring + 1, ring);
        (ring % 2 == 1) != flipped
    })
}

/// One corridor of diagonal staircases. It covers two squares in three, where a spiral covers one in two.
pub fn zigzag(side: usize) -> Maze {
    walled(side, side, |row, column| {
        let diagonal = row + column + 2;
        let door =
            if diagonal % 2 == 0 { row == 1 || column == side - 2 } else { column == 1 || row == side - 2 };
        diagonal % 3 != 0 || door
    })
}

/// Branching passages with one route between any two squares.
pub fn labyrinth(rows: usize, columns: usize, rng: &mut Rng) -> Maze {
    let mut maze = walled(rows, columns, |_, _| false);
    let mut trail = vec![(1_usize, 1_usize)];
    let mut unvisited = Vec::new();
    while let Some(&(row, column)) = trail.last() {
        let leaps = [
            (row.wrapping_sub(2), column),
            (row + 2, column),
            (row, column.wrapping_sub(2)),
            (row, column + 2),
        ];
        unvisited.clear();
        unvisited.extend(leaps.into_iter().filter(|&(row, column)| {
            row < rows - 1 && column < columns - 1 && maze.squares[maze.index(row, column)] == WALL
        }));
        if let Some(next) = rng.pick(&unvisited) {
            let from = maze.index(row, column);
            let to = maze.index(next.0, next.1);
            maze.squares[from.midpoint(to)] = FLOOR;
            maze.squares[to] = FLOOR;
            trail.push(next);
        } else {
            trail.pop();
        }
    }
    maze
}

/// The maze in one of its eight orientations, so that no side or direction is special.
pub fn turned(mut maze: Maze, orientation: usize) -> Maze {
    if orientation & 1 != 0 {
        maze.squares.reverse();
    }
    if orientation & 2 != 0 {
        maze = maze.transposed();
    }
    if orientation & 4 != 0 {
        maze.squares.chunks_mut(maze.columns).for_each(<[u8]>::reverse);
    }
    maze
}
