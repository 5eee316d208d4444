//! [`Command`]: what a test holds beyond an input and an answer, and the [`Exit`] that every test expects.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use serde::Serialize;

use crate::check::Matcher;
use crate::digest;
use crate::language::sources::SourceFile;

/// The test's arguments and input files are in the test itself, as a package's are.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Command {
    pub description: String,
    pub shell: Option<Shell>,
    /// The answer, where the manifest itself holds it.
    pub stdout: Option<String>,
    /// There is no answer, and nothing to make one.
    pub ignores_stdout: bool,
    pub stderr: Option<Text>,
    /// Each file that the program must write, with its answer. Without one, the reference's file is taken.
    pub expected_files: Vec<(String, Option<Text>)>,
    /// For standard error and those files.
    pub matcher: Matcher,
    /// The test's own matcher judges standard output, though the problem has a checker.
    pub has_own_checker: bool,
    /// Its files are never cleaned.
    pub keeps_bytes: bool,
    /// Files that belong to no test in particular. They go into the working folder too.
    pub shared_files: Arc<[SourceFile]>,
}

#[derive(Clone, Debug, Serialize)]
pub enum Text {
    Written(String),
    File(#[serde(serialize_with = "digest::by_content")] PathBuf),
}

/// A line for bash, in which the program is `./ID`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Shell {
    pub line: String,
    /// These two run in the line's shell, around it. What they print is not judged, nor is their status.
    pub before: String,
    pub after: String,
    /// Runs first, in a shell of its own and outside the limits.
    pub setup: String,
    /// An empty folder that the line may write in.
    pub folder: Option<String>,
}

/// The exit statuses that are right.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Exit {
    #[default]
    Zero,
    OneOf(Vec<i32>),
    Nonzero,
    Any,
}

impl Exit {
    pub fn one_of(statuses: Vec<i32>) -> Self {
        if statuses == [0] { Self::Zero } else { Self::OneOf(statuses) }
    }

    pub fn is_zero(&self) -> bool {
        *self == Self::Zero
    }

    pub fn accepts(&self, status: i32) -> bool {
        match self {
            Self::Zero => status == 0,
            Self::OneOf(_) => self.names(status),
            Self::Nonzero => status != 0,
            Self::Any => true,
        }
    }

    /// Whether it asks for this very number.
    pub fn names(&self, status: i32) -> bool {
        matches!(self, Self::OneOf(statuses) if statuses.contains(&status))
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Zero => f.write_str("exit status 0"),
            Self::OneOf(statuses) => write!(f, "exit status {}", statuses.iter().join(" or ")),
            Self::Nonzero => f.write_str("an exit status other than 0"),
            Self::Any => f.write_str("any exit status"),
        }
    }
}

impl Command {
    /// The files that hold its answers, apart from that for standard output.
    pub fn answer_files(&self) -> impl Iterator<Item = &Path> {
        let texts =
            self.stderr.iter().chain(self.expected_files.iter().filter_map(|(_, text)| text.as_ref()));
        texts.filter_map(|text| match text {
            Text::File(path) => Some(path.as_path()),
            Text::Written(_) => None,
        })
    }
}
