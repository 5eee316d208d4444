//! Checking a problem: are its inputs valid, and does each solution get the verdict that it is filed under?

use std::path::Path;

use anyhow::Result;
use itertools::Itertools;

use super::options::{Problems, Running};
use super::previous::Previous;
use super::selection::Selection;
use super::session::Session;
use super::starter;
use crate::batch;
use crate::engine::{Engine, Listener};
use crate::export::staging::Staging;
use crate::fault::Fault;
use crate::gradebook::Gradebook;
use crate::judge::Limits;
use crate::notice::{Name, Notice};
use crate::problem::{Code, Expectation, Graded, Problem, Refused, Solution, Subject};
use crate::results::{Report, RowBuilder};
use crate::settings::Diagnostics;
use crate::units::show_duration;
use crate::verdict::Verdict;

pub fn run(problems: &Problems, out: &Path, running: &Running, listener: &Listener) -> Result<Report> {
    let (mut session, mut refused) = Session::with_usable_problems(problems, running, listener)?;
    let selection = Selection::new(&problems.only)?;
    // A package is someone else's to mend, so it does not keep the others in its set from being checked.
    refused.retain(|refused| !refused.is_package || selection.has(&refused.id));
    if refused.is_empty() {
        session.keep_only(&problems.only)?;
    }
    session.problems.retain(|problem| selection.has_problem(problem));
    if session.problems.is_empty() || refused.iter().any(|refused| !refused.is_package) {
        Refused::into_error(std::mem::take(&mut refused))?;
    }
    session.hide([&out.into()]);
    Previous::ensure_none(out, "verify")?;
    let mut staging = Staging::open(out)?;
    let starters: Vec<_> =
        session.problems.iter().map(|problem| starter::code(problem, &session.scratch)).try_collect()?;
    let with_starters = || session.problems.iter().zip(&starters);
    let languages = with_starters().flat_map(|(problem, starter)| {
        [problem.all_languages(), problem.languages_of(starter.iter().flatten())]
    });
    let engine = session.start(languages.flatten())?;
    let mut report = Report::new(&engine);
    for Refused { id, mistakes, .. } in refused {
        report.faults.push(format!("{id}: the package is refused: {}", Diagnostics(mistakes)));
    }
    for (problem, starter) in with_starters() {
        verify(&engine, problem, starter.as_ref(), &mut report)?;
    }
    report.warnings.extend(session.finish(&engine));

    staging.lock()?;
    Previous::ensure_none(out, "verify")?;
    let book = &Gradebook::of(&report);
    staging.add_page(book, out)?;
    staging.add_report(book)?;
    staging.deliver()?;
    Ok(report)
}

fn verify(
    engine: &Engine,
    problem: &Problem,
    starter: Option<&Result<Code, Fault>>,
    report: &mut Report,
) -> Result<()> {
    let prepared = batch::prepare(engine, problem)?;
    let id = &problem.id;
    let builder = RowBuilder::new(engine, &prepared);
    let problem = prepared.problem;
    let mut test_faults = Vec::new();
    for (index, item) in prepared.items.iter().enumerate() {
        test_faults.extend(item.fault.as_ref().map(|fault| (Some(index), fault.message.clone())));
    }
    test_faults.extend(batch::check_inputs(engine, &prepared)?);
    let mut faults: Vec<_> = test_faults.iter().map(|(_, fault)| fault.clone()).unique().collect();
    for (program, graded) in problem.references.iter().zip(&prepared.references) {
        if batch::shortfalls(&prepared, program, graded).is_empty() || problem.is_filed(&program.name) {
            builder.add_solution(report, program, &Expectation::accepted(), graded.clone());
            continue;
        }
        // It had generous limits, and may have shared the machine. Now it is graded as a student would be.
        let graded = batch::grade_all(
            engine,
            &format!("{id}: reference solutions"),
            &[Subject::new(&prepared, &program.code)],
        )?
        .remove(0);
        let mismatch = builder.add_solution(report, program, &Expectation::accepted(), graded);
        faults.extend(
            mismatch.map(|why| format!("the reference solution {} would lose marks: {why}", program.name)),
        );
    }
    // A reference that is filed as a solution too is shown once, as that, under the real limits.
    report.solutions.retain(|row| row.grading.problem != problem.id || !problem.is_filed(&row.solution));

    let subjects = problem.solutions.iter().map(|solution| Subject::new(&prepared, &solution.program.code));
    let graded =
        batch::grade_all(engine, &format!("{}: solutions", problem.id), &subjects.collect::<Vec<_>>())?;
    for (solution, graded) in problem.solutions.iter().zip(graded) {
        let name = &solution.program.name;
        let expected = &solution.expected;
        let label = &solution.expected.label;
        let mismatch = add_solution(engine, &builder, report, solution, graded)?;
        let grading = report.solutions.last().map(|row| &row.grading);
        let Some(grading) = grading.filter(|grading| grading.verdict != Verdict::Je) else { continue };
        if let Some(why) = mismatch {
            faults.push(format!("{name} is filed as {label}, but {why}"));
            continue;
        }
        let mut runs = grading.tests.iter().enumerate();
        if let Some((_, run)) = runs.find(|(test, run)| !expected.permits(*test, run.verdict)) {
            let stray = format!("{} on {}", run.verdict, run.name);
            let text = format!("{name} counts as {label}, though it gets {stray}");
            report.warnings.push(Notice::new(Name::LabelBarelyHolds, text).in_problem(id));
        }
        if label != "accepted"
            && prepared.items.len() > 1
            && let Ok(only) = grading.failures().exactly_one()
        {
            report.warnings.push(
                Notice::new(Name::OneTestCatches, format!("only one test, {}, catches {name}", only.name))
                    .in_problem(id),
            );
        }
    }
    if let Some(code) = starter {
        starter::add_row(engine, &builder, report, code)?;
    }
    if problem.solutions.is_empty() && problem.references.is_empty() {
        let text = "there is no reference or solution, so the answers are not checked";
        report.warnings.push(Notice::new(Name::UncheckedTests, text).in_problem(id));
    }
    report.faults.extend(faults.iter().map(|fault| format!("{}: {fault}", problem.id)));
    builder.describe_problem(report, false)?;
    let described = report.problems.last_mut().expect("the problem has just been added");
    described.faults = faults;
    for (index, fault) in test_faults {
        if let Some(index) = index {
            described.tests[index].faults.push(fault);
        }
    }
    Ok(())
}

/// Adds its row, and returns why it is not as expected. A wrong solution that was quick enough on its
/// author's machine may not be on this one, so it gets a second try with more time.
fn add_solution(
    engine: &Engine,
    builder: &RowBuilder,
    report: &mut Report,
    solution: &Solution,
    graded: Graded,
) -> Result<Option<String>> {
    let Solution { program, expected } = solution;
    let prepared = builder.prepared;
    let has_timed_out = graded.runs().iter().any(|run| run.verdict == Verdict::Tle);
    let mismatch = builder.add_solution(report, program, expected, graded);
    if mismatch.is_none() || !has_timed_out || !expected.may_run_over {
        return Ok(mismatch);
    }
    let id = &prepared.problem.id;
    let usual = prepared.limits_for(&program.code);
    let limits = Limits { time: usual.time.mul_f64(prepared.problem.time_rule.below_too_slow), ..usual };
    let again = batch::grade_all(
        engine,
        &format!("{id}: with more time"),
        &[Subject { limits, ..Subject::new(prepared, &program.code) }],
    )?;
    let first_try = report.solutions.pop();
    if again.into_iter().any(|graded| builder.add_solution(report, program, expected, graded).is_some()) {
        report.solutions.pop();
        report.solutions.extend(first_try);
        return Ok(mismatch);
    }
    let [limit, longer] = [usual.time, limits.time].map(show_duration);
    let text = format!(
        "{} is {} only when given {longer}; at the limit of {limit} it times out",
        program.name, expected.label
    );
    report.warnings.push(Notice::new(Name::LabelBarelyHolds, text).in_problem(id));
    Ok(None)
}
