//! A *partial build* of a Java program that does not compile with the tests as a whole, so that what it lacks costs
//! only the cases that use it. The compiler for it is in `java/partial`.

use itertools::Itertools;

use super::driver::Driver;
use crate::engine::{BuildLog, Engine};
use crate::fault::Fault;
use crate::language::{ClassBuild, Executable, Recipe};

const COMPILER: &str = "grader.partial.Main";

/// `asked_for` has the types that the tests need of the program.
pub fn recipe(whole: ClassBuild, asked_for: &[String], driver: &Driver) -> Recipe {
    let own = whole.sources.iter().filter(|name| !whole.input.supplied.contains(name)).join(":");
    let compiler = vec![COMPILER.into(), own, asked_for.iter().map(|name| simple_name(name)).join(":")];
    Recipe::Classes(ClassBuild { compiler, class_path: driver.partial_class_path(), ..whole })
}

/// Builds the whole program, or else what it can. If that is nothing, javac's own errors are the fault.
pub fn build(
    engine: &Engine,
    planned: &ClassBuild,
    asked_for: &[String],
    driver: &Driver,
) -> Result<(Executable, BuildLog), Fault> {
    let as_planned = Recipe::Classes(planned.clone());
    if !planned.compiler.is_empty() {
        return build_part(engine, &as_planned, driver);
    }
    let errors = match engine.build(&as_planned) {
        Err(fault) if fault.is_submissions() && !fault.compiler_output.is_empty() => fault,
        built => return built,
    };
    let part = build_part(engine, &recipe(planned.clone(), asked_for, driver), driver);
    part.map_err(|fault| if fault.is_submissions() { errors } else { fault })
}

pub fn simple_name(qualified: &str) -> &str {
    qualified.rsplit('.').next().unwrap_or(qualified)
}

fn build_part(engine: &Engine, recipe: &Recipe, driver: &Driver) -> Result<(Executable, BuildLog), Fault> {
    driver.make_partial_compiler(engine, &recipe.input().toolchain)?;
    let (program, mut log) = engine.build(recipe)?;
    if !log.warnings.is_empty() {
        let note = "Only part of it compiles with the tests. A case that needs the rest is CE, and the compiler's \
            output says what that is.";
        log.remedy = Some(note.into());
    }
    Ok((program, log))
}
