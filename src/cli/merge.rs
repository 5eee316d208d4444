//! `grader merge`.

use std::path::PathBuf;

use anyhow::Result;

use super::grade::Outcome;
use super::{Exit, interrupt};
use crate::report::merge::merge;
use crate::report::model::Shard;
use crate::report::overrides;
use crate::report::publish::Outbox;
use crate::report::regrade::Earlier;

/// Join the reports of shards into that of the whole class
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grader merge shards/1 shards/2 --out report")]
pub struct Args {
    /// The --out folders of all the shards
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    /// Where the reports go
    #[arg(long, value_name = "DIR", default_value = "report/merge")]
    out: PathBuf,
    #[command(flatten)]
    outcome: Outcome,
}

pub fn run(args: Args) -> Result<Exit> {
    interrupt::watch()?;
    let (report, shard) = merge(&args.shards)?;
    let earlier = Earlier::read(&args.out, shard.is_selection)?;
    // The shards carry the teacher's marks only for their own rows.
    let marks = shard
        .inputs
        .contains_key(Shard::OVERRIDES)
        .then(|| [overrides::held_in(&report), earlier.marks_kept_beside(&report)].concat());
    args.outcome.publish(report, earlier, marks, Outbox::open(&args.out)?, &args.out)
}
