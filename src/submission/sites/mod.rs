//! [`Download`]: a folder as a course site laid it out. Each site's file claims the names it knows.

mod blackboard;
mod canvas;
mod classroom;
mod gradescope;
mod moodle;

use super::handin::Intake;
use super::layout::Context;
use super::tree::Node;

pub struct Download {
    pub intake: Intake,
    /// What lies beside the site's files, such as a late submission that was added by hand.
    pub rest: Vec<Node>,
}

/// Reads `children` as the first site's download that they fit, if any.
pub fn recognise(context: &Context, folder: &Node, children: &[Node]) -> Option<Download> {
    let sites = [moodle::read, gradescope::read, blackboard::read, canvas::read, classroom::read];
    let mut downloads = sites.into_iter().filter_map(|read| read(context, folder, children));
    downloads.find(|download| !download.intake.handins.is_empty())
}

/// Parts the nodes whose names `parse` understands from the rest.
fn claim<'n, T>(
    children: &'n [Node],
    parse: impl Fn(&'n Node) -> Option<T>,
) -> (Vec<(T, &'n Node)>, Vec<Node>) {
    let (mut claimed, mut rest) = (Vec::new(), Vec::new());
    for node in children {
        match parse(node) {
            Some(parsed) => claimed.push((parsed, node)),
            None => rest.push(node.clone()),
        }
    }
    (claimed, rest)
}

fn latest_of(attempts: usize) -> Option<String> {
    (attempts > 1).then(|| format!("The latest of {attempts} attempts was graded."))
}

const EARLIER_ATTEMPT: &str = "belongs to an earlier attempt";

/// The longest start of all `names` that is followed by `separator` in each.
fn shared_prefix<'a>(mut names: impl Iterator<Item = &'a str>, separator: char) -> Option<&'a str> {
    let mut prefix = names.next()?.rsplit_once(separator)?.0;
    for name in names {
        while !name.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(separator)) {
            prefix = prefix.rsplit_once(separator)?.0;
        }
    }
    Some(prefix)
}
