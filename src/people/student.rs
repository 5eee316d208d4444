//! [`Student`]: someone as a report knows them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Ids, Site};
use crate::notice::{Name, Notice};
use crate::text::id_and_name;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Student {
    /// The roster's id, else the course site's, else the name of the folder or file.
    pub id: String,
    /// As the roster or the download gives it. It may be empty.
    #[serde(default)]
    pub name: String,
    /// As the roster or the download gives it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub email: Option<String>,
    /// The course site's id, by which a gradebook for upload is filled in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub site_id: Option<String>,
    /// The course site that `site_id` is from. Reports of version 1.0 lack it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub site: Option<Site>,
    /// Handed something in, but is not on the roster.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stranger: bool,
}

impl Student {
    pub fn label(&self) -> String {
        id_and_name(&self.id, &self.name)
    }

    pub fn notice(&self, name: Name, text: impl Into<String>) -> Notice {
        Notice::new(name, text).about(&self.id, &self.name)
    }

    pub fn ids<'a>(students: impl Iterator<Item = &'a Self> + Clone) -> Ids<'a> {
        Ids::with_emails(students.map(|student| (student.id.as_str(), student.email.as_deref())))
    }
}
