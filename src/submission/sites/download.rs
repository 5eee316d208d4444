//! [`Download`]: a folder as a course site laid it out, and what the sites' readers share.

use itertools::{Either, Itertools};

use crate::submission::attempt::{Attempt, Intake};
use crate::submission::tree::{Body, Node};

pub struct Download {
    pub intake: Intake,
    /// What lies beside the site's files, such as a late submission that was added by hand.
    pub rest: Vec<Node>,
}

/// Parts the nodes whose names `parse` understands from the rest.
pub fn claim<'n, T>(
    children: &'n [Node],
    parse: impl Fn(&'n Node) -> Option<T>,
) -> (Vec<(T, &'n Node)>, Vec<Node>) {
    children.iter().partition_map(|node| match parse(node) {
        Some(parsed) => Either::Left((parsed, node)),
        None => Either::Right(node.clone()),
    })
}

/// Of the attempts at one assignment, each author's latest counts. Equal times keep their order.
pub fn keep_latest(mut attempts: Vec<Attempt>, intake: &mut Intake) {
    attempts.sort_by_key(|attempt| attempt.time);
    let keys = |(attempt, index): (&Attempt, usize)| {
        attempt.authors.iter().map(|author| (author.key.clone(), index)).collect_vec()
    };
    let history = attempts.iter().zip(0..).flat_map(keys).into_group_map();
    for (index, mut attempt) in attempts.into_iter().enumerate() {
        attempt.authors.retain(|author| history[&author.key].last() == Some(&index));
        match attempt.authors.iter().map(|author| history[&author.key].len()).min() {
            Some(1) => intake.attempts.push(attempt),
            Some(tries) => {
                attempt.notes.push(format!("The latest of {tries} attempts was graded."));
                intake.attempts.push(attempt);
            }
            None => {
                let present = attempt.nodes.iter().filter(|node| !matches!(node.body, Body::Flawed(_)));
                present.for_each(|node| intake.pass_over(node, "belongs to an earlier attempt"));
            }
        }
    }
}

/// The longest start of all `names` that is followed by `separator` in each.
pub fn shared_prefix<'a>(mut names: impl Iterator<Item = &'a str>, separator: char) -> Option<&'a str> {
    let mut prefix = names.next()?.rsplit_once(separator)?.0;
    for name in names {
        while !name.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(separator)) {
            prefix = prefix.rsplit_once(separator)?.0;
        }
    }
    Some(prefix)
}
