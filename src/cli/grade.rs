//! `grader grade`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::flags::{LimitOverrides, Running};
use super::{Exit, console};
use crate::export::outbox::PAGE_FILE;
use crate::export::{json, terminal};
use crate::gradebook::Gradebook;
use crate::units::count;
use crate::workflow::grade::{self, Finished};
use crate::workflow::options::{Grade, RowOptions};
use crate::workflow::shard::{self, Part};
use crate::workflow::slurm;

/// Grade every submission on every problem, and write the reports
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  grader grade
  grader grade tests/ download.zip --time-limit 2s --roster class.csv
  grader grade problems/fire fire.cpp --counterexamples")]
pub struct Args {
    /// One problem, or a folder of them
    #[arg(default_value = "problems")]
    problems: PathBuf,
    /// A folder, a zip or one file
    #[arg(default_value = "submissions")]
    submissions: PathBuf,
    /// Where the reports go
    #[arg(long, value_name = "DIR", default_value = "report")]
    out: PathBuf,
    #[command(flatten)]
    showing: Showing,
    /// Grade only these students, by id or name; the other rows of the report are kept
    #[arg(long, value_name = "GLOB")]
    student: Vec<String>,
    /// Grade only these problems; the other rows of the report are kept
    #[arg(long, value_name = "GLOB")]
    problem: Vec<String>,
    /// The class list, as CSV or a course site's export
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The teacher's own marks, as CSV: student, problem, score, note
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,
    /// Stop each submission at its first failed test
    #[arg(long)]
    fail_fast: bool,
    /// Let feedback show every test's data
    #[arg(long)]
    show_tests: bool,
    /// Add a smallest failing input to each wrong submission's feedback
    #[arg(long)]
    counterexamples: bool,
    #[command(flatten)]
    clusters: Clusters,
    #[command(flatten)]
    limits: LimitOverrides,
    #[command(flatten)]
    running: Running,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Clusters")]
struct Clusters {
    /// Grade part I of N, for `grader merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Part>,
    /// Spread N shards over a Slurm cluster, and merge them
    #[arg(long, value_name = "N", conflicts_with = "shard", value_parser = clap::value_parser!(u16).range(1..))]
    slurm: Option<u16>,
    /// Options for sbatch, such as --sbatch="--partition=short --exclusive"
    #[arg(long, value_name = "OPTIONS", requires = "slurm", allow_hyphen_values = true)]
    sbatch: Vec<String>,
    /// For Slurm's shards: the file that holds the options of the command that submitted them
    #[arg(long, hide = true, requires = "shard")]
    job: Option<PathBuf>,
}

/// How a class's result is shown, and what the exit status says of it.
#[derive(clap::Args)]
pub struct Showing {
    /// Print the report as JSON, in place of the tables
    #[arg(long)]
    json: bool,
    /// Exit with 1 unless every submission is AC
    #[arg(long)]
    require_accepted: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let Args { fail_fast, show_tests, counterexamples, .. } = args;
    let options = Grade {
        problems: args.limits.on(args.problems, args.problem),
        submissions: args.submissions,
        students: args.student,
        roster: args.roster,
        overrides: args.overrides,
        out: args.out,
        rows: RowOptions { fail_fast, show_tests, counterexamples },
        running: args.running.into(),
    };
    let (Clusters { shard, slurm, sbatch, job }, listener) = (args.clusters, &console::progress());
    let finished = match (shard, job, slurm) {
        (Some(part), Some(job), _) => slurm::run_job(&job, part, options.out.clone(), listener),
        (Some(part), None, _) => shard::run(&options, part, listener),
        (None, _, Some(shards)) => slurm::run(&options, shards.into(), &sbatch, listener),
        (None, _, None) => grade::run(&options, listener),
    }?;
    args.showing.show(&finished, &options.out)
}

impl Showing {
    pub fn show(&self, finished: &Finished, out: &Path) -> Result<Exit> {
        let (report, book) = (&finished.report, &Gradebook::of(&finished.report));
        if self.json {
            console::print_raw(|out| json::write(book, out))?;
        } else if report.shard.is_none() {
            console::print(|out| terminal::class(book, console::width(), out))?;
        }
        console::warn(&report.warnings);
        let (rows, page, out) = (count(report.results.len(), "row"), out.join(PAGE_FILE), out.display());
        console::note(&match report.shard {
            Some(_) => format!("Wrote a shard of {rows} to {out}; `grader merge` joins the shards."),
            None => format!("Wrote the reports; open {}", page.display()),
        });
        Ok(match () {
            _ if finished.has_judge_error => Exit::JudgeError,
            _ if self.require_accepted && !finished.is_all_accepted => Exit::DoesNotHold,
            _ => Exit::Done,
        })
    }
}
