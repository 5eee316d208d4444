//! The command line: one file per command. Each parses its flags and prints, and most call one workflow.

mod audit;
mod autograde;
mod cache;
mod check;
mod console;
mod describe;
mod doctor;
mod export;
mod flags;
mod grade;
mod gradebook;
mod handout;
mod init;
mod length;
mod limits;
mod mark;
mod merge;
mod mistakes;
mod progress;
mod show;
mod similar;
mod solve;
mod status;
mod stress;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::console::Exit;
use crate::workflow::interrupt;

/// Grades students' programs against tests in a sandbox, and helps you write and check problems.
#[derive(Parser)]
#[command(
    name = "grader",
    version,
    max_term_width = 100,
    after_help = "\
Example:
  grader init course --example && cd course && grader grade

Exit status:
  0    the command finished, whatever the verdicts were
  1    a check failed: in check, status, audit, verify, limits or stress, or with --require-accepted
  2    the command or its input is wrong; no report was changed
  3    there was a judge error (JE); everything else was graded
  130  the command was interrupted"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Grade(grade::Args),
    Status(status::Args),
    Show(show::Args),
    Mistakes(mistakes::Args),
    Audit(audit::Args),
    Mark(mark::Args),
    Export(export::Args),
    Gradebook(gradebook::Args),
    Similar(similar::Args),
    Merge(merge::Args),
    Handout(handout::Args),
    Check(check::Args),
    #[command(hide = true)]
    Autograde(autograde::Args),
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

pub fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Grade(args) => grade::run(args),
        Command::Status(args) => status::run(args),
        Command::Show(args) => show::run(args),
        Command::Mistakes(args) => mistakes::run(args),
        Command::Audit(args) => audit::run(args),
        Command::Mark(args) => mark::run(args),
        Command::Export(args) => export::run(args),
        Command::Gradebook(args) => gradebook::run(args),
        Command::Similar(args) => similar::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Handout(args) => handout::run(args),
        Command::Check(args) => check::run(args),
        Command::Autograde(args) => autograde::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Limits(args) => limits::run(args),
        Command::Stress(args) => stress::run(args),
        Command::Solve(args) => solve::run(args),
        Command::Init(args) => init::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Cache(args) => cache::run(args),
        Command::Schema(args) => describe::schema(args),
        Command::Completions(args) => describe::completions(args, Cli::command()),
        Command::Man(_) => describe::man(Cli::command()),
    };
    interrupt::yield_if_interrupted();
    let exit = result.unwrap_or_else(|error| {
        console::error(&error);
        Exit::BadInput
    });
    ExitCode::from(exit as u8)
}
