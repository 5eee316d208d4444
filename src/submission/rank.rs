//! The order of the files in which a program could start. The first is graded, and the next few if it fails.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::hand_in::HandIn;
use super::item::{Item, Role};
use super::names;
use crate::source::graph::Link;
use crate::text::natural_order;

/// The rule, step by step. The first step at which two files differ decides.
const REASONS: [&str; 10] = [
    "it is not in a build folder",
    "it fits the files that the course supplies",
    "its name does not mark it as a test or a draft",
    "it does more than define things",
    "it is not imported by the other",
    "it is named after the problem",
    "its name is closest to the problem's",
    "it is in the shallowest folder",
    "its language comes first in the list of languages",
    "its name sorts last",
];
/// The closeness of a name such as `main`. One that has the problem's name in it is closer.
const MAIN: usize = 3;

/// A file in which the program could start.
#[derive(Default)]
pub struct Start {
    pub index: usize,
    /// Whether it is called after the problem, or as programs usually are.
    pub has_telling_name: bool,
    /// Whether the course's code replaces it, or is in another language.
    pub is_misfit: bool,
    rank: [usize; REASONS.len() - 1],
}

impl Start {
    pub fn why_before(&self, other: &Self) -> &'static str {
        REASONS[self.rank.iter().zip(other.rank).take_while(|(a, b)| *a == b).count()]
    }
}

/// The files from which the program could start: sources, or else executables.
fn starts(hand_in: &HandIn, problem: usize) -> Vec<usize> {
    let items = hand_in.items;
    let pool = || items.iter().positions(|item| item.problem == Some(problem));
    let mut sources = pool().filter(|&index| items[index].language().is_some()).collect_vec();
    if sources.is_empty() {
        return pool().filter(|&index| matches!(items[index].role, Role::Executable)).collect();
    }
    if !hand_in.catalog.problems[problem].supplied.is_empty() {
        sources.retain(|&index| !hand_in.is_starters_helper(index, problem));
        return sources;
    }
    // The only source is the start whatever it holds, so it need not be read.
    let is_unassigned = |item: &Item| item.problem.is_none() && item.language().is_some();
    if sources.len() == 1 && !items.iter().any(is_unassigned) {
        return sources;
    }
    if !sources.iter().any(|&index| hand_in.runs(index)) {
        // `fire.c` may be a module of a `main.c` that names no problem.
        let module = sources[0];
        sources.extend((0..items.len()).filter(|&index| {
            let item = &items[index];
            item.problem.is_none()
                && item.language() == items[module].language()
                && item.folders == items[module].folders
                && hand_in.can_start(index)
                && (names::is_main(item.stem())
                    || hand_in.graph.links(index, Link::Mention).contains(&module))
        }));
    }
    // Without any entry point the likeliest file is still built, so that the compiler can say so.
    let is_start = |index: usize| hand_in.can_start(index) && !items[index].generated;
    let started: HashSet<_> =
        sources.iter().filter(|&&index| is_start(index)).map(|&index| items[index].language()).collect();
    sources.retain(|&index| hand_in.can_start(index) || !started.contains(&items[index].language()));
    sources
}

/// Best first.
pub fn ranked(hand_in: &HandIn, problem: usize) -> Vec<Start> {
    let HandIn { items, catalog, graph, .. } = hand_in;
    let starts = starts(hand_in, problem);
    if let [index] = starts[..] {
        return vec![Start { index, ..Start::default() }];
    }
    let closeness = |index: usize| {
        let stem = items[index].stem();
        let named = [catalog.exact(stem), catalog.named(stem), catalog.mentioned(stem)];
        let closest = named.iter().position(|&found| found == Some(problem));
        closest.unwrap_or(if names::is_main(stem) { MAIN } else { MAIN + 1 })
    };
    // `main.py` takes over from a `fire.py` that it imports; `plot.py` and `fire_demo.py` do not.
    let mut importers = HashMap::new();
    for &index in starts.iter().filter(|&&index| !items[index].is_draft(catalog)) {
        let claim = if hand_in.is_script(index) && closeness(index) == MAIN { 0 } else { closeness(index) };
        let can_be_imported = |&module: &usize| {
            items[module].language() == items[index].language()
                && (hand_in.is_script(module) || hand_in.has_classes(module))
        };
        for module in graph.links(index, Link::Use).into_iter().filter(can_be_imported) {
            let closest = importers.entry(module).or_insert(claim);
            *closest = claim.min(*closest);
        }
    }
    let own = &catalog.problems[problem];
    let supplied = own.supplied.iter().filter_map(|name| catalog.language(name)).collect_vec();
    let is_called = |index: usize| {
        let mut names =
            graph.node(index).defines.iter().filter_map(|own| own.split('(').next()?.rsplit(' ').next());
        names.any(|name| name != "main" && own.called.contains(name))
    };
    let only_tries_out = |index: usize| {
        own.called.contains("main")
            && !hand_in.has_classes(index)
            && hand_in.can_start(index)
            && !is_called(index)
    };
    let rate = |index: usize| {
        let item = &items[index];
        let is_replaced = hand_in.is_supplied(index, problem);
        let is_foreign = !supplied.is_empty() && item.language().is_none_or(|own| !supplied.contains(&own));
        // How unlikely it is to be the file that the course's code imports or calls, from 0 to 2.
        let unlikeliness = match hand_in.is_script(index) {
            true => usize::from(!own.imported.is_empty() && !hand_in.is_asked_for(index, problem)),
            false if supplied.is_empty() || closeness(index) < MAIN && !only_tries_out(index) => 0,
            false if hand_in.can_start(index) => 2,
            false => usize::from(!is_called(index)),
        };
        // One figure for each of `REASONS` but the last. The lower comes first.
        let rank = [
            item.generated.into(),
            usize::from(is_replaced) * 8 + usize::from(is_foreign) * 4 + unlikeliness,
            item.is_draft(catalog).into(),
            (own.supplied.is_empty() && !hand_in.runs(index)).into(),
            importers.get(&index).is_some_and(|&importer| importer <= closeness(index)).into(),
            (!item.named).into(),
            closeness(index) * 2 + usize::from(item.handed_in_as.is_some()),
            item.folders.len(),
            item.language().unwrap_or(usize::MAX),
        ];
        Start {
            index,
            has_telling_name: closeness(index) <= MAIN,
            is_misfit: is_replaced || is_foreign,
            rank,
        }
    };
    let last_first =
        |a: usize, b: usize| natural_order(names::stem(&items[b].path()), names::stem(&items[a].path()));
    let rated = starts.into_iter().map(rate);
    rated.sorted_by(|a, b| a.rank.cmp(&b.rank).then_with(|| last_first(a.index, b.index))).collect()
}
