//! [`Share`]: one marker's part of a class.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::str::FromStr;

use derive_more::Display;

use crate::results::Row;

#[derive(Clone, Copy, Display)]
#[display("{index}/{count}")]
pub struct Share {
    /// From 1.
    index: u64,
    count: u64,
}

impl FromStr for Share {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(index, count): (&str, &str)| {
            Some(Self { index: index.parse().ok()?, count: count.parse().ok()? })
        };
        let share = text.split_once('/').and_then(parse);
        share
            .filter(|own| (1..=own.count).contains(&own.index))
            .ok_or("write K/N with K from 1 to N, such as 1/3")
    }
}

impl Share {
    /// A student's share depends only on who they and their team are, so it stays when others come and go.
    pub fn students(self, rows: &[Row]) -> HashSet<&str> {
        let mut teammates = HashMap::<&str, BTreeSet<&str>>::new();
        let mut team_names = HashMap::<&str, BTreeSet<&str>>::new();
        for row in rows {
            let student = row.student.as_str();
            team_names.entry(student).or_default().extend(row.submitted.group.as_deref());
            for author in &row.submitted.authors {
                teammates.entry(student).or_default().insert(author);
                teammates.entry(author).or_default().insert(student);
            }
        }
        let mut placed = HashSet::new();
        let mut chosen = HashSet::new();
        for student in rows.iter().map(|row| row.student.as_str()) {
            if placed.contains(student) {
                continue;
            }
            let team = team_of(student, &teammates);
            // A team's name outlasts any of its members.
            let name = team.iter().filter_map(|member| team_names.get(member)?.first()).min();
            if name.or(team.first()).is_some_and(|key| self.has(key)) {
                chosen.extend(&team);
            }
            placed.extend(team);
        }
        chosen
    }

    fn has(self, key: &str) -> bool {
        let hash = blake3::hash(key.as_bytes());
        let number = u64::from_le_bytes(std::array::from_fn(|at| hash.as_bytes()[at]));
        number % self.count == self.index - 1
    }
}

/// Teams may differ from problem to problem, so it takes in the teammates of teammates.
fn team_of<'a>(student: &'a str, teammates: &HashMap<&'a str, BTreeSet<&'a str>>) -> BTreeSet<&'a str> {
    let mut team = BTreeSet::new();
    let mut waiting = vec![student];
    while let Some(member) = waiting.pop() {
        if team.insert(member) {
            waiting.extend(teammates.get(member).into_iter().flatten());
        }
    }
    team
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::fixture;

    fn rows(students: impl Iterator<Item = usize>) -> Vec<Row> {
        let grading = fixture::class().results.remove(0).grading;
        students.map(|number| Row::new(format!("s{number}"), grading.clone())).collect()
    }

    fn thirds(rows: &[Row]) -> [HashSet<&str>; 3] {
        [1, 2, 3].map(|index| Share { index, count: 3 }.students(rows))
    }

    #[test]
    fn shares_divide_the_class_and_stay_when_students_come_and_go() {
        let before = rows(0..300);
        let after = rows((0..400).filter(|number| number % 7 != 0));
        let all = Vec::from_iter(thirds(&before).into_iter().flatten());
        assert_eq!(all.len(), 300);
        assert_eq!(HashSet::<_>::from_iter(all).len(), 300);
        for (old, new) in thirds(&before).iter().zip(thirds(&after)) {
            assert!((70..130).contains(&old.len()), "{}", old.len());
            let mut staying = after.iter().map(|row| row.student.as_str()).filter(|id| old.contains(id));
            assert!(staying.all(|id| new.contains(id)));
        }
    }

    #[test]
    fn a_chain_of_teams_is_in_one_share() {
        let mut rows = rows(0..30);
        for (number, row) in rows.iter_mut().enumerate() {
            row.submitted.authors = vec![format!("s{number}"), format!("s{}", number.saturating_sub(1))];
        }
        let mut sizes = thirds(&rows).map(|share| share.len());
        sizes.sort();
        assert_eq!(sizes, [0, 0, 30]);
    }
}
