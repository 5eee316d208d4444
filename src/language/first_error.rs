//! The line of a failed build's output that says what is wrong.

use crate::text::pattern;

const SIGNS: [&str; 12] = [
    ".java:[",
    "[ERROR] '",
    "error:",
    "error[",
    "Error:",
    "error CS",
    "syntax error",
    "undefined reference",
    "multiple definition",
    "relocation truncated",
    "CMake Error",
    ": not found",
];

/// Compilers quote the program behind a bar, and its text must not pass for theirs.
pub fn own_lines(output: &str) -> impl Iterator<Item = &str> + Clone {
    let is_quoted =
        |line: &&str| line.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ').starts_with('|');
    output.lines().map(str::trim).filter(move |line| !is_quoted(line))
}

/// `None` if no line is plainly an error.
pub fn telling_line(output: &str) -> Option<&str> {
    let mut lines = own_lines(output);
    let is_from_go = |line: &&str| line.contains(".go:") && pattern!(r"^\S+\.go:\d+:").is_match(line);
    let of_compiler =
        lines.clone().find(|line| SIGNS.iter().any(|sign| line.contains(sign)) || is_from_go(line));
    // Make's own line comes last, and says only that a step failed unless there is no other.
    let of_make = || {
        lines.find(|line| {
            line.contains(": *** ") || line.starts_with("make") && line.ends_with("No such file or directory")
        })
    };
    of_compiler.or_else(of_make)
}

pub fn of(output: &str) -> String {
    let any_line = || own_lines(output).find(|line| !line.is_empty() && !line.starts_with('#'));
    let Some(line) = telling_line(output).or_else(any_line) else {
        return "the compiler failed without a message".into();
    };
    if !(line.starts_with("CMake Error") && line.ends_with(':')) {
        return line.into();
    }
    // CMake gives the place, and the cause on the lines below.
    let rest = output.split_once(line).map_or("", |(_, rest)| rest);
    let cause = rest.lines().skip(1).take_while(|line| line.is_empty() || line.starts_with(' '));
    [line].into_iter().chain(cause.flat_map(str::split_whitespace)).collect::<Vec<_>>().join(" ")
}
