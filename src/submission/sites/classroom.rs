//! GitHub Classroom and Classroom 50: clones named `<slug>-<login>`, usually in a folder `<slug>-submissions` or
//! `<slug>_submissions_<time>`.

use std::collections::HashSet;

use super::download::{Download, claim, shared_prefix};
use crate::notice::{Name, Notice};
use crate::people::Person;
use crate::sheet::is_digits;
use crate::submission::attempt::{Attempt, Intake};
use crate::submission::context::Context;
use crate::submission::node::{Node, Owner};
use crate::units::Size;

pub fn read(context: &Context, folder: &Node, children: &[Node]) -> Option<Download> {
    let dated = folder.stem().rsplit_once("_submissions_").map(|(slug, _)| slug);
    let stated = folder.stem().strip_suffix("-submissions").or(dated);
    let stated = stated.filter(|slug| children.iter().any(|node| login(node, slug).is_some()));
    let slug = stated.or_else(|| inferred_slug(context, children))?;
    let (claimed, rest) = claim(children, |node| login(node, slug));
    let default_problem = context.catalog.mentioned(slug);
    let taken: HashSet<_> = claimed.iter().map(|(login, _)| login.to_lowercase()).collect();
    let mut intake = Intake::default();
    for (mut login, node) in claimed {
        // Classroom adds a number when a repository of the plain name exists, as after accepting twice.
        if let Some((plain, number)) = login.rsplit_once('-')
            && is_digits(number)
            && !context.is_enrolled(login)
            && context.is_enrolled(plain)
            && !taken.contains(&plain.to_lowercase())
            && taken.iter().filter(|other| other.starts_with(&format!("{}-", plain.to_lowercase()))).count()
                == 1
        {
            let warning = "a repository whose name ends in a number was graded as the work of the login without that \
                           number; if it is somebody else's, add their login to the roster";
            let notice = Notice::new(Name::NumberedRepository, warning).about(plain, "");
            intake.notices.push(notice.with_detail(&node.name).in_file(&node.origin));
            login = plain;
        }
        let nodes = vec![node.renamed("")];
        intake.attempts.push(Attempt { nodes, default_problem, ..Attempt::by(Person::labelled(login)) });
    }
    Some(Download { intake, rest })
}

fn login<'n>(node: &'n Node, slug: &str) -> Option<&'n str> {
    node.name.strip_prefix(slug)?.strip_prefix('-').filter(|login| node.is_folder() && !login.is_empty())
}

/// Plain folders share a start too, such as `team-red` and `team-blue`, so more is asked for: that
/// they are clones, or that the roster knows them only without it.
fn inferred_slug<'n>(context: &Context, children: &'n [Node]) -> Option<&'n str> {
    let folders: Vec<_> = children.iter().filter(|node| node.is_folder()).collect();
    let mut slug = shared_prefix(folders.iter().map(|node| node.name.as_str()), '-')?;
    let is_known =
        |node: &&Node| context.is_enrolled(&node.name) || context.catalog.exact(&node.name).is_some();
    if folders.iter().any(is_known) {
        return None;
    }
    let is_clone = |node: &&Node| {
        let children = context.opener.children(node, Owner::Student, &mut Size::default());
        children.iter().flatten().any(|child| child.name == ".git" || child.name == ".github")
    };
    let numbered = folders.iter().all(|node| login(node, slug).is_none_or(is_digits));
    let by_clones = (folders.len() > 1 && !numbered && folders.iter().all(is_clone)).then_some(slug);
    loop {
        let enrolled =
            folders.iter().filter_map(|node| login(node, slug)).filter(|login| context.is_enrolled(login));
        if enrolled.count() * 2 > folders.len() {
            return Some(slug);
        }
        let Some((shorter, _)) = slug.rsplit_once('-') else { return by_clones };
        slug = shorter;
    }
}
