//! [`Register`]: which students of several reports are one person.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::{Site, Student};
use crate::sheet::{key, loose_identifier};

/// The people of the classes that were added so far.
#[derive(Default)]
pub struct Register {
    pub people: Vec<Registered>,
    /// The names of those who were recognised by nothing else.
    pub joined_by_name: Vec<String>,
    /// The people that each clue has pointed to.
    known: HashMap<(Clue, String), Vec<usize>>,
    /// Whether a name may stand for somebody who has it as their id, as a folder's owner does without a roster.
    trusts_folder_names: bool,
}

pub struct Registered {
    pub id: String,
    pub name: String,
    /// Whether `id` is the roster's or a folder's, and no site's number.
    pub has_own_id: bool,
    /// Whether nothing but the name can recognise them in another class.
    has_only_name: bool,
    email: Option<String>,
}

impl Registered {
    /// Two rosters may give one id to different people. A name or an address alone may just have changed.
    fn is_not(&self, student: &Student) -> bool {
        let has_other_email =
            self.email.as_ref().zip(Clue::Email.of(student)).is_some_and(|(own, other)| *own != other);
        has_other_email
            && !self.name.is_empty()
            && !student.name.is_empty()
            && key(&self.name) != key(&student.name)
    }
}

/// What may tell that two reports' students are one person, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Clue {
    Id,
    SiteId,
    Email,
    LooseId,
    /// Version 1.0 does not say whose number an id is, so it counts only with the name.
    NumberAndName,
    Name,
}

const CLUES: [Clue; 6] =
    [Clue::Id, Clue::SiteId, Clue::Email, Clue::LooseId, Clue::NumberAndName, Clue::Name];

fn has_own_id(student: &Student) -> bool {
    student.site_id.as_ref() != Some(&student.id)
}

fn is_numbered(student: &Student) -> bool {
    !has_own_id(student) && !matches!(student.site, Some(Site::Canvas | Site::Brightspace))
}

impl Clue {
    fn of(self, student: &Student) -> Option<String> {
        let text = match self {
            Self::Id if has_own_id(student) => student.id.clone(),
            Self::LooseId if has_own_id(student) => loose_identifier(&student.id),
            Self::SiteId if matches!(student.site?, Site::Canvas | Site::Brightspace) => {
                format!("{:?}/{}", student.site, student.site_id.as_ref()?)
            }
            Self::Email => student.email.as_ref().filter(|email| email.contains('@'))?.to_lowercase(),
            Self::NumberAndName if student.site != Some(Site::Moodle) => {
                format!("{}/{}", student.site_id.as_ref()?, key(&student.name))
            }
            Self::Name => key(&student.name),
            _ => return None,
        };
        (!text.is_empty()).then_some(text)
    }
}

impl Register {
    /// Returns each student's place among `people`. A clue joins only where it points to one on each side.
    pub fn add(&mut self, students: &[Student]) -> Vec<usize> {
        let clues = CLUES.map(|clue| students.iter().map(|student| clue.of(student)).collect_vec());
        let mut places = vec![None; students.len()];
        let mut taken = HashSet::new();
        for (clue, texts) in CLUES.into_iter().zip(&clues) {
            if taken.len() == students.len() {
                break;
            }
            let uses = texts.iter().flatten().counts();
            for ((student, text), place) in students.iter().zip(texts).zip(&mut places) {
                let Some(text) = text.as_ref().filter(|text| place.is_none() && uses[text] == 1) else {
                    continue;
                };
                let Some(&[index]) = self.known.get(&(clue, text.clone())).map(Vec::as_slice) else {
                    continue;
                };
                let needs_name = self.people[index].has_only_name || self.has_only_name(student);
                if (clue != Clue::Name || needs_name)
                    && !self.people[index].is_not(student)
                    && taken.insert(index)
                {
                    self.joined_by_name.extend((clue == Clue::Name).then(|| student.name.clone()));
                    *place = Some(index);
                }
            }
        }
        let places =
            students.iter().zip(places).map(|(student, place)| self.enter(student, place)).collect_vec();
        for (clue, texts) in CLUES.into_iter().zip(clues) {
            for (text, place) in
                texts.into_iter().zip(&places).filter_map(|(text, place)| Some((text?, place)))
            {
                let holders = self.known.entry((clue, text)).or_default();
                if !holders.contains(place) {
                    holders.push(*place);
                }
            }
        }
        places
    }

    /// For a class that was just added at `places`: each student's place, with that of someone who has the same name
    /// and is not in the class. The two may be one person under two ids.
    pub fn possible_doubles(&self, places: &[usize]) -> Vec<(usize, usize)> {
        let present: HashSet<_> = places.iter().collect();
        let absent = (0..self.people.len()).filter(|place| !present.contains(place));
        let by_name = absent.into_group_map_by(|&place| key(&self.people[place].name));
        let doubles = |&place: &usize| {
            let name = Some(key(&self.people[place].name)).filter(|name| !name.is_empty());
            name.and_then(|name| by_name.get(&name)).into_iter().flatten().map(move |&other| (place, other))
        };
        if by_name.is_empty() { Vec::new() } else { places.iter().flat_map(doubles).collect() }
    }

    fn enter(&mut self, student: &Student, place: Option<usize>) -> usize {
        let has_only_name = self.has_only_name(student);
        let place = place.unwrap_or_else(|| {
            self.people.push(Registered {
                id: student.id.clone(),
                name: String::new(),
                has_own_id: false,
                has_only_name,
                email: None,
            });
            self.people.len() - 1
        });
        let person = &mut self.people[place];
        person.has_only_name &= has_only_name;
        person.email = Clue::Email.of(student).or(person.email.take());
        if !person.has_own_id && has_own_id(student) {
            person.id.clone_from(&student.id);
            person.has_own_id = true;
        }
        if person.name.is_empty() || person.name == person.id {
            person.name.clone_from(&student.name);
        }
        place
    }

    fn has_only_name(&self, student: &Student) -> bool {
        is_numbered(student) || self.trusts_folder_names && student.id == student.name
    }
}

/// For one class at two times: the new id of each student whose id has changed, as from `007` to `7`, or with a
/// roster. An id that both have is the same student's.
pub fn new_ids(before: &[Student], now: &[Student]) -> HashMap<String, String> {
    let without = |class: &[Student], other: &[Student]| {
        let ids: HashSet<_> = other.iter().map(|student| &student.id).collect();
        class.iter().filter(|student| !ids.contains(&student.id)).cloned().collect_vec()
    };
    let gone = without(before, now);
    let come = without(now, before);
    let mut register = Register { trusts_folder_names: true, ..Register::default() };
    // The first class fills the register in its own order.
    register.add(&gone);
    let pairs = register.add(&come).into_iter().zip(come);
    pairs.filter_map(|(place, new)| Some((gone.get(place)?.id.clone(), new.id))).collect()
}
