//! Brightspace: `<user>-<assignment> - Ada Lee - Mar 3, 2025 900 AM`, as a folder or before ` - <file name>`.

use std::collections::BTreeMap;

use super::download::{Download, claim};
use crate::course::time::Written;
use crate::notice::{Name, Notice};
use crate::people::{Person, Site};
use crate::submission::attempt::{Attempt, Intake};
use crate::submission::context::Context;
use crate::submission::node::Node;
use crate::text::pattern;

pub fn read(_: &Context, _: &Node, children: &[Node]) -> Option<Download> {
    // The date is in the teacher's language, so it is known only by its year and the time after that.
    let form = || pattern!(r"^(\d+)-(\d+) - (.+?) - ([^-]*?\d{4}\D{1,4}\d{1,2}\D?\d\d[^-]*?)(?: - (.+))?$");
    let (claimed, mut rest) = claim(children, |node| {
        if !node.name.contains(" - ") {
            return None;
        }
        let parts = form().captures(&node.name)?;
        Some([1, 2, 3, 4, 5].map(|group| parts.get(group).map_or("", |part| part.as_str())))
    });
    rest.retain(|node| node.name != "index.html");
    let mut attempts = BTreeMap::new();
    for ([user, assignment, name, date, file], node) in claimed {
        let time = date.parse().ok().and_then(Written::time);
        let attempt = attempts.entry((user, assignment, time, date)).or_insert_with(|| Attempt {
            series: Some(assignment.into()),
            time,
            ..Attempt::by(Person::numbered(Site::Brightspace, user, name))
        });
        attempt.nodes.push(node.renamed(file));
    }
    let warning = attempts.keys().find(|(_, _, time, _)| time.is_none()).map(|(.., date)| {
        format!(
            "the date `{date}` in the download cannot be read, so the attempt that was graded may not be the \
             latest; download it again with Brightspace set to English"
        )
    });
    let notices = warning.into_iter().map(|text| Notice::new(Name::AttemptInDoubt, text)).collect();
    let attempts = attempts.into_values().collect();
    Some(Download { intake: Intake { attempts, notices, ..Intake::default() }, rest })
}
