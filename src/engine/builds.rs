//! Making a [`Recipe`] into a program, unless the cache has it.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::hello::broken_tool;
use super::linker::mentions_linker;
use super::{Engine, first_use};
use crate::cache::Kind;
use crate::digest::Digest;
use crate::fault::Fault;
use crate::judge::Worker;
use crate::language::notebook::Notebooks;
use crate::language::{self, Compiled, Executable, LOG_FILE, Prebuilt, Recipe, joint};
use crate::sandbox;

/// What there is to say about a build that worked.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct BuildLog {
    pub warnings: String,
    /// What had to be changed before the program would compile.
    pub remedy: Option<String>,
}

impl BuildLog {
    fn write_to(&self, folder: &Path) -> std::io::Result<()> {
        fs::write(folder.join(LOG_FILE), serde_json::to_vec(self)?)
    }
}

impl Engine {
    /// Equal for recipes that make the same program. What a compiler can include depends on the level.
    pub fn key_of(&self, recipe: &Recipe) -> Digest {
        Digest::of(&(recipe, self.level(), &self.machine.cpu))
    }

    /// A hash of the machine and the sandbox level, on which a result depends besides the program and its spec.
    pub fn host(&self) -> Digest {
        let machine = &self.machine;
        Digest::of(&(self.level(), &machine.name, &machine.cpu, &machine.kernel, sandbox::starts_cold()))
    }

    /// A compile error is believed only if the toolchain works.
    pub fn build(&self, recipe: &Recipe) -> Result<(Executable, BuildLog), Fault> {
        if recipe.input().notebooks == Notebooks::WithIpython {
            self.ensure_has_ipython(&recipe.input().toolchain)?;
        }
        let (mut program, log) = self.make(recipe).map_err(|fault| match fault.is_submissions() {
            true => self
                .defect_of(&recipe.input().toolchain)
                .cloned()
                .or_else(|| broken_tool(self, recipe))
                .unwrap_or(fault),
            false => fault,
        })?;
        program.home_files = first_use::files_for(self, recipe)?;
        Ok((program, log))
    }

    /// Builds the recipe or takes it from the cache, without asking whether the toolchain works.
    pub fn make(&self, recipe: &Recipe) -> Result<(Executable, BuildLog), Fault> {
        let key = self.key_of(recipe);
        let folder = self.scratch.fresh_folder()?;
        if let Recipe::Solver(..) = recipe {
            return Ok((Executable::new(recipe, key, folder)?, BuildLog::default()));
        }
        // The log is kept with the build, so that it is the same when that comes from the cache.
        let made = self.cache.folder(Kind::Builds, key, &folder, || {
            Ok(self.compile_with_remedies(recipe, &folder)?.write_to(&folder)?)
        });
        // What a failed build left may be large, and the disk is shared with the rest of the class.
        made.inspect_err(|_| _ = fs::remove_dir_all(&folder))?;
        let log = serde_json::from_slice(&fs::read(folder.join(LOG_FILE))?).map_err(std::io::Error::from)?;
        Ok((Executable::new(recipe, key, folder)?, log))
    }

    /// Equal for recipes that are still to be built, and can be built in one start of their compiler.
    pub fn joint_key(&self, recipe: &Recipe) -> Option<Digest> {
        joint::key_of(recipe).filter(|_| !self.cache.holds(Kind::Builds, self.key_of(recipe)))
    }

    /// `None` for each that must be built by itself. Failing here only costs time.
    pub fn build_jointly(&self, all: &[&Recipe]) -> Vec<Option<(Executable, BuildLog)>> {
        let place = |recipe: &&Recipe| Some(((*recipe).clone(), self.scratch.fresh_folder().ok()?));
        let recipes: Vec<_> = all.iter().map_while(place).collect();
        let worked =
            self.workers.together(|worker| joint::compile(&recipes, &mut worker.sandbox)).unwrap_or_default();
        let built = |index: usize| {
            let (recipe, folder) = recipes.get(index)?;
            let key = self.key_of(recipe);
            if worked.get(index) != Some(&true) || BuildLog::default().write_to(folder).is_err() {
                let _ = fs::remove_dir_all(folder);
                return None;
            }
            self.cache.keep(Kind::Builds, key, folder);
            Some((Executable::new(recipe, key, folder.clone()).ok()?, BuildLog::default()))
        };
        (0..all.len()).map(built).collect()
    }

    /// Tries the recipe as it is, and then its remedies. If none works, the errors shown are those that remain
    /// once the program has all its files.
    fn compile_with_remedies(&self, recipe: &Recipe, into: &Path) -> Result<BuildLog, Fault> {
        let first = match self.compile_quickly(recipe, into)? {
            Some(result) => result,
            None => self.compile_fairly(recipe, into),
        };
        let mut fault = match first {
            Err(fault) if fault.is_submissions() => fault,
            compiled => return compiled.map(|warnings| BuildLog { warnings, remedy: None }),
        };
        let Recipe::Sources(build) = recipe else { return Err(fault) };
        for remedy in build.remedies(&fault.compiler_output)? {
            match self.compile_fairly(&Recipe::Sources(remedy.build), into) {
                Err(later) if later.is_submissions() => {
                    let first_error = language::first_error::of(&fault.compiler_output);
                    if remedy.is_completion && !later.compiler_output.contains(&first_error) {
                        fault = later;
                    }
                }
                compiled => return compiled.map(|warnings| BuildLog { warnings, remedy: Some(remedy.note) }),
            }
        }
        Err(build.blame(fault))
    }

    /// With a precompiled header or the fast linker. Neither may change what compiles, nor what the errors say, so
    /// this gives no result where one could have.
    fn compile_quickly(&self, recipe: &Recipe, into: &Path) -> Result<Option<Result<String, Fault>>, Fault> {
        let headers = self.toolchains.slot(&recipe.input().toolchain.language).headers.get();
        let headers = headers.and_then(Option::as_deref).filter(|_| recipe.begins_with_precompiled_header());
        let links_fast = self.links_fast(recipe);
        if headers.is_none() && !links_fast {
            return Ok(None);
        }
        let prebuilt = Prebuilt { headers, library: self.library_of(&recipe.input().toolchain)?, links_fast };
        let compile = |worker: &mut Worker| language::compile(recipe, prebuilt, &mut worker.sandbox, into);
        let Compiled { result, is_doubtful } = self.workers.together(compile)?;
        let stands = match &result {
            Ok(warnings) => !(links_fast && mentions_linker(warnings)),
            Err(fault) => {
                fault.is_quote
                    && headers.is_none()
                    && !is_doubtful
                    && !mentions_linker(&fault.compiler_output)
            }
        };
        Ok(stands.then_some(result))
    }

    /// As with a run, a time-out counts only if it also happens with nothing else running.
    fn compile_fairly(&self, recipe: &Recipe, into: &Path) -> Result<String, Fault> {
        let prebuilt =
            Prebuilt { library: self.library_of(&recipe.input().toolchain)?, ..Prebuilt::default() };
        let compile = |worker: &mut Worker| language::compile(recipe, prebuilt, &mut worker.sandbox, into);
        let first = self.workers.together(compile)?;
        if first.is_doubtful { self.workers.alone(compile)?.result } else { first.result }
    }
}
