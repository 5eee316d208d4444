//! Running tests again under the memory checks: all of them for `[memcheck]`, or the first failure for `--diagnose`.

use std::time::Duration;

use anyhow::Result;
use itertools::{Itertools, izip};

use super::recipe::is_checkable;
use super::{Leaks, Memcheck, NAME, build, findings};
use crate::digest::Digest;
use crate::engine::{BuildLog, Engine};
use crate::fault::Fault;
use crate::hint::Hint;
use crate::judge::{Judgement, Limits, RunSpec};
use crate::language::Executable;
use crate::notice::{Name, Notice};
use crate::problem::parts::{Part, Plan, Stages, Task};
use crate::problem::{Code, Graded, Item, Prepared, Problem, recipes};
use crate::score::CreditRule;
use crate::units::Size;
use crate::verdict::Verdict;

/// Unoptimised C++ under the checks can be dozens of times as slow, and naming a finding's place takes time too.
const TIME_FACTOR: u32 = 30;
const EXTRA_TIME: Duration = Duration::from_secs(5);
const MEMORY_FACTOR: u64 = 4;
const EXTRA_MEMORY: Size = Size::mib(512);
/// So many kinds of finding become hints.
const MOST_FINDINGS: usize = 3;
const CANNOT: &str = "its memory cannot be checked:";

impl Stages for Memcheck {
    fn list(&self, _: &Engine, prepared: &mut Prepared) -> Result<Vec<Item>> {
        let tests = &prepared.items[..prepared.tests.len()];
        let credit = CreditRule::UpTo(self.points / tests.len() as f64);
        let again = |test: &Item| Item {
            name: format!("{NAME}/{}", test.name),
            group: NAME.into(),
            credit,
            ..test.clone()
        };
        Ok(tests.iter().map(again).collect())
    }

    /// The checks are added when it is built, since that may take two tries.
    fn plan(&self, engine: &Engine, problem: &Problem, code: &Code) -> Result<Plan, Fault> {
        recipes::of_solver(engine, problem, code).map(Plan::from)
    }

    fn batches(&self, task: &Task, due: Vec<usize>) -> Vec<Vec<usize>> {
        due.into_iter().filter(|test| is_run_again(&task.runs[*test])).map(|test| vec![test]).collect()
    }

    fn key(&self, task: &Task, batch: &[usize]) -> Result<Digest, Fault> {
        Ok(Digest::of(&(NAME, self.leaks, spec(task, batch[0], &task.runs[batch[0]])?)))
    }

    fn build(&self, task: &Task) -> Result<(Executable, BuildLog), Fault> {
        Ok((build::build(task.engine, &task.recipe, self.leaks)?, BuildLog::default()))
    }

    fn judge(&self, task: &Task, program: &Executable, batch: &[usize]) -> Result<Vec<Judgement>> {
        Ok(vec![run(task, program, spec(task, batch[0], &task.runs[batch[0]])?)?])
    }

    fn finish(&self, task: &Task, graded: Graded) -> Result<Graded> {
        let results: Vec<_> = match graded.outcome {
            Ok(checked) => {
                task.runs.iter().zip(checked).map(|(first, checked)| combined(first, checked)).collect()
            }
            Err(fault) => without_checks(task, fault.about(CANNOT)),
        };
        let findings = results.iter().filter_map(Judgement::finding);
        let kinds =
            findings.unique_by(|hint| if let Hint::Finding(kind, _) = hint { Some(kind) } else { None });
        Ok(Graded { hints: kinds.take(MOST_FINDINGS).cloned().collect(), ..results.into() })
    }
}

/// What the checks find on the first test that failed. Under `[memcheck]` every finding is a hint already.
pub fn diagnose(task: &Task, runs: &[Judgement]) -> Result<Option<Hint>> {
    let engine = task.engine;
    let problem = task.subject.prepared.problem;
    let has_memcheck = problem.parts.iter().any(|part| matches!(part, Part::Memcheck(_)));
    if !task.options.diagnoses || has_memcheck || !is_checkable(&task.recipe) {
        return Ok(None);
    }
    let Some((test, first)) =
        runs.iter().find_position(|run| run.verdict.is_failure() && run.verdict != Verdict::Je)
    else {
        return Ok(None);
    };
    let spec = spec(task, test, first)?;
    let journal = engine.cache.journal(engine.key_of(&task.recipe));
    let key = Digest::of(&("diagnosis", engine.host(), spec));
    if let Some(known) = journal.get(key) {
        return Ok(known);
    }
    let checked = match build::build(engine, &task.recipe, Leaks::Lost) {
        Ok(program) => run(task, &program, spec)?,
        Err(fault) => {
            let example = format!("For one of them, {CANNOT} {}", engine.confine(fault)?);
            let notice = Notice::new(Name::NoDiagnosis, "--diagnose has no hint for some programs");
            engine.warn(notice.in_problem(&problem.id).with_detail(example));
            return Ok(None);
        }
    };
    if checked.verdict != Verdict::Je {
        journal.put(key, &checked.finding());
    }
    Ok(checked.finding().cloned())
}

/// With more room, a run that hit a limit would only take longer to fail.
fn is_run_again(first: &Judgement) -> bool {
    !matches!(first.verdict, Verdict::Tle | Verdict::Mle | Verdict::Ole | Verdict::Je | Verdict::Skip)
}

fn spec<'a>(task: &Task<'a>, test: usize, first: &Judgement) -> Result<RunSpec<'a>, Fault> {
    let Limits { time, memory, output, .. } = task.subject.limits;
    // A program that ran out of time may never end, and has shown by then what it will show.
    let time = if first.verdict == Verdict::Tle { time } else { time * TIME_FACTOR + EXTRA_TIME };
    let memory = Size::bytes(memory.as_bytes() * MEMORY_FACTOR) + EXTRA_MEMORY;
    task.subject.prepared.run_spec_of(test, Limits::new(time, memory, output))
}

fn run(task: &Task, program: &Executable, spec: RunSpec) -> Result<Judgement> {
    findings::judge(spec, program, &task.recipe, &task.engine.workers)
        .or_else(|error| task.judge_error(error))
}

/// What a test's first run and its checked run come to.
fn combined(first: &Judgement, checked: Judgement) -> Judgement {
    let judgement = match (first.verdict, checked.verdict) {
        (_, Verdict::Je) => checked,
        _ if checked.finding().is_some() => checked,
        (Verdict::Ac, Verdict::Skip) => return checked,
        (Verdict::Ac, Verdict::Ac) => checked,
        (Verdict::Ac, Verdict::Tle | Verdict::Mle) => Judgement::of_fault(&Fault::problem(format!(
            "{CANNOT} under the checks it {}",
            checked.message()
        ))),
        (Verdict::Ac, _) => only_under_checks(checked),
        _ => failed_anyway(first),
    };
    // The checks' own time and memory say nothing about the program.
    Judgement { cpu: first.cpu, wall: first.wall, memory: first.memory, ..judgement }
}

/// A reference that cannot be checked still vouches for the answers, and students may be checkable.
fn without_checks(task: &Task, fault: Fault) -> Vec<Judgement> {
    let problem = task.subject.prepared.problem;
    let is_excused = problem.is_reference(task.subject.code);
    if is_excused && is_checkable(&task.recipe) {
        let id = &problem.id;
        let text = format!("a reference solution is assumed to have no memory errors, because {fault}");
        task.engine.warn(Notice::new(Name::ReferenceUnchecked, text).in_problem(id));
    }
    let result = |(first, item): (&Judgement, &Item)| match (&item.fault, first.verdict) {
        (Some(own), _) => Judgement::of_fault(own),
        _ if is_excused => first.clone(),
        (_, Verdict::Ac) => Judgement::of_fault(&fault),
        _ => failed_anyway(first),
    };
    izip!(&task.runs, task.items).map(result).collect()
}

/// A second run earns nothing where the first has failed.
fn failed_anyway(first: &Judgement) -> Judgement {
    let words = if first.verdict == Verdict::Skip { "" } else { "the test fails without the checks too" };
    Judgement {
        cpu: first.cpu,
        wall: first.wall,
        memory: first.memory,
        ..Judgement::without_run(first.verdict, words).showing(first.symptom().cloned())
    }
}

fn only_under_checks(mut checked: Judgement) -> Judgement {
    if let Some(remarks) = &mut checked.remarks {
        remarks.words += &std::mem::take(&mut remarks.quote);
        remarks.words += "; it fails only under the checks";
    }
    checked
}
