//! A course site's own grade sheet with each student's total written in.

mod canvas;
mod filled;
mod moodle;
#[cfg(test)]
mod tests;

pub use self::canvas::{canvas, canvas_fresh};
pub use self::filled::Filled;
pub use self::moodle::moodle;
