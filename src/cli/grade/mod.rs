//! `grader grade`.

mod inputs;
mod roll;
mod rows;
mod shard;
mod spread;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use self::roll::Roll;
use super::session::{LimitOverrides, Running, Selection, Session};
use super::{Exit, console};
use crate::archive::is_zip;
use crate::cluster::Part;
use crate::report::model::Report;
use crate::report::overrides::{self, Mark};
use crate::report::publish::{Outbox, PAGE_FILE, REPORT_FILE};
use crate::report::regrade::Earlier;
use crate::report::{json, terminal};
use crate::verdict::Verdict;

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
    outcome: Outcome,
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
    /// Grade part I of N, for `grader merge`
    #[arg(long, value_name = "I/N", help_heading = "Clusters")]
    shard: Option<Part>,
    /// Spread N shards over a Slurm cluster, and merge them
    #[arg(long, value_name = "N", conflicts_with = "shard", value_parser = clap::value_parser!(u16).range(1..), help_heading = "Clusters")]
    slurm: Option<u16>,
    /// Options for sbatch, such as --sbatch="--partition=short --exclusive"
    #[arg(
        long,
        value_name = "OPTIONS",
        requires = "slurm",
        allow_hyphen_values = true,
        help_heading = "Clusters"
    )]
    sbatch: Vec<String>,
    /// For Slurm's shards: the digest that the inputs had when the job was submitted
    #[arg(long, hide = true, requires = "shard")]
    submitted_inputs: Option<String>,
    /// For Slurm's shards: further paths that are no submissions, and that programs must not read
    #[arg(long, hide = true, requires = "shard")]
    private: Vec<PathBuf>,
    /// For Slurm's shards: a problem whose rows in the earlier report will be kept
    #[arg(long, hide = true, requires = "shard")]
    recheck: Vec<String>,
    #[command(flatten)]
    limits: LimitOverrides,
    #[command(flatten)]
    running: Running,
}

/// How a class's result is shown, and what the exit status says of it.
#[derive(clap::Args)]
pub struct Outcome {
    /// Print the report as JSON, in place of the tables
    #[arg(long)]
    json: bool,
    /// Exit with 1 unless every submission is AC
    #[arg(long)]
    require_accepted: bool,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut session = Session::with_problems(&args.problems, &args.limits)?;
    session.hide([&args.out].into_iter().chain(&args.overrides).chain(&args.running.cache.path()));
    session.hide(&args.private);
    // With one problem left, a lone file is taken for it whatever its name.
    if args.submissions.is_file() && !is_zip(&args.submissions) {
        session.keep_only(&args.problem)?;
    }
    let class = session.find_class(&args.submissions, args.roster.as_deref())?;
    let (students, problems) = (Selection::new(&args.student)?, session.select(&args.problem)?);
    let mut roll = Roll::new(class, &session.problems, &students, &problems);
    if let Some(pattern) =
        students.unmatched(roll.students.iter().flat_map(|student| [&student.id, &student.name]))
    {
        bail!("--student {pattern} matches no student's id or name");
    }
    let earlier = Earlier::read(&args.out, roll.is_selection)?;
    earlier.ensure_same_ids(args.roster.is_some(), &roll.students, &roll.chosen_students)?;
    let has_kept_rows = |id: &String| earlier.keeps_rows_of(id) || args.recheck.contains(id);
    roll.rechecked_problems =
        (0..session.problems.len()).filter(|&index| has_kept_rows(&session.problems[index].id)).collect();
    let marks =
        args.overrides.as_deref().map(|path| read_marks(path, &mut session, &roll, &earlier)).transpose()?;
    if let Some(part) = args.shard {
        earlier.ensure_no_marks(&args.out, "a shard")?;
        return shard::grade(&args, part, &session, roll, marks);
    }
    let outbox = Outbox::open(&args.out)?;
    if let Some(count) = args.slurm {
        return spread::over_slurm(&args, count.into(), &session, &roll, |report| {
            args.outcome.publish(report, earlier, marks, outbox, &args.out)
        });
    }
    let report = rows::grade(&args, &session, &mut roll)?;
    args.outcome.publish(report, earlier, marks, outbox, &args.out)
}

fn read_marks(path: &Path, session: &mut Session, roll: &Roll, earlier: &Earlier) -> Result<Vec<Mark>> {
    let marks = overrides::read(path)?;
    let students: Vec<_> =
        roll.students.iter().map(|student| student.id.as_str()).chain(earlier.kept_students()).collect();
    let problems: Vec<_> =
        session.problems.iter().map(|problem| (problem.id.as_str(), problem.max_score)).collect();
    let warnings = overrides::check(&marks, &students, &problems)
        .map_err(|error| error.context(path.display().to_string()))?;
    session.warnings.extend(warnings);
    Ok(marks)
}

impl Outcome {
    /// Replaces the earlier report by this one, and shows it.
    pub fn publish(
        &self,
        mut report: Report,
        earlier: Earlier,
        marks: Option<Vec<Mark>>,
        mut outbox: Outbox,
        out: &Path,
    ) -> Result<Exit> {
        // Rows that are only kept have no say in it.
        let exit = self.exit(&report);
        let earlier = earlier.brought_up_to_date(out)?;
        if let Some(damage) = &earlier.damage {
            let aside = format!("{REPORT_FILE}.old");
            outbox.add(&aside, |copy| {
                std::io::copy(&mut std::fs::File::open(out.join(REPORT_FILE))?, copy).map(drop)
            })?;
            report.warnings.push(format!("the earlier report is kept as {aside}: {damage}"));
        }
        let earlier_feedback = earlier.feedback_names();
        earlier.hand_over(&mut report, marks);
        outbox.add_class(&report, earlier_feedback)?;
        outbox.deliver()?;
        match self.json {
            true => console::print_raw(|out| json::write(&report, out))?,
            false => console::print(|out| terminal::class(&report, console::width(), out))?,
        }
        console::warn(&report.warnings);
        console::note(&format!("Wrote the reports; open {}", out.join(PAGE_FILE).display()));
        Ok(exit)
    }

    fn exit(&self, report: &Report) -> Exit {
        match () {
            _ if report.has_judge_error() => Exit::JudgeError,
            _ if self.require_accepted
                && report.results.iter().any(|row| row.grading.verdict != Verdict::Ac) =>
            {
                Exit::DoesNotHold
            }
            _ => Exit::Done,
        }
    }
}
