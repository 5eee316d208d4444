//! nbgrader: `submitted/STUDENT/ASSIGNMENT/`, with the notebooks and a `timestamp.txt` in each.

use std::collections::BTreeSet;

use itertools::Itertools;
use jiff::Timestamp;
use jiff::civil::DateTime;

use super::download::{Download, claim};
use crate::course::time::Time;
use crate::notice::{Name, Notice};
use crate::people::Person;
use crate::source::ipynb::is_ipynb;
use crate::submission::attempt::{Attempt, Intake};
use crate::submission::context::Context;
use crate::submission::limits;
use crate::submission::node::{Body, Node};
use crate::text::{list, printable};

const FOLDER: &str = "submitted";
const TIMESTAMP: &str = "timestamp.txt";

/// One thing in a student's folder, which should be the folder of an assignment.
struct Work {
    node: Node,
    has_notebook: bool,
    timestamp: Option<Node>,
}

pub fn read(context: &Context, folder: &Node, children: &[Node]) -> Option<Download> {
    let is_named = folder.stem() == FOLDER;
    if !is_named && !context.catalog.problems.iter().any(|problem| problem.takes_notebook) {
        return None;
    }
    let (students, rest) = claim(children, |node| {
        let is_student = node.is_folder() && context.catalog.exact(&node.name).is_none();
        if !is_student {
            return None;
        }
        let inner = context.opener.list(node).ok()?;
        Some(inner.into_iter().map(|node| Work::of(context, node)).collect_vec())
    });
    let all = || students.iter().flat_map(|(own, _)| own);
    let with_notebook = || all().filter(|work| work.has_notebook);
    let has_times = with_notebook().any(|work| work.timestamp.is_some());
    // In a plain class, one student may have handed in the whole folder that nbgrader gave them.
    let is_plain = all().any(|work| {
        matches!(work.node.body, Body::File(_) | Body::Zip(_)) && context.is_submission(&work.node)
    });
    let is_nbgraders = is_named && has_times || !is_plain && (is_named || has_times);
    if !is_nbgraders || with_notebook().next().is_none() {
        return None;
    }

    let names = all().filter(|work| work.has_notebook || work.timestamp.is_some());
    let names: BTreeSet<_> = names.map(|work| work.node.name.as_str()).collect();
    let wanted = wanted(context, &names);
    let mut intake =
        Intake { refusal: wanted.is_empty().then(|| refusal(context, &names)), ..Intake::default() };
    for (own, student) in &students {
        let by_student =
            || Attempt { is_for_assignment: true, ..Attempt::by(Person::labelled(&student.name)) };
        let (chosen, others): (Vec<_>, Vec<_>) =
            own.iter().partition(|work| wanted.iter().any(|name| is_same(name, &work.node.name)));
        for work in others {
            if work.timestamp.is_some() || !context.is_submission(&work.node) {
                intake.ignore(&work.node, "is no part of this assignment");
            } else {
                // nbgrader did not collect it, so it may be this assignment's under another name.
                intake.pass_over(&work.node, "is outside the folder of this assignment");
            }
        }
        intake.attempts.extend(chosen.is_empty().then(|| Attempt { is_absent: true, ..by_student() }));
        for Work { node, timestamp, .. } in chosen {
            let time = timestamp.as_ref().and_then(read_time).map(Time::Instant);
            let unread = timestamp.as_ref().filter(|_| time.is_none());
            intake.notices.extend(unread.map(|file| {
                let text =
                    format!("`{}` holds no time such as 2026-10-05 23:59:00 UTC; mend it", file.origin);
                Notice::new(Name::DownloadUnreadable, text).in_file(&file.origin)
            }));
            let default_problem = own_problem(context, &node.name);
            let nodes = vec![if node.is_folder() { node.renamed("") } else { node.clone() }];
            intake.attempts.push(Attempt {
                nodes,
                time,
                may_be_late: unread.is_some(),
                receipt: timestamp.as_ref().map(|file| file.origin.clone()),
                default_problem,
                ..by_student()
            });
        }
    }
    Some(Download { intake, rest })
}

impl Work {
    fn of(context: &Context, node: Node) -> Self {
        let files =
            if node.is_folder() { context.opener.list(&node).unwrap_or_default() } else { Vec::new() };
        let has_notebook = files.iter().any(|file| is_ipynb(&file.name));
        Self { node, has_notebook, timestamp: files.into_iter().find(|file| file.name == TIMESTAMP) }
    }
}

/// The names of the folders that are to be graded. There are none if that cannot be told.
fn wanted<'n>(context: &Context, names: &BTreeSet<&'n str>) -> Vec<&'n str> {
    let all = || names.iter().copied();
    if let Some(own) = context.assignment.and_then(|own| all().find(|name| is_same(name, own))) {
        return vec![own];
    }
    // With an assignment, the only folder may be last week's.
    let is_only = names.len() == 1 && context.assignment.is_none();
    all().filter(|name| is_only || own_problem(context, name).is_some()).collect()
}

fn is_same(one: &str, other: &str) -> bool {
    one.to_lowercase() == other.to_lowercase()
}

fn own_problem(context: &Context, name: &str) -> Option<usize> {
    context.catalog.exact(name).filter(|&problem| !context.catalog.problems[problem].is_foreign)
}

fn refusal(context: &Context, names: &BTreeSet<&str>) -> String {
    let found = list(names.iter().map(|name| printable(name)), 10);
    let (lack, advice) = match context.assignment {
        Some(own) => (
            format!("nothing for {own}"),
            "collect its work, or give the assignment its folder's name in grader.toml and pass that to -a",
        ),
        None => (
            "no folder has a problem's name".into(),
            "pass -a NAME, where NAME is the folder to grade and has a table [assignment.NAME] in grader.toml",
        ),
    };
    format!("holds nbgrader's work for {found}, but {lack}; {advice}")
}

fn read_time(file: &Node) -> Option<Timestamp> {
    let Body::File(blob) = &file.body else { return None };
    instant(str::from_utf8(&blob.head(limits::RECEIPT).ok()?).ok()?)
}

/// Reads `2031-03-01 10:00:00.123456 UTC`. The zone may be a place or an offset, and nbgrader takes none for UTC.
fn instant(text: &str) -> Option<Timestamp> {
    let in_zone = |local: String, zone| Some(local.parse::<DateTime>().ok()?.in_tz(zone).ok()?.timestamp());
    match text.split_whitespace().collect_vec()[..] {
        [day, clock, offset] if offset.starts_with(['+', '-']) => {
            format!("{day}T{clock}{offset}").parse().ok()
        }
        [day, clock, zone] => in_zone(format!("{day}T{clock}"), zone),
        [day, clock] => {
            format!("{day}T{clock}").parse().ok().or_else(|| in_zone(format!("{day}T{clock}"), "UTC"))
        }
        _ => None,
    }
}
