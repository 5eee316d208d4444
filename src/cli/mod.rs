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
mod help;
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

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::console::Exit;
use self::help::Group;
use crate::workflow::interrupt;

/// Grades students' programs against tests in a sandbox, and helps you write and check problems.
#[derive(Parser)]
#[command(
    name = "grader",
    version,
    max_term_width = help::WIDTH,
    after_help = "\
Example:
  grader init course --example && cd course && grader grade

Exit status:
  0    the command finished, whatever the verdicts were
  1    a check failed: in check, status, audit, verify, limits or stress,
       or with --require-accepted
  2    the command or its input is wrong; no report was changed
  3    there was a judge error (JE); everything else was graded
  130  the command was interrupted"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// A command is in the group of those who use it, and `--help` lists it there.
#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Teacher(TeacherCommand),
    #[command(flatten)]
    Student(StudentCommand),
    #[command(flatten)]
    Setter(SetterCommand),
    #[command(flatten)]
    Other(OtherCommand),
}

#[derive(Subcommand)]
enum TeacherCommand {
    Init(init::Args),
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
}

#[derive(Subcommand)]
enum StudentCommand {
    Check(check::Args),
    #[command(hide = true)]
    Autograde(autograde::Args),
}

#[derive(Subcommand)]
enum SetterCommand {
    Verify(verify::Args),
    Limits(limits::Args),
    Stress(stress::Args),
    Solve(solve::Args),
}

#[derive(Subcommand)]
enum OtherCommand {
    Doctor(doctor::Args),
    Cache(cache::Args),
    Schema(describe::SchemaArgs),
    Completions(describe::CompletionArgs),
    Man(describe::ManArgs),
}

fn parse() -> Command {
    let groups = [
        Group::of::<TeacherCommand>("Teacher Commands"),
        Group::of::<StudentCommand>("Student Commands"),
        Group::of::<SetterCommand>("Problem Setter Commands"),
    ];
    let matches = help::grouped(Cli::command(), &groups).get_matches();
    Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()).command
}

pub fn main() -> ExitCode {
    let result = match parse() {
        Command::Teacher(command) => match command {
            TeacherCommand::Init(args) => init::run(args),
            TeacherCommand::Grade(args) => grade::run(args),
            TeacherCommand::Status(args) => status::run(args),
            TeacherCommand::Show(args) => show::run(args),
            TeacherCommand::Mistakes(args) => mistakes::run(args),
            TeacherCommand::Audit(args) => audit::run(args),
            TeacherCommand::Mark(args) => mark::run(args),
            TeacherCommand::Export(args) => export::run(args),
            TeacherCommand::Gradebook(args) => gradebook::run(args),
            TeacherCommand::Similar(args) => similar::run(args),
            TeacherCommand::Merge(args) => merge::run(args),
            TeacherCommand::Handout(args) => handout::run(args),
        },
        Command::Student(command) => match command {
            StudentCommand::Check(args) => check::run(args),
            StudentCommand::Autograde(args) => autograde::run(args),
        },
        Command::Setter(command) => match command {
            SetterCommand::Verify(args) => verify::run(args),
            SetterCommand::Limits(args) => limits::run(args),
            SetterCommand::Stress(args) => stress::run(args),
            SetterCommand::Solve(args) => solve::run(args),
        },
        Command::Other(command) => match command {
            OtherCommand::Doctor(args) => doctor::run(args),
            OtherCommand::Cache(args) => cache::run(args),
            OtherCommand::Schema(args) => describe::schema(args),
            OtherCommand::Completions(args) => describe::completions(args, Cli::command()),
            OtherCommand::Man(_) => describe::man(Cli::command()),
        },
    };
    interrupt::yield_if_interrupted();
    let exit = result.unwrap_or_else(|error| {
        console::error(&error);
        Exit::BadInput
    });
    ExitCode::from(exit as u8)
}
