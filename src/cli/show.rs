//! `grader show`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

use super::session::{LimitOverrides, Running, Session};
use super::{Exit, console};
use crate::check::Content;
use crate::language::sources::{SourceFile, Sources};
use crate::problem::Code;
use crate::report::model::{Grading, Report};
use crate::report::publish::REPORT_FILE;
use crate::report::{json, terminal};
use crate::units::Size;

/// Show a student's verdicts from the last report, or one test's input, diff and stderr
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  grader show cleo-marsh
  grader show cleo-marsh fire secret/mixed
  grader show cleo-marsh fire secret/mixed --part input > mixed.in")]
pub struct Args {
    /// A student's id or name, or one of a problem's solutions
    student: String,
    /// A problem's id
    problem: Option<String>,
    /// A test's name, or the end of it
    test: Option<String>,
    /// The report's folder, or its report.json
    #[arg(long, visible_alias = "out", value_name = "DIR", default_value = "report")]
    report: PathBuf,
    /// Print the rows, or the run, as JSON
    #[arg(long, conflicts_with = "part")]
    json: bool,
    /// Print all of this part of the test; for the output, the program is run again
    #[arg(long, value_enum, requires = "test")]
    part: Option<Part>,
    #[command(flatten)]
    running: Running,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Part {
    Input,
    Answer,
    Output,
}

/// The report in a folder, or that file itself.
pub fn read_report(path: &Path) -> Result<Report> {
    let file = if path.is_file() { path.into() } else { path.join(REPORT_FILE) };
    anyhow::ensure!(
        file.exists(),
        "there is no report in {}; run `grader grade` first, or pass --report DIR",
        path.display()
    );
    json::read(&file)
}

pub fn run(args: Args) -> Result<Exit> {
    let report = read_report(&args.report)?;
    let (problem, test) = (args.problem.as_deref(), args.test.as_deref());
    let gradings = report.find(&args.student, problem)?;
    match (&gradings[..], test, args.part) {
        ([grading], Some(test), Some(part)) => {
            print_whole(&args, &report, grading, &grading.find_run(test)?.name, part)
        }
        ([grading], Some(test), None) if args.json => console::print_json(grading.find_run(test)?),
        _ if args.json => console::print_json(&gradings),
        _ => {
            console::print(|out| terminal::show(&report, &args.student, problem, test, console::width(), out))
        }
    }
    .map(|()| Exit::Done)
}

/// A report holds only excerpts, so the problem is read again.
fn print_whole(args: &Args, report: &Report, grading: &Grading, test: &str, part: Part) -> Result<()> {
    let recorded = report.problem(&grading.problem).context("the report lacks this problem")?;
    let time_limit = Some(std::time::Duration::from_millis(recorded.time_limit_ms));
    let limits = LimitOverrides { time_limit, memory_limit: Some(Size::kib(recorded.memory_limit_kib)) };
    let mut session = Session::with_problems(recorded.path.as_ref(), &limits)?;
    session.hide([&args.report].into_iter().chain(&report.submissions_path.as_ref().map(PathBuf::from)));
    let problem = &session.problems[0];
    let code = (part == Part::Output).then(|| recorded_code(report, grading, &session)).transpose()?;
    let codes = problem.jury_programs().map(|program| &program.code).chain(&code);
    let engine = session.start(&args.running, codes.filter_map(|code| problem.language_of(code).ok()))?;
    let suite = engine.suite(problem)?;
    if suite.fingerprint().to_string() != grading.fingerprint {
        console::warn(&[format!("{} has changed since this row was graded", recorded.path)]);
    }
    let index = problem
        .tests
        .iter()
        .position(|own| own.name == test)
        .with_context(|| format!("{} no longer has a test {test}", recorded.path))?;
    let case = suite.tests[index].as_ref().map_err(|fault| anyhow!("{fault}"))?;
    let whole = match (&code, part) {
        (Some(code), _) => engine.output_of(&suite, code, index)?,
        (None, Part::Input) => case.invocation.input.open()?,
        (None, _) => case.answer.open()?,
    };
    if io::IsTerminal::is_terminal(&io::stdout()) {
        let text = crate::text::from_output(&whole.slice(0, usize::MAX)?);
        return console::print(|out: &mut dyn Write| {
            writeln!(out, "{}", crate::text::printable_lines(&text))
        });
    }
    console::print_raw(|out| io::copy(&mut whole.reader(), out).map(drop))
}

/// The program as it was graded: from the report's own copy, which the download may no longer match.
fn recorded_code(report: &Report, grading: &Grading, session: &Session) -> Result<Code> {
    let Some(language) = grading.language.clone() else {
        bail!("this row has no source to run; for a built-in, use `grader solve`")
    };
    let mut files = Vec::new();
    for file in &grading.files {
        let text = report.whole_source(file).with_context(|| {
            format!("the report does not hold all of {}, so it cannot be run again", file.name)
        })?;
        let path = session.scratch.fresh_path();
        std::fs::write(&path, text)?;
        files.push(SourceFile { name: file.name.clone(), path });
    }
    let entry = grading.files.iter().find(|file| file.is_entry).map(|file| file.name.clone());
    Ok(Code::Sources(Sources { language, files, entry }))
}
