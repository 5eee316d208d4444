//! [`Setup`] and [`Origin`]: how a report and each of its rows were graded, so that they can be compared with today.

use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::course::Layout;
use crate::encoding::Encoding;

/// The paths and flags that a row was graded with. What is empty is the assignment's own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Origin {
    /// The paths of the problems.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<String>,
    /// The paths of the submissions.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub submissions: Vec<String>,
    /// What `--layout` gave.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub layout: Option<Layout>,
    /// What `--time-limit` gave.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_limit_ns: Option<u64>,
    /// What `--memory-limit` gave.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_limit_bytes: Option<u64>,
}

/// What holds for the whole report. A path that is not absolute starts at `folder`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Setup {
    /// Where the grader was run.
    pub folder: String,
    /// The folder that the report was written to.
    pub report: String,
    /// The paths and flags of the last run.
    pub origin: Origin,
    /// Present if a run took every problem that it found, so that a new one belongs to the report too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub all_problems_of: Option<Origin>,
    /// Present if a run took every student that it found, so that a new one belongs to the report too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub all_students_of: Option<Origin>,
    /// The assignment's own `submissions`, as they were when last graded.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub own_submissions: Vec<String>,
    /// The path that `--roster` gave.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roster: Option<String>,
    /// The marks sheet that `--overrides` gave.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overrides: Option<GivenSheet>,
    /// What `--encoding` gave.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub encoding: Option<Encoding>,
    /// The cache's folder. It may lie among the submissions, and is none of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cache: Option<String>,
}

/// The marks sheet that `--overrides` gave.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GivenSheet {
    /// Empty if it was no regular file.
    pub path: String,
    /// Of the file as it was last read.
    pub digest: String,
}

impl Origin {
    pub fn is_assignments(&self) -> bool {
        *self == Self::default()
    }

    /// Whether it is of submissions that the assignment once listed, and no longer does.
    pub fn is_former(&self) -> bool {
        self.problems.is_empty() && !self.submissions.is_empty()
    }

    /// As `grade` takes them.
    pub fn arguments(&self) -> Vec<String> {
        let mut arguments = self.problems.iter().chain(&self.submissions).cloned().collect_vec();
        let flags = [
            ("--layout", self.layout.as_ref().map(Layout::to_string)),
            ("--time-limit", self.time_limit_ns.map(|nanos| format!("{}s", nanos as f64 / 1e9))),
            (
                "--memory-limit",
                self.memory_limit_bytes.map(|bytes| format!("{}MiB", bytes as f64 / f64::from(1 << 20))),
            ),
        ];
        for (flag, value) in flags {
            arguments.extend(value.into_iter().flat_map(|value| [flag.to_owned(), value]));
        }
        arguments
    }
}

impl Setup {
    /// Records that the report is written to `place`, from the working directory unless it says otherwise.
    pub fn place_in(&mut self, place: &Path) -> io::Result<()> {
        self.report = place.canonicalize()?.to_string_lossy().into_owned();
        if self.folder.is_empty() {
            self.folder = std::env::current_dir()?.to_string_lossy().into_owned();
        }
        Ok(())
    }

    /// The report's folder as `--out` would name it.
    pub fn out(&self) -> &Path {
        let report = Path::new(&self.report);
        report.strip_prefix(&self.folder).unwrap_or(report)
    }

    /// Where its paths start, now that the report is in the canonical folder `place`. A course that was moved or
    /// copied took its report along.
    pub fn course_folder(&self, place: &Path) -> PathBuf {
        let out = self.out();
        let moved = place.ancestors().nth(out.components().count());
        match moved {
            Some(moved) if out.is_relative() && place.ends_with(out) => moved.into(),
            _ => self.folder.clone().into(),
        }
    }
}
