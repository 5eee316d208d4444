//! [`Command`]: what a test holds beyond an input and an answer.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use crate::check::Matcher;
use crate::digest;
use crate::judge::Shell;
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
