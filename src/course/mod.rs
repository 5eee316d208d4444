//! [`Course`]: what `grader.toml` says, and the teacher's sheets of marks and dates.

mod assignment;
mod dates;
mod late;
pub mod layout;
pub mod overrides;
mod terms;
pub mod time;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

pub use self::assignment::Assignment;
use self::assignment::{AssignmentSettings, Defaults, in_file_order};
pub use self::dates::DatesSheet;
pub use self::late::LatePolicy;
use self::late::LateSettings;
pub use self::layout::Layout;
pub use self::overrides::{MarksSheet, Override};
pub use self::terms::{AttemptRule, ManualPart, Terms};
use self::time::Zone;
use crate::encoding::Encoding;
use crate::language::{Author, Definition, Languages};
use crate::settings::{Diagnostics, SettingsFile};
use crate::text::list;

/// It lies in the working directory.
pub const COURSE_FILE: &str = "grader.toml";

/// Settings for a whole course.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CourseSettings {
    /// The class list, as CSV, xlsx, ods or a course site's export.
    roster: Option<PathBuf>,
    /// The encoding of files that are not Unicode, such as "big5". Without it, that is guessed for each file.
    #[schemars(with = "Option<String>")]
    encoding: Option<Encoding>,
    /// Of deadlines and other times that name no zone, such as "Europe/Lisbon". By default, the machine's.
    #[schemars(with = "Option<String>")]
    timezone: Option<Zone>,
    late: Option<LateSettings>,
    /// By name, in the order of the gradebook's columns.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, AssignmentSettings>")]
    assignment: BTreeMap<Spanned<String>, AssignmentSettings>,
    /// New languages, and changes to the built-in ones, by id.
    #[serde(default)]
    language: BTreeMap<String, Definition>,
}

pub struct Course {
    pub languages: Languages,
    pub encoding: Option<Encoding>,
    pub roster: Option<PathBuf>,
    /// Whether there is a `[late]` for the whole course.
    pub has_late_policy: bool,
    pub assignments: Vec<Assignment>,
}

impl Course {
    /// An `encoding` from the command line wins over the file's.
    pub fn read(encoding: Option<Encoding>) -> Result<Self> {
        let (languages, assignments) = (Languages::built_in(), Vec::new());
        let mut course = Self { languages, encoding, roster: None, has_late_policy: false, assignments };
        if !Path::new(COURSE_FILE).exists() {
            return Ok(course);
        }
        let (file, mut mistakes) =
            (SettingsFile::read(COURSE_FILE.as_ref(), encoding)?, Diagnostics::default());
        if let Some(settings) = file.parse::<CourseSettings>(&mut mistakes) {
            course.encoding = encoding.or(settings.encoding);
            course.languages.extend(settings.language, Author::User, &file, &mut mistakes);
            course.roster.clone_from(&settings.roster);
            course.has_late_policy = settings.late.is_some();

            let mut late = settings.late.unwrap_or_default();
            if let Err(why) = late.policy() {
                mistakes.0.push(file.mistake(&["late"], why, "change one of the two"));
                late = LateSettings::default();
            }
            let timezone = settings.timezone.or_else(Zone::of_machine);
            let defaults = Defaults { roster: settings.roster, timezone, late };
            let resolve =
                |(name, own): (_, AssignmentSettings)| own.resolve(name, &defaults, &file, &mut mistakes);
            course.assignments = in_file_order(settings.assignment).map(resolve).collect();
        }
        mistakes.into_result().map(|()| course)
    }

    pub fn assignment(&self, name: &str) -> Result<&Assignment> {
        let names = || self.assignments.iter().map(Assignment::name);
        self.assignments.iter().find(|own| own.name() == name).ok_or_else(|| match names().len() {
            0 => anyhow!("there is no [assignment.{name}] in {COURSE_FILE} in this folder"),
            _ => anyhow!("{COURSE_FILE} has no assignment `{name}`; it has {}", list(names(), 20)),
        })
    }
}
