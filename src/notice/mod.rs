//! [`Notice`]: something that the teacher should know, as a value with a name.
//!
//! A notice is about at most one student. Those that say the same become one [`Warning`] when they are drawn.

mod name;
mod notices;
mod warning;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::name::Name;
pub use self::notices::Notices;
pub use self::warning::Warning;

/// Something that the teacher should know. The manual's page on notices lists the names.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Notice {
    /// The kind of notice, such as `stale-rows`.
    #[schemars(with = "String")]
    pub name: Name,
    /// What happened and what to do, in words that are the same for every student.
    pub text: String,
    /// The id of the problem or manual part that it is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    /// The student's id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student: Option<String>,
    /// The student's name, if it is known.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub student_name: String,
    /// What differs from one student or occurrence to the next.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub detail: String,
    /// The file that it is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
    /// It follows from the marks, and so is made anew whenever they are worked out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_derived: bool,
}

/// A file, or a line in it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Place {
    /// The file's path or name.
    pub file: String,
    /// From 1. In a workbook it is the row.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
}

impl Notice {
    pub fn new(name: Name, text: impl Into<String>) -> Self {
        Self {
            name,
            text: text.into(),
            problem: None,
            student: None,
            student_name: String::new(),
            detail: String::new(),
            place: None,
            is_derived: false,
        }
    }

    /// The warning starts with the problem's id.
    pub fn in_problem(self, id: &str) -> Self {
        Self { problem: Some(id.into()), ..self }
    }

    /// The warning ends with the students. `name` may be empty.
    pub fn about(self, id: &str, name: &str) -> Self {
        Self { student: Some(id.into()), student_name: name.into(), ..self }
    }

    /// The warning gives it after the student. Without students, it ends with the first detail, as an example.
    pub fn with_detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    /// A place is for pages and scripts, and is no part of the warning.
    pub fn in_file(self, file: impl ToString) -> Self {
        Self { place: Some(Place { file: file.to_string(), line: None }), ..self }
    }

    pub fn at_line(self, file: impl ToString, line: usize) -> Self {
        Self { place: Some(Place { file: file.to_string(), line: Some(line) }), ..self }
    }
}
