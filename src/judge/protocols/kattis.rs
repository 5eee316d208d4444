//! Kattis: the exit status is 42 or 43, and scores and messages are files in the feedback folder.

use super::reply::{
    ANSWER, Convention, FEEDBACK, Feedback, INPUT, LONGEST_MESSAGE, Reply, Ruling, Said, number,
};
use crate::judge::judgement::CheckerScore;
use crate::text::from_output;
use crate::verdict::Verdict;

pub const CONVENTION: Convention = Convention { files: [INPUT, ANSWER, FEEDBACK], read };
pub const NEXT_INPUT: &str = "nextpass.in";
const ACCEPT: i32 = 42;
const REJECT: i32 = 43;

fn read(reply: &Reply) -> (Ruling, Said) {
    let ruling = verdict(reply.status, reply.feedback);
    let text = |name: &str| {
        let bytes = reply.feedback.get(name).map_or(&[][..], Vec::as_slice);
        from_output(&bytes[..bytes.len().min(LONGEST_MESSAGE)])
    };
    let mut said = Said { public: text("teammessage.txt"), private: text("judgemessage.txt") };
    if ruling.is_err() {
        said.private = format!("{}\n{}", said.private, reply.stderr);
    }
    (ruling, said)
}

fn verdict(status: i32, feedback: &Feedback) -> Ruling {
    let score = |name: &str| feedback.get(name).map(|bytes| number(&from_output(bytes))).transpose();
    let checker_score = match (score("score.txt")?, score("score_multiplier.txt")?) {
        (Some(_), Some(_)) => return Err("wrote both score.txt and score_multiplier.txt".into()),
        (points, share) => points.map(CheckerScore::Points).or(share.map(CheckerScore::Share)),
    };
    let is_zero = matches!(checker_score, None | Some(CheckerScore::Points(0.0) | CheckerScore::Share(0.0)));
    match status {
        ACCEPT => Ok((Verdict::Ac, checker_score)),
        REJECT if feedback.contains_key(NEXT_INPUT) => Err("rejected, yet asked for another pass".into()),
        // Real validators write a score of 0 with a rejection, which contradicts nothing.
        REJECT if is_zero => Ok((Verdict::Wa, None)),
        REJECT => Err("rejected, yet gave a score".into()),
        _ => Err(format!("exited with status {status} rather than {ACCEPT} or {REJECT}")),
    }
}
