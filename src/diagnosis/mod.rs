//! Why a program failed: the [`Hint`]s that need its source, its compiler's words or several of its runs.
//!
//! A wrong hint is worse than none. So each needs two things that agree, such as an error at run time
//! and the line of source that would cause it.

mod code;
mod compiler;
mod files;
mod runtime;
mod static_reader;

use std::mem::discriminant;

use itertools::Itertools;

use self::code::Code;
pub use self::files::Given;
use crate::hint::Hint;
use crate::judge::{Judgement, Remarks};
use crate::language::Recipe;
use crate::source::Parser;
use crate::verdict::Verdict;

/// The hints for a program that does not compile.
pub fn of_build(recipe: &Recipe, compiler_output: &str) -> Vec<Hint> {
    compiler::of_errors(&Code::new(recipe, &Parser::default()), compiler_output)
}

/// The hints for a suite's failed cases.
pub fn of_cases(recipe: &Recipe, cases: &[Judgement]) -> Vec<Hint> {
    let failed: Vec<_> = cases.iter().filter_map(|case| case.remarks.as_deref()).collect();
    if failed.is_empty() {
        return Vec::new();
    }
    let parser = Parser::default();
    let code = Code::new(recipe, &parser);
    // The driver runs beside the student's code, which could have it name anything as a file.
    let is_confirmed = |hint: &&Hint| match hint {
        Hint::WorkOnImport(place) | Hint::SyntaxError(place) | Hint::OutOfInput(place) => {
            code.file(&place.file).is_some()
        }
        _ => true,
    };
    let reported = failed.iter().flat_map(|remarks| &remarks.hints).filter(is_confirmed).cloned();
    let of_errors = failed.iter().filter_map(|remarks| runtime::of_error(&code, &remarks.detail.traceback));
    let of_reader = static_reader::hint(&code, recipe.input(), &failed);
    reported.chain(of_errors).chain(of_reader).unique_by(discriminant).collect()
}

/// The hints for a program's failed runs, at most one of each kind.
pub fn of_runs(recipe: &Recipe, warnings: &str, runs: &[Judgement], given: &Given) -> Vec<Hint> {
    let failures: Vec<_> =
        runs.iter().filter(|run| run.verdict.is_failure() && run.verdict != Verdict::Je).collect();
    let failed: Vec<&Remarks> = failures.iter().filter_map(|run| run.remarks.as_deref()).collect();
    let mut of_outputs: Vec<_> = failed.iter().flat_map(|remarks| remarks.hints.clone()).collect();
    let parser = Parser::default();
    let mut hints = Vec::new();
    if !failed.is_empty() {
        let code = Code::new(recipe, &parser);
        let passes = runs.iter().filter(|run| run.verdict == Verdict::Ac).count();
        hints.extend(files::hint(&code, recipe, given, &failed, passes));
        hints.extend(failed.iter().find_map(|remarks| runtime::hint(&code, remarks)));
        if !hints.is_empty() {
            of_outputs.retain(|hint| *hint != Hint::ExitStatus);
        } else if code.is_c_or_cpp() {
            of_outputs
                .iter_mut()
                .filter(|hint| **hint == Hint::ExitStatus)
                .for_each(|hint| *hint = Hint::ReturnZero);
        }
        if let Some(format) = compiler::windows_format(&code) {
            of_outputs.retain(|hint| !matches!(hint, Hint::Spacing | Hint::Overflow));
            hints.push(format);
        }
        // A warning is only a suspect, so it gives way to whatever explains a failure for certain.
        let stopped_early = |hint: &Hint| matches!(hint, Hint::StoppedEarly | Hint::StoppedAfterCase(_));
        if hints.is_empty() && of_outputs.iter().all(stopped_early) {
            hints = compiler::of_warnings(&code, warnings);
        }
    }
    hints.into_iter().chain(of_outputs).unique_by(discriminant).collect()
}
