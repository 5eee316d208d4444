//! [`Suite`]: unit tests, as a manifest states them.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use serde::Serialize;

use super::driver::Driver;
use super::harness::Harness;
use super::listing::{Listed, Listing};
use crate::fault::Fault;

#[derive(Clone, Debug, Serialize)]
pub struct Suite {
    pub name: String,
    pub harness: Harness,
    pub points: f64,
    /// Whether the manifest states them. Otherwise they are a share of what is left.
    pub has_stated_points: bool,
    pub weights: BTreeMap<String, f64>,
    pub is_visible: bool,
    /// The globs among its `libraries` that match nothing on this machine.
    #[serde(skip)]
    pub lacking_libraries: Vec<String>,
    /// Made when the reference first needs it.
    #[serde(skip)]
    pub(super) driver: OnceLock<Result<Arc<Driver>, Fault>>,
    /// The programs that the reference's `[build]` makes, where a handout states them.
    #[serde(skip)]
    pub(super) programs: Option<Vec<String>>,
    /// Known once the problem is prepared, or from the start in a handout.
    #[serde(skip)]
    pub(super) listing: OnceLock<Listing>,
}

impl Suite {
    /// A case's own decorator outranks what the manifest says of the suite.
    pub(super) fn shows(&self, case: &Listed) -> bool {
        case.visible.unwrap_or(self.is_visible)
    }
}
