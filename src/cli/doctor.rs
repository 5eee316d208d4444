//! `grader doctor`.

use std::io::{self, Write};

use anyhow::Result;
use itertools::Itertools;

use super::flags::Running;
use super::{Exit, console};
use crate::export::page::{BAD, BOLD, CAUTION, GOOD, Line, PLAIN, Page};
use crate::machine::Machine;
use crate::sandbox::Level;
use crate::units::{count, show_millis};
use crate::workflow::doctor::{self, Checkup};

/// Check which sandbox and languages work on this machine, and say how to install what is missing
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader doctor\n  grader doctor --sandbox landlock --json")]
pub struct Args {
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    running: Running,
}

pub fn run(args: Args) -> Result<Exit> {
    let checkup = doctor::run(args.running.into(), &console::progress())?;
    if args.json { console::print_json(&checkup) } else { console::print(|out| draw(&checkup, out)) }?;
    console::warn(&checkup.warnings);
    Ok(Exit::Done)
}

fn draw(checkup: &Checkup, out: &mut dyn Write) -> io::Result<()> {
    let mut page = Page::terminal(out, console::width());
    let bullet = |text: &str| Line::new(PLAIN, "  ").then(CAUTION, text);
    let style = if checkup.sandbox == Level::None { BAD } else { GOOD };
    page.line(Line::new(BOLD, "Sandbox: ").then(style, &checkup.sandbox.to_string()))?;
    checkup.unavailable.iter().try_for_each(|why| page.hanging(bullet("not available: "), PLAIN, why))?;
    checkup.not_enforced.iter().try_for_each(|gap| page.hanging(bullet("caveat: "), PLAIN, gap))?;
    let Machine { cpu, cores, kernel, .. } = &checkup.machine;
    let cores = count(*cores, "core");
    let noise = checkup.clock_noise_percent;
    let facts = format!("{cpu}, {cores}, Linux {kernel}; clock noise {noise}%");
    page.hanging(Line::new(BOLD, "Machine: "), PLAIN, &facts)?;
    page.line(Line::new(BOLD, "Languages:"))?;
    for language in &checkup.languages {
        let (style, state) = if language.works { (GOOD, "works") } else { (BAD, "fails") };
        let startup = language.startup_ms.map(|ms| format!("starts in {}", show_millis(ms)));
        let cold = language.starts_cold_because.as_ref().map(|why| format!("no warm starts, since {why}"));
        let facts = [&startup, &cold, &language.path, &language.version, &language.advice];
        let lead = Line::new(PLAIN, "  ").left(PLAIN, &language.id, 11).left(style, state, 7);
        page.hanging(lead, PLAIN, &facts.into_iter().flatten().join("; "))?;
    }
    Ok(())
}
