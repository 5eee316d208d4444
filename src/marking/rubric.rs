//! [`Rubric`]: the items that markers give, as `rubric.toml` states them.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml_edit::{ArrayOfTables, DocumentMut, RawString, Table};

use crate::encoding::{self, Encoding};
use crate::settings::{Diagnostics, SettingsFile, points_value, set_value};
use crate::units::rounded;

const MOST_POINTS: f64 = 1e9;

#[derive(Clone, Default)]
pub struct Rubric {
    pub items: Vec<Item>,
    parts: BTreeMap<String, PartSettings>,
}

/// The items that markers give, for one assignment.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RubricSettings {
    #[serde(default)]
    item: Vec<Item>,
    /// By the name of a manual part or a problem.
    #[serde(default)]
    part: BTreeMap<String, PartSettings>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Item {
    /// The markers' files know it by this, so it must stay the same.
    pub id: String,
    /// A manual part, or a problem.
    pub part: String,
    /// What the student reads.
    pub text: String,
    /// Negative for a deduction. 0 is a plain comment.
    pub points: f64,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PartSettings {
    #[serde(default)]
    start: Start,
    /// Its earlier names, under which it was marked.
    #[serde(default)]
    was: Vec<String>,
}

/// What a manual part has before any item is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Start {
    #[default]
    Full,
    Zero,
}

pub enum RubricEdit {
    /// Changes the item of that id, or adds it.
    Put(Item),
    Remove {
        id: String,
    },
    Start {
        part: String,
        start: Start,
    },
}

impl Rubric {
    /// A file that is not there is empty.
    pub(super) fn read(path: &Path, encoding: Option<Encoding>) -> Result<Self> {
        if matches!(path.try_exists(), Ok(false)) {
            return Ok(Self::default());
        }
        Self::of(&SettingsFile::read(path, encoding)?)
    }

    fn of(file: &SettingsFile) -> Result<Self> {
        let mut mistakes = Diagnostics::default();
        let mut rubric = Self::default();
        if let Some(RubricSettings { item: items, part }) = file.parse(&mut mistakes) {
            let mut ids = HashSet::new();
            for (index, mut item) in items.into_iter().enumerate() {
                let mut refuse = |key: &str, message: &str, help: &str| {
                    mistakes.0.push(file.mistake(&["item", &index.to_string(), key], message, help));
                };
                if item.id.is_empty() || !ids.insert(item.id.clone()) {
                    refuse("id", "this id is empty, or another item has it too", "give each item its own");
                }
                if !(-MOST_POINTS..MOST_POINTS).contains(&item.points) {
                    refuse("points", "the points are out of range", "write a number such as -2");
                }
                item.points = rounded(item.points);
                rubric.items.push(item);
            }
            rubric.parts = part;
        }
        mistakes.into_result().map(|()| rubric)
    }

    pub fn item(&self, id: &str) -> Option<&Item> {
        self.items.iter().find(|item| item.id == id)
    }

    pub fn start_of(&self, part: &str) -> Start {
        self.parts.get(part).map(|own| own.start).unwrap_or_default()
    }

    pub(super) fn name_today<'a>(&'a self, part: &'a str) -> &'a str {
        let renamed = self.parts.iter().find(|(_, own)| own.was.iter().any(|earlier| earlier == part));
        renamed.map_or(part, |(name, _)| name)
    }

    /// Those that have a table `[part.NAME]`.
    pub fn stated_parts(&self) -> impl Iterator<Item = &String> {
        self.parts.keys()
    }
}

/// The file's text after the edit, with its comments and layout kept.
pub(super) fn edited(path: &Path, stated: Option<Encoding>, edit: RubricEdit) -> Result<String> {
    Rubric::read(path, stated)?;
    let bytes = if path.exists() { std::fs::read(path)? } else { Vec::new() };
    let before = encoding::decode(&bytes, stated).text;
    let mut document: DocumentMut = before.parse()?;
    match edit {
        RubricEdit::Put(item) => put(items(&mut document)?, &Item { points: rounded(item.points), ..item })?,
        RubricEdit::Remove { id } => remove(&mut document, &id)?,
        RubricEdit::Start { part, start } => {
            let implicit = || {
                let mut table = Table::new();
                table.set_implicit(true);
                table.into()
            };
            let parts = document
                .entry("part")
                .or_insert_with(implicit)
                .as_table_like_mut()
                .context("`part` is not a table")?;
            let own = parts
                .entry(&part)
                .or_insert(Table::new().into())
                .as_table_like_mut()
                .context("a part is not a table")?;
            set_value(own, "start", if start == Start::Zero { "zero" } else { "full" }.into());
        }
    }
    let after = document.to_string().replace("\r\n", "\n");
    Rubric::of(&SettingsFile::new(path, &after))?;
    Ok(if before.contains("\r\n") { after.replace('\n', "\r\n") } else { after })
}

/// Items that were written as one array become tables.
fn items(document: &mut DocumentMut) -> Result<&mut ArrayOfTables> {
    let items = document.entry("item").or_insert(ArrayOfTables::new().into());
    *items = std::mem::take(items).into_array_of_tables().unwrap_or_default().into();
    items.as_array_of_tables_mut().context("`item` is not a list of tables")
}

fn has_id(table: &Table, id: &str) -> bool {
    table.get("id").and_then(|own| own.as_str()) == Some(id)
}

/// A comment above the item may be about more than that item, so it stays.
fn remove(document: &mut DocumentMut, id: &str) -> Result<()> {
    let items = items(document)?;
    let Some(index) = items.iter().position(|table| has_id(table, id)) else { return Ok(()) };
    let above = |table: &Table| table.decor().prefix().and_then(RawString::as_str).unwrap_or("").to_owned();
    let comment = items.get(index).map(above).filter(|text| text.contains('#')).unwrap_or_default();
    items.remove(index);
    match items.get_mut(index) {
        Some(next) => {
            let both = comment + &above(next);
            next.decor_mut().set_prefix(both);
        }
        None => document.set_trailing(comment + document.trailing().as_str().unwrap_or("")),
    }
    Ok(())
}

fn put(items: &mut ArrayOfTables, item: &Item) -> Result<()> {
    ensure!(!item.text.trim().is_empty(), "an item needs a text");
    if !items.iter().any(|table| has_id(table, &item.id)) {
        items.push(Table::from_iter([("id", &item.id)]));
    }
    for table in items.iter_mut().filter(|table| has_id(table, &item.id)) {
        set_value(table, "part", item.part.as_str().into());
        set_value(table, "text", item.text.as_str().into());
        set_value(table, "points", points_value(item.points));
    }
    Ok(())
}
