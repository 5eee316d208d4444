//! Building and starting a C or C++ program under its compiler's checks for memory errors and undefined behaviour.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use memchr::memmem;

use super::Leaks;
use crate::data::Data;
use crate::files;
use crate::language::{Executable, OWN_FOLDER, OWN_TOOLS, Recipe, Toolchain, TreeBuild, is_for_static};
use crate::source::Parser;

/// Each finding goes to a file of this name and a process id, where no redirection in a shell line can hide it.
pub const FINDINGS: &str = ".grader-finding";
/// `-w` keeps a build with `-Werror` working, since the checks bring warnings of their own.
const FLAGS: &str = "-g -w -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer \
    -D_GLIBCXX_SANITIZE_VECTOR -Wl,--wrap=_Znwm,--wrap=_Znam,--wrap=_ZSt21__glibcxx_assert_failPKciS0_S0_";
/// With GCC's shared libraries, findings of undefined behaviour go to standard error whatever is asked.
const GCC_FLAGS: &str = "-static-libasan -static-libubsan";
/// A request for more memory than there is fails as it does without the checks.
const OPTIONS: &str = "allocator_may_return_null=1:detect_leaks=1:detect_stack_use_after_return=1:handle_abort=0:\
    quarantine_size_mb=64:print_stacktrace=1:allow_addr2line=1:color=never:print_legend=0";
/// A tree's program holds this, and then a source's name, for each source that was compiled with the checks.
const TAG: &str = "grader-checked:";
/// The sandbox switches the leak check off under this name too, which is read last.
const LOST_LEAKS: &str = "LSAN_OPTIONS=detect_leaks=1";
/// No pointer of the program's own keeps a block from being a leak, and `checks.h` starts the check.
const ALL_LEAKS: &str =
    "LSAN_OPTIONS=detect_leaks=1:use_globals=0:use_stacks=0:use_registers=0:leak_check_at_exit=0";
/// The checks need symbols and the shared C library. What a static C++ library keeps would count as the program's.
const DROPPED: [&str; 5] = ["-s", "-static", "--static", "-static-pie", "-static-libstdc++"];

/// How far a build with the checks is optimised.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Optimisation {
    /// The optimiser would remove a leak or a bad access whose result is not used.
    Off,
    /// For a program that links only so, as one with C's plain `inline` does.
    AsUsual,
}

fn flags(
    toolchain: &Toolchain,
    leaks: Leaks,
    optimisation: Optimisation,
) -> impl Iterator<Item = &'static str> {
    let own = if toolchain.version.contains("clang") { "" } else { GCC_FLAGS };
    let all = FLAGS.split_whitespace().chain(own.split_whitespace());
    all.chain((leaks == Leaks::All).then_some("-DGRADER_ALL_LEAKS"))
        .chain((optimisation == Optimisation::Off).then_some("-O0"))
}

pub fn is_checkable(recipe: &Recipe) -> bool {
    recipe.input().toolchain.language.is_c_or_cpp()
}

/// The compilers that a checked build uses.
pub fn c_compilers(recipe: &Recipe) -> impl Iterator<Item = &Arc<Toolchain>> {
    recipe.toolchains().filter(|toolchain| toolchain.language.is_c_or_cpp())
}

/// The same program, built with the checks.
pub fn checked(usual: &Recipe, leaks: Leaks, optimisation: Optimisation) -> Recipe {
    let mut recipe = usual.clone();
    let input = match &mut recipe {
        Recipe::Sources(build) => {
            let [compile, _] = build.input.toolchain.commands();
            build.dropped_options.extend(
                compile.into_iter().filter(|word| DROPPED.contains(&word.as_str()) || is_for_static(word)),
            );
            build.options.extend(flags(&build.input.toolchain, leaks, optimisation).map(String::from));
            build.options.extend(["-include".into(), format!("{OWN_FOLDER}/checks.h")]);
            &mut build.input
        }
        Recipe::Tree(tree) => {
            for toolchain in c_compilers(usual) {
                stand_in_for(toolchain, &flags(toolchain, leaks, optimisation).join(" "), tree);
            }
            &mut tree.input
        }
        _ => return recipe,
    };
    input.files.insert(format!("{OWN_FOLDER}/checks.h"), Data::from_bytes(include_bytes!("checks.h")));
    input.limits.time *= 4;
    input.limits.memory = input.limits.memory + input.limits.memory;
    recipe
}

/// A build may call the compiler by any of its names, so a script that adds the flags stands in under each.
fn stand_in_for(compiler: &Toolchain, flags: &str, tree: &mut TreeBuild) {
    let path = compiler.path.to_string_lossy().replace('\'', r"'\''");
    let dropped = DROPPED.join(" | ");
    let script = format!(
        "#!/bin/sh\n\
         for word; do shift; case $word in {dropped}) ;; *) set -- \"$@\" \"$word\" ;; esac; done\n\
         exec '{path}' \"$@\" {flags} -include \"${{0%/*}}/../checks.h\"\n"
    );
    let usual_names = if compiler.language.id == "c" { ["cc", "gcc"] } else { ["c++", "g++"] };
    for name in usual_names.into_iter().chain([&*files::name_of(&compiler.path)]) {
        tree.input.files.insert(format!("{OWN_TOOLS}/{name}"), Data::from_bytes(script.as_bytes()));
    }
}

/// Why what a tree's build left in `folder` is not wholly checked, if it is not.
pub fn gap_in_checks(recipe: &Recipe, folder: &Path) -> anyhow::Result<Option<String>> {
    let Recipe::Tree(TreeBuild { input, .. }) = recipe else { return Ok(None) };
    let is_source = |name: &&String| c_compilers(recipe).any(|toolchain| toolchain.language.has_source(name));
    let sources: Vec<_> = input.files.keys().filter(is_source).cloned().collect();
    let sources = input.without_included(&Parser::default(), &sources, false)?;
    let mut has_checked_program = false;
    for (name, path) in files::below(folder).filter(|(name, _)| !input.files.contains_key(name)) {
        if files::start_of(&path, 4)? != files::ELF {
            continue;
        }
        let bytes = std::fs::read(&path)?;
        let tags = memmem::find_iter(&bytes, TAG)
            .filter_map(|at| bytes[at + TAG.len()..].split(|byte| *byte == 0).next());
        let checked: Vec<_> =
            tags.map(|tag| files::name_of(String::from_utf8_lossy(tag).as_ref().as_ref())).collect();
        // The table of symbols names each source that went into a program.
        let is_linked = |source: &&String| {
            let base = files::name_of(source.as_ref());
            !checked.contains(&base) && memmem::find(&bytes, format!("\0{base}\0").as_bytes()).is_some()
        };
        if checked.is_empty() {
            return Ok(Some(format!("`{name}` came out without our checks")));
        } else if let Some(source) = sources.iter().find(is_linked) {
            return Ok(Some(format!("`{source}` was compiled without our checks")));
        }
        has_checked_program = true;
    }
    Ok((!has_checked_program).then(|| "its build compiles no program".into()))
}

/// The leak check stops the program's threads, which it does by tracing them.
pub fn switch_on(program: &mut Executable, leaks: Leaks) {
    program.env.push(if leaks == Leaks::All { ALL_LEAKS } else { LOST_LEAKS }.into());
    let setting = |name| format!("{name}={OPTIONS}:log_path='{{work}}/{FINDINGS}'");
    program.env.extend(["ASAN_OPTIONS", "UBSAN_OPTIONS"].map(setting));
    program.may_trace = true;
}
