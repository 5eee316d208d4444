//! [`Report::grade_command`]: the line that a message gives the teacher to paste.

use std::path::Path;

use itertools::Itertools;

use super::commands::quoted;
use super::model::Report;
use super::setup::Origin;

impl Report {
    /// The command that grades the rows of this origin again.
    pub fn grade_command(&self, origin: &Origin) -> String {
        let name = self.assignment.as_ref().map(|terms| terms.name.as_str());
        let mut words = Vec::from_iter(name.into_iter().flat_map(|name| ["-a".to_owned(), name.to_owned()]));
        let has_default_paths =
            name.is_none() && origin.problems == ["problems"] && origin.submissions == ["submissions"];
        words.extend(origin.arguments().into_iter().skip(if has_default_paths { 2 } else { 0 }));
        let mut add = |flag: &str, value: &str| words.extend([flag.to_owned(), value.to_owned()]);
        if let Some(setup) = &self.setup {
            if let Some(roster) = &setup.roster {
                add("--roster", roster);
            }
            if setup.out() != Path::new("report").join(name.unwrap_or_default()) {
                add("--out", &setup.out().to_string_lossy());
            }
            if name.is_some() {
                if let Some(sheet) = &setup.overrides
                    && !sheet.path.is_empty()
                {
                    add("--overrides", &sheet.path);
                }
            } else if setup.all_problems_of.is_none() {
                let rows = self.results.iter().filter(|row| row.origin == *origin);
                for id in rows.map(|row| &row.grading.problem).unique() {
                    add("--problem", id);
                }
            }
        }
        ["grader grade".to_owned()].into_iter().chain(words.iter().map(|word| quoted(word))).join(" ")
    }
}
