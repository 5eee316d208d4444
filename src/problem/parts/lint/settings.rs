//! [`Lint`]: what a problem says of its linter.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::language::sources::SourceFile;
use crate::language::{Language, Languages, commands_in};

/// Of its table, its group and its one item.
pub const NAME: &str = "lint";

#[derive(Clone, Debug, Serialize)]
pub struct Lint {
    /// A line for bash.
    pub command: String,
    pub files: Vec<SourceFile>,
    /// Without any, findings are advice.
    pub points: f64,
    pub penalties: Penalties,
    /// Like a toolchain, they may differ between machines.
    #[serde(skip)]
    pub tools: Vec<Language>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Penalties {
    pub usual: f64,
    pub by_glob: BTreeMap<String, f64>,
    pub most_per_rule: usize,
}

/// What the sandbox must show for the command, as far as this machine has it.
pub fn tools_of(command: &str, languages: &Languages) -> Vec<Language> {
    commands_in(command).iter().filter_map(|name| languages.providing(name)).collect()
}
