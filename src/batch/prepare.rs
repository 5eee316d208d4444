//! Making a [`Prepared`] of a problem: building its jury, making its tests and checking them by its references.

use anyhow::Result;
use itertools::Itertools;

use super::proof;
use super::{grading, test_checks};
use crate::check::Blob;
use crate::engine::{Engine, Event};
use crate::fault::Fault;
use crate::judge::{Expected, Limits};
use crate::notice::{Name, Notice};
use crate::problem::parts::Part;
use crate::problem::{
    Bound, Code, Graded, Item, Prepared, Problem, Program, Subject, TIME_WITHOUT_LIMIT, recipes,
};
use crate::score::{CreditRule, Group, Member};
use crate::units::{Size, show_duration};
use crate::verdict::Verdict;

const DEFAULT_OUTPUT_LIMIT: Size = Size::mib(64);

/// With the checker and interactor built, but without tests.
pub fn prepare_jury<'a>(engine: &Engine, problem: &'a Problem) -> Result<Prepared<'a>> {
    let build = |program: &Option<Program>| {
        program.as_ref().map(|program| recipes::build_tool(engine, problem, program)).transpose()
    };
    let (checker, interactor) =
        engine.pool.join(|| build(&problem.judging.checker), || build(&problem.judging.interactor));
    let grader = build(&problem.grader);
    let fault = [&checker, &interactor, &grader].into_iter().find_map(|built| built.as_ref().err()).cloned();
    let fault = fault.map(Fault::unless_machines).transpose()?;
    let [checker, interactor, grader] = [checker, interactor, grader].map(|built| built.ok().flatten());
    let limits = Limits::new(
        problem.time_limit.unwrap_or(TIME_WITHOUT_LIMIT),
        problem.memory_limit,
        problem.output_limit.unwrap_or(DEFAULT_OUTPUT_LIMIT),
    );
    Ok(Prepared {
        problem,
        limits,
        tests: Vec::new(),
        parts: Vec::new(),
        items: Vec::new(),
        scoring: problem.scoring.clone(),
        waits: Default::default(),
        references: Vec::new(),
        checker,
        interactor,
        grader,
        graded_groups: Default::default(),
        fault,
    })
}

pub fn prepare<'a>(engine: &Engine, problem: &'a Problem) -> Result<Prepared<'a>> {
    problem.warnings.iter().for_each(|notice| engine.warn(notice.clone().in_problem(&problem.id)));
    let mut prepared = with_items(engine, problem)?;
    let answers = prepared.tests.iter().flatten().flat_map(|spec| {
        let Expected { stderr, files, .. } = &spec.expected;
        [&spec.answer].into_iter().chain(stderr).chain(files.iter().map(|(_, answer)| answer))
    });
    let largest_answer = answers.map(|answer| answer.size).max().unwrap_or_default();
    prepared.limits.output =
        problem.output_limit.unwrap_or(DEFAULT_OUTPUT_LIMIT.max(largest_answer + largest_answer));
    if largest_answer > prepared.limits.output {
        let text = format!("an answer of {largest_answer} is over the output limit; raise `output_limit`");
        engine.warn(Notice::new(Name::AnswerOverLimit, text).in_problem(&problem.id));
    }
    if problem.time_limit.is_none() {
        derive_time_limit(engine, &mut prepared)?;
    }
    proof::prove(engine, &mut prepared)?;
    test_checks::check_tests(engine, &prepared);
    for fault in prepared.items.iter().filter_map(|item| item.fault.as_ref()).dedup().take(5) {
        engine.warn(Notice::new(Name::TestUnusable, &fault.message).in_problem(&problem.id));
    }
    Ok(prepared)
}

/// The items that cannot be judged, by name.
pub fn faults_of(engine: &Engine, problem: &Problem) -> Result<Vec<(String, Fault)>> {
    let mut prepared = with_items(engine, problem)?;
    proof::prove(engine, &mut prepared)?;
    Ok(prepared.items.into_iter().filter_map(|item| Some((item.name, item.fault?))).collect())
}

fn with_items<'a>(engine: &Engine, problem: &'a Problem) -> Result<Prepared<'a>> {
    engine.tell(Event::Stage(&format!("{}: preparing the tests", problem.id), problem.tests.len()));
    let mut prepared = prepare_jury(engine, problem)?;
    for part in &problem.parts {
        let items = part.stages().list(engine, &mut prepared)?;
        add_part(&mut prepared, part, items);
    }
    Ok(prepared)
}

/// All that a program prints on one test.
pub fn output_of(engine: &Engine, prepared: &Prepared, code: &Code, test: usize) -> Result<Blob> {
    let program = Program { name: "the program".into(), code: code.clone() };
    let built = recipes::build_solver(engine, prepared.problem, &program)?;
    let spec = prepared.run_spec_of(test, prepared.limits_for(code))?;
    engine.workers.together(|worker| {
        let mut file = tempfile::tempfile_in(engine.scratch.path())?;
        spec.produce(&built, worker, &mut file)?;
        Ok(Blob::of_file(file)?)
    })
}

fn derive_time_limit(engine: &Engine, prepared: &mut Prepared) -> Result<()> {
    let problem = prepared.problem;
    let solutions =
        problem.solutions.iter().filter(|solution| solution.expected.bound == Some(Bound::MustPass));
    // On its other tests a solution may run until it is stopped.
    let subjects = solutions.map(|solution| Subject {
        only: solution.expected.timed_tests.as_deref(),
        limits: prepared.generous_limits(),
        ..Subject::new(prepared, &solution.program.code)
    });
    let graded =
        grading::grade_all(engine, &format!("{}: timing solutions", problem.id), &Vec::from_iter(subjects))?;
    let runs = graded.iter().flat_map(Graded::runs);
    let runs = runs.filter(|run| !matches!(run.verdict, Verdict::Tle | Verdict::Je | Verdict::Skip));
    let Some(slowest) = runs.map(|run| run.cpu).max() else {
        let fault = "no accepted solution runs, so the time limit cannot be derived; pass --time-limit";
        for item in &mut prepared.items {
            item.fault.get_or_insert(Fault::problem(fault));
        }
        return Ok(());
    };
    let rule = problem.time_rule;
    let steps = slowest.mul_f64(rule.above_accepted).div_duration_f64(rule.resolution);
    prepared.limits.time = rule.resolution.mul_f64(steps.ceil().max(1.0));
    let limit = show_duration(prepared.limits.time);
    let factor = rule.above_accepted;
    let text = format!(
        "no time limit is stated, so {limit} is used, which is {factor} times the slowest accepted run, rounded up"
    );
    engine.warn(Notice::new(Name::DerivedTimeLimit, text).in_problem(&problem.id));
    Ok(())
}

/// Each part but the tests is a group. A group can require only what is scored before it.
fn add_part<'a>(prepared: &mut Prepared<'a>, part: &'a Part, items: Vec<Item>) {
    let first = prepared.items.len();
    if !matches!(part, Part::Runs) {
        let member = |(index, item): (usize, &Item)| {
            let points = if let CreditRule::UpTo(points) = item.credit { points } else { 0.0 };
            Member::Test { index, points }
        };
        let members = (first..).zip(&items).map(member).collect();
        let group = Group { name: part.name().into(), members, ..Group::default() };
        let earlier =
            prepared.parts.iter().filter(|(own, _)| !matches!(own, Part::Runs) && !own.follows_runs());
        let place = if part.follows_runs() { prepared.scoring.members.len() } else { earlier.count() };
        prepared.scoring.members.insert(place, Member::Group(group));
    }
    prepared.parts.push((part, first..first + items.len()));
    prepared.items.extend(items);
}
