//! Holds an input to the statement, including the bounds on a whole file that the solvers do not need.

use super::maze::Maze;
use crate::builtin::InputError;
use crate::builtin::reader::Reader;

/// Few enough that clearing full-size arrays for each case fits the time limit.
pub const MAX_CASES: usize = 500;
pub const MAX_SQUARES: usize = 10_000_000;

pub fn validate(input: &[u8]) -> Result<(), InputError> {
    read_valid(input).map(drop)
}

pub fn read_valid(input: &[u8]) -> Result<Vec<Maze>, InputError> {
    let mut reader = Reader::strict(input);
    let [count] = reader.numbers("the number of cases")?;
    reader.within(count, 1..=MAX_CASES, "the number of cases")?;
    let mut mazes = Vec::new();
    let mut squares = 0;
    for _ in 0..count {
        let line = reader.line_number() + 1;
        let maze = Maze::read(&mut reader)?;
        squares += maze.squares.len();
        if squares > MAX_SQUARES {
            let message = format!("this maze takes the file past {MAX_SQUARES} squares");
            return Err(InputError { line, message });
        }
        mazes.push(maze);
    }
    reader.finish()?;
    Ok(mazes)
}
