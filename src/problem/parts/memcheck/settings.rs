//! [`Memcheck`]: what a problem asks of the memory checks.

use serde::Serialize;

/// The name of its table, of its group, and of the folder of its items.
pub const NAME: &str = "memcheck";

#[derive(Clone, Debug, Serialize)]
pub struct Memcheck {
    pub points: f64,
}
