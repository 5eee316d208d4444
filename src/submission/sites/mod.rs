//! Each course site has a file here, which claims the names that it knows.

mod blackboard;
mod brightspace;
mod canvas;
mod classroom;
mod download;
mod gradescope;
mod moodle;
mod nbgrader;

use itertools::Itertools;

use self::download::Download;
use super::attempt::Attempt;
use super::context::Context;
use super::node::Node;

type Read = fn(&Context, &Node, &[Node]) -> Option<Download>;

/// These write names that a student's own folder hardly has.
const BY_NAMES: [Read; 5] =
    [moodle::read, gradescope::read, blackboard::read, brightspace::read, canvas::read];
const BY_SHAPE: [Read; 2] = [classroom::read, nbgrader::read];

/// Reads `children` as the first site's download that they fit, if any.
pub fn recognise(context: &Context, folder: &Node, children: &[Node]) -> Option<Download> {
    first_of(&BY_NAMES, context, folder, children).or_else(|| first_of(&BY_SHAPE, context, folder, children))
}

/// For a folder that may just as well be a student's.
pub fn recognise_by_names(context: &Context, folder: &Node, children: &[Node]) -> Option<Download> {
    first_of(&BY_NAMES, context, folder, children)
}

/// What else a folder within one student's work holds, if it has several students' programs under a site's names.
pub fn without_classmates(context: &Context, folder: &Node, children: &[Node]) -> Option<Vec<Node>> {
    let Download { mut intake, rest } = recognise_by_names(context, folder, children)?;
    intake.attempts.retain(|attempt| attempt.nodes.iter().any(|node| context.is_submission(node)));
    are_classmates(&intake.attempts).then_some(rest)
}

/// Every student's folder may hold a `lab_3_1_fire.c`, which reads as one Canvas upload.
pub fn are_classmates(attempts: &[Attempt]) -> bool {
    let authors = attempts.iter().map(|attempt| &attempt.authors[0]);
    let names = authors.map(|author| if author.name.is_empty() { &author.id } else { &author.name });
    !names.map(|name| name.to_lowercase()).all_equal()
}

fn first_of(sites: &[Read], context: &Context, folder: &Node, children: &[Node]) -> Option<Download> {
    let mut downloads = sites.iter().filter_map(|read| read(context, folder, children));
    downloads.find(|download| !download.intake.attempts.is_empty())
}
