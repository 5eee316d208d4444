//! [`Hint`]: advice drawn from how a program failed. None quotes a test or an output, so that a student
//! may see it even when the test is hidden. The names in a hint come from the student's own files.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::notice::{Name, Notice};
use crate::sandbox::Refusal;
use crate::text::list;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hint {
    ExtraOutput,
    TakenForPrompt,
    LetterCase,
    Accents,
    Precision,
    Spacing,
    Overflow,
    StoppedAfterCase(u64),
    StoppedEarly,
    Flush,
    WriteFile(String),
    ReadsFile(String),
    FileNotFound {
        name: String,
        present: Vec<String>,
    },
    /// The output is right. Where the reason for the status is known, one of the next four stands in for this.
    ExitStatus,
    ReturnZero,
    VoidMain,
    WaitsForKey(Place),
    ReadsPastEnd,
    MissingReturn(Place),
    Uninitialised(String, Place),
    WindowsOnly(String),
    WindowsFormat(Place),
    Gets,
    SecondScanner(Place),
    StaticReader(String, Place),
    Python2,
    WorkOnImport(Place),
    SyntaxError(Place),
    OutOfInput(Place),
    EqualsEverything,
    MissingModule(String),
    Refused(Refusal),
    /// The kind of what the memory check found, in words.
    Finding(String, Option<Place>),
}

/// A line of a student's source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "SourceLine")]
pub struct Place {
    /// The file's path within the program.
    pub file: String,
    /// From 1.
    pub line: usize,
}

/// What a linter says of a line of a student's source.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, derive_more::Display,
)]
#[display("{file}:{line}: {message} [{rule}]")]
pub struct LintFinding {
    /// The file's path within the program.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// The linter's name for the rule.
    pub rule: String,
    /// The linter's words.
    pub message: String,
}

impl Hint {
    /// Its words without its place, as they are for any student with the same mistake.
    #[rustfmt::skip]
    pub fn in_general(&self) -> String {
        match self {
            Self::ExtraOutput => "Print only the answer: your output has other text besides it. If that is a prompt or a debugging line, remove it or send it to standard error.".into(),
            Self::TakenForPrompt => "The last text that your program printed has no line break, and the program then waited for input, so that text was taken for a prompt. If it is your answer, end it with a line break.".into(),
            Self::LetterCase => "Your output is right except for letter case; copy the capital and small letters from the statement.".into(),
            Self::Accents => "Your output looks right, but an accent is stored differently: as a combining mark after its letter on one side, and as part of the letter on the other. Copy the word from the sample.".into(),
            Self::Precision => "Your numbers are right except for precision; check how many decimals to print, and use double rather than float.".into(),
            Self::Spacing => "Your values are right, but the spacing is not; compare your spaces and line breaks with the sample's.".into(),
            Self::Overflow => "This looks like integer overflow: the result does not fit in 32 bits, so use a 64-bit type such as long long.".into(),
            Self::StoppedAfterCase(case) => format!("Your program stopped after case {case}, and was right until then; make it handle every case in the input."),
            Self::StoppedEarly => "Your program stopped early, and was right until then; make it handle all of the input.".into(),
            Self::Flush => "Your program and the judge waited for each other; flush standard output after each line that you print.".into(),
            Self::WriteFile(name) => format!("Write your answer to the file {name}, not to standard output."),
            Self::ReadsFile(name) => format!("Read from standard input: your program opens the file {name}, which does not hold the test when it is graded."),
            Self::FileNotFound { name, present } => {
                let held = if present.is_empty() { "none".into() } else { list(present, 8) };
                format!("The file {name} was not found. Your program runs in a folder that holds the data files which you handed in and name exactly, at their paths from your source: {held}. Letter case counts, and folders are separated by /.")
            }
            Self::ExitStatus => "Your output is right, but the program then ends with an error or a non-zero exit status; it must end normally.".into(),
            Self::ReturnZero => "Your output is right, but the program ends with a non-zero exit status; return 0 from main.".into(),
            Self::VoidMain => "`void main` gives the program no proper exit status; write `int main`, and return 0.".into(),
            Self::WaitsForKey(_) => "Your last `input()` waits for a key, but nobody is at the keyboard when it is graded; remove it.".into(),
            Self::ReadsPastEnd => "Your output is right, but the program then fails by reading past the end of the input; stop reading there.".into(),
            Self::MissingReturn(_) => "The compiler warns that a function can end without a `return`, which can make a program crash or loop; return a value, or make the function `void`.".into(),
            Self::Uninitialised(name, _) => format!("The compiler warns that `{name}` may be used uninitialised, that is, before it has a value; give it one where it is declared."),
            Self::WindowsOnly(name) => format!("`{name}` exists only on Windows, and programs are graded on Linux; remove it, or use what the standard library has instead."),
            Self::WindowsFormat(_) => "`%I64d` works only on Windows, and programs are graded on Linux; write `%lld`.".into(),
            Self::Gets => "`gets` has been removed from the language; use `fgets` or `std::getline`.".into(),
            Self::SecondScanner(_) => "The first Scanner on System.in reads ahead, which leaves nothing for a second Scanner; make one and use it everywhere.".into(),
            Self::StaticReader(name, _) => format!("`{name}` is static, so it goes on reading the first test's input when a later test gives a new `System.in`; make the reader in your method or constructor instead."),
            Self::Finding(kind, _) => format!("The memory check found {kind}."),
            Self::WorkOnImport(_) => "The tests import your file, and the code at its top level fails then; put any `input()` or other work of its own under `if __name__ == \"__main__\":`.".into(),
            Self::SyntaxError(_) => "One of your files has a syntax error, so every test that uses it fails.".into(),
            Self::OutOfInput(_) => "Your program asked for more input than the test gives; read only what the task says, and do not wait for a key at the end.".into(),
            Self::EqualsEverything => "One of your objects says that it is equal to everything, so no test that compares it can pass; make its test of equality look at the other object.".into(),
            Self::Python2 => "This looks like Python 2, and programs are graded with Python 3; write `print(...)`, `input()` for `raw_input()`, and `range` for `xrange`.".into(),
            Self::MissingModule(name) => format!("The module `{name}` is not among your files, and is not installed where programs are graded; hand it in if it is yours, or else ask your teacher."),
            Self::Refused(refusal) => {
                let advice = match refusal {
                    Refusal::ProgramFolder => "Write files in the current folder instead.",
                    _ => "That may be why it failed, through no fault of yours; your teacher has been warned.",
                };
                format!("The grader's sandbox refused your program {}. {advice}", refused(*refusal))
            }
        }
    }

    pub fn place(&self) -> Option<Place> {
        self.clone().place_mut().cloned()
    }

    pub fn place_mut(&mut self) -> Option<&mut Place> {
        match self {
            Self::WaitsForKey(place)
            | Self::MissingReturn(place)
            | Self::Uninitialised(_, place)
            | Self::WindowsFormat(place)
            | Self::SecondScanner(place)
            | Self::StaticReader(_, place)
            | Self::SyntaxError(place)
            | Self::OutOfInput(place)
            | Self::WorkOnImport(place) => Some(place),
            Self::Finding(_, place) => place.as_mut(),
            _ => None,
        }
    }

    /// What the teacher must know, where the failure may not be the student's fault.
    pub fn notice(&self) -> Option<Notice> {
        match self {
            Self::MissingModule(name) => {
                let text = format!(
                    "some programs fail because the module `{name}` is not installed; if the course allows it, install it \
                 and grade again (for Python, with its virtual environment active)"
                );
                Some(Notice::new(Name::MissingModule, text))
            }
            Self::ExtraOutput => {
                let text = "some programs print other text besides the right answer; if they may prompt for their \
                    input, set `prompts = \"ignore\"` in problem.toml, or `\"ignore_all\"` to allow whole lines too";
                Some(Notice::new(Name::ExtraOutput, text))
            }
            Self::Refused(refusal) => {
                let advice = match refusal {
                    Refusal::SharedMemory | Refusal::TemporaryFolder | Refusal::NamedSocket => {
                        "grade them again where `--sandbox namespaces` works"
                    }
                    _ => "mark them by hand if the course allows it",
                };
                let what = refused(*refusal);
                let text = format!(
                    "the sandbox refused {what} to some programs that failed and may be right; {advice}"
                );
                Some(Notice::new(Name::SandboxRefused, text))
            }
            _ => None,
        }
    }
}

pub fn refused(refusal: Refusal) -> &'static str {
    match refusal {
        Refusal::Network => "a network socket",
        Refusal::KernelIpc => "System V IPC or a message queue",
        Refusal::ProgramFolder => "a new file beside the source",
        Refusal::TemporaryFolder => "a file in /tmp",
        Refusal::NamedSocket => "a named socket (which Python's multiprocessing may need)",
        Refusal::SharedMemory => "shared memory in /dev/shm (which process pools and named semaphores need)",
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place() {
            Some(Place { file, line }) => write!(f, "{} See line {line} of {file}.", self.in_general()),
            None => f.write_str(&self.in_general()),
        }
    }
}
