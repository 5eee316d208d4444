//! [`Member`]: one student of a roster.

use crate::text::id_and_name;

#[derive(Clone, Default, PartialEq)]
pub struct Member {
    /// The student number; empty if the list has none.
    pub id: String,
    pub site_id: String,
    pub logins: Vec<String>,
    pub email: String,
    pub name: String,
    /// The cells that name their groups.
    pub groups: Vec<String>,
    /// Their index in the sheet's rows.
    pub row: usize,
}

impl Member {
    /// What they are called in reports.
    pub fn best_id(&self) -> &str {
        let ids = [&self.id, &self.site_id].into_iter().chain(&self.logins).chain([&self.email, &self.name]);
        ids.map(String::as_str).find(|id| !id.is_empty()).unwrap_or_default()
    }

    /// For messages to the teacher.
    pub fn label(&self) -> String {
        id_and_name(self.best_id(), &self.name)
    }
}
