//! Who is named within a longer label, such as `cy_marsh_late`. That raises a doubt, and is never a match.

use itertools::Itertools;

use super::class_list::ClassList;
use super::index::Clue;
use super::matching::Match;
use super::person::Person;
use crate::sheet::key;

/// The most words that a name is looked for as.
const LONGEST_NAME: usize = 6;

impl ClassList {
    /// Turns a stranger into a doubt, if their label mentions anyone.
    pub fn with_mentions(&self, person: &Person, matched: Match) -> Match {
        if !matches!(matched, Match::Unknown) || !person.is_label() {
            return matched;
        }
        let members = self.mentioned_in(&person.id);
        if members.is_empty() { matched } else { self.one_of(&members) }
    }

    pub fn mentioned_in(&self, label: &str) -> Vec<usize> {
        let words = label.split([' ', '_', '-', '.', ',']).filter(|word| !word.is_empty()).collect_vec();
        let runs = (1..=LONGEST_NAME).flat_map(|length| words.windows(length));
        let by_name = runs.flat_map(|run| self.index.get(Clue::Letters, &key(&run.concat())));
        // One or two characters turn up in any name.
        let handles = words.iter().filter(|word| word.len() > 2);
        let by_handle = handles.flat_map(|word| {
            let holders = [Clue::Login, Clue::Mailbox].map(|clue| self.index.get(clue, &word.to_lowercase()));
            holders.into_iter().flatten().chain(self.index.get(Clue::Id, word))
        });
        by_name.chain(by_handle).copied().unique().collect()
    }
}
