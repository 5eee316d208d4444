//! `grader doctor`.

use std::io::{self, Write};

use anyhow::Result;
use serde::Serialize;

use super::session::{Running, Session};
use super::{Exit, console};
use crate::batch::Engine;
use crate::language::Language;
use crate::machine::{self, Machine};
use crate::report::page::{BAD, BOLD, CAUTION, GOOD, Line, PLAIN, Page};
use crate::sandbox::{self, Level};
use crate::units::{count, millis, show_millis};

/// Beyond this, the same run can fall on either side of the band that is marked as close.
const NOISY_PERCENT: f64 = 10.0;

/// Say which sandbox and languages work on this machine, and how to get the others
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  grader doctor\n  grader doctor --sandbox landlock --json")]
pub struct Args {
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    running: Running,
}

#[derive(Serialize)]
struct Checkup {
    sandbox: String,
    /// Why stronger levels were passed over, with the fix.
    unavailable: Vec<String>,
    not_enforced: Vec<String>,
    machine: Machine,
    clock_noise_percent: f64,
    languages: Vec<LanguageCheckup>,
    warnings: Vec<String>,
}

#[derive(Default, Serialize)]
struct LanguageCheckup {
    id: String,
    works: bool,
    path: Option<String>,
    version: Option<String>,
    startup_ms: Option<f64>,
    advice: Option<String>,
}

pub fn run(mut args: Args) -> Result<Exit> {
    let session = Session::new()?;
    // The point is to see each toolchain work now.
    args.running.no_cache = true;
    let engine = session.start(&args.running, session.course.languages.all())?;
    let languages =
        session.course.languages.all().map(|language| examine(&engine, language)).collect::<Result<_>>()?;
    let times = machine::calibrate(21);
    let clock_noise_percent = ((times[18].div_duration_f64(times[2]) - 1.0) * 100.0).round();
    let mut warnings = session.finish(&engine);
    if clock_noise_percent > NOISY_PERCENT {
        warnings.push(format!("the clock is noisy: the same work varies by {clock_noise_percent}%; close other programs, plug in a laptop, and keep time limits wide"));
    }
    let (sandbox, unavailable, machine) =
        (engine.level().to_string(), engine.fallbacks.clone(), engine.machine.clone());
    let checkup = Checkup {
        sandbox,
        unavailable,
        not_enforced: not_enforced(engine.level()),
        machine,
        clock_noise_percent,
        languages,
        warnings,
    };
    if args.json { console::print_json(&checkup) } else { console::print(|out| draw(&checkup, out)) }?;
    console::warn(&checkup.warnings);
    Ok(Exit::Done)
}

fn examine(engine: &Engine, language: &Language) -> Result<LanguageCheckup> {
    let mut checkup = LanguageCheckup { id: language.id.clone(), ..LanguageCheckup::default() };
    let tried = match engine.toolchain(language) {
        Ok(toolchain) => {
            let known = |text: String| Some(text).filter(|text| !text.is_empty());
            (checkup.path, checkup.version) =
                (known(toolchain.path.display().to_string()), known(toolchain.version.clone()));
            engine.say_hello(&toolchain)
        }
        Err(advice) => Err(advice),
    };
    (checkup.works, checkup.startup_ms, checkup.advice) =
        (tried.is_ok(), tried.clone().ok().flatten().map(millis), tried.err().map(|fault| fault.message));
    Ok(checkup)
}

fn not_enforced(level: Level) -> Vec<String> {
    let mut gaps = vec![
        "Memory that a program hides in shared mappings or kernel buffers is bounded only by its time limit."
            .to_owned(),
    ];
    match level {
        Level::Namespaces => {}
        Level::None => gaps = vec!["Nothing is contained: programs can do all that you can. Only their limits are watched.".into()],
        Level::Landlock => gaps.extend([
            "The working folder's quota is checked every few milliseconds, so a program can overshoot it.".into(),
            "Programs can learn whether a path exists and its size, though not what it holds.".into(),
            "If the grader, its helper and their keeper are all killed at once, a program's children can survive.".into(),
            format!("/tmp and /dev/shm cannot be written; TMPDIR can. (Landlock ABI {})", sandbox::landlock_abi()),
        ]),
    }
    gaps
}

fn draw(checkup: &Checkup, out: &mut dyn Write) -> io::Result<()> {
    let mut page = Page::terminal(out, console::width());
    let bullet = |text: &str| Line::new(PLAIN, "  ").then(CAUTION, text);
    page.line(
        Line::new(BOLD, "Sandbox: ")
            .then(if checkup.sandbox == "none" { BAD } else { GOOD }, &checkup.sandbox),
    )?;
    checkup.unavailable.iter().try_for_each(|why| page.hanging(bullet("not available: "), PLAIN, why))?;
    checkup.not_enforced.iter().try_for_each(|gap| page.hanging(bullet("caveat: "), PLAIN, gap))?;
    let Machine { cpu, cores, kernel, .. } = &checkup.machine;
    let facts = format!(
        "{cpu}, {}, Linux {kernel}; clock noise {}%",
        count(*cores, "core"),
        checkup.clock_noise_percent
    );
    page.hanging(Line::new(BOLD, "Machine: "), PLAIN, &facts)?;
    page.line(Line::new(BOLD, "Languages:"))?;
    for language in &checkup.languages {
        let (style, state) = if language.works { (GOOD, "works") } else { (BAD, "fails") };
        let startup = language.startup_ms.map(|ms| format!("starts in {}", show_millis(ms)));
        let facts: Vec<_> = [&startup, &language.path, &language.version, &language.advice]
            .into_iter()
            .flatten()
            .cloned()
            .collect();
        page.hanging(
            Line::new(PLAIN, "  ").left(PLAIN, &language.id, 11).left(style, state, 7),
            PLAIN,
            &facts.join("; "),
        )?;
    }
    Ok(())
}
