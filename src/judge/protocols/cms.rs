//! CMS: the share of the points is on standard output, and the message on standard error.

use super::reply::{ANSWER, Convention, INPUT, OUTPUT, Reading, Reply, number};
use crate::judge::judgement::CheckerScore;
use crate::verdict::Verdict;

pub const CONVENTION: Convention = Convention { files: [INPUT, ANSWER, OUTPUT], read };

fn read(reply: &Reply) -> (Reading, String) {
    if reply.status != 0 {
        return (Err(format!("failed with exit status {}", reply.status)), reply.stderr.into());
    }
    let said = reply
        .stderr
        .replace("translate:success", "output is correct")
        .replace("translate:wrong", "output is not correct")
        .replace("translate:partial", "output is partly correct");
    let share = number(reply.stdout.lines().next().unwrap_or_default());
    (share.map(|share| (Verdict::Ac, Some(CheckerScore::Share(share)))), said)
}
