//! The files of a hand-in that are still as the problem's `starter` has them. They never win over changed ones.

use std::collections::HashMap;

use itertools::Itertools;

use super::context::Context;
use super::hand_in::HandIn;
use super::item::Item;
use super::names::Catalog;
use super::store::Store;
use super::{limits, names};
use crate::digest::Digest;
use crate::language::sources::SourceFile;
use crate::source::graph::Link;
use crate::source::ipynb;
use crate::text::natural_order;
use crate::{files, source};

/// An editor may have changed the encoding and the line ends.
fn digest_of(bytes: &[u8]) -> Digest {
    Digest::of_bytes(source::plain_text(bytes, None).text.trim_end().as_bytes())
}

pub fn digest_of_file(SourceFile { name, path }: &SourceFile) -> Option<Digest> {
    if ipynb::is_ipynb(name) {
        return Some(digest_of(ipynb::convert(&std::fs::read(path).ok()?).ok()?.text.as_bytes()));
    }
    files::start_of(path, limits::SOURCE_FILE.as_bytes()).ok().map(|bytes| digest_of(&bytes))
}

/// Marks such items. A changed version beside one, as `util (1).py` beside `util.py`, takes its place.
pub fn mark(context: &Context, items: &mut [Item]) {
    let problems = context.catalog.problems;
    if problems.iter().all(|problem| problem.starter.is_empty()) {
        return;
    }
    for item in items.iter_mut() {
        let bytes = item
            .blob
            .as_ref()
            .filter(|_| item.is_code())
            .and_then(|blob| blob.head(limits::SOURCE_FILE).ok());
        let digest = bytes.map(|bytes| digest_of(&bytes));
        item.is_untouched =
            digest.is_some_and(|digest| problems.iter().any(|own| own.starter.contains(&digest)));
    }
    let changed = (0..items.len()).filter(|&index| !items[index].is_untouched && items[index].blob.is_some());
    let latest_last = changed.sorted_by(|&a, &b| natural_order(&items[a].name, &items[b].name));
    let original = |item: &Item| {
        (item.folders.clone(), names::undecorated(item.stem()).to_owned(), names::extension(&item.name))
    };
    let versions =
        latest_last.filter(|&index| names::undecorated(items[index].stem()) != items[index].stem());
    let mut versions: HashMap<_, _> = versions.map(|index| (original(&items[index]), index)).collect();
    for index in 0..items.len() {
        let is_given =
            items[index].is_untouched && names::undecorated(items[index].stem()) == items[index].stem();
        if is_given && let Some(version) = versions.remove(&original(&items[index])) {
            replace(items, index, version);
        }
    }
}

/// Where the starter's program would use an untouched module, the student's own takes its place. That one may lie in
/// another folder, or have another name.
pub fn put_work_in_place(catalog: &Catalog, items: &mut [Item], store: &Store) {
    let untouched = items.iter().positions(|item| item.is_untouched && item.blob.is_some()).collect_vec();
    if untouched.is_empty() {
        return;
    }
    let copies = untouched.iter().counts_by(|&index| (items[index].problem, &items[index].name));
    let stubs = untouched.iter().filter(|&&index| copies[&(items[index].problem, &items[index].name)] == 1);
    let hand_in = HandIn::new(catalog, items, store);
    let pairs = stubs.filter_map(|&stub| Some((stub, work_for(&hand_in, stub)?)));
    for (stub, work) in pairs.unique_by(|&(_, work)| work).collect_vec() {
        replace(items, stub, work);
    }
}

/// The changed file that was written to take the place of `stub`, and that is in no program where it lies.
fn work_for(hand_in: &HandIn, stub: usize) -> Option<usize> {
    let HandIn { items, catalog, .. } = hand_in;
    let given = &items[stub];
    let problem = given.problem?;
    let own = &catalog.problems[problem];
    if !own.starter_names.contains(&given.name)
        || given.stem() == "__init__"
        || hand_in.is_supplied(stub, problem)
    {
        return None;
    }
    let is_open =
        |item: &Item| !item.generated && item.blob.is_some() && item.problem.is_none_or(|own| own == problem);
    let open = items.iter().positions(is_open).filter(|&index| index != stub).collect_vec();
    let is_namesake = |index: usize| {
        items[index].plain_name() == given.name
            && (hand_in.definitions(stub).is_empty()
                || !hand_in.definitions(stub).is_disjoint(&hand_in.definitions(index)))
    };
    let changed = open.iter().copied().filter(|&index| !items[index].is_untouched);
    let fitting = changed.filter(|&index| is_namesake(index) || is_renamed(hand_in, stub, index, problem));
    let work = fitting.min_by_key(|&index| (items[index].is_draft(catalog), !is_namesake(index)))?;

    let is_starters_program = |&index: &usize| {
        own.starter_names.contains(&items[index].name) && index != work && is_program(hand_in, index)
    };
    let has_user = open.iter().any(is_starters_program) || !is_namesake(work) && !own.supplied.is_empty();
    (has_user && !is_needed_where_it_is(hand_in, &open, stub, work, problem)).then_some(work)
}

fn is_program(hand_in: &HandIn, index: usize) -> bool {
    let item = &hand_in.items[index];
    item.language().is_some() && !item.is_draft(hand_in.catalog) && hand_in.runs(index)
}

/// Whether `work` is a module with a name of the student's own, which defines all that `stub` does.
fn is_renamed(hand_in: &HandIn, stub: usize, work: usize, problem: usize) -> bool {
    let own = &hand_in.catalog.problems[problem];
    let item = &hand_in.items[work];
    // `hand_in` and a Makefile say what the files are called.
    own.hand_in.is_empty()
        && own.tree.is_none()
        && item.language().is_some_and(|language| Some(language) == hand_in.items[stub].language())
        && (own.supplied.is_empty() || !hand_in.is_script(stub) || hand_in.is_asked_for(stub, problem))
        && !hand_in.has_starters_name(work, problem)
        && !hand_in.is_asked_for(work, problem)
        && !hand_in.is_supplied(work, problem)
        && !item.is_draft(hand_in.catalog)
        && !hand_in.runs(work)
        && !hand_in.definitions(stub).is_empty()
        && hand_in.definitions(stub).is_subset(&hand_in.definitions(work))
}

/// Whether giving `work` the path of `stub` would part it from a file that it needs, or from one of `others` that needs it.
fn is_needed_where_it_is(
    hand_in: &HandIn,
    others: &[usize],
    stub: usize,
    work: usize,
    problem: usize,
) -> bool {
    let HandIn { items, graph, catalog, .. } = hand_in;
    let folders = &items[work].folders;
    let moves = *folders != items[stub].folders;
    let is_nearer = |item: &Item| {
        item.folders == *folders || item.shared_depth(&items[work]) > item.shared_depth(&items[stub])
    };
    let link = if hand_in.has_classes(work) { Link::Use } else { Link::Import };
    let needs_it = |index: usize| {
        // A changed header moves together with the changed source that includes it.
        let moves_too = items[work].language().is_none()
            && items[index].folders == *folders
            && hand_in.has_starters_name(index, problem);
        moves && is_nearer(&items[index]) && is_program(hand_in, index)
            || !moves_too && graph.links(index, link).contains(&work)
    };
    let is_left_behind = |index: usize| {
        moves && items[index].folders.starts_with(folders) && !hand_in.has_starters_name(index, problem)
    };
    others.iter().any(|&index| index != work && !items[index].is_draft(catalog) && needs_it(index))
        || graph.links(work, Link::Quote).into_iter().any(is_left_behind)
        || graph.links(work, Link::Import).contains(&stub)
}

fn replace(items: &mut [Item], stub: usize, work: usize) {
    let given = items[stub].unwanted("is the untouched starter, and has a changed version");
    let changed = &mut items[work];
    changed.rename(&given.name);
    changed.move_to(&given.folders);
    changed.problem = given.problem;
    changed.named = given.named;
    changed.home = given.home;
    items[stub] = given;
}
