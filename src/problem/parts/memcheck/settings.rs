//! [`Memcheck`]: what a problem asks of the memory checks.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The name of its table, of its group, and of the folder of its items.
pub const NAME: &str = "memcheck";

#[derive(Clone, Debug, Serialize)]
pub struct Memcheck {
    pub points: f64,
    pub leaks: Leaks,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Leaks {
    /// A block that nothing points to when the program exits.
    #[default]
    Lost,
    /// Every block that is not freed, and every file that is not closed.
    All,
}
