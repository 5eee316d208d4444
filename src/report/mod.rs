//! The [`model::Report`], and one module per format that is drawn from it. Nothing here runs or prints.

pub mod assemble;
pub mod csv;
pub mod limits;
pub mod merge;
pub mod overrides;
pub mod upload;
pub mod page;
pub mod publish;
pub mod regrade;
pub mod feedback;
pub mod gradescope;
pub mod html;
pub mod json;
pub mod junit;
pub mod markdown;
pub mod model;
pub mod terminal;
pub mod xlsx;

mod diff;
mod findings;
mod lookup;
mod rules;
mod tables;

#[cfg(test)]
pub mod fixture;
#[cfg(test)]
mod tests;
