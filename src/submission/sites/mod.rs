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

/// Reads `children` as the first site's download that they fit, if any.
pub fn recognise(context: &Context, folder: &Node, children: &[Node]) -> Option<Download> {
    let sites = [
        moodle::read,
        gradescope::read,
        blackboard::read,
        brightspace::read,
        canvas::read,
        classroom::read,
        nbgrader::read,
    ];
    let mut downloads = sites.into_iter().filter_map(|read| read(context, folder, children));
    downloads.find(|download| !download.intake.attempts.is_empty())
}
