//! [`WholeTree`]: the files that a problem with `[build]` is given. None is chosen; only the top is looked for,
//! since a hand-in comes wrapped in folders and zips of any name.

use std::collections::{BTreeSet, HashSet};

use itertools::Itertools;

use super::item::{Item, Role};
use super::names::{self, Catalog, TreeNames};
use super::{clutter, limits, zips};
use crate::language::sources::{is_build_file, is_same_file};
use crate::text::{is_among, natural_order};

/// Where a build file lies elsewhere, a folder of one of these names is part of a tree and no wrapper around it.
const INNER_FOLDERS: &str = "src include lib cmd";
/// Each costs a pass over the sources.
const MOST_TOPS: usize = 100;

pub struct WholeTree<'a> {
    pub top: &'a [String],
    /// Indices of items.
    pub files: Vec<usize>,
    /// What an earlier build left. A build tool would take it for up to date, and the sources would not be graded.
    pub compiled: Vec<usize>,
    /// The folders of the tree that hold none of `files`, by their paths from its top. A Makefile may need them.
    pub empty_folders: Vec<String>,
}

/// The likeliest tree and its rivals, and all the other folders that could be the top. `folders` are all that the
/// hand-in has.
pub fn find<'a>(
    catalog: &Catalog,
    items: &'a [Item],
    folders: &[Vec<String>],
    problem: usize,
    names: &TreeNames,
) -> (Vec<WholeTree<'a>>, Vec<&'a [String]>) {
    let is_elsewhere = |item: &Item| item.home.is_some() && item.problem != Some(problem);
    let mut own: Vec<_> = items.iter().filter(|item| !is_elsewhere(item)).collect();
    // A build may use any language, also one that is not set up.
    let is_work = |item: &Item| {
        item.blob.is_some()
            && !matches!(item.role, Role::Leftover)
            && !clutter::is_document(&names::extension(&item.name))
    };
    own.retain(|item| is_work(item));
    if own.iter().all(|item| item.problem != Some(problem)) {
        return Default::default();
    }
    // Among several problems, the folder that is called after this one holds its tree.
    if catalog.problems.len() > 1 && own.iter().any(|item| item.home.is_some() && is_build_file(&item.name)) {
        own.retain(|item| item.home.is_some());
    }
    let mut tops = tops(catalog, &own, problem, names);
    // A file speaks for the innermost top that it lies in.
    let top_of = |item: &Item| {
        tops.iter().copied().filter(|top| item.folders.starts_with(top)).max_by_key(|top| top.len())
    };
    let code = own.iter().filter(|item| item.is_code());
    let is_top_untouched =
        code.filter_map(|item| Some((top_of(item)?, item.is_untouched))).into_grouping_map().min();
    let mut passed_over = Vec::new();
    if is_top_untouched.values().any(|is_untouched| !is_untouched) {
        passed_over.extend(tops.extract_if(.., |top| is_top_untouched.get(top) == Some(&true)));
    }
    let inside = |top: &[String]| top.iter().map(|folder| format!("{folder}/")).join("");
    let is_version = |top: &[String]| names::are_versions(&inside(top), &inside(tops[0]));
    let tried = tops.iter().filter(|top| !is_version(top)).take(1 + limits::RIVALS);
    let trees = tried.map(|top| tree_at(top, items, folders)).collect();
    // Without a build file of its own, a subfolder was only a guess.
    let is_notable = |top: &&[String]| {
        !top.starts_with(tops[0]) || own.iter().any(|item| item.folders == *top && is_build_file(&item.name))
    };
    (trees, tops[1..].iter().copied().filter(is_notable).chain(passed_over).collect())
}

fn tree_at<'a>(top: &'a [String], items: &[Item], folders: &[Vec<String>]) -> WholeTree<'a> {
    let within = items.iter().positions(|item| item.folders.starts_with(top) && item.blob.is_some());
    let (compiled, mut files): (Vec<_>, Vec<_>) = within.partition(|&index| items[index].is_compiled());
    let whole = zips::drop_unpacked(items, &mut files);
    let filled: HashSet<_> = files
        .iter()
        .flat_map(|&index| (0..=items[index].folders.len()).map(move |depth| &items[index].folders[..depth]))
        .collect();
    let empty = folders.iter().filter(|folder| folder.starts_with(top) && !filled.contains(&folder[..]));
    let empty = empty.filter(|folder| !whole.iter().any(|zip| zip.holds(folder)));
    let empty_folders =
        empty.filter(|folder| folder.len() > top.len()).map(|folder| folder[top.len()..].join("/")).collect();
    WholeTree { top, files, compiled, empty_folders }
}

/// The likeliest first. There is one at least, if there are any items.
fn tops<'a>(catalog: &Catalog, items: &[&'a Item], problem: usize, names: &TreeNames) -> Vec<&'a [String]> {
    let is_build_supplied = names.supplied.iter().any(|path| !path.contains('/') && is_build_file(path));
    let without_inner = |folders: &'a [String], holds_build_file: bool| {
        let is_supplied = |folder: &str| {
            names.supplied.iter().any(|path| path.split_once('/').is_some_and(|(first, _)| first == folder))
        };
        let is_usual =
            |folder: &str| is_among(folder, INNER_FOLDERS) && (is_build_supplied || !holds_build_file);
        // The command names the program too, and so may a wrapper.
        let is_named = |folder: &String| names.words.contains(folder) && catalog.named(folder).is_none();
        let is_inner = |folder: &String| is_usual(folder) || is_supplied(folder) || is_named(folder);
        &folders[..folders.iter().position(is_inner).unwrap_or(folders.len())]
    };
    let sources: Vec<_> =
        items.iter().copied().filter(|item| matches!(item.role, Role::Source(_) | Role::Header)).collect();
    let highest_source = sources.iter().map(|item| &item.folders[..]).min_by_key(|folders| folders.len());
    let lies_above = |folders: &[String], top: &[String]| top.starts_with(folders) && top != folders;
    let above_required = |item: &&'a Item| {
        let lies_at = |path: &&String| {
            let depth = item.folders.len().checked_sub(path.matches('/').count());
            depth.is_some_and(|depth| is_same_file(&item.path_below(depth), path))
        };
        let path = names.required.iter().find(lies_at)?;
        Some(&item.folders[..item.folders.len() - path.matches('/').count()])
    };
    let mut tops: BTreeSet<_> = items.iter().filter_map(above_required).collect();
    if tops.is_empty() {
        let build_files = items.iter().filter(|item| is_build_file(&item.name));
        tops.extend(build_files.map(|item| without_inner(&item.folders, true)));
        // The student needs no build file then, and one below their sources is a copy or is for something else.
        tops.retain(|top| {
            !is_build_supplied || !highest_source.is_some_and(|folders| lies_above(folders, top))
        });
    }
    if tops.is_empty() {
        let work = if sources.is_empty() { items } else { &sources };
        let depth = work.iter().map(|item| item.shared_depth(work[0])).min().unwrap_or(0);
        tops.insert(without_inner(&work[0].folders[..depth], false));
    }
    let doubt = |top: &[String]| {
        let has_problems_name = top.last().is_some_and(|folder| catalog.exact(folder) == Some(problem));
        (top.iter().filter(|folder| names::is_draft(folder)).count(), top.len(), !has_problems_name)
    };
    // Of `v1` and `v2`, the later is more likely meant.
    let ranked = tops
        .into_iter()
        .sorted_by(|a, b| doubt(a).cmp(&doubt(b)).then_with(|| natural_order(&b.join("/"), &a.join("/"))));
    let mut ranked: Vec<_> = ranked.collect();
    let first = ranked[0];
    // A top within the first is its subfolder, unless it has a second copy of one of its sources.
    let paths_in = |top: &'a [String]| {
        sources
            .iter()
            .filter(move |item| item.folders.starts_with(top))
            .map(|item| item.path_below(top.len()))
    };
    let own: HashSet<_> = paths_in(first).collect();
    ranked.truncate(MOST_TOPS);
    ranked.retain(|top| {
        *top == first || !top.starts_with(first) || paths_in(top).any(|path| own.contains(&path))
    });
    ranked.extend(highest_source.filter(|folders| lies_above(folders, first)));
    // No build file shows where a second copy of the work begins, so its sources must.
    if is_build_supplied || items.iter().all(|item| !is_build_file(&item.name)) {
        let counts = sources.iter().counts_by(|item| &item.name);
        let copies = sources.iter().filter(|item| counts[&item.name] > 1);
        ranked.extend(highest_source);
        ranked.extend(
            copies
                .flat_map(|item| [without_inner(&item.folders, false), &item.folders])
                .sorted_by_key(|top| doubt(top)),
        );
    }
    ranked.into_iter().unique().take(MOST_TOPS).collect()
}
