//! [`Plan`]: how a program will be made, and making it at most once.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use super::Engine;
use super::graded::BuildLog;
use crate::cache::Kind;
use crate::digest::Digest;
use crate::fault::Fault;
use crate::judge::Worker;
use crate::language::sources::{SourceFile, Sources};
use crate::language::{self, Executable, LOG_FILE, OwnBuild, Prebuilt, Recipe, Setting, Toolchain, joint};
use crate::problem::{Code, Problem, Program};

#[derive(Serialize)]
pub enum Plan {
    Recipe(Box<Recipe>),
    /// A built-in solver, with the toolchain of ready executables.
    Solver(&'static str, Arc<Toolchain>),
}

impl From<Recipe> for Plan {
    fn from(recipe: Recipe) -> Self {
        Self::Recipe(Box::new(recipe))
    }
}

impl Plan {
    pub fn recipe(&self) -> Option<&Recipe> {
        match self {
            Self::Recipe(recipe) => Some(recipe),
            Self::Solver(..) => None,
        }
    }
}

impl BuildLog {
    fn write_to(&self, folder: &Path) -> std::io::Result<()> {
        fs::write(folder.join(LOG_FILE), serde_json::to_vec(self)?)
    }
}

impl Engine {
    /// For a program that solves the problem, and so is built with its supplied files.
    pub(super) fn plan_solver(&self, problem: &Problem, code: &Code) -> Result<Plan, Fault> {
        let Some(sources) = code.sources() else { return self.plan(problem, code, &[]) };
        if let Some(reason) = problem.admission.objection(sources) {
            return Err(Fault::rejected(reason));
        }
        match problem.build_for(code) {
            Some(build) => Ok(self.recipe_of_tree(problem, build, sources)?.into()),
            None => self.plan(problem, code, problem.supplied_for(&sources.language)),
        }
    }

    /// Only the main language's toolchain must be installed. The build itself shows whether it needs another.
    pub(super) fn recipe_of_tree(
        &self,
        problem: &Problem,
        build: &OwnBuild,
        sources: &Sources,
    ) -> Result<Recipe, Fault> {
        let languages = build.languages_for(sources, &problem.languages);
        let toolchain = self.toolchain(languages[0]).inspect_err(|fault| self.warn(fault.message.clone()))?;
        let tools = languages[1..].iter().filter_map(|language| self.toolchain(language).ok()).collect();
        build.recipe(toolchain, tools, sources, &self.setting(problem, &[]))
    }

    pub(super) fn setting<'a>(&'a self, problem: &'a Problem, supplied: &'a [SourceFile]) -> Setting<'a> {
        let (limits, encoding) = (problem.build_limits, problem.encoding);
        Setting { problem: &problem.id, supplied, limits, encoding, scratch: &self.scratch }
    }

    fn plan(&self, problem: &Problem, code: &Code, supplied: &[SourceFile]) -> Result<Plan, Fault> {
        let toolchain =
            problem.language_of(code).map_err(Fault::machine).and_then(|language| self.toolchain(language));
        let toolchain = toolchain.inspect_err(|fault| self.warn(fault.message.clone()))?;
        let setting = self.setting(problem, supplied);
        let recipe = |sources| Recipe::new(toolchain.clone(), sources, &setting);
        Ok(match code {
            Code::Solver(name) | Code::SetterTools(name) => Plan::Solver(name, toolchain.clone()),
            Code::Sources(sources) => recipe(sources)?.into(),
            Code::Scripted(sources) => recipe(sources)?.with_build_script().into(),
        })
    }

    /// Equal for plans that make the same program. What a compiler can include depends on the level.
    pub(super) fn key_of(&self, plan: &Plan) -> Digest {
        Digest::of(&(plan, self.level(), &self.machine.cpu))
    }

    /// A hash of the machine and the sandbox level, on which a result depends besides the program and its spec.
    pub(super) fn host(&self) -> Digest {
        let machine = &self.machine;
        Digest::of(&(self.level(), &machine.name, &machine.cpu, &machine.kernel))
    }

    /// Builds one of the problem's own programs. If it cannot be built, the problem cannot be used here.
    pub(super) fn build_own(
        &self,
        problem: &Problem,
        program: &Program,
        is_solver: bool,
    ) -> Result<Executable, Fault> {
        let plan = match is_solver {
            true => self.plan_solver(problem, &program.code),
            false => self.plan(problem, &program.code, &[]),
        };
        self.blame_problem(program, plan.and_then(|plan| self.build(&plan)))
    }

    /// Makes it the problem's fault if one of its own programs was not built.
    pub(super) fn blame_problem(
        &self,
        program: &Program,
        built: Result<(Executable, BuildLog), Fault>,
    ) -> Result<Executable, Fault> {
        let fault = match built {
            Ok((built, _)) => return Ok(built),
            Err(fault) => self.confine(fault)?,
        };
        let failure = if fault.is_submissions() { "does not compile" } else { "cannot be built" };
        Err(Fault::problem(format!("{} {failure}: {fault}", program.name)))
    }

    /// A compile error is believed only if the toolchain works.
    pub(super) fn build(&self, plan: &Plan) -> Result<(Executable, BuildLog), Fault> {
        self.make(plan).map_err(|fault| match plan.recipe() {
            Some(recipe) if fault.is_submissions() => {
                self.defect_of(&recipe.toolchain).cloned().unwrap_or(fault)
            }
            _ => fault,
        })
    }

    /// Builds the plan or takes it from the cache, without asking whether the toolchain works.
    pub(super) fn make(&self, plan: &Plan) -> Result<(Executable, BuildLog), Fault> {
        let (key, folder) = (self.key_of(plan), self.scratch.fresh_folder()?);
        let recipe = match plan {
            Plan::Recipe(recipe) => recipe,
            Plan::Solver(name, toolchain) => {
                return Ok((Executable::solver(name, toolchain.clone(), key, folder)?, BuildLog::default()));
            }
        };
        // The log is kept with the build, so that it is the same when that comes from the cache.
        let made = self.cache.folder(Kind::Builds, key, &folder, || {
            Ok(self.compile_with_remedies(recipe, &folder)?.write_to(&folder)?)
        });
        // What a failed build left may be large, and the disk is shared with the rest of the class.
        made.inspect_err(|_| _ = fs::remove_dir_all(&folder))?;
        let log = serde_json::from_slice(&fs::read(folder.join(LOG_FILE))?).map_err(std::io::Error::from)?;
        Ok((Executable::new(recipe, key, folder)?, log))
    }

    /// Equal for plans that are still to be built, and can be built in one start of their compiler.
    pub(super) fn joint_key(&self, plan: &Plan) -> Option<Digest> {
        joint::key_of(plan.recipe()?).filter(|_| !self.cache.holds(Kind::Builds, self.key_of(plan)))
    }

    /// `None` for each that must be built by itself. Failing here only costs time.
    pub(super) fn build_jointly(&self, plans: &[&Plan]) -> Vec<Option<(Executable, BuildLog)>> {
        let place = |plan: &&'_ Plan| Some((plan.recipe()?.clone(), self.scratch.fresh_folder().ok()?));
        let recipes: Vec<_> = plans.iter().map_while(place).collect();
        let worked =
            self.workers.together(|worker| joint::compile(&recipes, &mut worker.sandbox)).unwrap_or_default();
        let built = |(index, plan): (usize, &&Plan)| {
            let ((recipe, folder), key) = (recipes.get(index)?, self.key_of(plan));
            if worked.get(index) != Some(&true) || BuildLog::default().write_to(folder).is_err() {
                let _ = fs::remove_dir_all(folder);
                return None;
            }
            self.cache.keep(Kind::Builds, key, folder);
            Some((Executable::new(recipe, key, folder.clone()).ok()?, BuildLog::default()))
        };
        plans.iter().enumerate().map(built).collect()
    }

    /// Tries the recipe as it is, and then its remedies. If none works, the errors shown are those that remain
    /// once the program has all its files.
    fn compile_with_remedies(&self, recipe: &Recipe, into: &Path) -> Result<BuildLog, Fault> {
        // A precompiled header must not change what compiles, nor what the errors say.
        let headers =
            self.toolchains.slot(&recipe.toolchain.language).headers.get().and_then(Option::as_deref);
        let prebuilt = Prebuilt { headers, library: self.library_of(&recipe.toolchain)? };
        let compile = |worker: &mut Worker| language::compile(recipe, prebuilt, &mut worker.sandbox, into);
        if headers.is_some()
            && recipe.begins_with_precompiled_header()
            && let Ok(warnings) = self.workers.together(compile)?.result
        {
            return Ok(BuildLog { warnings, remedy: None });
        }
        let mut fault = match self.compile_fairly(recipe, into) {
            Err(fault) if fault.is_submissions() => fault,
            compiled => return compiled.map(|warnings| BuildLog { warnings, remedy: None }),
        };
        for remedy in recipe.remedies(&fault.compiler_output)? {
            match self.compile_fairly(&remedy.recipe, into) {
                Err(later) if later.is_submissions() => {
                    if remedy.is_completion && !later.compiler_output.contains(&fault.message) {
                        fault = later;
                    }
                }
                compiled => return compiled.map(|warnings| BuildLog { warnings, remedy: Some(remedy.note) }),
            }
        }
        Err(fault)
    }

    /// As with a run, a time-out counts only if it also happens with nothing else running.
    fn compile_fairly(&self, recipe: &Recipe, into: &Path) -> Result<String, Fault> {
        let prebuilt = Prebuilt { headers: None, library: self.library_of(&recipe.toolchain)? };
        let compile = |worker: &mut Worker| language::compile(recipe, prebuilt, &mut worker.sandbox, into);
        let first = self.workers.together(compile)?;
        if first.is_doubtful { self.workers.alone(compile)?.result } else { first.result }
    }
}
