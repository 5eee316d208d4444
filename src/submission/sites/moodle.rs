//! Moodle: `Ada Lee_123_assignsubmission_file`, as a folder or as the start of each file's name.

use std::collections::BTreeMap;

use super::download::{Download, claim};
use crate::people::{Person, Site};
use crate::sheet::is_digits;
use crate::submission::attempt::{Attempt, Intake};
use crate::submission::context::Context;
use crate::submission::node::Node;

pub fn read(_: &Context, _: &Node, children: &[Node]) -> Option<Download> {
    let (claimed, rest) = claim(children, |node| node.name.split_once("_assignsubmission_"));
    let mut attempts = BTreeMap::new();
    for ((prefix, plugin_and_name), node) in claimed {
        let name = match plugin_and_name.split_once('_') {
            Some((_, name)) => name,
            None if node.is_folder() => "",
            None => plugin_and_name,
        };
        let author = author(prefix);
        let attempt = attempts.entry(author.key.clone()).or_insert_with(|| Attempt::by(author));
        attempt.nodes.push(node.renamed(name));
    }
    let intake = Intake { attempts: attempts.into_values().collect(), ..Intake::default() };
    Some(Download { intake, rest })
}

fn author(prefix: &str) -> Person {
    let mut pieces: Vec<_> = prefix.split('_').filter(|piece| !piece.is_empty()).collect();
    // The default group has no number.
    let Some(number) = pieces.pop().filter(|last| is_digits(last)) else {
        return Person::labelled(prefix.trim_end_matches('_'));
    };
    // Some sites add a login or a student number, before or after the name.
    let name =
        pieces.iter().find(|piece| piece.contains(' ')).or(pieces.iter().find(|piece| !is_digits(piece)));
    let name = name.copied().unwrap_or_default();
    let handles = pieces.iter().filter(|&&piece| piece != name).map(|&piece| piece.to_owned()).collect();
    Person { handles, ..Person::numbered(Site::Moodle, number, name) }
}
