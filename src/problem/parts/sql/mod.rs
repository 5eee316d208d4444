//! `[[suite]]` under SQL: each file of the reference is a question, which a student's file of that name answers.
//!
//! A `driver` runs one file on one database, in Python's SQLite, and reports its rows or tables. The answers come
//! from the `reference` in runs of their own, so a student's run never holds them. `compare` judges outside the sandbox.

mod answer;
mod compare;
mod driver;
mod feedback;
mod reference;
mod settings;
mod stages;
mod stored;
mod table;
mod value;

pub use self::settings::Sql;
pub use self::stored::StoredSql;
pub use self::table::{add_language, read};
