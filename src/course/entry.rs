//! [`Entry`]: one thing that the teacher entered for one student.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What the teacher entered for one student on one problem or manual part. It outlives regrading.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Mark")]
pub struct Entry {
    /// The student's id.
    pub student: String,
    /// The id of the problem or manual part. Empty for an excuse.
    pub problem: String,
    /// Replaces a problem's mark, or is a manual part's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// Is added to the tests' score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjust: Option<f64>,
    /// The teacher's words, which the student reads.
    pub note: String,
    /// For an adjustment or a manual mark: a digest of the code that it was given for, by problem.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub code: BTreeMap<String, String>,
}

impl Entry {
    pub fn key(&self) -> (&str, &str) {
        (&self.student, &self.problem)
    }

    /// Whether it excuses the student from the whole assignment.
    pub fn is_excuse(&self) -> bool {
        self.problem.is_empty()
    }

    /// Whether it is more than a comment.
    pub fn changes_mark(&self) -> bool {
        self.score.is_some() || self.adjust.is_some() || self.is_excuse()
    }

    /// Whether both give one mark the same points, whatever their notes say.
    pub fn gives_same(&self, other: &Self) -> bool {
        self.key() == other.key() && self.score == other.score && self.adjust == other.adjust
    }

    /// Without its student, as in `mark of 90 on fire`.
    pub fn in_words(&self) -> String {
        match (self.score, self.adjust) {
            _ if self.is_excuse() => "excuse".to_owned(),
            (Some(score), _) => format!("mark of {score} on {}", self.problem),
            (None, Some(adjust)) => format!("adjustment of {adjust:+} on {}", self.problem),
            (None, None) => format!("comment on {}", self.problem),
        }
    }
}
