//! CMS: the share of the points is on standard output, and the message on standard error.

use super::reply::{ANSWER, Convention, INPUT, OUTPUT, Reply, Ruling, Said, number};
use crate::judge::judgement::CheckerScore;
use crate::verdict::Verdict;

pub const CONVENTION: Convention = Convention { files: [INPUT, ANSWER, OUTPUT], read };

fn read(reply: &Reply) -> (Ruling, Said) {
    if reply.status != 0 {
        return (Err(format!("failed with exit status {}", reply.status)), Said::openly(reply.stderr));
    }
    let said = reply
        .stderr
        .replace("translate:success", "output is correct")
        .replace("translate:wrong", "output is not correct")
        .replace("translate:partial", "output is partly correct");
    // CMS shows a contestant the first line alone.
    let (public, private) = said.split_once('\n').unwrap_or((&said, ""));
    let said = Said { public: public.into(), private: private.into() };
    let share = number(reply.stdout.lines().next().unwrap_or_default());
    (share.map(|share| (Verdict::Ac, Some(CheckerScore::Share(share)))), said)
}
