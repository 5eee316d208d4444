//! `[lint]`: the teacher's own linter reads a program, and its findings become marks and comments on lines.

mod output;
mod own_file;
mod run;
mod sarif;
mod scoring;
mod settings;
mod silencers;
mod stages;
mod stored;
mod table;

pub use self::settings::{Lint, NAME};
pub use self::stored::StoredLint;
pub use self::table::{Table, read, settle};
