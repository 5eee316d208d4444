//! [`Assignment`]: one `[assignment.NAME]` table, with what it takes from the course filled in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};
use toml::Spanned;

use super::late::LateSettings;
use super::layout::Layout;
use super::terms::{AttemptRule, ManualPart, Terms};
use super::time::{Time, Written, Zone};
use crate::digest::Digest;
use crate::settings::{Diagnostics, SettingsFile, Texts};
use crate::text::is_among;

/// It has a folder for each assignment.
pub const MARKING_FOLDER: &str = "marking";
/// The columns that a table of marks always has.
const COLUMNS: &str = "student name total late days_late";
/// What other commands write into `report/`.
const FOLDERS: &str = "export feedback verify limits stress merge similar";

#[derive(Clone, Serialize, Deserialize)]
pub struct Assignment {
    pub problems: Vec<PathBuf>,
    pub submissions: Vec<PathBuf>,
    pub layout: Option<Layout>,
    pub roster: Option<PathBuf>,
    pub dates: Option<PathBuf>,
    pub marks: Vec<PathBuf>,
    pub weight: f64,
    /// The course's.
    folder: PathBuf,
    /// Without what the sheets add.
    pub terms: Terms,
}

/// One assignment. Paths start at the course's folder.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AssignmentSettings {
    /// Problems, or folders of them. By default, `problems`.
    problems: Option<Texts>,
    /// A folder or a course site's download, or several. By default, `submissions`.
    submissions: Option<Texts>,
    /// Which of a student's attempts counts. By default, the latest.
    #[serde(default)]
    attempt: AttemptRule,
    /// How each path in the download begins, with {id}, {name}, {email}, {attempt}, {problem} and *.
    #[schemars(with = "Option<String>")]
    layout: Option<Layout>,
    /// In place of the course's class list.
    roster: Option<PathBuf>,
    /// The deadline, such as 2026-10-05T23:59:00. A day alone lasts until it is over.
    #[serde(default, deserialize_with = "deadline")]
    #[schemars(with = "Option<String>")]
    due: Option<Time>,
    /// A sheet of `student,due,submitted`: extensions, and times that the download lacks.
    dates: Option<PathBuf>,
    /// The parts that are marked by hand, each with its points.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, f64>")]
    manual: BTreeMap<Spanned<String>, f64>,
    /// A sheet of `student,problem,score,adjust,note`, or several. An empty one is written where there is none.
    marks: Option<Texts>,
    /// Its share of the gradebook's total, against the other assignments' weights. By default, 1.
    weight: Option<f64>,
    /// Changes to the course's `[late]`.
    #[serde(default)]
    late: LateSettings,
}

/// What the top of the course file says for every assignment.
pub struct Defaults<'a> {
    /// The course's.
    pub folder: &'a Path,
    pub roster: Option<PathBuf>,
    /// `None` if neither the file nor the machine names one.
    pub timezone: Option<Zone>,
    pub late: LateSettings,
}

impl Assignment {
    pub fn name(&self) -> &str {
        &self.terms.name
    }

    pub fn report_folder(&self) -> PathBuf {
        self.folder.join("report").join(self.name())
    }

    pub fn marking_folder(&self) -> PathBuf {
        self.folder.join(MARKING_FOLDER).join(self.name())
    }
}

impl AssignmentSettings {
    pub fn resolve(
        self,
        name: String,
        defaults: &Defaults,
        file: &SettingsFile,
        mistakes: &mut Diagnostics,
    ) -> Assignment {
        let mut refuse = |keys: &[&str], message: &str, help: &str| {
            mistakes.0.push(file.mistake(&[&["assignment", &name], keys].concat(), message, help));
        };
        let is_taken = is_among(&name.to_lowercase(), COLUMNS) || is_among(&name, FOLDERS);
        if is_taken || name.is_empty() || name.starts_with('.') || name.contains(['/', '\0']) {
            let help = "the name is used for a folder in report/ and a column of the gradebook; choose one such as hw1";
            refuse(&[], &format!("an assignment cannot be called `{name}`"), help);
        }
        let problems = self.problems.map_or(vec!["problems".into()], Texts::into_list);
        if problems.is_empty() {
            refuse(&["problems"], "it has no problems", "name one, as in [\"problems/fire\"]");
        }
        let submissions = self.submissions.map_or(vec!["submissions".into()], Texts::into_list);
        if submissions.is_empty() {
            refuse(&["submissions"], "it has no submissions", "name a folder or a download");
        }
        let weight = self.weight.unwrap_or(1.0);
        if !(0.0..1e9).contains(&weight) {
            refuse(&["weight"], "the weight is out of range", "write a number from 0 up");
        }
        let mut manual = Vec::<ManualPart>::new();
        for (id, max_score) in in_file_order(self.manual) {
            let key = id.to_lowercase();
            if key.is_empty()
                || is_among(&key, COLUMNS)
                || manual.iter().any(|part| part.id.to_lowercase() == key)
            {
                refuse(
                    &["manual", &id],
                    &format!("grades.csv already has a column `{id}`"),
                    "rename the part",
                );
            } else if !(0.01..1e9).contains(&max_score) {
                refuse(&["manual", &id], "the part's points are out of range", "write a number above 0");
            }
            manual.push(ManualPart { id, max_score: crate::units::rounded(max_score) });
        }
        if self.late.free_days.is_some() {
            refuse(
                &["late", "free_days"],
                "free days are for the whole term",
                "move the key to the course's [late]",
            );
        }
        let late = self.late.or(defaults.late).policy().unwrap_or_else(|why| {
            refuse(&["late"], why, "change the course's [late], or this assignment's `late`");
            Default::default()
        });
        if defaults.timezone.is_none() && (self.due.is_some() || self.dates.is_some()) {
            let help = "write `timezone = \"Europe/Lisbon\"`, or your own, at the top of the file";
            refuse(&["due"], "this machine does not name its time zone", help);
        }

        let due = self.due;
        let timezone = defaults.timezone.clone().unwrap_or_default();
        let settings = Digest::of(&(due, due.map(|_| &timezone), late, self.attempt, &manual)).to_string();
        let paths = |all: Vec<String>| all.iter().map(|path| defaults.folder.join(path)).unique().collect();
        Assignment {
            problems: paths(problems),
            submissions: paths(submissions),
            layout: self.layout,
            roster: self.roster.map(|path| defaults.folder.join(path)).or(defaults.roster.clone()),
            dates: self.dates.map(|path| defaults.folder.join(path)),
            marks: paths(self.marks.map_or(Vec::new(), Texts::into_list)),
            weight,
            folder: defaults.folder.into(),
            terms: Terms {
                name,
                timezone,
                due,
                late,
                attempt: self.attempt,
                manual,
                settings,
                ..Terms::default()
            },
        }
    }
}

/// Columns come in the order in which the teacher wrote them.
pub fn in_file_order<T>(table: BTreeMap<Spanned<String>, T>) -> impl Iterator<Item = (String, T)> {
    let mut entries = Vec::from_iter(table);
    entries.sort_by_key(|(key, _)| key.span().start);
    entries.into_iter().map(|(key, value)| (key.into_inner(), value))
}

/// TOML's own date, or one in quotes.
fn deadline<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Time>, D::Error> {
    let text = match toml::Value::deserialize(deserializer)? {
        toml::Value::String(text) => text,
        other => other.to_string(),
    };
    text.parse().map(|written: Written| Some(written.at_latest())).map_err(de::Error::custom)
}
