//! [`Variant`]: another way to put the chosen program together. It is a rival, so the tests decide.

use std::collections::HashSet;

use itertools::Itertools;

use super::describe::listed;
use super::hand_in::HandIn;
use super::item::Item;
use super::program::Program;
use super::store::Store;
use crate::source::graph::Link;
use crate::text::{natural_order, pattern};

pub struct Variant {
    /// How it differs, as words that follow the starting file's name.
    pub difference: String,
    /// The hand-in's, with their indices. Some may have other paths.
    pub items: Vec<Item>,
    pub program: Program,
}

pub fn of(hand_in: &HandIn, problem: usize, program: &Program, store: &Store) -> Vec<Variant> {
    let variants = [
        with_doubted_sources(hand_in, program),
        with_plain_names(hand_in, problem, program.start(), store),
        from_import_root(hand_in, problem, program.start(), store),
    ];
    variants.into_iter().flatten().collect()
}

/// A source such as `prime_test.c` is needed after all if it defines what no other does.
fn with_doubted_sources(hand_in: &HandIn, program: &Program) -> Option<Variant> {
    if program.doubted.is_empty() {
        return None;
    }
    let items = hand_in.items;
    let folders: HashSet<_> = program.files.iter().map(|&index| &items[index].folders).collect();
    let mut defined: HashSet<_> =
        program.files.iter().flat_map(|&index| hand_in.definitions(index)).collect();
    let mut added = Vec::new();
    for &index in program.doubted.iter().filter(|&&index| folders.contains(&items[index].folders)) {
        let definitions = hand_in.definitions(index);
        if !definitions.is_empty() && definitions.is_disjoint(&defined) && !items[index].is_untouched {
            defined.extend(definitions);
            added.push(index);
        }
    }
    (!added.is_empty()).then(|| Variant {
        difference: format!("with {}", listed(added.iter().map(|&index| items[index].quoted()), ", ")),
        items: items.to_vec(),
        program: Program { files: [&program.files[..], &added].concat(), ..program.clone() },
    })
}

/// A browser calls a second download `util (1).py`, and the code still asks for `util`.
fn with_plain_names(hand_in: &HandIn, problem: usize, start: usize, store: &Store) -> Option<Variant> {
    let is_copy = |item: &Item| item.stem().ends_with(')') && pattern!(r"\(\d+\)$").is_match(item.stem());
    let mut copies = hand_in.items.iter().positions(is_copy).filter(|&index| index != start).collect_vec();
    if copies.is_empty() {
        return None;
    }
    let mut items = hand_in.items.to_vec();
    let mut taken: HashSet<_> = items.iter().map(|item| (item.folders.clone(), item.name.clone())).collect();
    copies.sort_by(|&a, &b| natural_order(&items[b].name, &items[a].name));
    copies.retain(|&index| taken.insert((items[index].folders.clone(), items[index].plain_name())));
    for &index in &copies {
        let name = items[index].plain_name();
        items[index].rename(&name);
    }
    let renamed = HandIn::new(hand_in.catalog, &items, store);
    let asked: HashSet<_> = renamed.graph.reach([start], Link::Quote, |_| true).into_iter().collect();
    let program = Program::new(&renamed, problem, start, &[]);
    let difference = "with its helpers under their plain names".into();
    copies.iter().any(|index| asked.contains(index)).then_some(Variant { difference, items, program })
}

/// An IDE lets `src/main.py` import `src.util`, as if it lay in the project's top folder.
fn from_import_root(hand_in: &HandIn, problem: usize, start: usize, store: &Store) -> Option<Variant> {
    let chosen = &hand_in.items[start];
    if hand_in.items.len() == 1 || chosen.folders.is_empty() || !hand_in.is_script(start) {
        return None;
    }
    let root = &chosen.folders[..hand_in.graph.import_root(start)?];
    let mut items = hand_in.items.to_vec();
    for item in items.iter_mut().filter(|item| item.folders == root && item.name == chosen.name) {
        *item = item.unwanted("has the starting file's name");
    }
    items[start].move_to(root);
    let program = Program::new(&HandIn::new(hand_in.catalog, &items, store), problem, start, &[]);
    Some(Variant { difference: "from the folder that its imports start in".into(), items, program })
}
