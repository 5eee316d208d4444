//! [`Plan`]: how a program will be made, and making it at most once.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use walkdir::WalkDir;

use super::Engine;
use crate::cache::Kind;
use crate::digest::Digest;
use crate::language::sources::SourceFile;
use crate::language::{self, BuildLimits, Executable, Obstacle, Recipe, Toolchain};
use crate::problem::{Code, Problem, Program};
use crate::scratch::Scratch;

/// Kept with a build, so that its warnings are the same when it comes from the cache.
const COMPILER_OUTPUT: &str = ".compiler-output";
/// Precompiling a header costs about as much as it saves on this many sources.
const WORTH_PRECOMPILING: usize = 3;

pub enum Plan {
    Recipe(Recipe, BuildLimits),
    /// A built-in solver, with the toolchain of ready executables.
    Solver(&'static str, Arc<Toolchain>),
}

pub struct Built {
    pub program: Executable,
    pub compiler_output: String,
}

impl Plan {
    pub fn toolchain(&self) -> &Arc<Toolchain> {
        match self {
            Self::Recipe(recipe, _) => &recipe.toolchain,
            Self::Solver(_, toolchain) => toolchain,
        }
    }

    pub fn recipe(&self) -> Option<&Recipe> {
        match self {
            Self::Recipe(recipe, _) => Some(recipe),
            Self::Solver(..) => None,
        }
    }
}

pub fn make_headers_folder(scratch: &Scratch) -> Result<PathBuf> {
    let folder = scratch.fresh_folder()?;
    make_public(&folder)?;
    Ok(folder)
}

/// Compilers may run under another id, and the user's umask may be strict.
fn make_public(tree: &Path) -> Result<()> {
    WalkDir::new(tree)
        .into_iter()
        .try_for_each(|entry| Ok(fs::set_permissions(entry?.path(), Permissions::from_mode(0o755))?))
}

impl Engine {
    /// For a program that solves the problem, and so is built with its supplied files.
    pub(super) fn plan_solver(&self, problem: &Problem, code: &Code) -> Result<Plan, Obstacle> {
        if let Some(reason) = code.sources().and_then(|sources| problem.admission.objection(sources)) {
            return Err(Obstacle::Rejected { reason, output: String::new() });
        }
        self.plan(
            problem,
            code,
            code.sources().map_or(&[], |sources| problem.supplied_for(&sources.language)),
        )
    }

    fn plan(&self, problem: &Problem, code: &Code, supplied: &[SourceFile]) -> Result<Plan, Obstacle> {
        let toolchain = problem.language_of(code).and_then(|language| self.toolchain(language));
        let toolchain =
            toolchain.inspect_err(|cause| self.warn(cause.clone())).map_err(Obstacle::Unavailable)?;
        let recipe = match code {
            Code::Solver(name) | Code::Kit(name) => return Ok(Plan::Solver(name, toolchain)),
            Code::Sources(sources) => Recipe::new(toolchain, sources, supplied, &problem.id)?,
            Code::Scripted(sources) => {
                Recipe::new(toolchain, sources, supplied, &problem.id)?.with_build_script()
            }
        };
        Ok(Plan::Recipe(recipe, problem.build_limits))
    }

    /// Equal for plans that make the same program. What a compiler can include depends on the level.
    pub(super) fn key_of(&self, plan: &Plan) -> Digest {
        match plan {
            Plan::Recipe(recipe, limits) => {
                Digest::of(&(recipe.key(), limits, self.level(), &self.machine.cpu))
            }
            Plan::Solver(name, _) => Digest::of(name),
        }
    }

    /// Builds one of the problem's own programs, and returns it with its key. The error is in words.
    pub(super) fn build_own(
        &self,
        problem: &Problem,
        program: &Program,
        is_solver: bool,
    ) -> Result<Result<(Executable, Digest), String>> {
        let plan = if is_solver {
            self.plan_solver(problem, &program.code)
        } else {
            self.plan(problem, &program.code, &[])
        };
        let built = match plan {
            Ok(plan) => self.build(&plan)?.map(|built| (built.program, self.key_of(&plan))),
            Err(obstacle) => Err(obstacle),
        };
        Ok(built.map_err(|obstacle| match obstacle {
            Obstacle::Rejected { reason, .. } => format!("{} does not compile: {reason}", program.name),
            Obstacle::Unavailable(cause) => format!("{} cannot be built: {cause}", program.name),
        }))
    }

    pub(super) fn build(&self, plan: &Plan) -> Result<Result<Built, Obstacle>> {
        Ok(self.compile(plan)?.map_err(|obstacle| match &obstacle {
            Obstacle::Rejected { .. } => {
                self.defect_of(plan.toolchain()).cloned().map_or(obstacle, Obstacle::Unavailable)
            }
            Obstacle::Unavailable(_) => obstacle,
        }))
    }

    /// Builds without asking whose fault a failure is.
    pub(super) fn compile(&self, plan: &Plan) -> Result<Result<Built, Obstacle>> {
        let folder = self.scratch.fresh_folder()?;
        let (recipe, limits) = match plan {
            Plan::Recipe(recipe, limits) => (recipe, *limits),
            Plan::Solver(name, toolchain) => {
                let program =
                    Executable::own_binary(toolchain.clone(), folder, vec!["solve".into(), (*name).into()])?;
                return Ok(Ok(Built { program, compiler_output: String::new() }));
            }
        };
        let made = self.cache.folder(Kind::Builds, self.key_of(plan), &folder, || {
            let headers = self.toolchains.headers(&recipe.toolchain).get().and_then(Option::as_deref);
            let headers = headers.filter(|_| recipe.begins_with_precompiled_header());
            let compiled = self.workers.together(|worker| {
                language::compile(recipe, limits, headers, &mut worker.sandbox, &folder)
            })?;
            if let Some(reason) = compiled.failure {
                return Ok(Err(Obstacle::Rejected { reason, output: compiled.output }));
            }
            if !compiled.output.is_empty() {
                fs::write(folder.join(COMPILER_OUTPUT), compiled.output)?;
            }
            Ok(Ok(()))
        })?;
        let compiler_output = fs::read_to_string(folder.join(COMPILER_OUTPUT)).unwrap_or_default();
        Ok(made
            .and_then(|()| Executable::new(recipe, folder))
            .map(|program| Built { program, compiler_output }))
    }

    /// The toolchain whose precompiled header this plan could use, if it is still to be compiled.
    pub(super) fn wants_header<'a>(&self, plan: &'a Plan) -> Option<&'a Arc<Toolchain>> {
        let recipe = plan.recipe().filter(|recipe| recipe.begins_with_precompiled_header())?;
        (!self.cache.holds(Kind::Builds, self.key_of(plan))).then_some(&recipe.toolchain)
    }

    /// Makes the header ready if that pays off for so many sources. Failing only costs time.
    pub(super) fn precompile_header(&self, toolchain: &Toolchain, sources: usize) {
        let key = Digest::of(&("header", toolchain.identity, &self.machine.cpu));
        if sources < WORTH_PRECOMPILING && !self.cache.holds(Kind::Builds, key) {
            return;
        }
        self.toolchains.headers(toolchain).get_or_init(|| {
            let folder = self.headers.join(key.to_string());
            fs::create_dir(&folder).ok()?;
            let made = self.cache.folder(Kind::Builds, key, &folder, || {
                let is_made = self.workers.together(|worker| {
                    language::precompile_header(toolchain, &mut worker.sandbox, &folder)
                })?;
                Ok(is_made.then_some(()).ok_or(()))
            });
            (matches!(made, Ok(Ok(()))) && make_public(&folder).is_ok()).then_some(folder)
        });
    }
}
