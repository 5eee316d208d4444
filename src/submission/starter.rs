//! The files of a hand-in that are still as the problem's `starter` has them. They never win over changed ones.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;

use super::context::Context;
use super::item::{Item, Role};
use super::{limits, names};
use crate::digest::Digest;
use crate::text::natural_order;
use crate::{files, source};

/// An editor may have changed the encoding and the line ends.
fn digest_of(bytes: &[u8]) -> Digest {
    Digest::of_bytes(source::plain_text(bytes, None).text.trim_end().as_bytes())
}

pub fn digest_of_file(path: &Path) -> Option<Digest> {
    files::start_of(path, limits::SOURCE_FILE.as_bytes()).ok().map(|bytes| digest_of(&bytes))
}

/// Marks such items. A changed version beside one, as `util (1).py` beside `util.py`, takes its place.
pub fn mark(context: &Context, items: &mut [Item]) {
    let problems = context.catalog.problems;
    if problems.iter().all(|problem| problem.starter.is_empty()) {
        return;
    }
    for item in items.iter_mut() {
        let is_code = matches!(item.role, Role::Source(_) | Role::Header | Role::Executable)
            || names::is_notebook(&item.name);
        let bytes =
            item.blob.as_ref().filter(|_| is_code).and_then(|blob| blob.head(limits::SOURCE_FILE).ok());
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
            let name = items[index].name.clone();
            items[version].rename(&name);
            items[index] = items[index].unwanted("is the untouched starter, and has a changed version");
        }
    }
}
