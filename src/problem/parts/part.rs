//! [`Part`]: one kind of check that a problem makes, as its manifest states it.

use serde::Serialize;
use serde_json::{Value, json};

use super::lint::{self, Lint};
use super::memcheck::{self, Memcheck};
use super::notebook::Notebook;
use super::sql::Sql;
use super::suite::Suite;
use crate::language::Language;
use crate::language::sources::SourceFile;

#[derive(Clone, Debug, Serialize)]
pub enum Part {
    /// The program is run on each of the problem's tests. Packages, validators and generators know of those too,
    /// so the problem itself holds them.
    Runs,
    Memcheck(Memcheck),
    Lint(Box<Lint>),
    Suite(Box<Suite>),
    Notebook(Box<Notebook>),
    Sql(Box<Sql>),
}

impl Part {
    /// The name of its group of items. The tests have groups and points of their own instead.
    pub fn name(&self) -> &str {
        match self {
            Self::Runs => "",
            Self::Memcheck(_) => memcheck::NAME,
            Self::Lint(_) => lint::NAME,
            Self::Suite(suite) => &suite.name,
            Self::Notebook(notebook) => &notebook.name,
            Self::Sql(sql) => &sql.name,
        }
    }

    pub fn points(&self) -> f64 {
        match self {
            Self::Runs => 0.0,
            Self::Memcheck(memcheck) => memcheck.points,
            Self::Lint(lint) => lint.points,
            Self::Suite(suite) => suite.points,
            Self::Notebook(notebook) => notebook.points,
            Self::Sql(sql) => sql.points,
        }
    }

    /// Gives a suite its share of the points that the manifest leaves.
    pub(super) fn set_points(&mut self, points: f64) {
        match self {
            Self::Runs | Self::Memcheck(_) | Self::Lint(_) => {}
            Self::Suite(suite) => suite.points = points,
            Self::Notebook(notebook) => notebook.points = points,
            Self::Sql(sql) => sql.points = points,
        }
    }

    /// Whether a `[[suite]]` states it. Its cases then come from the reference, and a program needs no entry point.
    pub fn is_suite(&self) -> bool {
        !matches!(self, Self::Runs | Self::Memcheck(_) | Self::Lint(_))
    }

    /// Where the manifest states the points of the first part of this kind.
    pub fn keys_of_points(&self) -> &'static [&'static str] {
        match self {
            Self::Runs => &["points"],
            Self::Memcheck(_) => &[memcheck::NAME, "points"],
            Self::Lint(_) => &[lint::NAME, "points"],
            Self::Suite(_) | Self::Notebook(_) | Self::Sql(_) => &["suite", "0", "points"],
        }
    }

    /// Whether it builds on how the program did on the tests. It is then judged and scored after them, and not timed.
    pub fn follows_runs(&self) -> bool {
        matches!(self, Self::Memcheck(_) | Self::Lint(_))
    }

    /// The teacher's files that it lays over a program.
    pub fn files(&self) -> &[SourceFile] {
        match self {
            Self::Runs | Self::Memcheck(_) => &[],
            Self::Lint(lint) => &lint.files,
            Self::Suite(suite) => &suite.harness.files,
            Self::Notebook(notebook) => &notebook.files,
            Self::Sql(sql) => &sql.databases,
        }
    }

    /// What the sandbox must show for it, besides the program's language.
    pub fn tools(&self) -> &[Language] {
        match self {
            Self::Runs | Self::Memcheck(_) => &[],
            Self::Lint(lint) => &lint.tools,
            Self::Suite(suite) => &suite.harness.tools,
            Self::Notebook(notebook) => std::slice::from_ref(&notebook.python),
            Self::Sql(sql) => std::slice::from_ref(&sql.python),
        }
    }

    /// What can change a mark besides its points and files, for the fingerprint.
    pub fn facts(&self) -> Value {
        match self {
            Self::Runs => Value::Null,
            Self::Memcheck(memcheck) => json!({ "leaks": memcheck.leaks }),
            Self::Lint(lint) => json!({ "command": lint.command, "penalties": lint.penalties }),
            Self::Suite(suite) => json!({
                "framework": suite.harness.framework,
                "weights": suite.weights,
                "has_stated_points": suite.has_stated_points,
                "run": suite.harness.run,
                "run_case": suite.harness.run_case,
                "test_files": suite.harness.test_files,
                "libraries": suite.harness.import_paths,
                "asks_for": suite.harness.asked_for,
            }),
            Self::Notebook(notebook) => notebook.facts(),
            Self::Sql(sql) => sql.facts(),
        }
    }

    pub fn as_notebook(&self) -> Option<&Notebook> {
        if let Self::Notebook(notebook) = self { Some(notebook) } else { None }
    }

    pub fn as_sql(&self) -> Option<&Sql> {
        if let Self::Sql(sql) = self { Some(sql) } else { None }
    }

    pub fn as_suite(&self) -> Option<&Suite> {
        if let Self::Suite(suite) = self { Some(suite) } else { None }
    }
}
