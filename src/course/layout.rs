//! [`Layout`]: the pattern with which the teacher says how a download's paths begin.

use std::str::FromStr;

use derive_more::Display;
use itertools::Itertools;
use serde_with::{DeserializeFromStr, SerializeDisplay};

#[derive(Clone, Debug, PartialEq, Display, SerializeDisplay, DeserializeFromStr)]
#[display("{text}")]
pub struct Layout {
    text: String,
    /// The pieces of each folder's name, and last those of the name in which the work begins.
    pub levels: Vec<Vec<Piece>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Literal(char),
    Anything,
    Field(Field),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Field {
    Id,
    Name,
    Email,
    Attempt,
    Problem,
}

const FIELDS: [(&str, Field); 5] = [
    ("id", Field::Id),
    ("name", Field::Name),
    ("email", Field::Email),
    ("attempt", Field::Attempt),
    ("problem", Field::Problem),
];

impl FromStr for Layout {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let levels: Vec<_> = text.trim_start_matches("./").split('/').map(pieces).try_collect()?;
        let field = |piece: &Piece| if let Piece::Field(field) = piece { Some(*field) } else { None };
        let fields = levels.iter().flatten().filter_map(field).collect_vec();
        if !fields.iter().any(|field| matches!(field, Field::Id | Field::Name | Field::Email)) {
            return Err(
                "the layout does not say which part of a path is the student; add {id}, {name} or {email}"
                    .into(),
            );
        }
        // A name often comes in two parts.
        if !fields.iter().filter(|field| **field != Field::Name).all_unique() {
            return Err(
                "only {name} may appear twice in a layout; write * in place of the repeated field".into()
            );
        }
        if levels[..levels.len() - 1].iter().any(Vec::is_empty) {
            return Err("a folder of the layout has no name; write * for any name".into());
        }
        Ok(Self { text: text.into(), levels })
    }
}

fn pieces(level: &str) -> Result<Vec<Piece>, String> {
    let mut pieces = Vec::new();
    let mut letters = level.chars();
    while let Some(letter) = letters.next() {
        let piece = match letter {
            '*' => Piece::Anything,
            '{' => {
                let (name, rest) =
                    letters.as_str().split_once('}').ok_or("a { in the layout is never closed")?;
                letters = rest.chars();
                let known = FIELDS.iter().map(|(known, _)| format!("{{{known}}}")).join(", ");
                let field = FIELDS.iter().find(|(known, _)| *known == name);
                Piece::Field(field.ok_or(format!("a layout has no {{{name}}}; it has {known} and *"))?.1)
            }
            letter => Piece::Literal(letter),
        };
        if !matches!(piece, Piece::Literal(_)) && matches!(pieces.last(), Some(Piece::Field(_))) {
            return Err("it is not clear where a field of the layout ends; put the character that ends it, such as _ or /, after it".into());
        }
        pieces.push(piece);
    }
    Ok(pieces)
}
