//! A manifest's `[lint]`.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use globset::Glob;
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;

use super::settings::{Lint, NAME, Penalties, tools_of};
use crate::problem::parts::Part;
use crate::problem::reader::{Reader, list};
use crate::problem::values::Points;
use crate::settings::Texts;
use crate::source::ipynb;

const USUAL_PENALTY: f64 = 1.0;
const MOST_PER_RULE: usize = 3;

/// Runs a linter, and turns its findings into marks and comments on lines.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Lint")]
pub struct Table {
    /// A line for bash that prints SARIF, or lines that start with FILE:LINE:.
    pub command: Option<String>,
    /// The linter's settings, and other files that it needs.
    pub files: Option<Texts>,
    /// What a program without findings earns, out of the problem's points. Without it, findings are advice.
    pub points: Option<Points>,
    /// What each finding costs; 1 by default.
    pub penalty: Option<Points>,
    /// Globs of rules, each with what such a finding costs.
    #[serde(default)]
    pub penalties: BTreeMap<String, Points>,
    /// How many findings of one rule count; 3 by default.
    pub most_per_rule: Option<NonZeroUsize>,
}

pub fn read(reader: &mut Reader, table: Option<Table>) {
    let Some(table) = table else { return };
    let command = table.command.unwrap_or_default();
    if command.trim().is_empty() {
        let help = "add `command = \"ruff check --output-format sarif ./**/*.py\"`";
        reader.mistake(&[NAME], "[lint] has no command", help);
    }
    let costs = [
        ("penalty", table.penalty.is_some()),
        ("penalties", !table.penalties.is_empty()),
        ("most_per_rule", table.most_per_rule.is_some()),
    ];
    for (key, _) in costs.into_iter().filter(|(_, is_set)| *is_set && table.points.is_none()) {
        let message = format!("`{key}` does nothing, since [lint] has no points");
        reader.mistake(&[NAME, key], message, "add `points = 10`, or remove this key");
    }
    for written in table.penalties.keys() {
        let glob =
            Glob::new(written).map_err(|error| (error.to_string(), "write one such as \"E5*\"".into()));
        reader.ok_or_report(&[NAME, "penalties"], glob);
    }
    let files =
        list(table.files).iter().flat_map(|path| reader.own_files(&[NAME, "files"], path)).collect_vec();
    let penalties = Penalties {
        usual: table.penalty.map_or(USUAL_PENALTY, |penalty| penalty.0),
        by_glob: table.penalties.into_iter().map(|(glob, penalty)| (glob, penalty.0)).collect(),
        most_per_rule: table.most_per_rule.map_or(MOST_PER_RULE, NonZeroUsize::get),
    };
    let tools = tools_of(&command, &reader.problem.languages);
    let points = table.points.map_or(0.0, |points| points.0);
    reader.problem.parts.push(Part::Lint(Lint { command, files, points, penalties, tools }.into()));
}

pub fn settle(reader: &mut Reader) {
    if !reader.problem.parts.iter().any(|part| matches!(part, Part::Lint(_))) {
        return;
    }
    reader.claim_name(&[NAME], NAME);
    let problem = &reader.problem;
    let references = problem.references.iter().map(|own| &own.name);
    let starter = problem.starter.iter().map(|file| &file.name);
    if references.chain(starter).chain(&problem.hand_in).any(|name| ipynb::is_ipynb(name)) {
        reader.mistake(&[NAME], "[lint] cannot read notebooks", "remove it, and mark their style by hand");
    } else if problem.tests.is_empty() && !problem.parts.iter().any(Part::is_suite) {
        let message = "[lint] needs a test or a suite, which shows whether a program builds";
        reader.mistake(&[NAME], message, "add one");
    }
}
