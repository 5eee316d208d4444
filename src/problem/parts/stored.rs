//! [`StoredPart`]: a part as a handout stores it.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Part;
use super::lint::StoredLint;
use super::memcheck::{Leaks, Memcheck};
use super::notebook::StoredNotebook;
use super::sql::StoredSql;
use super::suite::StoredSuite;
use crate::engine::Engine;
use crate::problem::handout::{Packer, Secrets};
use crate::problem::{Item, Problem};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub enum StoredPart {
    Memcheck { points: f64, leaks: Leaks },
    Lint(Box<StoredLint>),
    Suite(Box<StoredSuite>),
    Notebook(Box<StoredNotebook>),
    Sql(Box<StoredSql>),
}

impl Part {
    /// As much as can be handed out of the `wanted` items, with the names of those that it holds.
    pub fn pack(
        &self,
        engine: &Engine,
        problem: &Problem,
        wanted: &[&Item],
        secrets: &Secrets,
        packer: &mut Packer,
    ) -> Result<Option<(StoredPart, Vec<String>)>> {
        let all = Vec::from_iter(wanted.iter().map(|item| item.name.clone()));
        Ok(match self {
            Self::Runs => None,
            Self::Memcheck(Memcheck { points, leaks }) => {
                (!all.is_empty()).then_some((StoredPart::Memcheck { points: *points, leaks: *leaks }, all))
            }
            Self::Lint(lint) => {
                lint.pack(wanted, secrets, packer)?.map(|stored| (StoredPart::Lint(stored.into()), all))
            }
            Self::Suite(suite) => suite
                .pack(engine, problem, wanted, secrets, packer)?
                .map(|(stored, names)| (StoredPart::Suite(stored.into()), names)),
            Self::Notebook(notebook) => notebook
                .pack(problem, wanted, secrets, packer)?
                .map(|stored| (StoredPart::Notebook(stored.into()), all)),
            Self::Sql(sql) => sql
                .pack(problem, wanted, secrets, packer)?
                .map(|stored| (StoredPart::Sql(stored.into()), all)),
        })
    }
}

impl StoredPart {
    pub fn open(self, problem: &Problem) -> Result<Part> {
        Ok(match self {
            Self::Memcheck { points, leaks } => Part::Memcheck(Memcheck { points, leaks }),
            Self::Lint(lint) => Part::Lint(lint.open(problem).into()),
            Self::Suite(suite) => Part::Suite(suite.open(problem).into()),
            Self::Notebook(notebook) => Part::Notebook(notebook.open(problem)?.into()),
            Self::Sql(sql) => Part::Sql(sql.open(problem)?.into()),
        })
    }
}
