//! [`Excerpt`]: a short piece of a file that may be very large.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A piece of a file. Bytes that are not UTF-8 are written as `\xFF`; control characters are kept.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Excerpt {
    pub text: String,
    /// The line on which `text` begins, from 1.
    pub line: u64,
    /// Whether `text` begins in the middle of that line.
    #[serde(default)]
    pub starts_mid_line: bool,
    /// Whether the file goes on after `text`.
    #[serde(default)]
    pub continues: bool,
}
