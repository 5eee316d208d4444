//! [`remove`]: a site's second download repeats the hand-ins of its first, and those are no new attempts.

use std::collections::HashMap;

use itertools::Itertools;

use super::attempt::{Attempt, Intake};
use super::context::Context;
use super::item::Item;
use super::{gather, limits};
use crate::digest::Digest;

/// Removes each attempt that an earlier path has too, under the same names of the site's and with the same files.
pub fn remove(context: &Context, intake: &mut Intake) {
    let mut by_authors = HashMap::<_, Vec<usize>>::new();
    for attempt in std::mem::take(&mut intake.attempts) {
        let authors = attempt.authors.iter().map(|author| author.key.clone()).collect_vec();
        let theirs = by_authors.entry(authors).or_default();
        if theirs.iter().any(|&earlier| is_repeat(context, &intake.attempts[earlier], &attempt)) {
            attempt.nodes.iter().for_each(|node| intake.ignore(node, "is in an earlier download too"));
        } else {
            theirs.push(intake.attempts.len());
            intake.attempts.push(attempt);
        }
    }
}

fn is_repeat(context: &Context, earlier: &Attempt, later: &Attempt) -> bool {
    // Work that the teacher put into a second folder by hand is an attempt, whatever it holds.
    let is_from_site = later.time.is_some() || later.number.is_some() || later.authors[0].site.is_some();
    is_from_site
        && earlier.path < later.path
        && earlier.series == later.series
        && earlier.number == later.number
        && earlier.time == later.time
        && earlier.late == later.late
        && earlier.default_problem == later.default_problem
        && contents(context, earlier).is_some_and(|own| Some(own) == contents(context, later))
}

/// Each file's path and digest, if all can be read.
fn contents(context: &Context, attempt: &Attempt) -> Option<Vec<(String, Digest)>> {
    let file = |item: &Item| {
        let blob = item.blob.as_ref().filter(|_| item.size() <= limits::OTHER_FILE)?;
        Some((item.path(), Digest::of_bytes(&blob.head(limits::OTHER_FILE).ok()?)))
    };
    let items = gather::gather(context, attempt).ok()?.items;
    items.iter().sorted_by_key(|item| item.path()).map(file).collect()
}
