//! Splitting and checking the arguments and shell lines that a setter writes. An error is a message and advice.

use crate::units::Size;

/// A command must fit into one message to the sandbox.
const LONGEST_COMMAND: Size = Size::kib(32);

/// Splits a line into words as a shell would.
pub fn split_args(line: &str) -> Result<Vec<String>, (String, String)> {
    shlex::split(line).ok_or(("a quote is left open".into(), "close it".into()))
}

/// Fails if no program can be started with these words.
pub fn check_command(words: &[String]) -> Result<(), (String, String)> {
    let size = Size::bytes(words.iter().map(|word| word.len() as u64 + 1).sum());
    let message = if words.iter().any(|word| word.contains('\0')) {
        "a command cannot hold a NUL character".into()
    } else if size > LONGEST_COMMAND {
        format!("this command is {size}; the limit is {LONGEST_COMMAND}")
    } else {
        return Ok(());
    };
    Err((message, "put the data into a file".into()))
}
