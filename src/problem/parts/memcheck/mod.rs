//! `[memcheck]`: each test of a C or C++ program is run again, under its compiler's checks for memory errors and
//! undefined behaviour. `--diagnose` runs a program's first failure so, for a hint.

mod build;
mod findings;
mod recipe;
mod settings;
mod stages;
mod table;

pub use self::settings::{Leaks, Memcheck, NAME};
pub use self::stages::diagnose;
pub use self::table::{Table, read, settle};
