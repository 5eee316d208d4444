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
        let words = words_of(label);
        let by_name = phrases(&words).flat_map(|phrase| self.index.get(Clue::Letters, &phrase));
        let by_handle = words.iter().filter(|word| is_telling(word)).flat_map(|word| {
            let holders = [Clue::Login, Clue::Mailbox].map(|clue| self.index.get(clue, &word.to_lowercase()));
            holders.into_iter().flatten().chain(self.index.get(Clue::Id, word))
        });
        by_name.chain(by_handle).copied().unique().collect()
    }

    /// The members of the groups that it names.
    pub fn in_groups_mentioned_in(&self, label: &str) -> Vec<usize> {
        let words = words_of(label);
        let names = phrases(&words).filter(|phrase| is_telling(phrase));
        names.flat_map(|name| self.index.get(Clue::Group, &name)).copied().collect()
    }
}

fn words_of(label: &str) -> Vec<&str> {
    label.split([' ', '_', '-', '.', ',']).filter(|word| !word.is_empty()).collect()
}

/// The letters and digits of each run of words.
fn phrases<'a>(words: &'a [&str]) -> impl Iterator<Item = String> + 'a {
    (1..=LONGEST_NAME).flat_map(|length| words.windows(length)).map(|run| key(&run.concat()))
}

/// One or two characters turn up in any name.
fn is_telling(word: &str) -> bool {
    word.len() > 2
}
