//! [`Slot`]: one cell of the teacher's notebook, without anything that students must not see. Handouts store these.

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::source::notebook::Labels;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Slot {
    pub id: Option<String>,
    pub grade_id: Option<String>,
    /// Of the text that students were given.
    pub digest: String,
    pub role: Role,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// It only shows where the cells around it belong.
    Text,
    /// Code that students write.
    Answer,
    /// Code that students were given, and may change.
    Given(String),
    /// Code that runs as the teacher wrote it.
    Locked(String),
    /// The cases of this question run here.
    Tests(String),
}

impl Slot {
    pub fn new(labels: Labels, text: &str, role: Role) -> Self {
        Self { id: labels.id, grade_id: labels.grade_id, digest: digest_of(text), role }
    }
}

pub fn digest_of(text: &str) -> String {
    Digest::of_bytes(text.trim().as_bytes()).to_string()
}
