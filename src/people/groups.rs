//! Whom a hand-in under a group's name counts for.

use std::collections::HashSet;

use itertools::Itertools;

use super::class_list::ClassList;
use super::index::Clue;
use super::matching::Match;
use super::person::{Person, Site};
use crate::sheet::{key, words};

impl ClassList {
    /// Folders `1` and `2` may be those students' or those groups'. Only a student whose label is no group's shows which.
    pub fn doubt_numbered_groups(&self, people: &[Person], matches: &mut [Match]) {
        let mut doubts = Vec::new();
        for (index, (person, matched)) in people.iter().zip(&*matches).enumerate() {
            let &Match::Member(member) = matched else { continue };
            let group = self.group(&person.name, &HashSet::new()).filter(|_| person.is_label());
            match group.unwrap_or_default() {
                group if group.is_empty() => return,
                group if group == [member] => {}
                group => doubts.push((index, member, group)),
            }
        }
        for (index, member, mut members) in doubts {
            let student = self.members[member].label();
            let doubt =
                format!("could be {student} or the group of that name, so call the groups something else");
            members.push(member);
            matches[index] = Match::Unclear { doubt, members };
        }
    }

    /// The members of the group of this name; none if it is no group. `None` if it could be either of two.
    /// `handed_in` has the [`key`] of every name in the download.
    pub(super) fn group(&self, name: &str, handed_in: &HashSet<String>) -> Option<Vec<usize>> {
        let wanted = key(name);
        // A comma separates two groups, unless the whole cell is known to be one's name, as it always is in Moodle.
        let spelling_in = |cell: &String| {
            let is_one_name = self.site == Some(Site::Moodle) || handed_in.contains(&key(cell));
            let names =
                if is_one_name { vec![cell.as_str()] } else { cell.split(',').chain([&**cell]).collect() };
            names.into_iter().find(|name| key(name) == wanted).map(spelling)
        };
        let spelt =
            |&member: &usize| Some((self.members[member].groups.iter().find_map(spelling_in)?, member));
        let mut groups = self.index.get(Clue::Group, &wanted).iter().filter_map(spelt).into_group_map();
        // Without their punctuation, `Team 1.1` and `Team 11` are alike.
        if groups.len() > 1 { groups.remove(&spelling(name)) } else { Some(groups.into_values().concat()) }
    }
}

/// What two ways to type one group's name have in common.
fn spelling(name: &str) -> Vec<String> {
    words(&name.to_lowercase())
}
