//! The caches that a library makes in the home folder when it is first imported, such as matplotlib's
//! list of fonts. Every run has a new home, and so would spend its own time on them.
//!
//! A program of ours imports each module once. A run then gets its own copy of what that left, so no student's
//! code has a part in what another gets.

use std::io;
use std::path::Path;

use std::time::Duration;

use super::Engine;
use crate::cache::Kind;
use crate::data::Data;
use crate::digest::Digest;
use crate::fault::Fault;
use crate::files;
use crate::judge::{WORK_QUOTA, Worker};
use crate::language::{self, HomeFiles, Recipe, SourceBuild};
use crate::sandbox::{Ending, Input, Limits, Stop};
use crate::units::Size;

const TIME: Duration = Duration::from_secs(60);
const LIMITS: Limits =
    Limits { cpu: TIME, wall: TIME, patient: true, memory: Size::mib(2048), output: Size::mib(1) };

/// What the libraries that this program imports would leave in its home folder.
pub fn files_for(engine: &Engine, recipe: &Recipe) -> Result<HomeFiles, Fault> {
    let mut files = HomeFiles::new();
    for toolchain in recipe.toolchains() {
        for module in language::imported_modules(recipe.input(), toolchain) {
            let importer = Recipe::Sources(SourceBuild::of_text(toolchain, &format!("import {module}\n")));
            let slot = engine.first_use.lock().entry(engine.key_of(&importer)).or_default().clone();
            files.extend(slot.get_or_init(|| left_by(engine, &importer)).clone()?);
        }
    }
    Ok(files)
}

fn left_by(engine: &Engine, importer: &Recipe) -> Result<HomeFiles, Fault> {
    let key = Digest::of(&("first use", engine.key_of(importer), engine.host()));
    let folder = engine.scratch.fresh_folder()?;
    engine.cache.folder(Kind::Builds, key, &folder, || run(engine, importer, &folder))?;
    files::below(&folder).map(|(name, path)| Ok((name, Data::of_file(&path)?))).collect()
}

/// An import that fails leaves nothing. It will fail for the student too, who is then told why.
fn run(engine: &Engine, importer: &Recipe, into: &Path) -> Result<(), Fault> {
    let program = match engine.make(importer) {
        Err(fault) if fault.is_submissions() => return Ok(()),
        made => made?.0,
    };
    let import = |worker: &mut Worker| {
        let sandbox = &mut worker.sandbox;
        let command = program.load(sandbox, WORK_QUOTA, &[], LIMITS)?;
        let ending = sandbox.run(&command, &Input::new(io::empty())?.open()?, &mut io::sink())?.usage.ending;
        // The home is also the working folder, and only its hidden files are caches.
        for name in sandbox.files_left().iter().filter(|name| name.starts_with('.')) {
            if let Some(mut file) = sandbox.collect(name).filter(|_| ending == Ending::Exited(0)) {
                language::save(into, name, &mut file)?;
            }
        }
        Ok(ending)
    };
    match engine.workers.together(import)? {
        Ending::Stopped(Stop::Starved | Stop::Killed) => Err(Fault::machine(
            "the machine is too busy, or too short of memory, to import a library; try a lower --jobs",
        )),
        _ => Ok(()),
    }
}
