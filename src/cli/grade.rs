//! `grader grade`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::flags::{ClassFlags, ClassPaths, LimitOverrides, Running};
use super::length::Length;
use super::{Exit, console};
use crate::export::staging::{GRADES_FILE, PAGE_FILE};
use crate::export::{json, terminal};
use crate::gradebook::Gradebook;
use crate::results::REPORT_FILE;
use crate::text::list;
use crate::units::count;
use crate::workflow::grade::{self, Finished};
use crate::workflow::options::{Grade, RowOptions};
use crate::workflow::shard::{self, ShardNumber};
use crate::workflow::slurm;

/// Grade every submission on every problem, and write the reports
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  grader grade
  grader grade -a hw1
  grader grade tests/ download.zip --time-limit 2s --roster class.csv
  grader grade problems/fire fire.cpp --counterexamples")]
pub struct Args {
    #[command(flatten)]
    paths: ClassPaths,
    /// The folder to write the reports to [default: report]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    showing: Showing,
    /// Grade only the students whose id or name matches, and keep the others' results in the report
    #[arg(long, value_name = "GLOB")]
    student: Vec<String>,
    #[command(flatten)]
    class: ClassFlags,
    /// A sheet of marks that you set by hand, with the columns student, problem, score, adjust and note
    #[arg(long, value_name = "FILE")]
    overrides: Option<PathBuf>,
    /// Let your adjustments and manual marks stand for the students' new code too, and count the passes that waited for you to read the code
    #[arg(long)]
    confirm_marks: bool,
    /// Stop each submission at its first failed test
    #[arg(long)]
    fail_fast: bool,
    /// Show the data of hidden tests too in the students' feedback
    #[arg(long)]
    show_tests: bool,
    /// Search for a small input on which each wrong submission fails, and add it to the feedback
    #[arg(long)]
    counterexamples: bool,
    /// When a C or C++ program fails, run its first failed test again with memory checks, to find a hint
    #[arg(long)]
    diagnose: bool,
    /// Say why each file of the submissions was taken or passed over
    #[arg(long)]
    debug: bool,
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
    /// Split the class into N shards and grade only shard I; `grader merge` joins the shards
    #[arg(long, value_name = "I/N")]
    shard: Option<ShardNumber>,
    /// Split the class into N shards, grade them on a Slurm cluster, and merge the results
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
    /// Print the report as JSON instead of tables
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    length: Length,
    /// Exit with status 1 unless every submission is accepted (AC)
    #[arg(long)]
    require_accepted: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let Args { fail_fast, show_tests, counterexamples, diagnose, confirm_marks, .. } = args;
    let class = args.paths.read("grade", args.class, args.limits, args.running)?;
    let options = Grade {
        students: args.student,
        overrides: args.overrides,
        out: args.out.unwrap_or(class.out.clone()),
        rows: RowOptions { fail_fast, show_tests, counterexamples, diagnose, confirm_marks },
        debug: args.debug,
        ..class
    };
    let Clusters { shard, slurm, sbatch, job } = args.clusters;
    let listener = &console::progress();
    let finished = match (shard, job, slurm) {
        (Some(number), Some(job), _) => slurm::run_job(&job, number, options.out.clone(), listener),
        (Some(number), None, _) => shard::run(&options, number, listener),
        (None, _, Some(shards)) => slurm::run(&options, shards.into(), &sbatch, listener),
        (None, _, None) => grade::run(&options, listener),
    }?;
    args.showing.show(&finished, &options.out)
}

impl Showing {
    pub fn show(&self, finished: &Finished, out: &Path) -> Result<Exit> {
        let report = &finished.report;
        let book = &Gradebook::of(&finished.report);
        let students = book.standings.len();
        let width = console::width();
        let mut is_summed_up = false;
        if self.json {
            console::print_raw(|out| json::write(book, out))?;
        } else if report.shard.is_none() {
            is_summed_up = self.length.print(
                students,
                |out| terminal::class(book, width, out),
                |out| terminal::class_overview(book, width, out),
            )?;
        }
        // Grading again with --table would not repeat the warnings about what this run changed.
        let whole = if report.shard.is_some() { REPORT_FILE } else { PAGE_FILE };
        self.length.warn(&report.warnings, students, &format!("{whole} has every warning in full"));
        for path in &finished.new_sheets {
            console::note(&format!("Wrote {}; enter your own marks there", path.display()));
        }
        if !finished.worth_auditing.is_empty() {
            let problems = list(&finished.worth_auditing, 3);
            console::note(&format!(
                "Few tests accept many programs in {problems}; `grader audit` finds those that are wrong."
            ));
        }
        let rows = count(report.results.len(), "row");
        let page = out.join(PAGE_FILE);
        let out = out.display();
        console::note(&match report.shard {
            Some(_) => format!("Wrote a shard of {rows} to {out}; `grader merge` joins the shards."),
            None if is_summed_up => format!(
                "Wrote the reports; open {} to see every student and warning. Beside it are {GRADES_FILE} and the folder of feedback.",
                page.display()
            ),
            None => format!("Wrote the reports; open {}", page.display()),
        });
        Ok(if finished.has_judge_error {
            Exit::JudgeError
        } else if self.require_accepted && !finished.is_all_accepted {
            Exit::CheckFailed
        } else {
            Exit::Done
        })
    }
}
