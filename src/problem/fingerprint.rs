//! [`Fingerprint`]: a hash of the facts that a row's mark depends on, which is the same on every machine.

use std::collections::BTreeMap;

pub(super) const VERSION: &str = "2:";

#[derive(Clone, Debug)]
pub struct Fingerprint {
    /// Of what every row uses.
    pub problem: String,
    /// Of what only a row in that language uses, by the language's id.
    pub languages: BTreeMap<String, String>,
}

impl Fingerprint {
    /// Whether a stored fingerprint can be compared with today's.
    pub fn is_comparable(stored: &str) -> bool {
        stored.starts_with(VERSION)
    }
}
