//! [`Match`]: who on the roster a person is. Doubt is reported, never settled by a guess.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::class_list::ClassList;
use super::index::Clue;
use super::member::Member;
use super::person::{Person, Site};
use crate::sheet::{identifier, key, loose_identifier, words};

#[derive(Clone)]
pub enum Match {
    Member(usize),
    /// Canvas hands a group's work over under the group's name and one member's id. This is that member,
    /// where the roster lacks the group.
    ForGroup(usize),
    /// The name of a group, with its members.
    Group(Vec<usize>),
    Unclear {
        /// Why it is in doubt, as the rest of a sentence about the person.
        doubt: String,
        /// Who it may be.
        members: Vec<usize>,
    },
    Unknown,
}

impl Match {
    fn unclear(doubt: impl Into<String>, members: &[usize]) -> Self {
        Self::Unclear { doubt: doubt.into(), members: members.to_vec() }
    }
}

impl ClassList {
    /// Whether a folder or file of this name would be someone's on the list.
    pub fn knows(&self, label: &str) -> bool {
        !matches!(self.by_label(label), Match::Unknown)
    }

    /// Who a folder or file of this name would be.
    pub fn by_label(&self, label: &str) -> Match {
        self.find(&Person::labelled(label), false, &HashSet::new()).0
    }

    /// Matches everyone at once. Two people become one member only if `are_distinct` allows it.
    pub fn identify(&self, people: &[Person], are_distinct: impl Fn(usize, usize) -> bool) -> Vec<Match> {
        // A worksheet of another assignment has other numbers, of which a few may coincide.
        let is_listed =
            |person: &&Person| self.holder_of_number(person).is_some_and(|own| self.has_name(own, person));
        let all = people.iter().counts_by(|person| person.download);
        let listed = people.iter().filter(is_listed).counts_by(|person| person.download);
        let same_numbering =
            |download| listed.get(&download).is_some_and(|listed| listed * 2 >= all[&download]);
        let names = people.iter().map(|person| key(&person.name)).collect();
        let find = |person: &Person| self.find(person, same_numbering(person.download), &names);
        let mut found: Vec<_> = people.iter().map(find).collect();

        let mut claims = vec![Vec::new(); self.members.len()];
        let mut groups = HashMap::<_, Vec<_>>::new();
        for (person, (matched, clue)) in found.iter().enumerate() {
            match matched {
                Match::Member(member) | Match::ForGroup(member) => claims[*member].push((person, *clue)),
                Match::Group(_) if people[person].site.is_some() => {
                    groups.entry((people[person].download, &people[person].name)).or_default().push(person);
                }
                _ => {}
            }
        }
        for person in groups.into_values().filter(|namesakes| namesakes.len() > 1).flatten() {
            if let Match::Group(members) = &found[person].0 {
                found[person].0 = Match::unclear("is one of several groups of that name", members);
            }
        }
        for (member, claims) in claims.into_iter().enumerate() {
            for &(person, clue) in &claims {
                let rival = claims.iter().find(|&&(other, theirs)| {
                    other != person && theirs <= clue && are_distinct(person, other)
                });
                if let Some(&(other, _)) = rival {
                    let label = self.members[member].label();
                    let doubt = format!("could be {label}, but so could {}", people[other].label());
                    found[person].0 = Match::unclear(doubt, &[member]);
                }
            }
        }
        found.into_iter().map(|(matched, _)| matched).collect()
    }

    fn shares_site(&self, person: &Person) -> bool {
        self.site.is_some() && person.site == self.site
    }

    fn holder_of_number(&self, person: &Person) -> Option<usize> {
        if self.shares_site(person) {
            self.index.get(Clue::SiteId, &person.id).first().copied()
        } else {
            None
        }
    }

    /// Whether nothing in the person's name speaks against their being this member.
    fn has_name(&self, member: usize, person: &Person) -> bool {
        if person.name == self.members[member].name {
            return true;
        }
        let [theirs, listed] = [&person.name, &self.members[member].name].map(|name| words(name));
        // A site may show a middle name in one place only.
        let is_within = |short: &[String], long: &[String]| {
            short.len() > 1 && short.iter().all(|word| long.contains(word))
        };
        // Under blind marking, Moodle has the worksheet's word for a participant in place of each name.
        let is_blind =
            self.site == Some(Site::Moodle) && key(&person.name) == self.spelling.word_for_participant;
        (theirs.is_empty() || listed.is_empty() || person.name == person.id || is_blind)
            || self.index.get(Clue::Letters, &key(&person.name)).contains(&member)
            || is_within(&theirs, &listed)
            || is_within(&listed, &theirs)
    }

    /// With `same_numbering`, the person's site number would be on the list if they were.
    fn find(&self, person: &Person, same_numbering: bool, all_names: &HashSet<String>) -> (Match, Clue) {
        let index = &self.index;
        let namesakes = index.get(Clue::Letters, &key(&person.name));
        let holder = self.holder_of_number(person);
        // A group's number can equal a participant's.
        let has_own_handle = || person.site.is_none() && self.by_handle(person, namesakes, false).is_some();
        match self.group(&person.name, all_names) {
            Some(members) if members.is_empty() => {}
            _ if !namesakes.is_empty() || has_own_handle() => {}
            Some(members)
                if person.site == Some(Site::Canvas) && holder.is_some_and(|own| !members.contains(&own)) =>
            {
                let doubt = "was handed in by a student who is not in that group";
                let members = Vec::from_iter(members.into_iter().chain(holder));
                return (Match::unclear(doubt, &members), Clue::Group);
            }
            Some(members) => return (Match::Group(members), Clue::Group),
            None => {
                let members = index.get(Clue::Group, &key(&person.name));
                return (Match::unclear("could be either of two groups", members), Clue::Group);
            }
        }
        let other_name = holder.filter(|&holder| !self.has_name(holder, person));
        if let Some(holder) = other_name
            && person.site == Some(Site::Canvas)
            && namesakes.is_empty()
        {
            return (Match::ForGroup(holder), Clue::SiteId);
        }
        // Moodle's number may be a group's, or be from another assignment.
        let trusts_number =
            holder.is_some() && (person.site != Some(Site::Moodle) || same_numbering && other_name.is_none());
        let email = person.email.as_deref().unwrap_or_default().to_lowercase();
        if let Some((clue, hits)) = self.by_handle(person, namesakes, trusts_number) {
            let stated_name = if person.name == person.id { &[] } else { namesakes };
            let against =
                [index.get(Clue::Email, &email), stated_name].into_iter().find(|others| !others.is_empty());
            return match (hits.as_slice(), against) {
                (&[member], Some(others)) if !others.contains(&member) => {
                    (self.one_of(&[member, others[0]]), clue)
                }
                (&[member], _) => (Match::Member(member), clue),
                _ => (self.one_of(&hits), clue),
            };
        }
        let original = (self.spelling.without_copy_mark)(&person.name);
        let by_name = [
            (Clue::Name, index.get(Clue::Name, &person.name.to_lowercase())),
            (Clue::Letters, namesakes),
            (Clue::Copy, index.get(Clue::Letters, &key(original))),
            (Clue::Copy, index.get(Clue::LooseId, &loose_identifier(original))),
        ];
        let Some((clue, hits)) = by_name.into_iter().find(|(_, hits)| !hits.is_empty()) else {
            let renamed = |holder: usize| {
                let doubt = format!("has the number of {}, but another name", self.members[holder].label());
                Match::unclear(doubt, &[holder])
            };
            return (other_name.map_or(Match::Unknown, renamed), Clue::Name);
        };
        let renumbered =
            |member: &Member| same_numbering && self.shares_site(person) && !member.site_id.is_empty();
        let has_ids = person.email.is_some() && !person.handles.is_empty();
        let other_id = |member: &Member| has_ids && !member.email.is_empty() && !member.id.is_empty();
        let matched = match *hits {
            [member] if renumbered(&self.members[member]) || other_id(&self.members[member]) => {
                Match::unclear(
                    format!("has the name of {}, but another id", self.members[member].label()),
                    hits,
                )
            }
            [member] => Match::Member(member),
            _ => self.one_of(hits),
        };
        (matched, clue)
    }

    /// The members that a number, login or address points to, by the surest clue that points anywhere.
    fn by_handle(
        &self,
        person: &Person,
        namesakes: &[usize],
        trusts_number: bool,
    ) -> Option<(Clue, Vec<usize>)> {
        let index = &self.index;
        let mut clues = Vec::new();
        if trusts_number {
            clues.push((Clue::SiteId, person.id.clone()));
        }
        for handle in person.handles.iter().chain(&person.email).map(|handle| identifier(handle)) {
            clues.extend([Clue::Login, Clue::Email, Clue::Mailbox].map(|clue| (clue, handle.to_lowercase())));
            clues.extend([(Clue::LooseId, loose_identifier(&handle)), (Clue::Id, handle)]);
        }
        clues.sort();
        // A folder may be named by the site's number; a student number equals one only by chance.
        if person.site.is_none() && (person.name.is_empty() || person.name == person.id) {
            clues.extend(person.handles.iter().map(|handle| (Clue::SiteId, handle.clone())));
        }
        let direct = clues.iter().map(|(clue, text)| (*clue, index.get(*clue, text).to_vec()));
        // A site's number may be in a plain list's id column, or may equal a student number by
        // chance, so the name must agree. So it must with the number in `1001_Ada Lee`.
        let agreeing = |id: &str, namesakes: &[usize]| {
            let agrees = |member: &usize| {
                namesakes.contains(member)
                    || (person.site == Some(Site::Canvas) && self.members[*member].name.is_empty())
            };
            let holders = index.get(Clue::LooseId, &loose_identifier(id));
            (Clue::LooseId, holders.iter().copied().filter(agrees).collect::<Vec<_>>())
        };
        let cuts = [
            person.name.split_once(['_', '-', ' ']),
            person.name.rsplit_once(['_', '-', ' ']).map(|(name, id)| (id, name)),
        ];
        let within_name =
            cuts.into_iter().flatten().map(|(id, name)| agreeing(id, index.get(Clue::Letters, &key(name))));
        direct.chain([agreeing(&person.id, namesakes)]).chain(within_name).find(|(_, hits)| !hits.is_empty())
    }

    pub(super) fn one_of(&self, members: &[usize]) -> Match {
        let labels: Vec<_> = members.iter().take(4).map(|&member| self.members[member].label()).collect();
        Match::unclear(format!("could be {}", labels.join(" or ")), members)
    }
}
