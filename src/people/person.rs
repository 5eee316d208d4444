//! [`Person`]: someone as one download knows them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::id_and_name;

/// Someone as a download knows them, before the roster is asked.
#[derive(Clone, Default)]
pub struct Person {
    /// Equal for two hand-ins only if they are certainly by the same person.
    pub key: String,
    /// What they are called in reports when no roster says better.
    pub id: String,
    pub name: String,
    pub email: Option<String>,
    /// The site whose number `id` is. Such a number says nothing about a student number.
    pub site: Option<Site>,
    /// Student numbers and logins.
    pub handles: Vec<String>,
    /// Which download they are in, within which site numbers are comparable.
    pub download: usize,
}

/// Whose numbers a student's `site_id` is among.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Site {
    /// It numbers its participants anew for each assignment.
    Moodle,
    Canvas,
    /// Canvas under anonymous grading, whose ids are no user's.
    CanvasAnonymous,
    Brightspace,
}

impl Person {
    /// Known by one word, which may be a student number, a login, an address or a name.
    pub fn labelled(label: &str) -> Self {
        Self {
            key: label.into(),
            id: label.into(),
            name: label.into(),
            handles: vec![label.into()],
            ..Self::default()
        }
    }

    pub fn numbered(site: Site, number: &str, name: &str) -> Self {
        // In another download the number may be somebody else's, or stand for a group.
        let key = format!("{site:?}/{number}/{name}");
        Self { key, id: number.into(), name: name.into(), site: Some(site), ..Self::default() }
    }

    /// Whether one word is all that is known of them.
    pub fn is_label(&self) -> bool {
        self.site.is_none() && self.name == self.id
    }

    /// All that a folder of theirs could be called.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        let labels = [&self.id, &self.name].into_iter().chain(&self.email).chain(&self.handles);
        labels.map(String::as_str).filter(|label| !label.is_empty())
    }

    /// Whether one site has the two under different ids, which it keeps from one assignment to the next.
    pub fn has_other_account(&self, other: &Self) -> bool {
        let keeps_ids = matches!(self.site, Some(Site::Canvas | Site::Brightspace));
        keeps_ids && self.site == other.site && self.id != other.id
    }

    /// For messages to the teacher.
    pub fn label(&self) -> String {
        id_and_name(&self.id, &self.name)
    }
}
