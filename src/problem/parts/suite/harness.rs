//! [`Harness`]: the teacher's side of a suite.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::language::sources::SourceFile;
use crate::language::{Language, Languages, commands_in};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, derive_more::Display)]
#[serde(rename_all = "lowercase")]
#[display(rename_all = "lowercase")]
pub enum Framework {
    Unittest,
    Pytest,
    /// Versions 4 and 5.
    Junit,
    /// A shell line that writes JUnit XML.
    Command,
}

#[derive(Clone, Debug, Serialize)]
pub struct Harness {
    pub framework: Framework,
    /// They are laid over the student's files.
    pub files: Vec<SourceFile>,
    /// The names of those in which Python's frameworks look for cases.
    pub test_files: Vec<String>,
    /// The other Python files of its folders, which are searched only if they define tests.
    pub other_scripts: Vec<String>,
    /// What goes on Python's path.
    pub import_paths: Vec<String>,
    /// Like a toolchain, they may differ between machines.
    #[serde(skip)]
    pub jars: Vec<PathBuf>,
    /// The shell line of a `command`.
    pub run: String,
    /// The line that runs one case, if there is one.
    pub run_case: String,
    /// The student's files that the tests ask for, or in Java the types with their packages.
    pub asked_for: Vec<String>,
    /// The names of the reference's files, without their folders. They are digests, since a handout stores them.
    pub references_files: Vec<String>,
    /// The Java types that the teacher's files declare, in which JUnit looks for cases.
    pub types: Vec<String>,
    /// The framework's language, or the tools that `run` calls.
    #[serde(skip)]
    pub tools: Vec<Language>,
}

impl Framework {
    pub fn is_pythons(self) -> bool {
        matches!(self, Self::Unittest | Self::Pytest)
    }

    /// Whether its tests can call a program in this language.
    pub fn takes(self, language: &Language) -> bool {
        match self {
            Self::Unittest | Self::Pytest => language.is_python(),
            Self::Junit => language.is_java(),
            Self::Command => true,
        }
    }

    /// What it needs to run. Python is the reference's, which may be PyPy.
    pub fn tools(self, run: &str, reference: Option<&Language>, languages: &Languages) -> Vec<Language> {
        if self == Self::Command {
            return commands_in(run).iter().filter_map(|name| languages.providing(name)).collect();
        }
        let usual = languages.get(if self == Self::Junit { "java" } else { "python" });
        reference.filter(|language| self.takes(language)).or(usual).cloned().into_iter().collect()
    }
}

impl Harness {
    /// One without files, which knows nothing of the reference yet.
    pub(super) fn new(framework: Framework, run: String, run_case: String) -> Self {
        Self {
            framework,
            files: Vec::new(),
            test_files: Vec::new(),
            other_scripts: Vec::new(),
            import_paths: Vec::new(),
            jars: Vec::new(),
            run,
            run_case,
            asked_for: Vec::new(),
            references_files: Vec::new(),
            types: Vec::new(),
            tools: Vec::new(),
        }
    }

    /// Whether the teacher has a file at this path, or one that is in its way.
    pub(super) fn covers(&self, name: &str) -> bool {
        self.files.iter().any(|file| crate::files::collide(&file.name, name))
    }
}
