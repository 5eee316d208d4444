//! [`Comparison`]: the rules by which an output must match an answer, and the [`Difference`] if it does not.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Comparison {
    pub spacing: Spacing,
    pub ignore_case: bool,
    /// With a tolerance, tokens that are numbers in the answer are compared by value.
    pub tolerance: Option<Tolerance>,
    /// Whether a byte-order mark counts as part of the text.
    pub keeps_bom: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Spacing {
    /// Spaces at the end of a line and blank lines at the end do not count.
    #[default]
    Lines,
    /// Only CRLF against LF does not count.
    Exact,
    /// Only the tokens count.
    Ignored,
    /// Every byte of spacing counts, and a difference is a wrong answer like any other.
    Strict,
    /// Every byte counts, and the two need not be text.
    Bytes,
}

/// Either is enough.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Tolerance {
    /// A number may differ from the answer by this much.
    pub absolute: f64,
    /// It may also differ by this share of the answer.
    pub relative: f64,
}

/// The differences that a comparison forgives, and that a diff therefore must not mark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Leniency {
    /// Whether spaces and line breaks may differ.
    pub ignores_spacing: bool,
    /// Whether letter case may differ.
    pub ignores_case: bool,
    /// How far a number may be from the answer. Null if there is no tolerance.
    pub tolerance: Option<Tolerance>,
}

impl Comparison {
    pub const BYTES: Self =
        Self { spacing: Spacing::Bytes, ignore_case: false, tolerance: None, keeps_bom: true };

    /// `None` if every token must be just as in the answer, and on the same line.
    pub fn leniency(&self) -> Option<Leniency> {
        let leniency = Leniency {
            ignores_spacing: self.spacing == Spacing::Ignored,
            ignores_case: self.ignore_case,
            tolerance: self.tolerance,
        };
        (leniency != Leniency::default()).then_some(leniency)
    }
}

/// The offsets at which the two texts first differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Difference {
    pub(super) answer: u64,
    pub(super) output: u64,
    pub only_spacing: bool,
}
