//! Compiling several programs in one start of javac, which is most of what a short program costs.
//!
//! Each has a folder and a compilation of its own, and none of their code runs. Only a success without a word from
//! the compiler counts. Any other program is built again by itself, so its errors and warnings are the usual ones.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;

use super::build::{QUOTA, run_compiler, save};
use super::recipe::{BuildInput, Recipe};
use super::toolchain::Placeholders;
use crate::data::Data;
use crate::digest::Digest;
use crate::sandbox::Sandbox;
use crate::units::Size;

/// Fewer programs would not pay for the start of the joint compiler.
pub const FEWEST: usize = 3;
pub const MOST: usize = 64;
/// A larger program gets the limits of a build to itself.
const LARGEST: Size = Size::kib(256);
const MOST_FILES: usize = 40;

/// Each program's arguments are a line of this file, with tabs between them.
const LIST: &str = "programs";
/// A compiler leaves an empty file of a program's number in this folder once that has compiled.
const CLEAN: &str = "clean";

/// Equal for recipes that can be compiled together, and `None` for one that cannot.
pub fn key_of(recipe: &Recipe) -> Option<Digest> {
    let BuildInput { toolchain, limits, files, .. } = recipe.input();
    let language = &toolchain.language;
    let is_known = language.id == "java" && !language.has_own_compile;
    let is_usual = match recipe {
        Recipe::Classes(build) => build.compiler.is_empty(),
        _ => matches!(recipe, Recipe::Sources(_)),
    };
    let size = files.values().fold(Size::default(), |sum, data| sum + data.size);
    let has_plain_names = files.keys().all(|name| !name.contains(char::is_control));
    let is_small = size <= LARGEST && files.len() <= MOST_FILES;
    (is_known && is_usual && is_small && has_plain_names).then(|| Digest::of(&(toolchain, limits)))
}

/// Builds each recipe into its empty folder, and says which of them worked.
pub fn compile(recipes: &[(Recipe, PathBuf)], sandbox: &mut Sandbox) -> Result<Vec<bool>> {
    let Some((first, _)) = recipes.first() else { return Ok(Vec::new()) };
    let BuildInput { toolchain, limits, .. } = first.input();
    let placeholders = &Placeholders::new(limits.memory);
    let usual = toolchain.fill(&toolchain.language.compile, placeholders);
    let mut files = BTreeMap::new();
    let mut list = String::new();
    for (number, (recipe, _)) in recipes.iter().enumerate() {
        files.extend(
            recipe.input().files.iter().map(|(name, data)| (format!("{number}/{name}"), data.clone())),
        );
        let args = match recipe {
            Recipe::Sources(build) => javac_args(&usual[1..], &build.sources, &number.to_string(), number),
            Recipe::Classes(build) => javac_args(&usual[1..], &build.sources, &build.class_path, number),
            _ => anyhow::bail!("this recipe cannot be compiled together with others"),
        };
        list += &(args.join("\t") + "\n");
    }
    let script = "CompileAll.java";
    for (name, text) in
        [(script, include_str!("CompileAll.java")), (LIST, &list), (&format!("{CLEAN}/.keep"), "")]
    {
        files.insert(name.into(), Data::from_bytes(text.as_bytes()));
    }
    let mut args = toolchain.fill(&["{bin}/java".into()], placeholders);
    args.extend(
        usual
            .iter()
            .filter_map(|word| word.strip_prefix("-J"))
            .chain([script, LIST, CLEAN])
            .map(String::from),
    );
    // However it ends, what was finished by then is sound.
    run_compiler(args, toolchain.environment(placeholders), &files, *limits, QUOTA, sandbox)?;

    let left = sandbox.files_left();
    let mut by_folder = left.iter().filter_map(|path| path.split_once('/')).into_group_map();
    let clean = by_folder.remove(CLEAN).unwrap_or_default();
    let keep = |(number, (_, into)): (usize, &(Recipe, PathBuf))| {
        let folder = &*number.to_string();
        if !clean.contains(&folder) {
            return Ok(false);
        }
        for name in by_folder.get(folder).into_iter().flatten() {
            let Some(mut file) = sandbox.collect(&format!("{folder}/{name}")) else { return Ok(false) };
            save(into, name, &mut file)?;
        }
        Ok(true)
    };
    recipes.iter().enumerate().map(keep).collect()
}

/// The usual ones, with the program's own folder in place of the working folder.
fn javac_args(usual: &[String], sources: &[String], class_path: &str, number: usize) -> Vec<String> {
    let folder = number.to_string();
    let options = usual
        .iter()
        .filter(|word| !word.starts_with("-J"))
        .map(|word| if word == "." { &folder } else { word });
    let sources = sources.iter().map(|name| format!("{folder}/{name}"));
    options.cloned().chain(["-cp".into(), class_path.into()]).chain(sources).collect()
}
