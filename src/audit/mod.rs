//! Finds the accepted programs that are wrong, by trying new inputs on them. docs/audit.md gives the rules.

mod accepted;
mod choice;
mod findings;
mod inputs;
mod keywords;
mod model;
mod scope;
mod search;
mod shrinking;
mod tester;
mod trial;
mod vote;

use std::io::Read;
use std::time::{Duration, Instant};

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

pub use self::accepted::Accepted;
use self::inputs::Inputs;
use self::keywords::Keywords;
use self::model::Unconfirmed;
pub use self::model::{Audit, Failure, Finding, NewScore};
pub use self::scope::{is_worth_auditing, variable_tests};
use self::search::Search;
use self::shrinking::Shrinker;
use self::tester::Tester;
use self::trial::Trial;
use crate::engine::{Engine, Event};
use crate::fault::Fault;
use crate::judge::TestSpec;
use crate::problem::{Prepared, Tool};
use crate::vary::{Input, LARGEST_TEST, Variations};

const DOUBTS_SHOWN: usize = 3;
/// No run of the search takes more than this part of the budget.
const RUNS_PER_BUDGET: u32 = 5;

#[derive(Clone, Copy)]
pub struct Options {
    pub seed: u64,
    pub budget: Duration,
}

/// The fault is that of the problem's own programs or tests, or of the machine.
pub fn audit(
    engine: &Engine,
    prepared: &Prepared,
    accepted: &[Accepted],
    options: Options,
) -> Result<Audit, Fault> {
    let problem = prepared.problem;
    if let Some(fault) =
        prepared.fault.iter().chain(prepared.items.iter().flat_map(|item| &item.fault)).next()
    {
        return Err(fault.clone());
    }
    let mut audit = Audit {
        id: problem.id.clone(),
        accepted: accepted.len(),
        is_by_majority: problem.references.is_empty(),
        not_audited: scope::left_out(problem),
        ..Audit::default()
    };
    let variable = scope::variable_tests(problem);
    let Some(&model) = variable.last().filter(|_| !accepted.is_empty()) else { return Ok(audit) };
    if audit.is_by_majority && accepted.len() < scope::SMALLEST_MAJORITY {
        let needed = scope::SMALLEST_MAJORITY;
        audit
            .not_audited
            .push(format!("the tests, since new answers need a reference or {needed} accepted programs"));
        return Ok(audit);
    }

    let tester = &Tester::new(engine, prepared, model, accepted, options.budget / RUNS_PER_BUDGET)?;
    let generator = problem
        .stress
        .as_ref()
        .map(|call| Tool::new(engine, problem, &call.program).map(|tool| (call, tool)));
    let generator = generator.transpose()?;
    engine.tell(Event::Search(&format!("{}: trying new inputs", problem.id)));
    let started = Instant::now();
    let specs = variable.iter().flat_map(|index| &prepared.tests[*index]);
    let (tests, answers): (Vec<_>, Vec<_>) =
        specs.filter_map(|spec| Some((input_of(spec)?, &spec.answer))).unzip();
    let keywords = Keywords::of(problem, accepted);
    let variations = &Variations::of(&tests, &|word| keywords.has(word), &|test, input| {
        tester.gives(input, answers[test])
    });

    let mut inputs = Inputs::new(tester, &tests, variations, generator, options.seed);
    let mut search = Search::new(tester, started, options.budget);
    search.run(&mut inputs)?;
    audit.inputs_tried = search.tried;
    audit
        .not_audited
        .extend(inputs.generator_fault.map(|fault| format!("the generator's inputs, since {fault}")));
    if audit.inputs_tried == 0 {
        audit.not_audited.push(
            "the tests, since no new input of their shape has an answer; add a test or a generator".into(),
        );
    }

    let shrinker = Shrinker { tester, variations, seed: options.seed, deadline: search.end_of_shrinking() };
    let (mut evidence, doubts) = search.into_evidence_and_doubts();
    evidence.extend(shrunk(&shrinker, &evidence)?);
    let confirmed = choice::confirm(tester, &mut evidence, started + options.budget, options.budget)?;
    let chosen = confirmed.trials.iter().map(|index| &evidence[*index]).collect_vec();
    audit.tests = chosen.iter().map(|trial| findings::finding(tester, accepted, trial)).collect();
    audit.scores = findings::new_scores(prepared, tester, accepted, &chosen);
    for (program, cost) in confirmed.unconfirmed {
        let students = findings::ids_of(tester, accepted, [program]);
        audit.unconfirmed.push(Unconfirmed { students, seconds: cost.as_secs_f64() });
    }
    for mut trial in doubts.into_iter().take(DOUBTS_SHOWN) {
        choice::confirm_failures(tester, &mut trial)?;
        audit.doubts.push(findings::finding(tester, accepted, &trial));
    }
    Ok(audit)
}

/// `None` if it is too large to vary, or is no text.
fn input_of(spec: &TestSpec) -> Option<Input> {
    let data = Some(&spec.invocation.input)
        .filter(|data| data.size.as_bytes() <= LARGEST_TEST as u64 && !data.is_binary)?;
    let mut text = String::new();
    data.reader().ok()?.read_to_string(&mut text).ok()?;
    Some(Input { args: spec.invocation.args.clone(), text })
}

/// Smaller versions of the trials that would be chosen now. Each step with a time-out would take too long.
fn shrunk(shrinker: &Shrinker, evidence: &[Trial]) -> Result<Vec<Trial>> {
    let mut chosen = choice::cover(evidence);
    chosen.retain(|(index, programs)| {
        programs.iter().all(|program| evidence[*index].outcomes[*program].is_failure())
    });
    let pool = &shrinker.tester.engine.pool;
    let mut all = Vec::new();
    let waves = chosen.chunks(pool.current_num_threads());
    for (left, wave) in (1..=waves.len() as u32).rev().zip(waves) {
        let now = Instant::now();
        let own =
            Shrinker { deadline: now + shrinker.deadline.saturating_duration_since(now) / left, ..*shrinker };
        let shrink = |(index, programs): &choice::Chosen| own.shrink(&evidence[*index], programs);
        all.extend(
            pool.install(|| wave.par_iter().map(shrink).collect::<Result<Vec<_>>>())?.into_iter().flatten(),
        );
    }
    Ok(all)
}
