//! `grader autograde`, which only the scripts of `autograder.zip` call.

use std::path::PathBuf;

use anyhow::Result;

use super::{Exit, console};
use crate::workflow::autograde;

/// Grade one submission on Gradescope
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grader autograde source submission results/results.json")]
pub struct Args {
    /// Where autograder.zip was unpacked
    source: PathBuf,
    /// Without it, the problems are only prepared
    #[arg(requires = "results")]
    submission: Option<PathBuf>,
    /// The file to write
    results: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<Exit> {
    let listener = &console::progress();
    match args.submission.zip(args.results) {
        Some((work, results)) => {
            autograde::run(&args.source, &work, &results, listener)?
                .iter()
                .for_each(|line| console::note(line));
        }
        None => console::warn(&autograde::prepare(&args.source, listener)?),
    }
    Ok(Exit::Done)
}
