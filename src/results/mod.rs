//! What grading gave, as `report.json` holds it. A result never changes once it is graded; marks are
//! derived from results in `gradebook`.

mod commands;
mod common_failure;
pub mod exported;
mod figures;
mod file_names;
#[cfg(test)]
pub mod fixture;
pub mod limits;
mod merge;
mod model;
mod regrade;
mod rows;
mod stored;
mod test_quotes;
pub mod totals;

pub use self::commands::quoted;
pub use self::figures::{score_of, show_score};
pub use self::merge::merge;
pub use self::model::*;
pub use self::rows::RowBuilder;
pub use self::stored::{
    Damaged, REPORT_FILE, StoredAdjustment, StoredOverride, StoredReport, StoredRow, read,
};
