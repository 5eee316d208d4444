//! A sandboxed batch grader. docs/architecture.md maps these modules.

mod batch;
mod builtin;
mod cache;
mod check;
mod digest;
mod judge;
mod language;
mod machine;
mod problem;
mod report;
mod sandbox;
mod score;
mod scratch;
mod settings;
mod text;
mod units;
mod verdict;

fn main() {}
