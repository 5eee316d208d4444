//! [`Case`]: one of the teacher's tests. Handouts store these.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// Its name, without the suite's.
    pub id: String,
    /// The cases of one question run together, where the outline has that question.
    pub question: String,
    /// Its points in the teacher's notebook.
    pub weight: f64,
    pub is_hidden: bool,
    /// Only the manifest hides it, so the students' notebook may hold its code.
    #[serde(skip)]
    pub is_hidden_by_manifest: bool,
    /// All of them must pass.
    pub checks: Vec<Check>,
    /// What students have of a hidden test cell. It runs in the case's place when hidden code must not.
    pub public_part: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum Check {
    Cell {
        text: String,
    },
    Doctest {
        text: String,
        message: Option<String>,
    },
    /// The function of this name, in a test file that has this text.
    Function {
        text: String,
        name: String,
    },
}

impl Check {
    pub fn text(&self) -> &str {
        match self {
            Self::Cell { text } | Self::Doctest { text, .. } | Self::Function { text, .. } => text,
        }
    }
}
