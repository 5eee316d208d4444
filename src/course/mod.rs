//! [`Course`]: what `grader.toml` says, and the teacher's sheets of marks and dates.

mod assignment;
mod dates;
mod entry;
mod joined_sheets;
mod late;
pub mod layout;
pub mod marks_sheet;
mod terms;
pub mod time;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, de};
use toml::Spanned;

pub use self::assignment::{Assignment, MARKING_FOLDER};
use self::assignment::{AssignmentSettings, Defaults, in_file_order};
pub use self::dates::DatesSheet;
pub use self::entry::Entry;
pub use self::joined_sheets::join_sheets;
use self::late::LateSettings;
pub use self::late::{Days, Delay};
pub use self::layout::Layout;
pub use self::marks_sheet::MarksSheet;
pub use self::terms::{AttemptRule, Dates, ManualPart, Terms};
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
    #[serde(default, deserialize_with = "zone")]
    #[schemars(with = "Option<String>")]
    timezone: Option<Zone>,
    late: Option<LateSettings>,
    #[serde(default)]
    gradebook: GradebookSettings,
    /// By name, in the order of the gradebook's columns.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, AssignmentSettings>")]
    assignment: BTreeMap<Spanned<String>, AssignmentSettings>,
    /// New languages, and changes to the built-in ones, by id.
    #[serde(default)]
    language: BTreeMap<String, Definition>,
}

/// How the assignments add up.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct GradebookSettings {
    /// So many assignments are left out of each student's total: those whose absence raises it most.
    #[serde(default)]
    drop_lowest: usize,
}

fn zone<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Zone>, D::Error> {
    Zone::stated(&String::deserialize(deserializer)?).map(Some).map_err(de::Error::custom)
}

#[derive(Clone)]
pub struct Course {
    /// It is empty for the working directory. The paths here start with it.
    pub folder: PathBuf,
    pub languages: Languages,
    pub encoding: Option<Encoding>,
    pub roster: Option<PathBuf>,
    /// Whether there is a `[late]` for the whole course.
    pub has_late_policy: bool,
    pub free_days: u32,
    pub drop_lowest: usize,
    pub assignments: Vec<Assignment>,
}

impl Course {
    /// An `encoding` from the command line wins over the file's.
    pub fn read(encoding: Option<Encoding>) -> Result<Self> {
        Self::read_in(Path::new(""), encoding)
    }

    /// As if there were no course file.
    pub fn plain(folder: &Path, encoding: Option<Encoding>) -> Self {
        Self {
            folder: folder.into(),
            languages: Languages::built_in(),
            encoding,
            roster: None,
            has_late_policy: false,
            free_days: 0,
            drop_lowest: 0,
            assignments: Vec::new(),
        }
    }

    pub fn read_in(folder: &Path, encoding: Option<Encoding>) -> Result<Self> {
        let mut course = Self::plain(folder, encoding);
        let path = folder.join(COURSE_FILE);
        if !path.exists() {
            return Ok(course);
        }
        let file = SettingsFile::read(&path, encoding)?;
        let mut mistakes = Diagnostics::default();
        if let Some(settings) = file.parse::<CourseSettings>(&mut mistakes) {
            course.encoding = encoding.or(settings.encoding);
            course.languages.extend(settings.language, Author::User, &file, &mut mistakes);
            course.roster = settings.roster.map(|path| folder.join(path));
            course.drop_lowest = settings.gradebook.drop_lowest;
            course.has_late_policy = settings.late.is_some();

            let mut late = settings.late.unwrap_or_default();
            if let Err(why) = late.policy() {
                mistakes.0.push(file.mistake(&["late"], why, "change one of the two"));
                late = LateSettings::default();
            }
            course.free_days = late.free_days.unwrap_or(0);
            let timezone = settings.timezone.or_else(Zone::of_machine);
            let defaults = Defaults { folder, roster: course.roster.clone(), timezone, late };
            let resolve =
                |(name, own): (_, AssignmentSettings)| own.resolve(name, &defaults, &file, &mut mistakes);
            course.assignments = in_file_order(settings.assignment).map(resolve).collect();
        }
        mistakes.into_result().map(|()| course)
    }

    /// Those without a deadline come last, and those with the same one are in the file's order.
    pub fn by_deadline(&self) -> Vec<&Assignment> {
        let due = |own: &&Assignment| own.terms.due.map_or(i64::MAX, |due| own.terms.timezone.second_of(due));
        self.assignments.iter().sorted_by_key(due).collect()
    }

    pub fn assignment(&self, name: &str) -> Result<&Assignment> {
        let names = || self.assignments.iter().map(Assignment::name);
        self.assignments.iter().find(|own| own.name() == name).ok_or_else(|| match names().len() {
            0 => anyhow!("there is no [assignment.{name}] in {COURSE_FILE} in this folder"),
            _ => anyhow!("{COURSE_FILE} has no assignment `{name}`; it has {}", list(names(), 20)),
        })
    }
}
