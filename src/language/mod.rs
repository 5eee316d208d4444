//! How programs are built and started. The built-in languages are in `languages.toml`.

mod arrange;
mod build;
mod catalog;
mod changes;
mod contest;
mod definition;
mod executable;
pub mod first_error;
mod imported;
mod installation;
mod java;
pub mod joint;
pub mod notebook;
mod own_build;
mod packages;
mod recipe;
mod remedies;
mod script;
pub mod sources;
mod supplied;
mod toolchain;
mod tools;
mod tree_build;
mod warm;

use std::path::Path;

pub use self::arrange::Setting;
pub use self::build::{Compiled, FAST_LINKER, Prebuilt, build_library, precompile_header, save};
pub use self::catalog::Languages;
pub use self::changes::Changes;
pub use self::definition::{Author, Definition, Language};
pub use self::executable::{Executable, HomeFiles, LOG_FILE};
pub use self::imported::imported_modules;
pub use self::own_build::OwnBuild;
pub use self::recipe::{BuildInput, BuildLimits, ClassBuild, LoneWord, Recipe, SourceBuild, TreeBuild};
pub use self::recipe::{OWN_FOLDER, OWN_TOOLS};
pub use self::supplied::{SOLUTION, classes_used_by, imported_by};
pub use self::toolchain::{Placeholders, Toolchain, is_for_static};
pub use self::tools::{commands_in, missing_command, missing_utility};
use crate::sandbox::Sandbox;

/// Builds into the empty folder `into`.
pub fn compile(
    recipe: &Recipe,
    prebuilt: Prebuilt,
    sandbox: &mut Sandbox,
    into: &Path,
) -> anyhow::Result<Compiled> {
    let input = recipe.input();
    let mut placeholders =
        Placeholders { library: prebuilt.library, ..Placeholders::new(input.limits.memory) };
    let args = match recipe {
        Recipe::Sources(build) => {
            placeholders.main = &build.main;
            placeholders.sources = &build.sources;
            build::command(build, &placeholders, prebuilt)
        }
        Recipe::Classes(build) => {
            placeholders.sources = &build.sources;
            java::compile_command(build, &placeholders)
        }
        Recipe::Script(_) => ["/bin/sh", "-c", build::BUILD_SCRIPT].map(String::from).into(),
        Recipe::Tree(tree) => return tree_build::compile(tree, &placeholders, sandbox, into),
        Recipe::Solver(..) | Recipe::Files(_) => Vec::new(),
    };
    build::compile_with(args, input, &placeholders, sandbox, into)
}
