//! [`Notices`]: a list of them, and the two keys under which JSON holds it.

use std::ops::Deref;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::warning::{self, Warning};
use super::{Name, Notice};
use crate::text::natural_order;

/// A struct takes this with `#[serde(flatten)]`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "Stored", into = "Stored")]
pub struct Notices(Vec<Notice>);

#[derive(Serialize, Deserialize, JsonSchema)]
struct Stored {
    /// The notices as sentences. Those that say the same of several students are one sentence.
    #[serde(default)]
    warnings: Vec<String>,
    /// What the teacher should know, as values. Reports before version 1.2 have only `warnings`.
    #[serde(default)]
    notices: Option<Vec<Notice>>,
}

impl From<Notices> for Stored {
    fn from(notices: Notices) -> Self {
        Self { warnings: notices.sentences(), notices: Some(notices.0.into_iter().unique().collect()) }
    }
}

impl From<Stored> for Notices {
    fn from(stored: Stored) -> Self {
        let unnamed = stored.warnings.into_iter().map(|sentence| Notice::new(Name::Unnamed, sentence));
        Self(stored.notices.unwrap_or_else(|| unnamed.collect()))
    }
}

impl Notices {
    pub fn push(&mut self, notice: Notice) {
        self.0.push(notice);
    }

    /// Puts these in place of the derived ones that it had.
    pub fn replace_derived(&mut self, derived: Self) {
        self.0.retain(|notice| !notice.is_derived);
        self.0.extend(derived.into_iter().map(|notice| Notice { is_derived: true, ..notice }));
    }

    /// One for each thing that is said, in the order in which they first came up.
    pub fn warnings(&self) -> Vec<Warning> {
        warning::draw(&self.0)
    }

    pub fn sentences(&self) -> Vec<String> {
        self.warnings().into_iter().map(|warning| warning.sentence).collect()
    }

    /// The order then depends neither on which job ended first, nor on how the class was split into shards.
    pub fn put_in_order(&mut self) {
        self.0 = std::mem::take(&mut self.0).into_iter().unique().collect();
        self.0.sort_by(|a, b| {
            natural_order(student_of(a), student_of(b)).then_with(|| a.detail.cmp(&b.detail))
        });
        self.0.sort_by_cached_key(warning::opening);
    }
}

fn student_of(notice: &Notice) -> &str {
    notice.student.as_deref().unwrap_or_default()
}

impl Deref for Notices {
    type Target = [Notice];

    fn deref(&self) -> &[Notice] {
        &self.0
    }
}

impl Extend<Notice> for Notices {
    fn extend<I: IntoIterator<Item = Notice>>(&mut self, notices: I) {
        self.0.extend(notices);
    }
}

impl FromIterator<Notice> for Notices {
    fn from_iter<I: IntoIterator<Item = Notice>>(notices: I) -> Self {
        Self(notices.into_iter().collect())
    }
}

impl IntoIterator for Notices {
    type Item = Notice;
    type IntoIter = std::vec::IntoIter<Notice>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json, to_value};

    use super::*;

    #[test]
    fn json_holds_sentences_and_values_and_only_the_values_are_read() {
        let notice = Notice::new(Name::PastCutoff, "too late").in_problem("sum").about("ada", "");
        let notices = Notices::from_iter([notice]);
        let mut stored = to_value(&notices).unwrap();
        let value = json!({"name": "past-cutoff", "text": "too late", "problem": "sum", "student": "ada"});
        assert_eq!(stored, json!({"warnings": ["sum: too late. 1 student: ada"], "notices": [value]}));
        stored["warnings"] = json!(["something else"]);
        assert_eq!(from_value::<Notices>(stored).unwrap(), notices);
    }

    #[test]
    fn the_notices_of_older_and_newer_releases_keep_their_words() {
        let older = json!({"warnings": ["late. 2 students: ada, bo", "odd"]});
        let newer = json!({"notices": [{"name": "not-known-yet", "text": "odd"}]});
        assert_eq!(from_value::<Notices>(older).unwrap().sentences(), ["late. 2 students: ada, bo", "odd"]);
        assert_eq!(from_value::<Notices>(newer).unwrap().sentences(), ["odd"]);
    }
}
