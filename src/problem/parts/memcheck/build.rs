//! Building a program with the memory checks, once those have shown that they work in this sandbox.

use std::sync::Arc;
use std::time::Duration;

use super::recipe::{Optimisation, c_compilers, checked, gap_in_checks, is_checkable, switch_on};
use super::{Leaks, findings};
use crate::engine::Engine;
use crate::fault::Fault;
use crate::hint::Hint;
use crate::judge::{CommandLine, Invocation, Kind, Limits, RunSpec, Shell, TestSpec};
use crate::language::{Executable, Recipe, SourceBuild, Toolchain};
use crate::notice::{Name, Notice};
use crate::sandbox::in_system_path;
use crate::units::Size;
use crate::verdict::Verdict;

/// This is both C and C++. It leaks many blocks, since a stale pointer on the stack can hide one from the check.
const FLAWED: &str = r#"#include <stdlib.h>
int main(int count, char **words) {
    int largest = 2147483647;
    char *block = (char *) malloc(8);
    if (words[1][0] == 'l') for (int n = 0; n < 100; n++) block = (char *) malloc(8);
    if (words[1][0] == 'o') block[6 + count] = 1;
    if (words[1][0] == 'u') largest += count;
    free(block);
    return 0;
}
"#;
/// Each flaw, and what the sanitizers' report must then say.
const TRIALS: [(&str, &str); 4] = [
    ("clean", ""),
    ("leak", "detected memory leaks"),
    ("overflow", "heap-buffer-overflow"),
    ("undefined", "signed integer overflow"),
];

/// Builds the usual `recipe` with the checks. The fault says why it cannot be checked, and is never the submission's.
pub fn build(engine: &Engine, recipe: &Recipe, leaks: Leaks) -> Result<Executable, Fault> {
    if !is_checkable(recipe) {
        return Err(Fault::problem("only C and C++ programs have memory checks"));
    }
    let is_in_use =
        |own: &&Arc<Toolchain>| recipe.input().files.keys().any(|name| own.language.has_source(name));
    for toolchain in c_compilers(recipe).filter(is_in_use) {
        let slot = engine.toolchains.slot(&toolchain.language);
        if let Some(defect) = slot.sanitizer_defect.get_or_init(|| defect_of(engine, toolchain)) {
            return Err(defect.clone());
        }
    }
    let program = match make(engine, recipe, leaks, Optimisation::Off) {
        Err(fault) if fault.is_submissions() => make(engine, recipe, leaks, Optimisation::AsUsual)
            .map_err(|_| Fault::problem(format!("it does not build with the checks: {fault}"))),
        built => built,
    }?;
    match gap_in_checks(recipe, program.folder())? {
        Some(gap) => Err(Fault::problem(format!(
            "{gap}. The build must call the compiler as gcc, g++, cc or c++, and not by a path"
        ))),
        None => Ok(program),
    }
}

fn make(
    engine: &Engine,
    recipe: &Recipe,
    leaks: Leaks,
    optimisation: Optimisation,
) -> Result<Executable, Fault> {
    let (mut program, _) = engine.make(&checked(recipe, leaks, optimisation))?;
    switch_on(&mut program, leaks);
    Ok(program)
}

/// A check that is silently off would pass everyone, so it must first find what is known to be there.
fn defect_of(engine: &Engine, toolchain: &Arc<Toolchain>) -> Option<Fault> {
    let why = try_checks(engine, toolchain).err()?;
    let name = &toolchain.language.name;
    let level = engine.level();
    let fault = Fault::problem(format!("the sanitizers of {name} do not work here, under `{level}`: {why}"));
    let text =
        format!("{fault}. They need the compiler's libasan and libubsan, and a kernel that allows ptrace");
    engine.warn(Notice::new(Name::SanitizersUnusable, text));
    Some(fault)
}

fn try_checks(engine: &Engine, toolchain: &Arc<Toolchain>) -> Result<(), Fault> {
    let recipe = Recipe::Sources(SourceBuild::of_text(toolchain, FLAWED));
    let program = make(engine, &recipe, Leaks::Lost, Optimisation::Off)?;
    let by_itself = |flaw: &str| Invocation { args: vec![flaw.into()], ..Invocation::default() };
    let mut trials: Vec<_> = TRIALS.iter().map(|(flaw, words)| (by_itself(flaw), *flaw, *words)).collect();
    if in_system_path("bash").is_some() {
        let shell = Some(Shell { line: "./flawed leak 2> /dev/null | cat".into(), ..Shell::default() });
        let command = Some(CommandLine { program: "flawed".into(), shell });
        trials.push((Invocation { command, ..Invocation::default() }, "leak in a pipe", TRIALS[1].1));
    }
    for (invocation, flaw, words) in trials {
        let test = &TestSpec { invocation, kind: Kind::Unread, ..TestSpec::default() };
        let limits = Limits::new(Duration::from_secs(20), Size::mib(1024), Size::mib(1));
        let spec = RunSpec { test, limits, checker: None, interactor: None };
        let run = findings::judge(spec, &program, &recipe, &engine.workers)?;
        let expected = if words.is_empty() { Verdict::Ac } else { Verdict::Rte };
        let is_placed = matches!(run.finding(), Some(Hint::Finding(_, Some(_))));
        let is_reported = run.remarks.as_ref().is_some_and(|remarks| remarks.detail.stderr.contains(words));
        if run.verdict != expected || !(words.is_empty() || is_placed && is_reported) {
            let said = format!("the trial `{flaw}` gets {}. {}", run.verdict, run.message());
            return Err(Fault::problem(said.trim_end_matches(['.', ' '])));
        }
    }
    Ok(())
}
