//! [`Course`]: the settings in `grader.toml`, which hold for every problem.

pub mod overrides;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;

pub use self::overrides::Override;
use crate::encoding::Encoding;
use crate::language::{Author, Definition, Languages};
use crate::settings::{Diagnostics, SettingsFile};

/// It lies in the working directory.
pub const COURSE_FILE: &str = "grader.toml";

/// Settings for a whole course.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CourseSettings {
    /// The encoding of files that are not Unicode, such as "big5". Without it, that is guessed for each file.
    #[schemars(with = "Option<String>")]
    encoding: Option<Encoding>,
    /// New languages, and changes to the built-in ones, by id.
    #[serde(default)]
    language: BTreeMap<String, Definition>,
}

pub struct Course {
    pub languages: Languages,
    pub encoding: Option<Encoding>,
}

impl Course {
    /// An `encoding` from the command line wins over the file's.
    pub fn read(encoding: Option<Encoding>) -> Result<Self> {
        let mut course = Self { languages: Languages::built_in(), encoding };
        if !Path::new(COURSE_FILE).exists() {
            return Ok(course);
        }
        let (file, mut mistakes) =
            (SettingsFile::read(COURSE_FILE.as_ref(), encoding)?, Diagnostics::default());
        if let Some(settings) = file.parse::<CourseSettings>(&mut mistakes) {
            course.encoding = encoding.or(settings.encoding);
            course.languages.extend(settings.language, Author::User, &file, &mut mistakes);
        }
        mistakes.into_result().map(|()| course)
    }
}
