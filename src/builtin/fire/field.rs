//! [`Field`] is a maze as the solvers search it: ringed by [`OUTSIDE`], so that a step needs no coordinates and no
//! test for the edge. Its memory is reused from case to case.

use super::maze::Maze;

pub const OUTSIDE: u8 = b' ';

#[derive(Default)]
pub struct Field {
    pub squares: Vec<u8>,
    width: usize,
}

impl Field {
    pub fn load(&mut self, maze: &Maze) {
        self.width = maze.columns + 2;
        self.squares.clear();
        self.squares.resize(self.width * (maze.rows + 2), OUTSIDE);
        for (padded, row) in
            self.squares.chunks_mut(self.width).skip(1).zip(maze.squares.chunks(maze.columns))
        {
            padded[1..=maze.columns].copy_from_slice(row);
        }
    }

    /// The squares of a kind. They are usually rare, and `contains` passes over a row without one quickly.
    pub fn find(&self, kind: u8) -> impl Iterator<Item = u32> {
        let rows = self.squares.chunks(self.width).enumerate().filter(move |(_, row)| row.contains(&kind));
        rows.flat_map(move |(number, row)| {
            let squares = (number * self.width..).zip(row);
            squares.filter(move |&(_, &square)| square == kind).map(|(at, _)| at as u32)
        })
    }

    /// The four squares around one that is inside the maze.
    pub fn around(&self, at: u32) -> [usize; 4] {
        let at = at as usize;
        [at - self.width, at - 1, at + 1, at + self.width]
    }
}
