//! `grader grade --shard`: one part of a class, as a report with no gradebook that could pass for the whole.

use anyhow::{Result, ensure};

use super::inputs::Inputs;
use super::roll::Roll;
use super::{Args, rows};
use crate::cli::session::Session;
use crate::cli::{Exit, console};
use crate::cluster::Part;
use crate::machine;
use crate::report::json;
use crate::report::model::Shard;
use crate::report::overrides::{self, Mark};
use crate::report::publish::{GRADES_FILE, Outbox};
use crate::units::{count, millis};

pub fn grade(
    args: &Args,
    part: Part,
    session: &Session,
    mut roll: Roll,
    marks: Option<Vec<Mark>>,
) -> Result<Exit> {
    let out = args.out.display();
    ensure!(
        !args.out.join(GRADES_FILE).exists(),
        "{out} holds a {GRADES_FILE}, which would pass for this run's; choose another --out"
    );
    let inputs = Inputs::new(args, &session.problems, &roll);
    ensure!(
        args.submitted_inputs.as_ref().is_none_or(|submitted| *submitted == inputs.digest().to_string()),
        "the problems, submissions or roster have changed since this job was submitted"
    );
    let mut outbox = Outbox::open(&args.out)?;
    roll.keep_share(part);
    let mut report = rows::grade(args, session, &mut roll)?;
    let inputs = inputs.for_shard(&report, marks.as_deref());
    report.shard =
        Some(Shard { index: part.index, count: part.count, inputs, is_selection: roll.is_selection });
    report.machines[0].calibration_ms = Some(millis(machine::calibrate(5)[0]));
    overrides::apply(&mut report, &marks.unwrap_or_default());
    report.put_in_order();
    outbox.add_report(&report)?;
    outbox.deliver()?;
    console::warn(&report.warnings);
    if args.outcome.json {
        console::print_raw(|out| json::write(&report, out))?;
    }
    let rows = count(report.results.len(), "row");
    console::note(&format!("Wrote a shard of {rows} to {out}; `grader merge` joins the shards."));
    Ok(args.outcome.exit(&report))
}
