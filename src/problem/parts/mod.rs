//! A problem is a list of parts. Each kind has a folder here, in which it reads its table of the manifest, lists its
//! items, plans its build and judges.

pub mod memcheck;
mod part;
mod runs;
mod stages;
mod stored;
pub mod suite;

use anyhow::Result;

pub use self::part::Part;
pub use self::stages::{GradingOptions, Plan, Stages, Task};
pub use self::stored::StoredPart;
pub use self::suite::fit_for_students;
use super::manifest::Manifest;
use super::reader::Reader;

impl Part {
    pub fn stages(&self) -> &dyn Stages {
        match self {
            Self::Runs => &runs::Runs,
            Self::Memcheck(memcheck) => memcheck,
            Self::Suite(suite) => suite.as_ref(),
        }
    }
}

/// Adds the parts that have a table in the manifest. The tests are read afterwards, from the files that these leave.
pub(super) fn read(reader: &mut Reader, manifest: &mut Manifest) -> Result<()> {
    memcheck::read(reader, manifest.memcheck.take());
    suite::read(reader, std::mem::take(&mut manifest.suite))
}

/// Settles what depends on the tests. `total` is the problem's points, if the manifest states them.
pub(super) fn settle(reader: &mut Reader, total: Option<f64>) {
    memcheck::settle(reader);
    suite::settle(reader, total);
}
