//! The files of a hand-in that a problem's `hand_in` names. No other file is looked at then.

use std::cmp::Reverse;

use itertools::Itertools;

use super::attempt::Attempt;
use super::item::{Item, Role};
use super::names::{self, Catalog};
use crate::language::sources::{FilePattern, is_same_file};
use crate::source::ipynb;
use crate::text::pattern;

/// How a file's name came to differ from the one that is asked for. The first is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Renaming {
    None,
    LetterCase,
    /// A course site put numbers before or after it.
    Numbered,
    /// It is marked as a copy or a version, as in `add_final.c`.
    Version,
    /// The class's layout has each file called after its student.
    AfterStudent,
}

/// The same items. Those that are named belong to the problem and have their proper names, and the rest are unwanted.
pub fn of(catalog: &Catalog, attempt: &Attempt, items: &[Item], problem: usize) -> Vec<Item> {
    let patterns = &catalog.problems[problem].hand_in;
    let is_open = |item: &Item, pattern: &FilePattern| {
        // Two problems can ask for one file, which is called after only one of them.
        let is_only_named = item.named && item.home.is_none() && attempt.default_problem.is_none();
        item.problem.is_none_or(|own| own == problem) || is_only_named && pattern.is_name()
    };
    let mut found: Vec<Option<Item>> = vec![None; items.len()];
    for pattern in patterns {
        let open = items.iter().enumerate().filter(|(_, item)| is_open(item, pattern));
        let same_kind =
            |other: &&FilePattern| names::extension(&other.written) == names::extension(&pattern.written);
        let is_sole = patterns.iter().filter(same_kind).count() == 1;
        let renamed = open.clone().filter(|_| pattern.is_name()).filter_map(|(index, item)| {
            let renaming = renaming(item, &name_for(item, pattern), attempt)?;
            let is_another =
                renaming == Renaming::Version && patterns.iter().any(|other| other.matches(&item.path()));
            (!is_another && (is_sole || renaming != Renaming::AfterStudent)).then_some((renaming, index))
        });
        // In each folder the closest name counts, and of `a (1).py` and `a (2).py` the later.
        let order = |&(renaming, index): &(Renaming, usize)| {
            let item = &items[index];
            (
                item.is_untouched,
                renaming,
                names::is_draft(item.stem()),
                Reverse((item.name.len(), &item.name)),
            )
        };
        let best = renamed.sorted_by_key(order).map(|(_, index)| index);
        let best = best.unique_by(|&index| (&items[index].folders, items[index].is_notebook())).collect_vec();
        let folders = pattern.written.split('/').dropping_back(1).map(String::from).collect_vec();
        let is_anywhere_in_place = best.iter().any(|&index| items[index].folders.ends_with(&folders));
        for &index in &best {
            let mut item = items[index].clone();
            item.rename(&name_for(&item, pattern));
            // Some sites take only loose files.
            if !is_anywhere_in_place {
                item.folders.extend(folders.clone());
            }
            found[index] = found[index].take().or(Some(item).filter(|item| item.folders.ends_with(&folders)));
        }
        let has_rival_name =
            |item: &Item| pattern.is_name() && item.name.eq_ignore_ascii_case(&name_for(item, pattern));
        for (index, item) in open.filter(|(_, item)| !has_rival_name(item)) {
            if pattern.matches(&item.path()) || pattern.matches(&item.path_as_handed_in()) {
                found[index].get_or_insert_with(|| item.clone());
            }
        }
    }
    let settle = |(item, found): (&Item, Option<Item>)| match found {
        Some(named) => Item { problem: Some(problem), named: true, generated: false, ..named },
        None if matches!(item.role, Role::Flawed { .. }) && catalog.language(&item.name).is_none() => {
            item.clone()
        }
        None => item.unwanted("is not among the files that the problem asks for"),
    };
    items.iter().zip(found).map(settle).collect()
}

/// The files of `named` under the paths that they have in `items`, which the student's own code may use.
/// `None` if that makes no difference.
pub fn as_handed_in(items: &[Item], named: &[Item]) -> Option<Vec<Item>> {
    let taken = items.iter().zip(named).filter(|(_, named)| named.blob.is_some()).collect_vec();
    let differs = taken.len() > 1 && taken.iter().any(|(item, named)| item.path() != named.path());
    let restored = |(item, named): (&Item, &Item)| Item {
        name: item.name.clone(),
        folders: item.folders.clone(),
        handed_in_as: item.handed_in_as.clone(),
        ..named.clone()
    };
    differs.then(|| items.iter().zip(named).map(restored).collect())
}

/// A notebook is known by the name of its source by now.
fn name_for(item: &Item, pattern: &FilePattern) -> String {
    match item.is_notebook() && ipynb::is_ipynb(pattern.name()) {
        true => format!("{}.{}", names::stem(pattern.name()), names::extension(&item.name)),
        false => pattern.name().into(),
    }
}

fn renaming(item: &Item, wanted: &str, attempt: &Attempt) -> Option<Renaming> {
    let name = item.name.to_lowercase();
    let stem = names::stem(&name);
    let wanted_stem = names::stem(wanted).to_lowercase();
    let is_numbered = |stem: &str| {
        let before = stem.strip_suffix(&wanted_stem);
        before.is_some_and(|before| before.is_empty() || pattern!(r"\d_$").is_match(before))
    };
    let is_authors = |id: String| !id.is_empty() && (stem.starts_with(&id) || stem.ends_with(&id));
    if item.name == wanted {
        Some(Renaming::None)
    } else if name == wanted.to_lowercase() || is_same_file(&item.name, wanted) {
        Some(Renaming::LetterCase)
    } else if names::extension(&name) != names::extension(wanted) {
        None
    } else if is_numbered(stem) || is_numbered(&pattern!(r"(-\d+| ?\(\d+\))+$").replace(stem, "")) {
        Some(Renaming::Numbered)
    } else if names::undecorated(stem) == wanted_stem {
        Some(Renaming::Version)
    } else {
        let is_loose = item.folders.is_empty() && attempt.nodes.iter().any(|node| node.origin == item.origin);
        let is_students =
            is_loose && attempt.authors.iter().any(|author| is_authors(author.id.to_lowercase()));
        is_students.then_some(Renaming::AfterStudent)
    }
}
