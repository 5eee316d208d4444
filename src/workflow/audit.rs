//! `audit`: grades the class, tries new inputs on the accepted programs, and adds the tests that it found if asked to.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, ensure};
use itertools::Itertools;

use super::grade::start_engine;
use super::options::{Grade, Problems};
use super::rivals::{self, Counted, Programs};
use super::today::with_all_problems;
use super::worklist::Worklist;
use crate::audit::{self, Accepted, Audit, Finding, Options};
use crate::batch;
use crate::cache::Cache;
use crate::digest::Digest;
use crate::engine::{Engine, Listener};
use crate::notice::Notices;
use crate::problem::parts::{GradingOptions, lint};
use crate::problem::{NewTest, Placement, Problem};
use crate::results::{Report, RowBuilder};
use crate::text::list;
use crate::verdict::Verdict;

#[derive(Default)]
pub struct Finished {
    pub audits: Vec<Audit>,
    /// A problem could not be audited through a fault of its own.
    pub has_judge_error: bool,
    /// Why tests were not written.
    pub errors: Vec<anyhow::Error>,
    pub warnings: Notices,
}

pub fn run(class: &Grade, options: Options, writes: bool, listener: &Listener) -> Result<Finished> {
    let work = Worklist::read_without_marks(class, &[], listener)?;
    let submissions = work.class.submissions.iter().chain(&work.class.other_attempts);
    let programs = Vec::from_iter(submissions.map(Programs::new));
    let engine = start_engine(&work, &programs, true)?;
    // What was shown is no result that could be made again, so it is kept even with --no-cache.
    let running = &class.running;
    let shown =
        running.cache_folder().map(|folder| Cache::open(&folder, running.cache_size)).unwrap_or_default();

    let mut finished = Finished::default();
    let mut programs = programs.into_iter().into_group_map_by(|own| own.submission.problem);
    for &index in &work.problems {
        let problem = &work.session.problems[index];
        let prepared = batch::prepare(&engine, problem)?;
        let programs = programs.remove(&index).unwrap_or_default();
        let accepted = accepted(&work, &engine, (index, RowBuilder::new(&engine, &prepared)), &programs)?;
        let codes = Vec::from_iter(accepted.iter().map(|own| (&own.student, own.code)));
        let key = Digest::of(&("audit", problem.path.canonicalize().ok(), problem, codes));
        let known = shown.recall(key).filter(|_| writes).map(|audit| Audit { was_shown: true, ..audit });
        let mut audit = match known.map_or_else(|| audit::audit(&engine, &prepared, &accepted, options), Ok) {
            Ok(audit) => audit,
            Err(fault) => {
                finished.has_judge_error = true;
                let not_audited = vec![format!(
                    "anything, because of a fault in the problem: {}",
                    fault.unless_machines()?
                )];
                finished.audits.push(Audit { id: problem.id.clone(), not_audited, ..Audit::default() });
                continue;
            }
        };
        shown.remember(key, &audit);
        if writes && !audit.tests.is_empty() {
            match write(&work, problem, &audit.tests) {
                Ok(names) => audit.written = names,
                Err(error) => {
                    finished.errors.push(error.context(format!("no test was added to {}", problem.id)))
                }
            }
        }
        finished.audits.push(audit);
    }
    finished.warnings = work.session.finish(&engine);
    finished.warnings.extend(shown.take_notices());
    Ok(finished)
}

/// One for each student: the latest of the attempts that may count.
fn accepted<'a>(
    work: &Worklist,
    engine: &Engine,
    builder: (usize, RowBuilder),
    programs: &'a [Programs],
) -> Result<Vec<Accepted<'a>>> {
    let builders = BTreeMap::from([builder]);
    let mut accepted = BTreeMap::new();
    let take = |Counted { submission, code, graded, .. }: Counted<'a>| {
        let Some(code) = code else { return };
        let runs = graded.runs().to_vec();
        let (grading, _) = builders[&submission.problem].grading(&mut Report::default(), None, code, graded);
        let is_right = !runs.is_empty()
            && grading.tests.iter().all(|run| run.verdict == Verdict::Ac || run.name == lint::NAME);
        if let Some(score) = grading.score.filter(|_| is_right) {
            let lost_for_style = if grading.verdict == Verdict::Ac { 0.0 } else { grading.max_score - score };
            let student = work.class.students[submission.student].id.clone();
            accepted.entry(student.clone()).or_insert(Accepted { student, code, runs, lost_for_style });
        }
    };
    let options = GradingOptions { fails_fast: true, ..GradingOptions::default() };
    rivals::grade(engine, &builders, programs, options, take)?;
    Ok(accepted.into_values().collect())
}

/// Returns the tests' names. They are taken back unless the problem then reads as it should.
fn write(work: &Worklist, problem: &Problem, findings: &[Finding]) -> Result<Vec<String>> {
    let place = problem.manifest.as_ref().zip(problem.placement.as_ref()).filter(|_| problem.path.is_dir());
    let (manifest, placement): (_, &Placement) = place.context(
        "only a problem folder in the grader's own format can be added to; --json prints the tests",
    )?;
    let tests =
        findings.iter().map(|own| NewTest { args: &own.args, input: &own.input, answer: &own.answer });
    let taken = Vec::from_iter(problem.tests.iter().map(|test| test.name.as_str()));
    let prompts = audit::variable_tests(problem).last().and_then(|&index| problem.tests[index].prompts);
    let added = placement.add(manifest, problem.encoding, &taken, &tests.collect_vec(), prompts)?;
    let check = || {
        let paths =
            Problems { paths: vec![problem.path.clone()], only: Vec::new(), ..work.options.problems.clone() };
        let session = with_all_problems(&work.session.course, &paths)?;
        let now = session.problems.first().ok_or(anyhow!("the problem could no longer be read"))?;
        let points = now.scoring.tests();
        let counts = |name: &String| {
            let index = now.tests.iter().position(|test| test.name == *name && !test.visible);
            points.iter().any(|(own, points)| Some(*own) == index && *points > 0.0)
        };
        let is_sound =
            added.names.iter().all(counts) && now.tests.len() == problem.tests.len() + added.names.len();
        ensure!(
            is_sound,
            "{} would not be hidden tests with points; --json prints them",
            list(&added.names, 5)
        );
        Ok(())
    };
    match check() {
        Ok(()) => Ok(added.names),
        Err(error) => added.take_back().and(Err(error)),
    }
}
