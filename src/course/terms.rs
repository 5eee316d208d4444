//! [`Terms`]: all that turns an assignment's scores into marks, apart from the teacher's own entries.
//! A report holds them, so that its marks can be worked out from it alone.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::late::{Days, Delay, LatePolicy};
use super::time::{Time, Zone};

/// The assignment, as it stood when the marks were last worked out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Terms {
    /// The assignment's name in `grader.toml`.
    pub name: String,
    /// The zone of the times that have no offset.
    #[schemars(with = "String")]
    pub timezone: Zone,
    /// The deadline. Null if there is none.
    #[schemars(with = "Option<String>")]
    pub due: Option<Time>,
    /// What lateness costs.
    pub late: LatePolicy,
    /// Which of a student's attempts counts.
    pub attempt: AttemptRule,
    /// The assignment's own manual parts. A notebook's are with its problem.
    pub manual: Vec<ManualPart>,
    /// The rows of the `dates` sheet, by student.
    pub dates: BTreeMap<String, Dates>,
    /// How many free days the earlier assignments could use, by student.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub days_late_before: BTreeMap<String, Days>,
    /// A digest of the assignment's settings in `grader.toml`.
    pub settings: String,
    /// A digest of each sheet of marks or dates, by its path.
    pub sheets: BTreeMap<String, String>,
}

/// Which of a student's attempts counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum AttemptRule {
    /// The latest that came before the cut-off.
    #[default]
    Latest,
    /// The one that earns most after the late penalty.
    Best,
}

/// A part that the teacher marks by hand.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ManualPart {
    /// What sheets and marks call it.
    pub id: String,
    /// The most that it can earn.
    pub max_score: f64,
}

impl ManualPart {
    pub fn is_called(&self, typed: &str) -> bool {
        self.id.eq_ignore_ascii_case(typed)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Dates {
    /// The student's own deadline.
    #[schemars(with = "Option<String>")]
    pub due: Option<Time>,
    /// When the attempt that counts was handed in.
    #[schemars(with = "Option<String>")]
    pub submitted: Option<Time>,
    /// When each attempt was, by its number.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[schemars(with = "BTreeMap<u32, String>")]
    pub attempts: BTreeMap<u32, Time>,
}

impl Terms {
    /// The teacher's sheet outranks an extension that the course site granted.
    pub fn extension(&self, student: &str, by_site: Option<Time>) -> Option<Time> {
        self.dates.get(student).and_then(|dates| dates.due).or(by_site)
    }

    pub fn time_of_attempt(&self, student: &str, attempt: Option<u32>) -> Option<Time> {
        self.dates.get(student)?.attempts.get(&attempt.unwrap_or(1)).copied()
    }

    /// When the attempt that counts was handed in.
    pub fn time_of(&self, student: &str, attempt: Option<u32>) -> Option<Time> {
        self.time_of_attempt(student, attempt).or(self.dates.get(student)?.submitted)
    }

    pub fn is_past_cutoff(&self, student: &str, by_site: Option<Time>, submitted: Time) -> bool {
        let due = self.extension(student, by_site).or(self.due);
        due.is_some_and(|due| self.late.delay(&self.timezone, due, submitted) == Delay::PastCutoff)
    }

    /// Without what it says of anybody else.
    pub fn for_students<'a>(&self, students: impl Iterator<Item = &'a str> + Clone) -> Self {
        let dates = students.clone().filter_map(|id| Some((id.to_owned(), self.dates.get(id)?.clone())));
        let days = students.filter_map(|id| Some((id.to_owned(), *self.days_late_before.get(id)?)));
        Self {
            name: self.name.clone(),
            timezone: self.timezone.clone(),
            manual: self.manual.clone(),
            dates: dates.collect(),
            days_late_before: days.collect(),
            settings: String::new(),
            sheets: BTreeMap::new(),
            ..*self
        }
    }

    /// What the earlier assignments have left the student.
    pub fn free_days_of(&self, student: &str) -> Days {
        self.days_late_before.get(student).copied().unwrap_or_default().taken_from(self.late.free_days)
    }
}
