//! [`Maze`], and the problem's input and output formats.

use crate::builtin::InputError;
use crate::builtin::reader::{Case, Reader, quote};

pub const WALL: u8 = b'#';
pub const FLOOR: u8 = b'.';
pub const JOE: u8 = b'J';
pub const FIRE: u8 = b'F';

pub const MAX_SIDE: usize = 1000;

/// One case. A square is named by its index in `squares`, which runs row by row.
#[derive(Debug, Clone)]
pub struct Maze {
    pub rows: usize,
    pub columns: usize,
    pub squares: Vec<u8>,
}

impl Maze {
    pub fn from_fn(rows: usize, columns: usize, mut square: impl FnMut(usize, usize) -> u8) -> Self {
        let squares = (0..rows * columns).map(|at| square(at / columns, at % columns)).collect();
        Maze { rows, columns, squares }
    }

    pub fn read(reader: &mut Reader) -> Result<Self, InputError> {
        let [rows, columns] = reader.numbers("the numbers of rows and columns")?;
        reader.within(rows, 1..=MAX_SIDE, "the number of rows")?;
        reader.within(columns, 1..=MAX_SIDE, "the number of columns")?;
        let header = reader.line_number();
        let mut squares = Vec::with_capacity(rows * columns);
        let mut joes = 0;
        for _ in 0..rows {
            let row = reader.line("a row of the maze")?;
            joes += check_row(row, columns).map_err(|message| reader.error(message))?;
            if joes > 1 {
                return Err(reader.error("the maze has a second J"));
            }
            squares.extend_from_slice(row);
        }
        if joes == 0 {
            return Err(InputError { line: header, message: "the maze that starts here has no J".into() });
        }
        Ok(Maze { rows, columns, squares })
    }

    pub fn index(&self, row: usize, column: usize) -> usize {
        row * self.columns + column
    }

    pub fn place(&self, at: usize) -> (usize, usize) {
        (at / self.columns, at % self.columns)
    }

    pub fn find(&self, kind: u8) -> impl Iterator<Item = usize> {
        (0..self.squares.len()).filter(move |&at| self.squares[at] == kind)
    }

    pub fn on_border(&self, at: usize) -> bool {
        self.neighbours(at).count() < 4
    }

    pub fn neighbours(&self, at: usize) -> impl Iterator<Item = usize> + use<> {
        let (row, column) = self.place(at);
        let up = (row > 0).then(|| at - self.columns);
        let down = (row + 1 < self.rows).then_some(at + self.columns);
        let left = (column > 0).then(|| at - 1);
        let right = (column + 1 < self.columns).then_some(at + 1);
        [up, down, left, right].into_iter().flatten()
    }

    /// The steps between two squares if there were no walls.
    pub fn gap(&self, from: usize, to: usize) -> usize {
        let from = self.place(from);
        let to = self.place(to);
        from.0.abs_diff(to.0) + from.1.abs_diff(to.1)
    }

    pub fn transposed(&self) -> Self {
        Maze::from_fn(self.columns, self.rows, |row, column| self.squares[self.index(column, row)])
    }
}

/// Counts the row's Joes.
fn check_row(row: &[u8], columns: usize) -> Result<u16, String> {
    if row.len() != columns {
        return Err(format!("expected a row of {columns} squares, found {}: {}", row.len(), quote(row)));
    }
    let is_known = |square: u8| (square == WALL) | (square == FLOOR) | (square == JOE) | (square == FIRE);
    // Neither pass stops early, which lets the compiler vectorise both.
    if row.iter().fold(true, |known, &square| known & is_known(square)) {
        return Ok(row.iter().map(|&square| u16::from(square == JOE)).sum());
    }
    let column = row.iter().take_while(|&&square| is_known(square)).count();
    Err(format!("column {} holds {}; a square is one of # . J F", column + 1, quote(&row[column..=column])))
}

pub fn write_input(mazes: &[&Maze]) -> Vec<u8> {
    let mut input = format!("{}\n", mazes.len()).into_bytes();
    for maze in mazes {
        input.extend(format!("{} {}\n", maze.rows, maze.columns).bytes());
        for row in maze.squares.chunks(maze.columns) {
            input.extend_from_slice(row);
            input.push(b'\n');
        }
    }
    input
}

pub fn cases(input: &[u8]) -> Result<Vec<Case<'_>>, InputError> {
    let mut reader = Reader::lenient(input);
    let [count] = reader.numbers("the number of cases")?;
    (0..count).map(|_| reader.case(Maze::read)).collect()
}

/// Answers every maze of an input with `escape`, holding one at a time.
pub fn answer_each(
    input: &[u8],
    mut escape: impl FnMut(&Maze) -> Option<u32>,
) -> Result<Vec<u8>, InputError> {
    let mut reader = Reader::lenient(input);
    let [count] = reader.numbers("the number of cases")?;
    let mut output = Vec::new();
    for _ in 0..count {
        match escape(&Maze::read(&mut reader)?) {
            Some(minutes) => output.extend(format!("{minutes}\n").bytes()),
            None => output.extend(b"IMPOSSIBLE\n"),
        }
    }
    reader.finish()?;
    Ok(output)
}
