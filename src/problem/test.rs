//! [`Test`]: where one test's data comes from, and how it is judged and shown.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;

use super::{Command, Program};
use crate::check::Matcher;
use crate::digest;
use crate::judge::{Exit, Prompts};
use crate::language::sources::SourceFile;
use crate::score::CreditRule;

#[derive(Clone, Debug, Serialize)]
pub struct Test {
    pub name: String,
    pub input: Origin,
    /// Without one, the first reference's output is taken; without that too, an empty file.
    #[serde(serialize_with = "digest::by_content_if_any")]
    pub answer: Option<PathBuf>,
    /// Its scoring group, or else its folder.
    pub group: String,
    /// Whether feedback may show its data.
    pub visible: bool,
    pub matcher: Matcher,
    pub exit: Exit,
    /// In place of the problem's.
    pub prompts: Option<Prompts>,
    pub credit: CreditRule,
    /// In place of the problem's.
    pub wall_limit: Option<Duration>,
    /// The arguments of the submission.
    pub args: Vec<String>,
    pub checker_args: Vec<String>,
    /// The arguments of each of the problem's validators, in order. A validator past the end of the list gets none.
    pub validator_args: Vec<Vec<String>>,
    /// Put into the submission's working folder.
    pub files: Vec<SourceFile>,
    pub command: Option<Box<Command>>,
}

#[derive(Clone, Debug, Serialize)]
pub enum Origin {
    File(#[serde(serialize_with = "digest::by_content")] PathBuf),
    Generated(Call),
    /// The manifest itself holds it.
    Written(String),
}

#[derive(Clone, Debug, Serialize)]
pub struct Call {
    pub program: Program,
    pub args: Vec<String>,
}

impl Call {
    /// The arguments of a search's input of this number.
    pub fn args_for(&self, size: u64, seed: u64, number: u64) -> Vec<String> {
        // Small enough for a generator that reads its seed into an int.
        let seed = seed.wrapping_mul(1_000_003).wrapping_add(number) % (1 << 31);
        let fill =
            |arg: &String| arg.replace("{size}", &size.to_string()).replace("{seed}", &seed.to_string());
        self.args.iter().map(fill).collect()
    }
}

impl Test {
    pub(super) fn new(name: String, input: Origin, answer: Option<PathBuf>) -> Self {
        Self {
            group: name.rsplit_once('/').map_or("", |(folder, _)| folder).into(),
            visible: is_sample(&name),
            name,
            input,
            answer,
            matcher: Matcher::default(),
            exit: Exit::Zero,
            prompts: None,
            credit: CreditRule::PassFail,
            wall_limit: None,
            args: Vec::new(),
            checker_args: Vec::new(),
            validator_args: Vec::new(),
            files: Vec::new(),
            command: None,
        }
    }

    pub(super) fn input_file(&self) -> Option<&Path> {
        match &self.input {
            Origin::File(path) => Some(path),
            Origin::Generated(_) | Origin::Written(_) => None,
        }
    }

    pub(super) fn answer_files(&self) -> impl Iterator<Item = &Path> {
        self.answer
            .as_deref()
            .into_iter()
            .chain(self.command.iter().flat_map(|command| command.answer_files()))
    }

    /// Whether it has only an input, an answer and perhaps some files, wherever those are written.
    pub fn is_plain(&self) -> bool {
        let Some(command) = &self.command else { return true };
        let gives_more = !self.args.is_empty() || command.shell.is_some();
        let judges_otherwise =
            command.stderr.is_some() || !command.expected_files.is_empty() || command.has_own_checker;
        self.has_input() && !gives_more && !judges_otherwise && !command.ignores_stdout
    }

    pub fn has_input(&self) -> bool {
        !matches!(&self.input, Origin::Written(text) if text.is_empty())
    }

    /// Whether nothing says what it should print, or what should be in a file that it must write.
    pub fn lacks_any_answer(&self) -> bool {
        let mut files = self.command.iter().flat_map(|command| &command.expected_files);
        self.lacks_answer() || files.any(|(_, answer)| answer.is_none())
    }

    /// Whether standard output is judged, though nothing says what it should be.
    pub fn lacks_answer(&self) -> bool {
        let is_settled = |command: &Command| command.stdout.is_some() || command.ignores_stdout;
        self.answer.is_none() && !self.command.as_deref().is_some_and(is_settled)
    }
}

/// Under `sample/`, or named `sample*`; but never under a folder that says that it is secret.
pub(super) fn is_sample(test: &str) -> bool {
    let test = test.to_lowercase();
    let (folders, name) = test.rsplit_once('/').unwrap_or(("", &test));
    let is_under = |names: &str| folders.split('/').any(|folder| crate::text::is_among(folder, names));
    (name.starts_with("sample") || is_under("sample samples")) && !is_under("secret hidden private")
}
