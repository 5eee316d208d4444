//! One file or folder per format. Each draws what it is given, and works out no mark.

pub mod check;
pub mod csv;
mod diff;
pub mod feedback;
#[cfg(test)]
mod fixture;
pub mod gradescope;
pub mod handout;
pub mod html;
pub mod json;
pub mod junit;
pub mod limits;
pub mod markdown;
pub mod marks_sheet;
pub mod page;
mod show_command;
pub mod similar;
pub mod staging;
pub mod terminal;
#[cfg(test)]
mod tests;
pub mod upload;
pub mod xlsx;
