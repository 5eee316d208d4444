//! How the cases that the reference lists become items with names and points.

use std::collections::{BTreeMap, HashMap};

use globset::{Glob, GlobMatcher};
use itertools::Itertools;

use super::Suite;
use super::listing::{Listed, Listing};
use crate::fault::Fault;
use crate::notice::{Name, Notice, Notices};
use crate::problem::Item;
use crate::score::CreditRule;
use crate::text::{list, printable, shorten};

const LONGEST_NAME: usize = 200;
const LISTED: usize = 5;

pub(super) fn glob_of_cases(pattern: &str) -> Result<GlobMatcher, globset::Error> {
    Ok(Glob::new(pattern)?.compile_matcher())
}

impl Suite {
    /// A suite that cannot be used is one item, which is JE for everyone.
    pub(super) fn items(&self, listing: Result<Listing, String>, notices: &mut Notices) -> Vec<Item> {
        let weighed =
            listing.and_then(|listing| self.weighed_items(&listing, notices)).unwrap_or_else(|why| {
                let fault = Some(Fault::problem(format!("the suite `{}` cannot be used: {why}", self.name)));
                vec![(Item { fault, ..self.item(self.name.clone(), &Listed::default()) }, 1.0)]
            });
        let total: f64 = weighed.iter().map(|(_, weight)| weight).sum();
        let points = |weight: f64| if weight > 0.0 { self.points * weight / total } else { 0.0 };
        weighed
            .into_iter()
            .map(|(item, weight)| Item { credit: CreditRule::UpTo(points(weight)), ..item })
            .collect()
    }

    fn item(&self, name: String, case: &Listed) -> Item {
        Item {
            public_name: None,
            id: case.id.clone(),
            group: self.name.clone(),
            visible: self.shows(case),
            credit: CreditRule::PassFail,
            test: None,
            fault: case.failure.as_ref().map(|failure| Fault::problem(format!("{name}: {failure}"))),
            name,
        }
    }

    fn weighed_items(&self, listing: &Listing, notices: &mut Notices) -> Result<Vec<(Item, f64)>, String> {
        if !listing.skipped.is_empty() {
            let skipped = list(listing.skipped.iter().map(|name| printable(name)), LISTED);
            let text = format!(
                "the reference solution skips these cases in `{}`, so they are left out: {skipped}",
                self.name
            );
            notices.push(Notice::new(Name::CasesLeftOut, text));
        }
        if listing.cases.is_empty() {
            return Err(format!(
                "it has no cases; {} finds none to run with the reference solution",
                self.harness.framework
            ));
        }
        let names = names_of(&listing.cases);
        let stated = stated_weights(&self.name, &self.weights, &names)?;
        let weights: Vec<_> =
            stated.iter().zip(&listing.cases).map(|(stated, case)| stated.or(case.weight)).collect();
        if weights.iter().flatten().any(|weight| !(0.0..=1e9).contains(weight)) {
            return Err("a case has a @weight below 0, which is not supported".into());
        }
        if self.points > 0.0 && weights.iter().all(|weight| *weight == Some(0.0)) {
            return Err("every case weighs 0, so its points cannot be earned".into());
        }
        let unweighted = list(
            names.iter().zip(&weights).filter(|(_, weight)| weight.is_none()).map(|(name, _)| name),
            LISTED,
        );
        if listing.cases.iter().any(|case| case.weight.is_some()) && !unweighted.is_empty() {
            let text = format!(
                "these cases of `{}` have no @weight and so weigh 1, though on Gradescope they earn nothing; \
                 give them their `weights`: {unweighted}",
                self.name
            );
            notices.push(Notice::new(Name::CasesUnweighted, text));
        }
        let item = |(index, case): (usize, &Listed)| Item {
            public_name: case.name_holds_data.then(|| format!("{}/case {}", self.name, index + 1)),
            ..self.item(format!("{}/{}", self.name, names[index]), case)
        };
        let items = listing.cases.iter().enumerate().map(item);
        Ok(items.zip(weights.iter().map(|weight| weight.unwrap_or(1.0))).collect())
    }
}

/// Of several patterns that match a case, the longest counts.
pub fn stated_weights(
    suite: &str,
    weights: &BTreeMap<String, f64>,
    names: &[String],
) -> Result<Vec<Option<f64>>, String> {
    let mut stated: Vec<Option<(&String, f64)>> = vec![None; names.len()];
    for (pattern, &weight) in weights.iter().sorted_by_key(|(pattern, _)| std::cmp::Reverse(pattern.len())) {
        let glob = glob_of_cases(pattern).map_err(|error| error.to_string())?;
        let is_match = |name: &String| {
            let ends = name.match_indices('.').map(|(at, _)| &name[at + 1..]);
            let whole = format!("{suite}/{name}");
            [&whole, name.as_str()].into_iter().chain(ends).any(|name| name == pattern || glob.is_match(name))
        };
        let matched: Vec<_> = names.iter().positions(is_match).collect();
        if matched.is_empty() {
            return Err(format!(
                "`{pattern}` in its `weights` matches no case; it has {}",
                list(names, LISTED)
            ));
        }
        for index in matched {
            let (other, other_weight) = *stated[index].get_or_insert((pattern, weight));
            if other.len() == pattern.len() && other_weight != weight {
                return Err(format!(
                    "`{other}` and `{pattern}` in its `weights` both match {}",
                    names[index]
                ));
            }
        }
    }
    Ok(stated.into_iter().map(|stated| stated.map(|(_, weight)| weight)).collect())
}

/// A distinct name for each case.
fn names_of(cases: &[Listed]) -> Vec<String> {
    let has_one_file = cases.iter().map(|case| &case.file).all_equal();
    let mut seen = HashMap::new();
    let name = |case: &Listed| {
        let name = if has_one_file || case.file.is_empty() {
            case.name.clone()
        } else {
            format!("{}.{}", case.file, case.name)
        };
        let name = shorten(&printable(&name), LONGEST_NAME).into_owned();
        match seen.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => name,
            count => format!("{name} #{count}"),
        }
    };
    cases.iter().map(name).collect()
}
