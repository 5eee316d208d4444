//! A sandboxed batch grader. docs/architecture.md maps these modules.

mod archive;
mod batch;
mod builtin;
mod cache;
mod check;
mod cli;
mod cluster;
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
mod sheet;
mod submission;
mod text;
mod units;
mod verdict;

fn main() -> std::process::ExitCode {
    match std::env::args_os().next() {
        Some(name) if name == sandbox::helper::NAME => sandbox::helper::main(),
        _ => cli::main(),
    }
}
