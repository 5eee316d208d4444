//! What is uploaded to a course site: its own grade sheet with each student's total written in, and feedback.

mod canvas;
mod canvas_column;
mod filled;
mod grades;
mod moodle;
mod moodle_comment;
mod moodle_feedback;
mod scale;
#[cfg(test)]
mod tests;

pub use self::canvas::{canvas, canvas_fresh};
pub use self::grades::Overwrite;
pub use self::moodle::moodle;
pub use self::moodle_feedback::moodle_feedback;
