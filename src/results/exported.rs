//! [`Exported`]: what has gone out for upload, by which a site's grade or comment is known to be ours.
//!
//! Nobody tells the grader which of its files were uploaded, so every one is remembered.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// By the site's own number for the student, which stays when a roster gives them another id.
pub type ExportedCells = BTreeMap<String, Vec<ExportedCell>>;

/// Every mark that was exported for upload.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Exported {
    /// By Moodle's participant number.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub moodle: ExportedCells,
    /// By Canvas's user id.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub canvas: ExportedCells,
    /// By student: the marks in a report of version 1.0 or 1.1, which did not record their exports.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub assumed: BTreeMap<String, Vec<ExportedMark>>,
}

/// What was written into a student's row of a site's sheet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ExportedCell {
    /// The problem or manual part, if it was of one alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only: Option<String>,
    /// Canvas's id of the assignment, if the sheet gave it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub assignment: Option<String>,
    /// On the site's scale. Null if the student was excused.
    pub score: Option<f64>,
    /// The top of the site's scale.
    pub max_score: f64,
    /// Moodle's comment, as plain text.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub comment: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ExportedMark {
    /// The problem or manual part, if it was of one alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only: Option<String>,
    /// The mark or the total, before any scaling.
    pub score: f64,
    /// What it is out of.
    pub max_score: f64,
}

impl Exported {
    pub fn is_empty(&self) -> bool {
        self.moodle.is_empty() && self.canvas.is_empty() && self.assumed.is_empty()
    }

    /// Takes the mark for one that may have been uploaded.
    pub fn assume(&mut self, student: &str, mark: ExportedMark) {
        let own = self.assumed.entry(student.to_owned()).or_default();
        if !own.contains(&mark) {
            own.push(mark);
        }
    }
}
