//! testlib: the exit status is the verdict.

use super::reply::{ANSWER, Convention, INPUT, OUTPUT, Reply, Ruling, Said, number};
use crate::judge::judgement::CheckerScore;
use crate::verdict::Verdict;

pub const CONVENTION: Convention = Convention { files: [INPUT, OUTPUT, ANSWER], read };

/// Runtimes and shells also exit with testlib's 1 or 2 when they fail, and that must not cost a student a mark.
const CRASH_SIGNS: &[&str] = &[
    "Traceback (most recent call last)",
    "\nSyntaxError: ",
    "\nIndentationError: ",
    "\nTabError: ",
    "Exception in thread \"",
    "\nNode.js v",
    "Sanitizer:",
    "\ngoroutine ",
    ": syntax error",
    ": Syntax error",
    ": command not found",
    ": not found\n",
];

fn read(reply: &Reply) -> (Ruling, Said) {
    let said = if reply.stderr.trim().is_empty() { reply.stdout } else { reply.stderr };
    (verdict(reply.status, said), Said::openly(said))
}

fn verdict(status: i32, said: &str) -> Ruling {
    let after = |prefix: &str| said.lines().find_map(|line| line.strip_prefix(prefix));
    // A partial result exits with its own percentage, which can be any of the other statuses.
    if let Some(rest) = after("partially correct (") {
        let percent = number(rest.split(')').next().unwrap_or_default())?;
        return Ok((Verdict::Ac, Some(CheckerScore::Share(percent / 100.0))));
    }
    match status {
        0 => Ok((Verdict::Ac, None)),
        1 | 2 if !said.starts_with("wrong ") && CRASH_SIGNS.iter().any(|sign| said.contains(sign)) => {
            Err("crashed".into())
        }
        1 => Ok((Verdict::Wa, None)),
        2 | 4 | 8 => Ok((Verdict::Pe, None)),
        3 => Err("failed".into()),
        7 => {
            let points = after("points ").unwrap_or(said).split_whitespace().next().unwrap_or_default();
            Ok((Verdict::Ac, Some(CheckerScore::OwnScale(number(points)?))))
        }
        _ => Err(format!("exited with the unknown status {status}")),
    }
}
