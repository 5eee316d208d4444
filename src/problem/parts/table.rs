//! A manifest's `[[suite]]` tables, as far as they are the same for every framework.

use std::collections::BTreeMap;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::problem::reader::Reader;
use crate::problem::values::Points;
use crate::score::{DEFAULT_POINTS, ROUNDING};
use crate::settings::Texts;

/// Unit tests. The reference fixes the list of cases, and each is a test of its own.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Suite")]
pub struct Table {
    /// Its cases are called NAME/CASE.
    pub name: Option<String>,
    pub framework: Option<AnyFramework>,
    /// The test files, and the files or folders that they need.
    pub files: Option<Texts>,
    /// Globs of the jars or Python modules that the tests use, from the problem's folder or from the root.
    pub libraries: Option<Texts>,
    /// For `command`: a line for bash that writes JUnit XML to the path in $JUNIT_XML.
    pub run: Option<String>,
    /// For `command`: a line like `run` that runs only the case in $CASE, $CASE_NAME or $CASE_REGEX.
    pub run_case: Option<String>,
    /// What all its cases earn together.
    pub points: Option<Points>,
    /// Globs of cases, each with the weight of such a case; 1 for the others.
    #[serde(default)]
    pub weights: BTreeMap<String, Points>,
    /// Whether feedback may say why a case failed.
    pub visible: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema, derive_more::Display)]
#[serde(rename_all = "lowercase")]
#[display(rename_all = "lowercase")]
#[schemars(rename = "Framework")]
pub enum AnyFramework {
    Unittest,
    Pytest,
    /// Versions 4 and 5.
    Junit,
    /// A shell line that writes JUnit XML.
    Command,
    /// The test cells of the reference, which is a notebook.
    Nbgrader,
    /// The tests among the files, or in the reference's metadata.
    Otter,
    /// Each file of the reference is a query, and the files are databases.
    Sql,
}

impl Table {
    pub fn checked_name(&self, reader: &mut Reader, position: &str) -> Option<String> {
        let name = self.name.clone().filter(|name| !name.trim().is_empty() && !name.contains('/'));
        if name.is_none() {
            let keys = ["suite", position, "name"];
            reader.mistake(&keys, "this suite needs a name, without a `/`", "add `name = \"unit\"`");
        }
        name
    }

    /// For a framework that the grader itself runs.
    pub fn refuse_keys(
        &self,
        reader: &mut Reader,
        position: &str,
        framework: AnyFramework,
        takes_weights: bool,
    ) {
        let keys = [
            ("libraries", self.libraries.is_some()),
            ("run", self.run.is_some()),
            ("run_case", self.run_case.is_some()),
            ("weights", !self.weights.is_empty() && !takes_weights),
        ];
        for (key, _) in keys.into_iter().filter(|(_, is_set)| *is_set) {
            reader.mistake(
                &["suite", position, key],
                format!("{framework} has no use for `{key}`"),
                "remove it",
            );
        }
    }
}

/// Checks the suites' names. Where there are only suites, those that state no points share the rest of `total`.
pub fn settle(reader: &mut Reader, total: Option<f64>, unstated: &[String]) {
    let parts = &reader.problem.parts;
    let rest = total.unwrap_or(DEFAULT_POINTS) - parts.iter().map(|part| part.points()).sum::<f64>();
    let names = parts.iter().filter(|part| part.is_suite()).map(|part| part.name().to_owned()).collect_vec();
    for (position, name) in names.iter().enumerate() {
        reader.claim_name(&["suite", &position.to_string(), "name"], name);
    }
    for part in reader.problem.parts.iter_mut().filter(|part| unstated.iter().any(|name| name == part.name()))
    {
        part.set_points(rest.max(0.0) / unstated.len() as f64);
    }
    let Some(position) = names.iter().position(|name| unstated.contains(name)) else { return };
    let message = match reader.problem.tests.is_empty() {
        true if rest >= ROUNDING || total == Some(0.0) => return,
        true => "no points are left for this suite",
        false => "this suite has no points, and the problem has other tests too",
    };
    reader.mistake(&["suite", &position.to_string()], message, "add `points = 60`");
}
