//! A student's Makefile may run the tests as part of its default goal, so that one failing case fails the build.

use crate::engine::{BuildLog, Engine};
use crate::fault::Fault;
use crate::files;
use crate::language::sources::is_build_file;
use crate::language::{Executable, Recipe, TreeBuild, commands_in};

const NOTE: &str = "A step of its Makefile fails, as running the tests does if one of them fails. It makes every \
    program all the same, so the tests were run on those.";

/// If the build fails, make is told to go on past errors. That counts only if it then makes every program that the
/// reference's build makes. A tree holds no compiled file at the start, so each of them has then compiled.
pub fn build(
    engine: &Engine,
    tree: &TreeBuild,
    references_programs: impl FnOnce() -> Result<Vec<String>, Fault>,
) -> Result<(Executable, BuildLog), Fault> {
    // Every step of the teacher's own Makefile is meant to bind.
    let is_students = !tree.input.supplied.iter().any(|name| is_build_file(name));
    let calls_make = commands_in(&tree.command).iter().any(|name| name == "make");
    let fault = match engine.build(&Recipe::Tree(tree.clone())) {
        Err(fault) if fault.is_submissions() && is_students && calls_make => fault,
        built => return built,
    };
    let mut lenient = tree.clone();
    lenient.command.insert_str(0, "export MAKEFLAGS=--ignore-errors; ");
    let program = match engine.build(&Recipe::Tree(lenient)) {
        Ok((program, _)) => program,
        Err(other) if other.is_submissions() => return Err(fault),
        Err(other) => return Err(other),
    };
    let made = programs_of(&program);
    let needed = references_programs()?;
    if needed.is_empty() || !needed.iter().all(|name| made.contains(name)) {
        return Err(fault);
    }
    Ok((program, BuildLog { warnings: String::new(), remedy: Some(NOTE.into()) }))
}

pub fn programs_of(built: &Executable) -> Vec<String> {
    let all = files::below(built.folder());
    let compiled =
        all.filter(|(_, path)| files::start_of(path, 8).is_ok_and(|start| files::is_compiled(&start)));
    compiled.map(|(name, _)| name).collect()
}
