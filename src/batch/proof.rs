//! A problem proves itself before it judges anyone: its reference must pass, and an empty hand-in must not.
//!
//! Both take the path that students' work takes, which catches mistakes in a manifest that no rule foresaw.

use std::collections::HashMap;
use std::mem::replace;
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;

use super::{custom_grader, grading};
use crate::engine::Engine;
use crate::fault::Fault;
use crate::files;
use crate::judge::{Expected, Judgement};
use crate::language::sources::{BINARY, SourceFile, Sources};
use crate::notice::{Name, Notice};
use crate::problem::parts::{GradingOptions, Part};
use crate::problem::{Code, Graded, Item, Prepared, Program, Subject};
use crate::text::list;
use crate::units::rounded;
use crate::verdict::Verdict;

/// A shorter pause fits into the usual wall limit.
const NOTABLE_WAIT: Duration = Duration::from_millis(500);

/// Gives a fault to each item that cannot be trusted to mark anyone.
pub fn prove(engine: &Engine, prepared: &mut Prepared) -> Result<()> {
    if let Some(handout) = &prepared.problem.handout {
        handout.apply(&mut prepared.tests, &mut prepared.waits);
    }
    prepared.references = grade_references(engine, prepared)?;
    // One allowance can bring the need for the other to light.
    while allow_what_references_do(prepared) {
        prepared.references = grade_references(engine, prepared)?;
    }
    prepared.waits.extend(waits_of(prepared));
    for (program, graded) in prepared.problem.references.iter().zip(&prepared.references) {
        for (index, item) in prepared.items.iter_mut().enumerate().filter(|(_, item)| item.fault.is_none()) {
            let failure = failure_of(graded, index, item);
            item.fault =
                failure.map(|why| Fault::problem(format!("the reference solution {} {why}", program.name)));
        }
        for shortfall in shortfalls(prepared, program, graded) {
            let text = format!("the reference solution {} {shortfall}", program.name);
            engine.warn(Notice::new(Name::ReferenceFallsShort, text).in_problem(&prepared.problem.id));
        }
    }
    for code in empty_hand_ins(engine, prepared)? {
        if let Some(fault) = objection_to_empty(engine, prepared, &code)? {
            prepared.items.iter_mut().for_each(|item| item.fault = Some(fault.clone()));
        }
    }
    Ok(())
}

fn grade_references(engine: &Engine, prepared: &Prepared) -> Result<Vec<Graded>> {
    let problem = prepared.problem;
    let limits = prepared.generous_limits();
    let subjects =
        problem.references.iter().map(|own| Subject { limits, ..Subject::new(prepared, &own.code) });
    grading::grade_all(engine, &format!("{}: reference solutions", problem.id), &Vec::from_iter(subjects))
}

/// Where a reference gets a test's exit status from an uncaught exception, or ends before every line was typed, a
/// student may too. Says whether that allowed anything new.
fn allow_what_references_do(prepared: &mut Prepared) -> bool {
    let mut is_allowed = false;
    for (test, run) in prepared.references.iter().flat_map(|graded| graded.runs().iter().enumerate()) {
        if let Some(remarks) = &run.remarks
            && let Some(Ok(spec)) = prepared.tests.get_mut(test)
        {
            let Expected { allows_uncaught, allows_lines_left, .. } = &mut spec.expected;
            is_allowed |= remarks.has_only_uncaught && !replace(allows_uncaught, true);
            is_allowed |= remarks.has_only_lines_left && !replace(allows_lines_left, true);
        }
    }
    is_allowed
}

/// In whole seconds, so that a new measurement seldom changes a limit, which would have every program run again.
fn waits_of(prepared: &Prepared) -> HashMap<String, Duration> {
    let runs = prepared.references.iter().flat_map(|graded| graded.runs().iter().zip(&prepared.items));
    let waits = runs
        .map(|(run, item)| (item, run.wall.saturating_sub(run.cpu)))
        .filter(|(_, wait)| *wait > NOTABLE_WAIT);
    waits
        .map(|(item, wait)| (item.name.clone(), Duration::from_secs_f64(wait.as_secs_f64().round())))
        .into_grouping_map()
        .max()
}

/// Some items are scored by how well a program does, and even a reference may get only a part of those.
fn is_partial(run: &Judgement, item: &Item) -> bool {
    run.verdict == Verdict::Pc
        || run.verdict == Verdict::Wa && run.checker_score.is_some() && item.test.is_none()
}

fn failure_of(reference: &Graded, index: usize, item: &Item) -> Option<String> {
    let run = match &reference.outcome {
        Ok(runs) => runs[index].clone().weighed(item.credit).0,
        Err(fault) => return Some(format!("cannot be built: {fault}")),
    };
    let has_failed = run.verdict != Verdict::Ac && !is_partial(&run, item);
    has_failed.then(|| format!("gets {} on {}", run.verdict, run.message_about(&item.name)))
}

/// What would cost a student marks, though the reference can still vouch for the answers.
pub fn shortfalls(prepared: &Prepared, program: &Program, graded: &Graded) -> Vec<String> {
    let limits = prepared.limits_for(&program.code);
    let runs = || graded.runs().iter().zip(&prepared.items).filter(|(_, item)| item.fault.is_none());
    let is_slow = |(run, item): &(&Judgement, &Item)| {
        run.cpu > limits.time || run.wall > prepared.with_wall(limits, prepared.wall_of(item)).wall()
    };
    let slowest = runs().filter(is_slow).rev().max_by_key(|(run, _)| run.cpu);
    let mut all =
        Vec::from_iter(slowest.map(|(_, item)| format!("is slower than the time limit on {}", item.name)));
    all.extend(
        runs().any(|(run, _)| run.memory > limits.memory).then(|| "needs more than the memory limit".into()),
    );
    for (run, item) in runs() {
        let (run, _) = run.clone().weighed(item.credit);
        all.extend(is_partial(&run, item).then(|| format!("gets {}", run.message_about(&item.name))));
    }
    all
}

/// The reference's files, emptied. Without any, an empty file in each language that has supplied code, or else a
/// script that does nothing.
fn empty_hand_ins(engine: &Engine, prepared: &Prepared) -> Result<Vec<Code>> {
    let problem = prepared.problem;
    // The visible tests alone may well be passed by doing nothing.
    if problem.handout.is_some() {
        return Ok(Vec::new());
    }
    let path = engine.scratch.fresh_path();
    std::fs::write(&path, "")?;
    let file = |name: &str| SourceFile { name: name.into(), path: path.clone() };
    if let Some(sources) = problem.references.iter().find_map(|own| own.code.sources()) {
        let files = sources.files.iter().map(|own| file(&own.name)).collect();
        return Ok(vec![Code::Sources(Sources::new(&sources.language, files, sources.entry.clone()))]);
    }
    let lone =
        |language: &str, name: String| Code::Sources(Sources::new(language, vec![file(&name)], Some(name)));
    let with_code = problem
        .languages
        .all()
        .filter(|own| problem.supplied_for(&own.id).iter().any(|file| own.has_source(&file.name)));
    let with_code: Vec<_> = with_code.collect();
    if with_code.is_empty() && problem.build.is_none() {
        return Ok(vec![lone(BINARY, problem.id.clone())]);
    }
    let in_use =
        with_code.into_iter().filter(|own| engine.toolchains().any(|toolchain| toolchain.language == **own));
    Ok(in_use.map(|own| lone(&own.id, format!("{}.{}", problem.id, own.extensions[0]))).collect())
}

/// Why the problem cannot be used, if this empty hand-in shows that.
fn objection_to_empty(engine: &Engine, prepared: &Prepared, code: &Code) -> Result<Option<Fault>> {
    let problem = prepared.problem;
    if problem.max_score == 0.0 || prepared.items.iter().any(|item| item.fault.is_some()) {
        return Ok(None);
    }
    let mut earning: Vec<_> = prepared
        .scoring
        .tests()
        .into_iter()
        .filter(|(_, points)| *points > 0.0)
        .map(|(item, _)| item)
        .collect();
    earning.sort_unstable();
    let parts = prepared.parts.iter().filter(|(part, _)| !part.follows_runs());
    let parts = parts.map(|(part, items)| {
        (*part, earning.iter().copied().filter(|item| items.contains(item)).dedup().collect_vec())
    });
    let parts: Vec<_> = parts.filter(|(_, items)| !items.is_empty()).collect();
    let subjects = Vec::from_iter(
        parts.iter().map(|(_, items)| Subject { only: Some(items), ..Subject::new(prepared, code) }),
    );
    let stage = format!("{}: an empty hand-in", problem.id);
    // One failure settles a part, so this mostly takes one run of each.
    let results = grading::grade_with(
        engine,
        &stage,
        &subjects,
        GradingOptions { fails_fast: true, ..GradingOptions::default() },
    )?;
    let is_passed = |graded: &Graded, item: &usize| {
        graded.runs().get(*item).is_some_and(|run| run.verdict == Verdict::Ac)
    };
    let passed = parts
        .iter()
        .zip(&results)
        .filter(|((_, items), graded)| items.iter().all(|item| is_passed(graded, item)));
    let passed: Vec<_> = passed.map(|((part, _), _)| *part).collect();
    if let Some(fault) = passed.iter().find_map(|part| stands_in(part, code)) {
        return Ok(Some(fault));
    }
    if passed.len() < parts.len() {
        return Ok(None);
    }
    let graded = grading::grade_all(engine, &stage, &[Subject::new(prepared, code)])?.remove(0);
    let earned: Vec<_> = graded
        .runs()
        .iter()
        .zip(&prepared.items)
        .map(|(run, item)| run.clone().weighed(item.credit).1)
        .collect();
    // No empty hand-in earns points for style, however little the tests tell.
    let for_style: f64 =
        problem.parts.iter().filter(|part| matches!(part, Part::Lint(_))).map(Part::points).sum();
    let most = rounded(problem.max_score - for_style);
    let is_full = !earned.is_empty()
        && most > 0.0
        && custom_grader::score(engine, prepared, &earned).is_ok_and(|score| score.total >= Some(most));
    Ok(is_full.then(|| {
        Fault::problem(
            "an empty hand-in earns full marks, so the tests tell nothing; add a test that a program fails by doing \
             nothing, and check that no solution is among the files that the problem supplies",
        )
    }))
}

/// For a part that an empty hand-in passes: the fault, if the teacher's files have one that students are to write.
fn stands_in(part: &Part, code: &Code) -> Option<Fault> {
    let base = |file: &SourceFile| files::name_of(file.name.as_ref());
    let own: Vec<_> = code.sources()?.files.iter().map(base).collect();
    let names = list(
        part.files().iter().filter(|file| own.contains(&base(file))).map(|file| format!("`{}`", file.name)),
        5,
    );
    (!names.is_empty()).then(|| {
        Fault::problem(format!(
            "an empty hand-in passes all of `{}`, which tests {names} in place of the student's code; take the \
             solution out of its `files`",
            part.name()
        ))
    })
}
