//! Holding a submission to a problem's `forbid`.
//!
//! A use in the starting file, or in one that it imports, is certain. Whether the program needs any other file
//! is found out by grading it a second time without that file.

use std::collections::HashSet;

use anyhow::Result;
use itertools::Itertools;

use crate::engine::Engine;
use crate::fault::Fault;
use crate::judge::Judgement;
use crate::language::sources::{SourceFile, Sources};
use crate::problem::{self, Graded, Item, Prepared, Problem};
use crate::score::Credit;
use crate::source::forbid::{self, Code};
use crate::source::graph::Link;
use crate::source::{Dialect, Parser, Source};
use crate::verdict::Verdict;

/// A Makefile may build its author's own tests too, and would then miss their `main`.
const IDLE_MAIN: &str = "int main(void) { return 0; }\n";
const PLACES_NAMED: usize = 3;

#[derive(Default)]
pub(super) struct Inspection {
    /// Set if a use is certain.
    pub fault: Option<Fault>,
    /// Each becomes a warning.
    pub doubts: Vec<String>,
    /// The program without the files that have a use, and its fault if it needs them.
    pub reduced: Option<(problem::Code, Fault)>,
}

impl From<anyhow::Error> for Inspection {
    fn from(error: anyhow::Error) -> Self {
        Self { fault: Some(error.into()), ..Self::default() }
    }
}

pub(super) fn inspect(engine: &Engine, problem: &Problem, code: &problem::Code) -> Result<Inspection> {
    let forbidden = &problem.admission.forbidden;
    // The rule is for students, and a reference may take the short way.
    let is_exempt = forbidden.is_empty() || problem.is_reference(code);
    let Some(sources) = code.sources().filter(|_| !is_exempt) else { return Ok(Inspection::default()) };
    let language = match &problem.build {
        Some(build) => build.languages_for(sources, &problem.languages).first().copied(),
        None => problem.language_of(code).ok(),
    };
    // Building it will say what is wrong.
    let Some(language) = language else { return Ok(Inspection::default()) };
    let texts = problem.own_code(sources, language)?;
    let is_c = language.id == "c";
    let of_included = language.is_c_or_cpp().then_some(if is_c { Dialect::C } else { Dialect::Cpp });
    let code = texts.iter().map(|(name, text)| {
        Some(Code { name, text, dialect: Dialect::of_file(name, is_c).or(of_included)? })
    });
    let Some(code) = code.collect::<Option<Vec<_>>>().filter(|code| !code.is_empty()) else {
        let doubt = format!("`forbid` is not checked in this language ({})", language.name);
        return Ok(Inspection { doubts: vec![doubt], ..Inspection::default() });
    };

    let reached = |link: Link| -> HashSet<&str> {
        let is_start =
            |file: &SourceFile| sources.entry.as_ref() == Some(&file.name) || sources.files.len() == 1;
        sources.reach(&language.file_kind(), is_start, link).iter().map(|file| file.name.as_str()).collect()
    };
    let mut found = forbid::find(forbidden, &code);
    if language.is_script() && code.len() > 1 {
        // What a spare script defines must not hide a use in the program.
        let named = reached(Link::Mention);
        let own = code.iter().filter(|file| named.contains(file.name)).copied().collect_vec();
        found.uses.extend(forbid::find(forbidden, &own).uses);
    }
    let used = found.uses.iter().sorted_by_key(|own| own.file.matches('/').count()).map(|own| {
        let rule = format!("`{}` is forbidden in this problem", own.forbidden);
        (own.file, Fault { message: format!("{}:{}: {rule}", own.file, own.line), ..Fault::rejected(rule) })
    });
    let unread = found.unreadable.iter().map(|&file| {
        (file, Fault::problem(format!("`forbid` cannot be checked, since {file} is too large to parse")))
    });
    let suspects = used.chain(unread).unique_by(|(file, _)| *file).collect_vec();
    let doubt = |name| {
        format!(
            "the forbidden `{name}` may have been used, but that is not certain, so no marks were taken off"
        )
    };
    let mut inspection =
        Inspection { doubts: found.doubts.into_iter().map(doubt).collect(), ..Inspection::default() };
    let Some((_, first)) = suspects.first() else { return Ok(inspection) };
    let imported = reached(Link::Import);
    let certain = suspects.iter().find(|(file, _)| imported.contains(file));
    if let Some((_, fault)) = certain.or(suspects.first().filter(|_| suspects.len() == code.len())) {
        inspection.fault = Some(fault.clone());
        return Ok(inspection);
    }
    let message = suspects.iter().take(PLACES_NAMED).map(|(_, fault)| &fault.message).join("; ");
    let left_out = code.iter().filter(|file| suspects.iter().any(|(name, _)| *name == file.name));
    let reduced = without(
        engine,
        sources,
        left_out,
        language.file_kind().entry.filter(|_| problem.build.is_some() && of_included.is_some()),
    )?;
    inspection.reduced = Some((problem::Code::Sources(reduced), Fault { message, ..first.clone() }));
    Ok(inspection)
}

/// A file that matches `entry` is not left out, but does nothing.
fn without<'a>(
    engine: &Engine,
    sources: &Sources,
    left_out: impl Iterator<Item = &'a Code<'a>>,
    entry: Option<regex_lite::Regex>,
) -> Result<Sources> {
    let mut rest = sources.clone();
    let parser = Parser::default();
    for Code { name, text, .. } in left_out {
        rest.files.retain(|file| file.name != *name);
        let source = Source::new(&parser, name, text.to_string(), false);
        if entry.as_ref().is_some_and(|entry| source.has_entry_point(entry)) {
            let path = engine.scratch.fresh_path();
            std::fs::write(&path, IDLE_MAIN)?;
            rest.files.push(SourceFile { name: name.to_string(), path });
        }
    }
    Ok(rest)
}

/// The result of the whole program stands, unless it did worse without the suspected files.
pub(super) fn settle(prepared: &Prepared, whole: Graded, reduced: &Graded, fault: Fault) -> Graded {
    let Ok(runs) = &whole.outcome else { return whole };
    let tried = match &reduced.outcome {
        Ok(tried) => tried,
        Err(failure) if failure.is_submissions() => return fault.into(),
        Err(failure) => return unknown(&fault, &failure.message),
    };
    let earned = |run: &Judgement, item: &Item| match run.clone().weighed(item.credit).1.credit {
        Credit::Share(earned) | Credit::Points(earned) => earned,
    };
    let all = itertools::izip!(runs, tried, &prepared.items);
    let worse = all.filter(|(run, tried, item)| earned(tried, item) < earned(run, item));
    match worse.map(|(_, tried, _)| tried).min_by_key(|tried| tried.verdict == Verdict::Je) {
        None => whole,
        Some(tried) if tried.verdict == Verdict::Je => unknown(&fault, &tried.message()),
        Some(_) => fault.into(),
    }
}

fn unknown(fault: &Fault, cause: &str) -> Graded {
    Fault::problem(format!("{fault}, but it is not known whether the program needs that file: {cause}"))
        .into()
}
