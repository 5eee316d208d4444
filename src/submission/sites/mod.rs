//! Each course site has a file here, which claims the names that it knows.

mod blackboard;
mod brightspace;
mod canvas;
mod classroom;
mod download;
mod gradescope;
mod moodle;
mod nbgrader;

use self::download::Download;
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

fn first_of(sites: &[Read], context: &Context, folder: &Node, children: &[Node]) -> Option<Download> {
    let mut downloads = sites.iter().filter_map(|read| read(context, folder, children));
    downloads.find(|download| !download.intake.attempts.is_empty())
}
