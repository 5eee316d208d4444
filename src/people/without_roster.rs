//! [`same_people`]: who is who across several downloads, where no roster says.

use std::collections::HashMap;

use itertools::Itertools;

use super::person::Person;
use crate::sheet::loose_identifier;

/// The indices of the people, with those who are one and the same together. The first of each knows most about them.
///
/// A folder that is called by an id, login, address or name is that person's, if exactly one person in the other
/// downloads has it. Two accounts are never joined, since two people may share a name.
pub fn same_people(people: &[Person], are_distinct: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let (mut order, labels): (Vec<_>, Vec<_>) =
        (0..people.len()).partition(|&index| !people[index].is_label());
    order.extend(labels);
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut known_as = HashMap::<_, Vec<usize>>::new();
    for index in order {
        let person = &people[index];
        if person.is_label()
            && let Some(&[only]) = known_as.get(&loose_identifier(&person.id)).map(Vec::as_slice)
            && !groups[only].iter().any(|&other| are_distinct(index, other))
        {
            groups[only].push(index);
            continue;
        }
        for word in person.labels().map(loose_identifier).unique() {
            known_as.entry(word).or_default().push(groups.len());
        }
        groups.push(vec![index]);
    }
    groups
}
