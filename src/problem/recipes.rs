//! The [`Recipe`] of a program on a problem, and building the problem's own programs.

use super::{Code, Problem, Program};
use crate::engine::Engine;
use crate::fault::Fault;
use crate::language::sources::{SourceFile, Sources};
use crate::language::{BuildInput, Executable, LoneWord, OwnBuild, Recipe, Setting, SourceBuild, TreeBuild};
use crate::notice::{Name, Notice};

/// For a program that solves the problem, and so is built with its supplied files.
pub fn of_solver(engine: &Engine, problem: &Problem, code: &Code) -> Result<Recipe, Fault> {
    let Some(sources) = code.sources() else { return of_program(engine, problem, code, &[]) };
    match problem.build_for(code) {
        Some(build) => {
            let tree = of_tree(engine, problem, build, sources)?;
            Ok(Recipe::Tree(TreeBuild { lone_word: lone_word(engine, problem, build), ..tree }))
        }
        None => of_program(engine, problem, code, problem.supplied_for(&sources.language)),
    }
}

/// Only the main language's toolchain must be installed. The build itself shows whether it needs another.
pub(super) fn of_tree(
    engine: &Engine,
    problem: &Problem,
    build: &OwnBuild,
    sources: &Sources,
) -> Result<TreeBuild, Fault> {
    let languages = build.languages_for(sources, &problem.languages);
    let toolchain = engine
        .toolchain(languages[0])
        .inspect_err(|fault| engine.warn(Notice::new(Name::ToolchainUnusable, &fault.message)))?;
    let tools = languages[1..].iter().filter_map(|language| engine.toolchain(language).ok()).collect();
    build.recipe(toolchain, tools, sources, &setting(engine, problem, &[]))
}

/// A student who builds no `sort` must not be graded on the machine's. The reference's build shows which is meant.
pub(super) fn lone_word(engine: &Engine, problem: &Problem, build: &OwnBuild) -> LoneWord {
    if let Some(handout) = &problem.handout {
        return handout.lone_word;
    }
    let [word] = &build.run[..] else { return LoneWord::Built };
    if word.contains('/') || *word == problem.program || problem.languages.providing(word).is_none() {
        return LoneWord::Built;
    }
    let reference =
        problem.references.iter().find_map(|own| problem.build_for(&own.code).and(own.code.sources()));
    let tree = reference.and_then(|sources| of_tree(engine, problem, build, sources).ok());
    match tree.and_then(|tree| engine.build(&Recipe::Tree(TreeBuild { run: None, ..tree })).ok()) {
        Some((built, _)) if built.folder().join(word).is_file() => LoneWord::Built,
        Some(_) => LoneWord::Installed,
        None => LoneWord::Unknown,
    }
}

pub(super) fn setting<'a>(
    engine: &'a Engine,
    problem: &'a Problem,
    supplied: &'a [SourceFile],
) -> Setting<'a> {
    Setting {
        problem: &problem.id,
        supplied,
        limits: problem.build_limits,
        encoding: problem.encoding,
        scratch: &engine.scratch,
    }
}

fn of_program(
    engine: &Engine,
    problem: &Problem,
    code: &Code,
    supplied: &[SourceFile],
) -> Result<Recipe, Fault> {
    let toolchain =
        problem.language_of(code).map_err(Fault::machine).and_then(|language| engine.toolchain(language));
    let toolchain =
        toolchain.inspect_err(|fault| engine.warn(Notice::new(Name::ToolchainUnusable, &fault.message)))?;
    let setting = &setting(engine, problem, supplied);
    Ok(match code {
        Code::Solver(name) | Code::SetterTools(name) => {
            Recipe::Solver(BuildInput::new(toolchain, setting.limits), name)
        }
        Code::Sources(sources) => Recipe::Sources(SourceBuild::new(toolchain, sources, setting)?),
        Code::Scripted(sources) => Recipe::Script(SourceBuild::new(toolchain, sources, setting)?),
    })
}

/// Builds a reference or another solver. If that fails, the problem cannot be used here.
pub fn build_solver(engine: &Engine, problem: &Problem, program: &Program) -> Result<Executable, Fault> {
    blame_problem(
        engine,
        program,
        of_solver(engine, problem, &program.code).and_then(|recipe| Ok(engine.build(&recipe)?.0)),
    )
}

/// The same for a checker, a generator or the like.
pub fn build_tool(engine: &Engine, problem: &Problem, program: &Program) -> Result<Executable, Fault> {
    blame_problem(
        engine,
        program,
        of_program(engine, problem, &program.code, &[]).and_then(|recipe| Ok(engine.build(&recipe)?.0)),
    )
}

/// Makes it the problem's fault if one of its own programs was not built.
pub fn blame_problem<T>(engine: &Engine, program: &Program, built: Result<T, Fault>) -> Result<T, Fault> {
    let fault = match built {
        Ok(built) => return Ok(built),
        Err(fault) => engine.confine(fault)?,
    };
    let failure = if fault.is_submissions() { "does not compile" } else { "cannot be built" };
    Err(Fault::problem(format!("{} {failure}: {fault}", program.name)))
}
