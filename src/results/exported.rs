//! [`Exported`]: the marks that have gone out for upload, by which a site's grade is known to be ours.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Every mark that was exported for upload, by student.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Exported(pub BTreeMap<String, Vec<ExportedMark>>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ExportedMark {
    /// The problem or manual part, if it was of one alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub only: Option<String>,
    pub score: f64,
    pub max_score: f64,
}

impl Exported {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, student: &str, mark: ExportedMark) {
        let own = self.0.entry(student.to_owned()).or_default();
        if !own.contains(&mark) {
            own.push(mark);
        }
    }
}
