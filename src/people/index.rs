//! [`Index`]: a roster's members by each thing that they may be known by.

use std::collections::HashMap;

use super::member::Member;
use crate::sheet::{key, loose_identifier};

/// What a match can rest on, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Clue {
    SiteId,
    Id,
    Login,
    Email,
    LooseId,
    Mailbox,
    Name,
    /// The name's letters, with any of its words first: Canvas writes Ada Lee as `leeada`.
    Letters,
    /// `Ada Lee (1)`, which may as well be a namesake's.
    Copy,
    Group,
}

pub struct Index(HashMap<(Clue, String), Vec<usize>>);

impl Index {
    pub fn of(members: &[Member]) -> Self {
        let mut index = HashMap::<_, Vec<_>>::new();
        for (place, member) in members.iter().enumerate() {
            let email = member.email.to_lowercase();
            let mut clues = vec![
                (Clue::SiteId, member.site_id.clone()),
                (Clue::Id, member.id.clone()),
                (Clue::LooseId, loose_identifier(&member.id)),
                (Clue::Mailbox, email.split('@').next().unwrap_or_default().into()),
                (Clue::Email, email),
                (Clue::Name, member.name.to_lowercase()),
            ];
            clues.extend(member.logins.iter().map(|login| (Clue::Login, login.to_lowercase())));
            let words: Vec<_> = member.name.split([' ', ',']).take(12).map(key).collect();
            let turned = |first: usize| words[first..].concat() + &words[..first].concat();
            clues.extend((0..words.len()).map(|first| (Clue::Letters, turned(first))));
            for cell in &member.groups {
                // Older Moodle puts the group's name before each member's.
                for group in cell.split(',').chain([cell.as_str()]).map(key).filter(|group| !group.is_empty())
                {
                    clues.extend(
                        (!member.name.is_empty()).then(|| (Clue::Letters, group.clone() + &words.concat())),
                    );
                    clues.push((Clue::Group, group));
                }
            }
            for clue in clues.into_iter().filter(|(_, text)| !text.is_empty()) {
                let holders = index.entry(clue).or_default();
                if holders.last() != Some(&place) {
                    holders.push(place);
                }
            }
        }
        Self(index)
    }

    pub fn get(&self, clue: Clue, text: &str) -> &[usize] {
        self.0.get(&(clue, text.to_owned())).map_or(&[], Vec::as_slice)
    }
}
