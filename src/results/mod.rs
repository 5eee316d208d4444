//! What grading gave, as `report.json` holds it. A result never changes once it is graded; marks are
//! derived from results in `gradebook`.

mod cell_names;
mod commands;
mod common_failure;
mod compare;
mod entries;
pub mod exported;
mod figures;
mod file_names;
#[cfg(test)]
pub mod fixture;
mod grade_command;
pub mod limits;
mod manual_parts;
mod marked;
mod merge;
mod model;
pub mod oddities;
mod pictures;
mod reading;
mod regrade;
mod rows;
mod scope;
mod setup;
mod shared_pictures;
mod stored;
mod test_quotes;
mod today;

pub use self::commands::quoted;
pub use self::entries::Codes;
pub use self::figures::{score_of, show_score, sum_of_scores};
pub use self::merge::merge;
pub use self::model::*;
pub use self::pictures::Pictures;
pub use self::reading::{HandIns, Program, Reading};
pub use self::rows::RowBuilder;
pub use self::setup::{GivenSheet, Origin, Setup};
pub use self::stored::{
    Damaged, REPORT_FILE, StoredAdjustment, StoredOverride, StoredReport, StoredRow, read, report_file,
};
pub use self::today::Today;
