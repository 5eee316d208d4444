//! Finding out which sandbox and languages work on this machine.

use anyhow::Result;
use serde::Serialize;

use super::options::Running;
use super::session::Session;
use crate::engine::{Engine, Event, Listener};
use crate::language::Language;
use crate::machine::{self, Machine};
use crate::notice::{Name, Notice, Notices};
use crate::sandbox::{self, Level};
use crate::units::millis;

/// Beyond this, the same run can fall on either side of the band that is marked as close.
const NOISY_PERCENT: f64 = 10.0;

#[derive(Serialize)]
pub struct Checkup {
    pub sandbox: Level,
    /// Why stronger levels were passed over, with the fix.
    pub unavailable: Vec<String>,
    pub not_enforced: Vec<String>,
    /// Whether address randomisation is off for programs.
    pub fixes_addresses: bool,
    pub machine: Machine,
    pub clock_noise_percent: f64,
    pub languages: Vec<LanguageCheckup>,
    #[serde(flatten)]
    pub warnings: Notices,
}

#[derive(Default, Serialize)]
pub struct LanguageCheckup {
    pub id: String,
    pub works: bool,
    pub path: Option<String>,
    pub version: Option<String>,
    pub startup_ms: Option<f64>,
    /// Why a Python's programs do not start from a warm interpreter.
    pub starts_cold_because: Option<String>,
    pub advice: Option<String>,
}

pub fn run(running: Running, listener: &Listener) -> Result<Checkup> {
    // The point is to see each toolchain work now.
    let session = Session::new(&Running { no_cache: true, ..running }, listener)?;
    let engine = session.start(session.course.languages.all())?;
    engine.tell(Event::Stage("trying each language", session.course.languages.all().count()));
    let examined = session.course.languages.all().map(|language| examine(&engine, language));
    let languages = examined.inspect(|_| engine.tell(Event::Advanced(1))).collect();
    let times = machine::calibrate(21);
    let clock_noise_percent = ((times[18].div_duration_f64(times[2]) - 1.0) * 100.0).round();
    let mut warnings = session.finish(&engine);
    if clock_noise_percent > NOISY_PERCENT {
        let text = format!(
            "the clock is noisy: the same work varies by {clock_noise_percent}%; close other programs, plug in a laptop, and keep time limits wide"
        );
        warnings.push(Notice::new(Name::NoisyClock, text));
    }
    let sandbox = engine.level();
    let unavailable = engine.fallbacks.clone();
    let machine = engine.machine.clone();
    let fixes_addresses = engine.abilities()?.fixes_addresses;
    let mut not_enforced = not_enforced(sandbox);
    if !fixes_addresses {
        not_enforced.push("Address randomisation cannot be turned off here, as in Docker by default, so a program that depends on an address can get another verdict in each run.".into());
    }
    Ok(Checkup {
        sandbox,
        unavailable,
        not_enforced,
        fixes_addresses,
        machine,
        clock_noise_percent,
        languages,
        warnings,
    })
}

fn examine(engine: &Engine, language: &Language) -> LanguageCheckup {
    let mut checkup = LanguageCheckup { id: language.id.clone(), ..LanguageCheckup::default() };
    let tried = engine.toolchain(language).and_then(|toolchain| {
        let known = |text: String| Some(text).filter(|text| !text.is_empty());
        checkup.path = known(toolchain.path.display().to_string());
        checkup.version = known(toolchain.version.clone());
        checkup.startup_ms = engine.say_hello(&toolchain)?.map(|hello| millis(hello.cpu));
        if language.is_python() {
            checkup.starts_cold_because = engine.why_cold(&toolchain)?.map(|why| why.to_string());
        }
        Ok(())
    });
    checkup.works = tried.is_ok();
    checkup.advice = tried.err().map(|fault| fault.message);
    checkup
}

fn not_enforced(level: Level) -> Vec<String> {
    let hidden =
        "Memory that a program hides in shared mappings or kernel buffers is bounded only by its time limit.";
    let mut gaps = vec![hidden.to_owned()];
    match level {
        Level::Namespaces => {}
        Level::Account => gaps.extend([
            "Programs can read whatever every account can. The grader closes only the paths that it is given, its cache and your home folder.".into(),
            "Programs can write wherever every account can, as in /tmp and /dev/shm. What they leave there stays for later runs, and counts towards no quota.".into(),
            "Programs can see the command lines of other processes.".into(),
            "The working folder's quota is checked every few milliseconds, so a program can overshoot it.".into(),
            "If the grader, its helper and their keeper are all killed at once, a program's children can survive.".into(),
            "Named sockets are refused, and a toolchain in a folder that only root can enter does not work.".into(),
        ]),
        Level::None => gaps = vec!["Nothing is contained: programs can do all that you can. Only their limits are watched.".into()],
        Level::Landlock => gaps.extend([
            "The working folder's quota is checked every few milliseconds, so a program can overshoot it.".into(),
            "Programs can learn whether a path exists and its size, though not what it holds, so keep the problems' path from students.".into(),
            "If the grader, its helper and their keeper are all killed at once, a program's children can survive.".into(),
            format!("/tmp, /dev/shm and named sockets are refused, so Python's process pools fail; TMPDIR works. (Landlock ABI {})", sandbox::landlock_abi()),
        ]),
    }
    gaps
}
