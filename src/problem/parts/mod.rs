//! A problem is a list of parts. Each kind has a folder here, in which it reads its table of the manifest, lists its
//! items, plans its build and judges.

pub mod lint;
pub mod memcheck;
pub mod notebook;
mod part;
mod runs;
pub mod sql;
mod stages;
mod stored;
pub mod suite;
mod table;

use anyhow::Result;

pub use self::part::Part;
pub use self::stages::{GradingOptions, Plan, Stages, Task};
pub use self::stored::StoredPart;
use self::suite::Framework;
pub use self::suite::fit_for_students;
use self::table::AnyFramework;
pub use self::table::Table;
use super::manifest::Manifest;
use super::reader::Reader;

impl Part {
    pub fn stages(&self) -> &dyn Stages {
        match self {
            Self::Runs => &runs::Runs,
            Self::Memcheck(memcheck) => memcheck,
            Self::Lint(lint) => lint.as_ref(),
            Self::Suite(suite) => suite.as_ref(),
            Self::Notebook(notebook) => notebook.as_ref(),
            Self::Sql(sql) => sql.as_ref(),
        }
    }
}

/// Adds the parts that have a table in the manifest. The tests are read afterwards, from the files that these leave.
pub(super) fn read(reader: &mut Reader, manifest: &mut Manifest) -> Result<()> {
    memcheck::read(reader, manifest.memcheck.take());
    if !manifest.suite.is_empty() && !reader.mentions("reference") {
        let help = "add `reference = \"solutions/accepted/stack.py\"` above the first table";
        reader.mistake(
            &["suite", "0"],
            "a suite needs a reference solution, which is run to list the suite's cases",
            help,
        );
    }
    for (position, table) in std::mem::take(&mut manifest.suite).into_iter().enumerate() {
        let has_points = table.points.is_some();
        if let Some(part) = read_suite(reader, &position.to_string(), table)? {
            reader.parts_without_points.extend((!has_points).then(|| part.name().to_owned()));
            reader.problem.parts.push(part);
        }
    }
    lint::read(reader, manifest.lint.take());
    Ok(())
}

fn read_suite(reader: &mut Reader, position: &str, table: Table) -> Result<Option<Part>> {
    let framework = match table.framework {
        Some(AnyFramework::Unittest) => Framework::Unittest,
        Some(AnyFramework::Pytest) => Framework::Pytest,
        Some(AnyFramework::Junit) => Framework::Junit,
        Some(AnyFramework::Command) => Framework::Command,
        Some(own @ (AnyFramework::Nbgrader | AnyFramework::Otter)) => {
            return Ok(notebook::read(reader, position, own, table)?.map(|own| Part::Notebook(own.into())));
        }
        Some(AnyFramework::Sql) => {
            return Ok(sql::read(reader, position, table).map(|own| Part::Sql(own.into())));
        }
        None => {
            table.checked_name(reader, position);
            let help = "add `framework = \"pytest\"`, or \"unittest\", \"junit\", \"command\", \"nbgrader\", \"otter\" or \"sql\"";
            reader.mistake(&["suite", position], "this suite has no framework", help);
            return Ok(None);
        }
    };
    Ok(suite::read(reader, position, framework, table)?.map(|own| Part::Suite(own.into())))
}

/// Settles what depends on the tests. `total` is the problem's points, if the manifest states them.
pub(super) fn settle(reader: &mut Reader, total: Option<f64>) {
    memcheck::settle(reader);
    lint::settle(reader);
    let unstated = std::mem::take(&mut reader.parts_without_points);
    table::settle(reader, total, &unstated);
}
