//! `grader handout`.

use std::path::PathBuf;

use anyhow::Result;

use super::flags::{LimitOverrides, Running, WhichAssignment, ensure_is_no_assignment};
use super::{Exit, console};
use crate::text::list;
use crate::units::count;
use crate::workflow::handout::{self, Finished, Options, Service};

/// Write a folder in which students test their work, or an autograder for another service
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  grader handout -a hw1 --with-binary
  grader handout problems/fire --for gradescope --out gradescope")]
pub struct Args {
    /// A problem, or a folder of problems [default: problems]
    problems: Option<PathBuf>,
    #[command(flatten)]
    which: WhichAssignment,
    /// Take only the problems whose id matches
    #[arg(long, value_name = "GLOB")]
    problem: Vec<String>,
    /// The folder to write to
    #[arg(long, value_name = "DIR", default_value = "report/handout")]
    out: PathBuf,
    /// The service that will run the tests
    #[arg(long = "for", value_name = "SERVICE", value_enum)]
    service: Option<ServiceChoice>,
    /// Put the static binary into the students' folder, so that they need not install the grader
    #[arg(long)]
    with_binary: bool,
    /// Where the static binary is, if this is not it
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
    /// Give students this file or folder of a problem, such as a checker, so that the tests which need it go in
    #[arg(long, value_name = "FILE")]
    reveal: Vec<PathBuf>,
    /// A language that students may use, which is then installed [default: those of `hand_in` and the starter, or else of the solutions]
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    language: Vec<String>,
    /// One more Debian or Ubuntu package to install
    #[arg(long, value_name = "PACKAGE", value_delimiter = ',')]
    apt: Vec<String>,
    #[command(flatten)]
    limits: LimitOverrides,
    #[command(flatten)]
    running: Running,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ServiceChoice {
    /// autograder.zip, which holds the hidden tests too
    Gradescope,
    /// The students' folder, with autograder.py
    Classroom50,
    /// The students' folder, with a workflow for GitHub Actions
    Github,
}

pub fn run(args: Args) -> Result<Exit> {
    let encoding = args.running.text.encoding;
    let assignment = args.which.read(encoding)?;
    if assignment.is_none()
        && let Some(path) = &args.problems
    {
        ensure_is_no_assignment("hand out", path, encoding)?;
    }
    let paths = args.problems.map(|path| vec![path]).or(assignment.map(|own| own.problems));
    let service = args.service.map(|choice| match choice {
        ServiceChoice::Gradescope => Service::Gradescope,
        ServiceChoice::Classroom50 => Service::Classroom50,
        ServiceChoice::Github => Service::Github,
    });
    let options = Options {
        problems: args.limits.on(paths.unwrap_or(vec!["problems".into()]), args.problem),
        running: args.running.into(),
        out: args.out,
        service,
        with_binary: args.with_binary,
        binary: args.binary,
        revealed: args.reveal,
        languages: args.language,
        apt: args.apt,
    };
    let Finished { summaries, packages, warnings } = handout::run(&options, &console::progress())?;
    console::warn(&warnings);
    for own in summaries {
        let tests = format!("{} in the handout, and {} hidden", count(own.visible, "test"), own.hidden);
        let files = if own.files.is_empty() {
            String::new()
        } else {
            format!(" Students also get {}.", list(own.files, 20))
        };
        console::note(&format!("{}: {tests}.{files}", own.id));
    }
    let out = options.out.display();
    console::note(&match service {
        None => format!("Wrote {out}; give that folder to students, who run `grader check` in it."),
        Some(Service::Gradescope) => format!(
            "Wrote {out}/autograder.zip; upload it to Gradescope, and never give it to students. It installs {}.",
            if packages.is_empty() { "nothing".into() } else { list(packages, 20) }
        ),
        Some(Service::Classroom50) => {
            format!("Wrote {out}; copy all that it holds to CLASSROOM/autograders/ASSIGNMENT.")
        }
        Some(Service::Github) => {
            format!("Wrote {out}; commit all that it holds to the students' template repository.")
        }
    });
    Ok(Exit::Done)
}
