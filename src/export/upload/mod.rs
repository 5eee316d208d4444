//! What is uploaded to a course site: its own grade sheet with each student's total written in, and feedback.

mod canvas;
mod filled;
mod moodle;
mod moodle_feedback;
#[cfg(test)]
mod tests;

pub use self::canvas::{canvas, canvas_fresh};
pub use self::moodle::moodle;
pub use self::moodle_feedback::moodle_feedback;
