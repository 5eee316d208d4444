//! Holds an input to the statement, including the bounds on a whole file that the solver does not need.

use super::board::Board;
use crate::builtin::InputError;
use crate::builtin::reader::Reader;

pub const MAX_CASES: usize = 500;
pub const MAX_LABEL: usize = 9999;

pub fn validate(input: &[u8]) -> Result<(), InputError> {
    read_valid(input).map(drop)
}

pub fn read_valid(input: &[u8]) -> Result<Vec<Board>, InputError> {
    let mut reader = Reader::strict(input);
    let mut boards = Vec::new();
    while boards.is_empty() || !reader.at_end() {
        let line = reader.line_number() + 1;
        let board = Board::read(&mut reader)?;
        if !board.label.parse().is_ok_and(|label: usize| (1..=MAX_LABEL).contains(&label)) {
            let message = format!("a label's number must be from 1 to {MAX_LABEL}, not {}", board.label);
            return Err(InputError { line, message });
        }
        if boards.len() == MAX_CASES {
            return Err(InputError { line, message: format!("a file may hold at most {MAX_CASES} cases") });
        }
        boards.push(board);
    }
    Ok(boards)
}
