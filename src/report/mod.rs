//! The [`model::Report`], and one module per format that is drawn from it. Nothing here runs or prints.

pub mod assemble;
pub mod csv;
pub mod feedback;
pub mod gradescope;
pub mod html;
pub mod json;
pub mod junit;
pub mod limits;
pub mod markdown;
pub mod merge;
pub mod model;
pub mod overrides;
pub mod page;
pub mod publish;
pub mod regrade;
pub mod terminal;
pub mod upload;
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
