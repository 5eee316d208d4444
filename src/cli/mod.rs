//! The command line: one file per command. This is the only code that knows clap, or prints.

mod cache;
mod console;
mod describe;
mod doctor;
mod export;
mod grade;
mod init;
mod interrupt;
mod limits;
mod merge;
mod session;
mod show;
mod solve;
mod stress;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Grades programs against tests in a sandbox, and helps to set problems.
#[derive(Parser)]
#[command(
    name = "grader",
    version,
    max_term_width = 100,
    after_help = "\
Example:
  grader init course --example && cd course && grader grade

Exit status:
  0    the work is done, whatever the verdicts
  1    what was asked for does not hold
  2    bad usage or bad input; no report was touched
  3    some verdict is JE; all the rest was graded
  130  interrupted"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Grade(grade::Args),
    Show(show::Args),
    Export(export::Args),
    Merge(merge::Args),
    Verify(verify::Args),
    Limits(limits::Args),
    Stress(stress::Args),
    Solve(solve::Args),
    Init(init::Args),
    Doctor(doctor::Args),
    Cache(cache::Args),
    Schema(describe::SchemaArgs),
    Completions(describe::CompletionArgs),
    Man(describe::ManArgs),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Done = 0,
    DoesNotHold = 1,
    BadInput = 2,
    JudgeError = 3,
    Interrupted = 130,
}

pub fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Grade(args) => grade::run(args),
        Command::Show(args) => show::run(args),
        Command::Export(args) => export::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Limits(args) => limits::run(args),
        Command::Stress(args) => stress::run(args),
        Command::Solve(args) => solve::run(args),
        Command::Init(args) => init::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Cache(args) => cache::run(args),
        Command::Schema(args) => describe::schema(args),
        Command::Completions(args) => describe::completions(args),
        Command::Man(args) => describe::man(args),
    };
    interrupt::yield_if_interrupted();
    let exit = result.unwrap_or_else(|error| {
        console::error(&error);
        Exit::BadInput
    });
    ExitCode::from(exit as u8)
}
