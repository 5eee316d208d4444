//! A sandboxed batch grader. docs/architecture.md maps these modules.

mod archive;
mod audit;
mod batch;
mod builtin;
mod cache;
mod check;
mod cli;
mod course;
mod data;
mod diagnosis;
mod digest;
mod encoding;
mod engine;
mod export;
mod fault;
mod files;
mod gradebook;
mod hint;
mod judge;
mod language;
mod machine;
mod marking;
mod mistakes;
mod notice;
mod people;
mod problem;
mod results;
mod sandbox;
mod score;
mod scratch;
mod settings;
mod sheet;
mod similarity;
mod source;
mod submission;
mod text;
mod units;
mod vary;
mod verdict;
mod workflow;

fn main() -> std::process::ExitCode {
    match std::env::args_os().next() {
        Some(name) if name == sandbox::helper::NAME => sandbox::helper::main(),
        _ => cli::main(),
    }
}
