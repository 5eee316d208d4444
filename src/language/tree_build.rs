//! Running a problem's `[build]` command on a tree, and keeping what it makes.

use std::path::Path;

use anyhow::Result;

use super::build::{Compiled, QUOTA, run_compiler, save};
use super::recipe::{BuildInput, OWN_FOLDER, OWN_TOOLS, TreeBuild};
use super::toolchain::Placeholders;
use super::tools::missing_tool;
use crate::data::Data;
use crate::fault::Fault;
use crate::sandbox::{Quota, Sandbox};
use crate::text::is_among;

/// There is no network, and a tool should say so at once.
const SETTINGS: [&str; 5] =
    ["CARGO_NET_OFFLINE=true", "CARGO_INCREMENTAL=0", "GO111MODULE=auto", "GOPROXY=off", "GOTOOLCHAIN=local"];
/// Cargo and CMake write many files for few sources.
const MOST_FILES: u64 = 20_000;

/// Builds into the empty folder `into`.
pub fn compile(
    tree: &TreeBuild,
    placeholders: &Placeholders,
    sandbox: &mut Sandbox,
    into: &Path,
) -> Result<Compiled> {
    let input = &tree.input;
    let mut files = input.files.clone();
    files.insert(format!("{OWN_FOLDER}/.keep"), Data::default());
    let mut env = Vec::from(["HOME", "TMPDIR"].map(|name| format!("{name}={{work}}/{OWN_FOLDER}")));
    env.extend(SETTINGS.map(String::from));
    for setting in input.toolchain.environment_with(&tree.tools, placeholders) {
        let path = setting.strip_prefix("PATH=").map(|usual| format!("PATH={{work}}/{OWN_TOOLS}:{usual}"));
        env.push(path.unwrap_or(setting));
    }
    let args = ["/bin/sh", "-c", &tree.command].map(String::from).into();
    let mut compiled =
        run_compiler(args, env, &files, input.limits, Quota { files: MOST_FILES, ..QUOTA }, sandbox)?;
    match &mut compiled.result {
        Ok(output) => {
            // The commands that make echoes are no warnings.
            if !output.to_lowercase().contains("warning") {
                output.clear();
            }
            save_tree(input, sandbox, into)?;
            // A student's Makefile has no say in what the tests are.
            if tree.run.is_none() {
                for name in &input.supplied {
                    save(into, name, &mut input.files[name].reader()?)?;
                }
            }
        }
        Err(fault) => {
            if let Some(tool) = missing_tool(&tree.command, &fault.compiler_output) {
                let is_package = is_among(tool, "bison cmake flex gcc make meson");
                let how = if is_package { format!(" (`apt install {tool}`)") } else { String::new() };
                *fault = Fault::machine(format!(
                    "the build needs `{tool}`, which the sandbox cannot find; install it{how}"
                ));
            }
        }
    }
    Ok(compiled)
}

/// A link that stays within the tree is kept as a copy.
fn save_tree(input: &BuildInput, sandbox: &Sandbox, into: &Path) -> Result<()> {
    let is_wanted = |name: &String| input.files.contains_key(name) || !is_litter(name);
    let mut room = QUOTA.size.as_bytes();
    for name in sandbox.links_left().into_iter().filter(is_wanted) {
        if let Some(file) = sandbox.collect_through_links(&name)
            && let Some(left) = room.checked_sub(file.metadata()?.len())
        {
            room = left;
            save(into, &name, &mut &file)?;
        }
    }
    for name in sandbox.files_left().into_iter().filter(is_wanted) {
        if let Some(mut file) = sandbox.collect(&name) {
            save(into, &name, &mut file)?;
        }
    }
    Ok(())
}

/// What only the build tool reads. Every run gets the tree, and would be slowed by it.
fn is_litter(name: &str) -> bool {
    let is_from_cargo =
        name.starts_with("target/") && name.split('/').skip(2).any(|part| is_among(part, "build deps"));
    let is_intermediate =
        name.rsplit_once('.').is_some_and(|(_, extension)| is_among(extension, "o d rlib rmeta"));
    is_from_cargo
        || is_intermediate
        || name.split('/').any(|part| part.starts_with('.') || is_among(part, "CMakeFiles __pycache__"))
}
