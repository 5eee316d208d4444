//! [`find`]: the student whom a user means by an id, a name or an e-mail address.

use anyhow::{Result, bail};
use itertools::Itertools;

use crate::sheet::{key, loose_identifier};
use crate::text::{id_and_name, list, printable};

const CHOICES_NAMED: usize = 8;

/// A student. What is not known is empty.
pub struct Listed<'a> {
    pub id: &'a str,
    pub name: &'a str,
    pub email: &'a str,
}

/// Their place in the class, if it is anybody's. Fails if it could be several students'.
pub fn find(typed: &str, class: &[Listed]) -> Result<Option<usize>> {
    if let Some(place) = class.iter().position(|own| own.id == typed) {
        return Ok(Some(place));
    }
    let typed_id = loose_identifier(typed);
    let is_typed = |known: &str| !known.is_empty() && known.to_lowercase() == typed.to_lowercase();
    let is_theirs =
        |own: &Listed| loose_identifier(own.id) == typed_id || is_typed(own.name) || is_typed(own.email);
    let mut places = class.iter().positions(is_theirs).collect_vec();
    if places.is_empty() {
        places = named_loosely(typed, class)?;
    }
    if places.len() > 1 {
        let ids = list(places.iter().map(|&place| printable(class[place].id)), CHOICES_NAMED);
        bail!("several students are called `{}`; give an id: {ids}", printable(typed));
    }
    Ok(places.pop())
}

/// The students whose names have just these words, whatever their order, accents and punctuation. A part of a
/// name is only suggested, since it may be meant for somebody who is not in the class.
fn named_loosely(typed: &str, class: &[Listed]) -> Result<Vec<usize>> {
    let words = words_of(typed);
    if words.is_empty() {
        return Ok(Vec::new());
    }
    let mut whole = Vec::new();
    let mut partial = Vec::new();
    for (place, student) in class.iter().enumerate() {
        let own = words_of(student.name);
        if own == words {
            whole.push(place);
        } else if words.iter().all(|word| own.contains(word)) {
            partial.push(id_and_name(student.id, student.name));
        }
    }
    if whole.is_empty() && !partial.is_empty() {
        let labels = list(partial, CHOICES_NAMED);
        bail!("the report has no student `{}`; did you mean {}?", printable(typed), printable(&labels));
    }
    Ok(whole)
}

fn words_of(name: &str) -> Vec<String> {
    name.split([' ', ',', '\u{3000}']).map(key).filter(|word| !word.is_empty()).sorted().collect()
}
