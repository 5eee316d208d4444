//! [`RunSpec`]: what to run and what to expect.
//!
//! A judgement depends on nothing but this value, the program and the machine. The cache hashes the
//! value whole, so a new field is part of the key by itself.

use std::num::NonZeroU64;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::exit::Exit;
use crate::check::Matcher;
use crate::data::Data;
use crate::language::Executable;
use crate::sandbox::Quota;
use crate::units::Size;

/// How much a program may write into its working folder.
pub const WORK_QUOTA: Quota = Quota::of(Size::mib(64));

#[derive(Clone, Copy, Serialize)]
pub struct RunSpec<'a> {
    pub test: &'a TestSpec,
    pub limits: Limits,
    pub checker: Option<&'a Executable>,
    pub interactor: Option<&'a Executable>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Limits {
    pub time: Duration,
    pub memory: Size,
    pub output: Size,
    /// Whether a run is stopped short of the output limit, once its output is far too long and cannot pass.
    pub stops_hopeless: bool,
    /// In place of the usual wall limit.
    pub own_wall: Option<WallLimit>,
    /// How many times the limit a run may go on for, if less than usual.
    pub overrun: Option<f64>,
}

/// A wall limit, with the time limit that it goes with. Whoever gets more CPU time gets more of this too.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct WallLimit {
    pub wall: Duration,
    pub time: Duration,
}

/// A test with all its data at hand. It is the same on every machine.
#[derive(Clone, Default, Serialize)]
pub struct TestSpec {
    pub invocation: Invocation,
    pub answer: Data,
    pub kind: Kind,
    pub expected: Expected,
}

/// What must be right besides the output.
#[derive(Clone, Default, Serialize)]
pub struct Expected {
    pub exit: Exit,
    /// Whether an uncaught exception may be what gives that status.
    pub allows_uncaught: bool,
    /// Whether a program at a terminal may end before every line was typed.
    pub allows_lines_left: bool,
    pub stderr: Option<Data>,
    /// By their paths in the working folder.
    pub files: Vec<(String, Data)>,
    /// For standard error and the files.
    pub matcher: Matcher,
}

/// How a test that is a command starts the program.
#[derive(Clone, Serialize)]
pub struct CommandLine {
    /// The program is `./PROGRAM`.
    pub program: String,
    pub shell: Option<Shell>,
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
    /// Set if `before` or `setup` may write the answers anew: their path in the working folder, without the extension.
    pub rewrites: Option<String>,
}

/// What the program is given, and where its output is taken from.
#[derive(Clone, Default, Serialize)]
pub struct Invocation {
    pub args: Vec<String>,
    pub input: Data,
    /// The file that holds the input, in place of standard input.
    pub input_file: Option<String>,
    /// The file that holds the output, in place of standard output.
    pub output_file: Option<String>,
    /// Put into the working folder under these names.
    pub files: Vec<(String, Data)>,
    pub command: Option<CommandLine>,
    /// If set, the input is typed at a terminal.
    pub prompts: Option<Prompts>,
}

/// What is left out of the output of a program that runs at a terminal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, derive_more::Display)]
#[serde(rename_all = "snake_case")]
#[display(rename_all = "snake_case")]
pub enum Prompts {
    /// The unfinished line that it had printed at each wait.
    Ignore,
    /// Also all that it printed before the last line was typed.
    IgnoreAll,
}

/// Who decides whether the program is right.
#[derive(Clone, Serialize)]
pub enum Kind {
    /// A built-in comparison of the output with the answer.
    Compared { matcher: Matcher, lines_per_case: Option<NonZeroU64> },
    /// The problem's checker, which reads the output.
    ByChecker(JuryCall),
    /// The problem's interactor, which talks to the program. A checker may then read what the interactor wrote.
    Interactive(JuryCall),
    /// Nobody looks at the output.
    Unread,
}

/// How a checker or interactor is called.
#[derive(Clone, Serialize)]
pub struct JuryCall {
    pub protocol: Protocol,
    pub args: Vec<String>,
    /// `None` for the default.
    pub time: Option<Duration>,
    /// How many more times it may ask for the program to be run.
    pub extra_passes: usize,
}

/// The convention by which a checker or interactor is called, and answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    Cms,
}

impl Default for Kind {
    fn default() -> Self {
        Self::Compared { matcher: Matcher::default(), lines_per_case: None }
    }
}

impl Limits {
    pub fn new(time: Duration, memory: Size, output: Size) -> Self {
        Self { time, memory, output, stops_hopeless: false, own_wall: None, overrun: None }
    }
}

impl Invocation {
    pub fn shell(&self) -> Option<&Shell> {
        self.command.as_ref()?.shell.as_ref()
    }
}

impl TestSpec {
    pub fn data(&self) -> impl Iterator<Item = &Data> {
        let Invocation { input, files, .. } = &self.invocation;
        let named = files.iter().chain(&self.expected.files).map(|(_, data)| data);
        [input, &self.answer].into_iter().chain(&self.expected.stderr).chain(named)
    }

    /// The paths in the working folder at which the student's own data files are left out. A file that was handed
    /// in must neither replace one that the test gives, nor pass for one that the program wrote.
    pub(super) fn reserved_paths(&self) -> Vec<String> {
        let Invocation { files, input_file, output_file, command, .. } = &self.invocation;
        let named = files.iter().chain(&self.expected.files).map(|(name, _)| name);
        let mut paths: Vec<_> = named.chain(input_file).chain(output_file).cloned().collect();
        paths.extend(command.iter().flat_map(CommandLine::paths));
        paths
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_was_handed_in_cannot_pass_for_the_input_or_the_output() {
        let mut test = TestSpec::default();
        test.invocation.input_file = Some("in.txt".into());
        test.invocation.output_file = Some("out.txt".into());
        test.expected.files.push(("log.txt".into(), Data::default()));
        assert_eq!(test.reserved_paths(), ["log.txt", "in.txt", "out.txt"]);
    }
}
